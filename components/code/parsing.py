"""Parsing within limits, past which tree-sitter crashes, loses matches or fills the memory."""

import gc
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node, Parser, Range

from codelantern.components.code.languages import Language

#: Tree-sitter's queries count depth in 16 bits.
MAX_DEPTH = 30_000
#: A token takes about 300 bytes in a tree. Only generated data has so many in one file.
MAX_TOKENS = 1_500_000

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_LINE = re.compile(rb"^((?:[ \t\f]|\\\n)*+)[^\n]+\n?", re.MULTILINE)


def parse(data: bytes, language: Language, counts: Counter[str]) -> list[Node]:
    """Return the root of the file's tree, then the root of each macro's body.

    The list is empty if the file is past a limit. Whatever is left out is added to `counts`.
    """
    if has_too_many_tokens(data, language):
        counts["skipped_too_many_tokens"] += 1
        return []
    macros = macro_spans(data, language)
    without_macros = bytearray(data)
    for start, end in macros:
        # Not blanks: after them, a grammar takes the next line for the macro's body.
        without_macros[start:end] = b"\n" * (end - start)
    parser = Parser(language.grammar)
    if language.max_indents and (ranges := _without_deep_lines(data, language.max_indents)):
        counts["truncated_too_deep"] += 1
        parser.included_ranges = ranges
    roots = [parser.parse(bytes(without_macros)).root_node]
    for start, end in macros:
        parser.included_ranges = [Range((0, 0), (0, 0), start, end)]
        roots.append(parser.parse(data).root_node)
    if any(_deeper_than(root, MAX_DEPTH) for root in roots):
        counts["skipped_too_deep"] += 1
        return []
    if roots[0].has_error:
        counts["truncated_syntax_error"] += 1
    return roots


@contextmanager
def rare_collections() -> Iterator[None]:
    """Collect garbage less often. A third of the work on syntax trees goes to that otherwise."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def macro_spans(data: bytes, language: Language) -> list[tuple[int, int]]:
    """Return the start and end, in bytes, of each macro's body."""
    if not language.macro_pattern:
        return []
    matches = re.finditer(language.macro_pattern.encode(), data, re.MULTILINE | re.DOTALL)
    return [match.span(1) for match in matches if match.lastindex]


def has_too_many_tokens(data: bytes, language: Language, limit: int = MAX_TOKENS) -> bool:
    """Estimate the tokens with a lexer, which needs no memory and can stop at the limit."""
    if len(data) <= limit:
        return False
    lexer = rf"{language.comment_pattern}|({language.string_pattern})|\w++|\S"
    tokens = 0
    for match in re.finditer(lexer.encode(), data, re.DOTALL):
        tokens += 1
        if match.lastindex:
            # A string's quotes, escapes and interpolations are tokens of their own.
            tokens += 2 + match[1].count(b"\\") + 3 * match[1].count(b"{")
        if tokens > limit:
            return True
    return False


def _without_deep_lines(data: bytes, limit: int) -> list[Range]:
    """Return the ranges around the deepest lines, or none if the file has few indentations."""
    indents = {line[1] for line in _LINE.finditer(data)}
    too_deep = set(sorted(indents, key=lambda indent: (len(indent), indent))[limit:])
    if not too_deep:
        return []
    cuts = [cut for line in _LINE.finditer(data) if line[1] in too_deep for cut in line.span()]
    edges = [0, *cuts, len(data)]
    kept = zip(edges[::2], edges[1::2], strict=True)
    return [Range((0, 0), (0, 0), start, end) for start, end in kept if start < end]


def _deeper_than(root: Node, limit: int) -> bool:
    waiting = [(root, 0)]
    while waiting:
        node, depth = waiting.pop()
        if depth > limit:
            return True
        # Only a subtree with enough nodes can reach the limit, so ordinary files end at once.
        # Of a node's children only one is on any path, which rules out a long flat list.
        if depth + node.descendant_count - node.child_count >= limit:
            waiting += [(child, depth + 1) for child in node.children]
    return False
