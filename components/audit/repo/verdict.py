"""The verdict on the suspect and on each of its files, with the metrics and records behind it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from codelantern import stats
from codelantern.components.audit.calibration import (
    by_repository,
    combine,
    controls_needed,
    file_p,
    repository_p,
)
from codelantern.components.audit.classifiers import Array
from codelantern.components.audit.evidence import FEATURES
from codelantern.components.audit.repo.features import MeasuredFile
from codelantern.components.audit.repo.selection import Spool
from codelantern.context import Context
from codelantern.findings import Metrics

#: The features that are scores in their own right.
_SINGLE = FEATURES[FEATURES.index("hit_share") :]


def all_scores(files: list[MeasuredFile]) -> dict[str, Array]:
    """Return each score that some file has, and their combination."""
    columns = dict(zip(FEATURES, np.array([row.features for row in files], float).T, strict=True))
    scores = {name: columns[name] for name in _SINGLE if not np.isnan(columns[name]).all()}
    pool = np.array([row.file.drawn and row.file.role != "member" for row in files])
    return scores | {"combined": combine(np.column_stack(list(scores.values())), pool)}


@dataclass(frozen=True)
class Verdict:
    """The suspect's p-values, from the scores of its files and of the controls'."""

    files: list[MeasuredFile]
    #: Each has an entry for each file.
    scores: dict[str, Array]
    #: The name of the score that decides. It is fixed before any is seen.
    deciding: str
    alpha: float
    #: At least half of the gaps got an answer. If not, the scores say nothing about the model.
    is_answered: bool = True

    def repositories(self, score: str, role: str) -> dict[str, Array]:
        """Return the scores of the drawn files of each repository in a role."""
        counted = np.array([row.file.drawn and row.file.role == role for row in self.files])
        return by_repository(self.scores[score][counted], self._groups[counted])

    def p_value(self, score: str) -> float | None:
        """Return the suspect's p-value by one score, or None if either side lacks that."""
        suspect, controls = (self.repositories(score, role) for role in ("suspect", "control"))
        if not (suspect and controls and self.is_answered):
            return None
        return repository_p(suspect["suspect"], [*controls.values()])

    @property
    def accused(self) -> bool:
        """Whether there is evidence, at the error rate `alpha`, that the suspect was seen."""
        p_value = self.p_value(self.deciding)
        return p_value is not None and p_value <= self.alpha

    @cached_property
    def size(self) -> int:
        """How many of its files count for the suspect."""
        return sum(row.file.drawn and row.file.role == "suspect" for row in self.files)

    @cached_property
    def compared(self) -> list[MeasuredFile]:
        """The suspect's drawn files, and the first as many of each control's."""
        files = []
        taken: Counter[str] = Counter()
        for measured in self.files:
            file = measured.file
            if file.drawn and file.role != "member" and taken[file.group] < self.size:
                taken[file.group] += 1
                files.append(measured)
        return files

    @property
    def possible(self) -> bool:
        """Whether there are enough answers, and enough controls for a p-value of `alpha`."""
        return self.is_answered and len(self.controls) >= controls_needed(self.alpha)

    @cached_property
    def controls(self) -> list[Array]:
        """The deciding scores of each control's files."""
        return list(self.repositories(self.deciding, "control").values())

    @cached_property
    def ranked(self) -> dict[int, float | None]:
        """The index of each of the suspect's files, the most suspect first, with its p-value."""
        indices = np.flatnonzero(self._groups == "suspect")
        indices = indices[np.argsort(-self.scores[self.deciding][indices], kind="stable")]
        scores = self.scores[self.deciding][indices]
        is_comparable = self.controls and self.is_answered
        p_values = file_p(scores, self.controls) if is_comparable else scores * np.nan
        return {
            int(index): None if np.isnan(score + p) else float(p)
            for index, score, p in zip(indices, scores, p_values, strict=True)
        }

    def flagged(self, index: int) -> bool | None:
        """Return whether a file is flagged, or None if there can be no verdict on it."""
        p_value = self.ranked.get(index)
        return p_value <= self.alpha if p_value is not None and self.possible else None

    def metrics(self) -> Metrics:
        """Return the p-values, the flagged files and the hit shares."""
        count = len(self.controls)
        flagged = sum(bool(self.flagged(index)) for index in self.ranked)
        metrics: Metrics = {
            "p_value": self.p_value(self.deciding),
            "smallest_p_value": 1 / (1 + count) if count else None,
            "flagged_files": flagged if self.possible else None,
            "flagged_by_chance": self.alpha * len(self.ranked) if self.possible else None,
            "files": len(self.ranked),
            "control_repositories": count,
            "control_files": sum(map(len, self.controls)),
            **{f"p_value_{name}": self.p_value(name) for name in self.scores},
        }
        shares = self.scores["hit_share"][list(self.ranked)]
        metrics |= stats.rate(shares).as_metrics("hit_share")
        controls = self.repositories("hit_share", "control").values()
        metrics |= stats.rate([hits.mean() for hits in controls]).as_metrics("control_hit_share")
        if self.possible and (members := self.repositories(self.deciding, "member")):
            p_values = np.array(
                [repository_p(scores, self.controls) for scores in members.values()]
            )
            metrics |= stats.rate(p_values <= self.alpha).as_metrics("members_detected")
        return metrics

    def record(self, spool: Spool, context: Context) -> None:
        """Write a record for each file. The suspect's come first, in the order of their rank."""
        others = [index for index in range(len(self.files)) if index not in self.ranked]
        for rank, index in enumerate([*self.ranked, *others], 1):
            measured = self.files[index]
            file = measured.file
            suspect = index in self.ranked
            score = float(self.scores[self.deciding][index])
            context.record(
                file.id if suspect else f"{file.role}:{file.id}",
                file.group,
                role=file.role,
                path=file.path,
                drawn=file.drawn,
                rank=rank if suspect else None,
                score=None if np.isnan(score) else score,
                p_value=self.ranked.get(index),
                flagged=self.flagged(index),
                **dict(zip(FEATURES, measured.features, strict=True)),
                elements=None if measured.place is None else spool.get(measured.place),
            )

    @cached_property
    def _groups(self) -> Array:
        return np.array([row.file.group for row in self.files])
