"""Double negation: `if (c)` becomes `if (!(!(c)))`. An occurrence is an `if` statement.

Java carries constants, definite assignment and the scope of a pattern's variables through `!`, and
unboxes a Boolean there just as `if` does. Only the inference of a generic method's result differs.
"""

from functools import lru_cache

from tree_sitter import Node

from codelantern.components.code.transform.source import APPLIED, Edit, Source, Tally
from codelantern.components.languages.java.transform.parsed import field, parts, root, text, walk


def rewrite(source: Source, tally: Tally) -> Source:
    """Negate the condition of each `if` twice."""
    top = root(source)
    edits = []
    for node in walk(top, holding=rb"if\b"):
        if node.type != "if_statement":
            continue
        condition = field(node, "condition")
        if may_be_inferred(condition, top):
            tally["inferred_type"] += 1
            continue
        tally[APPLIED] += 1
        [inner] = parts(condition)
        edits += [
            Edit(inner.start_byte, inner.start_byte, ("!(!(",)),
            Edit(inner.end_byte, inner.end_byte, ("))",)),
        ]
    return source.edited(edits)


@lru_cache(maxsize=1)
def _generic_methods(top: Node) -> set[str]:
    """Return the names of the file's methods whose result type is inferred at each call."""
    nodes = walk(top, holding=b"<")
    return {text(field(node, "name")) for node in nodes if _returns_any_type(node)}


def _returns_any_type(node: Node) -> bool:
    """Return whether it is like `<T> T get()`: a Boolean as a condition, an Object after `!`."""
    if node.type != "method_declaration":
        return False
    type_parameters = node.child_by_field_name("type_parameters")
    if type_parameters is None:
        return False
    return text(field(node, "type")) in map(text, walk(type_parameters))


def may_be_inferred(condition: Node, top: Node) -> bool:
    """Return whether a `!` before the condition could change its type. `top` is the tree's root."""
    while condition.type == "parenthesized_expression":
        [condition] = parts(condition)
    if condition.type not in ("method_invocation", "ternary_expression", "switch_expression"):
        return False
    nodes = [condition] if condition.type == "method_invocation" else walk(condition)
    called = {text(field(node, "name")) for node in nodes if node.type == "method_invocation"}
    return not called.isdisjoint(_generic_methods(top))
