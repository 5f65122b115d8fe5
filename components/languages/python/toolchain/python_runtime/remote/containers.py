"""The mutable containers that cross between the processes, and how to read and fill each."""

# ruff: noqa: TID251

import importlib
import sys
from collections import (
    ChainMap,
    Counter,
    OrderedDict,
    UserDict,
    UserList,
    UserString,
    defaultdict,
    deque,
)
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import permutations
from operator import is_
from types import SimpleNamespace
from typing import Any, NamedTuple

from .values import NUMPY_KINDS, name_of, numpy_type

ATOMS = frozenset({type(None), bool, int, float, str})
#: A set of up to this many members is filled in every order, to find one that keeps theirs.
_FEW_MEMBERS = 5
_SMALLEST_TABLE = 8
#: The bytes that a set takes for one slot of its hash table.
_SLOT_BYTES = 2 * tuple.__itemsize__


class Kind(NamedTuple):
    """How to copy one type of container. None of these calls a method of a subclass."""

    name: str
    #: Makes an empty one from the `settings` of another.
    create: Callable[..., Any]
    read: Callable[[Any], list[Any]]
    fill: Callable[[Any, list[Any]], object]
    settings: Callable[[Any], tuple[Any, ...]] = lambda _: ()
    #: Whether `read` makes new objects, whose identity says nothing.
    is_packed: bool = False


def _interleaved(keys: Any, values: Any, count: int) -> list[Any]:
    """Return each key followed by its value, so that a new pair moves no other."""
    items: list[Any] = [None] * (2 * count)
    items[::2] = keys
    items[1::2] = values
    return items


def _read_dict(mapping: Any) -> list[Any]:
    return _interleaved(dict.keys(mapping), dict.values(mapping), dict.__len__(mapping))


def _pairs(items: list[Any]) -> Iterator[tuple[Any, Any]]:
    return zip(items[::2], items[1::2], strict=True)


def _fill_dict(mapping: Any, items: list[Any]) -> None:
    dict.clear(mapping)
    dict.update(mapping, _pairs(items))


def _read_ordered(mapping: Any) -> list[Any]:
    keys = list(OrderedDict.__iter__(mapping))
    return _interleaved(keys, [dict.__getitem__(mapping, key) for key in keys], len(keys))


def _fill_ordered(mapping: Any, items: list[Any]) -> None:
    OrderedDict.clear(mapping)
    for key, value in _pairs(items):
        OrderedDict.__setitem__(mapping, key, value)


def _read_set(members: Any) -> list[Any]:
    """Return a set's members, and then the size of its hash table, which decides their order."""
    return [*set.__iter__(members), _table_bits(members)]


def _table_bits(members: Any) -> int:
    slots = (set.__sizeof__(members) - type(members).__basicsize__) // _SLOT_BYTES
    return max(slots, _SMALLEST_TABLE).bit_length() - 1


def _fill_set(members: Any, items: list[Any]) -> None:
    """Fill a set so that it iterates in the items' order, unless collisions prevent that."""
    *wanted, bits = items
    orders = permutations(wanted) if len(wanted) <= _FEW_MEMBERS else (wanted, wanted[::-1])
    for order in orders:
        set.clear(members)
        set.update(members, order)
        if _table_bits(members) != bits and not all(map(is_, set.__iter__(members), wanted)):
            _reserve(members, bits)
            set.update(members, order)
        if all(map(is_, set.__iter__(members), wanted)):
            return


class _Obstacle:
    """A key that no set accepts beside another one."""

    def __hash__(self) -> int:
        return -2

    def __eq__(self, other: object) -> bool:
        raise LookupError


def _reserve(members: Any, bits: int) -> None:
    """Empty a set, and give it a table of 2**bits slots.

    A set makes room for all of a dict's keys before it adds the first, which here fails.
    """
    set.clear(members)
    set.add(members, first := _Obstacle())
    with suppress(LookupError):
        set.update(members, dict.fromkeys([_Obstacle(), *range((1 << bits) // 4)]))
    set.discard(members, first)


def _fill_deque(queue: Any, items: list[Any]) -> None:
    deque.clear(queue)
    deque.extend(queue, items)


def _fill_array(array: Any, items: list[Any]) -> None:
    del array[:]
    array.frombytes(items[0])


def _create_numpy(description: str, shape: tuple[int, ...]) -> Any:
    dtype = object if description == "|O" else numpy_type(description)
    return importlib.import_module("numpy").zeros(shape, dtype)


def _fill_numpy(array: Any, items: list[Any]) -> None:
    array[...] = sys.modules["numpy"].ndarray(array.shape, numpy_type(array.dtype.str), items[0])


def _fill_objects(array: Any, items: list[Any]) -> None:
    for index, item in enumerate(items):
        array[sys.modules["numpy"].unravel_index(index, array.shape)] = item


def _numpy_settings(array: Any) -> tuple[Any, ...]:
    return array.dtype.str, array.shape


_ALL = slice(None)
BY_CLASS: dict[type, Kind] = {
    list: Kind(
        "list", list, list.copy, lambda target, items: list.__setitem__(target, _ALL, items)
    ),
    dict: Kind("dict", dict, _read_dict, _fill_dict),
    set: Kind("set", set, _read_set, _fill_set),
    Counter: Kind("Counter", Counter, _read_dict, _fill_dict),
    OrderedDict: Kind("OrderedDict", OrderedDict, _read_ordered, _fill_ordered),
    defaultdict: Kind(
        "defaultdict", defaultdict, _read_dict, _fill_dict, lambda value: (value.default_factory,)
    ),
    deque: Kind(
        "deque",
        deque,
        lambda queue: list(deque.__iter__(queue)),
        _fill_deque,
        lambda queue: ((), queue.maxlen),
    ),
    bytearray: Kind(
        "bytearray",
        bytearray,
        lambda data: [bytes(memoryview(data))],
        lambda data, items: bytearray.__setitem__(data, _ALL, items[0]),
        is_packed=True,
    ),
}


def _wrapper(cls: Any, attribute: str) -> Kind:
    """Return the kind of a class that wraps one attribute. Another could hide a method."""
    return Kind(
        cls.__name__,
        lambda: cls.__new__(cls),
        lambda value: [getattr(value, attribute)],
        lambda value, items: setattr(value, attribute, items[0]),
    )


_WRAPPERS = {
    "collections.ChainMap": _wrapper(ChainMap, "maps"),
    **{name_of(cls): _wrapper(cls, "data") for cls in (UserDict, UserList, UserString)},
    "types.SimpleNamespace": Kind(
        "SimpleNamespace",
        SimpleNamespace,
        lambda space: _read_dict(vars(space)),
        lambda space, items: _fill_dict(vars(space), items),
    ),
}
_ARRAY = Kind(
    "array",
    lambda code: importlib.import_module("array").array(code),
    lambda array: [array.tobytes()],
    _fill_array,
    lambda array: (array.typecode,),
    is_packed=True,
)
_NUMPY = Kind(
    "ndarray", _create_numpy, lambda array: [array.tobytes()], _fill_numpy, _numpy_settings, True
)
_OBJECTS = Kind(
    "objects", _create_numpy, lambda array: list(array.flat), _fill_objects, _numpy_settings
)
BY_NAME = {
    kind.name: kind for kind in (*BY_CLASS.values(), *_WRAPPERS.values(), _ARRAY, _NUMPY, _OBJECTS)
}


def library_kind(value: Any) -> Kind | None:
    """Return the kind of a container that is not in `BY_CLASS`, or None for any other object."""
    name = name_of(type(value))
    if name == "numpy.ndarray":
        if value.dtype.kind == "O":
            return _OBJECTS
        return _NUMPY if value.dtype.kind in NUMPY_KINDS else None
    return _ARRAY if name == "array.array" else _WRAPPERS.get(name)
