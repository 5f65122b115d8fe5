"""Prepares tests that run apart from the solution, where they ask more than plain values of it."""

import ast
import builtins
import re
import sys
from collections.abc import Iterator

from codelantern.components.languages.python.toolchain.discovery import Definition
from codelantern.components.languages.python.toolchain.python_runtime.asserts import TRUSTED
from codelantern.components.languages.python.toolchain.python_runtime.remote.containers import (
    BY_CLASS,
)
from codelantern.components.languages.python.toolchain.python_runtime.remote.proxies import (
    IMMUTABLE,
)

_IDENTITY_CALL = re.compile(r"\b(?:assertIs|assertIsNot|id|is_|is_not)\(|\(id,")
# These match wherever the syntax is, and elsewhere too. They spare most tests a walk of their tree.
_IS = re.compile(r"\bis\b(?! +(?:not +)?(?:None|True|False)\b)")
_CLASS_USE = re.compile(r"(?<=\.)[^\W\d]\w*|[iI]s[iI]nstance")
#: Tests that use one of these may well expect a built-in value.
_PLAIN_ATTRIBUTES = {name for cls in (*IMMUTABLE, *BY_CLASS) for name in dir(cls)}


def looks_at_identity(source: str, module: list[ast.stmt]) -> bool:
    """Return whether tests, with their assertions still as written, can tell a value's copies."""
    if _IDENTITY_CALL.search(source):
        return True
    return bool(_IS.search(source)) and any(
        isinstance(operator, ast.Is | ast.IsNot)
        and not (isinstance(right, ast.Constant) and type(right.value) in (bool, type(None)))
        for node in ast.walk(ast.Module(module, []))
        if isinstance(node, ast.Compare)
        for operator, right in zip(node.ops, node.comparators, strict=True)
    )


def trust_instances(source: str, module: list[ast.stmt]) -> None:
    """Rewrite `Version("1") == "1.0"` as `@trusted(Version("1")) == "1.0"`, and so for `in`.

    That is only for what the tests plainly take for an object of the solution's own: they use an
    attribute of it that no built-in value has, or give its class to `isinstance`. A capital alone
    shows nothing, since some of MBPP's functions have one. For `==` it is needed as well.
    """
    if set(_CLASS_USE.findall(source)) <= _PLAIN_ATTRIBUTES:
        return
    nodes = list(ast.walk(ast.Module(module, [])))
    makers = _Makers(nodes)
    evident = {makers.of(node) for node in _used_as_objects(nodes)} - {""}

    def wrapped(node: ast.expr, needs_capital: bool) -> ast.expr:
        maker = makers.of(node)
        if maker not in evident or (needs_capital and not maker[0].isupper()):
            return node
        name = ast.copy_location(ast.Name(TRUSTED, ast.Load()), node)
        return ast.copy_location(ast.Call(name, [node], []), node)

    def compared(left: ast.expr, right: ast.expr) -> tuple[ast.expr, ast.expr]:
        if makers.of(left) or isinstance(left, ast.Call):  # Such as `approx`, which is asked first.
            return wrapped(left, True), right
        return left, wrapped(right, True)

    for node in nodes if evident else ():
        match node:
            case ast.Compare(left, [ast.Eq()], [right]):
                node.left, node.comparators[0] = compared(left, right)
            case ast.Compare(_, [ast.In() | ast.NotIn()], [right]):
                node.comparators = [wrapped(right, False)]
            case ast.Call(ast.Attribute(_, "assertEqual"), [left, right, *_]):
                node.args[:2] = compared(left, right)
            case ast.Call(ast.Attribute(_, "assertIn" | "assertNotIn"), [_, right, *_]):
                node.args[1] = wrapped(right, False)


def _used_as_objects(nodes: list[ast.AST]) -> Iterator[ast.expr]:
    for node in nodes:
        match node:
            case ast.Attribute(value, name) if name not in _PLAIN_ATTRIBUTES:
                yield value
            case ast.Call(
                ast.Name("isinstance") | ast.Attribute(_, "assertIsInstance"),
                [_, ast.Name() as cls, *_],
            ):
                yield ast.Call(cls, [], [])


class _Makers:
    """Tells which function or class of the solution an expression's value comes straight from."""

    def __init__(self, nodes: list[ast.AST]) -> None:
        self._of_tests = {*vars(builtins), *sys.stdlib_module_names}
        #: What each variable is assigned, with None for any other way of binding it.
        self._assigned: dict[str, list[ast.expr | None]] = {}
        values = {
            target: node.value
            for node in nodes
            if isinstance(node, ast.Assign)
            for target in node.targets
        }
        for node in nodes:
            if isinstance(node, Definition):
                self._of_tests.add(node.name)
            elif isinstance(node, ast.arg):
                self._assigned.setdefault(node.arg, []).append(None)
            elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
                self._assigned.setdefault(ast.unparse(node), []).append(values.get(node))

    def of(self, node: ast.expr) -> str:
        """Return that name, or "" if there is none or it is not always the same."""
        values: list[ast.expr | None] = [node]
        if isinstance(node, ast.Name) or (
            isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)
        ):
            values = self._assigned.get(ast.unparse(node), [])
        names = set(map(self._called, values))
        return names.pop() if len(names) == 1 else ""

    def _called(self, node: ast.expr | None) -> str:
        match node:
            case ast.Call(ast.Name(name)) if name not in self._of_tests:
                return "" if name in self._assigned else name
        return ""
