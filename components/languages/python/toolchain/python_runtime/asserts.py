"""The helpers that rewritten assertions call, to show their values and to note that they ran."""

# ruff: noqa: TID251

import builtins
import operator
import sys
from _thread import get_ident
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

from .channel import SOLUTION, event_of
from .remote.link import raise_from_peer
from .remote.trusted import trusted
from .tampering import vetted
from .wildcards import tests_wildcard

#: Names that no program can spell, and so none can shadow by accident.
HOLDS, EXPLAIN, REACHED, IS_FAILURE = "@holds", "@explain", "@reached", "@is_failure"
#: Only tests that share a process with the solution call these.
VETTED = "@vetted"
WILDCARD = "@wildcard"
#: Only tests in a process of their own call this.
TRUSTED = "@trusted"
_LONGEST = 400
#: By the name of the operator's node: the test, and the words before the second value.
_TESTS: Mapping[str, tuple[Callable[..., Any], str]] = MappingProxyType(
    {
        "Eq": (operator.eq, ""),
        "NotEq": (operator.ne, "anything but "),
        "Lt": (operator.lt, "less than "),
        "LtE": (operator.le, "at most "),
        "Gt": (operator.gt, "more than "),
        "GtE": (operator.ge, "at least "),
        "Is": (operator.is_, "the very object "),
        "IsNot": (operator.is_not, "another object than "),
        "In": (lambda item, among: item in among, "it to be in "),
        "NotIn": (lambda item, among: item not in among, "it not to be in "),
        "True": (operator.truth, "a true value"),
        "False": (operator.not_, "a false value"),
    }
)
_last_failures: dict[int, tuple[str, tuple[Any, ...]]] = {}
#: Whether any assertion of the tests has run.
any_ran = False


def install() -> None:
    """Put the helpers among the built-ins."""
    calls = {HOLDS: _holds, EXPLAIN: _explain, REACHED: _reached, IS_FAILURE: _is_failure}
    vars(builtins).update(calls | {VETTED: vetted, WILDCARD: tests_wildcard, TRUSTED: trusted})


def forget() -> None:
    """Return to the state before any assertion ran."""
    global any_ran
    any_ran = False
    _last_failures.clear()


def _reached(value: Any) -> Any:
    global any_ran
    any_ran = True
    return value


def _is_failure() -> bool:
    """Return whether the current exception is from an assertion of the tests themselves."""
    _, error, trace = sys.exc_info()
    while trace:
        code = trace.tb_frame.f_code
        if code.co_filename == SOLUTION or code is raise_from_peer.__code__:
            return False
        trace = trace.tb_next
    return error is not None and event_of(error) == "failed"


def _holds(test: str, *values: Any) -> bool:
    global any_ran
    any_ran = True
    if _TESTS[test.removesuffix(" reversed")][0](*values):
        return True
    _last_failures[get_ident()] = test, values
    return False


def _explain(*remarks: object) -> str:
    test, values = _last_failures[get_ident()]
    if test.endswith(" reversed"):
        test, values = test.removesuffix(" reversed"), values[::-1]
    words = _TESTS[test][1]
    if test in ("Is", "IsNot") and (values[1] is None or isinstance(values[1], bool)):
        words = _TESTS["Eq" if test == "Is" else "NotEq"][1]
    got, *expected = map(_shown, values)
    return ": ".join([f"got {got}, expected {words}{''.join(expected)}", *map(str, remarks)])


def _shown(value: object) -> str:
    try:
        text = repr(value)
    except Exception:
        return f"<{type(value).__name__}>"
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "..."
