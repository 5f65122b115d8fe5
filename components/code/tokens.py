"""Tokens for comparing code, from a lexer that takes any text.

A parser reads half a function differently in different surroundings, and so would make equal
fragments look unequal. The lexer knows only a language's comments, string literals and keywords.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from codelantern.components.code.languages import DEFAULT_STRINGS, Language

#: The kinds of token that are not keywords or symbols.
OPERAND_KINDS = frozenset({"name", "number", "string"})

_WORDS_AND_SYMBOLS = (
    r"(?P<number>\.?\d[\w.]*)|(?P<name>[\w$]+)|"
    r"(?P<symbol>->|=>|\+\+|--|[=!]==|(?:\*\*|//|<<|>>>?|&&|\|\||[-+*/%&|^<>=!:])=?|\S)"
)


class Token(NamedTuple):
    """A name, literal, keyword or symbol."""

    #: name, number or string. A keyword or symbol is its own kind.
    kind: str
    text: str
    #: Counted from 0.
    line: int


def tokenise(source: str, language: Language | None, start: int = 0) -> list[Token]:
    """Return the tokens from offset `start` on, without comments.

    The text before `start` only says whether that lies in a string or a comment. Without a
    language there are no comments and no keywords.
    """
    # A type such as `string` must not pass for a literal.
    keywords = language.keywords - OPERAND_KINDS if language else frozenset()
    tokens = []
    line = 0
    counted_to = start
    for match in _lexer(language).finditer(source):
        if match.end() > start and (kind := str(match.lastgroup)) != "comment":
            first = max(start, match.start())
            line += source.count("\n", counted_to, first)
            counted_to = first
            text = source[first : match.end()]
            tokens.append(Token(text if kind == "symbol" or text in keywords else kind, text, line))
    return tokens


def token_texts(source: str, language: Language | None) -> list[str]:
    """Return only the text of each token, which takes half the time."""
    matches = _lexer(language).finditer(source)
    return [match[0] for match in matches if match.lastgroup != "comment"]


def normalised_lines(tokens: Iterable[Token]) -> list[str]:
    """Return the lines that have code, with one blank between tokens. Names and literals stay."""
    lines: dict[int, list[str]] = {}
    for token in tokens:
        for number, part in enumerate(token.text.split("\n"), token.line):
            lines.setdefault(number, []).extend(part.split())
    return [" ".join(words) for words in lines.values() if words]


def structure(tokens: Iterable[Token]) -> list[str]:
    """Return the tokens' kinds, which stay the same when names and literals are changed."""
    return [token.kind for token in tokens]


@cache
def _lexer(language: Language | None) -> re.Pattern[str]:
    comments = language.comment_pattern if language else "(?!)"
    strings = language.string_pattern if language else DEFAULT_STRINGS
    pattern = rf"(?=\S)(?:(?P<comment>{comments})|(?P<string>{strings})|{_WORDS_AND_SYMBOLS})"
    return re.compile(pattern, re.DOTALL)
