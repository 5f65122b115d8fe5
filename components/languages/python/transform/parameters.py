"""Which parameters can be renamed: those that no caller names, but in keywords that we can edit."""

import ast
import re
from collections import defaultdict

from codelantern.components.languages.python.transform.parsed import (
    FUNCTIONS,
    Function,
    tree_of,
    walk,
)
from codelantern.components.languages.python.transform.scopes import Scopes

#: Decorators that pass arguments on unread.
_TRANSPARENT_DECORATORS = {
    *("staticmethod", "classmethod", "abstractmethod", "property", "setter", "getter", "deleter"),
    *("wraps", "cache", "lru_cache", "cached_property", "contextmanager", "asynccontextmanager"),
}
#: Names with which code reads a function's signature.
_INSPECTING = {
    *("signature", "getfullargspec", "getcallargs", "get_type_hints", "get_annotations"),
    *("co_varnames", "__annotations__", "__kwdefaults__"),
}
#: Built-ins that pass no keyword on, and call the functions that they get by position.
_POSITIONAL_CALLERS = (
    *("sorted", "min", "max", "map", "filter"),
    *("print", "sum", "enumerate", "zip", "open"),
)


def is_method(function: Function | ast.Lambda) -> bool:
    """Return whether its first parameter is `self` or `cls`. A lone method shows no class."""
    first = [*function.args.posonlyargs, *function.args.args][:1]
    return any(parameter.arg in ("self", "cls") for parameter in first)


class Calls:
    """All that the text and its callers show of how functions are called."""

    def __init__(self, scopes: Scopes, callers: str | None) -> None:
        self._scopes = scopes
        self._has_unknown_callers = callers is None
        #: The keywords in the text that certainly name each parameter.
        self.keywords: dict[ast.AST, list[ast.keyword]] = defaultdict(list)
        #: Words that may reach any function as a keyword.
        self._loose_keywords: set[str] = set()
        #: Functions that are called with `**`. None stands for any.
        self._unpacked: set[ast.AST | None] = set()
        self._inspected = False
        for node in scopes.of:
            self._read(node)
        if outside := tree_of(callers or ""):
            for node in walk(outside):
                self._read(node)
        else:
            self._has_unknown_callers = True

    def reason_to_skip(self, parameter: ast.arg) -> str:
        """Return why a parameter must keep its name, or ""."""
        function = self._scopes.of[parameter].node
        assert isinstance(function, (*FUNCTIONS, ast.Lambda))
        arguments = function.args
        if is_method(function) and parameter is [*arguments.posonlyargs, *arguments.args][0]:
            return "receiver"
        if not _has_transparent_decorators(function):
            return "decorated"
        calls_are_visible = self._has_only_visible_calls(function)
        if self._inspected and not calls_are_visible:
            return "signature_read"
        if parameter in (arguments.vararg, arguments.kwarg):
            return ""
        if parameter in arguments.posonlyargs:
            # A public one is documented by name, and a call by keyword is refused by name.
            return "unknown_callers" if self._has_unknown_callers and not calls_are_visible else ""
        if function in self._unpacked:
            return "unpacked_keywords"
        if calls_are_visible:
            return ""
        if self._has_unknown_callers or self._overrides(function):
            return "unknown_callers"
        if None in self._unpacked:
            return "unpacked_keywords"
        return "passed_by_keyword" if parameter.arg in self._loose_keywords else ""

    def _read(self, node: ast.AST) -> None:
        """Note what one node shows about keywords and the inspection of signatures."""
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            # It may be the key of a dictionary of arguments, or hold a call, as a doctest does.
            self._loose_keywords.add(node.value)
            if "=" in node.value:
                self._loose_keywords.update(re.findall(r"[(,][\s.]*(\w+) *=", node.value))
        elif isinstance(node, (ast.Name, ast.Attribute)):
            self._inspected |= _last_name(node) in _INSPECTING
        elif isinstance(node, (ast.Call, ast.ClassDef)) and node.keywords:
            if node in self._scopes.of and self._scopes.calls(node, *_POSITIONAL_CALLERS):
                return
            callee = self._callee(node.func) if isinstance(node, ast.Call) else None
            named = [*callee.args.args, *callee.args.kwonlyargs] if callee else []
            for keyword in node.keywords:
                if keyword.arg is None:
                    if callee or not self._forwards(keyword.value):
                        self._unpacked.add(callee)
                elif parameter := next((arg for arg in named if arg.arg == keyword.arg), None):
                    self.keywords[parameter].append(keyword)
                else:
                    self._loose_keywords.add(keyword.arg)

    def _callee(self, name: ast.AST) -> Function | None:
        """Return the function that a name means, if it can mean only one."""
        symbol = self._scopes.symbols.get(name)
        if not symbol or isinstance(symbol.scope.node, ast.ClassDef) or symbol.mangled:
            return None
        match symbol.bindings:
            case [ast.FunctionDef() | ast.AsyncFunctionDef() as function]:
                sure = symbol.scope.is_local or not (self._scopes.starred or is_method(function))
                return function if sure and _has_transparent_decorators(function) else None
        return None

    def _forwards(self, value: ast.expr) -> bool:
        """Return whether it is a function's own `**kwargs`, whose keys another call has shown."""
        symbol = self._scopes.symbols.get(value)
        if not symbol or not isinstance(function := symbol.scope.node, FUNCTIONS):
            return False
        return all(
            use.node is function.args.kwarg
            or isinstance(self._scopes.parents[use.node], ast.keyword)
            for use in symbol.uses
        )

    def _has_only_visible_calls(self, function: Function | ast.Lambda) -> bool:
        """Return whether every call of the function is in view."""
        scopes = self._scopes
        if isinstance(function, ast.Lambda):
            parent = scopes.parents[function]
            if isinstance(parent, ast.keyword) and parent.arg == "key":
                return scopes.calls(scopes.parents[parent], "sorted", "min", "max")
            return scopes.calls(parent, "map", "filter")
        symbol = scopes.symbols[function]
        if not symbol.scope.is_local or symbol.exposed or not self._callee(function):
            return False
        reads = [use.node for use in symbol.uses if not use.binds]
        return all(getattr(scopes.parents[name], "func", None) is name for name in reads)

    def _overrides(self, function: ast.AST) -> bool:
        """Return whether it is a method that a base class from elsewhere may call."""
        classes = [self._scopes.of[function].node]
        seen = set()
        while classes:
            if isinstance(node := classes.pop(), ast.ClassDef) and node not in seen:
                seen.add(node)
                for base in node.bases:
                    symbol = self._scopes.symbols.get(base)
                    definitions = symbol.bindings if symbol else []
                    if [type(definition) for definition in definitions] == [ast.ClassDef]:
                        classes += definitions
                    elif _last_name(base) != "object":
                        return True
        return False


def _last_name(node: ast.AST) -> str:
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _has_transparent_decorators(function: Function | ast.Lambda) -> bool:
    """Return whether all of a function's decorators pass its arguments on unread."""
    decorators = getattr(function, "decorator_list", [])
    return all(
        _last_name(getattr(decorator, "func", decorator)) in _TRANSPARENT_DECORATORS
        for decorator in decorators
    )
