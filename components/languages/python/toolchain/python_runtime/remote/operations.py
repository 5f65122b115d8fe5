"""What one process does to its own objects when the other asks."""

import copy
import importlib
import operator
import sys
from collections import UserList, UserString, deque
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import suppress
from itertools import islice
from types import SimpleNamespace
from typing import Any

_BINARY = (
    *("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "divmod", "pow"),
    *("lshift", "rshift", "and", "or", "xor"),
)
COMPARISONS = frozenset(f"__{name}__" for name in ("eq", "ne", "lt", "le", "gt", "ge"))
ARITHMETIC = frozenset(f"__{side}{name}__" for name in _BINARY for side in ("", "r", "i"))
#: These reduce an object to a number or a truth value, or may do so.
MEASURES = frozenset(
    f"__{name}__"
    for name in (
        *("abs", "neg", "pos", "invert", "round", "floor", "ceil", "trunc"),
        *("bool", "int", "index", "float", "complex", "len", "array"),
    )
)
#: The special methods that a proxy has if its object has them.
SPECIAL = frozenset(
    f"__{name}__"
    for name in (
        *("call", "iter", "next", "reversed", "enter", "exit", "hash", "contains", "fspath"),
        *("getitem", "setitem", "delitem", "missing", "bytes", "get", "set", "set_name"),
    )
).union(COMPARISONS, ARITHMETIC, MEASURES)
#: The only special attributes that cross. Others lead to a function's globals, or to raw memory.
DESCRIPTIVE = frozenset(
    f"__{name}__"
    for name in (
        *("name", "qualname", "module", "doc", "dict", "wrapped", "annotations", "slots"),
        *("members", "match_args", "version", "defaults", "kwdefaults"),
    )
)
_LONGEST_STAND_IN = 1_000_000


def is_special(name: str) -> bool:
    """Return whether an attribute is Python's own, and so stays in its process."""
    return name.startswith("__") and name.endswith("__") and name not in DESCRIPTIVE


def call(target: Any, arguments: tuple[Any, ...], keywords: tuple[Any, ...]) -> Any:
    """Call an object."""
    return target(*arguments, **dict(keywords))


def special(target: Any, name: str, *arguments: Any) -> Any:
    """Call a special method. One that says yes to anything at all counts as saying no."""
    if name not in SPECIAL:
        raise TypeError(f"{name} cannot be called from another process")
    method = getattr(type(target), name)
    answer = method(target, *arguments)
    if name in ("__eq__", "__contains__") and answer is True:
        return not _accepts_anything(method, target)
    return answer


def _accepts_anything(method: Any, target: Any) -> bool:
    with suppress(Exception):
        return method(target, object()) is True
    return False


def stand_in(target: Any) -> tuple[Any, ...]:
    """Return a plain value that the object says it equals, in a tuple, or else an empty tuple."""
    if not _accepts_anything(type(target).__eq__, target):
        for convert in _conversions(target):
            with suppress(Exception):
                value = convert(target)
                if type(value) is not type(target) and target == value:
                    return (value,)
    return ()


def _conversions(target: Any) -> Iterator[Callable[[Any], Any]]:
    for abstract, plain in ((Mapping, dict), (Set, set), (UserList, list), (UserString, str)):
        if isinstance(target, abstract):
            yield plain
    if hasattr(target, "numerator") and "fractions" in sys.modules:
        yield lambda value: sys.modules["fractions"].Fraction(value.numerator, value.denominator)
    yield from (operator.index, int, float, complex)
    if not isinstance(target, Iterator):
        for sequence in (list, tuple, set, deque):
            yield lambda value, build=sequence: build(islice(value, _LONGEST_STAND_IN))  # type: ignore[misc]
    yield str
    yield from _from_attributes(target)


def _from_attributes(target: Any) -> Iterator[Callable[[Any], Any]]:
    """Yield conversions to what an object holds: one attribute, all of them, or a ratio of two."""
    names = [*getattr(target, "__dict__", ()), *getattr(target, "__slots__", ())]
    attributes = {name: getattr(target, name, None) for name in names if name[:2] != "__"}
    parts: list[Any] = list(attributes.values())
    for value in (*parts, tuple(parts), parts, attributes):
        yield lambda _, value=value: value  # type: ignore[misc]
    if list(map(type, parts)) == [int, int]:
        yield lambda _: parts[0] // parts[1]
        yield lambda _: importlib.import_module("fractions").Fraction(*parts)
        yield lambda _: parts[0] / parts[1]
    if len(parts) == 2:
        yield lambda _: complex(*parts)


def parameters(target: Any) -> tuple[Any, ...]:
    """Return the name, kind, default and annotation of each parameter, and the return type."""
    import inspect

    signature = inspect.signature(target)
    rows = tuple(
        (
            parameter.name,
            int(parameter.kind),
            _given(parameter.default),
            _given(parameter.annotation),
        )
        for parameter in signature.parameters.values()
    )
    return rows, _given(signature.return_annotation)


def _given(value: Any) -> tuple[Any, ...]:
    return () if value is sys.modules["inspect"].Parameter.empty else (value,)


def signature_of(rows: tuple[Any, ...], returned: tuple[Any, ...]) -> Any:
    """Return the signature that `parameters` describes."""
    import inspect

    empty = inspect.Parameter.empty
    listed = [
        inspect.Parameter(name, kind, default=(*default, empty)[0], annotation=(*hint, empty)[0])
        for name, kind, default, hint in rows
    ]
    return inspect.Signature(listed, return_annotation=(*returned, empty)[0])


def outline(target: Any) -> SimpleNamespace:
    """Return what a function's code says of its parameters, without its constants."""
    code = target.__code__
    names = ("name", "argcount", "posonlyargcount", "kwonlyargcount", "varnames", "flags")
    return SimpleNamespace(**{f"co_{name}": getattr(code, f"co_{name}") for name in names})


OPERATIONS: dict[str, Callable[..., Any]] = {
    "call": call,
    "special": special,
    "convert": special,
    "stand_in": stand_in,
    "parameters": parameters,
    "outline": outline,
    "isinstance": lambda cls, value: isinstance(value, cls),
    "issubclass": lambda cls, other: issubclass(other, cls),
    "getitem": operator.getitem,
    "getattr": getattr,
    "setattr": setattr,
    "delattr": delattr,
    "repr": repr,
    "str": str,
    "format": format,
    "dir": dir,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
}
