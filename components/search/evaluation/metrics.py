"""Turns scored pairs into precision, recall, F1, AUC and MAP, with intervals over groups."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from codelantern import stats
from codelantern.components.search.unit import Match, Unit
from codelantern.findings import Estimate, Metrics


class Pair(NamedTuple):
    """A query and a source, or `times` pairs that are alike. One that was not found scores 0."""

    #: The clone types that it counts under, where "" is all of them. Empty for what is no clone.
    types: tuple[str, ...]
    score: float
    times: int = 1
    #: It is then never flagged, though it ranks by its score.
    boilerplate: bool = False

    def is_flagged(self, threshold: float) -> bool:
        """Return whether the search would call it a copy."""
        return self.score >= threshold and not self.boilerplate


@dataclass(frozen=True)
class Outcome:
    """The pairs and the rates of one query, or of one source."""

    group: str
    pairs: Sequence[Pair]
    rates: dict[str, float] = field(default_factory=dict)


class Mistake(NamedTuple):
    """A false alarm or a miss, for the report."""

    label: str
    score: float
    query: Unit
    source: Unit


@dataclass
class Scores:
    """What an evaluation found at one threshold."""

    threshold: float
    outcomes: list[Outcome] = field(default_factory=list)
    false_alarms: list[Mistake] = field(default_factory=list)
    misses: list[Mistake] = field(default_factory=list)


def effective_score(match: Match | None) -> float:
    """Return what is compared with the threshold: 0 for boilerplate, which is never flagged."""
    return match.alignment.score if match and not match.alignment.boilerplate else 0.0


@cache  # every outcome holds these names
def metric_name(clone_type: str, metric: str) -> str:
    """Return a metric's name for one clone type, or for all if that is empty."""
    return f"{clone_type}_{metric}" if clone_type else metric


def calibrate(scores: Sequence[float], rate: float) -> float:
    """Return the lowest threshold, in thousandths, that flags at most `rate` of the scores."""
    allowed = int(rate * len(scores))
    return (int(sorted(scores, reverse=True)[allowed] * 1000 + 1e-9) + 1) / 1000


def average_precision(pairs: Iterable[Pair], relevant: int) -> float:
    """Return the average precision over `relevant` clones. Equal scores share their last rank."""
    ties: dict[float, list[bool]] = defaultdict(list)
    for pair in pairs:
        ties[pair.score].append(bool(pair.types))
    total = clones = seen = 0.0
    for score in sorted(ties, reverse=True):
        clones += sum(ties[score])
        seen += len(ties[score])
        total += sum(ties[score]) * clones / seen
    return total / relevant


def outcome_metrics(outcomes: Sequence[Outcome], threshold: float) -> Metrics:
    """Return the mean of each rate, and how well the scores tell each type from other pairs."""
    pairs = [pair for outcome in outcomes for pair in outcome.pairs]
    groups = np.array([outcome.group for outcome in outcomes for _ in outcome.pairs])
    scores = np.array([pair.score for pair in pairs], dtype=float)
    times = np.array([pair.times for pair in pairs], dtype=float)
    flagged = np.array([pair.is_flagged(threshold) for pair in pairs], dtype=bool)
    is_other = np.array([not pair.types for pair in pairs], dtype=bool)
    others = int(times[is_other].sum())

    false_alarms = stats.rate(flagged[is_other], groups[is_other], weights=times[is_other])
    metrics = false_alarms.as_metrics("false_alarms")
    for name in sorted({name for outcome in outcomes for name in outcome.rates}):
        rated = [outcome for outcome in outcomes if name in outcome.rates]
        rates = [outcome.rates[name] for outcome in rated]
        metrics |= stats.rate(rates, [outcome.group for outcome in rated]).as_metrics(name)

    for clone_type in sorted({name for pair in pairs for name in pair.types}):
        is_clone = np.array([clone_type in pair.types for pair in pairs])
        clones = int(times[is_clone].sum())
        estimates = dict.fromkeys(("precision", "recall", "f1", "auc"), Estimate())
        estimates["recall"] = stats.rate(
            flagged[is_clone], groups[is_clone], weights=times[is_clone]
        )
        if others:
            both = is_clone | is_other
            alarms = both & flagged
            labels = is_clone[both]
            estimates |= {
                "precision": stats.rate(is_clone[alarms], groups[alarms], weights=times[alarms]),
                "f1": stats.f1_score(labels, flagged[both], groups[both], weights=times[both]),
                "auc": stats.auc(labels, scores[both], groups[both], weights=times[both]),
            }
        for name, estimate in estimates.items():
            metrics |= estimate.as_metrics(metric_name(clone_type, name))
        metrics[metric_name(clone_type, "clones")] = clones
        flag_all = 2 * clones / (2 * clones + others) if others else None
        metrics[metric_name(clone_type, "flag_all_f1")] = flag_all
    return metrics | {"non_clones": others}
