"""Measure how often programs solve problems: problems and a model or samples in, verdicts out.

Any study can use this on its own problems. Nothing here reads a config, or writes a record or a
report. To keep its counts apart, call it inside `context.scope("passk")`. Shards divide the work,
and stop before a result is returned.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from codelantern import stats
from codelantern.components.data.problem import Problem
from codelantern.components.models.backend import Backend, style_of
from codelantern.components.models.calls import complete
from codelantern.components.passk.grading import Grader, LeftOut, describe_error, reference_program
from codelantern.components.passk.prompts import (
    BASE_PROMPT,
    CHAT_PROMPT,
    TOP_P,
    Prompting,
    check_settings,
    usual_max_tokens,
    usual_temperature,
)
from codelantern.components.passk.samples import Sample
from codelantern.components.sandbox.programs import Execution, Sandbox
from codelantern.components.sandbox.running import Runner
from codelantern.context import Context
from codelantern.findings import Estimate

__all__ = [
    "BASE_PROMPT",
    "CHAT_PROMPT",
    "TOP_P",
    "Prompting",
    "Sample",
    "TaskResult",
    "Verdict",
    "check_settings",
    "describe_error",
    "measure_model",
    "measure_samples",
    "pass_at_k",
    "reference_program",
    "usual_max_tokens",
    "usual_temperature",
]


@dataclass(frozen=True)
class Verdict:
    """How one sample fared against its task's tests."""

    sample: Sample
    #: The sandbox's outcome, or `no_code`, `model_failure` or `left_out`.
    outcome: str
    #: The first thing that went wrong.
    error: str = ""
    #: Whether the tests ran in a `separate` process or a `shared` one. Empty if nothing ran.
    process: str = ""
    #: The names of the tests that passed.
    passed_tests: frozenset[str] = frozenset()

    @property
    def passed(self) -> bool | None:
        """None after a failure that is not the model's doing."""
        if self.outcome in ("model_failure", "sandbox_failure", "left_out"):
            return None
        return self.outcome == "passed"

    @property
    def base_passed(self) -> bool | None:
        """Whether it passed the benchmark's base tests, where that has further ones too."""
        if self.passed is None:
            return None
        return self.passed or self.sample.problem.harness.base_test in self.passed_tests


@dataclass(frozen=True)
class TaskResult:
    """A problem's verdicts, and the controls that say whether its tests work."""

    problem: Problem
    verdicts: Sequence[Verdict]
    #: The run of the reference solution, which should pass. None if there was no such run.
    reference: Execution | None
    #: The run of a solution that does nothing, which should fail. None if it did not run.
    empty: Execution | None
    #: The run of a solution whose result equals anything, which should fail. Likewise.
    always_equal: Execution | None = None
    #: Why its tests cannot judge a sample here, if they cannot. Then none is drawn or scored.
    left_out: LeftOut | None = None

    @property
    def scored(self) -> list[Verdict]:
        """The verdicts that count: a failed call or a fault of the sandbox does not."""
        return [verdict for verdict in self.verdicts if verdict.passed is not None]

    @property
    def passes(self) -> int:
        return sum(bool(verdict.passed) for verdict in self.verdicts)

    def pass_at(self, k: int) -> float | None:
        """Return the chance that at least one of k samples passes, or None with fewer samples.

        This is the unbiased estimate of Chen et al. (2021), which draws without replacement.
        """
        count = len(self.scored)
        if count < k:
            return None
        return 1 - math.comb(count - self.passes, k) / math.comb(count, k)


def measure_model(
    problems: Sequence[Problem],
    model: Backend,
    sandbox: Sandbox,
    context: Context,
    prompting: Prompting | None = None,
) -> list[TaskResult]:
    """Sample solutions from a model and test them. Return a result for each problem, in order.

    The problems have tests and distinct ids. By default each gets one greedy sample.
    """
    prompting = prompting or Prompting(style_of(model))

    def draw_samples(usable: Sequence[Problem]) -> list[Sample]:
        answers = complete(model, prompting.requests(usable), context)
        return prompting.samples(usable, answers)

    return _measure(problems, draw_samples, sandbox, context)


def measure_samples(
    problems: Sequence[Problem], samples: Sequence[Sample], sandbox: Sandbox, context: Context
) -> list[TaskResult]:
    """Test samples of these problems. Return a result for each problem, in order."""
    return _measure(problems, lambda usable: samples, sandbox, context)


def pass_at_k(results: Sequence[TaskResult], k: int = 1) -> Estimate:
    """Estimate pass@k over the tasks that have a scored sample. Each task weighs the same.

    It is undefined if one of them has fewer than k: leaving that task out would change the set.
    """
    chances = [result.pass_at(k) for result in results if result.scored]
    known = [chance for chance in chances if chance is not None]
    return stats.rate(known) if len(known) == len(chances) else Estimate()


def _measure(
    problems: Sequence[Problem],
    get_samples: Callable[[Sequence[Problem]], Sequence[Sample]],
    sandbox: Sandbox,
    context: Context,
) -> list[TaskResult]:
    # The controls run first, so that no model call is paid for that could not be graded.
    with Runner(sandbox, context) as runner:
        grader = Grader(problems, runner, context)
        _, verdicts = context.gather(
            grader.run_controls, lambda: _grade(get_samples(grader.usable), grader)
        )
    by_task: dict[str, list[Verdict]] = {problem.id: [] for problem in problems}
    for verdict in verdicts:
        by_task[verdict.sample.problem.id].append(verdict)
    results = [
        TaskResult(
            problem,
            by_task[problem.id],
            grader.references.get(problem.id),
            grader.empty.get(problem.id),
            grader.always_equal.get(problem.id),
            grader.left_out.get(problem.id),
        )
        for problem in problems
    ]
    counts = context.counts
    counts["truncated_reply"] += sum(verdict.sample.cut_off for verdict in verdicts)
    counts.update(f"skipped_task_{left_out.reason}" for left_out in grader.left_out.values())
    counts["skipped_task_without_samples"] += sum(
        not result.scored and not result.left_out for result in results
    )
    return results


def _grade(samples: Sequence[Sample], grader: Grader) -> list[Verdict]:
    runs = grader.run_samples([(sample.problem, sample.code or "") for sample in samples])
    verdicts = []
    for sample, run in zip(samples, runs, strict=True):
        if left_out := grader.left_out.get(sample.problem.id):
            verdicts.append(Verdict(sample, "left_out", left_out.detail))
        elif run:
            passed = frozenset(check.name for check in run.checks if check.status == "passed")
            verdicts.append(Verdict(sample, run.outcome, describe_error(run), run.process, passed))
        else:
            verdicts.append(Verdict(sample, "model_failure" if sample.code is None else "no_code"))
    return verdicts
