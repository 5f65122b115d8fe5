"""Adjusts each signal for the covariates, and combines the signals into one score.

All that is fitted is cross-fitted: a fold holds benchmark tasks and controls, and both are scored
by a fit to the other folds. So an unseen task and a control are treated alike, as a conformal
p-value needs.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from codelantern.stats.groups import MIN_GROUPS, Bools, Floats, Indices

_FOLDS = 10
#: The ridge penalty on each standardised covariate, in tasks.
_RIDGE = 5.0
#: Beyond about this many standard deviations, an adjusted signal grows with the logarithm.
_LINEAR_REACH = 3.0
#: Each signal is credited with this gap between benchmark and controls, in standard deviations,
#: so that without evidence for any of them, all count.
_PRIOR_GAP = 0.04
#: Added to the diagonal of the signals' covariance, which spreads the weight over similar ones.
_SHRINKAGE = 0.3


def has_both_sides(is_control: Bools) -> bool:
    """Return whether there are enough benchmark tasks and controls to compare them."""
    return bool(min(is_control.sum(), (~is_control).sum()) >= MIN_GROUPS)


def draw_folds(is_control: Bools, random: np.random.Generator) -> Indices:
    """Return each task's fold. Every fold has its share of the benchmark and of the controls."""
    folds = np.zeros(len(is_control), dtype=np.intp)
    for side in (is_control, ~is_control):
        folds[side] = random.permutation(side.sum()) % _FOLDS
    return folds


def standardise(columns: Sequence[Floats], tasks: int) -> Floats:
    """Return a matrix of the columns that vary, with mean 0 and deviation 1. NaN becomes 0."""
    scaled = [
        np.nan_to_num((column - np.nanmean(column)) / np.nanstd(column))
        for column in map(_finite, columns)
        if _varies(column)
    ]
    return np.column_stack([np.empty((tasks, 0)), *scaled])


def adjust(
    signals: Mapping[str, ArrayLike], design: Floats, is_control: Bools, folds: Indices
) -> dict[str, Floats]:
    """Return each signal in standard deviations above what controls like the task have.

    A signal that too few of either side have is left out. With too few controls, the tasks are
    compared with each other.
    """
    is_compared = has_both_sides(is_control)
    adjusted = {}
    for name, given in signals.items():
        values = _finite(given)
        is_known = ~np.isnan(values)
        if not is_known.any() or (is_compared and not has_both_sides(is_control[is_known])):
            continue
        if not _varies(values):
            adjusted[name] = np.where(is_known, 0.0, np.nan)
            continue
        is_basis = is_known & is_control if is_compared else is_known
        residuals = values - _cross_fitted(values, design, is_basis, folds)
        # A short task's mean over tokens varies more than a long one's.
        spreads = _cross_fitted(np.abs(residuals), design, is_basis, folds)
        usual = np.abs(residuals[is_basis]).mean()
        if usual > 1e-9 * np.nanstd(values):
            residuals /= np.clip(spreads / usual, 0.7, 1.5)
        # The floor is for a signal that hardly varies among the controls.
        deviation = max(residuals[is_basis].std(), 0.1 * np.nanstd(values))
        adjusted[name] = _LINEAR_REACH * np.arcsinh(residuals / deviation / _LINEAR_REACH)
    return adjusted


def combine(
    adjusted: Mapping[str, Floats], is_control: Bools, folds: Indices
) -> tuple[Floats, dict[str, float]]:
    """Return a weighted sum of the signals for each task, and each signal's share of the weight.

    The weights are those that best part the benchmark from the controls. So a signal counts for
    little if the leak did not touch it, as when a corpus held solutions but no tests.
    """
    if not adjusted:
        return np.full(len(is_control), np.nan), {}
    varying = _varying(adjusted)
    unused = dict.fromkeys(adjusted, 0.0)
    if not has_both_sides(is_control):
        return average(adjusted), unused | dict.fromkeys(varying, 1 / len(varying))
    matrix = np.column_stack(list(varying.values()))
    combined = np.empty(len(matrix))
    shares = []
    for fold in np.unique(folds):
        others = folds != fold
        weights = _discriminant(np.nan_to_num(matrix[others]), is_control[others])
        combined[~others] = _weighted_sum(matrix[~others], weights, matrix[others & is_control])
        shares.append(weights / weights.sum())
    return combined, unused | dict(zip(varying, np.mean(shares, axis=0).tolist(), strict=True))


def average(adjusted: Mapping[str, Floats]) -> Floats:
    """Return the sum of the signals with equal weights, scaled to a deviation of about 1."""
    matrix = np.column_stack(list(_varying(adjusted).values()))
    return _weighted_sum(matrix, np.ones(matrix.shape[1]), matrix)


def _varying(adjusted: Mapping[str, Floats]) -> Mapping[str, Floats]:
    """Return the signals that vary, or all of them if none does."""
    return {name: values for name, values in adjusted.items() if _varies(values)} or adjusted


def _discriminant(matrix: Floats, is_control: Bools) -> Floats:
    """Return Fisher's linear discriminant, with no weight below 0."""
    from scipy.optimize import nnls

    # Capped, or the clearest cases would choose the signals, though any signal finds those.
    capped = np.clip(matrix, -_LINEAR_REACH, _LINEAR_REACH)
    benchmark = capped[~is_control]
    controls = capped[is_control]
    # Each gap is lessened by its standard error, since a useless signal has one by chance.
    errors = np.sqrt(benchmark.var(0) / len(benchmark) + controls.var(0) / len(controls))
    gaps = np.maximum(benchmark.mean(0) - controls.mean(0) - errors, 0) + _PRIOR_GAP
    covariance = np.atleast_2d(np.cov(controls.T)) + _SHRINKAGE * np.eye(len(gaps))
    factor = np.linalg.cholesky(covariance)
    weights: Floats = nnls(factor.T, np.linalg.solve(factor, gaps))[0]
    # A task that lacks the chosen signals is still ranked by its others.
    return weights + 1e-3 * float(weights.max())


def _weighted_sum(matrix: Floats, weights: Floats, basis: Floats) -> Floats:
    """Sum the signals that each task has, over that sum's deviation in `basis`. NaN for none."""
    known = np.nan_to_num(basis)
    products = known.T @ known + np.eye(len(weights))
    scales = np.sqrt(np.diag(products))
    correlations = products / np.outer(scales, scales)
    present = weights * ~np.isnan(matrix)
    deviations = np.sqrt(((present @ correlations) * present).sum(1))
    sums: Floats = np.nan_to_num(matrix) @ weights / np.where(deviations > 0, deviations, np.nan)
    return sums


def _cross_fitted(values: Floats, design: Floats, is_basis: Bools, folds: Indices) -> Floats:
    """Predict each task's value by a ridge regression on the basis's tasks in the other folds."""
    predictions = np.full(len(values), values[is_basis].mean())
    for fold in np.unique(folds):
        if (rows := is_basis & (folds != fold)).any():
            centred = design - design[rows].mean(0)
            gram = centred[rows].T @ centred[rows] + _RIDGE * np.eye(design.shape[1])
            slopes = np.linalg.solve(gram, centred[rows].T @ values[rows])
            predictions[folds == fold] = values[rows].mean() + centred[folds == fold] @ slopes
    return predictions


def _finite(values: ArrayLike) -> Floats:
    array = np.asarray(values, dtype=float)
    return np.where(np.isfinite(array), array, np.nan)


def _varies(values: Floats) -> bool:
    known = values[~np.isnan(values)]
    return len(known) > 1 and bool(np.ptp(known) > 1e-9 * np.abs(known).max())
