"""Estimates with 95% intervals, and tests, for items that come in groups.

Items of one group, such as the files of a repository, may be correlated; groups are independent.
Nothing here draws random numbers. benchmarks/stats/ measures coverage, width and power.
"""

from codelantern.findings import Estimate
from codelantern.stats.differences import (
    paired_difference,
    relative_difference,
    unpaired_difference,
)
from codelantern.stats.discoveries import benjamini_hochberg, conformal_p_values
from codelantern.stats.groups import MIN_GROUPS, Indices
from codelantern.stats.means import mean
from codelantern.stats.rates import f1_score, rate
from codelantern.stats.resampling import jackknife
from codelantern.stats.roc import auc, auc_value, roc_curve, tpr_at_fpr
from codelantern.stats.significance import ALPHA, holm, too_few_groups

__all__ = [
    "ALPHA",
    "MIN_GROUPS",
    "Estimate",
    "Indices",
    "auc",
    "auc_value",
    "benjamini_hochberg",
    "conformal_p_values",
    "f1_score",
    "holm",
    "jackknife",
    "mean",
    "paired_difference",
    "rate",
    "relative_difference",
    "roc_curve",
    "too_few_groups",
    "tpr_at_fpr",
    "unpaired_difference",
]
