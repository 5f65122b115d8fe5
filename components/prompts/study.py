"""Which prompt works best? Put each template into one step of an assistant, and play scripts to it.

It follows Zarhloul's report "Towards faster development with AI-enabled applications".
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from codelantern.components.models.backend import Backend, abilities
from codelantern.components.models.calls import CHUNK, Caller
from codelantern.components.models.forecast import forecast
from codelantern.components.models.sampling import (
    MaxTokens,
    Sampling,
    StyleSetting,
    Temperature,
    TopP,
    resolve_style,
)
from codelantern.components.prompts.asking import Asker
from codelantern.components.prompts.benchmarker import Benchmarker, Play, Trial
from codelantern.components.prompts.candidates import Candidate, parse_candidates
from codelantern.components.prompts.checks import Check
from codelantern.components.prompts.preparing import Setup, Sources, with_wording
from codelantern.components.prompts.scripts import ScriptSet, Suite, Suites
from codelantern.context import Context
from codelantern.errors import ConfigError, Stopped
from codelantern.findings import Findings, plural
from codelantern.marks import Input
from codelantern.registry import register

MAX_REPEATS = 1000


@register("study", "prompts")
@dataclass(frozen=True)
class Prompts:
    """Compare prompt templates in one step of an assistant, on scripts or on categories."""

    context: Context
    data: Suites
    model: Backend
    #: By default `choice` for questions with categories, and `contains` for scripts.
    check: Check | None = None
    #: The assistant. Without one, the placeholder is all that there is between input and reply.
    graph: Annotated[Path | None, Input()] = None
    #: For each name a text, a list of paraphrases, or null for one that ships. By default, those.
    templates: Annotated[tuple[Candidate, ...], BeforeValidator(parse_candidates)] = ()
    #: More of the same, as YAML.
    templates_file: Annotated[Path | None, Input()] = None
    #: How many of each template's wordings are tried on the development set.
    paraphrases: Annotated[int, Field(ge=1)] = 5
    #: Read a choice from what the model writes, or take the id that it finds likeliest.
    choose: Literal["generate", "logprob"] = "generate"
    repeats: Annotated[int, Field(ge=1, le=MAX_REPEATS)] = 5
    temperature: Temperature = 0.7
    top_p: TopP = 0.95
    #: The longest answer of a prompt step, and of a choice step.
    max_tokens: MaxTokens = 64
    choice_tokens: MaxTokens = 8
    #: Ask in a chat message, or have the model continue the template's text.
    style: StyleSetting = "auto"
    #: How many calls of each template are sent alone, to measure latency.
    timed: Annotated[int, Field(ge=0)] = 5

    def run(self) -> Findings:
        """Choose each template's wording on the development set, and then test the templates."""
        from codelantern.components.prompts import metrics, report

        suite = self._suite
        scores = metrics.development_scores(
            self._play("Choosing paraphrases", self._development_plays())
        )
        chosen = {
            candidate.name: max(
                candidate.wordings, key=lambda text: scores.get((candidate.name, text), -1)
            )
            for candidate in self._setup.candidates
        }
        leader = max(chosen, key=lambda name: scores.get((name, chosen[name]), -1))

        plays = self._plays(chosen.items(), [suite.test, *suite.others])
        trials = self._play("Testing templates", plays, split=True)
        if all(trial.outcome == "failed" for trial in trials if trial.play.set is suite.test):
            raise Stopped("Every test call failed. See run.log, and run again.")
        self._count_cut_answers(trials)

        grid = metrics.grid_of(trials)
        measured = metrics.measure(grid, suite, leader, self._benchmarker.seconds)
        run = report.Run(
            self.asker, self._setup, suite, self._repeats, scores, chosen, leader, grid, measured
        )
        return report.findings(run, self.context.counts)

    def forecast(self) -> list[str]:
        """Count the calls, taking each first wording to win and each choice to be the first."""
        suite = self._suite
        first = {candidate.name: candidate.wordings[0] for candidate in self._setup.candidates}
        plays = self._development_plays() + self._plays(first.items(), [suite.test, *suite.others])
        sets = filter(None, [suite.development, suite.test, *suite.others])
        sizes = ", ".join(f"{scripts.name} {len(scripts.scripts):,}" for scripts in sets)
        return [
            f"It will compare {', '.join(first)} in {plural(self._repeats, 'repeat')}, on these "
            "numbers "
            f"of scripts: {sizes}.",
            *(f"{name}: {count:,}" for name, count in self.context.counts.items() if count),
            *self.context.warnings,
            *forecast([(self.asker.caller, list(self._benchmarker.planned_calls(plays)))]),
        ]

    def _development_plays(self) -> list[Play]:
        candidates = self._setup.candidates
        wordings = [(template.name, text) for template in candidates for text in template.wordings]
        return self._plays(wordings, filter(None, [self._suite.development]))

    def _plays(
        self, wordings: Collection[tuple[str, str]], sets: Iterable[ScriptSet]
    ) -> list[Play]:
        return [
            Play(name, wording, graph, scripts, script, repeat)
            for scripts in sets
            for name, wording in wordings
            for graph in [with_wording(self._setup.graph, wording, scripts.choices)]
            for script in scripts.scripts
            for repeat in range(self._repeats)
        ]

    def _play(self, label: str, plays: Sequence[Play], split: bool = False) -> list[Trial]:
        """Play these, and record their trials."""
        batches = self.context.batches(label, plays, CHUNK, split=split)
        trials = [trial for batch in batches for trial in self._benchmarker.run(batch)]
        for trial in trials:
            trial.record(self.context)
        return trials

    def _count_cut_answers(self, trials: Sequence[Trial]) -> None:
        for trial in trials:
            cut = [answer for answer in trial.reply.answers if answer.cut_off and not answer.choice]
            self.context.counts["truncated_answer"] += bool(cut)
            self.context.counts["truncated_reasoning"] += any(answer.used_up for answer in cut)

    @cached_property
    def sources(self) -> Sources:
        """The loader of the graph, the templates and the tools."""
        return Sources(
            self.context, self.graph, self.templates, self.templates_file, self.paraphrases
        )

    @cached_property
    def asker(self) -> Asker:
        """The model, with the settings for asking it."""
        if self.choose == "logprob" and not abilities(self.model).scores:
            raise ConfigError(
                "study.choose=logprob needs a model that gives log-probabilities: model=hf, or a "
                "server with model.route=completions and model.logprobs=true."
            )
        sampling = Sampling(
            temperature=self.temperature,
            top_p=self.top_p,
            seed=self.context.seed,
            samples_per_seed=MAX_REPEATS,
        )
        caller = Caller(self.model, self.context)
        chat = resolve_style(self.style, self.model) == "chat"
        return Asker(caller, chat, self.choose, sampling, self.max_tokens, self.choice_tokens)

    @cached_property
    def _setup(self) -> Setup:
        setup = self.sources.setup(self.data, self.check)
        if self.choose == "logprob" and not setup.graph.choices:
            raise ConfigError("study.choose=logprob needs a choice step. Add one, or leave it out.")
        return setup

    @cached_property
    def _suite(self) -> Suite:
        candidates = self._setup.candidates
        return self.data.suite(any(len(candidate.wordings) > 1 for candidate in candidates))

    @cached_property
    def _repeats(self) -> int:
        """One where nothing is sampled, since every repeat would be the same."""
        writes = any(step.kind == "prompt" for step in self._setup.graph.steps.values())
        sampled = self.temperature and (writes or self.choose == "generate")
        return self.repeats if sampled else 1

    @cached_property
    def _benchmarker(self) -> Benchmarker:
        counts = self.context.counts
        return Benchmarker(self.asker, self._setup.checks, self.sources.tool, counts, self.timed)
