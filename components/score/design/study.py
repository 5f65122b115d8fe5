"""How close is a generated diagram to a reference, and which structural faults has it?"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from codelantern.components.score import report
from codelantern.components.score.design.data import Diagrams
from codelantern.components.score.design.metrics import DesignMetric
from codelantern.components.score.design.notations import read_diagram
from codelantern.components.score.items import Item, Measure, Scored, chosen_metrics
from codelantern.components.score.summary import Summary
from codelantern.context import Context
from codelantern.errors import ConfigError
from codelantern.findings import Code, Findings, Table, plural
from codelantern.marks import Order, RolesOf
from codelantern.registry import register

_READABLE = Measure("readable", "Share of answers with a diagram of the reference's form", True)
_MAX_UNREAD = 50


@register("study", "score_design")
@dataclass(frozen=True)
class ScoreDesign:
    """Compare PlantUML or Mermaid class, sequence and use-case diagrams with references."""

    context: Context
    data: Diagrams
    available: Annotated[Mapping[str, DesignMetric], Order("constructs", "dependencies")]
    #: Only the metrics in these roles.
    metrics: Annotated[tuple[str, ...] | None, RolesOf("available")] = None

    def run(self) -> Findings:
        items = self._with_references(self.data.diagrams())
        readability = [self._readability(item) for item in items]
        results = [
            (metric.measures, metric.score_design(items))
            for metric in chosen_metrics(self.available, self.metrics)
        ]
        summary = Summary.of(items, [*results, ([_READABLE], readability)], self.context)
        return report.findings(summary, "diagrams", warnings=self._warnings(readability))

    def _with_references(self, given: list[Item]) -> list[Item]:
        if not (items := [item for item in given if item.reference]):
            raise ConfigError(
                "No diagram has a reference. Set data.reference to a file, or to a folder with the "
                "same file names, or add the column 'reference'."
            )
        self.context.counts["skipped_no_reference"] += len(given) - len(items)
        for item in items:
            if not item.language:
                raise ConfigError(
                    f"The reference of {item.id} is no class, sequence or use-case diagram. Start "
                    "it with @startuml, or with Mermaid's header."
                )
        return items

    def _readability(self, item: Item) -> Scored:
        generated = read_diagram(item.text)
        reference = read_diagram(item.reference)
        self.context.counts["skipped_diagram_line"] += len(generated.unread)
        self.context.counts["skipped_reference_line"] += len(reference.unread)
        sides = {"generated": generated.unread, "reference": reference.unread}
        rows = [(side, Code(line)) for side, lines in sides.items() for line in lines[:_MAX_UNREAD]]
        values = {
            "readable": generated.form == reference.form,
            "unread": generated.unread[:_MAX_UNREAD],
        }
        return Scored(values, [Table("Lines that were not understood", [], rows)] if rows else [])

    def _warnings(self, readability: list[Scored]) -> list[str]:
        counts = self.context.counts
        warnings = []
        if unreadable := sum(not scored.values["readable"] for scored in readability):
            warnings.append(
                f"No diagram of the reference's form is in {plural(unreadable, 'answer')}."
            )
        if lines := counts["skipped_diagram_line"] + counts["skipped_reference_line"]:
            warnings.append(
                f"Not understood: {plural(lines, 'line')}. Each is shown with its item."
            )
        return warnings
