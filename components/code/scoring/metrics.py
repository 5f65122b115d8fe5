"""Static metrics of one source: complexity, nesting, Halstead's measures and lines. None runs it.

Decisions and nesting come from the query file's `@complexity` captures, or else from lizard if it
reads the language. A language's part `metrics` may replace any of this with its own tools.
"""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from math import log2
from typing import Any, NamedTuple, Protocol

from tree_sitter import Node, QueryCursor

from codelantern.components.code.fragments import Parsed, parse_fragment
from codelantern.components.code.functions import find_functions
from codelantern.components.code.languages import Language, Part
from codelantern.components.code.tokens import OPERAND_KINDS, Token, tokenise
from codelantern.components.code.trees import is_comment

MAX_CHARACTERS = 1_000_000
#: The reason for a metric that no source in the language can have.
UNSUPPORTED = "language"


class Unmeasurable(Exception):
    """Its one argument is the reason: syntax_error, too_large, too_deep, empty or `UNSUPPORTED`."""


class Complexity(NamedTuple):
    """Cyclomatic complexity: one more than the number of decisions."""

    whole: int
    worst_function: int


class Halstead(NamedTuple):
    """Halstead's measures."""

    volume: float
    difficulty: float
    effort: float


@dataclass(frozen=True)
class Lines:
    """Counts of a source's lines."""

    total: int
    code: int
    comments: int
    #: Radon's logical lines and percentage of comments, which the maintainability index takes.
    logical: int
    comment_percentage: float


@dataclass
class Analysis:
    """The metrics of one source. Each is computed on first use, and may raise Unmeasurable."""

    text: str
    language: Language

    def check_syntax(self) -> None:
        """Raise Unmeasurable unless the source parses, so that prose is not measured as code."""
        if not self._parsed.has_error:
            return
        # Macros can keep sound code from parsing.
        if not (self.language.macro_pattern and self._has_functions):
            raise Unmeasurable("syntax_error")

    @cached_property
    def complexity(self) -> Complexity:
        """The complexity of the whole source, and that of its worst function."""
        if self._captures is None:
            each = [function.cyclomatic_complexity for function in self._lizard_functions]
            return Complexity(1 + sum(each) - len(each), max(each[:-1], default=1))
        decisions = sorted(
            self._parsed.span(node)[0] for node in self._captures.get("complexity.decision", ())
        )
        # A function's own decisions are those inside it, less those of the functions inside it.
        counts: list[int] = []
        enclosing: list[int] = []
        for function in find_functions(self._parsed):
            inside = bisect_left(decisions, function.end) - bisect_left(decisions, function.start)
            del enclosing[function.depth :]
            if enclosing:
                counts[enclosing[-1]] -= inside
            enclosing.append(len(counts))
            counts.append(inside)
        return Complexity(1 + len(decisions), 1 + max(counts, default=0))

    @cached_property
    def nesting(self) -> int:
        """The most control structures inside each other. An `else if` is as deep as its `if`."""
        if self._captures is None:
            return self._lizard_nesting()
        structures = set(self._captures.get("complexity.nesting", ()))
        structures -= set(self._captures.get("complexity.else_if", ()))
        deepest = 0
        ends: list[int] = []
        for node in sorted(structures, key=lambda node: (node.start_byte, -node.end_byte)):
            while ends and ends[-1] <= node.start_byte:
                ends.pop()
            ends.append(node.end_byte)
            deepest = max(deepest, len(ends))
        return deepest

    @cached_property
    def halstead(self) -> Halstead:
        """Halstead's measures. Names and literals are operands, and two brackets one operator."""
        tokens = [token for token in self._tokens if token.kind not in (")", "]", "}")]
        operands = [token.text for token in tokens if token.kind in OPERAND_KINDS]
        vocabulary = len({token.text for token in tokens})
        distinct_operands = len(set(operands))
        distinct_operators = vocabulary - distinct_operands
        volume = len(tokens) * log2(vocabulary) if vocabulary else 0.0
        difficulty = 0.0
        if distinct_operands:
            difficulty = distinct_operators / 2 * len(operands) / distinct_operands
        return Halstead(volume, difficulty, volume * difficulty)

    @cached_property
    def lines(self) -> Lines:
        """The number of lines in all, with code and with a comment."""
        parsed = self._parsed
        line_starts = [0, *(match.end() for match in re.finditer(b"\n", parsed.data))]
        commented = set[int]()
        waiting = [parsed.root, *parsed.macros]
        while waiting:
            node = waiting.pop()
            if is_comment(node.type):
                start, end = parsed.span(node)
                first = bisect_right(line_starts, start)
                commented.update(range(first, bisect_right(line_starts, end - 1) + 1))
            else:
                waiting += node.named_children
        with_code = {token.line for token in self._tokens}
        for _, text, line in self._tokens:
            if "\n" in text:
                with_code.update(range(line, line + text.count("\n") + 1))
        code = len(with_code)
        percentage = 100 * len(commented) / code if code else 0
        return Lines(self.text.rstrip("\n").count("\n") + 1, code, len(commented), code, percentage)

    @cached_property
    def maintainability(self) -> float:
        """The maintainability index by radon's formula, from 0 to 100."""
        from radon.metrics import mi_compute

        sizes = self.complexity_for_index(), self.lines.logical, self.lines.comment_percentage
        return float(mi_compute(self.halstead.volume, *sizes))

    def complexity_for_index(self) -> int:
        """Return the complexity that goes into the maintainability index."""
        return self.complexity.whole

    @cached_property
    def _tokens(self) -> list[Token]:
        return tokenise(self.text, self.language)

    @cached_property
    def _parsed(self) -> Parsed:
        if not (parsed := parse_fragment(self.text, self.language)):
            raise Unmeasurable("too_deep")
        return parsed

    @cached_property
    def _captures(self) -> dict[str, list[Node]] | None:
        query = self.language.family_query("complexity")
        return QueryCursor(query).captures(self._parsed.root) if query else None

    @property
    def _has_functions(self) -> bool:
        if self._captures is None and self._lizard_suffix:
            return len(self._lizard_functions) > 1
        return bool(find_functions(self._parsed))

    @cached_property
    def _lizard_suffix(self) -> str:
        """A suffix by which lizard knows the language, or "". It would read any other as C."""
        from lizard import get_reader_for

        return next((suffix for suffix in self.language.suffixes if get_reader_for(suffix)), "")

    @cached_property
    def _lizard_functions(self) -> list[Any]:
        """Lizard's functions. The last, whatever its name, is the code outside all functions."""
        from lizard import FileAnalyzer, get_extensions

        if not self._lizard_suffix:
            raise Unmeasurable(UNSUPPORTED)
        analyzer = FileAnalyzer(get_extensions(["ns", "outside"]))
        return list(
            analyzer.analyze_source_code(f"file{self._lizard_suffix}", self.text).function_list
        )

    def _lizard_nesting(self) -> int:
        from lizard import get_reader_for
        from lizard_languages.rubylike import RubylikeReader  # type: ignore[import-untyped]

        functions = self._lizard_functions
        # Lizard never leaves a block that is closed by a word such as `end`.
        if issubclass(get_reader_for(self._lizard_suffix), RubylikeReader):
            raise Unmeasurable(UNSUPPORTED)
        return max((int(function.max_nested_structures) for function in functions), default=0)


class Metrics(Protocol):
    """A language's own way of measuring."""

    Measurement: type[Analysis]


METRICS = Part[Metrics]("metrics", "static metrics of its own")


def analyse(text: str, language: Language) -> Analysis:
    """Return the analysis of a source, or raise Unmeasurable if it has no metrics at all."""
    if not text.strip():
        raise Unmeasurable("empty")
    if len(text) > MAX_CHARACTERS:
        raise Unmeasurable("too_large")
    measurement = language.part(METRICS).Measurement if language.has(METRICS) else Analysis
    analysis = measurement(text, language)
    analysis.check_syntax()
    return analysis
