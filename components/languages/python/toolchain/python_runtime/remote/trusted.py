"""Lets an object answer `==` or `in` for a plain value, where that is what the tests are about.

The tests' source alone decides which operands these are. The object must also say no to decoys.
"""

# ruff: noqa: TID251

from typing import Any

from .proxies import contains_with_decoys, is_proxy, says_yes


def trusted(value: Any) -> Any:
    """Return what stands for an instance of a class under test, in one comparison."""
    return _Trusted(value) if is_proxy(value) else value


class _Trusted:
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, proxy: Any) -> None:
        self._proxy = proxy

    def __repr__(self) -> str:
        return repr(self._proxy)

    def __eq__(self, other: Any) -> Any:
        proxy = self._proxy
        cls = type(proxy)
        decoys = () if is_proxy(other) else _neighbours(other)
        plainly = proxy == other
        if not decoys or "__eq__" not in vars(cls) or plainly:
            return plainly
        cls.__peer__.refusal = ""
        if any(says_yes(proxy, "__eq__", decoy) for decoy in decoys):
            cls.__peer__.refusal = f"The solution's {cls.__name__} also equals values that differ."
            return False
        answer = cls.__peer__.request("special", proxy, "__eq__", other)
        return answer is not NotImplemented and bool(answer)

    def __contains__(self, item: Any) -> bool:
        cls = type(self._proxy)
        if "__contains__" in vars(cls) and not is_proxy(item):
            return contains_with_decoys(self._proxy, item)
        return item in self._proxy


def _neighbours(value: Any) -> tuple[Any, ...]:
    """Return other values of the same type, or none if it is no built-in one."""
    match value:
        case bool():
            return (not value,)
        case int() | float() | complex():
            return (value + 1, value - 1)
        case str():
            return (value + "\0decoy", "7" + value)
        case bytes():
            return (value + b"\0decoy",)
        case list():
            return ([*value, 7919],)
        case tuple():
            return ((*value, 7919),)
        case set() | frozenset():
            return (value ^ {-7919},)
        case dict():
            return (value | {"\0decoy": 7919},)
    return ()
