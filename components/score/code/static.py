"""Metrics that only read the code. Each also measures the references, to give it a scale."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import count
from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from pydantic import Field

from codelantern.components.code.languages import Language
from codelantern.components.code.parsing import rare_collections
from codelantern.components.code.scoring.metrics import (
    MAX_CHARACTERS,
    UNSUPPORTED,
    Analysis,
    Unmeasurable,
    analyse,
)
from codelantern.components.code.tokens import token_texts
from codelantern.components.score.items import Item, Measure, Scored
from codelantern.context import Context
from codelantern.registry import register

_OF_REFERENCES = "The same of the references"
_Tokens = NDArray[np.uint32]
_Hashes = NDArray[np.uint64]


class _Reading(NamedTuple):
    """One metric's values for one text."""

    values: dict[str, float]
    #: Why some are missing.
    reason: str = ""


@dataclass
class Static:
    """A metric whose measures are read from an `Analysis`."""

    context: Context
    #: For counts and messages.
    name: ClassVar[str]
    readings: ClassVar[dict[Measure, Callable[[Analysis], float]]]

    @property
    def measures(self) -> list[Measure]:
        references = (Measure(f"reference_{each.name}", _OF_REFERENCES) for each in self.readings)
        return [*self.readings, *references]

    def score_code(self, items: Sequence[Item]) -> list[Scored]:
        return score_together([self], items)[0]

    def read(self, analysis: Analysis) -> _Reading:
        """Return as many values as can be had, and why the others cannot."""
        values: dict[str, float] = {}
        try:
            for measure, read in self.readings.items():
                values[measure.name] = read(analysis)
        except Unmeasurable as reason:
            return _Reading(values, str(reason))
        return _Reading(values)

    def scores(
        self, items: Sequence[Item], of_code: Sequence[_Reading], of_references: Sequence[_Reading]
    ) -> list[Scored]:
        """Join each item's two readings, and count and name what could not be measured."""
        scores = []
        unsupported: dict[str, list[str]] = {}
        for item, (values, reason), reference in zip(items, of_code, of_references, strict=True):
            if reason:
                self.context.counts[f"skipped_{self.name}_{reason}"] += 1
            if reason == UNSUPPORTED:
                names = (measure.name for measure in self.readings)
                unsupported[item.language] = [name for name in names if name not in values]
            scale = {f"reference_{name}": number for name, number in reference.values.items()}
            scores.append(Scored(values | scale))
        for language, missing in unsupported.items():
            self.context.warnings.append(
                f"Not measured in {language}: {', '.join(missing)}. Its query file needs the "
                "captures @complexity.decision and @complexity.nesting."
            )
        return scores


@rare_collections()
def score_together(metrics: Sequence[Static], items: Sequence[Item]) -> list[list[Scored]]:
    """Return each metric's scores. Each text is analysed once, and only its values are kept."""

    @cache
    def readings(text: str, language: Language) -> list[_Reading]:
        try:
            analysis = analyse(text, language)
        except Unmeasurable as reason:
            return [_Reading({}, str(reason))] * len(metrics)
        return [metric.read(analysis) for metric in metrics]

    of_code = []
    of_references = []
    label = f"Measuring {', '.join(metric.name for metric in metrics)}"
    for item in metrics[0].context.track(label, items):
        of_code.append(readings(item.text, item.code_language))
        of_references.append(readings(item.reference, item.code_language))
    return [
        metric.scores(items, [row[at] for row in of_code], [row[at] for row in of_references])
        for at, metric in enumerate(metrics)
    ]


@register("metric", "complexity")
class Complexity(Static):
    """Cyclomatic complexity and the maintainability index."""

    name = "complexity"
    readings: ClassVar = {
        Measure("cyclomatic_complexity", "Cyclomatic complexity", headline=True): (
            lambda analysis: analysis.complexity.whole
        ),
        Measure("max_function_complexity", "That of a program's most complex function"): (
            lambda analysis: analysis.complexity.worst_function
        ),
        Measure("maintainability_index", "Maintainability index, from 0 to 100", headline=True): (
            lambda analysis: analysis.maintainability
        ),
    }


@register("metric", "halstead")
class Halstead(Static):
    """Halstead's volume, difficulty and effort."""

    name = "halstead"
    readings: ClassVar = {
        Measure("halstead_volume", "Halstead volume"): lambda analysis: analysis.halstead.volume,
        Measure("halstead_difficulty", "Halstead difficulty"): (
            lambda analysis: analysis.halstead.difficulty
        ),
        Measure("halstead_effort", "Halstead effort"): lambda analysis: analysis.halstead.effort,
    }


@register("metric", "size")
class Size(Static):
    """Lines, comment density and nesting."""

    name = "size"
    readings: ClassVar = {
        Measure("lines", "All lines"): lambda analysis: analysis.lines.total,
        Measure("code_lines", "Lines of code, without blanks, comments and docstrings"): (
            lambda analysis: analysis.lines.code
        ),
        Measure("comment_density", "Share of all lines that have a comment or docstring", True): (
            lambda analysis: analysis.lines.comments / analysis.lines.total
        ),
        Measure("nesting", "The most control structures inside each other"): (
            lambda analysis: analysis.nesting
        ),
    }


@register("metric", "duplication")
@dataclass
class Duplication:
    """The share of code that comes again, in the same program or in another file of its folder."""

    context: Context
    #: The shortest passage that counts. Names and literals in it must be the same.
    min_tokens: Annotated[int, Field(ge=5)] = 40
    measures = (
        Measure("duplication", "Share of tokens in passages that come more than once", True),
        Measure("reference_duplication", _OF_REFERENCES),
    )

    def score_code(self, items: Sequence[Item]) -> list[Scored]:
        too_large = sum(len(item.text) > MAX_CHARACTERS for item in items)
        self.context.counts["skipped_duplication_too_large"] += too_large
        projects: dict[tuple[str, str], list[Item]] = {}
        for item in items:
            # Several answers to one task are no project, and are alike by nature.
            projects.setdefault((item.model, "" if item.path else item.id), []).append(item)
        of_code: dict[str, float] = {}
        of_references: dict[str, float] = {}
        for files in projects.values():
            of_code |= self._shares(files)
            of_references |= self._shares([replace(file, text=file.reference) for file in files])
        return [
            Scored(
                {
                    "duplication": of_code.get(item.id),
                    "reference_duplication": of_references.get(item.id),
                }
            )
            for item in items
        ]

    def _shares(self, files: list[Item]) -> dict[str, float]:
        """Return, by id, the share of each file's tokens that lie in a repeated passage."""
        vocabulary: defaultdict[str, int] = defaultdict(count().__next__)
        tokens = {}
        for file in files:
            if file.text and len(file.text) <= MAX_CHARACTERS:
                texts = token_texts(file.text, file.code_language)
                tokens[file.id] = np.fromiter(map(vocabulary.__getitem__, texts), np.uint32)
        long_enough = {id: row for id, row in tokens.items() if len(row) >= self.min_tokens}
        shared = self._shared_passages(list(long_enough.values()))
        shares = {id: self._covered(row, shared) / len(row) for id, row in long_enough.items()}
        return dict.fromkeys(tokens, 0.0) | shares

    def _passages(self, tokens: _Tokens) -> _Hashes:
        """Return a 64-bit hash of the passage that starts at each token."""
        windows = sliding_window_view(tokens.astype(np.uint64), self.min_tokens)
        hashes: _Hashes = windows @ self._weights
        return hashes

    @cached_property
    def _weights(self) -> _Hashes:
        return np.random.default_rng(0).integers(2**64, size=self.min_tokens, dtype=np.uint64)

    def _shared_passages(self, files: list[_Tokens]) -> _Hashes:
        """Return, sorted, the passages that more than one file has."""
        passages = np.empty(sum(map(len, files)), np.uint64)
        end = 0
        for tokens in files:
            ordered = np.sort(self._passages(tokens))
            distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])]
            passages[end : end + len(distinct)] = distinct
            end += len(distinct)
        passages = passages[:end]
        passages.sort()
        shared: _Hashes = passages[1:][passages[1:] == passages[:-1]]
        return shared

    def _covered(self, tokens: _Tokens, shared: _Hashes) -> int:
        """Count the tokens in passages that are shared, or come again here without overlapping."""
        size = self.min_tokens
        passages = self._passages(tokens)
        distinct, first, which = np.unique(passages, return_index=True, return_inverse=True)
        last = first.copy()
        np.maximum.at(last, which, np.arange(len(passages)))
        is_shared = shared.searchsorted(distinct, "right") > shared.searchsorted(distinct)
        starts = np.flatnonzero((is_shared | (last - first >= size))[which])
        return int(np.diff(starts, prepend=-size).clip(max=size).sum())
