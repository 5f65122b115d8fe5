"""The subtrees and the data flow that CodeBLEU compares. Nothing recurses on a tree's depth.

Data flow comes from the query file, whose captures `@flow.target` and `@flow.source` mark the two
sides of each assignment.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from itertools import repeat

from tree_sitter import Node, Query, QueryCursor

from codelantern.components.code.fragments import parse_source
from codelantern.components.code.languages import Language
from codelantern.components.code.trees import is_comment

#: A variable, how it gets its value, and from what. Names are numbered as they first take part.
Flow = tuple[int, str, tuple[int, ...]]


@dataclass(frozen=True)
class Structure:
    """What CodeBLEU reads from one source."""

    #: The source with its comments and docstrings blanked.
    code: str
    #: Hashes, which hold only within this process.
    subtrees: list[int]
    #: Empty if the language's query file does not mark assignments.
    flows: Counter[Flow]


def structure(source: str, language: Language) -> Structure | None:
    """Return a source's structure, or None if it is too deep to parse."""
    if not (parsed := parse_source(source, language)):
        return None
    subtrees, documentation = _subtrees(parsed.root)
    code = bytearray(parsed.data)
    for node in documentation:
        code[node.start_byte : node.end_byte] = b" " * (node.end_byte - node.start_byte)
    flows = Counter[Flow]()
    if assignments := language.family_query("flow"):
        strings = QueryCursor(language.query).captures(parsed.root).get("string", ())
        leaves = partial(_leaves, strings=set(strings), documentation=set(documentation))
        flows = _flows(parsed.root, assignments, leaves)
    return Structure(code.decode(errors="replace"), subtrees, flows)


def _subtrees(root: Node) -> tuple[list[int], list[Node]]:
    """Return the shape under each node that has children: its types, without names or operators.

    Also return the documentation, which is left out: comments, and statements that are a string.
    """
    documentation = []
    # In pre-order: the type, the parent's number, and whether it counts as a subtree.
    nodes: list[tuple[str, int, bool]] = []
    waiting = [(root, -1)]
    while waiting:
        node, parent = waiting.pop()
        kind = node.type
        count = node.child_count
        is_lone = kind == "expression_statement" and count == 1
        if is_comment(kind) or (is_lone and node.children[0].type == "string"):
            documentation.append(node)
            continue
        if count:
            waiting += zip(reversed(node.named_children), repeat(len(nodes)))
        nodes.append((kind, parent, count > 0 or parent < 0))
    subtrees = []
    below: defaultdict[int, list[int]] = defaultdict(list)
    for number in reversed(range(len(nodes))):
        kind, parent, counts = nodes[number]
        shape = hash((kind, *below.pop(number, ())))
        below[parent].append(shape)
        if counts:
            subtrees.append(shape)
    return subtrees, documentation


def _leaves(root: Node, strings: Collection[Node], documentation: Collection[Node]) -> list[Node]:
    """Return the names and literals under a node. A string is one leaf."""
    leaves = []
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node in documentation or node.is_missing:
            continue
        if not node.child_count or node in strings or node.type == "char_literal":
            leaves.append(node)
        else:
            waiting += reversed(node.named_children)
    return leaves


def _flows(
    root: Node, assignments: Query, leaves_of: Callable[[Node], list[Node]]
) -> Counter[Flow]:
    """Return the edges from what a name is set from to that name, and from a name to its uses."""
    computed_from: dict[int, list[Node]] = {}
    for target, source in _assignments(root, assignments):
        sources = leaves_of(source)
        for leaf in leaves_of(target):
            if leaf.type.endswith("identifier"):
                computed_from[leaf.id] = sources
    leaves = leaves_of(root)
    uses = Counter(leaf.text for leaf in leaves if leaf.type == "identifier")
    distinct_sources = {id(sources): sources for sources in computed_from.values()}.values()
    feeding = {leaf.id for sources in distinct_sources for leaf in sources}
    numbers: dict[bytes | None, int] = {}
    flows = Counter[Flow]()
    seen = set[bytes | None]()
    for leaf in leaves:
        text = leaf.text
        if leaf.id in computed_from:
            how = "computed"
            origins = [source.text for source in computed_from[leaf.id]]
        elif leaf.id in feeding or uses.get(text, 0) > 1:
            how = "comes"
            origins = [text] if text in seen and text in uses else []
        else:
            continue
        seen.add(text)
        numbered = [numbers.setdefault(name, len(numbers)) for name in dict.fromkeys(origins)]
        flows[numbers.setdefault(text, len(numbers)), how, tuple(numbered)] += 1
    return flows


def _assignments(root: Node, query: Query) -> list[tuple[Node, Node]]:
    """Return each target with its source, outer targets first. `a, b = c, d` gives two."""
    pairs: list[tuple[Node, Node]] = []
    for _, captures in QueryCursor(query).matches(root):
        sides = captures.get("flow.target", ()), captures.get("flow.source", ())
        for target, source in zip(*sides, strict=False):
            are_lists = target.type.endswith("_list") and source.type.endswith("_list")
            if are_lists and target.named_child_count == source.named_child_count:
                pairs += zip(target.named_children, source.named_children, strict=True)
            else:
                pairs.append((target, source))
    return sorted(pairs, key=lambda pair: (pair[0].start_byte, -pair[0].end_byte))
