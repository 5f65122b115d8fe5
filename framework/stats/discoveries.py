"""Which items stand out from controls: conformal p-values, and the false discovery rate."""

import numpy as np
from numpy.typing import ArrayLike

from codelantern.stats.groups import Bools, Floats


def conformal_p_values(scores: ArrayLike, control_scores: ArrayLike) -> Floats:
    """Return for each score the share of the controls, and of itself, that are at least as high.

    That is a valid p-value for an item that is exchangeable with the controls.
    """
    controls = np.sort(np.asarray(control_scores, dtype=float))
    lower = np.searchsorted(controls, np.asarray(scores, dtype=float))
    return (1.0 + len(controls) - lower) / (1 + len(controls))


def benjamini_hochberg(p_values: ArrayLike, fdr: float) -> Bools:
    """Return which items to flag, so that on average at most the share `fdr` of flags is false.

    That holds for independent p-values, and for conformal ones that share their controls.
    """
    values = np.asarray(p_values, dtype=float)
    ranked = np.sort(values)
    passing = ranked[ranked <= fdr * np.arange(1, len(ranked) + 1) / max(len(ranked), 1)]
    return values <= float(passing.max(initial=-1.0))
