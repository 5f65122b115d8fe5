"""A `match` on literals becomes `if` and `elif`. The subject is evaluated once."""

import ast

from codelantern.components.code.transform.source import APPLIED, Source, Tally
from codelantern.components.languages.python.transform.layout import Editor, Pieces
from codelantern.components.languages.python.transform.parsed import children, walk
from codelantern.components.languages.python.transform.scopes import Scopes
from codelantern.components.languages.python.transform.temporaries import FreshNames, reason_to_skip

#: Each `elif` is one more level of the tree.
MAX_CASES = 100


def rewrite(source: Source, tally: Tally) -> Source:
    """Turn each `match` on literals into `if` and `elif`."""
    editor = Editor(source)
    names = FreshNames(source.is_taken)
    for node in editor.parsed.statements:
        if isinstance(node, ast.Match):
            reason = _reason_to_skip(editor, node)
            tally[reason or APPLIED] += 1
            if not reason:
                _rewrite(editor, names, node)
    return editor.done()


def _reason_to_skip(editor: Editor, node: ast.Match) -> str:
    """Return why a `match` must stay as it is, or ""."""
    literals = [literal for case in node.cases for literal in _parts(case.pattern)[0]]
    if not all(isinstance(literal, ast.MatchValue | ast.MatchSingleton) for literal in literals):
        return "structural_pattern"
    if len(node.cases) > MAX_CASES:
        return "too_many_cases"
    return reason_to_skip(editor.scopes, node) or (
        "unusual_indentation" if editor.has_unusual_indentation(node) else ""
    )


def _parts(pattern: ast.pattern) -> tuple[list[ast.AST], list[str]]:
    """Return a pattern's alternatives, none if it always matches, and the names that it binds."""
    captures: list[str] = []
    while isinstance(pattern, ast.MatchAs):
        captures += [pattern.name] if pattern.name else []
        if pattern.pattern is None:
            return [], captures
        pattern = pattern.pattern
    patterns = walk(
        pattern, into=lambda node: children(node) if isinstance(node, ast.MatchOr) else []
    )
    return [node for node in patterns if not isinstance(node, ast.MatchOr)], captures


def _is_stable(scopes: Scopes, node: ast.Match) -> bool:
    """Return whether the subject is a variable that the first test reads and none can change."""
    if not isinstance(node.subject, ast.Name) or not _parts(node.cases[0].pattern)[0]:
        return False
    symbol = scopes.symbols[node.subject]
    tests = [part for case in node.cases for part in (case.pattern, case.guard) if part]
    is_private = symbol.private and symbol.scope is scopes.of[node]
    return is_private and set(symbol.bindings).isdisjoint(walk(*tests))


def _rewrite(editor: Editor, names: FreshNames, node: ast.Match) -> None:
    scope = editor.scopes.of[node]
    margin = editor.margin(node)
    subject: Pieces = (editor.span(node.subject),)
    is_stable = _is_stable(editor.scopes, node)
    if not is_stable:
        name = names.new(scope, ("subject", "selector", "choice"))
        line = (margin, name, " = ", *editor.operand(node.subject, ast.Tuple))
        editor.header(node, editor.colon_after(node.subject) + 1, [line])
        subject = (name,)
        if not scope.is_local:
            editor.follow(node, [(margin, "del ", name)], None)
    editor.shift(node, node.cases[0])
    for case in node.cases:
        first = case is node.cases[0]
        start = editor.start(case)
        if test := _test(editor, case, subject):
            head: Pieces = ("if " if first else "elif ", *test)
        else:
            head = ("if True" if first else "else",)
        colon = editor.colon(case, case.body)
        editor.header(node if first and is_stable else case, colon, [(margin, *head)], start)
        if not case.guard and (captures := _parts(case.pattern)[1]):
            editor.begin(case, case.body, [(name, " = ", *subject) for name in captures], start)


def _test(editor: Editor, case: ast.match_case, subject: Pieces) -> Pieces:
    """Return the condition of one case, which is empty if it always matches."""
    literals, captures = _parts(case.pattern)
    comparisons = [
        (*subject, " == ", *editor.operand(literal.value))
        if isinstance(literal, ast.MatchValue)
        else (*subject, " is ", editor.span(literal))
        for literal in literals
    ]
    test = _between(" or ", comparisons)
    if not case.guard:
        return test
    terms = [("(", *test, ")") if len(literals) > 1 else test] if test else []
    # A capture is bound before the guard, and stays bound if that fails.
    terms += [(f"({name} := ", *subject, ") is ", *subject) for name in captures]
    return _between(
        " and ", [*terms, editor.operand(case.guard, ast.BoolOp, ast.IfExp, ast.Lambda)]
    )


def _between(word: str, terms: list[Pieces]) -> Pieces:
    return tuple(piece for term in terms for piece in (word, *term))[1:]
