"""Turns objects into JSON's values for the other process, and back.

None, booleans, floats, texts and most integers stand for themselves. Anything else is a list that
starts with a tag. Decoding on the tests' side builds only plain data and proxies: it looks up no
function by name, and no class but those of `values`.

An immutable value is copied each time, unless its identity matters. It then has a twin: one lasting
copy on the other side, for which a number stands in later messages.
"""

# ruff: noqa: TID251

import importlib
import math
import sys
from abc import ABCMeta
from contextlib import suppress
from functools import reduce
from operator import ne
from types import (
    BuiltinFunctionType,
    CodeType,
    FrameType,
    FunctionType,
    MethodDescriptorType,
    ModuleType,
    TracebackType,
)
from typing import Any

from . import containers, proxies, values
from .containers import ATOMS, BY_CLASS, BY_NAME, Kind
from .proxies import IMMUTABLE, Peer, is_mirror
from .sharing import SharedContainers

#: The name of the tests' module.
TESTS_MODULE = "tests"
_LARGE = 1 << 2000
_NOT_INTEGERS = ATOMS - {int}
_SINGLETONS = frozenset({type(None), bool})
#: Tuples that are nested more deeply are sent one by one, since JSON's depth is limited.
_DEEPEST = 16
_NUMBERS = frozenset({int, bool})
#: These would show the tests' variables and constants. The solution gets None instead.
_REVEALING = (FrameType, CodeType)
_NAMED = (FunctionType, BuiltinFunctionType, MethodDescriptorType, type)


class Encoded:
    """A value that has been encoded already."""

    def __init__(self, form: Any) -> None:
        self.form = form


class Codec:
    """One side's tables of the objects that have crossed."""

    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self.shared = SharedContainers(0)
        #: Objects of this side by their numbers, and proxies by the other side's numbers.
        self._exported: list[Any] = []
        self._imported: dict[int, Any] = {}
        #: By the id of each of those, the form that refers to it.
        self._references: dict[int, tuple[str, int]] = {}
        #: Values that have a twin by their numbers, and those numbers by their ids.
        self._twins: dict[int, Any] = {}
        self._twin_numbers: dict[int, int] = {}
        #: Whether every immutable value gets a twin, for tests that look at identity.
        self.keeps_identity = False
        self._depth = 0
        self._is_copying = False
        self._function: Any = proxies.function_mirror(peer)

    @property
    def has_exported(self) -> bool:
        """Whether anything encoded so far was no plain data."""
        return bool(self._exported)

    def is_exported(self, value: Any) -> bool:
        """Return whether the other side was given a proxy for this object."""
        return self._references.get(id(value), ("",))[0] == "mine"

    def copy(self, value: Any) -> Encoded:
        """Encode a value now, with containers that are not kept in step."""
        self._is_copying = True
        try:
            return Encoded(self.encode(value))
        finally:
            self._is_copying = False

    def encode(self, value: Any) -> Any:
        """Return what stands for a value. The items of shared containers travel apart."""
        cls = type(value)
        if cls in _NOT_INTEGERS or (cls is int and -_LARGE < value < _LARGE):
            # A container finds NaN by its identity alone.
            return self._twin(value, value) if self.keeps_identity or value != value else value
        if self._twins and not self._is_copying and id(value) in self._twin_numbers:
            return ["twin", self._twin_numbers[id(value)]]
        if cls is tuple:
            return self._encode_tuple(value)
        if kind := BY_CLASS.get(cls):
            return self._encode_container(value, kind)
        if cls is Encoded:
            return value.form
        reference = self._references.get(id(value))
        # A library's class goes by its name, even if it has been described for an instance.
        if self._peer.is_guarded and (not reference or cls is type or cls is ABCMeta):
            if cls in _REVEALING or _holds_tests(value):
                return None
            if cls is TracebackType:
                return ["traceback"]
            if name := _importable_name(value):
                return ["import", *name]
        if reference:
            return reference
        if cls is FunctionType:
            return ["function", self._export(value)]
        if issubclass(cls, type):
            return self._encode_class(value)
        if recipe := values.recipe_name(cls):
            form = ["value", recipe, self.encode_all(values.RECIPES[recipe][0](value))]
            return self._twin(value, form) if self.keeps_identity else form
        if kind := containers.library_kind(value):
            return self._encode_container(value, kind)
        return self._encode_object(value)

    def encode_all(self, items: Any) -> Any:
        """Encode a list's or tuple's items. One of atoms needs no work."""
        classes = set(map(type, items))
        if self.keeps_identity and not self._is_copying:
            return list(map(self.encode, items))
        if classes <= _NOT_INTEGERS and not (float in classes and any(map(ne, items, items))):
            return items
        if classes <= _NUMBERS and min(items) > -_LARGE and max(items) < _LARGE:
            return items
        return list(map(self.encode, items))

    def _encode_tuple(self, items: tuple[Any, ...]) -> Any:
        if self._depth >= _DEEPEST and not self._is_copying:
            return self._encode_nested(items)
        self._depth += 1
        try:
            form = ["tuple", self.encode_all(items)]
        finally:
            self._depth -= 1
        return self._twin(items, form) if self.keeps_identity else form

    def _encode_nested(self, outermost: tuple[Any, ...]) -> Any:
        """Encode tuples from the innermost out, so that each refers to twins and holds no other."""
        depth = self._depth
        self._depth = 0
        forms = []
        waiting = [outermost]
        while waiting:
            items = waiting[-1]
            if not self._is_new_tuple(items):
                waiting.pop()
            elif inner := list(filter(self._is_new_tuple, tuple.__iter__(items))):
                waiting += inner
            elif type(items) is tuple:
                forms.append(self._twin(items, ["tuple", self.encode_all(items)]))
            else:
                forms.append(self.encode(items))
        self._depth = depth
        return ["last", forms]

    def _is_new_tuple(self, value: Any) -> bool:
        is_known = id(value) in self._twin_numbers or id(value) in self._references
        return issubclass(type(value), tuple) and not is_known

    def _twin(self, value: Any, form: Any) -> Any:
        """Return the form that gives a value a twin, or that refers to the one that it has."""
        is_small = type(value) is int and -5 <= value <= 256  # Python has one of each.
        if self._is_copying or is_small or type(value) in _SINGLETONS:
            return form
        if value is math.nan:
            return ["nan"]
        if id(value) in self._twin_numbers:
            return ["twin", self._twin_numbers[id(value)]]
        # One side gives out the even numbers, and the other the odd ones.
        number = 2 * len(self._twins) + self._peer.is_guarded
        self._remember_twin(number, value)
        return ["new_twin", number, form]

    def _remember_twin(self, number: int, value: Any) -> Any:
        if number in self._twins:
            raise ValueError("a twin's number is taken")
        self._twins[number] = value
        self._twin_numbers[id(value)] = number
        return value

    def _encode_container(self, container: Any, kind: Kind) -> list[Any]:
        settings = kind.settings(container)
        settings = settings and self.encode_all(settings)
        if self._is_copying:
            return ["copy", kind.name, settings, self.encode_all(kind.read(container))]
        return ["shared", kind.name, settings, self.shared.share(container, kind)]

    def _export(self, value: Any) -> int:
        number = len(self._exported)
        self._exported.append(value)
        self._references[id(value)] = ("mine", number)
        return number

    def _encode_class(self, cls: type) -> Any:
        if reference := self._references.get(id(cls)):
            return reference
        name = values.name_of(cls)
        if values.plain_class(name) is cls:
            return ["plain", name]
        module = str(cls.__module__)
        if values.error_class(module, cls.__name__) is cls:
            return ["error", module, cls.__name__]
        bases = [self._encode_class(base) for base in cls.__bases__]
        doc = cls.__doc__ if type(cls.__doc__) is str else None
        return ["class", self._export(cls), module, cls.__name__, doc, bases, proxies.members(cls)]

    def _encode_object(self, value: Any) -> list[Any]:
        cls = self._encode_class(type(value))
        plain = proxies.plain_base(type(value))
        state = None
        if plain in IMMUTABLE:
            state = self.encode(IMMUTABLE[plain](value))
        elif plain in BY_CLASS:
            state = self.shared.share(value, BY_CLASS[plain])
        elif plain is not object:
            # OSError keeps its file's name out of `args`.
            arguments = OSError.__reduce__(value)[1] if isinstance(value, OSError) else value.args
            # A group cannot be built from a shared list, which is filled later.
            if plain.__name__.endswith("ExceptionGroup"):
                arguments = (value.message, value.exceptions)
            attributes = tuple(vars(value).items()) if cls[0] == "error" else ()
            state = self.encode((tuple(arguments), attributes, value.__cause__))
        return ["object", cls, state, self._export(value)]

    def decode(self, form: Any) -> Any:
        """Return the value that a form stands for. A malformed one raises any exception."""
        if type(form) is not list:
            return form
        return _DECODERS[form[0]](self, *form[1:])

    def decode_all(self, forms: list[Any]) -> list[Any]:
        """Decode the items of a container."""
        if type(forms) is not list:
            raise TypeError("items must be a list")
        return list(map(self.decode, forms)) if list in map(type, forms) else forms

    def _import(self, number: int, proxy: Any) -> Any:
        if number in self._imported:
            raise ValueError("an object's number is taken")
        self._imported[number] = proxy
        self._references[id(proxy)] = ("yours", number)
        return proxy

    def _decode_tuple(self, items: list[Any]) -> Any:
        return tuple(self.decode_all(items))

    def _decode_last(self, forms: list[Any]) -> Any:
        return self.decode_all(forms)[-1]

    def _decode_new_twin(self, number: int, form: Any) -> Any:
        value = self.decode(form)
        is_nan = type(value) is float and math.isnan(value)  # JSON's decoder has only one.
        return self._remember_twin(number, float("nan") if is_nan else value)

    def _decode_twin(self, number: int) -> Any:
        return self._twins[number]

    def _decode_nan(self) -> Any:
        return math.nan

    def _decode_traceback(self) -> Any:
        """Return a traceback of this process, in place of one that would show the tests' frames."""
        frame = sys._getframe()
        return TracebackType(None, frame, frame.f_lasti, frame.f_lineno)

    def _decode_shared(self, name: str, settings: list[Any], number: int) -> Any:
        arguments = self.decode_all(settings)
        if (container := self.shared.get(number)) is not None:
            return container
        return self.shared.adopt(number, BY_NAME[name].create(*arguments), BY_NAME[name])

    def _decode_copy(self, name: str, settings: list[Any], items: list[Any]) -> Any:
        if name == "list":
            return self.decode_all(items)
        container = BY_NAME[name].create(*self.decode_all(settings))
        BY_NAME[name].fill(container, self.decode_all(items))
        return container

    def _decode_value(self, name: str, parts: list[Any]) -> Any:
        return values.RECIPES[name][1](values.plain_class(name), *self.decode_all(parts))

    def _decode_mine(self, number: int) -> Any:
        return self._imported[number]

    def _decode_yours(self, number: int) -> Any:
        return self._exported[number]

    def _decode_function(self, number: int) -> Any:
        return self._import(number, object.__new__(self._function))

    def _decode_plain(self, name: str) -> Any:
        return values.plain_class(name)

    def _decode_error(self, module: str, name: str) -> Any:
        return values.error_class(module, name)

    def _decode_import(self, module: str, name: str) -> Any:
        if self._peer.is_guarded:
            raise ValueError("the solution cannot name the tests' code")
        return reduce(getattr, name.split(".") if name else (), importlib.import_module(module))

    def _decode_class(
        self, number: int, module: str, name: str, doc: Any, bases: list[Any], members: list[str]
    ) -> Any:
        # A base of the tests' own would lend the solution its methods, and their globals.
        if self._peer.is_guarded and any(base[0] == "yours" for base in bases):
            raise TypeError("a class of the tests cannot be derived from")
        known = [base for base in self.decode_all(bases) if _can_be_base(base)]
        cls = proxies.mirror(self._peer, str(module), name, doc and str(doc), tuple(known), members)
        return self._import(number, cls)

    def _decode_object(self, class_form: list[Any], state_form: Any, number: int) -> Any:
        cls = self.decode(class_form)
        state = self.decode(state_form)
        if class_form[0] == "error":
            return self._import(number, _real_error(cls, *state))
        if cls is object:
            return self._import(number, object())
        if not is_mirror(cls):
            raise TypeError("an object must be of a mirrored class")
        plain = cls.__plain__
        if plain in IMMUTABLE:
            proxy = plain.__new__(cls, state)
        elif plain in BY_CLASS:
            proxy = self.shared.adopt(state, plain.__new__(cls), BY_CLASS[plain])
        elif plain is object:
            proxy = object.__new__(cls)
        else:
            proxy = plain.__new__(cls, *state[0])
            proxy.__cause__ = state[2]
        return self._import(number, proxy)


_DECODERS = {
    name.removeprefix("_decode_"): method
    for name, method in vars(Codec).items()
    if name.startswith("_decode_")
}


def _can_be_base(cls: Any) -> bool:
    """Return whether a mirror derives from a class that the real one derives from."""
    return is_mirror(cls) or cls in IMMUTABLE or cls in BY_CLASS or issubclass(cls, BaseException)


def _real_error(
    cls: Any, arguments: tuple[Any, ...], attributes: tuple[Any, ...], cause: Any
) -> BaseException:
    """Rebuild an exception of the library. Its constructor may not take its `args`."""
    error: BaseException = cls.__new__(cls, *arguments)
    if cls.__module__ == "builtins":
        with suppress(TypeError):
            cls.__init__(error, *arguments)
    vars(error).update((name, value) for name, value in attributes if not hasattr(cls, name))
    error.__cause__ = cause
    return error


def _holds_tests(value: Any) -> bool:
    """Return whether a value is a test class or its instance, as a descriptor would be given."""
    cls = value if issubclass(type(value), type) else type(value)
    return cls.__module__ == TESTS_MODULE and any(
        name.startswith("test") and type(member) is FunctionType
        for base in cls.__mro__
        for name, member in vars(base).items()
    )


def _importable_name(value: Any) -> tuple[str, str] | None:
    """Return the module and name of a library's function, class or module."""
    if type(value) is ModuleType:
        return value.__name__, ""
    if not issubclass(type(value), _NAMED):
        return None
    module = getattr(getattr(value, "__objclass__", value), "__module__", None)
    if module in (TESTS_MODULE, "__main__") or module not in sys.modules:
        return None
    with suppress(AttributeError):
        if reduce(getattr, value.__qualname__.split("."), sys.modules[module]) is value:
            return module, value.__qualname__
    return None
