"""Chooses a token from logits, and says whether rounding could have changed the choice.

A batch rounds the logits a little differently from one sequence alone. A choice that holds for all
logits within a margin of these is the same in any batch.
"""

import math
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

Floats = NDArray[np.float32]
#: Below this exponent a weight is too small to be drawn, and soon a slow subnormal number.
_NEGLIGIBLE = -70.0
#: The relative error of a sum of weights.
_SUM_ERROR = 2e-6


class Choice(NamedTuple):
    """The position of the chosen logit, and whether a change within the margin would keep it."""

    position: int
    is_safe: bool


def greedy(logits: Floats, margin: float) -> Choice:
    """Choose the largest logit."""
    best, second = _two_largest(logits)
    return Choice(best, bool(logits[best] - second > margin))


def waiting_times(count: int, generator: torch.Generator) -> Floats:
    """Return the exponential variates that `torch.multinomial` would draw, in less time."""
    uniform = torch.rand(count, dtype=torch.float64, generator=generator).numpy()
    return -np.log1p(-np.minimum(uniform.astype(np.float32), np.float32(1 - 2**-24)))


def sample(
    logits: Floats, times: Floats, temperature: float, top_p: float, margin: float
) -> Choice:
    """Draw by an exponential race: the token with the highest weight over its time wins.

    A token takes part if those that are likelier have less than `top_p` together. Only the winner
    is tested for that, which needs no sorting. `margin` bounds the error of a difference of logits.
    """
    with np.errstate(over="ignore"):
        exponents = (logits - logits.max()) / np.float32(max(temperature, 1e-30))
    weights = np.exp(np.maximum(exponents, _NEGLIGIBLE))
    speeds = weights / times
    factor = math.exp(min(margin / temperature, 1.0))
    is_safe = margin < temperature or greedy(logits, margin - _NEGLIGIBLE * temperature).is_safe
    while True:
        best, second = _two_largest(speeds)
        if top_p < 1:
            is_inside, is_clear = _in_nucleus(weights, best, top_p, factor)
            is_safe &= is_clear
            if not is_inside:
                speeds *= weights > weights[best]
                continue
        return Choice(best, is_safe and bool(speeds[best] > second * factor))


def _in_nucleus(weights: Floats, token: int, top_p: float, factor: float) -> tuple[bool, bool]:
    """Return whether a token is in the nucleus, and whether it is so if ratios err by `factor`."""
    weight = weights[token]
    total = float(weights.sum())
    rivals = weights[weights >= weight / factor]
    most = (float(rivals.sum()) - float(weight)) / total
    least = float(rivals[rivals > weight * factor].sum()) / total
    slack = top_p * (1 - top_p) * (factor - 1) + _SUM_ERROR
    is_clear = len(rivals) == 1 or most < top_p - slack or least > top_p + slack
    return float(rivals[rivals > weight].sum()) / total < top_p, is_clear


def _two_largest(values: Floats) -> tuple[int, float]:
    """Return the position of the largest value, and the largest of the others."""
    best = int(values.argmax())
    others = (values[:best].max(initial=-np.inf), values[best + 1 :].max(initial=-np.inf))
    return best, float(max(others))
