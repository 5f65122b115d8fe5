"""Code under transformation. It changes only by edits, so each line knows where it came from."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from random import Random
from typing import NamedTuple, Self

#: An operator counts each occurrence once: under this, or under its reason to leave it alone.
APPLIED = "applied"
Tally = Counter[str]
_NOWHERE = frozenset[int]()


class Span(NamedTuple):
    """A range of bytes in `Source.data`."""

    start: int
    end: int


@dataclass(frozen=True)
class Edit:
    """Replace the bytes from `start` to `end` with new text, and with spans of the old."""

    start: int
    end: int
    pieces: tuple[str | Span, ...]
    #: An offset in the line that new text stands for. By default `start`, or none for an insertion.
    about: int | None = None


@dataclass(frozen=True)
class Variable:
    """A variable that can safely have any name that is not in the code."""

    name: str
    #: The qualified name of its outermost function, so that it is the same in a bug and its fix.
    owner: str
    #: That function.
    scope: Span
    #: Every place where the name means this variable, in order.
    uses: tuple[Span, ...]


@dataclass(frozen=True, kw_only=True)
class Source:
    """A whole file or a lone method, with \\n line ends."""

    text: str
    language: str
    #: The same for a bug and its fix, so that they are transformed alike.
    seed: str = ""
    #: Words that no new name may be, beside those in the text.
    reserved: frozenset[str] = frozenset()
    #: All other code that calls this code. With None, anything may.
    callers: str | None = None
    #: The texts of the other files of its project that have this name, without the suffix.
    peers: Callable[[str], list[str]] = field(default=lambda name: [], compare=False, repr=False)
    #: New names by owner and old name. A bug and its fix share one such table.
    chosen: dict[tuple[str, str], str] = field(default_factory=dict, compare=False, repr=False)
    #: For each line, the original lines (from 1) that it stands for. Empty before the first edit.
    origins: tuple[frozenset[int], ...] = field(default=(), repr=False)

    @cached_property
    def data(self) -> bytes:
        """The text as UTF-8. Edits and spans count its bytes."""
        return self.text.encode()

    @cached_property
    def taken(self) -> frozenset[str]:
        """The words that a new name must avoid."""
        distinct = " ".join(set(self.text.split()))
        return self.reserved.union(re.findall(r"\w+", distinct))

    def is_taken(self, word: str) -> bool:
        """Return whether a word is in `taken`. For a few words, it is quicker."""
        if word not in self._looked_up:
            # The pattern starts with the word, since a literal start is found quickly.
            is_in_text = word in self.text and re.search(rf"{word}\b(?<!\w{word})", self.text)
            self._looked_up[word] = word in self.reserved or bool(is_in_text)
        return self._looked_up[word]

    def random(self, *purpose: str | int) -> Random:
        """Return a generator that depends only on the seed and `purpose`.

        Name a site by what a fix rarely changes, such as its function, and not by its offset.
        """
        return Random(repr((self.seed, *purpose)))

    def lines_from(self, original: Iterable[int]) -> tuple[int, ...]:
        """Return the lines that now hold what these lines of the original held."""
        wanted = set(original)
        return tuple(line for line, origins in enumerate(self._origins, 1) if origins & wanted)

    def edited(self, edits: Iterable[Edit]) -> Self:
        """Return the source with these edits made, which must not overlap.

        Insertions at one place keep the order in which they came.
        """
        ordered = sorted(edits, key=attrgetter("start", "end"))
        parts: list[bytes] = []
        origins = [_NOWHERE]
        starts = self._starts if ordered else []
        done = 0
        for edit in ordered:
            if edit.start < done:
                raise ValueError(f"Two edits overlap at byte {edit.start}.")
            parts.append(self._copy(done, edit.start, origins))
            about = edit.start if edit.about is None and edit.end > edit.start else edit.about
            origin = _NOWHERE if about is None else self._origins[bisect_right(starts, about) - 1]
            for piece in edit.pieces:
                if isinstance(piece, Span):
                    parts.append(self._copy(*piece, origins))
                else:
                    parts.append(piece.encode())
                    first, *others = parts[-1].split(b"\n")
                    _join(first, origin, origins)
                    origins += [origin if line.strip() else _NOWHERE for line in others]
            done = edit.end
        if not done and not any(parts):
            return self
        parts.append(self._copy(done, len(self.data), origins))
        return replace(self, text=b"".join(parts).decode(), origins=tuple(origins))

    @cached_property
    def _looked_up(self) -> dict[str, bool]:
        return {}

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.data.split(b"\n")

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate([len(line) + 1 for line in self._lines[:-1]])]

    @cached_property
    def _origins(self) -> tuple[frozenset[int], ...]:
        return self.origins or tuple(map(frozenset, zip(range(1, len(self._lines) + 1))))

    @cached_property
    def _copied_origins(self) -> list[frozenset[int]]:
        """What each line stands for once it is copied whole: a blank one for nothing."""
        lines = zip(self._lines, self._origins, strict=False)
        return [origin if line.strip() else _NOWHERE for line, origin in lines]

    def _copy(self, start: int, end: int, origins: list[frozenset[int]]) -> bytes:
        """Return a range of bytes, and extend the origins of the lines that they are added to."""
        data = self.data[start:end]
        first = bisect_right(self._starts, start) - 1
        if (line_end := data.find(b"\n")) < 0:
            _join(data, self._origins[first], origins)
        else:
            last = bisect_right(self._starts, end, first) - 1
            _join(data[:line_end], self._origins[first], origins)
            origins += self._copied_origins[first + 1 : last]
            is_filled = self.data[self._starts[last] : end].strip()
            origins.append(self._origins[last] if is_filled else _NOWHERE)
        return data


def _join(data: bytes, origin: frozenset[int], origins: list[frozenset[int]]) -> None:
    """Have the last line stand for `origin` too, unless what is added to it is blank."""
    if origins[-1] is not origin and data.strip():
        origins[-1] = origins[-1] | origin if origins[-1] else origin


def splice(text: str, replacements: Iterable[tuple[tuple[int, int], str]]) -> str:
    """Replace spans of characters, where lines need not be tracked as `Source.edited` does.

    A span that starts inside an earlier or a larger one is dropped.
    """
    pieces = []
    done = 0
    for (start, end), new in sorted(replacements, key=lambda pair: (pair[0][0], -pair[0][1])):
        if start >= done:
            pieces += [text[done:start], new]
            done = end
    return "".join(pieces) + text[done:]
