"""Edits of statements that keep comments, the file's way of indenting, and every string's value."""

import ast
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from codelantern.components.code.transform.source import Edit, Source, Span
from codelantern.components.languages.python.transform.parsed import children, parse, tree_of, walk
from codelantern.components.languages.python.transform.scopes import Scopes, scopes_of

Pieces = tuple[str | Span, ...]
_GAP = re.compile(rb"(?:#.*|[\s;\\])*+")
_TO_COLON = re.compile(rb"(?:#.*|[^:])*+")
_TO_LINE_END = re.compile(rb"(?:\\\n|[ \t\f;])*+(?:#.*)?")
_LINE = re.compile(rb"^", re.MULTILINE)
_BLANK = re.compile(rb"[ \t\f]*\n")
_MARGIN = re.compile(rb"[ \t]*")
#: Indentation that is continued with a backslash, or reset by a form feed.
_UNUSUAL_INDENTATION = re.compile(rb"^[ \t]*(?:\\$|\f[ \t\f]*[^\s#])", re.MULTILINE)
_LINE_END_IN_STRING = re.compile(rb"'''|\"\"\"|\\\n|\{[^}]*\n")
_NEEDS_PARENTHESES = (ast.NamedExpr, ast.Yield, ast.YieldFrom)


def blocks(node: ast.AST) -> dict[str, list[ast.stmt]]:
    """Return the lists of statements that a node holds directly, by field."""
    fields = {name: getattr(node, name, None) for name in ("body", "orelse", "finalbody")}
    return {name: block for name, block in fields.items() if block and isinstance(block, list)}


class Editor:
    """Collects edits. A statement must be edited before the statements inside it."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.data = source.data
        self.parsed = parse(source.text)
        self.span = self.parsed.span
        self._edits: list[Edit] = []
        self._tails: list[Edit] = []
        #: By the first statement of their blocks.
        self._colons: dict[ast.stmt, int] = {}
        #: By the start of a line, the changes to its margin, from the outside in.
        self._shifts: dict[int, list[tuple[str, str]]] = defaultdict(list)

    @cached_property
    def scopes(self) -> Scopes:
        """The scopes of the source. An operator that has no site in it never needs them."""
        return scopes_of(self.parsed.tree)

    def start(self, node: ast.AST) -> int:
        """Return the offset at which a statement or a clause begins."""
        if not isinstance(node, ast.match_case):
            return self.span(node).start
        parent = self.scopes.parents[node]
        assert isinstance(parent, ast.Match)
        if index := parent.cases.index(node):
            return self.word_after(parent.cases[index - 1].body[-1])
        return self._skip(_GAP, self.colon_after(parent.subject) + 1)

    def word_after(self, statement: ast.stmt) -> int:
        """Return the offset of the first token after a statement."""
        return self._skip(_GAP, self.span(statement).end)

    def colon_after(self, node: ast.AST) -> int:
        """Return the offset of the first colon after a node, outside comments."""
        return self._skip(_TO_COLON, self.span(node).end)

    def colon(self, node: ast.AST, block: list[ast.stmt]) -> int:
        """Return the offset of the colon that opens this block of the node."""
        if block[0] not in self._colons:
            self._colons[block[0]] = self._find_colon(node, block)
        return self._colons[block[0]]

    def _find_colon(self, node: ast.AST, block: list[ast.stmt]) -> int:
        parts = walk(
            *children(node), into=lambda part: [] if hasattr(part, "lineno") else children(part)
        )
        ends = [self.span(part).end for part in parts if hasattr(part, "lineno")]
        first = self.span(block[0]).start
        header_end = max([self.start(node), *(end for end in ends if end <= first)])
        return self._skip(_TO_COLON, header_end)

    def margin(self, node: ast.AST) -> str:
        """Return the indentation that a node's first line has after the shifts so far."""
        return self._shifted(self._line_start(self.start(node)))

    def inner(self, node: ast.AST, block: list[ast.stmt]) -> str:
        """Return the indentation of a node's block, once that has lines of its own."""
        if self._inline(self.colon(node, block)):
            return self.margin(node) + self._usual_step
        return self.margin(block[0])

    def step(self, node: ast.AST, block: list[ast.stmt]) -> str:
        """Return how much further a block is indented than its node."""
        return self.inner(node, block)[len(self.margin(node)) :]

    def has_unusual_indentation(self, node: ast.AST) -> bool:
        """Return whether a node has indentation that cannot safely be copied or changed."""
        start, end = self.span(node)
        return any(self._line_start(start) - 1 <= offset < end for offset in self._unusual_offsets)

    def operand(self, node: ast.AST, *looser: type) -> Pieces:
        """Return an expression, in parentheses if it is one of `looser` or cannot stand alone."""
        span = self.span(node)
        text = self.data[span.start : span.end].decode()
        if isinstance(node, ast.Tuple):
            listed = tree_of(f"[{text},]") if len(node.elts) > 1 else None
            bare = not listed or len(children(children(listed.body[0])[0])) > 1
            needed = bare and ast.Tuple in looser
        else:
            needed = isinstance(node, (*_NEEDS_PARENTHESES, *looser))
        if "\n" in text and not needed:
            alone = tree_of(f"_ = {text}")
            needed = not alone or len(alone.body) > 1
        return ("(", span, ")") if needed else (span,)

    def replace(self, start: int, end: int, *pieces: str | Span, about: int | None = None) -> None:
        """Replace a range of bytes. `about` is an offset in the line that new text stands for."""
        self._edits.append(Edit(start, end, pieces, about))

    def header(
        self,
        node: ast.AST,
        end: int,
        lines: Sequence[Pieces],
        about: int | None = None,
        moved: Sequence[Pieces] = (),
    ) -> None:
        """Replace the node's text up to `end` with lines that begin with their indentation.

        Its comments go above, but for those in what these lines or the `moved` ones copy.
        """
        start = done = self.start(node)
        kept = sorted(
            piece for line in (*lines, *moved) for piece in line if isinstance(piece, Span)
        )
        comments: list[Pieces] = []
        for span in (*(copy for copy in kept if start <= copy.start < end), Span(end, end)):
            in_gap = re.findall(b"#.*", self.data[done : span.start])
            comments += [(lines[0][0], comment.decode()) for comment in in_gap]
            done = span.end
        self.replace(self._line_start(start), end, *_joined([*comments, *lines])[1:], about=about)

    def begin(
        self, node: ast.AST, block: list[ast.stmt], lines: Sequence[Pieces], about: int | None
    ) -> None:
        """Put lines first in a block. A block on its header's line moves to a line of its own."""
        colon = self.colon(node, block)
        margin = self.inner(node, block)
        pieces = _joined([(margin, *line) for line in lines])
        if self._inline(colon):
            first = self.span(block[0]).start
            self.replace(colon + 1, colon + 1, *pieces, about=about)
            self.replace(colon + 1, first, "\n" + margin)
        else:
            end = self._skip(_TO_LINE_END, colon + 1)
            self.replace(end, end, *pieces, about=about)

    def follow(self, statement: ast.stmt, lines: Sequence[Pieces], about: int | None) -> None:
        """Put indented lines after a statement's last line, and before those put there earlier."""
        end = self._skip(_TO_LINE_END, self.span(statement).end)
        self._tails.append(Edit(end, end, _joined(lines), about))

    def shift(self, node: ast.AST, part: ast.AST, extra: str = "") -> None:
        """Indent the node's lines anew, so that `part` gets the node's indentation plus `extra`."""
        start = self._line_start(self.start(node))
        change = (
            self._original_margin(self._line_start(self.start(part))),
            self._original_margin(start) + extra,
        )
        for line in self._lines(start, self.span(node).end):
            if line not in self._in_strings and not _BLANK.match(self.data, line):
                self._shifts[line].append(change)

    def done(self) -> Source:
        """Return the source with all the edits made."""
        replaced = {line for edit in self._edits for line in self._lines(edit.start, edit.end)}
        margins = [
            Edit(start, start + len(self._original_margin(start)), (self._shifted(start),))
            for start in self._shifts.keys() - replaced
        ]
        return self.source.edited([*margins, *self._edits, *reversed(self._tails)])

    def _lines(self, start: int, end: int) -> list[int]:
        """Return the starts of lines from one offset to another, both included."""
        if end <= start:
            return []
        return [match.start() for match in _LINE.finditer(self.data, start, end)]

    def _skip(self, pattern: re.Pattern[bytes], offset: int) -> int:
        match = pattern.match(self.data, offset)
        return match.end() if match else offset

    def _line_start(self, offset: int) -> int:
        return self.data.rfind(b"\n", 0, offset) + 1

    def _inline(self, colon: int) -> bool:
        """Return whether a block is on the line of its colon."""
        end = self._skip(_TO_LINE_END, colon + 1)
        return self.data[end : end + 1] != b"\n"

    def _original_margin(self, line: int) -> str:
        """Return the original indentation of the line that starts at this offset."""
        return self.data[line : self._skip(_MARGIN, line)].decode()

    def _shifted(self, line: int) -> str:
        margin = self._original_margin(line)
        for old, new in reversed(self._shifts.get(line, ())):
            if margin.startswith(old):
                margin = new + margin[len(old) :]
        return margin

    @cached_property
    def _usual_step(self) -> str:
        match = re.search(rb"^([ \t]*)\w.*:\n\1([ \t]+)\w", self.data, re.MULTILINE)
        return match[2].decode() if match else "    "

    @cached_property
    def _in_strings(self) -> set[int]:
        """The starts of the lines that may begin inside a string."""
        starts: set[int] = set()
        strings = (ast.Constant, ast.JoinedStr)
        for node in walk(
            self.parsed.tree, into=lambda node: [] if type(node) in strings else children(node)
        ):
            if isinstance(node, strings) and node.lineno != node.end_lineno:
                start, end = self.span(node)
                if _LINE_END_IN_STRING.search(self.data, start, end):
                    starts.update(self._lines(start + 1, end))
        return starts

    @cached_property
    def _unusual_offsets(self) -> list[int]:
        """Offsets in the lines whose indentation has a backslash, a form feed or uneven tabs."""
        offsets = [
            match.end()
            for match in _UNUSUAL_INDENTATION.finditer(self.data)
            if match.start() not in self._in_strings
        ]
        if b"\t" not in self.data:
            return offsets
        for node, parent in self.scopes.parents.items():
            if isinstance(node, ast.stmt | ast.match_case) and not isinstance(parent, ast.Module):
                if self.parsed.indented and parent is self.parsed.tree.body[0]:
                    continue
                line = self._line_start(start := self.start(node))
                margin = self._original_margin(line)
                outer = self._original_margin(self._line_start(self.start(parent)))
                if line + len(margin) == start and not margin.startswith(outer):
                    offsets.append(start)
        return offsets


def _joined(lines: Sequence[Pieces]) -> Pieces:
    """Join lines into pieces, with a line end before each."""
    return tuple(piece for line in lines for piece in ("\n", *line))
