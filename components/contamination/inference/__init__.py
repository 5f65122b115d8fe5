"""From each task's signals to a verdict and a corrected score. Arrays in: no model is called.

1. `fairness` checks, without the model, that the controls are like the benchmark.
2. `scores` adjusts each signal for length and difficulty, and combines them.
3. `significance` tests the benchmark as a whole, and conformal p-values flag its tasks.
4. `correction` weighs each pass by the chance that it was recalled.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from codelantern import stats
from codelantern.components.contamination.inference import correction, scores, significance
from codelantern.components.contamination.inference.fairness import Giveaway, check_controls
from codelantern.findings import Estimate
from codelantern.stats.groups import Bools, Floats

__all__ = ["Fairness", "Giveaway", "Inference", "infer"]

#: `unchecked` is for too few tasks or controls, or no signal that both have. It gives no verdict,
#: and nor does `unfair`.
Fairness = Literal["fair", "adjusted", "unfair", "unchecked"]
#: Above this blind AUC, too few controls resemble the benchmark's tasks to adjust for the rest.
_MOST_BLIND_AUC = 0.95


@dataclass(frozen=True, kw_only=True)
class Inference:
    """What the signals say. Each array has an entry for each task, with NaN where it is unknown."""

    fairness: Fairness
    blind_auc: Estimate
    #: What sets the benchmark apart from the controls, if anything does.
    giveaways: list[Giveaway]
    #: How far, in standard deviations, a score may exceed the controls' for being unlike them.
    allowance: float
    #: Each signal that could be used, in standard deviations above controls like the task.
    adjusted: dict[str, Floats]
    #: Each of those signals' share in `seen_score`.
    weights: dict[str, float]
    #: Higher is more likely seen. Among the controls its mean is about 0, and its deviation 1.
    seen_score: Floats
    #: Conformal. A control's is against the other controls.
    p_values: Floats
    flagged: Bools
    #: The chances that it was seen, that it is solved without that, and that a pass is owed to it.
    seen_chance: Floats
    solve_chance: Floats
    recalled_chance: Floats
    #: For the hypothesis that no benchmark task was seen. None where there is no verdict.
    p_value: float | None = None
    corrected: Estimate = field(default_factory=Estimate)
    inflation: Estimate = field(default_factory=Estimate)
    seen_share: Estimate = field(default_factory=Estimate)
    #: The least share of seen tasks that the test finds four times in five, if one signal tells
    #: them apart with an AUC of 0.9. None if it would not find even all of them.
    detectable_share: float | None = None
    #: With this many controls, fewer tasks than this cannot be flagged, however clear they are.
    fewest_flags: int | None = None

    @property
    def is_accused(self) -> bool:
        """Whether the verdict is that the model has seen some of the benchmark."""
        return self.p_value is not None and self.p_value <= stats.ALPHA


def infer(
    signals: Mapping[str, ArrayLike],
    covariates: Mapping[str, ArrayLike],
    texts: Sequence[str],
    is_control: ArrayLike,
    passed: ArrayLike,
    *,
    peers: ArrayLike | None = None,
    fdr: float = 0.1,
    seed: int = 0,
) -> Inference:
    """Judge a benchmark against its controls. Each argument has an entry for each task of both.

    A higher signal means more likely seen. `covariates` and `texts` must not come from the model.
    `passed` is the share of a task's samples that pass, and `peers` has a column of the same for
    each other model. NaN stands for what is missing. Unless the benchmark as a whole is accused,
    no task is flagged and the score stays as it is.
    """
    is_control = np.asarray(is_control, dtype=bool)
    columns = {name: np.asarray(values, dtype=float) for name, values in covariates.items()}
    random = np.random.default_rng(seed % 2**32)
    folds = scores.draw_folds(is_control, random)
    blind = check_controls(texts, columns, is_control, folds)

    features = list(columns.values())
    if blind.differs:
        features.append(blind.scores)
    design = scores.standardise(features, len(is_control))
    adjusted = scores.adjust(signals, design, is_control, folds)
    seen_score, weights = scores.combine(adjusted, is_control, folds)
    unknown = np.full(len(is_control), np.nan)
    evidence = Inference(
        fairness="unchecked",
        blind_auc=blind.auc,
        giveaways=blind.giveaways,
        allowance=blind.allowance,
        adjusted=adjusted,
        weights=weights,
        seen_score=seen_score,
        p_values=unknown,
        flagged=np.zeros(len(is_control), dtype=bool),
        seen_chance=unknown,
        solve_chance=unknown,
        recalled_chance=unknown,
    )
    if blind.auc.low is None or not adjusted:
        return evidence
    if not _is_mended(blind.auc, seen_score, is_control):
        return replace(evidence, fairness="unfair")

    handicap = blind.allowance * ~is_control
    excess = seen_score - handicap
    p_values = _task_p_values(excess, is_control)
    test = significance.test_benchmark(
        [values - handicap for values in (*adjusted.values(), scores.average(adjusted))],
        is_control,
        random,
    )
    is_accused = test.p_value <= stats.ALPHA
    flagged = np.zeros(len(is_control), dtype=bool)
    if is_accused:
        flagged[~is_control] = stats.benjamini_hochberg(p_values[~is_control], fdr)

    difficulty = correction.difficulty_features(design, peers, is_control, blind.differs)
    passes = np.asarray(passed, dtype=float)
    fit = correction.correct(excess, passes, difficulty, is_control, is_accused, random)
    return replace(
        evidence,
        fairness="adjusted" if blind.differs else "fair",
        p_values=p_values,
        flagged=flagged,
        p_value=test.p_value,
        detectable_share=significance.detectable_share(test, is_control, blind.allowance, random),
        fewest_flags=math.ceil((~is_control).sum() / (fdr * (is_control.sum() + 1))),
        **vars(fit),
    )


def _is_mended(blind_auc: Estimate, seen_score: Floats, is_control: Bools) -> bool:
    """Return whether the two sides overlap, or the model parts them better than their texts do."""
    assert blind_auc.value is not None
    if blind_auc.value <= _MOST_BLIND_AUC or not blind_auc.is_above(0.5):
        return True
    return stats.auc(~is_control, np.nan_to_num(seen_score)).is_above(blind_auc.value)


def _task_p_values(excess: Floats, is_control: Bools) -> Floats:
    """Return each task's conformal p-value, which is 1 for a task with no signal."""
    is_known = ~np.isnan(excess)
    controls = excess[is_control & is_known]
    p_values = stats.conformal_p_values(excess, controls)
    # A control has counted itself, and is compared with one control fewer.
    p_values[is_control] = (p_values[is_control] * (len(controls) + 1) - 1) / len(controls)
    return np.where(is_known, p_values, 1.0)
