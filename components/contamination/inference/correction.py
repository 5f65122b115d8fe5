"""The score that a model would have if it had seen no task, by expectation maximisation.

A share of the benchmark was seen. A seen task is recalled with some chance, and then passes. Any
other passes as an unseen task of its difficulty does. Four logistic regressions describe that:

| Chance that a task      | Depends on        | Is learnt from                  |
|-------------------------|-------------------|---------------------------------|
| was seen                | score             | all tasks; no control was seen  |
| is recalled, if seen    | score             | seen tasks                      |
| is solved anyway        | difficulty        | controls and unseen tasks       |
| passes, if unseen       | difficulty, score | controls and unseen tasks       |

The first is an exponential tilt, so the controls' scores may have any distribution. The last is
there because an unseen task that the model finds easy also tends to get a higher score. A Bayesian
bootstrap over benchmark tasks and controls fits all four again, and gives the intervals.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from codelantern import stats
from codelantern.components.contamination.inference.scores import standardise
from codelantern.findings import Estimate
from codelantern.stats.groups import Bools, Floats

_REPLICATES = 200
_MOST_ROUNDS = 200
#: The fit ends when a task's chance of being seen moves on average by less than this in a round.
_TOLERANCE = 1e-4
#: To count as seen, tasks must stand out by about this many standard deviations. With no such
#: floor, a clean model could be said to have seen any share of them without a trace.
_LEAST_TILT = 1.0
#: The precisions of normal priors, on an intercept and on any other coefficient.
_INTERCEPT_PRECISION = 0.05
_SLOPE_PRECISION = 1.0


@dataclass(frozen=True)
class Correction:
    """The fields of `Inference` that come from the fit."""

    seen_chance: Floats
    solve_chance: Floats
    recalled_chance: Floats
    corrected: Estimate
    inflation: Estimate
    seen_share: Estimate


class _Chances(NamedTuple):
    """For each replicate and task: was it seen, is it solved anyway, and is a pass recalled."""

    seen: Floats
    solved: Floats
    recalled: Floats


def difficulty_features(
    design: Floats, peers: ArrayLike | None, is_control: Bools, controls_differ: bool
) -> Floats:
    """Return what predicts an unseen task's pass: the covariates, and other models' verdicts."""
    # Halved, which draws the many weak covariates' coefficients harder towards 0.
    features = [design / 2]
    if controls_differ:
        features.append(np.where(is_control, 0.0, 1.0)[:, None])
    if peers is not None:
        verdicts = np.asarray(peers, dtype=float).reshape(len(design), -1)
        known = (~np.isnan(verdicts)).sum(1)
        passes = np.nansum(verdicts, axis=1)
        log_odds = np.where(known, np.log((passes + 0.5) / (known - passes + 0.5)), np.nan)
        # Tasks without peers, as controls often are, get an intercept of their own.
        features += [2 * standardise([log_odds], len(design)), 1.0 * (known == 0)[:, None]]
    return np.hstack(features)


def correct(
    scores: Floats,
    passed: Floats,
    difficulty: Floats,
    is_control: Bools,
    is_accused: bool,
    random: np.random.Generator,
) -> Correction:
    """Take the recalled passes out of the score.

    Without an accusation the estimate is that nothing was seen, and the intervals say how much
    could have been.
    """
    weights = random.exponential(size=(1 + _REPLICATES, len(scores)))
    weights[0] = 1
    chances = _fit(np.nan_to_num(scores), passed, difficulty, is_control, weights)
    if not is_accused:
        chances.seen[0] = 0
        chances.recalled[0] = 0

    def estimate(values: Floats, tasks: Bools) -> Estimate:
        means = np.average(values[:, tasks], axis=1, weights=weights[:, tasks])
        low, high = np.quantile(means[1:], [stats.ALPHA / 2, 1 - stats.ALPHA / 2])
        # Resampling alone gives no width where all tasks agree.
        plain = stats.rate(values[0, tasks])
        assert plain.value is not None and plain.low is not None and plain.high is not None
        low = min(float(low), plain.low)
        return Estimate(plain.value, low, max(float(high), plain.high), plain.groups)

    is_scored = ~is_control & ~np.isnan(passed)
    corrected = Estimate()
    inflation = Estimate()
    if is_scored.any():
        corrected = estimate(passed * (1 - chances.recalled), is_scored)
        inflation = estimate(passed * chances.recalled, is_scored)
    return Correction(
        seen_chance=chances.seen[0],
        solve_chance=np.where(np.isnan(passed).all(), np.nan, chances.solved[0]),
        recalled_chance=np.where(np.isnan(passed), np.nan, chances.recalled[0] * (passed > 0)),
        corrected=corrected,
        inflation=inflation,
        seen_share=estimate(chances.seen, ~is_control),
    )


def _fit(
    scores: Floats, passed: Floats, difficulty: Floats, is_control: Bools, weights: Floats
) -> _Chances:
    """Run EM for each row of task weights at once, with one Newton step in each M step."""
    from scipy.special import expit

    is_scored = ~np.isnan(passed)
    passes = np.nan_to_num(passed)
    failures = is_scored - passes
    # Centred where seen tasks lie, since the prior draws the intercept towards 0.
    strength = (scores[:, None] - 2) / 2
    tilt = _Logistic(scores[:, None], len(weights), slope_precision=0.1, least_slope=_LEAST_TILT)
    recall = _Logistic(strength, len(weights), least_slope=0)
    solving = _Logistic(difficulty, len(weights))
    unseen_passing = _Logistic(np.column_stack([difficulty, scores / 2]), len(weights))

    seen = np.tile(expit(2 * (scores - 1.5)) * ~is_control, (len(weights), 1))
    recalled_if_passed = np.full_like(seen, 0.5)
    for _ in range(_MOST_ROUNDS):
        unseen_weights = weights * (1 - seen)
        solved = solving.step(passes, unseen_weights * is_scored)
        if_unseen = unseen_passing.step(passes, unseen_weights * is_scored)
        recalls = recall.step(passes * recalled_if_passed, weights * seen * is_scored)
        if_seen = recalls + (1 - recalls) * solved
        recalled_if_passed = recalls / if_seen

        # The tilt's odds are against all unseen tasks. Within the benchmark there are fewer.
        unseen_in_benchmark = unseen_weights[:, ~is_control].sum(1, keepdims=True) + 0.5
        all_unseen = unseen_weights.sum(1, keepdims=True) + 0.5
        tilt.step(seen, weights)
        odds = tilt.log_odds + np.log(all_unseen / unseen_in_benchmark)
        odds += passes * _log_ratio(if_seen, if_unseen)
        odds += failures * _log_ratio(1 - if_seen, 1 - if_unseen)
        before = seen
        seen = expit(odds) * ~is_control
        if np.abs(seen - before)[:, ~is_control].mean() < _TOLERANCE:
            break
    return _Chances(seen, solved, seen * recalled_if_passed * (1 - solved))


def _log_ratio(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.log((first + 1e-9) / (second + 1e-9)))


class _Logistic:
    """Logistic regressions with a normal prior, on one design and many rows of weights."""

    def __init__(
        self,
        features: Floats,
        replicates: int,
        slope_precision: float = _SLOPE_PRECISION,
        least_slope: float | None = None,
    ) -> None:
        self._design = np.column_stack([np.ones(len(features)), features])
        self._products = np.einsum("ti,tj->tij", self._design, self._design)
        self._precisions = np.array([_INTERCEPT_PRECISION] + [slope_precision] * features.shape[1])
        self._coefficients = np.zeros((replicates, len(self._precisions)))
        self.log_odds: Floats = np.zeros((replicates, len(features)))
        self._chances: Floats = self.log_odds + 0.5
        #: For a regression on one feature.
        self._least_slope = least_slope

    def step(self, targets: Floats, weights: Floats) -> Floats:
        """Take a Newton step towards targets from 0 to 1, and return the new chances."""
        from scipy.special import expit

        chances = self._chances
        gradient = (weights * (targets - chances)) @ self._design
        gradient -= self._precisions * self._coefficients
        hessian = np.tensordot(weights * chances * (1 - chances), self._products, 1)
        hessian += np.diag(self._precisions)
        change = np.linalg.solve(hessian, gradient[..., None])[..., 0]
        if self._least_slope is not None:
            # Where the slope would fall below its floor, it stops there and the intercept adapts.
            change[:, 1] = np.maximum(change[:, 1], self._least_slope - self._coefficients[:, 1])
            change[:, 0] = (gradient[:, 0] - hessian[:, 0, 1] * change[:, 1]) / hessian[:, 0, 0]
        # A full step can overshoot where the classes are nearly separate.
        self._coefficients += change / np.maximum(1, np.abs(change).max(1, keepdims=True))
        self.log_odds = self._coefficients @ self._design.T
        self._chances = expit(self.log_odds)
        return self._chances
