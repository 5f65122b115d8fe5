"""The evidence on each task, for any study: its signals, and its passes before and after rewriting.

    measurement = Measurement(Subject(model), sandbox, prompting, signals, variants)
    evidence = measurement.measure(problems, context)

It writes no record or file, and gives no verdict: `profile` weighs it against that of controls.
Shards divide the work, and stop before a result is returned.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from codelantern.components.contamination.document import Document, document_of
from codelantern.components.contamination.signals import Reading, Signal, Subject, Task
from codelantern.components.contamination.variants import Variant, make_variants
from codelantern.components.data.problem import Problem
from codelantern.components.models.calls import Caller, Work
from codelantern.components.passk.measure import Prompting, TaskResult, measure_model
from codelantern.components.sandbox.programs import Sandbox
from codelantern.context import Context
from codelantern.errors import ConfigError


@dataclass(frozen=True)
class TaskEvidence:
    """All that was measured on one task."""

    document: Document
    #: By the role of the signal.
    readings: dict[str, Reading]
    #: The model's samples and their verdicts. None if the task has no tests.
    result: TaskResult | None = None
    #: The same for its variant, if it has one, and the rewrites that made that.
    variant: TaskResult | None = None
    rewrites: tuple[str, ...] = ()

    @property
    def problem(self) -> Problem:
        return self.document.problem

    @property
    def passed(self) -> float | None:
        """The share of its samples that pass, or None if none was scored."""
        return self.result.pass_at(1) if self.result else None

    @property
    def variant_passed(self) -> float | None:
        """The same for its variant."""
        return self.variant.pass_at(1) if self.variant else None

    @property
    def signals(self) -> dict[str, float]:
        """The values of all signals. Higher means more likely seen."""
        readings = self.readings.values()
        return {name: value for reading in readings for name, value in reading.values.items()}


@dataclass(frozen=True)
class Measurement:
    """Measures tasks. All that it leaves out is counted on the context that it is given."""

    subject: Subject
    sandbox: Sandbox
    prompting: Prompting
    #: One that lacks something is left out.
    signals: Mapping[str, Signal]
    variants: Mapping[str, Variant] = field(default_factory=dict)

    @property
    def lacking(self) -> dict[str, str]:
        """What each signal that cannot be read would need."""
        needs = {role: signal.lacks(self.subject) for role, signal in self.signals.items()}
        return {role: need for role, need in needs.items() if need}

    def measure(self, problems: Sequence[Problem], context: Context) -> list[TaskEvidence]:
        """Return the evidence on each problem, in order. They have distinct ids."""
        signals = self._usable_signals()
        documents = [document_of(problem) for problem in problems]
        tested = [problem for problem in problems if problem.has_tests]
        context.counts["truncated_tests_of_signals"] += sum(each.is_truncated for each in documents)
        context.counts["skipped_sampling_of_task_without_tests"] += len(problems) - len(tested)
        results: dict[str, TaskResult] = {}
        readings: dict[str, list[Reading]] = {}
        variants: dict[str, tuple[TaskResult, tuple[str, ...]]] = {}

        def read(role: str) -> None:
            # A shard has no results here, and still does its part of the signal's calls.
            tasks = [Task(each, _answers(results.get(each.problem.id))) for each in documents]
            with context.scope(role) as scoped:
                readings[role] = signals[role].read(tasks, self.subject, scoped)

        context.gather(
            lambda: results.update(self._sample(tested, context)),
            *(partial(read, role) for role in signals),
            lambda: variants.update(self._sample_variants(tested, context)),
        )
        return [
            TaskEvidence(
                document,
                {role: readings[role][index] for role in signals},
                results.get(document.problem.id),
                *variants.get(document.problem.id, (None, ())),
            )
            for index, document in enumerate(documents)
        ]

    def work(
        self, problems: Sequence[Problem], context: Context
    ) -> Iterator[tuple[Caller, Sequence[Work]]]:
        """Yield what `measure` would ask of each model, but for the variants' samples."""
        tested = [problem for problem in problems if problem.has_tests]
        yield Caller(self.subject.model, context), self.prompting.requests(tested)
        documents = [document_of(problem) for problem in problems]
        for signal in self._usable_signals().values():
            yield from signal.calls(documents, self.subject, context)

    def _usable_signals(self) -> dict[str, Signal]:
        lacking = self.lacking
        usable = {role: signal for role, signal in self.signals.items() if role not in lacking}
        if not usable:
            needs = "".join(f" The signal {role} needs {need}." for role, need in lacking.items())
            raise ConfigError(f"No signal can be read.{needs} Add +signal@recall=recall.")
        return usable

    def _sample(self, problems: Sequence[Problem], context: Context) -> dict[str, TaskResult]:
        if not problems:
            return {}
        results = measure_model(problems, self.subject.model, self.sandbox, context, self.prompting)
        return {result.problem.id: result for result in results}

    def _sample_variants(
        self, problems: Sequence[Problem], context: Context
    ) -> dict[str, tuple[TaskResult, tuple[str, ...]]]:
        if not self.variants or not problems:
            return {}
        rewritten = make_variants(problems, self.variants, self.sandbox, context)
        with context.scope("variant") as scoped:
            results = self._sample([variant.problem for variant in rewritten.values()], scoped)
        return {
            id: (results[variant.problem.id], variant.applied) for id, variant in rewritten.items()
        }


def _answers(result: TaskResult | None) -> tuple[str, ...]:
    codes = (verdict.sample.code for verdict in result.verdicts) if result else ()
    return tuple(code for code in codes if code is not None)
