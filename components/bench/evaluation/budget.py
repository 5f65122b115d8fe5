"""What a search may use. Cached calls count too, so that the cache never changes where it ends."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from codelantern.components.models.backend import FRAME, Backend, Remote, Request, room_to_think


class Use(NamedTuple):
    """Calls, tokens and money: what was spent, or a limit on each."""

    calls: float = 0
    tokens: float = 0
    cost: float = 0.0

    @classmethod
    def of(cls, backend: Backend, read: int, written: int) -> "Use":
        """Return the use of one call that read and wrote these many tokens."""
        cost = backend.cost(read, written) if isinstance(backend, Remote) else None
        return cls(1, read + written, cost or 0.0)

    @classmethod
    def at_most(cls, backend: Backend, request: Request) -> "Use":
        """Return the most that a request can use: no token is shorter than a byte."""
        read = sum(
            len(text.encode(errors="replace")) + FRAME["chat"] for _, text in request.messages
        )
        return cls.of(backend, read, request.max_tokens + room_to_think(backend))


def is_priced(backend: Backend) -> bool:
    """Return whether the cost of a call is known. A local model's is 0."""
    return not isinstance(backend, Remote) or backend.cost(1, 1) is not None


def total(uses: Sequence[Use]) -> Use:
    """Return the sum of each quantity."""
    return Use(*map(math.fsum, zip(*uses, strict=True)))


def greatest(uses: Sequence[Use]) -> Use:
    """Return the maximum of each quantity."""
    return Use(*map(max, zip(*uses, strict=True)))


class Budget:
    """Limits on calls, tokens and cost, and what has been spent of them. None is no limit."""

    def __init__(self, calls: float | None, tokens: float | None, cost: float | None) -> None:
        self._limits = Use(*(math.inf if most is None else most for most in (calls, tokens, cost)))
        self.spent = Use()

    @property
    def used(self) -> float:
        """The share that is spent of the limit that is nearest."""
        return max(spent / limit for spent, limit in zip(self.spent, self._limits, strict=True))

    def charge(self, use: Use) -> None:
        """Add to what is spent."""
        self.spent = total([self.spent, use])

    def fits(self, uses: Sequence[Use]) -> bool:
        """Return whether all of these can be spent within the limits."""
        after = total([self.spent, *uses])
        return all(spent <= limit for spent, limit in zip(after, self._limits, strict=True))

    def without(self, shares: Sequence["Budget"]) -> "Budget":
        """Return this budget as it would be if these shares of it were used up."""
        rest = Budget(*self._limits)
        most = total([self.spent, *(share._limits for share in shares)])
        rest.spent = Use(*(amount if amount < math.inf else 0 for amount in most))
        return rest

    def share(self, count: int, most_calls: float = math.inf) -> "Budget":
        """Return one of `count` equal parts of what is left, with at most `most_calls`."""
        left = zip(self._limits, self.spent, strict=True)
        calls, tokens, cost = ((limit - spent) / count for limit, spent in left)
        return Budget(min(calls, most_calls), tokens, cost)

    def describe(self) -> str:
        """Say what the limits are."""
        units = zip(self._limits, ("calls", "tokens", "in cost"), strict=True)
        limits = [f"{limit:,} {unit}" for limit, unit in units if limit < math.inf]
        return f"The search ends within {' and '.join(limits)}." if limits else "It has no budget."
