"""The elements of a source file: declared names, strings, comments and docstrings.

For every element, `source[start:end] == text`, without its delimiters. Code that does not parse
gives the elements that tree-sitter can recover. Nothing here recurses on the depth of the tree.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node, QueryCursor

from codelantern.components.code.languages import Language
from codelantern.components.code.parsing import parse

NAME_KINDS = ("variable", "function", "class")
TEXT_KINDS = ("string", "comment", "docstring")
KINDS = NAME_KINDS + TEXT_KINDS

_QUOTED = re.compile(r"""\w*("{3}|'{3}|["'`])(.*?)\1?\Z""", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Element:
    kind: str
    text: str
    #: Offset in characters.
    start: int
    #: Counted from 1.
    line: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def find_elements(source: str, language: Language, counts: Counter[str]) -> list[Element]:
    """The elements in source order. What is left out is added to `counts`."""
    data = source.encode()
    if not (roots := parse(data, language, counts)):
        return []
    captures, *fragments = (QueryCursor(language.query).captures(root) for root in roots)
    for fragment in fragments:
        for kind in TEXT_KINDS:
            captures.setdefault(kind, []).extend(fragment.get(kind, ()))
    captures["docstring"] = [*captures.get("docstring", ()), *_docstrings(captures.get("body", []))]
    captures["variable"] = list(_declared(captures, data, language.has_scopes))
    # A node with two captures takes the later kind: function over variable, docstring over string.
    kinds = {
        (node.start_byte, node.end_byte): kind for kind in KINDS for node in captures.get(kind, ())
    }

    elements = []
    byte = offset = 0
    line = 1
    for (start, end), kind in sorted(kinds.items()):
        passed = data[byte:start].decode()
        byte, offset, line = start, offset + len(passed), line + passed.count("\n")
        whole = data[start:end].decode()
        first, last = _inside(whole, kind, language)
        if whole[first:last].strip():
            at = line + whole.count("\n", 0, first)
            elements.append(Element(kind, whole[first:last], offset + first, at))
        elif whole:
            counts["skipped_empty_element"] += 1
    return sorted(elements, key=lambda element: element.start)


def _docstrings(bodies: list[Node]) -> Iterator[Node]:
    for body in bodies:
        first = next((child for child in body.named_children if not child.is_extra), None)
        if first is None or first.type != "expression_statement" or first.child_count != 1:
            continue
        literal = first.children[0]
        if literal.type == "string" and re.match(rb"[rRuU]?['\"]", literal.text or b""):
            yield literal


def _declared(captures: dict[str, list[Node]], data: bytes, scoped: bool) -> Iterator[Node]:
    """The variables outside any @use, and where the query has scopes, the first in each."""
    roles = ("scope", "use", "outer", "variable")
    events = sorted(
        (node.start_byte, -node.end_byte, rank, node.id, node)
        for rank, role in enumerate(roles)
        for node in set(captures.get(role, ()))
    )
    scopes: list[tuple[int, set[bytes]]] = [(len(data) + 1, set())]
    use_ends = 0
    for start, _, rank, _, node in events:
        while scopes[-1][0] <= start:
            scopes.pop()
        if roles[rank] == "scope":
            scopes.append((node.end_byte, set()))
        elif roles[rank] == "use":
            use_ends = max(use_ends, node.end_byte)
        elif start >= use_ends:
            name, bound = data[start : node.end_byte], scopes[-1][1]
            if roles[rank] == "variable" and not (scoped and name in bound):
                yield node
            bound.add(name)


def _inside(whole: str, kind: str, language: Language) -> tuple[int, int]:
    """Where an element's text lies within its node's."""
    first, last = 0, len(whole)
    if kind in NAME_KINDS:
        return first, last
    if kind != "string" and language.block_comment and whole.startswith(language.block_comment[0]):
        opener, closer = language.block_comment
        body = whole[len(opener) :].removesuffix(closer)
        last = len(opener) + len(body.rstrip(closer[0]))
        first = len(opener) + len(body) - len(body.lstrip(opener[-1] + " \t\n"))
    elif kind != "string" and language.line_comment and whole.startswith(language.line_comment):
        first = len(whole) - len(whole.lstrip(language.line_comment))
    elif quoted := _QUOTED.match(whole):
        first, last = quoted.span(2)
    if kind == "string":
        return first, last
    text = whole[first:last]
    return first + len(text) - len(text.lstrip()), first + len(text.rstrip())
