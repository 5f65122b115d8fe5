"""New variables: where they can go unseen, and what they are called."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain, count

from codelantern.components.languages.python.transform.parsed import jumps
from codelantern.components.languages.python.transform.scopes import Scope, Scopes


class FreshNames:
    """Makes new names: none twice in a function, and none that is taken."""

    def __init__(self, is_taken: Callable[[str], bool]) -> None:
        self._is_taken = is_taken
        self._given: dict[Scope, set[str]] = defaultdict(set)

    def new(self, scope: Scope, preferred: Iterable[str]) -> str:
        """Return the first of the preferred names that is free, or else the last with a number."""
        given = self._given[scope.outermost]
        preferred = list(preferred)
        names = chain(preferred, (f"{preferred[-1]}{number}" for number in count(2)))
        name = next(name for name in names if name not in given and not self._is_taken(name))
        given.add(name)
        return name


def is_guarded(scopes: Scopes, node: ast.AST) -> bool:
    """Return whether code of its own scope may still run after the node has raised or returned."""
    for outer in scopes.around(node):
        if outer is scopes.of[node].node:
            break
        if isinstance(outer, ast.Try | ast.TryStar | ast.With | ast.AsyncWith):
            return True
    return False


def reason_to_skip(scopes: Scopes, node: ast.stmt) -> str:
    """Return why a statement cannot have temporaries, or "". In a module they must be deleted."""
    scope = scopes.of[node]
    if node in scopes.dead:
        return "never_runs"
    if isinstance(scope.node, ast.ClassDef):
        return "class_namespace"
    if scope.reflective:
        return "reflection"
    if not scope.is_local and (scopes.starred or is_guarded(scopes, node) or jumps([node])):
        return "module_namespace"
    return ""
