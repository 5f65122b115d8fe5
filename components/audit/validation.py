"""Nested cross-validation by repository.

Every sample is scored by a classifier that saw nothing of its repository, neither to learn nor to
choose its settings.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from codelantern.components.audit.classifiers import Array, Classifier, Settings
from codelantern.components.audit.metrics import auc
from codelantern.console import progress
from codelantern.context import Context

OUTER_FOLDS, INNER_FOLDS = 5, 3


@dataclass(frozen=True)
class Scored:
    scores: Array
    #: The outer fold of each sample, and the settings that each fold's inner folds chose.
    fold: Array
    chosen: list[Settings]


def folds(labels: Array, groups: Array, count: int, context: Context) -> Iterator[Array]:
    """Masks of the held-out samples. Each side's repositories are dealt out evenly."""
    fold_of: dict[str, int] = {}
    for side in (False, True):
        names = sorted(set(groups[labels == side].tolist()))
        context.random("folds", count, side).shuffle(names)
        fold_of |= {name: place % count for place, name in enumerate(names)}
    fold = np.array([fold_of[name] for name in groups])
    return (fold == number for number in range(count))


def cross_validate(
    classifier: Classifier, features: Array, labels: Array, groups: Array, context: Context
) -> Scored:
    scored = Scored(np.zeros(len(labels)), np.zeros(len(labels), int), [])
    with progress("Cross-validating", OUTER_FOLDS) as advance:
        for number, test in enumerate(folds(labels, groups, OUTER_FOLDS, context)):
            known = features[~test], labels[~test]
            best = _choose(classifier, *known, groups[~test], context)
            _, scored.scores[test] = next(
                classifier.narrowed(best).candidates(*known, features[test])
            )
            scored.fold[test] = number
            scored.chosen.append(best)
            advance(1)
    return scored


def _choose(
    classifier: Classifier, features: Array, labels: Array, groups: Array, context: Context
) -> Settings:
    """The settings with the best mean of AUC and accuracy; among equals, the first.

    AUC alone would take a barely trained model that ranks well and calls everything one class.
    """
    merits = []
    for test in folds(labels, groups, INNER_FOLDS, context):
        grid = list(classifier.candidates(features[~test], labels[~test], features[test]))
        truth = labels[test]
        merits.append([(auc(truth, it) or 0) + np.mean((it > 0.5) == truth) for _, it in grid])
    return grid[int(np.argmax(np.sum(merits, axis=0)))][0]
