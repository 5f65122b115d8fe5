"""One p-value for the benchmark, and the smallest leak that its test would find.

It is a permutation test of the largest of several statistics, so no correction for their number
is needed. For each signal, one compares the means, which finds a faint trace on many tasks, and
one the upper tails, which finds a strong trace on a few.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from codelantern.stats import ALPHA
from codelantern.stats.groups import Bools, Floats

_PERMUTATIONS = 9999
#: Where a signal's upper tail starts, in standard deviations.
_TAIL = 1.0
#: The shift of a signal that tells seen tasks from others with an AUC of 0.9.
_CLEAR_SHIFT = math.sqrt(2) * NormalDist().inv_cdf(0.9)
_POWER = 0.8
_TRIALS = 200


class Result(NamedTuple):
    """The test's p-value, and the statistic above which that is significant."""

    p_value: float
    threshold: float


def test_benchmark(
    signals: Sequence[Floats], is_control: Bools, random: np.random.Generator
) -> Result:
    """Test whether any of the signals is higher on the benchmark than on the controls."""
    terms = _terms(np.column_stack(signals), is_control)
    observed = terms[~is_control].sum(0).max()
    by_chance = np.array(
        [(random.permutation(~is_control) @ terms).max() for _ in range(_PERMUTATIONS)]
    )
    p_value = (1 + np.count_nonzero(by_chance >= observed - 1e-9)) / (1 + _PERMUTATIONS)
    # A signal that varies would have at least the threshold of a single z-score.
    threshold = max(np.quantile(by_chance, 1 - ALPHA), NormalDist().inv_cdf(1 - ALPHA))
    return Result(float(p_value), float(threshold))


def detectable_share(
    test: Result, is_control: Bools, allowance: float, random: np.random.Generator
) -> float | None:
    """Return the least share of seen tasks that passes the threshold in 80% of simulated runs."""
    benchmark = np.flatnonzero(~is_control)
    noise = random.normal(size=(len(is_control), _TRIALS))
    noise[benchmark] -= allowance
    for count in np.unique(np.ceil(np.linspace(0.02, 1, 50) * len(benchmark)).astype(int)):
        signals = noise.copy()
        signals[benchmark[:count]] += _CLEAR_SHIFT
        statistics = _terms(signals, is_control)[benchmark].sum(0).reshape(2, _TRIALS).max(0)
        if np.mean(statistics > test.threshold) >= _POWER:
            return float(count / len(benchmark))
    return None


def _terms(signals: Floats, is_control: Bools) -> Floats:
    """Return each task's term of each statistic, whose sum over the benchmark is a z-score.

    A task that lacks a signal adds nothing to its statistics.
    """
    terms = np.hstack([signals, np.maximum(signals - _TAIL, 0)])
    centred = np.nan_to_num(terms - np.nanmean(terms, axis=0))
    variances = np.square(centred).sum(0) * is_control.var()
    standardised: Floats = centred / np.sqrt(np.maximum(variances, 1e-12))
    return standardised
