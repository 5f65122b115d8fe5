"""Keeps the processes of a worker on one core, for as long as its job is young.

They only take turns. On one core none has to wake another core, or to fetch what that has cached,
which takes a third of a short job's time. A job that goes on gets all cores back.
"""

import os
from collections.abc import Iterable
from contextlib import suppress


class Affinity:
    """A worker's own core, if it has one."""

    def __init__(self, core: int | None) -> None:
        self._core = core
        self._all_cores = set() if core is None else os.sched_getaffinity(0)
        self._held: set[int] = set()

    @property
    def is_holding(self) -> bool:
        return bool(self._held)

    def hold(self, *processes: int) -> None:
        """Keep only these processes on the core. Those that they fork start there too."""
        if self._core is not None:
            _move(self._held.difference(processes), self._all_cores)
            _move(set(processes) - self._held, {self._core})
            self._held = set(processes)

    def release(self, threads: Iterable[int] = ()) -> None:
        """Give all cores back to the processes that are held, and to these threads."""
        if self._held:
            _move({*self._held, *threads}, self._all_cores)
            self._held = set()


def _move(threads: set[int], cores: set[int]) -> None:
    for thread in threads:
        with suppress(OSError):  # It has ended, or the core has been taken from us.
            os.sched_setaffinity(thread, cores)
