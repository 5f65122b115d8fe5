"""Guesses the next tokens from earlier ones (prompt lookup). A guess can only save time."""

#: Up to about this many tokens, a pass takes as long as reading the model's weights does.
_FREE_TOKENS = 16
_LONGEST_DRAFT = 7


def as_text(tokens: list[int]) -> str:
    """Return a character for each token, so that the search is a string's."""
    return "".join(map(chr, tokens))


def as_tokens(text: str) -> list[int]:
    """Return the tokens that `as_text` was given."""
    return list(map(ord, text))


def guess(history: str, rows: int) -> list[int]:
    """Return what followed the last time that this text ended as it does now.

    A longer match is likelier to go on. With many `rows` in a pass a wrong token costs as much as
    a right one saves, so only a long match counts.
    """
    free = _FREE_TOKENS // rows - 1
    for matched, worth in ((16, 4), (8, 2), (4, 0), (2, 0)):
        length = min(_LONGEST_DRAFT, max(worth, min(free, matched)))
        if length and (at := history.rfind(history[-matched:], 0, -1)) >= 0:
            # A text that repeats itself with a short period runs into its own continuation.
            following = history[at + matched : at + matched + length] * length
            return as_tokens(following[:length])
    return []
