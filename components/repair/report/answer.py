"""The report's opening: the answer in plain words, and the reasons to doubt it."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from codelantern.components.repair.metrics import is_significant, patches_in
from codelantern.components.repair.report.run import SIDES, Run, count_range, points
from codelantern.findings import Estimate, Metrics, plural, shown_p
from codelantern.stats import too_few_groups

#: The share of samples that were cut, from which that is worth a warning.
_MANY_CUT = 0.05
_CAUTION = "Transformed code is also harder, so a drop alone does not prove memorisation."


def answer(run: Run, sheet: Path | None) -> list[str]:
    """Return the paragraphs of the answer, the headline first."""
    metrics = run.metrics
    too_few = too_few_groups(int(metrics["bugs"] or 0), unit="bugs")
    paragraphs = [
        " ".join(filter(None, (_plausible(run), too_few, _CAUTION))),
        _exposure(metrics),
        _recitation(metrics),
        _correct(metrics, sheet),
        _baseline(metrics),
        _method(run),
    ]
    return list(filter(None, paragraphs))


def caveats(run: Run, counts: Counter[str]) -> Iterator[str]:
    """Yield warnings about failures, bugs that were left out, and samples that were cut."""
    if failed := sum(count for name, count in counts.items() if name.startswith("failed_")):
        yield (
            f"Of the model calls and checks, {failed:,} failed. They are not scored, and neither "
            "is the same try at the other version. Launch the run again to retry them."
        )
    headline = [case for case in run.cases if case.version in SIDES]
    if flawed := [case for case in headline if case.flaw not in ("", "unchanged")]:
        yield (
            f"Left out: {plural(len(flawed), 'bug')} whose code or fix does not behave as it "
            f"should. The first is {flawed[0].bug.id}. All are listed below."
        )
    patches = patches_in(run.grid)
    for noun, what, remedy, cut in (
        (
            "failing sample",
            "reached the token limit",
            "A higher study.spare_tokens may change the drop.",
            [patch for patch in patches if patch.cut_off and not patch.plausible],
        ),
        (
            "sample",
            "had a prompt that did not fit the model",
            "Transformed code is longer, so that may add to the drop.",
            [patch for patch in patches if patch.prompt_cut],
        ),
    ):
        if len(cut) >= _MANY_CUT * len(patches):
            by_version = Counter(patch.case.version for patch in cut)
            listed = ", ".join(f"{count:,} {version}" for version, count in by_version.items())
            yield f"{plural(len(cut), noun)} {what} ({listed}). {remedy}"


def _plausible(run: Run) -> str:
    metrics = run.metrics
    before, after = (metrics[f"plausible_fixes_{side}"] or 0 for side in SIDES)
    text = (
        f"{run.model} finds a patch that passes the tests for {before:,} of {metrics['bugs']:,} "
        f"bugs as they are, and for {after:,} once they are transformed."
    )
    if not before:
        return f"{text} With no fix to lose, this run can show no drop."
    if before != after:
        text += (
            f" That is {abs(after - before) / before:.0%} {'fewer' if after < before else 'more'}, "
            f"which {_test(metrics['plausible_drop_p'])}."
        )
    return text + (
        f" Sample by sample, {metrics['sample_original']:.1%} pass before and "
        f"{metrics['sample_transformed']:.1%} after: a drop of "
        f"{points(metrics, 'sample_drop', worded=True)}, which {_test(metrics['sample_drop_p'])}."
    )


def _test(p_value: float | None) -> str:
    if p_value is None:
        return "rests on too few bugs to test"
    verdict = (
        "is more than chance would give" if is_significant(p_value) else "chance could explain"
    )
    return f"{verdict} (p {shown_p(p_value) if p_value < 0.001 else '= ' + shown_p(p_value)})"


def _exposure(metrics: Metrics) -> str:
    if "sample_drop_gap" not in metrics:
        return (
            "To test for memorisation, add bugs that the model cannot have seen, and name the "
            "others in study.seen."
        )
    if metrics["sample_drop_gap"] is None:
        return "One side of study.seen has no scored bug, so that control is empty."
    text = (
        f"The share of plausible samples drops by {points(metrics, 'seen_sample_drop')} points "
        f"from {metrics['seen_sample_original']:.1%} on the {metrics['seen_bugs']:,} bugs that "
        f"the model may have seen, and by {points(metrics, 'unseen_sample_drop')} from "
        f"{metrics['unseen_sample_original']:.1%} on the other {metrics['unseen_bugs']:,}. The "
        f"difference is {points(metrics, 'sample_drop_gap', worded=True)}, which "
        f"{_test(metrics['sample_drop_gap_p'])}."
    )
    if (relative_p := metrics["sample_drop_gap_relative_p"]) is not None:
        text += (
            " Easier bugs have more to lose. As shares of the original rates, the drops differ by "
            f"{points(metrics, 'sample_drop_gap_relative', worded=True)}, which "
            f"{_test(relative_p)}."
        )
    return f"{text} {_memorisation(metrics)}"


def _memorisation(metrics: Metrics) -> str:
    """Return the verdict on memorisation, or the reason why there is none."""
    if metrics["memorisation"]:
        return "That points to memorisation, if the two groups of bugs are otherwise alike."
    if metrics["memorisation"] is None:
        return (
            "There is no verdict on memorisation: not even the loss of every fix on the seen bugs "
            "could reach significance. That takes more bugs that the model fixes in each group, "
            "and unseen ones that it still fixes once they are transformed."
        )
    gaps = ("sample_drop_gap", "sample_drop_gap_relative")
    if all(Estimate.from_metrics(metrics, name).is_above(0) for name in gaps):
        return (
            "But the seen bugs were harder to begin with, by enough to explain that. So this run "
            "gives no evidence of memorisation."
        )
    return "So this run gives no evidence of memorisation, which takes a larger drop in both ways."


def _recitation(metrics: Metrics) -> str:
    if (share := metrics["recited_names"]) is None:
        return ""
    text = (
        f"Patches of the transformed bugs use {share:.0%} of the original's variable names that "
        "their prompt does not show"
    )
    seen, unseen = (metrics.get(f"{group}_recited_names") for group in ("seen", "unseen"))
    if seen is not None and unseen is not None:
        text += f": {seen:.0%} on the bugs in study.seen, and {unseen:.0%} on the others"
    if not share:
        return f"{text}."
    return (
        f"{text}. A name may be remembered, or only be the obvious one. A fix that is recited "
        "whole passes the tests, so the drop misses it."
    )


def _correct(metrics: Metrics, sheet: Path | None) -> str:
    before, after = (count_range(metrics, f"correct_fixes_{side}") for side in SIDES)
    text = f"A correct patch is found for {before} bugs before, and for {after} after."
    undecided = metrics["patches_undecided"]
    if not sheet or not undecided:
        return text
    text += f" {undecided:,} distinct plausible patch(es) differ from the fix, and are undecided. "
    if not (deciding := metrics["patches_deciding"]):
        return f"{text}They are in {sheet.name}, but no verdict can change a count of fixes."
    text += f"In the run folder's {sheet.name}, write correct or incorrect under 'verdict'"
    if deciding < undecided:
        text += f": only the first {plural(deciding, 'row')} can change a count"
    return f"{text}. Then run again with study.review set to that file, which calls no model."


def _baseline(metrics: Metrics) -> str:
    if (before := metrics["baseline_original"]) is None:
        return ""
    text = (
        f"With as many tries, a random change of one operator fixes {before:.0%} of the bugs "
        f"before, and {metrics['baseline_transformed']:.0%} after."
    )
    no_better = [
        side
        for side in SIDES
        if (rate := metrics[f"baseline_{side}"]) and rate >= (metrics[f"plausible_{side}"] or 0)
    ]
    if no_better:
        text += f" The model does no better on the {' or the '.join(no_better)} bugs."
    return text


def _method(run: Run) -> str:
    measurement = run.measurement
    return (
        f"Each version gets {plural(measurement.sampling.n, 'sample')}, "
        f"{measurement.sampling.describe()}, from the {run.first_prompt} prompt with "
        f"study.style={measurement.asking.style}. The operators are "
        f"{', '.join(measurement.transform.operators)}."
    )
