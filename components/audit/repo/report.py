"""The report of `audit_repo`: the verdict in words, how the suspect compares, and its files."""

from collections import Counter
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from codelantern.components.audit.calibration import controls_needed
from codelantern.components.audit.likelihoods import NAMES
from codelantern.components.audit.measure import Measurement
from codelantern.components.audit.repo.blind import BlindControl
from codelantern.components.audit.repo.selection import SelectedFile, Spool
from codelantern.components.audit.repo.verdict import Verdict
from codelantern.context import Context
from codelantern.findings import (
    Cell,
    Code,
    Figure,
    Findings,
    Metrics,
    Section,
    Table,
    shown,
    with_interval,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_HEADLINE = {
    "p_value": "How often an unseen repository would rank this high among the controls.",
    "smallest_p_value": "The best that this many controls allow.",
    "flagged_files": "Files that score too high for unseen code, at the error rate study.alpha.",
    "flagged_by_chance": "At most this many would be flagged on average, if none was seen.",
    "hit_share": "Gaps that the model filled correctly, in the mean file.",
    "control_hit_share": "The same in the controls.",
    "blind_auc": "How well its files are told from the controls' without the model.",
    "control_blind_auc": "The same for the median control, against the other repositories.",
    "classifier_auc": "How often a known member's file outscores a control's.",
    "members_detected": "Known members that this test finds.",
}
_NAMES = {**NAMES, "classifier": "Classifier"}
_STYLES = {
    "infill": "filled each gap from the code on both sides",
    "left_to_right": "continued the code before each gap",
    "cloze": "was asked for each gap in a chat message",
}
_GET_CONTROLS = (
    "Controls are repositories like this one that the model cannot have seen: private ones, or git "
    "clones with study.cutoff=YYYY-MM-DD, which keeps the files first added after the model's "
    "training data ends. Put them in one folder, and pass it as study.controls."
)
_FILES_LISTED = 500
_FILES_SHOWN = 50
_GAPS_SHOWN = 100


def describe_power(controls: int, alpha: float) -> str:
    """Say how low a p-value this many controls allow, and whether that is enough."""
    needed = f"A verdict at study.alpha={alpha:g} takes {controls_needed(alpha)} or more."
    if not controls:
        return f"There is no control repository, so there can be no verdict. {needed}"
    smallest = (
        f"With {controls} control repositories, the smallest p-value is {1 / (1 + controls):.3g}."
    )
    return smallest if controls >= controls_needed(alpha) else f"{smallest} {needed}"


def control_warnings(files: list[SelectedFile], context: Context) -> list[str]:
    """Return warnings about what is left of the controls that the user gave."""
    sizes = Counter(file.group for file in files if file.role == "control")
    if not sizes:
        reasons = ", ".join(f"{name} {count:,}" for name, count in context.counts.items() if count)
        return [f"No file of study.controls can be used. Left out: {reasons}."]
    if len(sizes) > 1 and 2 * (lone := list(sizes.values()).count(1)) > len(sizes):
        return [
            f"{lone} controls are lone files, and each is taken for a repository. If they come "
            "from fewer projects, the p-value is too low. Give each project a folder, or rows a "
            "repository."
        ]
    return []


def findings(
    verdict: Verdict,
    metrics: Metrics,
    blind: BlindControl,
    measurement: Measurement,
    spool: Spool,
    context: Context,
) -> Findings:
    """Return the findings of `audit_repo`."""
    stands_out = blind.fires(verdict.alpha)
    method = (
        f"The model '{measurement.caller.name}' {_STYLES[measurement.prompt.style]}, in "
        f"{metrics['files']:,} files of the repository and {metrics['control_files']:,} of the "
        f"controls. The deciding score is '{_NAMES[verdict.deciding]}'."
    )
    sections = [
        Section("Against the controls" if verdict.controls else "Scores", _comparison(verdict)),
        Section("Files, the most suspect first", _files(verdict, spool)),
    ]
    return Findings(
        metrics,
        [*_answer(verdict, metrics, stands_out), method],
        _warnings(verdict, metrics, blind if stands_out else None, context),
        {name: text for name, text in _HEADLINE.items() if name in metrics},
        sections,
        ["hit_share"],
    )


def _answer(verdict: Verdict, metrics: Metrics, stands_out: bool) -> list[str]:
    count = len(verdict.controls)
    alpha = verdict.alpha
    p = metrics["p_value"]
    absence = (
        "No evidence does not prove absence: a model may keep no trace of code that it saw once."
    )
    if not verdict.is_answered:
        return [
            "No verdict: most gaps got no answer, as the calls failed or reasoning used up the "
            "replies. The warnings say what to change."
        ]
    if p is None:
        return [
            f"No verdict. The model filled {metrics['hit_share']:.0%} of the gaps, and only "
            f"controls can say how many it fills in code that it never saw. {_GET_CONTROLS}",
            absence,
        ]
    place = f"It ranks {round(p * (count + 1))} of {count + 1} beside the controls, p = {p:.3g}."
    if not verdict.possible:
        return [f"No verdict: there are too few controls. {place}", _GET_CONTROLS, absence]
    if not verdict.accused:
        first = (
            f"There is no evidence that the model was trained on this repository. {place} {absence}"
        )
    elif stands_out:
        first = f"There is evidence of training, but the blind control casts doubt on it. {place}"
    else:
        first = f"There is evidence that the model was trained on this repository. {place}"
    return [
        first,
        f"{metrics['flagged_files']} of its {metrics['files']:,} files are flagged. A file that "
        f"the model never saw is flagged with a chance of {100 * alpha:g}% at most, so up to "
        f"{metrics['flagged_by_chance']:.1f} are expected anyway, and they tend to come in "
        f"clusters. {describe_power(count, alpha)}",
        "These error rates hold if the repository is like the controls in all but having been "
        "seen. Older, more conventional or often copied code is easier for any model. "
        + (absence if verdict.accused else ""),
    ]


def _warnings(
    verdict: Verdict, metrics: Metrics, blind: BlindControl | None, context: Context
) -> list[str]:
    warnings = []
    counts = context.counts
    if verdict.is_answered and not verdict.possible:
        warnings.append(describe_power(len(verdict.controls), verdict.alpha))
    if blind:
        warnings.append(
            "The blind control fired: without the model, the repository stands out from the "
            f"controls more than they do from each other (p = {metrics['blind_p_value']:.3g}, "
            f"blind AUC {with_interval(metrics, 'blind_auc')}), most in "
            f"{' and '.join(blind.traits)}. The p-value may reflect that difference. Choose "
            "controls that are more like it."
        )
    if copies := counts["skipped_copy_of_suspect"]:
        warnings.append(
            f"{copies:,} files of controls or members were removed as copies of the repository's."
        )
    if failed := counts["failed_model_call"]:
        warnings.append(f"{failed:,} model calls failed. The same command tries them again.")
    return warnings


def _comparison(verdict: Verdict) -> list[Figure | Table]:
    rows: list[list[Cell]] = []
    for name in verdict.scores:
        suspect, controls = (
            [
                float(scores[: verdict.size].mean())
                for scores in verdict.repositories(name, role).values()
            ]
            for role in ("suspect", "control")
        )
        span = f"{shown(min(controls))} to {shown(max(controls))}" if controls else None
        label = f"{_NAMES[name]} (decides)" if name == verdict.deciding else _NAMES[name]
        rows.append([label, suspect[0] if suspect else None, span, verdict.p_value(name)])
    table = Table(
        "Mean scores; higher is more like seen code",
        ["Score", "Repository", "Controls", "p-value"],
        rows,
        "Only the deciding score has the stated error rate. The lowest of the others does not.",
    )
    note = "Each dot is a file that counts for its repository, and each bar their mean."
    return (
        [Figure("Repositories", partial(_draw, verdict), note), table]
        if verdict.controls
        else [table]
    )


def _draw(verdict: Verdict, axes: "Axes") -> None:
    colours = {"control": "grey", "member": "C0", "suspect": "C3"}
    repositories = [
        (scores[: verdict.size], role)
        for role in colours
        for scores in verdict.repositories(verdict.deciding, role).values()
    ]
    repositories.sort(key=lambda pair: float(pair[0].mean()))
    for role, colour in colours.items():
        by_rank = {rank: pair[0] for rank, pair in enumerate(repositories, 1) if pair[1] == role}
        if not by_rank:
            continue
        ranks = np.repeat(list(by_rank), [len(scores) for scores in by_rank.values()])
        axes.plot(ranks, np.concatenate(list(by_rank.values())), ".", color=colour, alpha=0.45)
        label = "This repository" if role == "suspect" else f"{role.capitalize()}s"
        means = [scores.mean() for scores in by_rank.values()]
        axes.plot(list(by_rank), means, "_", color=colour, ms=11, mew=2.5, label=label)
    axes.set(xlabel="Repositories, by their mean", ylabel=_NAMES[verdict.deciding], xticks=[])
    axes.legend(loc="upper left")


def _files(verdict: Verdict, spool: Spool) -> list[str | Table]:
    rows: list[list[Cell]] = []
    details = []
    for rank, (index, p) in enumerate(islice(verdict.ranked.items(), _FILES_LISTED), 1):
        measured = verdict.files[index]
        gaps = [] if measured.place is None else spool.get(measured.place)
        hits = f"{sum(gap['hit'] for gap in gaps)} of {len(gaps)}"
        score = float(verdict.scores[verdict.deciding][index])
        rows.append(
            [rank, measured.file.id, score, p, "flagged" if verdict.flagged(index) else "", hits]
        )
        if rank <= _FILES_SHOWN:
            columns = ["Line", "Kind", "Masked element", "Model's answer", "Result"]
            shown_gaps: list[list[Cell]] = [
                [
                    gap["line"],
                    gap["kind"],
                    Code.around(gap["before"], gap["text"], gap["after"]),
                    Code(gap["answer"][:400]),
                    "hit" if gap["hit"] else "miss",
                ]
                for gap in gaps[:_GAPS_SHOWN]
            ]
            details.append(
                Table(f"{measured.file.id} · {hits} hit", columns, shown_gaps, folded=True)
            )
    return [
        Table("", ["Rank", "File", "Score", "p-value", "Verdict", "Gaps filled"], rows),
        f"Up to {_FILES_LISTED} files are listed, and the gaps of the first {_FILES_SHOWN} follow. "
        "records.jsonl has them all, and the controls' too.",
        *details,
    ]
