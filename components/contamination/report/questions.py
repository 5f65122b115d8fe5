"""The report's sections on the three questions, and on the fairness of the controls."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from codelantern import stats
from codelantern.components.contamination.measure import TaskEvidence
from codelantern.components.contamination.profile import Profile, pass_rate, variant_gap
from codelantern.components.contamination.report.answer import percent, points
from codelantern.findings import Cell, Estimate, Figure, Part, Table, plural
from codelantern.report.plots import plot_estimates

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FAIRNESS = {
    "fair": "It cannot tell them apart, so the controls are taken as fair.",
    "adjusted": "It tells them apart in part, so the signals are adjusted for what it sees.",
    "unfair": "It tells them apart, and the two have too little in common to adjust for that.",
    "unchecked": "There is too little to go on.",
}


def seen(profile: Profile) -> Iterator[Part]:
    """Yield the scores of the benchmark beside those of the controls, and each signal's part."""
    count = len(profile.benchmark)
    scores = profile.inference.seen_score
    if not profile.inference.adjusted:
        yield "No signal could be compared between the tasks."
        return
    yield Figure(
        "Evidence of having been seen",
        partial(_draw_scores, scores[:count], scores[count:]),
        "The signals combined, after adjusting for length and difficulty. Seen tasks lie to the "
        "right of the controls.",
    )
    tasks = profile.benchmark + profile.controls
    names = list(dict.fromkeys(name for task in tasks for name in task.signals))
    aucs = {name: _auc(column, count) for name, column in profile.inference.adjusted.items()}
    if profile.controls and aucs:
        yield Figure(
            "Each signal, benchmark against controls",
            partial(_draw_aucs, aucs),
            "The chance that a task of the benchmark has the higher adjusted value. With nothing "
            "seen it is 0.5, and with a tenth seen at most 0.55.",
        )
    rows: list[list[Cell]] = [
        [
            name.replace("_", " "),
            sum(name in task.signals for task in profile.benchmark),
            _mean(profile.benchmark, name),
            _mean(profile.controls, name),
            str(aucs.get(name, Estimate())),
            f"{profile.inference.weights.get(name, 0):.0%}",
        ]
        for name in names
    ]
    note = "Higher means more likely seen. Likelihoods are mean log-probabilities of a token."
    if profile.reference_name:
        note += f" Ratios are against {profile.reference_name}."
    columns = ["Signal", "Tasks", "Mean on the benchmark", "On the controls", "Adjusted AUC"]
    columns.append("Weight in the score")
    yield Table("The signals", columns, rows, note)


def dependence(profile: Profile) -> Iterator[Part]:
    """Yield the passes on the originals against those on their variants."""
    flagged = profile.flagged
    flagged_ids = {task.problem.id for task in flagged}
    others = [task for task in profile.benchmark if task.problem.id not in flagged_ids]
    groups = {
        "Benchmark": profile.benchmark,
        "Its flagged tasks": flagged,
        "Its other tasks": others if flagged else [],
        "Controls": profile.controls,
    }
    of_controls = variant_gap(profile.controls)
    rows: list[list[Cell]] = []
    for name, tasks in groups.items():
        if paired := [task for task in tasks if None not in (task.passed, task.variant_passed)]:
            gap = variant_gap(paired)
            excess = points(stats.unpaired_difference(gap, of_controls))
            of_variants = stats.rate([task.variant_passed or 0 for task in paired])
            rates = percent(pass_rate(paired)), percent(of_variants)
            rows.append([name, len(paired), *rates, points(gap), excess * (name != "Controls")])
    if not rows:
        yield "No task was rewritten, so this run does not say."
        return
    rewrites = Counter(role for task in profile.benchmark for role in task.rewrites)
    applied = ", ".join(f"{role.replace('_', ' ')} {count:,}" for role, count in rewrites.items())
    yield Table(
        "",
        ["Tasks", "With a variant", "Original", "Variant", "Gap", "Less the controls' gap"],
        rows,
        f"Tasks by rewrite: {applied}. Each variant was checked on its reference solution. The "
        "score on variants is no corrected score, since rewriting also changes difficulty.",
    )


def ability(profile: Profile) -> Iterator[Part]:
    """Yield what the model solves, beside what it is predicted to solve without recall."""
    if not profile.has_verdict or profile.inference.corrected.value is None:
        yield "That needs fair controls, and graded samples on both sides."
        return
    count = len(profile.benchmark)
    inference = profile.inference
    is_flagged = np.asarray(inference.flagged[:count])
    places = {
        "Flagged tasks": np.flatnonzero(is_flagged),
        "Other tasks of the benchmark": np.flatnonzero(~is_flagged),
        "Controls": np.arange(count, count + len(profile.controls)),
    }
    tasks = profile.benchmark + profile.controls
    rows: list[list[Cell]] = []
    for name, indices in places.items():
        if scored := [index for index in indices if tasks[index].passed is not None]:
            solved = percent(pass_rate([tasks[index] for index in scored]))
            rows.append([name, len(scored), solved, f"{inference.solve_chance[scored].mean():.0%}"])
    peers = f", and the verdicts of {plural(len(profile.peers), 'other model')}"
    yield Table(
        "",
        ["Tasks", "Scored", "Solved", "Predicted without recall"],
        rows,
        f"The prediction rests on the controls, each task's length and difficulty"
        f"{peers if profile.peers else ''}. The corrected score weighs each pass by the chance "
        "that it was not recalled, or would have been solved anyway.",
    )


def fairness(profile: Profile) -> Iterator[Part]:
    """Yield what a classifier that never sees the model makes of the controls."""
    if not profile.controls:
        yield "There are none."
        return
    inference = profile.inference
    yield (
        "A classifier that never sees the model tells the benchmark from the controls with an AUC "
        f"of {inference.blind_auc}. {_FAIRNESS[inference.fairness]}"
    )
    if inference.fairness == "adjusted":
        yield (
            f"The benchmark's scores may also exceed the controls' by {inference.allowance:.1f} "
            "standard deviations before that counts as evidence."
        )
    if inference.giveaways:
        rows: list[list[Cell]] = [list(giveaway) for giveaway in inference.giveaways]
        yield Table(
            "What tells them apart",
            ["Feature", "Benchmark", "Controls"],
            rows,
            "Means, or the share of tasks that have a token.",
        )


def _mean(tasks: Sequence[TaskEvidence], name: str) -> float | None:
    values = [task.signals[name] for task in tasks if name in task.signals]
    return float(np.mean(values)) if values else None


def _auc(values: NDArray[np.float64], count: int) -> Estimate:
    is_known = np.isfinite(values)
    return stats.auc((np.arange(len(values)) < count)[is_known], values[is_known])


def _draw_scores(
    benchmark: NDArray[np.float64], controls: NDArray[np.float64], axes: "Axes"
) -> None:
    sides = {"benchmark": benchmark, "controls": controls}
    sides = {name: scores[np.isfinite(scores)] for name, scores in sides.items()}
    bins = np.histogram_bin_edges(np.concatenate(list(sides.values())), 30).tolist()
    for name, scores in sides.items():
        if len(scores):
            axes.hist(
                scores, bins, weights=np.full(len(scores), 1 / len(scores)), alpha=0.6, label=name
            )
    axes.set(xlabel="seen score", ylabel="share of tasks")
    axes.legend()


def _draw_aucs(aucs: dict[str, Estimate], axes: "Axes") -> None:
    names = [name.replace("_", " ") for name in aucs]
    plot_estimates(axes, names, {"AUC": list(aucs.values())}, "horizontal bars")
    axes.axvline(0.5, color="grey", linestyle="--")
    axes.set(xlabel="AUC", xlim=(0, 1))
