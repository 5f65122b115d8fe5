"""Statements that never run, at the start of up to three blocks of each function.

They assign only new names and read only the function's own parameters, so no name changes its
meaning. They never yield, return or jump.
"""

import ast
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from codelantern.components.code.transform.source import APPLIED, Source, Tally
from codelantern.components.languages.python.transform.layout import Editor, Pieces, blocks
from codelantern.components.languages.python.transform.parsed import (
    FUNCTIONS,
    Function,
    children,
    constant,
)
from codelantern.components.languages.python.transform.scopes import parameters
from codelantern.components.languages.python.transform.temporaries import FreshNames

MAX_PLACES = 3
#: Past this length of path, one more loop could pass Python's limit on nested blocks.
_MAX_PATH_FOR_LOOP = 12
_HEADS = ("if False:", "if False:", "if False:", "while False:", "if 0:", "if 1 < 0:")
_NAMES = ("backup", "cached", "fallback", "marker", "previous", "scratch", "snapshot", "status")
_VALUES = ("0", "-1", "None", "[]", "{}", "True")
_MESSAGES = ("invalid state", "unexpected value", "out of range", "not supported")
_EXITS = (ast.Return, ast.Raise, ast.Break, ast.Continue)


class _Block(NamedTuple):
    #: The kinds of statements that lead to it, which a fix rarely changes.
    path: str
    node: ast.AST
    body: list[ast.stmt]
    reachable: bool


def rewrite(source: Source, tally: Tally) -> Source:
    """Add dead code to up to three blocks of each function."""
    editor = Editor(source)
    names = FreshNames(source.is_taken)
    for function in editor.parsed.statements:
        if not isinstance(function, FUNCTIONS):
            continue
        owner = editor.scopes.opened[function].name
        is_unusual = editor.has_unusual_indentation(function)
        places = [
            ("unusual_indentation" if is_unusual else _reason_to_skip(editor, block), block)
            for block in _blocks(function)
        ]
        places.sort(
            key=lambda place: (bool(place[0]), source.random(owner, "dead", place[1].path).random())
        )
        for reason, block in places[:MAX_PLACES]:
            tally[reason or APPLIED] += 1
            if not reason:
                random = source.random(owner, "dead form", block.path)
                head = random.choice(_HEADS)
                statement = _statement(editor, names, function, random)
                if block.path.count("/") > _MAX_PATH_FOR_LOOP:
                    head = _HEADS[0]
                _insert(editor, block, [(head,), (editor.step(block.node, block.body), statement)])
    return editor.done()


def _blocks(function: Function) -> Iterator[_Block]:
    """Yield a function's blocks, but not those of functions and classes inside it."""
    stack: list[tuple[str, ast.AST, bool]] = [("", function, True)]
    while stack:
        path, node, reachable = stack.pop()
        truth = constant(node.test) if isinstance(node, ast.If | ast.While) else None
        clauses = [
            child
            for child in children(node)
            if isinstance(child, ast.ExceptHandler | ast.match_case)
        ]
        stack += [(f"{path}/{index}", clause, reachable) for index, clause in enumerate(clauses)]
        for name, body in blocks(node).items():
            alive = reachable and truth is not (name != "body")
            if not (name == "orelse" and _is_elif(node, body[0])):
                yield _Block(f"{path}/{name}", node, body, alive)
            seen = Counter[str]()
            for statement in body:
                if not isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
                    seen[kind := type(statement).__name__] += 1
                    stack.append((f"{path}/{name}/{kind}{seen[kind]}", statement, alive))
                alive = alive and not isinstance(statement, _EXITS)


def _is_elif(node: ast.AST, first: ast.stmt) -> bool:
    both = isinstance(node, ast.If) and isinstance(first, ast.If)
    return both and first.col_offset == getattr(node, "col_offset", None)


def _opening(block: _Block) -> list[ast.stmt]:
    """Return the statements that stay first: a docstring, declarations, and their line."""
    count = 0
    for index, statement in enumerate(block.body):
        text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        joined = 0 < count == index and statement.lineno == block.body[index - 1].end_lineno
        if joined or (text and not index) or isinstance(statement, ast.Global | ast.Nonlocal):
            count = index + 1
    return block.body[:count]


def _reason_to_skip(editor: Editor, block: _Block) -> str:
    """Return why a block can take no dead code, or ""."""
    opening = _opening(block)
    if not block.reachable or any(isinstance(statement, _EXITS) for statement in opening):
        return "unreachable"
    if opening and len(opening) < len(block.body):
        gap = editor.data[editor.span(opening[-1]).end : editor.word_after(opening[-1])]
        if b"\\\n" in gap:
            return "unusual_indentation"
    return ""


def _statement(editor: Editor, names: FreshNames, function: Function, random: Random) -> str:
    """Return a random statement that is valid anywhere in the function."""
    scopes = editor.scopes
    scope = editor.scopes.opened[function]
    form = random.randrange(5)
    message = random.choice(_MESSAGES)
    value = random.choice(_VALUES)
    preferred = random.sample(_NAMES, len(_NAMES))
    known = [parameter.arg for parameter in parameters(function.args)]
    if form == 0 and scopes.builtin(function.body[0], "ValueError"):
        return f'raise ValueError("{message}")'
    if form == 1 and known and scopes.builtin(function.body[0], "print"):
        return f"print({random.choice(known)})"
    if form == 2 and known:
        value = random.choice(known)
    return f"{names.new(scope, preferred)} = {value}"


def _insert(editor: Editor, block: _Block, lines: list[Pieces]) -> None:
    if opening := _opening(block):
        margin = editor.inner(block.node, block.body)
        editor.begin(block.node, block.body, [], None)
        editor.follow(opening[-1], [(margin, *line) for line in lines], None)
    else:
        editor.begin(block.node, block.body, lines, None)
