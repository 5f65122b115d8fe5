"""What one launch may spend on a server. A call is sent only if its worst case fits."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from codelantern.errors import Stopped

RESUME = "Finished calls are in the cache: run the same command again to go on."
#: About the most that any model writes in one reply.
_LONGEST_REPLY = 131_072


class Tokens(NamedTuple):
    """Tokens read and written."""

    prompt: int = 0
    completion: int = 0


class Budget:
    """A limit on money and tokens, which threads share."""

    def __init__(
        self, money: float | None, tokens: int | None, cost: Callable[[int, int], float | None]
    ) -> None:
        #: The most that a call has written past its limit, as where that does not bind reasoning.
        self._overrun = 0
        #: The model has reasoned. No API says whether the limit binds that, so it may not.
        self.has_reasoning = False
        self._money = money
        self._tokens = tokens
        self._cost = cost
        self._spent = Tokens()
        self._reserved: list[Tokens] = []
        self._changed = threading.Condition()

    def reserve(self, asked: Tokens) -> Tokens:
        """Set aside a call's worst case and return it, or raise Stopped if it cannot fit.

        Waits for the calls in flight if need be, since they mostly leave some of their share. If
        they may reason without a limit, they count as the longest of replies. So calls go one by
        one near the budget, and only the last can pass it.
        """
        with self._changed:
            while True:
                most = Tokens(asked.prompt, asked.completion + self._overrun)
                unbounded = Tokens(0, self.has_reasoning * len(self._reserved) * _LONGEST_REPLY)
                worst = _total(self._spent, most, unbounded, *self._reserved)
                if not (exceeded := self._exceeded(worst)):
                    self._reserved.append(most)
                    return most
                if not self._reserved:
                    advice = "Raise it." if self._exceeded(most) else "Each launch gets it anew."
                    raise Stopped(
                        f"{exceeded} is reached: this launch used {self._shown(self._spent)}, and "
                        f"the next call may take {self._shown(most)}. {advice} {RESUME}"
                    )
                self._changed.wait()

    def settle(self, reserved: Tokens, used: Tokens, asked: Tokens) -> None:
        """Replace a reservation by what the call used."""
        with self._changed:
            self._reserved.remove(reserved)
            self._spent = _total(self._spent, used)
            self._overrun = max(self._overrun, used.completion - asked.completion)
            self._changed.notify_all()

    def _exceeded(self, tokens: Tokens) -> str | None:
        if self._tokens is not None and sum(tokens) > self._tokens:
            return f"model.token_budget={self._tokens}"
        if self._money is not None and (self._cost(*tokens) or 0) > self._money:
            return f"model.budget={self._money:g}"
        return None

    def _shown(self, tokens: Tokens) -> str:
        cost = self._cost(*tokens)
        return f"{sum(tokens):,} tokens" + ("" if cost is None else f" (cost {cost:.4g})")


def _total(*parts: Tokens) -> Tokens:
    return Tokens(sum(part.prompt for part in parts), sum(part.completion for part in parts))
