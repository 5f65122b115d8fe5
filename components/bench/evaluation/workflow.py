"""One visit to a node: get a challenge, solve it, retry, call the fixer, and analyse.

A visit is a generator. It yields the model calls or the programs that it needs next, and is sent
their results, so that `rounds` can batch the steps of many visits.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from codelantern.components.bench.agents import PUBLIC, Agent
from codelantern.components.bench.challenges import ENTRY_POINT, Bank, empty_solution, program
from codelantern.components.bench.evaluation.feedback import NO_CODE, feedback
from codelantern.components.bench.space import spoken
from codelantern.components.bench.visit import Attempt, Suite, Visit
from codelantern.components.data.problem import Problem
from codelantern.components.models.backend import Completion, Request
from codelantern.components.models.notices import is_used_up
from codelantern.components.sandbox.programs import Execution, Program
from codelantern.context import Context
from codelantern.store.files import digest

ANALYSERS = ("validator", "error_analyser", "pattern_analyser")
_FIRST_BLOCK = r"(?s)```[^\n`]*\n.*?\n```"


@dataclass(frozen=True)
class Ask:
    """A request for the model that plays a role."""

    role: str
    request: Request


Step = list[Ask] | list[Program]
Steps = Generator[Step, list[Any], Any]


class Unfinished(Exception):
    """The visit cannot get a verdict. The argument is the name under which that is counted."""


@dataclass
class Workflow:
    """The agents and settings that every visit uses."""

    context: Context
    #: By role, those that are on.
    agents: dict[str, Agent]
    #: None with a designer.
    bank: Bank | None
    retries: int
    reply_tokens: int
    stop_at_code: bool
    #: The phases in which the analysers work.
    analysed: tuple[int, ...]

    @property
    def has_references(self) -> bool:
        """Whether every challenge has tests of its own, so that generated ones never decide."""
        return self.bank is not None and all(challenge.tests for challenge in self.bank.challenges)

    def most_calls(self) -> dict[str, int]:
        """Return the most calls that each role can make in one visit."""
        counts = {"solver": 1 + self.retries, "error_analyser": max(1, self.retries)}
        return {role: counts.get(role, 1) for role in self.agents}

    def steps(self, visit: Visit) -> Steps:
        """Carry out a visit, and fill it in."""
        challenge = yield from self._challenge(visit)
        visit.challenge = challenge
        replies = yield from self._ask(visit, solver={"code": "", "feedback": ""}, tester={})
        if "tester" in replies:
            visit.suite = yield from self._suite(challenge, replies["tester"])
        last = yield from self._attempt(visit, challenge, "solver", replies["solver"])
        own_tests = {"own_tests": visit.suite.code if visit.suite else ""}

        # With no tests to decide, nothing that the solver or the fixer writes could succeed.
        open_to_repair = bool(challenge.tests or (visit.suite and not visit.suite.flaw))
        while open_to_repair and not last.passed and visit.retries < self.retries:
            wrong = _attempt_facts(last)
            replies = yield from self._ask(visit, solver=wrong, error_analyser=wrong | own_tests)
            last.causes = self._labels("error_analyser", replies, challenge)
            last = yield from self._attempt(visit, challenge, "solver", replies["solver"])
        first = visit.attempts[0]
        wrong = _attempt_facts(last)
        if open_to_repair and not last.passed and "fixer" in self.agents:
            earlier = [_attempt_facts(attempt) for attempt in visit.attempts[:-1]]
            replies = yield from self._ask(visit, fixer=wrong | own_tests | {"earlier": earlier})
            last = yield from self._attempt(visit, challenge, "fixer", replies["fixer"])

        unexplained = open_to_repair and not first.passed and not self.retries
        replies = yield from self._ask(
            visit,
            validator=own_tests if own_tests["own_tests"] else None,
            pattern_analyser={"code": last.code} if last.code else None,
            error_analyser=wrong | own_tests if unexplained else None,
        )
        first.causes += self._labels("error_analyser", replies, challenge)
        visit.approaches = self._labels("pattern_analyser", replies, challenge)
        if visit.suite:
            visit.suite.issues = self._labels("validator", replies, challenge)

    def _challenge(self, visit: Visit) -> Steps:
        """Draw a challenge from the bank, or have the designer write one."""
        state = visit.state
        if self.bank:
            return self.bank.draw(state, visit.number)
        facts = designer_facts(state.concepts, state.difficulty)
        reply = (yield from self._ask(visit, designer=facts))["designer"]
        blank = Problem(
            id="", entry_point=ENTRY_POINT, concepts=state.concepts, difficulty=state.difficulty
        )
        statement = self.agents["designer"].read(reply.text, blank)
        if not statement or reply.finish_reason == "length":
            raise Unfinished(
                "skipped_cut_off_challenge"
                if statement or is_used_up(reply)
                else "skipped_empty_challenge"
            )
        name = digest([statement, state.concepts])[:12]
        return replace(blank, id=f"{state.difficulty}/{name}", statement=statement)

    def _suite(self, challenge: Problem, reply: Completion) -> Steps:
        """Read the generated tests, and run them on an empty solution and on the reference."""
        code = self.agents["tester"].read(reply.text, challenge)
        suite = Suite(reply.text, reply.finish_reason == "length", code)
        on_empty, suite.on_reference = yield from _run(
            challenge, (empty_solution(challenge), code), (challenge.solution, code)
        )
        flaws = {
            "no_tests": "no_tests",
            "skipped": "no_tests",
            "syntax_error": "does_not_parse",
            "passed": "passes_empty_solution",
        }
        suite.flaw = flaws.get(on_empty.outcome, "") if on_empty else "no_tests"
        if not challenge.tests:  # so the suite decides
            if suite.on_reference and not suite.on_reference.passed:
                suite.flaw = suite.flaw or "fails_reference"
            if (
                suite.flaw
                and self.agents["tester"].backend() is not self.agents["solver"].backend()
            ):
                raise Unfinished("skipped_unusable_tests")
        return suite

    def _attempt(self, visit: Visit, challenge: Problem, role: str, reply: Completion) -> Steps:
        """Read a solution, run it on the deciding tests, and prepare feedback if it fails."""
        read = self.agents[role].read(reply.text, challenge)
        code, new_tests = read if role == "fixer" else (read, "")
        attempt = Attempt(role, reply.text, reply.finish_reason == "length", code, feedback=NO_CODE)
        generated = visit.suite.code if visit.suite and not visit.suite.flaw else ""
        # The fixer's own tests never decide, since a weaker test cannot be told from a truer one.
        examples = self.bank.runnable_examples(challenge) if self.bank else ""
        deciding = challenge.tests or (generated and f"{generated}\n{examples}")
        (attempt.execution,) = yield from _run(challenge, (code, deciding))
        if code:
            attempt.outcome = attempt.execution.outcome if attempt.execution else "no_tests"
            attempt.feedback = ""
        visit.attempts.append(attempt)
        if attempt.execution and not attempt.passed:
            on_examples, on_generated, on_new = yield from _run(
                challenge,
                (code, examples),
                (code, generated),
                (code, "" if challenge.tests else new_tests),
            )
            attempt.feedback = feedback(on_examples, on_generated)
            if on_new and on_new.passed:
                attempt.outcome = "changed_tests"
        return attempt

    def _ask(self, visit: Visit, **facts: dict[str, Any] | None) -> Steps:
        """Ask, together, those of these roles that are on. Each call is a new sample."""
        public = {name: getattr(visit.challenge, name, "").strip() for name in PUBLIC}
        asks = []
        for role, role_facts in facts.items():
            is_skipped = role in ANALYSERS and visit.phase not in self.analysed
            if role_facts is None or is_skipped or role not in self.agents:
                continue
            request = self.agents[role].request(public | role_facts, self.reply_tokens)
            if request.temperature:
                draw = self.context.random("sample", visit.id, role, len(visit.attempts))
                request = replace(request, sample=draw.getrandbits(48))
            if self.stop_at_code and role in ("solver", "tester", "fixer"):
                request = replace(request, until=_FIRST_BLOCK)
            asks.append(Ask(role, request))
        replies = {}
        for ask, answer in zip(asks, (yield asks) if asks else (), strict=True):
            if isinstance(answer, Completion):
                replies[ask.role] = answer
                self.context.counts["truncated_reply"] += answer.finish_reason == "length"
            elif ask.role not in ANALYSERS:
                raise answer if isinstance(answer, Unfinished) else Unfinished("failed_visit")
            elif isinstance(answer, Unfinished):
                self.context.counts["skipped_analysis_over_budget"] += 1
        return replies

    def _labels(
        self, role: str, replies: dict[str, Completion], challenge: Problem
    ) -> tuple[str, ...]:
        if role not in replies:
            return ()
        labels = tuple(self.agents[role].read(replies[role].text, challenge))
        self.context.counts["skipped_unreadable_analysis"] += not labels
        return labels


def designer_facts(concepts: Sequence[str], difficulty: str) -> dict[str, Any]:
    """Return what the designer is told."""
    return {
        "concepts": [*map(spoken, concepts)],
        "difficulty": spoken(difficulty),
        "entry_point": ENTRY_POINT,
    }


def _attempt_facts(attempt: Attempt) -> dict[str, Any]:
    return {"code": attempt.code, "feedback": attempt.feedback}


def _run(
    challenge: Problem, *pairs: tuple[str, str]
) -> Generator[Step, list[Any], list[Execution | None]]:
    """Run each solution on its tests. A result is None where either is missing."""
    programs = {pair: program(challenge, *pair) for pair in pairs if all(pair)}
    runs = dict(zip(programs, (yield [*programs.values()]) if programs else (), strict=True))
    if any(run.outcome == "sandbox_failure" for run in runs.values()):
        raise Unfinished("failed_visit")
    return [runs.get(pair) for pair in pairs]
