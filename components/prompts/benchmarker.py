"""Play every script to the assistant, with each template in its placeholder.

All conversations advance together, a model call at a time, so that the calls go in batches.
"""

import logging
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from codelantern.components.models.backend import Failure
from codelantern.components.models.calls import Work
from codelantern.components.prompts.asking import Asker
from codelantern.components.prompts.candidates import version
from codelantern.components.prompts.checks import Check, ChoiceCheck, canonical, find_choice, is_id
from codelantern.components.prompts.choosing import read_id
from codelantern.components.prompts.conversation import (
    Answer,
    Ask,
    Asks,
    Conversation,
    NoAnswer,
    Reply,
    ToolFailed,
)
from codelantern.components.prompts.graph import Graph
from codelantern.components.prompts.scripts import Interaction, Script, ScriptSet
from codelantern.components.prompts.tools import Tool
from codelantern.context import Context

Outcome = Literal["correct", "wrong", "unparseable", "failed"]
_log = logging.getLogger("codelantern")


@dataclass(frozen=True, slots=True)
class Play:
    """One script, to be played once to one assistant."""

    template: str
    wording: str
    graph: Graph
    set: ScriptSet
    script: Script
    repeat: int


@dataclass(frozen=True, slots=True)
class Trial:
    """How one interaction of a play went."""

    play: Play
    interaction: Interaction
    outcome: Outcome
    reply: Reply = field(default_factory=lambda: Reply(""))
    #: In a form in which equal answers are equal. A choice goes by its description.
    expected: str = ""
    answer: str | None = None
    is_choice: bool = False

    @property
    def item(self) -> tuple[str, str]:
        """The script and interaction, which are the same for every template and repeat."""
        return self.play.script.name, self.interaction.id

    def record(self, context: Context) -> None:
        """Add this trial to the run's records."""
        play = self.play
        answers = self.reply.answers
        tested = play.set.name != "development"
        which = play.template if tested else f"{play.template}@{version(play.wording)}"
        context.record(
            "/".join([which, play.set.name, *self.item, str(play.repeat)]),
            play.script.group,
            template=play.template,
            version=version(play.wording),
            set=play.set.name,
            script=play.script.name,
            interaction=self.interaction.id,
            repeat=play.repeat,
            category=self.interaction.category,
            input=self.interaction.text,
            expected=self.interaction.expected,
            reply=self.reply.text,
            written=[answer.written for answer in answers],
            answer=self.answer,
            outcome=self.outcome,
            correct=self.outcome == "correct" if tested and self.outcome != "failed" else None,
            prompt_tokens=sum(answer.prompt_tokens for answer in answers),
            completion_tokens=sum(answer.completion_tokens for answer in answers),
            cells=[f"{play.template}, {play.set.name}"] if tested else [],
        )


@dataclass
class Benchmarker:
    """Plays scripts, and judges each reply that has an expected text."""

    asker: Asker
    #: By the name in a row's `check` column, which is empty for the usual one.
    checks: Mapping[str, Check]
    make_tool: Callable[[str], Tool]
    counts: Counter[str]
    #: How many of each template's first calls in the test set are sent alone, to be timed.
    timed: int
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    _alone: Counter[str] = field(default_factory=Counter)

    def run(self, plays: Sequence[Play]) -> list[Trial]:
        """Play these to their ends, and return their trials in order."""
        trials: list[list[Trial]] = [[] for _ in plays]
        running = [self._played(play, into) for play, into in zip(plays, trials, strict=True)]
        waiting = {
            index: ask for index, player in enumerate(running) if (ask := next(player, None))
        }
        while waiting:
            answers = self._answers(plays, waiting)
            waiting = {}
            for index, answer in answers.items():
                try:
                    if isinstance(answer, Failure):
                        waiting[index] = running[index].throw(NoAnswer(answer.reason))
                    else:
                        waiting[index] = running[index].send(answer)
                except StopIteration:
                    continue
        return [trial for of_play in trials for trial in of_play]

    def planned_calls(self, plays: Sequence[Play]) -> Iterator[Work]:
        """Yield the calls that the plays would make if each choice were the first. No tool runs."""
        for play in plays:
            running = replace(self, make_tool=lambda name: _NoTool())._played(play, [])
            try:
                ask = next(running)
                while True:
                    yield from self.asker.work(ask, play.repeat)
                    ask = running.send(Answer(ask.step, "1", next(iter(ask.step.choices), None)))
            except StopIteration:
                continue

    def _answers(
        self, plays: Sequence[Play], waiting: dict[int, Ask]
    ) -> dict[int, Answer | Failure]:
        """Answer each waiting conversation: a few alone to time them, and the rest in a batch."""
        answers: dict[int, Answer | Failure] = {}
        for index, ask in waiting.items():
            play = plays[index]
            first = ask.step.placeholder and play.set.name == "test" and not play.repeat
            if first and self._alone[play.template] < self.timed:
                self._alone[play.template] += 1
                answers[index], seconds = self.asker.timed((ask, 0))
                self.seconds[play.template] += [] if seconds is None else [seconds]
        rest = {
            index: (ask, plays[index].repeat)
            for index, ask in waiting.items()
            if index not in answers
        }
        answers.update(zip(rest, self.asker.answers(list(rest.values())), strict=True))
        return dict(sorted(answers.items()))

    def _played(self, play: Play, trials: list[Trial]) -> Asks[None]:
        """Play one script into `trials`. After a failure, its rest is not scored either."""
        conversation = Conversation(play.graph, self.make_tool)
        broken = False
        for interaction in play.script.interactions:
            trial = Trial(play, interaction, "failed")
            try:
                if not broken:
                    reply = yield from conversation.hear(interaction.text)
                    trial = (
                        self._judged(play, interaction, reply) if interaction.expected else trial
                    )
            except (NoAnswer, ToolFailed) as error:
                broken = True
                if isinstance(error, ToolFailed):
                    _log.warning("%s", error)
                    self.counts["failed_tool"] += 1
            if interaction.expected:
                trials.append(trial)

    def _judged(self, play: Play, interaction: Interaction, reply: Reply) -> Trial:
        check = self.checks[interaction.check]
        decision = reply.decision
        passed = check.judge(interaction.expected, reply)
        lost = any(answer.step.choices and not answer.choice for answer in reply.answers)
        outcome: Outcome = "unparseable" if passed is None or lost else "wrong"
        expected = canonical(interaction.expected)
        answer = canonical(reply.text)
        if is_choice := isinstance(check, ChoiceCheck):
            offered = decision.step.choices if decision else play.graph.choices
            wanted = find_choice(interaction.expected, offered)
            expected = (
                wanted.name if wanted else str(int(expected)) if is_id(expected) else expected
            )
            if decision:
                answer = decision.choice.name if decision.choice else ""
            else:
                answer = "no choice" if (id := read_id(reply.text)) is None else str(id)
        expected = sys.intern(expected)  # repeats share one copy
        if passed:
            return Trial(play, interaction, "correct", reply, expected, answer, is_choice)
        given = None if outcome == "unparseable" else answer
        return Trial(play, interaction, outcome, reply, expected, given, is_choice)


class _NoTool:
    """Stands in for every tool while calls are only counted."""

    def use(self, text: str) -> str:
        return text
