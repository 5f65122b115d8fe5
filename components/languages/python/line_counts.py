"""Count a module's lines as `radon raw` does, in one pass.

Radon tokenises a statement anew for each of its lines, which takes most of the time of all metrics.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from codelantern.components.code.scoring.metrics import Lines

_STRING_OR_COMMENT = re.compile(
    r"""#[^\n]*
    |\"\"\"(?:[^"\\]++|\\.|"(?!""))*+\"\"\"|'''(?:[^'\\]++|\\.|'(?!''))*+'''
    |"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'""".replace("\n    ", ""),
    re.DOTALL,
)
_LONE_STRING = re.compile(r'[rbfu]{0,2}"', re.IGNORECASE)
_ONE_TOKEN = re.compile(r'[rbfu]{0,2}"|\w+|\d*\.\d*(?:e[-+]?\d+)?j?|\.\.\.|\S', re.IGNORECASE)
#: `str.splitlines` ends a line at these too, and Python does not.
_NO_LINE_ENDS = re.compile("[\v\x1c-\x1e\x85\u2028\u2029]")


@dataclass(frozen=True)
class _LogicalLine:
    """A statement or a header with its continuation lines, or else a comment or a blank line."""

    #: On one line and without comments. Each string is one double quote.
    code: str
    lines: int
    filled_lines: int
    comments: int


def count_lines(source: str) -> Lines:
    """Return the counts of a source that parses. A string that stands alone is a comment."""
    total = code = logical = comments = lone_comments = in_docstrings = 0
    for line in _logical_lines(source):
        total += line.lines
        comments += line.comments
        logical += _statements(line.code)
        is_docstring = not line.comments and _LONE_STRING.fullmatch(line.code)
        if is_docstring and line.lines > 1:
            in_docstrings += line.filled_lines
        elif is_docstring or (line.comments and not line.code):
            lone_comments += 1
        else:
            code += line.filled_lines
    percentage = 100 * (comments + in_docstrings) / code if code else 0
    return Lines(total, code, in_docstrings + max(comments, lone_comments), logical, percentage)


def _logical_lines(source: str) -> Iterator[_LogicalLine]:
    lines = [line.strip() for line in _NO_LINE_ENDS.sub(" ", source).splitlines()]
    masked = _STRING_OR_COMMENT.sub(_mask, "\n".join(lines)).split("\n")
    parts = []
    depth = filled_lines = comments = 0
    for line, code in zip(lines, masked, strict=False):
        depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
        filled_lines += bool(line)
        comments += code.endswith("#")
        parts.append(code.rstrip("#\\"))
        if depth <= 0 and not code.endswith("\\"):
            yield _LogicalLine(" ".join(parts).strip(), len(parts), filled_lines, comments)
            parts = []
            depth = filled_lines = comments = 0


def _mask(match: re.Match[str]) -> str:
    """Shorten a comment or a string to one character. The string's lines become continuations."""
    return "#" if match[0][0] == "#" else '"' + "\\\n" * match[0].count("\n")


def _statements(code: str) -> int:
    """Count as radon does: any colon with code after it, even in a slice, starts a statement."""
    count = 0
    *earlier, last = (part.strip() for part in code.replace(":=", "=").split(";"))
    for part in earlier:
        _, colon, after = part.rpartition(":")
        count += bool(part) + bool(colon and not _ONE_TOKEN.fullmatch(after.strip()))
    return count + bool(last) + (":" in last and not last.endswith(":"))
