"""The audit's measurement, for any study: texts in, and for each its hit rates and likelihoods.

    samples = [sample_of(name, text, language, context) for name, text in texts.items()]
    with context.scope("audit") as scoped:
        measurement = Measurement(model, masking, matcher, scoped)
        values = [evidence.values for evidence in measurement.measure(samples)]

It writes no record or file, and gives no verdict: a value means something only beside those of
texts that the model cannot have seen.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import is_dataclass, replace
from itertools import islice

from codelantern.components.audit.evidence import Evidence, FilledGap
from codelantern.components.audit.likelihoods import Likelihoods, Scores, TextLikelihoods, scores
from codelantern.components.audit.masking import AllOccurrences, Gap, Masking
from codelantern.components.audit.matchers import EditMatcher, Matcher
from codelantern.components.audit.prompting import GapPrompt
from codelantern.components.audit.sampling import Sample
from codelantern.components.code.elements import find_elements
from codelantern.components.code.languages import Language
from codelantern.components.models.backend import Backend, Completion, Failure, Request, abilities
from codelantern.components.models.calls import Caller, Work
from codelantern.components.models.notices import is_used_up
from codelantern.context import Context

__all__ = [
    "AllOccurrences",
    "EditMatcher",
    "Evidence",
    "FilledGap",
    "Gap",
    "GapPrompt",
    "Measurement",
    "Sample",
    "sample_of",
]

_MAX_TOKENS = 48


def sample_of(id: str, text: str, language: Language | None, context: Context) -> Sample:
    """Return a text with its elements. Prose has no language, and gets likelihood scores only."""
    elements = find_elements(text, language, context.counts) if language else []
    return Sample(id, id, id, text, elements, is_excerpt=False, language=language)


class Measurement:
    """Measures how well a model knows texts. All that it leaves out is counted on `context`."""

    def __init__(
        self,
        model: Backend,
        masking: Masking,
        matcher: Matcher,
        context: Context,
        *,
        prompt: GapPrompt | None = None,
        likelihoods: bool = True,
        reference: Backend | None = None,
    ) -> None:
        """`prompt` is by default the best that the model allows.

        `likelihoods` adds the scores from log-probabilities, if the model gives any.
        """
        able = abilities(model)
        self.prompt = prompt or GapPrompt(able.style, _MAX_TOKENS)
        self.likelihoods = None
        if likelihoods and able.scores:
            self.likelihoods = Likelihoods(model, reference, context)
        self.caller = Caller(model, context)
        if is_dataclass(masking) and hasattr(masking, "context"):
            masking = replace(masking, context=context)
        #: How many gaps so far got no answer (True), by a failed call or by reasoning, or got one.
        self.unanswered: Counter[bool] = Counter()
        self._masking = masking
        self._matcher = matcher
        self._context = context

    def gaps(self, sample: Sample) -> list[Gap]:
        """Return the gaps that the masking makes in a sample."""
        elements = self._masking.select(sample.id, sample.elements)
        return [self._masking.gap(sample.text, element) for element in elements]

    def measure(
        self, samples: Sequence[Sample], gaps: Sequence[Sequence[Gap]] | None = None
    ) -> list[Evidence]:
        """Return the evidence on each sample, in order. `gaps` replaces the masking's for each.

        A failed call is left out, and is no miss. Shards split the calls, so a study that has
        other measurements too calls them all through `Context.gather`.
        """
        gaps = [self.gaps(sample) for sample in samples] if gaps is None else gaps
        texts = [sample.text for sample in samples]
        likelihoods, replies = self._context.gather(
            lambda: self.likelihoods.measure(texts) if self.likelihoods else {},
            lambda: self.caller.complete(self._requests(gaps), "Filling gaps", split=True),
        )
        remaining = iter(replies)
        evidence = []
        for sample, of_sample in zip(samples, gaps, strict=True):
            filled = self._match(of_sample, list(islice(remaining, len(of_sample))))
            if sample.elements and not filled:
                self._context.counts["skipped_no_answers"] += 1
            of_text = likelihoods.get(sample.text)
            scoring_failed = of_text is not None and None in of_text
            evidence.append(
                Evidence(sample, filled, _scores(sample, filled, of_text), scoring_failed)
            )
        return evidence

    def work(
        self, samples: Sequence[Sample], gaps: Sequence[Sequence[Gap]] | None = None
    ) -> Iterator[tuple[Caller, Sequence[Work]]]:
        """Yield what `measure` would ask of each model, for `models.forecast.forecast`."""
        gaps = [self.gaps(sample) for sample in samples] if gaps is None else gaps
        yield self.caller, self._requests(gaps)
        if self.likelihoods:
            yield from self.likelihoods.work([sample.text for sample in samples])

    def _requests(self, gaps: Sequence[Sequence[Gap]]) -> list[Request]:
        return [self.prompt.request(gap) for of_sample in gaps for gap in of_sample]

    def _match(self, gaps: Sequence[Gap], replies: list[Completion | Failure]) -> list[FilledGap]:
        filled = []
        for gap, reply in zip(gaps, replies, strict=True):
            self.unanswered[isinstance(reply, Failure) or is_used_up(reply)] += 1
            if not isinstance(reply, Failure):
                answer = self.prompt.answer(gap, reply)
                self._context.counts["truncated_answer"] += answer.finish_reason == "length"
                filled.append(FilledGap(gap, answer.text, self._matcher.match(gap.element, answer)))
        return filled


def _scores(sample: Sample, filled: list[FilledGap], likelihoods: TextLikelihoods | None) -> Scores:
    if likelihoods is None:
        return {}
    masked = [(fill.gap.element.start, fill.gap.element.end) for fill in filled]
    return scores(sample.text, masked, *likelihoods)
