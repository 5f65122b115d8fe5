"""Choose problems by their ids and dates, or at random."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from codelantern.components.data.problem import Problem
from codelantern.context import Context
from codelantern.errors import ConfigError, nearest


def _as_ids(given: Any) -> Any:
    ids = given if isinstance(given, list | tuple) else [given]
    return [str(id) if isinstance(id, int) else id for id in ids]


def _checked_date(date: str) -> str:
    if not re.fullmatch(r"\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?", date):
        raise ValueError("write it as 2024-08-01, 2024-08 or 2024")
    return date


Ids = Annotated[tuple[str, ...], BeforeValidator(_as_ids)]
#: A day, or a whole month or year.
Date = Annotated[str, BeforeValidator(str), AfterValidator(_checked_date)]


def with_ids(problems: Sequence[Problem], ids: Sequence[str]) -> list[Problem]:
    """Return the problems that `ids` name, in their own order. `3` also names `HumanEval/3`."""
    by_name: dict[str, set[str]] = {}
    for problem in problems:
        if number := re.match(r"[^\W\d_]+[/_](\d+)(?:_|$)", problem.id):
            by_name.setdefault(number[1], set()).add(problem.id)
    by_name |= {problem.id: {problem.id} for problem in problems}
    chosen: set[str] = set()
    for id in ids:
        name = id if id in by_name else without_mbpp_prefix(id)
        if name not in by_name:
            hint = nearest(id, [problem.id for problem in problems[:2000]])
            raise ConfigError(f"data.ids has '{id}', and no task has that id. {hint[:300]}")
        chosen |= by_name[name]
    return [problem for problem in problems if problem.id in chosen]


def draw(problems: Sequence[Problem], limit: int, context: Context) -> list[Problem]:
    """Draw problems by the seed, and keep their order. A larger draw holds a smaller one."""
    order = sorted(problems, key=lambda problem: context.random("task", problem.id).random())
    drawn = {problem.id for problem in order[:limit]}
    return [problem for problem in problems if problem.id in drawn]


def is_after(problem: Problem, date: str) -> bool:
    """Return whether a problem was published after a day, or after a whole month or year."""
    return problem.date[: len(date)] > date


def without_mbpp_prefix(task: str) -> str:
    """Return MBPP's own id for a task: EvalPlus calls its task 2 "Mbpp/2"."""
    return re.sub(r"(?i)^mbpp[/_]", "", task)


def within_dates(
    problems: Sequence[Problem], start: str | None, end: str | None, counts: Counter[str]
) -> list[Problem]:
    """Return the problems from `start` to `end`, both included, and count the others."""
    dated = [problem for problem in problems if problem.date]
    if not dated:
        raise ConfigError(
            "No task has a 'date' such as 2024-08-01, with the year first. Add that column, or "
            "leave out data.start_date and data.end_date."
        )
    kept = [
        problem
        for problem in dated
        if problem.date >= (start or "") and not (end and is_after(problem, end))
    ]
    if not kept:
        dates = sorted(problem.date for problem in dated)
        raise ConfigError(
            f"No task is within data.start_date and data.end_date. They are from {dates[0]} to "
            f"{dates[-1]}."
        )
    counts["skipped_task_without_date"] += len(problems) - len(dated)
    counts["skipped_task_outside_dates"] += len(dated) - len(kept)
    return kept
