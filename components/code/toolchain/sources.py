"""Reads and edits the two files of a program, for toolchains whose tests are plain source.

No edit adds or removes a line, so that a compiler's messages fit the source as it was given.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tree_sitter import Node

from codelantern.components.code.fragments import Parsed, parse_source
from codelantern.components.code.languages import Language
from codelantern.components.code.replies import open_braces
from codelantern.components.code.replies.items import text_of
from codelantern.components.code.tokens import tokenise
from codelantern.components.code.toolchain import Sources, Unreadable

#: The name of the one test of a file in which no statement is a test of its own.
MAIN = "main"


class Edit(NamedTuple):
    """New text for a span of bytes, which may be empty."""

    start: int
    end: int
    text: str


class Statement(NamedTuple):
    """A statement that counts as one test."""

    name: str
    node: Node

    @property
    def lines(self) -> tuple[int, int]:
        return self.node.start_point[0] + 1, self.node.end_point[0] + 1


def read(text: str, language: Language, in_tests: bool = False) -> Parsed:
    """Parse a file, also one with syntax errors: those are for its compiler to judge."""
    if parsed := parse_source(text.removeprefix("\ufeff"), language):
        return parsed
    raise Unreadable("The source is too deeply nested.", in_tests=in_tests)


def words(text: str, language: Language) -> set[str]:
    """Return the names, keywords and symbols outside strings and comments."""
    return {token.text for token in tokenise(text, language) if token.kind != "string"}


def spaced(text: str, language: Language) -> str:
    """Return the tokens with one blank between them, and without strings and comments."""
    return " ".join(token.text for token in tokenise(text, language) if token.kind != "string")


def type_names(parsed: Parsed) -> set[str]:
    """Return the names that stand where a type does, or that start with a capital."""
    return {
        text_of(node)
        for node in parsed.nodes()
        if node.type == "type_identifier"
        or (node.type.endswith("identifier") and text_of(node)[:1].isupper())
    }


def private_name(program: Sources) -> str:
    """Return a name that the program cannot hold, since it is a digest of the program."""
    data = f"{program.solution}\0{program.tests}".encode(errors="replace")
    return f"harness_{hashlib.sha256(data).hexdigest()[:16]}"


def as_whole_files(program: Sources, language: Language) -> tuple[str, str]:
    """Return the solution and the tests, where the tests may finish what the solution left open.

    Such tests start with a closing brace, as MultiPL-E's do. It moves to a solution that lacks it.
    """
    if not program.tests.lstrip().startswith("}"):
        return program.solution, program.tests
    closer = "\n}\n" if open_braces(program.solution, language) > 0 else ""
    return program.solution + closer, program.tests.replace("}", " ", 1)


def below(node: Node) -> Iterator[Node]:
    """Yield a node and all below it, in the order of the source."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.children)


def asserting_statements(
    statements: Iterable[Node], assertion: str, helpers: Mapping[str, Node]
) -> list[Statement]:
    """Return the statements that assert, or call a helper that does, named as Python's are.

    `assertion` is a regular expression for the words that assert, such as `assert|throw`.
    """
    asserting: set[str] = set()

    def asserts(node: Node) -> bool:
        leaves = (text_of(leaf) for leaf in below(node) if not leaf.child_count)
        return any(word in asserting or re.fullmatch(assertion, word) for word in leaves)

    while more := {name for name in helpers.keys() - asserting if asserts(helpers[name])}:
        asserting |= more
    chosen = filter(asserts, statements)
    return [Statement(f"assert_{number}", node) for number, node in enumerate(chosen, 1)]


def wrapped(statements: Sequence[Statement], opener: str, closer: str) -> list[Edit]:
    """Return the edits that put texts around each statement. They may hold NAME and LINE."""

    def filled(text: str, statement: Statement) -> str:
        return text.replace("NAME", statement.name).replace("LINE", str(statement.lines[0]))

    return [
        edit
        for statement in statements
        for edit in (
            before(statement.node, filled(opener, statement)),
            after(statement.node, filled(closer, statement)),
        )
    ]


def before(node: Node, text: str) -> Edit:
    return Edit(node.start_byte, node.start_byte, text)


def after(node: Node, text: str) -> Edit:
    return Edit(node.end_byte, node.end_byte, text)


def instead(node: Node, text: str = "") -> Edit:
    """Return the edit that replaces a node, and keeps its line ends."""
    return Edit(node.start_byte, node.end_byte, text + "\n" * text_of(node).count("\n"))


def edited(parsed: Parsed, edits: Iterable[Edit]) -> str:
    """Return the text with the edits made. Insertions at one place keep their order."""
    pieces = []
    done = 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        if start >= done:
            pieces += [parsed.data[done:start].decode(), text]
            done = end
    return "".join(pieces) + parsed.data[done:].decode()
