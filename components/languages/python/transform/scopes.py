"""What each name means, by Python's own rules, and which code can see names while it runs."""

import ast
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from codelantern.components.languages.python.transform.parsed import FUNCTIONS, children, is_dead

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_FRAMES = {"_getframe", "currentframe", "f_locals", "f_back", "tb_frame", "getargvalues"}
#: Built-ins that see the caller's variables, unless they get at least this many arguments.
_READERS = {"locals": 1, "vars": 1, "dir": 1, "eval": 2, "exec": 2, "breakpoint": sys.maxsize}
#: The field that holds the name which a node binds.
NAME_FIELDS: dict[type, str] = {
    ast.Name: "id",
    ast.arg: "arg",
    ast.MatchMapping: "rest",
    **dict.fromkeys((*FUNCTIONS, ast.ClassDef, ast.ExceptHandler), "name"),
    **dict.fromkeys((ast.MatchAs, ast.MatchStar), "name"),
}
_NAMING = {*NAME_FIELDS, ast.Global, ast.Nonlocal, ast.alias}
_OPENING = {*FUNCTIONS, *_COMPREHENSIONS, ast.Lambda, ast.ClassDef}
_CONDITIONAL = {ast.If, ast.While}


@dataclass(eq=False)
class Scope:
    """A module, class, function, lambda or comprehension, with the names that it binds."""

    node: ast.AST
    parent: "Scope | None"
    symbols: dict[str, "Symbol"] = field(default_factory=dict)
    #: Its `global` and `nonlocal` statements, by name.
    declared: dict[str, ast.AST] = field(default_factory=dict)
    #: Its variables may be listed, or looked up by name, as `locals()` and `eval` do.
    reflective: bool = False

    @property
    def is_local(self) -> bool:
        """Whether its names are local variables, and not globals or attributes."""
        return not isinstance(self.node, ast.Module | ast.ClassDef)

    @property
    def host(self) -> "Scope":
        """This scope, or for a comprehension the scope in which that is written."""
        return next(scope for scope in self.chain() if not isinstance(scope.node, _COMPREHENSIONS))

    @property
    def outermost(self) -> "Scope":
        """The outermost function that it is in, or this scope."""
        return [self, *(scope for scope in self.chain() if scope.is_local)][-1]

    @property
    def name(self) -> str:
        """Its name, qualified by the classes and functions around it."""
        names = [getattr(scope.node, "name", "") for scope in self.chain()]
        return ".".join(filter(None, reversed(names))) or "<module>"

    def chain(self) -> Iterator["Scope"]:
        """Yield this scope and those around it, from the inside out."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


class Use(NamedTuple):
    """One occurrence of a name."""

    node: ast.AST
    scope: Scope
    #: It assigns, deletes or declares the name.
    binds: bool


@dataclass(eq=False)
class Symbol:
    """A variable: one name in the scope that binds it, with all its uses."""

    name: str
    scope: Scope
    uses: list[Use] = field(default_factory=list)

    @property
    def bindings(self) -> list[ast.AST]:
        """The nodes that assign, delete or declare it."""
        return [use.node for use in self.uses if use.binds]

    @property
    def mangled(self) -> bool:
        """Whether its spelling matters: `__x` is mangled in a class, and tools look for `__x__`."""
        return self.name.startswith("_") and "__" in self.name

    @property
    def exposed(self) -> bool:
        """Whether code such as `locals()` or `eval` may look it up by name."""
        return self.scope.reflective or any(use.scope.reflective for use in self.uses)

    @property
    def private(self) -> bool:
        """Whether only its own function can change it, and only through its uses."""
        is_bound_here = all(use.scope is self.scope for use in self.uses if use.binds)
        return is_bound_here and self.scope.is_local and not self.mangled and not self.exposed


class Scopes:
    """The scopes and symbols of one tree."""

    def __init__(self, tree: ast.Module) -> None:
        self.module = Scope(tree, None)
        #: Every node, each before its children, with the scope in which it is evaluated.
        self.of: dict[ast.AST, Scope] = {}
        self.opened: dict[ast.AST, Scope] = {tree: self.module}
        self.parents: dict[ast.AST, ast.AST] = {}
        #: The nodes of statements that never run.
        self.dead: set[ast.AST] = set()
        #: The modules that are imported with a star.
        self.starred: set[str] = set()
        self.symbols: dict[ast.AST, Symbol] = {}
        uses = self._visit(tree)
        for name, use in uses:
            if use.binds:
                walrus = isinstance(self.parents[use.node], ast.NamedExpr)
                scope = use.scope.host if walrus else use.scope
                if name not in scope.declared and name not in scope.symbols:
                    scope.symbols[name] = Symbol(name, scope)
        resolve = cache(self.resolve)
        for name, use in uses:
            self.symbols[use.node] = symbol = resolve(name, use.scope)
            symbol.uses.append(use)
        self._find_reflection()

    @cached_property
    def defines_iterables(self) -> bool:
        """Whether the code defines `__iter__` or `__aiter__`."""
        return any(getattr(node, "name", "") in ("__iter__", "__aiter__") for node in self.opened)

    def all_symbols(self) -> list[Symbol]:
        """Return the symbols of every scope, with globals and built-ins that are only read."""
        return [symbol for scope in self.opened.values() for symbol in scope.symbols.values()]

    def resolve(self, name: str, start: Scope) -> Symbol:
        """Return the symbol that a name means in a scope."""
        for scope in start.chain():
            if scope is start or scope.is_local:
                if isinstance(scope.declared.get(name), ast.Global):
                    break
                if name in scope.symbols:
                    return scope.symbols[name]
        return self.module.symbols.setdefault(name, Symbol(name, self.module))

    def builtin(self, node: ast.AST, *names: str) -> bool:
        """Return whether each of these names, written at the node, would mean the built-in."""
        if not self.starred <= sys.stdlib_module_names:
            return False
        return not any(self.resolve(name, self.of[node]).bindings for name in names)

    def calls(self, node: ast.AST, *names: str) -> bool:
        """Return whether a node is a call of one of these built-ins."""
        match node:
            case ast.Call(ast.Name(name)):
                return name in names and self.builtin(node, name)
        return False

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the nodes that hold this one, from the inside out."""
        while node in self.parents:
            yield (node := self.parents[node])

    def _visit(self, tree: ast.Module) -> list[tuple[str, Use]]:
        """Record each node's scope and parent, and return every use of a name."""
        uses: list[tuple[str, Use]] = []
        moved: dict[ast.AST, Scope] = {}
        stack: list[tuple[ast.AST, Scope]] = [(tree, self.module)]
        while stack:
            node, scope = stack.pop()
            self.of[node] = scope = moved.pop(node, scope)
            kind = type(node)
            if kind in _NAMING:
                for name, binds in self._names(node, scope):
                    uses.append((name, Use(node, scope, binds)))
            if kind is ast.Name or kind is ast.Constant:
                continue
            if kind in _OPENING and (inside := _inside(node)):
                self.opened[node] = inner = Scope(node, scope)
                moved |= dict.fromkeys(inside, inner)
                if isinstance(node, _COMPREHENSIONS):
                    moved[node.generators[0].iter] = scope
            if kind is ast.arg and scope.parent:
                scope = scope.parent
            below = children(node)
            if node in self.dead or (kind in _CONDITIONAL and is_dead(node)):
                self.dead.update([node], below)
            for child in reversed(below):
                self.parents[child] = node
                stack.append((child, scope))
        return uses

    def _names(self, node: ast.AST, scope: Scope) -> list[tuple[str, bool]]:
        """Return the names that a node holds, each with whether it binds it."""
        if isinstance(node, ast.Name):
            parent = self.parents[node]
            if isinstance(parent, ast.AnnAssign) and not (parent.simple or parent.value):
                return [(node.id, False)]  # `(name): int` binds nothing.
            return [(node.id, not isinstance(node.ctx, ast.Load))]
        if isinstance(node, ast.Global | ast.Nonlocal):
            scope.declared |= dict.fromkeys(node.names, node)
            return [(name, True) for name in dict.fromkeys(node.names)]
        if isinstance(node, ast.alias):
            if node.name == "*" and isinstance(line := self.parents[node], ast.ImportFrom):
                self.starred.add("." * line.level + (line.module or ""))
            return [(node.asname or node.name.partition(".")[0], True)]
        name = type(node) in NAME_FIELDS and getattr(node, NAME_FIELDS[type(node)])
        return [(name, True)] if name else []

    def _find_reflection(self) -> None:
        """Mark the scopes whose variables may be looked up by name.

        A function that reads `f_locals` is taken to read those of each function that names it.
        """
        named: list[tuple[str, ast.AST]] = []
        for node in self.of:
            if isinstance(node, ast.Attribute):
                named.append((node.attr, node))
            elif isinstance(node, ast.Name):
                named.append((node.id, node))
        frame_readers = {
            getattr(self.of[node].host.node, "name", "")
            for name, node in named
            if name == "f_locals"
        } - {"__init__"}
        for name, node in named:
            if (
                name in _FRAMES
                or name in frame_readers
                or (name in _READERS and self._reads(name, node))
            ):
                for scope in self.of[node].chain():
                    scope.reflective = True
                    if scope is scope.host:
                        break
            elif name == "globals":
                self.module.reflective = True

    def _reads(self, name: str, node: ast.AST) -> bool:
        """Return whether this use of a built-in, such as `eval`, sees the caller's variables."""
        if isinstance(node, ast.Attribute):
            if getattr(node.value, "id", "") not in ("builtins", "__builtins__"):
                return False
        elif (symbol := self.symbols[node]).scope.is_local and not any(
            isinstance(binding, ast.alias) for binding in symbol.bindings
        ):
            return False
        call = self.parents[node]
        if not isinstance(call, ast.Call) or call.func is not node:
            return True
        given = [argument for argument in call.args if not isinstance(argument, ast.Starred)]
        needed = _READERS[name]
        return len(given) < needed or isinstance(given[needed - 1], ast.Constant)


def parameters(arguments: ast.arguments) -> list[ast.arg]:
    """Return a function's parameters of every kind."""
    return [child for child in children(arguments) if isinstance(child, ast.arg)]


def _inside(node: ast.AST) -> list[ast.AST]:
    """Return the parts of a node that belong to the scope which it opens."""
    if isinstance(node, FUNCTIONS):
        return [*parameters(node.args), *node.body]
    if isinstance(node, ast.Lambda):
        return [*parameters(node.args), node.body]
    if isinstance(node, ast.ClassDef):
        return [*node.body]
    return children(node) if isinstance(node, _COMPREHENSIONS) else []


@lru_cache(maxsize=2)
def scopes_of(tree: ast.Module) -> Scopes:
    """Return the scopes of a tree, which must not change afterwards, since they are cached."""
    return Scopes(tree)
