"""Membership scores from a model's log-probabilities. For each, higher means more likely seen."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from codelantern.components.models.backend import (
    Backend,
    Failure,
    Likelihood,
    Passage,
    abilities,
)
from codelantern.components.models.calls import Caller
from codelantern.components.models.hf.backend import HuggingFace
from codelantern.context import Context
from codelantern.errors import ConfigError

SCORES = {
    "loss": "Loss",
    "zlib": "zlib, of the total",
    "min_k": "Min-K%",
    "min_k_plus": "Min-K%++",
    "reference": "Reference model",
    "recall": "ReCaLL",
    "masked": "Masked elements only",
}
NAMES = {"hit_share": "Gaps filled", **SCORES, "combined": "Combined"}
#: The K of Min-K%: the share of a text's tokens, the least likely ones, that it averages.
_MIN_K = 0.2
_BATCH_SIZE = 32
#: ReCaLL puts unseen text first. This is model-written, so that it belongs to no repository that
#: is compared, and favours none.
UNSEEN = '''def tide_notice(harbour, gauges):
    """Say which moorings dry out before the evening ferry."""
    shallow = [berth for berth in harbour.berths if gauges[berth.pier] < berth.keel_cm]
    # The eel barge settles on mud, and needs no warning.
    return f"{len(shallow)} moorings dry out at {harbour.name}"


'''
Scores = dict[str, float | None]
#: A text's likelihood alone, after `UNSEEN`, and under any reference model. None if a call failed.
TextLikelihoods = list[Likelihood | None]


class Likelihoods:
    """Asks a model, and perhaps a reference model, for the log-probabilities of texts."""

    def __init__(self, model: Backend, reference: Backend | None, context: Context) -> None:
        if reference is not None and not abilities(reference).scores:
            raise ConfigError("The reference model gives no log-probabilities. Choose another.")
        if isinstance(reference, HuggingFace):  # the `infill` slot describes the other model
            reference = replace(reference, infill=None)
        self._caller = Caller(model, context)
        self._context = context
        self._reference = reference and Caller(reference, context)
        #: The reference model's revision.
        self.reference = reference and reference.identity()["revision"]

    def work(self, texts: Sequence[str]) -> list[tuple[Caller, list[Passage]]]:
        """Return what `measure` asks of each model."""
        alone = [Passage(text=text) for text in texts]
        primed = [Passage(text=text, before=UNSEEN) for text in texts]
        work = [(self._caller, alone), (self._caller, primed)]
        return work + ([(self._reference, alone)] if self._reference else [])

    def measure(self, texts: Sequence[str]) -> dict[str, TextLikelihoods]:
        """Return the likelihoods of each text. Shards split this work."""
        likelihoods = {}
        for batch in self._context.batches("Scoring", texts, _BATCH_SIZE, split=True):
            columns = [caller.score(passages) for caller, passages in self.work(batch)]
            for text, *replies in zip(batch, *columns, strict=True):
                likelihoods[text] = [
                    None if isinstance(reply, Failure) else reply for reply in replies
                ]
        return likelihoods


def if_named(model: Backend | None) -> Backend | None:
    """Return the model, or None if an experiment chose its preset but nobody gave it a name."""
    return model if getattr(model, "name", True) else None


def scores(
    text: str,
    masked: Sequence[tuple[int, int]],
    alone: Likelihood | None,
    primed: Likelihood | None = None,
    reference: Likelihood | None = None,
) -> Scores:
    """Return each of `SCORES`, or None where what it needs is missing.

    `masked` holds the spans of the masked elements. One token is enough for any score.
    """
    values: Scores = dict.fromkeys(SCORES)
    if alone is None or not (logs := alone.log_probabilities):
        return values
    values["loss"] = fmean(logs)
    # Carlini et al. and MIMIR divide the mean, and then the ratio changes with the text's length.
    values["zlib"] = sum(logs) / len(zlib.compress(text.encode()))
    values["min_k"] = _min_k(logs)
    if alone.standardised:
        values["min_k_plus"] = _min_k(alone.standardised)
    if reference and reference.log_probabilities:
        # For each character, since the two may have other tokens.
        values["reference"] = (sum(logs) - sum(reference.log_probabilities)) / len(text)
    if primed and primed.log_probabilities:
        values["recall"] = fmean(primed.log_probabilities) / min(fmean(logs), -1e-5)
    inside = [
        log
        for log, start, end in zip(logs, alone.starts, alone.ends, strict=True)
        if any(start < last and first < end for first, last in masked)
    ]
    values["masked"] = fmean(inside) if inside else None
    return values


def _min_k(logs: list[float]) -> float:
    return fmean(sorted(logs)[: max(1, int(_MIN_K * len(logs)))])
