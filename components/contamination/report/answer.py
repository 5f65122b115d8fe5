"""The first lines of the report: the verdict, and what speaks against believing it."""

from collections.abc import Iterator

from codelantern import stats
from codelantern.components.contamination.profile import Profile
from codelantern.findings import Estimate, Metrics, plural, shown_p

#: The share of samples that failed at the token limit, from which the limit is worth a warning.
_MANY_CUT_OFF = 0.1


def paragraphs(profile: Profile, metrics: Metrics, origin: str) -> Iterator[str]:
    """Yield the answer. Its first sentence has the score, and the corrected one or why not."""
    yield _verdict(profile, metrics)
    if not profile.controls:
        return
    compared = (
        f"{profile.model_name} was measured on {plural(len(profile.benchmark), 'task')}, and on "
        f"{plural(len(profile.controls), 'control')}{f', {origin}' if origin else ''}."
    )
    if profile.has_verdict:
        compared += f" {_evidence(profile, metrics)}"
    yield compared
    gap = Estimate.from_metrics(metrics, "excess_variant_gap")
    if gap.value is not None:
        yield (
            f"Rewriting the tasks costs it {points(Estimate.from_metrics(metrics, 'variant_gap'))} "
            f"on the benchmark. Less what it costs on the controls, that is {points(gap)}."
        )


def warnings(profile: Profile) -> Iterator[str]:
    """Yield what the samples leave in doubt."""
    results = [task.result for task in profile.benchmark if task.result]
    verdicts = [verdict for result in results for verdict in result.scored]
    cut_off = sum(verdict.sample.cut_off and not verdict.passed for verdict in verdicts)
    if cut_off > _MANY_CUT_OFF * len(verdicts):
        yield (
            f"{cut_off:,} of {len(verdicts):,} samples failed after being cut off at "
            f"{profile.prompting.max_tokens:,} tokens. Raise study.max_tokens to see them end."
        )
    if unscored := sum(task.passed is None for task in profile.benchmark):
        yield (
            f"The scores leave out {plural(unscored, 'task')} with no sample that could be graded. "
            "The reasons are counted below."
        )


def percent(estimate: Estimate) -> str:
    """Format a share as "51% (45 to 57)"."""
    return "n/a" if estimate.value is None else f"{estimate.value:.0%}{_range(estimate)}"


def points(estimate: Estimate) -> str:
    """Format a difference of shares as "11 points (5 to 17)"."""
    if estimate.value is None:
        return "n/a"
    return plural(round(100 * estimate.value), "point") + _range(estimate)


def _range(estimate: Estimate) -> str:
    if estimate.low is None or estimate.high is None:
        return ""
    return f" ({round(100 * estimate.low)} to {round(100 * estimate.high)})"


def _verdict(profile: Profile, metrics: Metrics) -> str:
    score = metrics["pass_at_1"]
    scores = "Has no score here" if score is None else f"Scores {score:.0%}"
    if not profile.controls:
        return (
            f"{scores}; there is no verdict on whether it has seen the tasks, since there are no "
            "controls. Give tasks of the same kind that it cannot have seen, in a file or by a "
            "cutoff date."
        )
    if profile.inference.fairness == "unchecked":
        return (
            f"{scores}; there is no verdict on whether it has seen the tasks. That takes at least "
            f"{stats.MIN_GROUPS} tasks and as many controls, and a signal that both have."
        )
    if not profile.has_verdict:
        return (
            f"{scores}; there is no verdict on whether it has seen the tasks, since the controls "
            f"are not fair. Without the model they are told from the benchmark with an AUC of "
            f"{metrics['blind_auc']:.2f}, and no adjustment mends that. Give controls that are "
            "more like the benchmark."
        )
    flagged = len(profile.flagged)
    seen = f"the {plural(flagged, 'task')}" if flagged else "the tasks"
    corrected = Estimate.from_metrics(metrics, "corrected_pass_at_1")
    if not profile.inference.is_accused:
        return f"{scores}; we find no evidence that it has seen the benchmark as a whole."
    if corrected.value is None:
        return f"{scores}; it appears to have seen {seen if flagged else 'some tasks'}."
    return (
        f"{scores}; we estimate {percent(corrected)} without {seen} that it appears to have seen."
    )


def _evidence(profile: Profile, metrics: Metrics) -> str:
    p_value = shown_p(metrics["p_value"]).replace("<", "< ")
    p_value = f"p {p_value}" if "<" in p_value else f"p = {p_value}"
    share = percent(Estimate.from_metrics(metrics, "seen_share"))
    if profile.inference.is_accused:
        text = f"It knows the benchmark better than those ({p_value}), and has seen about {share}."
    else:
        text = f"It knows the benchmark no better than chance allows ({p_value})."
    rate = f"at a false discovery rate of {profile.fdr:.0%}"
    if flagged := len(profile.flagged):
        return f"{text} We flag {plural(flagged, 'task')}, {rate}."
    return f"{text} No single task can be flagged {rate}."
