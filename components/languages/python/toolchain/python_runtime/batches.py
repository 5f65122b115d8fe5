"""Calls a function on a batch of inputs, each with a limit on its CPU time."""

import gc
import signal
import time
from collections.abc import Callable
from typing import Any

#: A batch ends after this much CPU time, so that a wrong answer is soon known.
_SECONDS = 0.02
#: Python's own 700 makes it search a large answer for cycles again and again as that grows.
_OBJECTS_PER_COLLECTION = 100_000


class _Interrupt(BaseException):
    """Ends a call that has used up its time."""


def call_all(
    copy: Callable[[Any], Any], function: Any, inputs: list[Any], limits: list[float]
) -> tuple[tuple[Any, ...], tuple[float, ...], BaseException | None]:
    """Return a `copy` of each value, each call's CPU time, and what the last call raised.

    There is one more time than values if the last call raised or passed its limit.
    """
    values = []
    times = []
    error = None
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    deadline = 0.0

    def interrupt(*_: object) -> None:
        if time.process_time() >= deadline:  # The timer counts by ticks, which can run ahead.
            raise _Interrupt

    if any(limits):
        signal.signal(signal.SIGPROF, interrupt)
    first = time.thread_time()
    for arguments, limit in zip(inputs, limits, strict=True):
        start = time.thread_time()
        try:
            try:
                if limit:  # It repeats, in case the function catches it.
                    deadline = time.process_time() + limit
                    signal.setitimer(signal.ITIMER_PROF, limit, _SECONDS)
                value = function(*arguments)
            finally:
                if limit:
                    signal.setitimer(signal.ITIMER_PROF, 0)
        except _Interrupt:
            times.append(limit)
            break
        except BaseException as raised:
            error = raised.with_traceback(None)
        end = time.thread_time()
        times.append(end - start)
        if error is not None or 0 < limit < end - start:
            break
        values.append(copy(value))
        if end - first > _SECONDS:
            break
    return tuple(values), tuple(times), error
