"""Java's syntax tree, for a whole file or for members without their class, such as a lone method.

The grammar knows a constructor or a field only inside a class, so those get a nameless class of no
width around them. `Node.text` is None in such a tree: read every node with `text(node)`.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import lru_cache

from tree_sitter import Node

from codelantern.components.code.fragments import Parsed, parse_fragment
from codelantern.components.code.languages import languages
from codelantern.components.code.transform.source import Source

COMMENTS = frozenset({"line_comment", "block_comment"})
TYPES = frozenset(
    f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")
)
METHODS = frozenset(
    f"{kind}_declaration" for kind in ("method", "constructor", "compact_constructor")
)
#: The compiler reads these escapes first, so they can end a comment or string and hide code in it.
HIDING_ESCAPE = re.compile(r"(?<!\\)(?:\\\\)*\\u+00(?:0[aAdD]|2[2aAfF]|5[cC])")

_HEADERS = {"package_declaration", "import_declaration", "module_declaration"}
_TOP_LEVEL = COMMENTS | TYPES | _HEADERS | {"method_declaration"}
#: The text of each tree that has lost it, by its root's address, which a later tree may take over.
_texts: dict[int, bytes] = {}


def parses(text: str) -> bool:
    """Return whether the text is a whole file or members of a class, within the limits on depth."""
    return _root(text.encode()) is not None


def root(source: Source) -> Node:
    """Return the root of a text that `parses`. Its nodes' offsets are into `source.data`."""
    if (top := _root(source.data)) is None:
        raise ValueError("The text is not Java, or is too deeply nested.")
    return top


def text(node: Node) -> str:
    """Return a node's source."""
    return _data(node).decode()


def walk(node: Node, holding: bytes = b"") -> Iterator[Node]:
    """Yield a node and the named nodes below it, in source order.

    With `holding`, a pattern, leave out the nodes below it in which no match of that starts.
    """
    children = children_holding(node, holding) if holding else None
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(children(node) if children else node.named_children)


def children_holding(top: Node, pattern: bytes) -> Callable[[Node], list[Node]]:
    """Return a function that gives those children of a node under `top` that hold a pattern."""
    start = top.start_byte
    offsets = [start + match.start() for match in re.finditer(pattern, _data(top))]
    offsets.append(top.end_byte)

    def children(node: Node) -> list[Node]:
        return [
            child
            for child in node.named_children
            if offsets[bisect_left(offsets, child.start_byte)] < child.end_byte
        ]

    return children


def ancestors(node: Node) -> Iterator[Node]:
    """Yield the nodes from the parent up to the root."""
    while parent := node.parent:
        yield (node := parent)


def parts(node: Node) -> list[Node]:
    """Return the named children that are not comments."""
    return [child for child in node.named_children if child.type not in COMMENTS]


def field(node: Node, name: str) -> Node:
    """Return a child that the grammar requires."""
    child = node.child_by_field_name(name)
    assert child, f"{node.type} has no {name}"
    return child


def owner(node: Node) -> str:
    """Return `Class.Inner.method` for the outermost method around a node, or else its class."""
    names = []
    for outer in reversed([node, *ancestors(node)]):
        if outer.type in TYPES or outer.type in METHODS:
            names.append(text(field(outer, "name")))
        if outer.type in METHODS:
            break
    return ".".join(filter(None, names))


def _data(node: Node) -> bytes:
    if (data := node.text) is None:
        data = _texts[[node, *ancestors(node)][-1].id][node.start_byte : node.end_byte]
    return data


@lru_cache(maxsize=8)
def _root(data: bytes) -> Node | None:
    parsed = parse_fragment(data.decode(), languages()["java"], accept=_is_file_or_members)
    if parsed is None or parsed.has_error or not _is_file_or_members(parsed):
        return None
    top = parsed.unshifted_root()
    if parsed.shift:
        _texts[top.id] = data
    return top


def _is_file_or_members(parsed: Parsed) -> bool:
    """Return whether it is wrapped or has only declarations. The grammar takes statements too."""
    return parsed.shift > 0 or all(node.type in _TOP_LEVEL for node in parsed.root.named_children)
