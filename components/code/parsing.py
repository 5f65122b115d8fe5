"""Parsing within limits, since past them tree-sitter crashes the process or loses matches."""

import re
from collections import Counter

from tree_sitter import Node, Parser, Range

from codelantern.components.code.languages import Language

#: Tree-sitter's queries count depth in 16 bits.
MAX_DEPTH = 30_000

_LINE = re.compile(rb"^((?:[ \t\f]|\\\n)*+)[^\n]+\n?", re.MULTILINE)


def parse(data: bytes, language: Language, counts: Counter[str]) -> Node | None:
    """The root of the tree, or None if it is too deep. What is left out is added to `counts`."""
    parser = Parser(language.grammar)
    if language.max_indents and (ranges := _without_deep_lines(data, language.max_indents)):
        counts["truncated_too_deep"] += 1
        parser.included_ranges = ranges
    root = parser.parse(data).root_node
    if _deeper_than(root, MAX_DEPTH):
        counts["skipped_too_deep"] += 1
        return None
    return root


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
