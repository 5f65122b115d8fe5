"""Stand-ins for the other process's objects and classes, and the rules for their operators.

A proxy's class mirrors the real one: its name, its bases and its special methods. If that derives
from a built-in such as `int` or `list`, the proxy is one too, and holds a copy of the value.

On the tests' side, an object of the solution never answers for a value of the tests:
- A comparison uses the object's plain value, which it gave without seeing the other side. That
  value, and the number that it converts to, stay the same until the tests do something else.
- Arithmetic may only give another such object, and the tests cannot measure that one. So
  `Vector(1, 2) * 3 == Vector(3, 6)` can hold, and `abs(answer - 0.5) < 1e-6` cannot be faked.
  A class that the tests asked for by name is free with an integer, but for `-` and `^`.
  Any other class is asked for those two only with a number.
- `in` is answered by iterating, unless the tests asked for the object's class by name. An object
  with no iterator is asked about an integer, which gains it no more than returning a `range` would.
- A subclass of a built-in does not answer a question, such as `startswith`, with its own method.

`trusted` has the exception, for tests that are about a class. Each refusal leaves a note, which is
added to the message if the test then fails.
"""

# ruff: noqa: TID251

import operator
import re
import sys
from abc import ABCMeta
from collections import abc, defaultdict
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType, GeneratorType, MethodType
from typing import Any

from .containers import BY_CLASS
from .operations import ARITHMETIC, COMPARISONS, MEASURES, SPECIAL, is_special, signature_of

#: How to get the plain value of an instance of a subclass.
IMMUTABLE: dict[type, Callable[[Any], Any]] = {
    int: int.__int__,
    float: float.__float__,
    complex: complex.__pos__,
    str: str.__str__,
    bytes: lambda value: bytes(memoryview(value)),
    tuple: lambda value: tuple(tuple.__iter__(value)),
    frozenset: lambda value: frozenset(frozenset.__iter__(value)),
}
#: The abstract collections that `isinstance` cannot tell by their methods.
_ABSTRACT: dict[str, Any] = {
    prefix + name: getattr(abc, prefix + name)
    for name in ("Mapping", "Sequence", "Set")
    for prefix in ("", "Mutable")
}
_SCALARS = (int, float, complex, str, bytes)
#: With these, tests measure how far a result is from what they expect.
_DIFFERENCES = {f"__{side}{name}__" for side in ("", "r", "i") for name in ("sub", "xor")}
#: An object that contains all of a type's decoys is taken to say yes to anything.
_NUMBER_DECOYS = (10**18 + 3, 10**18 + 4, -(10**18) - 9, -(10**18) - 14)
_TEXT_DECOYS = ("\0decoy", "~" * 61)
_CONVERSIONS = ("__int__", "__index__", "__float__", "__complex__")
_SET_TESTS = ("issubset", "issuperset", "isdisjoint")
#: `isinstance` takes a proxy for one of these, of which no subclass can be made.
_IMITATED = {
    cls.__name__: cls
    for cls in (
        *(FunctionType, GeneratorType, map, filter, zip, enumerate, re.Match),
        *(property, classmethod, staticmethod),
    )
}


class Peer:
    """The other process, as its proxies see it."""

    def __init__(self, request: Callable[..., Any]) -> None:
        self.request = request
        self.is_guarded = False
        #: The classes that the tests asked for by name.
        self.named: list[type] = []
        #: The ids of the proxies that came of arithmetic with a value of the tests.
        self.derived: set[int] = set()
        #: What an object was not allowed to answer, since the last call.
        self.refusal = ""
        #: The first answer to each conversion, since the tests last did anything else.
        self.conversions: dict[tuple[Any, ...], Any] = {}

    def convert(self, operation: str, proxy: Any, *method: str) -> Any:
        """Return an object's value, which may not differ from one use to the next."""
        # The request tells whether the tests have changed a container, which the object may hold.
        answer = self.request(operation, proxy, *method)
        return self.conversions.setdefault((id(proxy), *method), answer)

    def has_named(self, cls: type) -> bool:
        """Return whether the tests asked by name for a class, or for one of its bases."""
        return any(base is named for base in cls.__mro__ for named in self.named)


class Mirror(type):
    """The class of a proxy, which is itself a proxy for the real class."""

    __peer__: Peer
    #: The built-in that it derives from, or `object`.
    __plain__: Any
    #: That built-in's attributes which the proxy answers itself.
    __local__: frozenset[str]
    #: Those of them that the real class overrides.
    __overridden__: frozenset[str]
    #: Whether the real class decides what its instances are, as a `Protocol` does.
    __is_abstract__: bool

    def __call__(cls, /, *arguments: Any, **keywords: Any) -> Any:
        return cls.__peer__.request("call", cls, arguments, tuple(keywords.items()))

    def __getattr__(cls, name: str) -> Any:
        if is_special(name):
            raise AttributeError(name)
        return cls.__peer__.request("getattr", cls, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        cls.__peer__.request("setattr", cls, name, value)

    def __instancecheck__(cls, value: Any) -> bool:
        return type.__instancecheck__(cls, value) or (
            cls.__is_abstract__ and cls.__peer__.request("isinstance", cls, value) is True
        )

    def __subclasscheck__(cls, other: type) -> bool:
        return type.__subclasscheck__(cls, other) or (
            cls.__is_abstract__ and cls.__peer__.request("issubclass", cls, other) is True
        )

    def __bool__(cls) -> bool:
        return True

    # An enum's class is also a collection.
    def __iter__(cls) -> Any:
        return cls.__peer__.request("special", cls, "__iter__")

    def __len__(cls) -> Any:
        return cls.__peer__.request("special", cls, "__len__")

    def __getitem__(cls, key: Any) -> Any:
        return cls.__peer__.request("getitem", cls, key)


def is_mirror(value: Any) -> bool:
    """Return whether a value stands for a class in the other process."""
    return type(value) is Mirror


def is_proxy(value: Any) -> bool:
    """Return whether a value stands for an instance in the other process."""
    return type(type(value)) is Mirror


def plain_base(cls: type) -> Any:
    """Return the nearest built-in value, container or exception that a class derives from."""
    for base in cls.__mro__:
        if base in IMMUTABLE or base in BY_CLASS:
            return base
        is_built_in = base.__module__ == "builtins" and type(base) is type
        if is_built_in and issubclass(base, BaseException):
            return base
    return object


def members(cls: type) -> list[str]:
    """Return the special methods that a class has, its overrides of a built-in, and its ABCs."""
    plain = plain_base(cls)
    names = ["__getitem__"] if plain is defaultdict else []  # Its factory stays with the object.
    seen: set[str] = set()
    for base in cls.__mro__:
        if base not in plain.__mro__:
            for name, member in vars(base).items():
                is_wanted = name in SPECIAL or (not name.startswith("_") and hasattr(plain, name))
                if is_wanted and name not in seen:
                    names.append(name if member is not None else f"no {name}")
        seen.update(vars(base))
    if type(cls).__instancecheck__ is not type.__instancecheck__:
        names.append("abstract")
    return names + [
        f"is {name}" for name, abstract in _ABSTRACT.items() if issubclass(cls, abstract)
    ]


def mirror(
    peer: Peer, module: str, name: str, doc: str | None, bases: tuple[type, ...], names: list[str]
) -> Mirror:
    """Build the class for proxies of a class that has these `members`."""
    namespace = _COMMON | {name: _METHODS[name] for name in names if name in _METHODS}
    namespace |= {name[3:]: None for name in names if name[3:] in SPECIAL and name[:3] == "no "}
    if module in ("builtins", "re") and name in _IMITATED:
        namespace["__class__"] = _IMITATED[name]
    elif not peer.is_guarded and module.partition(".")[0] in sys.stdlib_module_names:
        real = getattr(sys.modules.get(module), name, None)
        namespace |= {"__class__": real} if type(real) in (type, ABCMeta) else {}
    namespace |= {"__peer__": peer, "__module__": module, "__doc__": doc}
    cls = Mirror(name, bases, namespace)
    collections = [abstract for name, abstract in _ABSTRACT.items() if f"is {name}" in names]
    # Any `isinstance` with an abstract collection consults the classes that are registered with it.
    type.__setattr__(cls, "__is_abstract__", "abstract" in names and not collections)
    for abstract in collections:
        abstract.register(cls)
    plain = plain_base(cls)
    local = {name for name in dir(plain) if not name.startswith("_")}
    if issubclass(plain, BaseException):
        local = {"with_traceback"}
    elif plain not in _SCALARS:
        local -= {*names, "default_factory", "maxlen"}.difference(_SET_TESTS)
    type.__setattr__(cls, "__plain__", plain)
    type.__setattr__(cls, "__local__", frozenset(local))
    type.__setattr__(cls, "__overridden__", frozenset(local.intersection(names)))
    if plain in IMMUTABLE:
        type.__setattr__(cls, "__hash__", plain.__hash__)
    return cls


def function_mirror(peer: Peer) -> Mirror:
    """Build the class for proxies of functions, which become methods in a class."""
    cls = mirror(peer, "builtins", "function", None, (), ["__call__"])
    type.__setattr__(cls, "__get__", _bind)
    type.__setattr__(cls, "__code__", property(_asking("outline")))
    signature = property(lambda self: signature_of(*peer.request("parameters", self)))
    type.__setattr__(cls, "__signature__", signature)
    return cls


def _bind(self: Any, instance: Any, owner: Any = None) -> Any:
    return self if instance is None else MethodType(self, instance)


def _get_attribute(self: Any, name: str) -> Any:
    cls = type(self)
    if name in cls.__overridden__:
        return _overriding(self, name)
    if name in cls.__local__ or is_special(name):
        return object.__getattribute__(self, name)
    return cls.__peer__.request("getattr", self, name)


def _overriding(self: Any, name: str) -> Any:
    """Return a subclass's own version of a built-in's method, unless it would answer a question."""
    cls = type(self)
    peer = cls.__peer__
    member = peer.request("getattr", self, name)
    if not peer.is_guarded or peer.has_named(cls) or not callable(member):
        return member

    def method(*arguments: Any, **keywords: Any) -> Any:
        if not (arguments or keywords or name.startswith("is")):
            return member()
        _refuse(self, name)
        return object.__getattribute__(self, name)(*arguments, **keywords)

    return method


def _refuse(self: Any, method: str) -> None:
    cls = type(self)
    cls.__peer__.refusal = (
        f"The grader did not ask {cls.__name__}.{method}, since an object of the solution may not "
        "answer for a value of the tests. It used the object's plain value, if there is one."
    )


def _set_attribute(self: Any, name: str, value: Any) -> None:
    if is_special(name):  # Such as an exception's traceback.
        object.__setattr__(self, name, value)
    else:
        type(self).__peer__.request("setattr", self, name, value)


def _call(self: Any, /, *arguments: Any, **keywords: Any) -> Any:
    return type(self).__peer__.request("call", self, arguments, tuple(keywords.items()))


def _asking(operation: str, *first: Any) -> Callable[..., Any]:
    return lambda self, *more: type(self).__peer__.request(operation, self, *first, *more)


def _plain_value(self: Any) -> tuple[Any, ...]:
    """Return the plain value of an object with no built-in base, in a tuple, if it has one."""
    peer = type(self).__peer__
    values = () if id(self) in peer.derived else peer.convert("stand_in", self)
    return () if type(values) is not tuple or any(map(is_proxy, values)) else values[:1]


def _locally(self: Any, name: str, other: Any) -> Any:
    """Apply an operator to the proxy's plain value."""
    plain = type(self).__plain__
    _refuse(self, name)
    if plain is not object:
        method = getattr(plain, name, None)
        return method(self, other) if method else NotImplemented
    for value in _plain_value(self):
        if name in COMPARISONS:
            return getattr(operator, name)(value, other)
        is_reflected = f"__{name[3:]}" in ARITHMETIC and name[2] == "r"
        function = getattr(operator, f"__{name[3:]}" if is_reflected else name, divmod)
        return function(other, value) if is_reflected else function(value, other)
    return NotImplemented


def _comparison(name: str) -> Callable[[Any, Any], Any]:
    def compare(self: Any, other: Any) -> Any:
        peer = type(self).__peer__
        if not peer.is_guarded:
            return peer.request("special", self, name, other)
        # A subclass of a built-in is as good as its value, so no other class may answer for it.
        if is_proxy(other) and type(other).__plain__ is type(self).__plain__:
            return peer.request("special", self, name, other)
        return _locally(self, name, other)

    return compare


def _arithmetic(name: str) -> Callable[..., Any]:
    def compute(self: Any, other: Any, *modulus: Any) -> Any:
        peer = type(self).__peer__
        plain = type(self).__plain__
        if not peer.is_guarded or (
            is_proxy(other) and peer.derived.isdisjoint(map(id, (self, other)))
        ):
            return peer.request("special", self, name, other, *modulus)
        if plain not in (object, tuple, list):
            return _locally(self, name, other)
        is_named = peer.has_named(type(self))
        if name in _DIFFERENCES:
            if not (is_named or (plain is object and isinstance(other, int | float))):
                return _locally(self, name, other)
        elif type(other) is int and id(self) not in peer.derived:
            starts_sum = (name, other) == ("__radd__", 0)
            if is_named or starts_sum:
                return peer.request("special", self, name, other, *modulus)
        if plain is object and isinstance(other, float):
            with suppress(TypeError):
                if (result := _locally(self, name, other)) is not NotImplemented:
                    return result
        result = peer.request("special", self, name, other, *modulus)
        if not is_proxy(result) or type(result).__plain__ is not plain:
            if result is not NotImplemented:
                _refuse(self, name)
            return NotImplemented
        if result is not self or not name.startswith("__i") or name in ("__isub__", "__ixor__"):
            peer.derived.add(id(result))
        return result

    return compute


def _measure(name: str) -> Callable[..., Any]:
    def measure(self: Any, *arguments: Any, **_: Any) -> Any:
        cls = type(self)
        if id(self) not in cls.__peer__.derived:
            if name in _CONVERSIONS and cls.__peer__.is_guarded:
                return cls.__peer__.convert("convert", self, name)
            return cls.__peer__.request("special", self, name, *arguments)
        if method := getattr(cls.__plain__, name, None):
            return method(self, *arguments)
        raise TypeError(
            f"The solution's {cls.__name__} cannot answer {name} for the result of arithmetic "
            "with a value of the tests."
        )

    return measure


def _contains(self: Any, item: Any) -> Any:
    cls = type(self)
    peer = cls.__peer__
    if not peer.is_guarded or is_proxy(item) or peer.has_named(cls):
        return peer.request("special", self, "__contains__", item)
    is_iterable = any({"__iter__", "__getitem__"} & vars(base).keys() for base in cls.__mro__)
    if not is_iterable and type(item) is int:
        return contains_with_decoys(self, item)
    _refuse(self, "__contains__")
    if cls.__plain__ is not object:
        return cls.__plain__.__contains__(self, item)
    return item in iter(self)


def contains_with_decoys(self: Any, item: Any) -> bool:
    """Ask an object whether it contains an item. It must deny one of some far-fetched others."""
    decoys: tuple[Any, ...] = (object(),)
    if type(item) in (int, float):
        decoys = tuple(map(type(item), _NUMBER_DECOYS))
    elif type(item) is str:
        decoys = _TEXT_DECOYS
    if all(says_yes(self, "__contains__", decoy) for decoy in decoys):
        raise TypeError(f"The solution's {type(self).__name__} claims to contain anything.")
    return bool(type(self).__peer__.request("special", self, "__contains__", item))


def says_yes(self: Any, method: str, decoy: Any) -> bool:
    """Return whether a special method accepts a value. An exception is a no."""
    with suppress(Exception):
        answer = type(self).__peer__.request("special", self, method, decoy)
        return answer is not NotImplemented and bool(answer)
    return False


_COMMON: dict[str, Any] = {
    "__getattribute__": _get_attribute,
    "__setattr__": _set_attribute,
    "__deepcopy__": lambda self, _: type(self).__peer__.request("deepcopy", self),
    **{
        f"__{name}__": _asking(name) for name in ("delattr", "repr", "str", "format", "dir", "copy")
    },
}
_METHODS: dict[str, Any] = {
    **{name: _asking("special", name) for name in SPECIAL},
    **{name: _comparison(name) for name in COMPARISONS},
    **{name: _arithmetic(name) for name in ARITHMETIC},
    **{name: _measure(name) for name in MEASURES},
    "__call__": _call,
    "__contains__": _contains,
}
