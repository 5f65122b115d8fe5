"""Queries that the rewrites of loops and switches share: labels, jumps, and names old and new."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count

from tree_sitter import Node

from codelantern.components.code.transform.source import Source
from codelantern.components.languages.java.transform.parsed import (
    HIDING_ESCAPE,
    children_holding,
    field,
    owner,
    parts,
    text,
    walk,
)

LOOPS = frozenset(f"{keyword}_statement" for keyword in ("for", "enhanced_for", "while", "do"))
#: How many loops, or switches, may lie around one that is rewritten. Each level takes a pass.
MAX_NESTING = 30
#: How deep in the tree it may lie. Finding a node's ancestors takes the square of that in time.
MAX_DEPTH = 400

_WORDS = {
    "continue": ("body", "step", "iteration", "pass", "round", "turn"),
    "break": ("choice", "dispatch", "selection", "branches", "cases", "decision"),
    "selector": ("selector", "selected", "chosen", "subject", "tested", "which"),
    "iterator": ("iterator", "iter", "it", "cursor", "walker", "remaining"),
    "array": ("items", "elements", "array", "values", "entries", "members"),
    "index": ("index", "position", "pos", "idx", "offset", "place"),
}


class Unsafe(Exception):
    """The site is left alone. The argument is the reason under which it is counted."""


class FreshNames:
    """Makes new names, none twice in a method. They depend on the method and not on offsets."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._given: defaultdict[str, set[str]] = defaultdict(set)

    def new(self, role: str, site: Node) -> str:
        """Return an unused name for a role, such as `iterator`, in the method around `site`."""
        method = owner(site)
        words = _WORDS[role]
        drawn = self._source.random("flow", role, method).sample(words, len(words))
        names = (f"{word}{number if number > 1 else ''}" for number in count(1) for word in drawn)
        given = self._given[method]
        name = next(name for name in names if not (name in given or self._source.is_taken(name)))
        given.add(name)
        return name


def nested(root: Node, kinds: frozenset[str]) -> Iterator[tuple[Node, int]]:
    """Yield these kinds of loop or switch in source order, each with the number around it.

    One that is too deep in the tree gets a number past MAX_NESTING.
    """
    keywords = {kind.removeprefix("enhanced_").partition("_")[0] for kind in kinds}
    children = children_holding(root, "|".join(rf"{word}\b" for word in keywords).encode())
    waiting = [(root, 0, 0)]
    while waiting:
        node, level, depth = waiting.pop()
        if node.type in kinds:
            yield node, level if depth <= MAX_DEPTH else MAX_NESTING + 1
            level += 1
        waiting += [(child, level, depth + 1) for child in reversed(children(node))]


def labels_on(statement: Node) -> list[Node]:
    """Return the labelled statements around a statement, from the outside in."""
    labels: list[Node] = []
    while (parent := statement.parent) and parent.type == "labeled_statement":
        labels.insert(0, statement := parent)
    return labels


def jumps(statement: Node, kind: str) -> list[Node]:
    """Return the `break`, `continue` or `yield` statements that target this one or its labels."""
    labels = {text(parts(labelled_statement)[0]) for labelled_statement in labels_on(statement)}
    catchers = {"break": LOOPS | {"switch_expression"}, "continue": LOOPS}.get(kind, frozenset())
    matching = []
    waiting = [(child, True) for child in statement.named_children]
    while waiting:
        node, direct = waiting.pop()
        if node.type == f"{kind}_statement":
            label = [] if kind == "yield" else parts(node)
            if text(label[0]) in labels if label else direct:
                matching.append(node)
        elif node.type.endswith(("statement", "block", "clause", "group", "rule")) or (
            node.type == "switch_expression" and is_statement(node)
        ):
            waiting += [
                (child, direct and node.type not in catchers) for child in node.named_children
            ]
    return matching


def is_statement(switch: Node) -> bool:
    """Return whether a switch is a statement. An expression has the same node type."""
    parent = switch.parent
    assert parent
    if parent.type == "expression_statement":
        return bool(parent.parent and parent.parent.type != "switch_rule")
    if parent.type in LOOPS:
        return field(parent, "body") == switch
    holders = ("block", "constructor_body", "group", "labeled_statement", "if_statement")
    return parent.type.endswith(holders)


def without_parentheses(expression: Node) -> Node:
    """Return an expression without the parentheses around it."""
    while expression.type == "parenthesized_expression":
        expression = parts(expression)[0]
    return expression


def without_plain_parentheses(expression: Node) -> Node:
    """Return an expression without its parentheses, but for those that hold a comment."""
    while expression.type == "parenthesized_expression" and expression.named_child_count == 1:
        expression = expression.named_children[0]
    return expression


def mentioned_names(*nodes: Node) -> set[str]:
    """Return the names in these nodes, but for those of methods and those after a dot."""
    names: set[str] = set()
    members: set[Node] = set()
    for node in chain.from_iterable(map(walk, nodes)):
        if node.type in ("field_access", "method_invocation"):
            members.add(field(node, "field" if node.type == "field_access" else "name"))
        elif node.type in ("identifier", "type_identifier") and node not in members:
            names.add(text(node))
    return names


def declared_names(*statements: Node) -> set[str]:
    """Return the names that these statements may bring into scope for those that follow."""
    names = set()
    for statement in statements:
        if statement.type.endswith("_declaration"):
            named = statement.children_by_field_name("declarator") or [statement]
            names |= {text(field(declarator, "name")) for declarator in named}
        else:
            names |= pattern_variables(statement)
    return names


def pattern_variables(node: Node) -> set[str]:
    """Return the variables of all patterns in a node."""
    if "instanceof" not in (written := text(node)) and "case" not in written:
        return set()
    return {
        text(last)
        for pattern in walk(node)
        if pattern.type in ("instanceof_expression", "type_pattern", "record_pattern_component")
        and (last := parts(pattern)[-1]).type == "identifier"
    }


def variables_in(node: Node) -> set[str]:
    """Return the names declared anywhere in a node, but for lambdas' untyped parameters."""
    named = (
        inner.child_by_field_name("name")
        for inner in walk(node)
        if inner.type != "method_invocation"
    )
    return {text(name) for name in named if name}


def refuse_escapes(site: Node) -> None:
    """Raise Unsafe if the site has a Unicode escape that may hide code."""
    if HIDING_ESCAPE.search(text(site)):
        raise Unsafe("unicode_escape")


def assigns(node: Node, name: str) -> bool:
    """Return whether anything in a node assigns, increments or decrements a name."""
    changes = (
        inner
        for inner in walk(node)
        if inner.type in ("assignment_expression", "update_expression")
    )
    return any(text(without_parentheses(parts(change)[0])) == name for change in changes)


def is_primary(expression: Node) -> bool:
    """Return whether a dot may follow it, and an operator come before it, without parentheses."""
    loose = ("binary", "unary", "update", "ternary", "cast", "assignment", "switch", "instanceof")
    return expression.type.removesuffix("_expression") not in loose
