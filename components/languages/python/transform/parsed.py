"""A whole file or a lone method as a syntax tree, with offsets into the text's bytes."""

import ast
import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache
from typing import Any

from codelantern.components.code.languages import languages
from codelantern.components.code.transform.source import Span
from codelantern.components.languages.python.source_tree import source_tree, statements

#: Levels of the tree. The standard library prints a tree by recursion, which must fit the stack.
MAX_DEPTH = 200
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
LOOPS = (ast.For, ast.AsyncFor, ast.While)
Function = ast.FunctionDef | ast.AsyncFunctionDef
Loop = ast.For | ast.AsyncFor | ast.While
_INDENTED = re.compile(r"(?:[ \t\f]*(?:#.*)?\n)*+[ \t]")
_NO_CHILDREN = ("ctx", "id", "attr", "arg", "kind", "type_comment")
#: A node on one line has at most a level for each of its bytes, and these many more.
_SPARE_LEVELS = 10


def children(node: ast.AST) -> list[ast.AST]:
    """Return a node's children, less contexts such as `Load`, which nodes share."""
    nodes: list[ast.AST] = []
    for name in _child_fields(node._fields):
        value = getattr(node, name, None)
        if isinstance(value, ast.AST):
            nodes.append(value)
        elif value and isinstance(value, list):
            nodes += [element for element in value if isinstance(element, ast.AST)]
    return nodes


@cache
def _child_fields(fields: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in fields if name not in _NO_CHILDREN)


def walk(*roots: ast.AST, into: Callable[[ast.AST], list[ast.AST]] = children) -> Iterator[ast.AST]:
    """Yield each node before its children, without recursion."""
    stack = list(reversed(roots))
    while stack:
        yield (node := stack.pop())
        stack += reversed(into(node))


def constant(test: ast.expr) -> bool | None:
    """Return the truth of a condition that is a literal or compares two integers, else None."""
    negated = False
    while isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        test = test.operand
        negated = not negated
    match test:
        case ast.Constant(value):
            return bool(value) != negated
        case ast.Compare(ast.Constant(int(left)), [op], [ast.Constant(int(right))]):
            results = {ast.Lt: left < right, ast.Gt: left > right, ast.Eq: left == right}
            return results[type(op)] != negated if type(op) in results else None
    return None


def is_dead(node: ast.AST) -> bool:
    """Return whether this is a statement of which no part ever runs."""
    return isinstance(node, ast.If | ast.While) and not node.orelse and constant(node.test) is False


def jumps(block: list[ast.stmt]) -> set[type]:
    """Return which of `Break` and `Continue` can leave this block."""

    def into(node: ast.AST) -> list[ast.AST]:
        if is_dead(node) or isinstance(node, ast.expr):
            return []
        return list(node.orelse) if isinstance(node, LOOPS) else children(node)

    return {type(node) for node in walk(*block, into=into)} & {ast.Break, ast.Continue}


def tree_of(text: str) -> ast.Module | None:
    """Return a new tree, or None if the text is not Python or is deeper than `MAX_DEPTH`."""
    if (tree := source_tree(text)) is None:
        return None
    level: list[ast.AST] = [tree]
    for levels_left in range(MAX_DEPTH, 0, -1):
        large = [node for node in level if not _is_short(node, levels_left - _SPARE_LEVELS)]
        if not (level := [child for node in large for child in children(node)]):
            return tree
    return None


def _is_short(node: Any, width: int) -> bool:
    """Return whether a node lies on one line, in at most this many bytes."""
    if getattr(node, "decorator_list", None):  # They lie outside its span.
        return False
    is_on_one_line = getattr(node, "lineno", 0) == getattr(node, "end_lineno", -1)
    return is_on_one_line and 0 < node.end_col_offset - node.col_offset <= width


class Parsed:
    """A text and its tree. An indented text is read as the body of a class with an empty name."""

    def __init__(self, text: str) -> None:
        self.indented = bool(_INDENTED.match(text))
        opener = languages()["python"].wrappers[0].opener if self.indented else ""
        tree = tree_of(opener + text)
        if tree is None or (self.indented and len(tree.body) > 1):
            raise SyntaxError("The text is not Python, or is nested too deeply.")
        self.tree = tree
        self.data = text.encode()
        # By line number, from 1. The wrapper's line starts where the text does.
        self._starts = [0] * (2 + opener.count("\n"))
        self._starts += [match.end() for match in re.finditer(b"\n", self.data)]
        if self.indented and isinstance(wrapper := tree.body[0], ast.ClassDef):
            wrapper.name = ""

    @cached_property
    def statements(self) -> list[ast.AST]:
        """Every statement and clause, in the order of the source."""
        return statements(self.tree)

    def span(self, node: Any) -> Span:
        """Return a node's bytes, without parentheses around it. Not reliable inside an f-string."""
        start = self._starts[node.lineno]
        end = self._starts[node.end_lineno]
        return Span(start + node.col_offset, end + node.end_col_offset)


@lru_cache(maxsize=2)
def parse(text: str) -> Parsed:
    """Parse a text, or raise SyntaxError. The tree is cached, and must not be changed."""
    return Parsed(text)


def parses(text: str) -> bool:
    """Return whether it is a whole file or a lone method, within `MAX_DEPTH` and with no CR."""
    try:
        parse(text)
    except SyntaxError:
        return False
    return "\r" not in text
