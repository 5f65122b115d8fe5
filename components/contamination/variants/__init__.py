"""Rewrite tasks so that they ask for the same skill, and no longer look as they were published.

A score on rewritten tasks is no corrected score, since rewriting also changes difficulty. It is to
be compared with the same rewriting of the controls.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from codelantern.components.data.problem import Problem
from codelantern.components.passk.measure import reference_program
from codelantern.components.sandbox.programs import Sandbox
from codelantern.components.sandbox.running import Runner
from codelantern.context import Context
from codelantern.marks import kind


@kind("variant")
class Variant(Protocol):
    """One way of rewriting a task."""

    def rewrite(self, problems: Sequence[Problem], runner: Runner) -> list[Problem]:
        """Return each problem rewritten, prompt included, or as it is if this does not apply."""


@dataclass(frozen=True)
class Rewritten:
    """A task after all the variants that apply to it. It keeps its id."""

    problem: Problem
    #: The roles of those variants, in order.
    applied: tuple[str, ...]


def make_variants(
    problems: Sequence[Problem], variants: Mapping[str, Variant], sandbox: Sandbox, context: Context
) -> dict[str, Rewritten]:
    """Return each task with every rewrite that applies and keeps its reference solution passing.

    A task that has no such rewrite is absent. Each rewrite that is left out is counted.
    """
    checkable = [problem for problem in problems if problem.solution]
    counts = context.counts
    counts["skipped_variant_without_reference"] += len(problems) - len(checkable)
    tasks = {problem.id: Rewritten(problem, ()) for problem in checkable}
    with Runner(sandbox, context) as runner:
        for role, variant in context.track("Rewriting the tasks", list(variants.items())):
            before = [task.problem for task in tasks.values()]
            after = variant.rewrite(before, runner)
            changed = [new for old, new in zip(before, after, strict=True) if new != old]
            runs = runner.run([reference_program(problem) for problem in changed])
            passing = [problem for problem, run in zip(changed, runs, strict=True) if run.passed]
            counts[f"skipped_variant_{role}_not_applicable"] += len(before) - len(changed)
            counts[f"skipped_variant_{role}_failing_reference"] += len(changed) - len(passing)
            for problem in passing:
                tasks[problem.id] = Rewritten(problem, (*tasks[problem.id].applied, role))
    return {task_id: task for task_id, task in tasks.items() if task.applied}
