"""Matchers: whether a model's answer counts as the masked element."""

from dataclasses import dataclass
from typing import Annotated, Protocol

from pydantic import Field
from rapidfuzz.distance import Levenshtein

from codelantern.components.code.elements import NAME_KINDS, Element
from codelantern.components.models.backend import Completion
from codelantern.marks import kind
from codelantern.registry import register


@dataclass(frozen=True)
class Match:
    hit: bool
    #: From 0 to 100.
    similarity: float


@kind("matcher")
class Matcher(Protocol):
    def match(self, element: Element, answer: Completion) -> Match: ...


@register("matcher", "edit")
@dataclass(frozen=True)
class EditMatcher:
    """Names must be exact; other text must reach a threshold of edit similarity, 0 to 100."""

    threshold: Annotated[float, Field(ge=0, le=100)] = 60

    def match(self, element: Element, answer: Completion) -> Match:
        target, text = element.text.strip(), answer.text.strip()
        if element.kind in NAME_KINDS:
            return Match(text == target, 100.0 * (text == target))
        if answer.finish_reason == "length":
            # The token limit is ours, and no mistake of the model's. Blanks that it spent are.
            target = target[: len(answer.text)]
        longest = max(len(target), len(text), 1)
        similarity = 100 * (longest - Levenshtein.distance(target, text)) / longest
        return Match(similarity >= self.threshold, similarity)
