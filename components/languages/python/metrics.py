"""Python's static metrics: the same numbers as `radon cc`, `hal`, `raw` and `mi` give."""

import ast
from collections.abc import Callable
from functools import cached_property
from typing import Any

from codelantern.components.code.scoring.metrics import (
    Analysis,
    Complexity,
    Halstead,
    Lines,
    Unmeasurable,
)
from codelantern.components.languages.python.line_counts import count_lines
from codelantern.components.languages.python.source_tree import source_tree, statements

#: Radon reads a statement anew for each of its lines. Past this sum of their squares, as in
#: generated data, it has no count in a useful time, and so there is none here either.
_MAX_WORK = 1_000_000
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Measurement(Analysis):
    """Measures with radon. Nesting is lizard's, as radon has none."""

    def check_syntax(self) -> None:
        if self._tree is None:
            raise Unmeasurable("syntax_error")

    @cached_property
    def complexity(self) -> Complexity:
        """Count inner functions too. Radon's total omits them, and adds one for each method."""
        return Complexity(*self._visit(_complexity))

    def complexity_for_index(self) -> int:
        from radon.visitors import ComplexityVisitor

        return int(self._visit(ComplexityVisitor.from_ast).total_complexity)

    @cached_property
    def halstead(self) -> Halstead:
        from radon.metrics import h_visit_ast

        total = self._visit(h_visit_ast).total
        return Halstead(float(total.volume), float(total.difficulty), float(total.effort))

    @cached_property
    def lines(self) -> Lines:
        if self._visit(_radon_work) > _MAX_WORK:
            raise Unmeasurable("too_large")
        return count_lines(self.text)

    @cached_property
    def _tree(self) -> ast.Module | None:
        if tree := source_tree(self.text):
            _drop_data(tree)
        return tree

    def _visit(self, visitor: Callable[[ast.Module], Any]) -> Any:
        assert self._tree, "check_syntax comes first"
        try:
            return visitor(self._tree)
        except RecursionError:
            raise Unmeasurable("too_deep") from None


def _drop_data(tree: ast.Module) -> None:
    """Take the literals out of large lists and dictionaries. Radon counts none, but visits each."""
    for statement in statements(tree):
        if isinstance(statement, ast.Assign | ast.AnnAssign | ast.Return) and _is_large(statement):
            for node in ast.walk(statement):
                if isinstance(node, ast.List | ast.Tuple | ast.Set):
                    node.elts = [part for part in node.elts if type(part) is not ast.Constant]
                elif isinstance(node, ast.Dict):
                    node.keys = [part for part in node.keys if type(part) is not ast.Constant]
                    node.values = [part for part in node.values if type(part) is not ast.Constant]


def _is_large(statement: ast.stmt) -> bool:
    lines = (statement.end_lineno or 0) - statement.lineno
    return lines > 20 or (statement.end_col_offset or 0) > 1000


def _complexity(tree: ast.Module) -> tuple[int, int]:
    from radon.visitors import ComplexityVisitor

    def decisions(body: list[ast.stmt]) -> int:
        direct = [statement for statement in body if not isinstance(statement, _DEFINITIONS)]
        return int(ComplexityVisitor.from_ast(ast.Module(direct, []), off=False).complexity)

    in_functions = []
    elsewhere = decisions(tree.body)
    for node in statements(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            in_functions.append(decisions(node.body))
        elif isinstance(node, ast.ClassDef):
            elsewhere += decisions(node.body)
    return 1 + elsewhere + sum(in_functions), 1 + max(in_functions, default=0)


def _radon_work(tree: ast.Module) -> int:
    nodes = statements(tree)
    simple = (node for node in nodes if isinstance(node, ast.stmt) and not hasattr(node, "body"))
    return sum(((statement.end_lineno or 0) - statement.lineno) ** 2 for statement in simple)
