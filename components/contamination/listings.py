"""Code for the report, with the lines marked that it shares with other code."""

from collections.abc import Collection

from codelantern.findings import Listing

_MOST_LINES = 60
_MOST_COLUMNS = 200


def listing(title: str, code: str, marked: Collection[int], first: int = 1) -> Listing:
    """List code whose first line has the number `first`. Long code is cut around its first mark."""
    lines = list(enumerate(code.rstrip().split("\n"), first))
    if len(lines) > _MOST_LINES:
        title += f" ({_MOST_LINES} of {len(lines):,} lines)"
        skipped = min(min(marked, default=first) - first, len(lines) - _MOST_LINES)
        lines = lines[skipped : skipped + _MOST_LINES]
    return Listing(title, [(at, line[:_MOST_COLUMNS], at in marked) for at, line in lines])
