"""Asks the model to fill each gap, and keeps what it answered."""

from dataclasses import dataclass

from codelantern.components.audit.masking import Gap, Masking
from codelantern.components.audit.matchers import Match, Matcher
from codelantern.components.audit.sampling import Sample
from codelantern.components.code.elements import KINDS
from codelantern.components.models.backend import Backend, Failure, Request
from codelantern.components.models.calls import complete
from codelantern.context import Context


@dataclass(frozen=True)
class Check:
    gap: Gap
    answer: str
    match: Match


@dataclass(frozen=True)
class Evidence:
    sample: Sample
    checks: list[Check]

    def hit_rate(self, kind: str) -> float | None:
        """None for a kind that the sample lacks, which is not the same as no hits."""
        hits = [check.match.hit for check in self.checks if check.gap.element.kind == kind]
        return sum(hits) / len(hits) if hits else None

    @property
    def features(self) -> list[float | None]:
        return [self.hit_rate(kind) for kind in KINDS]


def gather(
    samples: list[Sample],
    model: Backend,
    masking: Masking,
    matcher: Matcher,
    max_tokens: int,
    context: Context,
) -> list[Evidence]:
    """The evidence on each sample that got an answer. A failed call is no check, and no miss."""
    gaps = [
        [masking.gap(sample.text, it) for it in masking.select(sample.id, sample.elements)]
        for sample in samples
    ]
    requests = [
        Request(prompt=gap.prefix, suffix=gap.suffix, max_tokens=max_tokens)
        for of_sample in gaps
        for gap in of_sample
    ]
    answers = iter(complete(model, requests, context))
    evidence = []
    for sample, of_sample in zip(samples, gaps, strict=True):
        checks = []
        for gap in of_sample:
            if not isinstance(answer := next(answers), Failure):
                context.counts["truncated_answer"] += answer.finish_reason == "length"
                checks.append(Check(gap, answer.text, matcher.match(gap.element, answer)))
        if checks:
            evidence.append(Evidence(sample, checks))
        else:
            context.counts["skipped_no_answers"] += 1
    return evidence
