"""Parse Python with its own parser, which is stricter than tree-sitter's grammar."""

import ast
import warnings


def source_tree(source: str) -> ast.Module | None:
    """Return a module's tree, or None if it does not parse. Nothing is run, and nothing printed."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def statements(tree: ast.Module) -> list[ast.AST]:
    """Return the module and all its statements and clauses, in the order of the source."""
    nodes = []
    waiting: list[ast.AST] = [tree]
    while waiting:
        nodes.append(node := waiting.pop())
        for field in ("finalbody", "orelse", "cases", "handlers", "body"):
            waiting += reversed(getattr(node, field, ()))
    return nodes
