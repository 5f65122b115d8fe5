"""Does generated code work, how is it built, what does it cost, and how like a reference is it?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Protocol

from codelantern.components.code.scoring.metrics import METRICS
from codelantern.components.score import report
from codelantern.components.score.code.static import Static, score_together
from codelantern.components.score.items import Item, Measure, Metric, Scored, chosen_metrics
from codelantern.components.score.sources import Programs
from codelantern.components.score.summary import Summary
from codelantern.context import Context
from codelantern.findings import Findings, Listing, SideBySide
from codelantern.marks import Order, RolesOf, kind
from codelantern.registry import register

_ORDER = Order("pass_rate", "complexity", "halstead", "size", "duplication", "runtime", "codebleu")
_SHOWN_LINES = 80
_SHOWN_COLUMNS = 200


@kind("metric")
class CodeMetric(Metric, Protocol):
    """A metric of `score_code`."""

    def score_code(self, items: Sequence[Item]) -> list[Scored]:
        """Return a score for each item, in order."""


@register("study", "score_code")
@dataclass(frozen=True)
class ScoreCode:
    """Measure the pass rate, complexity, run time and CodeBLEU of generated code."""

    context: Context
    data: Programs
    available: Annotated[Mapping[str, CodeMetric], _ORDER]
    #: Only the metrics in these roles.
    metrics: Annotated[tuple[str, ...] | None, RolesOf("available")] = None

    def run(self) -> Findings:
        items = self.data.programs()
        metrics = chosen_metrics(self.available, self.metrics)
        static = [metric for metric in metrics if isinstance(metric, Static)]
        of_static = None
        results: list[tuple[Sequence[Measure], list[Scored]]] = []
        for metric in metrics:
            if isinstance(metric, Static):
                of_static = of_static or score_together(static, items)
                results.append((metric.measures, of_static.pop(0)))
            else:
                results.append((metric.measures, metric.score_code(items)))
        # One more than the report shows, so that it says that there are more.
        shown = items[: report.MAX_DETAILS + 1]
        listings = [Scored(details=[_listings(item)]) for item in shown]
        listings += [Scored()] * (len(items) - len(shown))
        summary = Summary.of(items, [*results, ((), listings)], self.context)
        return report.findings(summary, "programs", _notes(items))


def _notes(items: Sequence[Item]) -> list[str]:
    notes = []
    if tested := sum(bool(item.tests.strip()) for item in items):
        notes.append(f"{tested:,} of the programs have tests.")
    languages = {item.code_language for item in items}
    apart = sorted(language.name for language in languages if language.has(METRICS))
    if apart and len(languages) > 1:
        notes.append(
            f"Halstead measures and maintainability are counted otherwise in {', '.join(apart)}."
        )
    return notes


def _listings(item: Item) -> SideBySide:
    listings = []
    for title, text in (("Code", item.text), ("Reference", item.reference)):
        if text:
            lines = text.rstrip().split("\n", _SHOWN_LINES)[:_SHOWN_LINES]
            numbered = enumerate(lines, start=1)
            shown = [(number, line[:_SHOWN_COLUMNS], False) for number, line in numbered]
            listings.append(Listing(title, shown))
    return SideBySide(listings)
