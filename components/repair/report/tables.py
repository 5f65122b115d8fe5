"""The report's results: fixes before and after, by operator and by prompt, and the controls."""

from collections import Counter
from collections.abc import Iterator

from codelantern.components.repair.report.figures import figures
from codelantern.components.repair.report.run import SIDES, Run, count_range, points
from codelantern.components.repair.versions import TRANSFORMED
from codelantern.findings import Cell, Metrics, Part, Table, plural, shown, shown_p
from codelantern.stats import too_few_groups

_DROPS = ["Bugs", "Plausible fixes", "Drop, points", "p", "Plausible samples", "Drop, points", "p"]


def results(run: Run) -> Iterator[Part]:
    """Yield the tables and figures, with a hint in the place of each that the run lacks."""
    metrics = run.metrics
    operators = {"all operators": ""} | {operator: f"{operator}_" for operator in run.alone}
    other_prompts = {prompt: prefix for prompt, prefix in run.prompt_prefixes.items() if prefix}
    groups = {"seen": "seen_", "unseen": "unseen_"} if "seen_bugs" in metrics else {}
    drops = _holm_note(metrics, [*operators.values(), *other_prompts.values()], "sample_drop")

    yield _before_and_after(run)
    yield from figures(metrics, operators | other_prompts | groups)
    if run.alone:
        note = f"Each is measured on the bugs that it changed. {drops}"
        rows = [[name, *_drops(metrics, prefix, "_holm")] for name, prefix in operators.items()]
        yield Table("The drop for each operator", ["Operator", *_DROPS], rows, note)
    elif len(run.measurement.transform.operators) > 1:
        yield "For the drop of each operator alone, set study.each_operator=true."
    if other_prompts:
        yield _prompts(run, list(other_prompts.values()))
        prefixes = run.prompt_prefixes
        rows = [[name, *_drops(metrics, prefix, "_holm")] for name, prefix in prefixes.items()]
        note = f"Each is measured on the bugs that have what it shows. {drops}"
        yield Table("The drop with each prompt", ["Prompt", *_DROPS], rows, note)
    else:
        yield "To compare prompts, name several in study.prompts."
    if groups:
        yield _exposure(metrics, groups)
    yield _outcomes(run)


def _holm_note(metrics: Metrics, prefixes: list[str], name: str) -> str:
    """Return a note on a family of tests, which says so if none of them could be significant."""
    tests = sum(metrics[f"{prefix}{name}_p"] is not None for prefix in prefixes)
    most_bugs = max(int(metrics[f"{prefix}bugs"] or 0) for prefix in prefixes)
    too_few = too_few_groups(most_bugs, tests, "bugs")
    note = f"p has Holm's correction for {plural(tests, 'test')}, and the intervals have none."
    return f"{note} {too_few}".strip()


def _before_and_after(run: Run) -> Table:
    metrics = run.metrics
    rows: list[list[Cell]] = [
        [
            "Correct fixes",
            *(count_range(metrics, f"correct_fixes_{side}") for side in SIDES),
            _correct_drop(metrics, "correct_drop", ""),
            _correct_drop(metrics, "correct_drop_relative", "%"),
            shown_p(metrics["correct_drop_p"]),
        ]
    ]
    counts = [shown(metrics[f"plausible_fixes_{side}"]) for side in SIDES]
    for title, name, sides in (
        ("Plausible fixes", "plausible", counts),
        ("Plausible samples", "sample", None),
        ("Baseline, share of bugs", "baseline", None),
    ):
        if metrics[f"{name}_drop"] is not None:
            rows.append(
                [
                    title,
                    *(sides or [points(metrics, f"{name}_{side}", unit="%") for side in SIDES]),
                    points(metrics, f"{name}_drop"),
                    points(metrics, f"{name}_drop_relative", unit="%"),
                    shown_p(metrics.get(f"{name}_drop_p")),
                ]
            )
    return Table(
        f"Fixes before and after transformation: {run.model} on {plural(metrics['bugs'], 'bug')}",
        ["", "Original", "Transformed", "Drop, points", "Drop, relative", "p"],
        rows,
        "A fix is a bug with at least one such patch. A range without brackets comes from patches "
        "that are undecided. Brackets hold 95% intervals over bugs. A drop's interval and test "
        "need five bugs.",
    )


def _correct_drop(metrics: Metrics, name: str, unit: str) -> str:
    """Return a drop in correct fixes, as a range while some patches are undecided."""
    if metrics["correct_drop"] is not None:
        return points(metrics, name, unit=unit)
    ends = (metrics[f"{name}_{end}"] for end in ("least", "most"))
    return " to ".join("n/a" if end is None else f"{100 * end:z.1f}{unit}" for end in ends)


def _prompts(run: Run, other_prefixes: list[str]) -> Table:
    metrics = run.metrics
    rows: list[list[Cell]] = [
        [
            prompt,
            metrics[f"{prefix}bugs"],
            count_range(metrics, f"{prefix}correct_fixes_{TRANSFORMED}"),
            metrics[f"{prefix}plausible_fixes_{TRANSFORMED}"],
            points(metrics, f"{prefix}plausible_gain_relative", unit="%") if prefix else "",
            shown_p(metrics[f"{prefix}plausible_gain_p_holm"]) if prefix else "",
        ]
        for prompt, prefix in run.prompt_prefixes.items()
    ]
    return Table(
        "The transformed bugs with each prompt",
        [
            "Prompt",
            "Bugs",
            "Correct fixes",
            "Plausible fixes",
            f"Gain over {run.first_prompt}",
            "p",
        ],
        rows,
        "The gain is in plausible fixes, on the bugs that both prompts were posed for. "
        + _holm_note(metrics, other_prefixes, "plausible_gain"),
    )


def _drops(metrics: Metrics, prefix: str, correction: str = "") -> list[Cell]:
    if not metrics[f"{prefix}bugs"]:
        return [0, *[""] * (len(_DROPS) - 1)]
    return [
        metrics[f"{prefix}bugs"],
        " → ".join(shown(metrics[f"{prefix}plausible_fixes_{side}"]) for side in SIDES),
        points(metrics, f"{prefix}plausible_drop"),
        shown_p(metrics[f"{prefix}plausible_drop_p{correction}"]),
        " → ".join(f"{metrics[f'{prefix}sample_{side}']:.1%}" for side in SIDES),
        points(metrics, f"{prefix}sample_drop"),
        shown_p(metrics[f"{prefix}sample_drop_p{correction}"]),
    ]


def _exposure(metrics: Metrics, groups: dict[str, str]) -> Table:
    rows = [[group, *_drops(metrics, prefix)] for group, prefix in groups.items()]
    gaps: list[Cell] = ["difference", ""]
    relative_gaps: list[Cell] = ["difference of the relative drops", ""]
    for name in ("plausible_drop_gap", "sample_drop_gap"):
        gaps += ["", points(metrics, name), shown_p(metrics[f"{name}_p"])]
        relative = f"{name}_relative"
        relative_gaps += ["", points(metrics, relative), shown_p(metrics[f"{relative}_p"])]
    return Table(
        "Bugs that the model may have seen, against the others",
        ["Group", *_DROPS],
        [*rows, gaps, relative_gaps],
        "A group that is seldom fixed has little to lose, so the verdict needs both differences.",
    )


def _outcomes(run: Run) -> Table:
    tallies = {
        cell: Counter(patch.outcome for patches in by_bug.values() for patch in patches)
        for cell, by_bug in run.grid.items()
    }
    outcomes = [outcome for outcome, _ in sum(tallies.values(), Counter[str]()).most_common()]
    rows: list[list[Cell]] = [
        [*cell, *(tally[outcome] for outcome in outcomes)]
        for cell, tally in sorted(tallies.items())
    ]
    columns = ["Prompt", "Version", *(outcome.replace("_", " ") for outcome in outcomes)]
    return Table("How the samples ended", columns, rows, folded=True)
