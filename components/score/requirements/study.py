"""How many of the true requirements did a model find, and how many of its own are true?"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np

from codelantern.components.score import report
from codelantern.components.score.items import Item, Measure, Scored, unrelated_references
from codelantern.components.score.matching import one_to_one, precision_recall
from codelantern.components.score.requirements.data import LabelledRequirements, Requirements
from codelantern.components.score.requirements.labels import Grid, LabelledPairs
from codelantern.components.score.similarities import Similarity
from codelantern.components.score.summary import Summary
from codelantern.context import Context
from codelantern.errors import ConfigError
from codelantern.findings import Cell, Findings, Table, in_brief
from codelantern.marks import Input
from codelantern.registry import register

_NOUN = "lists of requirements"
_MEASURES = (
    Measure("f1", "F1 against the ground truth", True, True, "unrelated_f1"),
    Measure("precision", "Share of generated requirements that match a true one", True, True),
    Measure("recall", "Share of true requirements that were found", True, True),
    Measure("unrelated_f1", "F1 against another document's ground truth", True),
)
_UNCHECKED = (
    "Nothing checks this similarity against a reader's judgement. It may match requirements that "
    'differ in a "not" or a number. Read the pairs below, or label some in study.matches.'
)


@register("study", "score_requirements")
@dataclass(frozen=True)
class ScoreRequirements:
    """Match generated requirements to a ground truth, one to one."""

    context: Context
    data: Requirements
    similarity: Similarity
    #: A table of the pairs that truly match, for the ROC curve.
    matches: Annotated[Path | None, Input()] = None

    def run(self) -> Findings:
        given = self.data.requirements()
        if not (items := [item for item in given if item.reference]):
            raise ConfigError(
                "There is no ground truth. Set data.reference, or add the column 'reference'."
            )
        self.context.counts["skipped_no_reference"] += len(given) - len(items)
        grids = []
        scores = []
        pairs = list(zip(items, unrelated_references(items), strict=True))
        for item, unrelated in self.context.track("Matching", pairs):
            grid = self._grid(item, item.reference)
            scored = self._score(grid)
            if unrelated:
                scored.values["unrelated_f1"] = self._score(self._grid(item, unrelated)).values[
                    "f1"
                ]
            grids.append(grid)
            scores.append(scored)
        return self._findings(Summary.of(items, [(_MEASURES, scores)], self.context), grids)

    def _grid(self, item: Item, reference: str) -> Grid:
        generated = list(filter(None, item.text.split("\n")))
        expected = reference.split("\n")
        if not generated:
            return Grid(item.group, [], expected, np.zeros((0, len(expected))))
        return Grid(item.group, generated, expected, self.similarity.between(generated, expected))

    def _score(self, grid: Grid) -> Scored:
        pairs = one_to_one(grid.similarities, self.similarity.threshold)
        matches: list[list[Cell]] = [
            [grid.generated[row], grid.expected[column], float(grid.similarities[row, column])]
            for row, column in pairs.items()
        ]
        extra = [text for row, text in enumerate(grid.generated) if row not in pairs]
        matched = set(pairs.values())
        missed = [text for column, text in enumerate(grid.expected) if column not in matched]
        rows: list[Sequence[Cell]] = [
            *matches,
            *((text, "", "") for text in extra),
            *(("", text, "") for text in missed),
        ]
        values = precision_recall(len(pairs), len(grid.generated), len(grid.expected))
        return Scored(
            {**values, "matches": matches, "extra": extra, "missed": missed},
            [Table("", ["Generated", "Ground truth", "Similarity"], rows)],
        )

    def _findings(self, summary: Summary, grids: list[Grid]) -> Findings:
        """Report the scores, and check the similarity against any labelled pairs."""
        threshold = self.similarity.threshold
        path = self.matches
        if not path and isinstance(self.data, LabelledRequirements):
            path = self.data.labelled_matches()
        if not path:
            return report.findings(summary, _NOUN, [_UNCHECKED] if threshold < 1 else [])
        labelled = LabelledPairs(path, grids, self.context)
        metrics = labelled.metrics(threshold)
        note = (
            f"At the threshold of {threshold:g}, the similarity accepts "
            f"{in_brief(metrics, 'true_positive_rate')} of the pairs that are labelled as matches, "
            f"and {in_brief(metrics, 'false_positive_rate')} of the others."
        )
        return report.findings(
            summary, _NOUN, [note], [labelled.section(metrics, threshold)], metrics
        )
