"""The report of `passk`: the answer, what speaks against it, two figures, and the samples."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from codelantern.components.passk.measure import TaskResult, Verdict, pass_at_k
from codelantern.findings import (
    Cell,
    Code,
    Figure,
    Findings,
    Metrics,
    Part,
    Section,
    Table,
    plural,
    point_names,
    shown,
    with_interval,
)
from codelantern.report.plots import plot_estimates

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TASKS_SHOWN = 500
_LEFT_OUT_SHOWN = 2000
_SAMPLES_SHOWN = 3
_CHARACTERS_SHOWN = 2000
_ERROR_SHOWN = 200
_PACKAGES_SHOWN = 12
_MOST_DIFFICULTIES = 20
_CURVE_KS = (1, 2, 3, 4, 5, 10, 20, 50, 100, 200, 500, 1000)
#: The share of samples that failed at the token limit, from which the limit is worth a warning.
_MANY_CUT_OFF = 0.05
_MEANINGS = {
    "reference_pass_rate": "Control: the reference solutions that pass here. It should be 1",
    "empty_pass_rate": "Control: what a solution that does nothing scores. It should be 0",
    "always_equal_pass_rate": "Control: what a result that equals anything scores. It should be 0",
    "tasks": "Tasks with a scored sample",
    "samples": "Scored samples",
}
#: For each reason to leave a task out, what happened and what to do.
_LEFT_OUT = {
    "missing_package": (
        "Packages are missing for {tasks}: {details}. Set sandbox.python to an interpreter that "
        "has them."
    ),
    "broken_tests": "The tests do not compile or load on {tasks}. The first: {first}",
    "failing_reference": (
        "The reference solution fails here on {tasks}, so right answers may fail too. "
        "The first: {first}"
    ),
    "unchecked_reference": "The sandbox failed on the reference of {tasks}. Launch the run again.",
}


def findings(
    source: str, method: str, results: Sequence[TaskResult], metrics: Metrics, counts: Counter[str]
) -> Findings:
    """Write up a run. `source` names where the samples came from, and `method` says how."""
    scored = [result for result in results if result.scored]
    if not scored:
        answer = f"There is no score for {source}: none of the tasks can be graded here."
        sections = [Section("Results", list(_left_out_table(results)))]
        headline = {"pass_at_1": "Withheld", "tasks": _MEANINGS["tasks"]}
        return Findings(metrics, [answer], list(_left_out_warnings(results)), headline, sections)
    names = [name for name in point_names(metrics) if name.startswith("pass_at_")]
    ks = [int(name.removeprefix("pass_at_")) for name in names if metrics[name] is not None]
    fewest = min(len(result.scored) for result in scored)
    answer = (
        f"A sample from {source} passes its task's tests {metrics['pass_at_1']:.1%} of the time: "
        f"over {plural(len(scored), 'task')}, pass@1 is {with_interval(metrics, 'pass_at_1')}."
    )
    if len(ks) > 1:
        answer += f" Given {ks[-1]} tries, it is {with_interval(metrics, f'pass_at_{ks[-1]}')}."
    if "base_pass_at_1" in metrics:
        answer += f" On the base tests alone, pass@1 is {with_interval(metrics, 'base_pass_at_1')}."
    if len(ks) < len(names):
        method += f" A task has only {plural(fewest, 'sample')}, so a higher k has no estimate."

    outcomes = Counter(verdict.outcome for result in scored for verdict in result.scored)
    overview: list[Part] = [
        Figure(
            "pass@k",
            partial(_draw_curve, scored, fewest, metrics),
            "The chance that at least one of k samples passes, with 95% intervals over tasks.",
        ),
        Figure("How the samples ended", partial(_draw_outcomes, outcomes)),
        *_difficulty_table(scored),
        *_left_out_table(results),
    ]
    headline = {
        f"pass_at_{k}": f"At least one of {k} samples passes" if k > 1 else "One sample passes"
        for k in ks
    }
    if "base_pass_at_1" in metrics:
        headline["base_pass_at_1"] = "One sample passes the base tests"
    limits = (
        f"Up to {_TASKS_SHOWN} tasks are shown, the least solved first, with up to "
        f"{_SAMPLES_SHOWN} samples each. records.jsonl has them all."
    )
    least_solved = sorted(scored, key=lambda result: result.passes / len(result.scored))
    return Findings(
        metrics,
        [answer, _describe_controls(scored, metrics), method],
        list(_warnings(results, metrics, counts)),
        headline | _MEANINGS,
        [
            Section("Results", overview),
            Section("Tasks", [limits, *map(_task_table, least_solved[:_TASKS_SHOWN])]),
        ],
        outcomes=["passed"],
        paired_by="group",
    )


def _describe_controls(results: Sequence[TaskResult], metrics: Metrics) -> str:
    references = "No reference solution shows that the tests can be passed"
    if count := sum(result.reference is not None for result in results):
        references = f"The {count:,} reference solutions of these tasks pass"
    description = f"{references}, and a solution that does nothing scores "
    description += f"{shown(metrics['empty_pass_rate'])}."
    if (rate := metrics["always_equal_pass_rate"]) is not None:
        description += f" One whose result equals anything scores {shown(rate)}."
    if shared := metrics["samples_in_shared_process"]:
        description += (
            f" {shared:,} sample(s) had to share a process with their tests, where tampering is "
            "looked for but cannot be ruled out."
        )
    return description


def _left_out_warnings(results: Sequence[TaskResult]) -> Iterator[str]:
    for reason, template in _LEFT_OUT.items():
        details = {
            result.problem.id: result.left_out.detail
            for result in results
            if result.left_out and result.left_out.reason == reason
        }
        if details:
            names = Counter(name for detail in details.values() for name in detail.split(", "))
            commonest = [name for name, _ in names.most_common(_PACKAGES_SHOWN)]
            yield f"{len(details):,} of {len(results):,} task(s) are left out. " + template.format(
                tasks=_name_some(list(details)),
                first=next(iter(details.values()))[:_ERROR_SHOWN],
                details=", ".join(commonest + ["…"] * (len(names) > len(commonest))),
            )


def _warnings(
    results: Sequence[TaskResult], metrics: Metrics, counts: Counter[str]
) -> Iterator[str]:
    yield from _left_out_warnings(results)
    if fooled := [task.problem.id for task in results if _is_fooled(task)]:
        yield (
            f"A result that equals anything passes {_name_some(fooled)}, so a pass there proves "
            "little. Read those samples."
        )
    if trivial := [result.problem.id for result in results if result.empty and result.empty.passed]:
        warning = (
            f"A solution that does nothing passes {_name_some(trivial)}, so those tests are too "
            "weak."
        )
        empty_rate = metrics["empty_pass_rate"]
        pass_rate = metrics["pass_at_1"]
        if empty_rate is not None and pass_rate is not None and empty_rate >= pass_rate:
            warning += " The samples do no better than it."
        yield warning
    if failed := counts["failed_model_call"] + counts["failed_sandbox"]:
        yield (
            f"{failed:,} model call(s) or sandbox run(s) failed, and are not scored. "
            "Launch the run again to retry them."
        )
    if missing := counts["skipped_task_without_samples"]:
        yield f"{missing:,} task(s) have no scored sample, so this is not the whole set's score."
    if unknown := counts["skipped_sample_without_task"]:
        yield f"{unknown:,} sample(s) are for tasks that the data lacks or leaves out."
    verdicts = [verdict for result in results for verdict in result.scored]
    cut_off = sum(verdict.sample.cut_off and not verdict.passed for verdict in verdicts)
    if cut_off >= _MANY_CUT_OFF * len(verdicts):
        yield (
            f"{plural(cut_off, 'failing sample')} reached the token limit. "
            "A higher study.max_tokens may raise the score."
        )


def _is_fooled(result: TaskResult) -> bool:
    """Return whether the always-equal control passes tests that the empty one does not."""
    is_trivial = result.empty and result.empty.passed
    return bool(result.always_equal and result.always_equal.passed and not is_trivial)


def _name_some(tasks: Sequence[str]) -> str:
    return f"{plural(len(tasks), 'task')} ({', '.join(tasks[:3])}{', …' if tasks[3:] else ''})"


def _draw_curve(
    results: Sequence[TaskResult], highest_k: int, metrics: Metrics, axes: "Axes"
) -> None:
    ks = [*(k for k in _CURVE_KS if k < highest_k), highest_k]
    plot_estimates(axes, ks, {"samples": [pass_at_k(results, k) for k in ks]}, "lines")
    scored = [result.reference for result in results if result.scored and result.reference]
    if scored:  # not `reference_pass_rate`, which also counts the tasks that are left out
        share = sum(reference.passed for reference in scored) / len(scored)
        axes.axhline(share, color="grey", linestyle="--", label="references")
    if (rate := metrics["empty_pass_rate"]) is not None:
        axes.axhline(rate, color="grey", linestyle=":", label="empty")
    axes.set(xscale="log" if highest_k > 10 else "linear", xlabel="k", ylim=(-0.03, 1.03))
    axes.set_xticks(ks, map(str, ks))
    axes.minorticks_off()
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)


def _draw_outcomes(outcomes: Counter[str], axes: "Axes") -> None:
    names, counts = zip(*reversed(outcomes.most_common()), strict=True)
    colours = ["C2" if name == "passed" else "C1" for name in names]
    bars = axes.barh([name.replace("_", " ") for name in names], counts, 0.6, color=colours)
    axes.bar_label(bars, padding=3)
    axes.set(xlabel="samples", ylim=(min(0, len(names) - 4) - 0.5, len(names) - 0.5))
    axes.locator_params(axis="x", integer=True)


def _difficulty_table(results: Sequence[TaskResult]) -> Iterator[Table]:
    by_difficulty: dict[str, list[TaskResult]] = {}
    for result in results:
        by_difficulty.setdefault(result.problem.difficulty, []).append(result)
    if 1 < len(by_difficulty) <= _MOST_DIFFICULTIES:
        rows: list[list[Cell]] = [
            [difficulty or "none given", len(tasks), str(pass_at_k(tasks))]
            for difficulty, tasks in by_difficulty.items()
        ]
        yield Table("By difficulty", ["Difficulty", "Tasks", "pass@1 (95% interval)"], rows)


def _left_out_table(results: Sequence[TaskResult]) -> Iterator[Table]:
    rows: list[list[Cell]] = [
        [result.problem.id, left_out.reason.replace("_", " "), Code(left_out.detail[:_ERROR_SHOWN])]
        for result in results
        if (left_out := result.left_out)
    ]
    if rows:
        columns = ["Task", "Reason", "Packages or error"]
        yield Table("Tasks that are left out", columns, rows[:_LEFT_OUT_SHOWN], folded=True)


def _task_table(result: TaskResult) -> Table:
    """Show a few of a task's samples: one of each outcome comes before a second of any."""
    scored = result.scored
    first_of_outcome: dict[str, Verdict] = {}
    for verdict in scored:
        first_of_outcome.setdefault(verdict.outcome, verdict)
    candidates = dict.fromkeys([*first_of_outcome.values(), *scored[:_SAMPLES_SHOWN]])
    chosen = sorted(list(candidates)[:_SAMPLES_SHOWN], key=lambda verdict: verdict.sample.index)
    rows: list[list[Cell]] = [
        [
            verdict.sample.index,
            verdict.outcome.replace("_", " ") + (", cut off" if verdict.sample.cut_off else ""),
            _clipped_code(verdict.sample.code or verdict.sample.reply),
            _clipped_code(verdict.error),
        ]
        for verdict in chosen
    ]
    title = f"{result.problem.id} · {result.passes:,} of {len(scored):,} passed"
    columns = ["Sample", "Outcome", "Code", "Error"]
    return Table(title, columns, rows, result.problem.statement[:_CHARACTERS_SHOWN], folded=True)


def _clipped_code(text: str) -> Code:
    ending = "…" if len(text) > _CHARACTERS_SHOWN else ""
    return Code(text[:_CHARACTERS_SHOWN].strip("\n") + ending)
