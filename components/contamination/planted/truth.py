"""Sets the profile of a planted leak beside the truth: what leaked, and what the twin scores."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from codelantern import stats
from codelantern.components.contamination.planted.design import Exposure, Plan
from codelantern.components.contamination.profile import Profile, pass_rate
from codelantern.components.contamination.report.answer import percent
from codelantern.findings import Cell, Estimate, Findings, Metrics, Section, Table, plural, shown_p
from codelantern.stats.groups import Bools

_HEADLINE = {
    "twin_pass_at_1": "The truth: the score of a twin that got decoys in place of the leak",
    "planted_auc": "How well seen_score tells the leaked tasks from the others. 0.5 is chance",
    "false_flags": "Flagged tasks that did not leak",
    "twin_p_value": "Control: the p-value of the twin, which should not be accused",
}
#: Each way to estimate the score without the leak, by its metric.
_ESTIMATES = {
    "corrected_pass_at_1": "The corrected score",
    "pass_at_1": "The score as it stands",
    "unflagged_pass_at_1": "Dropping the flagged tasks",
    "variant_pass_at_1": "Scoring the variants",
}


@dataclass(frozen=True)
class Outcome:
    """The profiles of a planted leak."""

    plan: Plan
    leaked: Profile
    twin: Profile
    #: Of the model with the leak, by the signals that need only text. None if there are none.
    from_text: Profile | None

    def record_fields(self) -> dict[str, dict[str, Any]]:
        """Return the truth about each benchmark task, by its id."""
        return {
            row["task_id"]: {**exposure._asdict(), "twin_passed": row["passed"]}
            for exposure, row in zip(self._exposures, self.twin.rows(), strict=False)
        }

    def added_to(self, findings: Findings) -> Findings:
        """Return the leaked model's findings with the truth in them."""
        metrics = findings.metrics | self._metrics()
        section = Section("The truth", [self._estimates_table(metrics), self._doses_table(metrics)])
        return replace(
            findings,
            metrics=metrics,
            answer=[f"{findings.answer[0]} {self._paragraph(metrics)}", *findings.answer[1:]],
            headline=findings.headline | _HEADLINE,
            sections=[section, *findings.sections],
            controls={"pass_at_1": ["corrected_pass_at_1", "twin_pass_at_1"]},
        )

    def _metrics(self) -> Metrics:
        tasks = self.leaked.benchmark
        flags = self._flags
        on_variants = [task.variant_passed if task.variant else task.passed for task in tasks]
        estimates = {
            "twin_pass_at_1": pass_rate(self.twin.benchmark),
            "twin_corrected_pass_at_1": self.twin.inference.corrected,
            "twin_inflation": self.twin.inference.inflation,
            "unflagged_pass_at_1": pass_rate([tasks[index] for index in np.flatnonzero(~flags)]),
            "variant_pass_at_1": stats.rate([share for share in on_variants if share is not None]),
        }
        for suffix, members in {"": self._is_leaked, **self._groups}.items():
            name = f"auc_{suffix}" if suffix else "planted_auc"
            estimates[name] = self._auc(self.leaked, members)
            estimates[f"text_{name}"] = self._auc(self.from_text, members)
        metrics: Metrics = {
            "leaked_tasks": int(self._is_leaked.sum()),
            "false_flags": int((flags & ~self._is_leaked).sum()),
            "twin_p_value": self.twin.inference.p_value,
            "twin_flagged_tasks": len(self.twin.flagged),
        }
        for name, estimate in estimates.items():
            metrics |= estimate.as_metrics(name)
        return metrics

    def _auc(self, profile: Profile | None, members: Bools) -> Estimate:
        """Estimate how well the score tells these tasks from the benchmark's unseen ones."""
        if profile is None:
            return Estimate()
        scores = np.nan_to_num(profile.inference.seen_score[: len(members)])
        compared = members | ~self._is_leaked
        return stats.auc(members[compared], scores[compared])

    def _paragraph(self, metrics: Metrics) -> str:
        twin_score = percent(Estimate.from_metrics(metrics, "twin_pass_at_1"))
        text = (
            f"No model was named, so we planted a leak of {metrics['leaked_tasks']} of the "
            f"{len(self._exposures)} tasks, and the truth is known. A twin that got decoys in "
            f"their place scores {twin_score}, and is "
            f"{'wrongly' if self.twin.inference.is_accused else 'not'} accused."
        )
        if flagged := len(self.leaked.flagged):
            right = int((self._flags & self._is_leaked).sum())
            text += f" Of {plural(flagged, 'flagged task')}, {right} did leak."
        return text + " To profile a model of yours, set model.name."

    def _estimates_table(self, metrics: Metrics) -> Table:
        truth = metrics["twin_pass_at_1"]
        rows: list[list[Cell]] = []
        for name, label in {"twin_pass_at_1": "The twin's score", **_ESTIMATES}.items():
            estimate = Estimate.from_metrics(metrics, name)
            error = None
            if estimate.value is not None and truth is not None:
                error = f"{100 * (estimate.value - truth):+.1f}"
            rows.append([label, percent(estimate), error])
        return Table(
            "What the model would score without the leak",
            ["Estimate", "Score", "Points above the twin"],
            rows,
            "A task without a variant counts as it stands. The twin's own p-value is "
            f"{shown_p(metrics['twin_p_value'])}, and its corrected score "
            f"{percent(self.twin.inference.corrected)}.",
        )

    def _doses_table(self, metrics: Metrics) -> Table:
        rows: list[list[Cell]] = []
        for suffix, members in {"unseen": ~self._is_leaked, **self._groups}.items():
            places = np.flatnonzero(members)
            scores = [
                percent(pass_rate([profile.benchmark[index] for index in places]))
                for profile in (self.leaked, self.twin)
            ]
            aucs = [Estimate.from_metrics(metrics, f"{kind}auc_{suffix}") for kind in ("", "text_")]
            label = suffix.replace("_", " ").capitalize()
            flagged = int(self._flags[members].sum())
            rows.append([label, len(places), flagged, *map(str, aucs), *scores])
        return Table(
            "The tasks, by how they leaked",
            ["Leak", "Tasks", "Flagged", "AUC", "AUC from text alone", "Score", "Twin's score"],
            rows,
            "A dose is a number of copies. Each AUC is against the benchmark's unseen tasks.",
        )

    @cached_property
    def _exposures(self) -> list[Exposure]:
        return [self.plan.exposures.get(task.id, Exposure(0)) for task in self.plan.benchmark]

    @cached_property
    def _is_leaked(self) -> Bools:
        return np.array([exposure.copies > 0 for exposure in self._exposures])

    @property
    def _flags(self) -> Bools:
        return self.leaked.inference.flagged[: len(self._exposures)]

    @cached_property
    def _groups(self) -> dict[str, Bools]:
        """The leaked tasks at each dose and in disguise, by the ending of their metrics' names."""
        groups = {}
        for exposure in sorted(set(self.plan.exposures.values())):
            if not exposure.disguise:
                members = [other == exposure for other in self._exposures]
                groups[f"dose_{exposure.copies}"] = np.array(members)
        is_disguised = np.array([bool(exposure.disguise) for exposure in self._exposures])
        return groups | {"disguised": is_disguised} if is_disguised.any() else groups
