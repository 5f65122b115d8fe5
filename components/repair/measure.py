"""The repair measurement: how often a model fixes each bug, as it is and once it is transformed.

Any study can use it on its own bugs. It writes no record or file, and computes no statistics.
Shards split the bugs, with their calls and checks. For counts of its own, give it a context from
`context.scope`.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean

from codelantern.components.code.patching import PATCHING
from codelantern.components.code.transform.pipeline import Pipeline, Transform
from codelantern.components.data.bug import Bug
from codelantern.components.models.backend import Backend, Request
from codelantern.components.models.calls import CHUNK, Caller
from codelantern.components.models.sampling import Sampling, StyleSetting, resolve_style
from codelantern.components.repair.asking import Asking, Question
from codelantern.components.repair.baseline import try_baseline
from codelantern.components.repair.checker import Checker, language_of
from codelantern.components.repair.facts import Examples
from codelantern.components.repair.patches import Patch, checked
from codelantern.components.repair.prompts import Prompt, TwoShot
from codelantern.components.repair.versions import (
    ORIGINAL,
    TRANSFORMED,
    Case,
    posable,
    versions,
    vetted,
)
from codelantern.components.sandbox.programs import Check, Execution
from codelantern.context import Context
from codelantern.errors import ConfigError

#: What a forecast shows in the place of a bug's failing test.
_TYPICAL_FAILURE = Execution("failed", (Check("test", "failed", "Error", "x" * 100, "x" * 200),))


@dataclass
class BugRepairs:
    """What came of one bug."""

    bug: Bug
    #: Its versions, the original first. One with a `flaw` was not posed.
    cases: list[Case] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)

    def fix_rates(self, prompt: str = "two_shot") -> dict[str, float]:
        """Return the share of samples that pass the tests, for each version with a scored sample.

        The versions are `original`, `transformed` and each operator that was posed alone.
        """
        passes: dict[str, list[bool]] = {}
        for patch in self.patches:
            if patch.prompt == prompt and patch.plausible is not None:
                passes.setdefault(patch.case.version, []).append(patch.plausible)
        return {version: fmean(samples) for version, samples in passes.items()}


@dataclass(frozen=True)
class RepairMeasurement:
    """Poses each version of some bugs to a model, and checks its patches."""

    context: Context
    #: With distinct ids. They are also each other's examples in a prompt.
    bugs: Sequence[Bug]
    model: Backend
    transform: Transform
    checker: Checker
    sampling: Sampling = field(default_factory=Sampling)
    prompts: Mapping[str, Prompt] = field(default_factory=lambda: {"two_shot": TwoShot()})
    style: StyleSetting = "auto"
    #: A reply may have this many tokens more than the code of its version needs.
    spare_tokens: int = 128
    #: Also pose each operator alone, with the first prompt.
    each_operator: bool = False
    #: Give a random change of one operator as many tries as the first prompt.
    baseline: bool = False

    def __post_init__(self) -> None:
        for bug in self.bugs:
            language_of(bug).part(PATCHING)
        for name in (ORIGINAL, TRANSFORMED) if self.each_operator else ():
            if name in self.transform.operators:
                raise ConfigError(f"'{name}' names a version. Give the operator another name.")

    def run(self, on_bug: Callable[[BugRepairs], None] | None = None) -> list[BugRepairs]:
        """Return a result for each bug, in order, and close the checker.

        `on_bug` gets each result as soon as it is there, and may drop what is not worth keeping.
        """
        results = []
        # Each batch has about one chunk of calls.
        size = max(1, CHUNK // (2 * self.sampling.n * len(self.prompts)))
        with closing(self.checker):
            self.checker.prepare(self.bugs)
            for batch in self.context.batches("Repairing", self.bugs, size, split=True):
                for repairs in self._repair(batch):
                    if on_bug:
                        on_bug(repairs)
                    results.append(repairs)
        return results

    def planned_requests(self, counts: Counter[str]) -> list[Request]:
        """Return about the requests that `run` would make, without running any program or model.

        New names come from the word list, and a stand-in is the failing test.
        """
        cases = versions(self.bugs, Pipeline(self.context), self.operators_by_version, counts)
        cases = [replace(case, failure=_TYPICAL_FAILURE) for case in cases]
        return self._requests(self._questions(cases, counts))

    @cached_property
    def operators_by_version(self) -> dict[str, tuple[str, ...]]:
        """The operators of each version but the original."""
        operators = self.transform.operators
        alone = operators if self.each_operator and len(operators) > 1 else ()
        return {TRANSFORMED: operators} | {operator: (operator,) for operator in alone}

    @cached_property
    def caller(self) -> Caller:
        """The model behind the cache."""
        return Caller(self.model, self.context)

    @cached_property
    def asking(self) -> Asking:
        """The writer of its questions."""
        style = resolve_style(self.style, self.model)
        return Asking(self.prompts, Examples(self.bugs), style, self.spare_tokens)

    def _repair(self, bugs: Sequence[Bug]) -> list[BugRepairs]:
        context = self.context
        cases = versions(bugs, self.transform, self.operators_by_version, context.counts)
        cases = vetted(cases, self.checker)
        questions = self._questions(cases, context.counts)
        answers = iter(self.caller.complete(self._requests(questions)))
        samples = {
            question: [next(answers) for _ in range(self.sampling.n)] for question in questions
        }
        patches = checked(samples, self.checker, context)
        if self.baseline:
            first = next(iter(self.prompts))
            try_baseline(
                [patch for patch in patches if patch.prompt == first], self.checker, context
            )

        results = {bug.id: BugRepairs(bug) for bug in bugs}
        for case in cases:
            results[case.bug.id].cases.append(case)
        for patch in patches:
            results[patch.case.bug.id].patches.append(patch)
        return list(results.values())

    def _questions(self, cases: Sequence[Case], counts: Counter[str]) -> list[Question]:
        counts.update(f"skipped_{case.version}_{case.flaw}" for case in cases if case.flaw)
        questions = []
        for sound in posable(cases):
            asked, lacking = self.asking.questions(sound)
            questions += asked
            counts.update(f"skipped_{prompt}_nothing_to_show" for prompt in lacking)
        counts["skipped_second_example"] += len(
            {question.case.bug for question in questions if self.asking.lacks_examples(question)}
        )
        counts["truncated_report_or_test"] += sum(question.clipped for question in questions)
        return questions

    def _requests(self, questions: Sequence[Question]) -> list[Request]:
        return [
            request
            for question in questions
            for request in self.sampling.requests(question.request)
        ]
