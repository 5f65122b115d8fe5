"""Turns a Python program into steps for a job. It is parsed and compiled here, and never run."""

import __future__

import ast
import builtins
import re
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from types import CodeType
from typing import Any, NamedTuple, cast

from codelantern.components.code.toolchain import Plan, Sources, Unreadable
from codelantern.components.languages.python.source_tree import source_tree
from codelantern.components.languages.python.toolchain.discovery import (
    assertion_calls,
    called_with_arguments,
    definitions,
    discover,
    make_imports_absolute,
    must_assert,
    swallowing,
    walk,
)
from codelantern.components.languages.python.toolchain.pytest_planning import needs_pytest
from codelantern.components.languages.python.toolchain.python_runtime.asserts import (
    EXPLAIN,
    HOLDS,
    IS_FAILURE,
    REACHED,
)
from codelantern.components.languages.python.toolchain.python_runtime.channel import SOLUTION, TESTS
from codelantern.components.languages.python.toolchain.python_runtime.job import Step
from codelantern.components.languages.python.toolchain.python_runtime.namespace import LISTING
from codelantern.components.languages.python.toolchain.python_runtime.portable import Portable, pack
from codelantern.components.languages.python.toolchain.routing import Needs, needs, used_names
from codelantern.components.languages.python.toolchain.separate_process import (
    looks_at_identity,
    trust_instances,
)
from codelantern.components.languages.python.toolchain.shared_process import usage, vet_comparisons

#: Neither the warnings filter nor, in some releases, the parser is safe between threads.
_PARSING = threading.Lock()
_LOAD = ast.Load()
#: The fields of a sandbox's `Program` that only Python heeds.
_OPTIONS = (
    *("module", "without", "shuffle", "trace", "data"),
    *("stdio", "stdio_seconds", "stop_at_failure"),
)
#: Of one test, which bounds what a program that never loads can add to a report.
_MOST_SETS = 10_000
#: The job prepares for these only if the tests use them.
_SPECIAL_NAMES = ("StopIteration", "seed", "setrecursionlimit", *sorted(LISTING))
_DOTTED = re.compile(r"(?<![\w.])([^\W\d]\w*+)\.([^\W\d]\w*)")
_DEFINED = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)


class _Tests(NamedTuple):
    """Compiled tests, which serve every solution."""

    plan: Plan
    needs: Needs


def plan(program: Sources, is_portable: bool = False) -> Plan:
    """Compile a program, and list its expected tests.

    A portable plan is for another version of Python, whose job does the compiling.
    """
    options = {name: value for name in _OPTIONS if (value := getattr(program, name, None))}
    stdio = options.get("stdio", ())
    text = "" if stdio else program.tests.removeprefix("\ufeff")
    tests, needed = _plan_tests(text, False, is_portable)
    if is_shared := needed.must_share(options.get("module", "")):
        tests, _ = _plan_tests(text, True, is_portable)
    source = program.solution.removeprefix("\ufeff")
    names = (*tests.tests, *(f"stdio_{number + 1}" for number in range(len(stdio))))
    without = set(options.get("without", ()))
    names = tuple(name for name in names if without.isdisjoint((name, name.partition("[")[0])))
    with _reading(SOLUTION, names):
        code = _solution_code(source, bool(stdio), is_portable)
        under_test = _under_test(getattr(program, "entry_point", ""), source, text)
    details = tests.details | options | {"source": source, "code": code, "under_test": under_test}
    details["is_separate"] = not is_shared
    is_usual = not (options or details["special_names"] or "least" in details)
    details["leaves_no_trace"] = is_usual and needed.leaves_no_trace
    return Plan(names, details, tests.statements)


def _solution_code(source: str, is_script: bool, is_portable: bool) -> CodeType | Portable:
    """Compile a solution. A script may also be the body of a function, as in LiveCodeBench."""
    if is_portable and not (is_script and source_tree(source)):
        return pack(source, SOLUTION)
    chosen: str | ast.Module = source
    try:
        code = compile(source, SOLUTION, "exec", dont_inherit=True, optimize=0)
    except SyntaxError:  # A script may have a `return`, or a `nonlocal` for a top-level variable.
        if not is_script:
            raise
        chosen = _as_function(ast.parse(source, SOLUTION).body)
        code = compile(chosen, SOLUTION, "exec", dont_inherit=True, optimize=0)
    return pack(chosen, SOLUTION) if is_portable else code


def _as_function(body: list[ast.stmt]) -> ast.Module:
    imports = [node for node in body if isinstance(node, ast.Import | ast.ImportFrom)]
    wrapper = ast.parse("def script(): pass\nscript()")
    cast(ast.FunctionDef, wrapper.body[0]).body += [node for node in body if node not in imports]
    return ast.Module([*imports, *wrapper.body], [])


def _under_test(entry_point: str, solution: str, tests: str) -> tuple[str, ...]:
    """Return the names of the solution that come before built-ins and modules.

    With no entry point, those are its functions and classes if the tests call nothing else of it.
    """
    if entry_point:
        return tuple(re.findall(r"\w+", entry_point)[:1])
    defined = _DEFINED.findall(solution)
    if vars(builtins).keys().isdisjoint(defined):
        return ()
    tree = ast.parse(tests)
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    bound = {node.id for node in nodes if isinstance(node.ctx, ast.Store)}
    bound.update(node.arg for node in ast.walk(tree) if isinstance(node, ast.arg))
    bound.update(definitions(tree.body), vars(builtins), sys.stdlib_module_names)
    for node in walk(tree.body, into_definitions=True):
        if isinstance(node, ast.Import | ast.ImportFrom) and "solution" not in ast.unparse(node):
            bound.update(name.asname or name.name for name in node.names)
    return () if any(node.id not in bound for node in nodes) else tuple(defined)


@lru_cache(maxsize=256)
def _plan_tests(source: str, is_shared: bool, is_portable: bool) -> _Tests:
    with _reading(TESTS):
        module = ast.parse(source, TESTS).body
        make_imports_absolute(module)
        every = list(walk(module, into_definitions=True))
        details = _pytest_details(module) if needs_pytest(source, module) else {}
        if is_shared:
            details["usage"] = usage(module)
        else:
            trust_instances(source, module)
        needs_identity = looks_at_identity(source, module)
        compiled, codes = _compile(module, every, is_shared, is_portable)
    cases = compiled.details.pop("cases")
    if "helpers" in details:
        details["least"] = cases
    compiled.details.update(details, functions=[name for name in cases if "." not in name])
    names = used_names(codes)
    special = [name for name in _SPECIAL_NAMES if name in names]
    if any(isinstance(node, ast.ImportFrom) and node.names[0].name == "*" for node in module):
        special.append("*")
    if needs_identity:
        special.append("is")
    compiled.details["special_names"] = tuple(special)
    compiled.details["dotted"] = {
        name: attribute for name, attribute in _DOTTED.findall(source) if attribute in names
    }
    return _Tests(compiled, needs(source, every, names))


def _pytest_details(module: list[ast.stmt]) -> dict[str, Any]:
    """Return what pytest's job needs to tell the tests from what is only named like one."""
    imports = [node for node in walk(module) if isinstance(node, ast.ImportFrom)]
    return {
        "helpers": tuple(sorted(called_with_arguments(module))),
        "imported": tuple(name.asname or name.name for node in imports for name in node.names),
    }


@contextmanager
def _reading(file: str, tests: tuple[str, ...] = ()) -> Iterator[None]:
    try:
        with _PARSING, warnings.catch_warnings(action="ignore"):
            yield
    except SyntaxError as error:
        message = f"{error.msg} ({file}, line {error.lineno or 1})"
    except ValueError as error:
        message = f"{error} ({file})"
    except (RecursionError, MemoryError):
        message = f"too deeply nested ({file})"
    else:
        return
    raise Unreadable(message, tests, in_tests=file == TESTS)


def _compile(
    module: list[ast.stmt], every: list[ast.stmt], is_shared: bool, is_portable: bool
) -> tuple[Plan, list[CodeType]]:
    """Return the tests' plan, and their code as this Python compiles it."""
    statements, cases = discover(module)
    job: dict[str, Any] = {"cases": cases, "must_assert": must_assert(every)}
    for handler, hides_errors in list(swallowing(every)):
        _reraise(handler, hides_errors)
    spans = []
    for statement in every:
        if isinstance(statement, ast.Assert):
            _rewrite(statement)
        elif job["must_assert"]:
            _count_assertions(statement)
        end = statement.end_lineno or statement.lineno
        if body := getattr(statement, "body", None):
            end = max(statement.lineno, body[0].lineno - 1)
        spans.append((statement.lineno, end))
    steps: list[Step] = []
    codes = []
    numbers = count(1)
    flags = 0
    for statement, is_test in statements:
        if is_shared:
            vet_comparisons(statement)
        alone = ast.Module([statement], [])
        code = compile(alone, TESTS, "exec", flags, dont_inherit=True, optimize=0)
        flags |= code.co_flags & __future__.annotations.compiler_flag
        name = f"assert_{next(numbers)}" if is_test else ""
        codes.append(code)
        step = pack(alone, TESTS, flags) if is_portable else code
        steps.append((step, name, tuple(definitions([statement]))))
    names = [*(name for _, name, _ in steps if name), *_placeholders(cases)]
    return Plan(tuple(names), job | {"steps": steps}, spans), codes


def _placeholders(cases: dict[str, int]) -> Iterator[str]:
    """Yield a name for each set of parameters, to stand until pytest has collected its own."""
    for name, sets in cases.items():
        if sets == 1:
            yield name
        else:
            yield from (f"{name}[#{number + 1}]" for number in range(min(sets, _MOST_SETS)))


def _reraise(handler: ast.ExceptHandler, always: bool) -> None:
    """Start the handler with `if @is_failure(): raise`, or with `if True: raise`."""
    test = ast.Constant(True) if always else ast.Call(ast.Name(IS_FAILURE, _LOAD), [], [])
    guard = ast.copy_location(ast.If(test, [ast.Raise()], []), handler)
    handler.body.insert(0, ast.fix_missing_locations(guard))


def _count_assertions(statement: ast.stmt) -> None:
    """Rewrite `self.assertTrue(a)` as `@reached(self.assertTrue(a))`."""
    for site in assertion_calls(statement):
        field = "value" if isinstance(site, ast.Expr) else "context_expr"
        call = getattr(site, field)
        name = ast.copy_location(ast.Name(REACHED, _LOAD), call)
        setattr(site, field, ast.copy_location(ast.Call(name, [call], []), call))


def _rewrite(statement: ast.Assert) -> None:
    """Rewrite `assert a == b, remark` as `assert @holds("Eq", a, b), @explain(remark)`."""
    test = statement.test
    match test:  # `assert (a == b, "remark")` would always hold.
        case ast.Tuple([inner, ast.Constant(str()) | ast.JoinedStr() as remark]):
            test, statement.msg = inner, remark
    if isinstance(test, ast.Compare) and len(test.ops) == 1:
        kind, values = type(test.ops[0]).__name__, [test.left, *test.comparators]
        if kind == "Eq" and _is_expected(values[0]) and not _is_expected(values[1]):
            kind += " reversed"
    elif isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        kind, values = "False", [test.operand]
    else:
        kind, values = "True", [test]
    line = statement.lineno
    place: dict[str, Any] = {"lineno": line, "col_offset": 0, "end_lineno": line}
    arguments = [ast.Constant(kind, **place), *values]
    statement.test = ast.Call(ast.Name(HOLDS, _LOAD, **place), arguments, [], **place)
    remarks = [statement.msg] if statement.msg else []
    statement.msg = ast.Call(ast.Name(EXPLAIN, _LOAD, **place), remarks, [], **place)


def _is_expected(node: ast.expr) -> bool:
    """Return whether a value is written out, or is named as the one to expect."""
    if isinstance(node, ast.Name):
        return node.id.startswith("expected")
    if isinstance(node, ast.UnaryOp):
        return _is_expected(node.operand)
    if isinstance(node, ast.List | ast.Tuple | ast.Set):
        return all(map(_is_expected, node.elts))
    return isinstance(node, ast.Constant | ast.Dict)
