"""Parsing within limits, since past them tree-sitter crashes the process or loses matches."""

import re
from collections import Counter

from tree_sitter import Node, Parser, Range

from codelantern.components.code.languages import Language

#: Tree-sitter's queries count depth in 16 bits.
MAX_DEPTH = 30_000

_LINE = re.compile(rb"^((?:[ \t\f]|\\\n)*+)[^\n]+\n?", re.MULTILINE)


def parse(data: bytes, language: Language, counts: Counter[str]) -> list[Node]:
    """The root of the file's tree, then those of its fragments; none if a tree is too deep.

    What is left out is added to `counts`.
    """
    spans = [found.span(1) for found in language.fragments.finditer(data) if found.lastindex]
    rest = bytearray(data)
    for start, end in spans:
        # Not blanks: after them, C's grammar takes the next line for the macro's body.
        rest[start:end] = b"\n" * (end - start)
    parser = Parser(language.grammar)
    if language.max_indents and (ranges := _without_deep_lines(data, language.max_indents)):
        counts["truncated_too_deep"] += 1
        parser.included_ranges = ranges
    roots = [parser.parse(bytes(rest)).root_node]
    for start, end in spans:
        parser.included_ranges = [Range((0, 0), (0, 0), start, end)]
        roots.append(parser.parse(data).root_node)
    if any(_deeper_than(root, MAX_DEPTH) for root in roots):
        counts["skipped_too_deep"] += 1
        return []
    if roots[0].has_error:
        counts["truncated_syntax_error"] += 1
    return roots


def _without_deep_lines(data: bytes, limit: int) -> list[Range]:
    """The parts of a file that has too many indentations, less its deepest lines."""
    indents = sorted({line[1] for line in _LINE.finditer(data)}, key=lambda it: (len(it), it))
    if not (deep := set(indents[limit:])):
        return []
    cuts = [cut for line in _LINE.finditer(data) if line[1] in deep for cut in line.span()]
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
        if depth + node.descendant_count > limit:
            waiting += [(child, depth + 1) for child in node.children]
    return False
