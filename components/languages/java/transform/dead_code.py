"""Dead code: an `if` that never runs, once in each block and at most three times in a function.

It goes before a statement, which Java requires to be reachable, or into a block that has none, and
never before `super()` or `this()`. It touches only a new variable of its own and names no type
that could be hidden. Lambdas and inner classes count towards the function that holds them. An
occurrence is one of a function's min(3, blocks) places.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from random import Random

from tree_sitter import Node

from codelantern.components.code.transform.source import APPLIED, Edit, Source, Tally
from codelantern.components.languages.java.transform.parsed import (
    COMMENTS,
    children_holding,
    owner,
    parts,
    root,
    walk,
)
from codelantern.components.languages.java.transform.scopes import FUNCTIONS

MAX_PLACES = 3

_CONDITIONS = ("false", "false", "false", "0 > 1", "1 < 0", "1 == 0")
_NAMES = ("attempts", "pending", "skipped", "retries", "spare", "margin", "extra", "checked")
_BODIES = (
    ("int {name} = {number};",),
    ("int {name} = 0;", "{name}++;"),
    ("long {name} = 0L;", "{name} += {number};"),
    ("double {name} = {number}.0;", "{name} /= 2;"),
    ("boolean {name} = true;",),
    ("int[] {name} = new int[{number}];",),
)


def rewrite(source: Source, tally: Tally) -> Source:
    """Add dead code to up to three blocks of each function."""
    edits = []
    for function in _functions(root(source)):
        name = owner(function)
        nodes = walk(function, holding=rb"\{")
        blocks = [node for node in nodes if node.type in ("block", "constructor_body")]
        keyed = zip(_keys(block.parent or block for block in blocks), blocks, strict=True)
        drawn = [(source.random(name, "dead_code", key), key, block) for key, block in keyed]
        for random, key, block in sorted(drawn, key=lambda draw: draw[0].random())[:MAX_PLACES]:
            places = _places(block)
            place = places[0]
            if len(places) > 1:
                ranks = [source.random(name, key, each).random() for each in _keys(places)]
                place = places[ranks.index(min(ranks))]
            edits.append(_insertion(source, block, place, *_dead_statement(source, random)))
            tally[APPLIED] += 1
    return source.edited(edits)


def _functions(top: Node) -> Iterator[Node]:
    """Yield the outermost functions that may have a block."""
    children = children_holding(top, rb"\{")
    waiting = [top]
    while waiting:
        if (node := waiting.pop()).type in FUNCTIONS:
            yield node
        else:
            waiting += children(node)


def _keys(nodes: Iterable[Node]) -> Iterator[str]:
    """Yield a key for each node, which stays the same when a fix adds or drops another type."""
    seen = Counter[str]()
    for node in nodes:
        seen[node.type] += 1
        yield f"{node.type} {seen[node.type]}"


def _places(block: Node) -> list[Node]:
    """Return the nodes of a block before which dead code may stand."""
    statements = parts(block)
    calls = [
        at
        for at, statement in enumerate(statements)
        if statement.type == "explicit_constructor_invocation"
    ]
    return statements[max(calls, default=-1) + 1 :] or [block.children[-1]]


def _dead_statement(source: Source, random: Random) -> tuple[str, list[str]]:
    """Return the header of a dead `if`, and the lines of its body."""
    condition = random.choice(_CONDITIONS)
    body = random.choice(_BODIES)
    number = random.randint(1, 9)
    words = random.sample(_NAMES, len(_NAMES))
    names = (f"{word}{suffix if suffix > 1 else ''}" for suffix in count(1) for word in words)
    name = next(name for name in names if not source.is_taken(name))
    return f"if ({condition}) {{", [line.format(name=name, number=number) for line in body]


def _insertion(source: Source, block: Node, place: Node, head: str, body: list[str]) -> Edit:
    """Return the edit that puts a dead `if` before `place`, laid out like the code around it."""
    closing = place.type == "}"
    # Comments stay with the statement below them.
    while not closing and (above := place.prev_sibling) and above.type in COMMENTS:
        if _indent(source, above) is None:
            break
        place = above
    at = place.start_byte
    if (indent := _indent(source, place)) is None:
        space = "" if source.data[at - 1 : at].isspace() else " "
        return Edit(at, at, (space + " ".join([head, *body, "} "]),))
    at -= len(indent)
    step = indent.removeprefix(_indent(source, block.children[-1]) or "")
    if not step or _indent(source, block.children[-1]) is None:
        step = "\t" if "\t" in indent else "    "
    indent += step if closing else ""
    lines = [head, *(step + line for line in body), "}"]
    return Edit(at, at, ("".join(f"{indent}{line}\n" for line in lines),))


def _indent(source: Source, node: Node) -> str | None:
    """Return a node's indentation, or None unless it is the first on its line."""
    before = source.data[source.data.rfind(b"\n", 0, node.start_byte) + 1 : node.start_byte]
    return None if before.strip() else before.decode()
