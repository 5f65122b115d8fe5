"""The blind classifier: can the benchmark be told from its controls without asking the model?

If it can, a signal may differ between them for that reason alone. The classifier's score then
joins the covariates, and the benchmark is given an allowance for what that does not remove.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from codelantern import stats
from codelantern.components.contamination.inference.scores import has_both_sides, standardise
from codelantern.findings import Estimate
from codelantern.stats.groups import Bools, Floats, Indices

#: Words, numbers, punctuation and indentation.
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[^\w\s]|\t+| {2,}")
#: A text's TF-IDF vector has length 1, and a covariate this deviation.
_COVARIATE_SCALE = 0.2
#: Each task's score depends on the other tasks' labels, which about doubles the AUC's variance.
_VARIANCE_FACTOR = 2.0
#: After the adjustment, a signal is taken to differ by up to this share of the blind score's gap.
_RESIDUAL_SHARE = 0.5
_GIVEAWAYS = 8


class Giveaway(NamedTuple):
    """A covariate with its means, or a token with the share of tasks that have it."""

    feature: str
    benchmark: float
    controls: float


@dataclass(frozen=True)
class Blind:
    """The blind classifier's result."""

    auc: Estimate
    #: For each task, from a classifier that was not trained on it. Higher is like the benchmark.
    scores: Floats
    giveaways: list[Giveaway]

    @property
    def differs(self) -> bool:
        return self.auc.is_above(0.5)

    @property
    def allowance(self) -> float:
        """How far a signal may differ for no reason of the model's, in standard deviations."""
        if self.auc.value is None or not self.differs:
            return 0.0
        gap = math.sqrt(2) * NormalDist().inv_cdf(min(self.auc.value, 0.999))
        return _RESIDUAL_SHARE * gap


def check_controls(
    texts: Sequence[str], covariates: Mapping[str, Floats], is_control: Bools, folds: Indices
) -> Blind:
    """Cross-validate a logistic regression on the texts' tokens and the covariates."""
    from scipy import sparse
    from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    if not has_both_sides(is_control):
        return Blind(Estimate(), np.zeros(len(is_control)), [])
    # Every text gets the empty token, so that there is a vocabulary.
    vectoriser = CountVectorizer(analyzer=lambda text: ["", *_TOKEN.findall(text)], min_df=2)
    counts = vectoriser.fit_transform(texts)
    tokens = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    numbers = _COVARIATE_SCALE * standardise(list(covariates.values()), len(texts))
    scores = cross_val_predict(
        LogisticRegression(C=3, class_weight="balanced", max_iter=1000),
        sparse.hstack([tokens, numbers], format="csr"),
        ~is_control,
        cv=PredefinedSplit(folds),
        method="decision_function",
    )
    auc = stats.auc(~is_control, scores, variance_factor=_VARIANCE_FACTOR)
    if not auc.is_above(0.5):
        return Blind(auc, scores, [])
    names = [f"has {token!r}" for token in vectoriser.get_feature_names_out()]
    giveaways = _giveaways(covariates, names, counts > 0, is_control)
    return Blind(auc, scores, giveaways)


def _giveaways(
    covariates: Mapping[str, Floats], names: list[str], has_token: Any, is_control: Bools
) -> list[Giveaway]:
    """Return the features whose means are the most standard deviations apart."""
    gaps = {}
    for name, values in covariates.items():
        benchmark, controls = (
            values[side & ~np.isnan(values)] for side in (~is_control, is_control)
        )
        if len(benchmark) and len(controls) and np.nanstd(values) > 0:
            giveaway = Giveaway(name, float(benchmark.mean()), float(controls.mean()))
            gaps[giveaway] = abs(giveaway.benchmark - giveaway.controls) / np.nanstd(values)
    shares = [np.ravel(has_token[side].mean(0)) for side in (~is_control, is_control, slice(None))]
    for name, in_benchmark, in_controls, in_all in zip(names, *shares, strict=True):
        if in_all < 1 - 1e-9:
            giveaway = Giveaway(name, float(in_benchmark), float(in_controls))
            gaps[giveaway] = abs(in_benchmark - in_controls) / math.sqrt(in_all * (1 - in_all))
    return sorted(gaps, key=lambda giveaway: -gaps[giveaway])[:_GIVEAWAYS]
