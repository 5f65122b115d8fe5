"""Run a set of problems' controls and samples, and leave out the tasks that cannot judge any.

Only the controls decide what is left out, so no sample can take itself out of the denominator.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from codelantern.components.data.problem import Problem, Suite
from codelantern.components.models.replies.extraction import solution_reader
from codelantern.components.sandbox.programs import Execution, Program
from codelantern.components.sandbox.running import CHUNK, Runner
from codelantern.context import Context

_BATCH_SIZE = 64
#: A problem, with code to test on it. Empty code is not run.
_Attempt = tuple[Problem, str]


@dataclass(frozen=True)
class LeftOut:
    """Why a task cannot be graded here."""

    reason: Literal["missing_package", "broken_tests", "failing_reference", "unchecked_reference"]
    #: The missing packages, or the error.
    detail: str


class Grader:
    """Holds the controls' runs by task. A shard has only those of its own part."""

    def __init__(self, problems: Sequence[Problem], runner: Runner, context: Context) -> None:
        self._problems = problems
        self._runner = runner
        self._context = context
        self._batch_size = _BATCH_SIZE
        # A few of EvalPlus's programs take most of its time, and workers idle at each batch's end.
        if not context.is_shard and all(problem.harness.base_test for problem in problems):
            self._batch_size = CHUNK
        #: What each reference answered, for tasks that have no other expected values.
        self._recorded: dict[str, str] = {}
        self.references: dict[str, Execution] = {}
        self.empty: dict[str, Execution] = {}
        self.always_equal: dict[str, Execution] = {}
        self.left_out: dict[str, LeftOut] = {}
        for problem in problems:
            code = problem.solution or _empty_solution(problem)
            if missing := runner.missing_packages(
                _program(problem, code, Suite(tests=problem.tests))
            ):
                self.left_out[problem.id] = LeftOut("missing_package", ", ".join(missing))
        self._runnable = [problem for problem in problems if problem.id not in self.left_out]

    @property
    def usable(self) -> list[Problem]:
        """The problems that are not left out. Shards must all divide one list, so theirs stays."""
        if self._context.is_shard:
            return self._runnable
        return [problem for problem in self._runnable if problem.id not in self.left_out]

    def run_controls(self) -> None:
        """Run the three controls, and leave out the tasks that they show cannot be graded."""
        self._context.gather(self._check_references, self._check_empty, self._check_always_equal)

    def run_samples(self, attempts: Sequence[_Attempt]) -> list[Execution | None]:
        """Return each attempt's run, or None if it has no code or its task is left out."""
        return self._run("Running the samples", attempts)

    def _check_references(self) -> None:
        """Run each reference solution, and leave out the tasks on which it fails."""
        problems = [problem for problem in self.usable if problem.solution]
        label = "Running the references"
        for batch in self._context.batches(label, problems, self._batch_size, split=True):
            self._run_references(batch)

    def _check_empty(self) -> None:
        """Run solutions that do nothing. Without a reference, they show whether the tests load."""
        attempts = [(problem, _empty_solution(problem) or "\n") for problem in self.usable]
        self.empty = self._run_control("Running empty solutions", attempts)
        for problem, _ in attempts:
            if problem.solution or not (run := self.empty.get(problem.id)):
                continue
            harness = problem.harness
            is_blamed = run.outcome == "syntax_error" and harness.blames_task(problem, run.message)
            if run.broken_tests or is_blamed:
                self.left_out[problem.id] = LeftOut("broken_tests", describe_error(run))

    def _check_always_equal(self) -> None:
        """Run solutions whose result claims to equal anything, where the language has such."""
        attempts = [(problem, _always_equal_solution(problem)) for problem in self.usable]
        self.always_equal = self._run_control("Running always-equal solutions", attempts)

    def _run_references(self, problems: Sequence[Problem]) -> None:
        programs = [reference_program(problem) for problem in problems]
        runs = self._runner.run(programs)
        for problem, run in zip(problems, runs, strict=True):
            error = describe_error(run) or run.outcome
            if run.outcome == "sandbox_failure":
                if problem.harness.reference_suite(problem):
                    self.left_out[problem.id] = LeftOut("unchecked_reference", error)
                continue
            self.references[problem.id] = replace(run, data="")
            self._recorded[problem.id] = run.data
            if run.broken_tests:
                self.left_out[problem.id] = LeftOut("broken_tests", error)
            elif not run.passed:
                self.left_out[problem.id] = LeftOut("failing_reference", error)

    def _run_control(self, label: str, attempts: Sequence[_Attempt]) -> dict[str, Execution]:
        """Return the run of each task's solution, unless the sandbox failed on it."""
        return {
            problem.id: run
            for (problem, _), run in zip(attempts, self._run(label, attempts), strict=True)
            if run and run.outcome != "sandbox_failure"
        }

    def _run(self, label: str, attempts: Sequence[_Attempt]) -> list[Execution | None]:
        runs: list[Execution | None] = []
        for batch in self._context.batches(label, attempts, self._batch_size, split=True):
            problems = {problem.id: problem for problem, _ in batch}
            self._run_references(list(filter(self._lacks_answers, problems.values())))
            suites = {
                task: problem.harness.suite(problem, self._recorded.get(task, ""))
                for task, problem in problems.items()
                if task not in self.left_out
            }
            programs = {
                place: _program(problem, code, suites[problem.id])
                for place, (problem, code) in enumerate(batch)
                if code and problem.id in suites and not self._is_reference(problem, code)
            }
            results = self._run_longest_first(programs, batch)
            runs += [
                self.references[problem.id]
                if self._is_reference(problem, code)
                else results.get(place)
                for place, (problem, code) in enumerate(batch)
            ]
        return runs

    def _run_longest_first(
        self, programs: dict[int, Program], batch: Sequence[_Attempt]
    ) -> dict[int, Execution]:
        """Run programs in the order of their references' times, so that workers end together."""

        def seconds(place: int) -> float:
            reference = self.references.get(batch[place][0].id)
            return round((reference and reference.cpu_seconds) or 0, 1)

        places = sorted(programs, key=seconds, reverse=True)
        runs = self._runner.run([programs[place] for place in places])
        return dict(zip(places, runs, strict=True))

    def _is_reference(self, problem: Problem, code: str) -> bool:
        """Return whether the code has run already, as the task's reference."""
        return code == problem.solution and problem.id in self.references

    def _lacks_answers(self, problem: Problem) -> bool:
        """Return whether the tests need answers of the reference, which another shard was given."""
        is_known = problem.id in self._recorded or problem.id in self.left_out
        return not is_known and problem.harness.reference_suite(problem) is not None


def describe_error(run: Execution) -> str:
    """Return the type and message of a run's first error, or "" if it had none."""
    return ": ".join(filter(None, (run.error, run.message)))


def reference_program(problem: Problem) -> Program:
    """Return a problem's reference solution with the tests that it must pass."""
    suite = problem.harness.reference_suite(problem) or problem.harness.suite(problem, "")
    return _program(problem, problem.solution, suite)


def _program(problem: Problem, code: str, suite: Suite) -> Program:
    return Program(
        solution=problem.harness.program(problem, code),
        language=problem.language,
        entry_point=problem.entry_point,
        **vars(suite),
    )


def _empty_solution(problem: Problem) -> str:
    if (code := problem.harness.empty_solution(problem)) is not None:
        return code
    return solution_reader(problem.language).empty_solution(problem.stub, problem.entry_point)


def _always_equal_solution(problem: Problem) -> str:
    if (code := problem.harness.always_equal_solution(problem)) is not None:
        return code
    if problem.stdio:
        return ""
    reader = solution_reader(problem.language)
    return reader.always_equal_solution(problem.stub, problem.entry_point)
