"""Intervals for metrics whose items come in groups that are not independent."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.stats import beta

from codelantern.findings import Metrics

Indices = NDArray[np.intp]
MIN_GROUPS = 5


def bootstrap(
    measure: Callable[[Indices], Metrics],
    groups: Sequence[str],
    seed: int,
    strata: Sequence[bool] | None = None,
    draws: int = 2000,
) -> Metrics:
    """Each metric of `measure(items)`, with its 95% percentile interval over resampled groups.

    With `strata`, which are constant within a group, each stratum keeps its number of groups. An
    interval is null with fewer than five groups, or if the metric is undefined in over half of the
    draws.
    """
    labels = np.asarray(groups)
    members = [np.flatnonzero(labels == name) for name in sorted(set(groups))]
    pools: dict[bool, list[Indices]] = {}
    for items in members:
        pools.setdefault(strata is not None and bool(strata[items[0]]), []).append(items)
    generator = np.random.default_rng(seed)

    def resample() -> Indices:
        return np.concatenate(
            [
                pool[i]
                for pool in pools.values()
                for i in generator.integers(len(pool), size=len(pool))
            ]
        )

    samples = [measure(resample()) for _ in range(draws if len(members) >= MIN_GROUPS else 0)]
    metrics: Metrics = {}
    for name, value in measure(np.arange(len(labels))).items():
        defined = [found for sample in samples if (found := sample.get(name)) is not None]
        low = high = None
        if value is not None and 2 * len(defined) > draws:
            low, high = map(float, np.percentile(defined, [2.5, 97.5]))
            low, high = min(low, value), max(high, value)
        metrics |= {name: value, f"{name}_low": low, f"{name}_high": high}
    return metrics


def mean_by_group(
    name: str, rates: NDArray[np.float64], groups: Sequence[str], seed: int
) -> Metrics:
    """The mean of rates from 0 to 1, with its interval."""
    metrics = bootstrap(
        lambda items: {name: float(rates[items].mean()) if len(items) else None}, groups, seed
    )
    widen_certain(metrics, name, len(set(groups)))
    return metrics


def widen(metrics: Metrics, factor: float) -> Metrics:
    """Stretch the interval of each rate about its value, within 0 and 1."""
    wider = dict(metrics)
    for name, value in metrics.items():
        for end in (f"{name}_low", f"{name}_high"):
            if value is not None and (bound := metrics.get(end)) is not None:
                wider[end] = min(1.0, max(0.0, value + factor * (bound - value)))
    return wider


def widen_certain(metrics: Metrics, name: str, groups: int) -> None:
    """Give a rate of exactly 0 or 1 the Clopper-Pearson bound for that many groups.

    Every resample of a perfect result is perfect, so its bootstrap interval has no width.
    """
    if groups and metrics[f"{name}_low"] == metrics[f"{name}_high"] == 1:
        metrics[f"{name}_low"] = float(beta.ppf(0.025, groups, 1))
    elif groups and metrics[f"{name}_low"] == metrics[f"{name}_high"] == 0:
        metrics[f"{name}_high"] = float(beta.ppf(0.975, 1, groups))
