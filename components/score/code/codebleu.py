"""CodeBLEU (Ren et al., 2020) of each program against its reference."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import exp
from statistics import geometric_mean
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from codelantern.components.code.languages import Language
from codelantern.components.code.parsing import rare_collections
from codelantern.components.code.tokens import OPERAND_KINDS, tokenise
from codelantern.components.score.code.structure import Structure, structure
from codelantern.components.score.items import Item, Measure, Scored, unrelated_references
from codelantern.context import Context
from codelantern.registry import register

PARTS = ("ngram_match", "weighted_ngram_match", "syntax_match", "dataflow_match")
_MAX_CHARACTERS = 200_000
_LONGEST_NGRAM = 4
#: What a word that is no keyword weighs.
_PLAIN_WEIGHT = 0.2
#: Smoothing: what stands for a count of no matching n-grams.
_NO_MATCHES = 0.1
_Weight = Annotated[float, Field(ge=0)]

_Ngrams = Counter[tuple[str, ...]]


class _Side(NamedTuple):
    """All that is compared of one program or reference."""

    structure: Structure
    length: int
    #: For n from 1 to 4.
    ngrams: list[_Ngrams]
    keywords: set[str]


@register("metric", "codebleu")
@dataclass
class CodeBleu:
    """CodeBLEU: how much of a reference's words, syntax and data flow a program has."""

    context: Context
    #: Of the n-gram, weighted n-gram, syntax and data-flow matches.
    weights: tuple[_Weight, _Weight, _Weight, _Weight] = (0.25, 0.25, 0.25, 0.25)
    #: `blanks` splits the text there, with its comments, as the codebleu package does.
    tokens: Literal["code", "blanks"] = "code"
    measures = (
        Measure("codebleu", "CodeBLEU against the reference", True, True, "unrelated_codebleu"),
        Measure("ngram_match", "BLEU of the tokens", True),
        Measure("weighted_ngram_match", "Recall of n-grams, with keywords weighing more", True),
        Measure("syntax_match", "Share of the reference's subtrees that the program has", True),
        Measure("dataflow_match", "Share of the reference's data flow that it has", True),
        Measure("unrelated_codebleu", "CodeBLEU against another task's reference", True),
    )

    @rare_collections()
    def score_code(self, items: Sequence[Item]) -> list[Scored]:
        counts = self.context.counts
        scores = [Scored() for _ in items]
        without_flow = set()
        controls = unrelated_references(items)
        for number in self.context.track("CodeBLEU", _by_reference(items, controls)):
            item = items[number]
            unrelated = controls[number]
            language = item.code_language
            values = self.compare(item.text, item.reference, language)
            if item.reference and not values:
                counts["skipped_codebleu"] += 1
            if values and not language.family_query("flow"):
                counts["skipped_dataflow_match_language"] += 1
                without_flow.add(language.name)
            if values and unrelated:
                control = self.compare(item.text, unrelated, language)
                values["unrelated_codebleu"] = control.get("codebleu")
            scores[number].values = values
        for name in sorted(without_flow):
            self.context.warnings.append(
                f"Not measured in {name}: dataflow_match, so CodeBLEU has its other three parts. "
                "Its query file needs the captures @flow.target and @flow.source."
            )
        return scores

    def compare(self, text: str, reference: str, language: Language) -> dict[str, float | None]:
        """Return CodeBLEU and its parts.

        The result is empty if the reference has no code, or if either is too long or too deep.
        """
        if not reference or max(len(text), len(reference)) > _MAX_CHARACTERS:
            return {}
        expected = _side(reference, language, self.tokens)
        candidate = _side(text, language, self.tokens)
        if not candidate or not expected or not expected.length:
            return {}
        shapes = set(candidate.structure.subtrees)
        subtrees = expected.structure.subtrees
        # A reference with no data flow cannot be matched in it, so the other parts decide.
        dataflow = None
        if flows := expected.structure.flows:
            dataflow = (candidate.structure.flows & flows).total() / flows.total()
        sizes = range(min(_LONGEST_NGRAM, expected.length))
        matches = [_matches(candidate.ngrams[size], expected.ngrams[size]) for size in sizes]
        parts = [
            _bleu(candidate, expected, matches) if matches[0] else 0.0,
            _weighted_recall(candidate, expected, matches) if matches[0] else 0.0,
            sum(map(shapes.__contains__, subtrees)) / len(subtrees),
            dataflow,
        ]
        weighted = zip(self.weights, parts, strict=True)
        defined = [(weight, part) for weight, part in weighted if part is not None]
        total = sum(weight for weight, _ in defined)
        whole = sum(weight * part for weight, part in defined) / total if total else None
        return {"codebleu": whole, **dict(zip(PARTS, parts, strict=True))}


def _by_reference(items: Sequence[Item], controls: Sequence[str]) -> list[int]:
    """Order the items so that those with one reference, or with it as control, are neighbours."""
    waiting: dict[str, list[int]] = {}
    for number, item in enumerate(items):
        waiting.setdefault(item.reference, []).append(number)
    order: list[int] = []
    for item in items:
        reference = item.reference
        while reference in waiting:
            order += waiting.pop(reference)
            reference = controls[order[-1]]
    return order


@lru_cache(maxsize=8)
def _side(source: str, language: Language, split: str) -> _Side | None:
    if not (parsed := structure(source, language)):
        return None
    tokens = tokenise(parsed.code, language)
    words = source.split() if split == "blanks" else [token.text for token in tokens]
    ngrams = [
        Counter(zip(*(words[start:] for start in range(size)), strict=False))
        for size in range(1, _LONGEST_NGRAM + 1)
    ]
    keywords = {text for kind, text, _ in tokens if kind not in OPERAND_KINDS and text.isalpha()}
    return _Side(parsed, len(words), ngrams, keywords)


def _matches(first: _Ngrams, second: _Ngrams) -> int:
    return sum(min(first[ngram], second[ngram]) for ngram in first.keys() & second.keys())


def _shares(side: _Side, matches: list[int]) -> list[float]:
    """Return, for each n, the share of one side's n-grams that the other has too."""
    return [(count or _NO_MATCHES) / max(1, side.length - at) for at, count in enumerate(matches)]


def _bleu(candidate: _Side, expected: _Side, matches: list[int]) -> float:
    brevity = exp(min(0, 1 - expected.length / candidate.length))
    return min(1.0, brevity * geometric_mean(_shares(candidate, matches)))


def _weighted_recall(candidate: _Side, expected: _Side, matches: list[int]) -> float:
    def weight(words: _Ngrams) -> float:
        return sum(
            count * (1 if word in expected.keywords else _PLAIN_WEIGHT)
            for (word,), count in words.items()
        )

    recall = weight(expected.ngrams[0] & candidate.ngrams[0]) / weight(expected.ngrams[0])
    return min(1.0, geometric_mean([recall, *_shares(expected, matches)[1:]]))
