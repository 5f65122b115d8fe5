"""From each item's scores to the run's records and metrics.

A metric is the mean over the items that have it. Its interval takes tasks as independent.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from codelantern import stats
from codelantern.components.score.items import Item, Measure, Scored
from codelantern.context import Context
from codelantern.findings import Estimate, Metrics

#: With more models than this, there are no tests between them.
MAX_COMPARED_MODELS = 8


class Comparison(NamedTuple):
    """The first model's mean less the second's, on the tasks that both answered."""

    first: str
    second: str
    #: Its p-value has Holm's correction.
    difference: Estimate


@dataclass
class Summary:
    """The items, what all metrics say about each, and the measures to average."""

    items: Sequence[Item]
    scores: list[Scored]
    measures: list[Measure]

    @classmethod
    def of(
        cls,
        items: Sequence[Item],
        results: Iterable[tuple[Sequence[Measure], Sequence[Scored]]],
        context: Context,
    ) -> "Summary":
        """Join what several metrics say, and write the records."""
        joined = [Scored() for _ in items]
        all_measures: list[Measure] = []
        for measures, scores in results:
            all_measures += measures
            for total, scored in zip(joined, scores, strict=True):
                total.values |= dict.fromkeys(measure.name for measure in measures) | scored.values
                total.details += scored.details
        for item, scored in zip(items, joined, strict=True):
            about = {"model": item.model, "path": item.path, "language": item.language}
            fields = {name: text or None for name, text in about.items()}
            context.record(item.id, item.group, **fields | scored.values)
        return cls(items, joined, all_measures)

    @cached_property
    def metrics(self) -> Metrics:
        """Each measure's mean, and each headline measure's mean for each model."""
        metrics: Metrics = {"items": len(self.items)}
        for measure in self.measures:
            metrics |= self.mean(measure).as_metrics(measure.name)
        for model, slug in self.models.items():
            for measure in self.headline:
                metrics |= self.mean(measure, model).as_metrics(f"{measure.name}_of_{slug}")
        return metrics

    @cached_property
    def measured(self) -> list[Measure]:
        """The measures that some item has."""
        return [measure for measure in self.measures if self.by_task(measure.name)]

    @cached_property
    def headline(self) -> list[Measure]:
        """The headline measures that some item has."""
        return [measure for measure in self.measured if measure.headline]

    @cached_property
    def models(self) -> dict[str, str]:
        """Each model with its name in the metrics. Empty unless there are several."""
        slugs: dict[str, str] = {}
        taken = set()
        for model in sorted(self._by_model):
            slug = re.sub(r"\W+", "_", model.lower()).strip("_") or "unnamed"
            while slug in taken:
                slug += "_"
            taken.add(slug)
            slugs[model] = slug
        return slugs if len(slugs) > 1 else {}

    @cached_property
    def _by_model(self) -> dict[str, list[tuple[Item, Scored]]]:
        by_model: dict[str, list[tuple[Item, Scored]]] = {}
        for item, scored in zip(self.items, self.scores, strict=True):
            by_model.setdefault(item.model, []).append((item, scored))
        return by_model

    def by_task(self, name: str, model: str | None = None) -> dict[str, list[float]]:
        """Return a measure's values for each task, of one model or of all."""
        tasks: dict[str, list[float]] = {}
        every_pair = zip(self.items, self.scores, strict=True)
        for item, scored in every_pair if model is None else self._by_model.get(model, ()):
            if scored.values.get(name) is not None:
                tasks.setdefault(item.group, []).append(float(scored.values[name]))
        return tasks

    def mean(self, measure: Measure, model: str | None = None) -> Estimate:
        """Return a measure's mean over the items that have it."""
        tasks = self.by_task(measure.name, model)
        numbers = [number for of_task in tasks.values() for number in of_task]
        groups = [task for task, of_task in tasks.items() for _ in of_task]
        return stats.rate(numbers, groups) if measure.rate else stats.mean(numbers, groups)

    def gain(self, measure: Measure) -> Estimate:
        """Return a measure less its control, on the items that have both."""
        pairs = [
            (scored.values, item.group)
            for item, scored in zip(self.items, self.scores, strict=True)
            if None not in (scored.values.get(measure.name), scored.values.get(measure.control))
        ]
        return stats.paired_difference(
            [values[measure.name] for values, _ in pairs],
            [values[measure.control] for values, _ in pairs],
            [group for _, group in pairs],
        )

    def comparisons(self, name: str) -> list[Comparison]:
        """Return a paired test for each two models that share a task."""
        if len(self.models) > MAX_COMPARED_MODELS:
            return []
        means = {
            model: {task: fmean(numbers) for task, numbers in self.by_task(name, model).items()}
            for model in self.models
        }
        comparisons = []
        for first, second in combinations(self.models, 2):
            if shared := sorted(means[first].keys() & means[second].keys()):
                sides = ([means[model][task] for task in shared] for model in (first, second))
                comparisons.append(Comparison(first, second, stats.paired_difference(*sides)))
        corrected = stats.holm([comparison.difference.p_value for comparison in comparisons])
        return [
            Comparison(first, second, replace(difference, p_value=p_value))
            for (first, second, difference), p_value in zip(comparisons, corrected, strict=True)
        ]


def beats_control(gain: Estimate) -> bool:
    """Return whether a measure is significantly above its control."""
    return gain.is_above(0)
