"""Decides from the tests alone whether they must share a process with the solution.

Tests that only call the solution get a process of their own. Those that change or look into the
process that it runs in cannot. The solution has no say in this.

Most tests of benchmarks also use so little of Python that they cannot change their own process.
"""

import ast
import builtins
import math
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import CodeType

from codelantern.components.languages.python.toolchain.discovery import Definition
from codelantern.components.languages.python.toolchain.python_runtime.asserts import HOLDS

#: The packages beyond Python's own whose values can cross, or that only the tests use.
_PACKAGES = {"grading", "hypothesis", "numpy", "pytest"}
_SHARING_MODULES = {
    *("_thread", "asyncio", "concurrent", "multiprocessing", "signal", "threading"),
    *("builtins", "locale", "logging", "warnings"),
    *("ctypes", "dis", "doctest", "gc", "importlib", "pickle", "runpy", "tracemalloc", "weakref"),
    # These tell their objects by class or identity, so a proxy does not serve for one.
    *("ast", "email", "http", "xml"),
}
#: Functions, attributes and fixtures that act on the whole process, or look into an object.
_SHARING_NAMES = {
    *("assertLogs", "assertNoLogs", "assertWarns", "assertWarnsRegex", "__builtins__"),
    *("caplog", "capfd", "capfdbinary", "mocker", "monkeypatch", "recwarn"),
    *("__closure__", "__code__", "__defaults__", "__globals__", "__subclasses__"),
    *("__context__", "__suppress_context__", "__traceback__"),
}
#: The same, for names that mean this only beside a module.
_SHARING_MEMBERS = {
    "abc": {"issubclass"},
    "dataclasses": {"asdict", "astuple", "dataclass", "fields", "is_dataclass", "replace"},
    "decimal": {"getcontext", "localcontext", "setcontext"},
    "enum": {"Enum", "Flag", "IntEnum", "IntFlag", "StrEnum", "issubclass"},
    "inspect": {
        *("getmembers", "getsource", "getsourcelines"),
        *("isabstract", "iscoroutinefunction", "ismethod"),
    },
    "numpy": {"seed", "seterr"},
    "os": {"chdir", "dup2", "environ", "fork", "putenv"},
    "pytest": {"MonkeyPatch", "deprecated_call", "warns"},
    "sys": {"argv", "getrefcount", "modules", "setprofile", "settrace"},
    "time": {"process_time", "tzset"},
    "typing": {"get_type_hints"},
    "unittest": {"create_autospec", "patch"},
}
#: The solution's process is given these when the tests replace them.
_STREAMS = ("sys.stdin", "sys.stdout", "sys.stderr")
#: A proxy's class has special methods that the real one lacks.
_QUOTED_SPECIAL = re.compile(r"""["']__(?!main__)\w+__["']""")
#: Tests check a result with these, so its object must never answer them.
_CHECKING = (ast.Eq, ast.Sub, ast.BitXor, ast.Is, ast.IsNot, ast.In, ast.NotIn)
_COMPARING_METHODS = re.compile(r"assert(NotEqual|(Less|Greater)(Equal)?)")

#: All that tests which leave no trace may import, and all attributes that they may use. None leads
#: to a frame, a module, a file or any state that lasts, but for that of `random`, which is reset.
_TRACELESS_MODULES = {"copy", "math", "random", "solution", "string"}
_TRACELESS_ATTRIBUTES = {
    *(name for owner in (dict, float, int, list, math, set, str, tuple) for name in dir(owner)),
    *("choice", "choices", "randint", "random", "randrange", "sample", "shuffle", "uniform"),
    *("ascii_letters", "ascii_lowercase", "ascii_uppercase", "deepcopy", "digits"),
}
_TRACING_BUILT_INS = {
    *("breakpoint", "compile", "delattr", "dir", "eval", "exec", "getattr", "globals", "hasattr"),
    *("input", "locals", "open", "setattr", "vars"),
}
#: It finds the name of each attribute, or a comment before it, and other words too.
_ATTRIBUTE = re.compile(r"\.[\s\\]*(#|[^\W\d]\w*)")


@dataclass(frozen=True)
class Needs:
    """What tests need of the process that they run in."""

    #: Whether they do more than call the solution.
    is_intrusive: bool
    #: The top-level modules that they import, beyond Python's own and `_PACKAGES`.
    packages: frozenset[str]
    #: Whether they cannot change their process, so that it may run other tests afterwards.
    leaves_no_trace: bool

    def must_share(self, module: str) -> bool:
        """Return whether they share a process with a solution that they may import as `module`."""
        return self.is_intrusive or bool(self.packages - {"solution", module.partition(".")[0]})


def needs(source: str, statements: list[ast.stmt], names: set[str]) -> Needs:
    """Return the needs of tests with these statements, from every depth, and `used_names`."""
    #: The top-level module of each name that an import binds to a module or to a library's object.
    imported: dict[str, str] = {}
    modules = set()
    for statement in statements:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for name in statement.names:
                path = getattr(statement, "module", None) or name.name
                modules.add(module := path.partition(".")[0])
                if isinstance(statement, ast.Import) or _is_library(module):
                    imported[name.asname or name.name.partition(".")[0]] = module
    is_intrusive = bool(
        modules & _SHARING_MODULES
        or names & _SHARING_NAMES
        or any(
            module in modules | names and names & members
            for module, members in _SHARING_MEMBERS.items()
        )
        or any(isinstance(statement, ast.AsyncFunctionDef) for statement in statements)
        or _sets_attribute_of(statements, imported)
        or _derives_from_solution(statements, imported)
        or ("hasattr" in names and _QUOTED_SPECIAL.search(source))
        or _tests_operators(source, statements, imported, names)
    )
    packages = frozenset(name for name in modules if not _is_library(name))
    leaves_no_trace = (
        modules <= _TRACELESS_MODULES
        and names.isdisjoint(_TRACING_BUILT_INS)
        and not any(name.startswith("__") for name in names)
        and all(map(_is_traceless, statements))
        and not (_may_have_attributes(source, names) and _has_other_attributes(statements))
    )
    return Needs(is_intrusive, packages, leaves_no_trace)


def _is_traceless(statement: ast.stmt) -> bool:
    """Return whether a statement reads no attribute by other means than a dot, and has no class."""
    if isinstance(statement, ast.ImportFrom) and statement.module != "solution":
        return all(name.name in _TRACELESS_ATTRIBUTES for name in statement.names)
    return not isinstance(statement, ast.ClassDef | ast.Match)


def _may_have_attributes(source: str, names: set[str]) -> bool:
    """Return whether the tests' tree must be searched. Python may respell a name beyond ASCII."""
    return not source.isascii() or not {"#", *names}.isdisjoint(_ATTRIBUTE.findall(source))


def _has_other_attributes(statements: list[ast.stmt]) -> bool:
    """Return whether the statements set any attribute, or read one that is not listed."""
    return any(
        isinstance(node, ast.Attribute)
        and (node.attr not in _TRACELESS_ATTRIBUTES or not isinstance(node.ctx, ast.Load))
        for node in _nodes(statements)
    )


def _nodes(statements: list[ast.stmt]) -> Iterator[ast.AST]:
    """Yield each node once, given the statements from every depth."""
    waiting: list[ast.AST] = list(statements)
    while waiting:
        yield (node := waiting.pop())
        waiting += (part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.stmt))


def used_names(codes: Iterable[CodeType]) -> set[str]:
    """Return the globals, attributes, modules and parameters that code names, at every depth."""
    names: set[str] = set()
    for code in codes:
        names.update(code.co_names, code.co_varnames[: code.co_argcount])
        names |= used_names(inner for inner in code.co_consts if type(inner) is CodeType)
    return names


def _is_library(module: str) -> bool:
    return module in sys.stdlib_module_names or module in _PACKAGES


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _called(node: ast.expr) -> ast.expr:
    return node.func if isinstance(node, ast.Call) else node


def _targets(statement: ast.stmt) -> Iterator[ast.expr]:
    """Yield the attributes and items that a statement sets."""
    targets: list[ast.expr] = []
    if isinstance(statement, ast.Assign | ast.Delete):
        targets = statement.targets
    elif isinstance(statement, ast.AugAssign):
        targets = [statement.target]
    elif isinstance(statement, ast.Expr):
        call = statement.value
        if isinstance(call, ast.Call) and _root(call.func) == "setattr":
            yield from call.args[:1]
    for target in targets:
        parts = target.elts if isinstance(target, ast.Tuple) else [target]
        yield from (part for part in parts if not isinstance(part, ast.Name))


def _sets_attribute_of(statements: list[ast.stmt], imported: dict[str, str]) -> bool:
    return any(
        _root(target) in imported and ast.unparse(target) not in _STREAMS
        for statement in statements
        for target in _targets(statement)
    )


def _derives_from_solution(statements: list[ast.stmt], imported: dict[str, str]) -> bool:
    classes = [statement for statement in statements if isinstance(statement, ast.ClassDef)]
    if not classes:
        return False
    known = {statement.name for statement in statements if isinstance(statement, Definition)}
    known.update(name for name, module in imported.items() if _is_library(module))
    known.update(vars(builtins), sys.stdlib_module_names, ["", "TestCase"])
    return any(
        _root(base) not in known
        for node in classes
        for base in (
            *node.bases,
            *map(_called, node.decorator_list),
            *(keyword.value for keyword in node.keywords),
        )
    )


def _tests_operators(
    source: str, statements: list[ast.stmt], imported: dict[str, str], names: set[str]
) -> bool:
    """Return whether tests try an operator of the solution's class on a literal.

    That is `Vector(1) * 0.5` or `Vector(1) != "a"`, which a proxy would answer in the class's
    place. A class is told by its capital, which some of MBPP's functions have too.
    """
    classes = {name for name in names if name[:1].isupper()}.difference(vars(builtins))
    classes -= {name for name, module in imported.items() if _is_library(module)}
    classes -= {statement.name for statement in statements if isinstance(statement, Definition)}
    if not any(re.search(rf"{name}[\s\\)]*\(", source) for name in classes):
        return False

    def is_new(node: ast.expr) -> bool:
        match node:
            case ast.Call(ast.Name(name)):
                return name in classes
        return False

    variables = {
        ast.unparse(statement.targets[0])
        for statement in statements
        if isinstance(statement, ast.Assign) and is_new(statement.value)
    }

    def is_instance(node: ast.expr) -> bool:
        is_variable = isinstance(node, ast.Name | ast.Attribute) and ast.unparse(node) in variables
        return is_variable or is_new(node)

    return any(
        any(map(is_instance, pair)) and any(map(_is_literal, pair))
        for pair in _operands(statements)
    )


def _is_literal(node: ast.expr) -> bool:
    if isinstance(node, ast.UnaryOp):
        return _is_literal(node.operand)
    return isinstance(node, ast.Constant | ast.Tuple | ast.List | ast.Set | ast.Dict)


def _operands(statements: list[ast.stmt]) -> Iterator[list[ast.expr]]:
    """Yield the two sides of each operator, but for those that a separate process can answer."""
    for node in _nodes(statements):
        match node:
            case ast.BinOp(_, ast.Mult(), ast.Constant(int())):
                pass
            case ast.BinOp(ast.Constant(int()), ast.Mult()):
                pass
            case (
                ast.BinOp(left, operator, right)
                | ast.AugAssign(left, operator, right)
                | ast.Compare(left, [operator], [right])
            ) if not isinstance(operator, _CHECKING):
                yield [left, right]
            case ast.Call(ast.Attribute(_, name), arguments) if _COMPARING_METHODS.fullmatch(name):
                yield arguments[:2]
            case ast.Call(ast.Name(name), [ast.Constant(kind), left, right]) if name == HOLDS:
                if kind in ("NotEq", "Lt", "LtE", "Gt", "GtE"):  # A rewritten `assert`.
                    yield [left, right]
