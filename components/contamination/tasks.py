"""Choose a benchmark's controls: tasks of the same kind that the model cannot have seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from codelantern.components.contamination.control_tasks import read_controls, shipped_controls
from codelantern.components.data.inputs import reads
from codelantern.components.data.problem import Problem
from codelantern.components.data.problem.selection import is_after
from codelantern.components.data.tables import find_tables
from codelantern.context import Context
from codelantern.errors import ConfigError
from codelantern.findings import plural

ControlsPath = Annotated[Path | None, reads("controls", None, find_tables)]


@dataclass(frozen=True)
class Tasks:
    """A benchmark and its controls."""

    benchmark: list[Problem]
    controls: list[Problem]
    #: Where the controls are from, as in "the tasks after 2024-06".
    origin: str = ""
    are_shipped: bool = False


def check_one_source(settings: dict[str, Any], role: str) -> None:
    """Refuse settings that give the controls in two ways."""
    if settings["controls"] and settings["cutoff"]:
        raise ConfigError(f"{role}.controls and {role}.cutoff both give the controls. Keep one.")


def choose_tasks(
    problems: Sequence[Problem], path: Path | None, cutoff: str | None, context: Context
) -> Tasks:
    """Take the controls from a file, or from after a date, or else those that ship."""
    benchmark = _posable(problems, context)
    if not benchmark:
        raise ConfigError("No problem in data.path has a 'statement' or a 'stub'. Add one.")
    if cutoff:
        benchmark, later = _split(benchmark, cutoff)
        controls = _unlike(later, benchmark, context)
        return Tasks(benchmark, controls, f"the tasks published after {cutoff}")
    with context.scope("control") as scoped:
        if path:
            controls = _posable(read_controls(path, benchmark, scoped), scoped)
        else:
            controls = shipped_controls(benchmark, scoped)
    controls = _unlike(controls, benchmark, context)
    if path and not controls:
        raise ConfigError(
            f"{path} has no task with a statement that is not also in the benchmark. Give tasks "
            "that the model cannot have seen."
        )
    if path:
        return Tasks(benchmark, controls, f"the tasks of {path.name}")
    return Tasks(benchmark, controls, "the model-written ones that ship", are_shipped=True)


def _posable(problems: Sequence[Problem], context: Context) -> list[Problem]:
    posable = [problem for problem in problems if (problem.statement + problem.stub).strip()]
    context.counts["skipped_task_without_statement"] += len(problems) - len(posable)
    return posable


def _split(problems: Sequence[Problem], cutoff: str) -> tuple[list[Problem], list[Problem]]:
    """Return the tasks up to a date, among which are those with none, and the tasks after it."""
    dates = sorted(problem.date for problem in problems if problem.date)
    if not dates:
        raise ConfigError(
            "A cutoff needs tasks with a 'date' such as 2024-08-01. Add that column, or give the "
            "controls in a file."
        )
    earlier = [problem for problem in problems if not is_after(problem, cutoff)]
    later = [problem for problem in problems if is_after(problem, cutoff)]
    if not earlier or not later:
        raise ConfigError(
            f"The cutoff {cutoff} leaves no {'control' if earlier else 'task to check'}: the tasks "
            f"are from {dates[0]} to {dates[-1]}. Choose a date between those."
        )
    return earlier, later


def _unlike(
    controls: Sequence[Problem], benchmark: Sequence[Problem], context: Context
) -> list[Problem]:
    """Drop the controls that repeat a task of the benchmark, and so may have been seen with it."""
    taken = set(map(_content, benchmark))
    kept = [control for control in controls if _content(control) not in taken]
    if repeated := len(controls) - len(kept):
        context.counts["skipped_control_also_in_benchmark"] += repeated
        context.warnings.append(
            f"The benchmark also has {plural(repeated, 'task')} of the controls, which are left "
            "out of those."
        )
    return kept


def _content(problem: Problem) -> str:
    return "".join((problem.statement + problem.stub + problem.solution).split())
