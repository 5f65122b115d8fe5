"""Reduce items to their groups, and the groups to the moments that an interval needs.

The moments are taken along the last axis, so that a simulation can pass many samples at once.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from codelantern.stats.significance import ALPHA

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
#: What counts equally in a point estimate: each item, or each group's mean.
Weigh = Literal["items", "groups"]

#: Fewer groups than this say too little about their spread to give an interval or a test.
MIN_GROUPS = 5
#: The normal quantile of a two-sided 95% interval.
Z = 1.959963984540054


def t_quantile(degrees: ArrayLike) -> Floats:
    """Return Student's quantile for a two-sided 95% interval."""
    from scipy.special import stdtrit

    return np.asarray(stdtrit(degrees, 1 - ALPHA / 2))


def two_sided_p(statistic: ArrayLike, degrees: ArrayLike) -> Floats:
    """Return the p-value of a t statistic. A negative one points the wrong way, and gets 1."""
    from scipy.special import stdtr

    return np.asarray(np.minimum(1.0, 2 * stdtr(degrees, np.negative(statistic))))


def group_numbers(groups: ArrayLike | None, items: int) -> Indices:
    """Number each item's group from 0. Without groups, each item is a group of its own."""
    if groups is None:
        return np.arange(items)
    labels = np.asarray(groups)
    if labels.shape != (items,):
        raise ValueError(f"There are {items} items, but {labels.size} group labels.")
    return np.unique(labels, return_inverse=True)[1]


@dataclass(frozen=True)
class GroupMeans:
    """The mean of each group, its share of the point estimate, and that estimate."""

    means: Floats
    shares: Floats
    mean: Floats

    @classmethod
    def of(
        cls,
        values: ArrayLike,
        groups: ArrayLike | None,
        weigh: Weigh = "items",
        weights: ArrayLike | None = None,
    ) -> "GroupMeans":
        """Average the items of each group. A group with no weight is left out."""
        values = np.asarray(values, dtype=float)
        if not np.isfinite(values).all():
            raise ValueError("A value is missing or infinite. Leave such items out first.")
        weights = np.ones(len(values)) if weights is None else np.asarray(weights, dtype=float)
        numbers = group_numbers(groups, len(values))
        sizes = np.bincount(numbers, weights)
        present = sizes > 0
        means = np.bincount(numbers, weights * values)[present] / sizes[present]
        if not len(means):
            return cls(means, means, np.asarray(np.nan))
        if weigh == "groups":
            return cls(means, np.full(len(means), 1 / len(means)), np.asarray(means.mean()))
        average = np.average(values, weights=weights)
        return cls(means, sizes[present] / sizes.sum(), np.asarray(average))

    @property
    def count(self) -> int:
        return int(self.means.shape[-1])

    @cached_property
    def effective_count(self) -> Floats:
        """Kish's effective number of groups, which is smaller if a few groups dominate."""
        return np.asarray(1 / np.square(self.shares).sum(-1))

    @cached_property
    def degrees(self) -> Floats:
        """The degrees of freedom of `variance`."""
        return np.maximum(self.effective_count - 1, 1)

    @cached_property
    def unseen_share(self) -> Floats:
        """The largest share of groups that a sample of this size would miss in 5% of draws."""
        return np.asarray(1 - ALPHA ** (1 / self.effective_count))

    @cached_property
    def influences(self) -> Floats:
        """What each group adds to the mean's error, corrected for its leverage (CR2)."""
        residuals = self.means - self.mean[..., None]
        return self.shares * residuals / np.sqrt(np.maximum(1 - self.shares, 1e-12))

    @cached_property
    def variance(self) -> Floats:
        """The cluster-robust variance of the mean. With equal shares it is s^2 / n."""
        return np.asarray(np.square(self.influences).sum(-1))
