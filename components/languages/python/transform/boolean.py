"""The condition of each `if` and `elif` is negated twice. Its truth is still asked for once."""

import ast

from codelantern.components.code.transform.source import APPLIED, Edit, Source, Tally
from codelantern.components.languages.python.transform.parsed import parse


def rewrite(source: Source, tally: Tally) -> Source:
    """Negate the condition of each `if` and `elif` twice."""
    parsed = parse(source.text)
    edits = []
    for node in parsed.statements:
        if isinstance(node, ast.If):
            start, end = parsed.span(node.test)
            space = " " if source.data[start - 1 : start].isalpha() else ""
            edits += [Edit(start, start, (space + "not (not (",)), Edit(end, end, ("))",))]
            tally[APPLIED] += 1
    return source.edited(edits)
