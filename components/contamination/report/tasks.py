"""The benchmark's tasks in the order of their evidence, each with what the model gave away."""

from collections.abc import Iterator
from typing import Any

from codelantern.components.contamination.measure import TaskEvidence
from codelantern.components.contamination.profile import Profile
from codelantern.findings import Cell, Fold, Part, Table, shown, shown_p

_MOST_SHOWN = 200
_FEWEST_SHOWN = 10
_MOST_LISTED = 2000


def parts(profile: Profile) -> Iterator[Part]:
    """Yield a fold for each flagged task and for the next few, and then a table of all."""
    ranked = sorted(
        zip(profile.benchmark, profile.rows(), strict=False),
        key=lambda pair: (pair[1]["seen_score"] is None, -(pair[1]["seen_score"] or 0)),
    )
    flagged = len(profile.flagged)
    count = min(max(flagged, _FEWEST_SHOWN), _MOST_SHOWN, len(ranked))
    note = f"The {count:,} with the most evidence. Text that the model reproduced is marked."
    if not flagged:
        note += " None is flagged: some task comes first in any run."
    yield note
    for place, (task, row) in enumerate(ranked[:count]):
        yield _fold(task, row, is_open=place == 0)

    columns = ["task_id", "flagged", "seen_score", "p_value", "passed", "variant_passed"]
    columns += dict.fromkeys(name for task in profile.benchmark for name in task.signals)
    rows = [[_cell(row[name]) for name in columns] for _, row in ranked[:_MOST_LISTED]]
    title = "All tasks" if len(ranked) <= _MOST_LISTED else f"The first {_MOST_LISTED:,} tasks"
    headings = [name.replace("_", " ") for name in columns]
    yield Table(title, headings, rows, "The records have these for every task.", folded=True)


def _fold(task: TaskEvidence, row: dict[str, Any], is_open: bool) -> Fold:
    facts = [task.problem.id, *["flagged"] * row["flagged"], f"score {shown(row['seen_score'])}"]
    if row["p_value"] is not None:
        facts.append(f"p {shown_p(row['p_value'])}")
    if task.passed is not None:
        facts.append(_outcome(task.passed))
    if task.variant_passed is not None:
        facts.append(f"variant {_outcome(task.variant_passed)}")
    content: list[Part] = [task.problem.statement[:400]] if task.problem.statement else []
    content += [exhibit for reading in task.readings.values() for exhibit in reading.exhibits]
    chances = {
        "seen": row["seen_chance"],
        "solved anyway": row["solve_chance"],
        "passed by recall": row["recalled_chance"],
    }
    if known := [f"{what} {chance:.0%}" for what, chance in chances.items() if chance is not None]:
        content.append(f"Estimated chances: {', '.join(known)}.")
    content.append(
        " · ".join(f"{name.replace('_', ' ')} {value:.2f}" for name, value in task.signals.items())
    )
    return Fold(" · ".join(facts), content, is_open)


def _outcome(share: float) -> str:
    return {0.0: "failed", 1.0: "passed"}.get(share, f"passed {share:.0%}")


def _cell(value: Any) -> Cell:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str | float) else None
