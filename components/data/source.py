"""The one reader for source files: bytes as people have them, to text with \\n line ends."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from codelantern.components.code.languages import Language

MAX_BYTES = 16_000_000

# UTF-32's marks come first, since the little-endian one starts with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_DECLARED = re.compile(rb"(?:[^\r\n]*(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)")


@dataclass(frozen=True)
class SourceFile:
    #: Unique in its corpus.
    id: str
    #: Relative to `data.path`.
    path: str
    repository: str
    language: Language
    text: str


class Unreadable(Exception):
    """Its one argument is the reason: too_large, binary or unreadable."""


def read_source(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise Unreadable("unreadable") from error
    if len(data) > MAX_BYTES:
        raise Unreadable("too_large")
    text = decode(data)
    if "\0" in text:
        raise Unreadable("binary")
    return normalise(text)


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, from a byte-order mark or from where the zero bytes are."""
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[:1024:2], head[1:1024:2]
    for zeros, others, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if 2 * zeros.count(0) > len(zeros) and 10 * others.count(0) < len(others):
            return encoding
    return None


def decode(data: bytes) -> str:
    """Try UTF-16 and UTF-32, UTF-8, a declared encoding, Windows-1252 and Latin-1, in turn.

    UTF-8 comes before a declaration, as files get converted and their declarations do not.
    """
    if wide := wide_encoding(data):
        return data.decode(wide, errors="replace")
    if data.startswith(codecs.BOM_UTF8):
        return data.decode("utf-8-sig", errors="replace")
    declared = [found[1].decode()] if (found := _DECLARED.match(data[:1024])) else []
    for encoding in ("utf-8", *declared, "cp1252"):
        with suppress(LookupError, ValueError):
            return data.decode(encoding)
    return data.decode("latin-1")


def normalise(text: str) -> str:
    """One kind of line end, no byte-order mark, and no half of a surrogate pair."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
