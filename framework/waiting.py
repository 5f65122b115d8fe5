"""Says what a wait is for, once it has lasted long enough for somebody to wonder.

Entering a wait is cheap, so put one around anything that may block. One thread watches them all,
and ends when there are none.
"""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from codelantern.report.console import say

_SECONDS_BETWEEN_LOOKS = 0.25
_SECONDS_BETWEEN_LINES = 60
_log = logging.getLogger("codelantern")


@dataclass(eq=False)
class _Wait:
    what: str | Callable[[], str]
    after: float
    start: float


class _Watcher:
    """The waits of this process, oldest first."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._waits: dict[_Wait, None] = {}
        self._lock = threading.Lock()
        self._is_watching = False

    def add(self, wait: _Wait) -> None:
        with self._lock:
            self._waits[wait] = None
            if not self._is_watching:
                threading.Thread(target=self._watch, name="waiting", daemon=True).start()
                self._is_watching = True

    def remove(self, wait: _Wait) -> None:
        with self._lock:
            self._waits.pop(wait, None)

    def _watch(self) -> None:
        last_said: dict[str, float] = {}
        while True:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            now = time.monotonic()
            with self._lock:
                if not self._waits:
                    self._is_watching = False
                    return
                overdue = [wait for wait in self._waits if now - wait.start >= wait.after]
            for wait in overdue:
                with suppress(OSError, ValueError):  # stderr may be closed
                    what = wait.what if isinstance(wait.what, str) else wait.what()
                    if what not in last_said or now - last_said[what] >= _SECONDS_BETWEEN_LINES:
                        last_said[what] = now
                        line = f"Waiting for {what} ({now - wait.start:.0f} s so far)."
                        _log.info("%s", line)
                        say(line, "dim", error=True)


_WATCHER = _Watcher()
os.register_at_fork(after_in_child=_WATCHER.reset)


@contextmanager
def waiting(what: str | Callable[[], str], after: float = 5) -> Iterator[None]:
    """Say "Waiting for `what`" if the block lasts `after` seconds, and then once a minute.

    The line goes to stderr and to the run's log. Threads that wait for the same thing share one
    line. `what` may be a function, which another thread calls when a line is due.
    """
    wait = _Wait(what, after, time.monotonic())
    _WATCHER.add(wait)
    try:
        yield
    finally:
        _WATCHER.remove(wait)
