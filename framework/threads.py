"""Sets up torch's threads so that they are fast on an idle machine, and on a busy one too.

Between two operations, torch's OpenMP threads spin for milliseconds before they sleep. That is
fastest while each has a core. Beside other work, a spinning thread takes the core from the one that
it waits for, and a run takes many times as long. The wait policy is fixed when torch is imported,
but GNU OpenMP all but stops spinning while it has more threads than there are cores (see
GOMP_SPINCOUNT in its manual). So while other processes use our cores, a team of sleeping threads is
kept. The number of working threads never changes, and so neither does any result.
"""

import ctypes
import os
import platform
import threading
import time
from pathlib import Path

_INTERVAL = 0.25
#: The machine is busy when other processes take this much of a core that our threads need.
_BUSY = 0.3
#: glibc's M_TRIM_THRESHOLD and M_MMAP_THRESHOLD, the second at its highest.
_MALLOC_SETTINGS = {-1: 512 << 20, -3: 32 << 20}


def use_threads(count: int) -> None:
    """Have torch compute with `count` threads, or OMP_THREAD_LIMIT if that is lower.

    The user's own wait policy and malloc settings stand.
    """
    import torch

    library = ctypes.CDLL(torch._C.__file__)
    # oneDNN leaves a part of its result unwritten if OpenMP gives it fewer threads than it asks.
    if hasattr(library, "omp_set_dynamic"):
        library.omp_set_dynamic(0)
        count = min(count, library.omp_get_thread_limit())
    torch.set_num_threads(count)
    if platform.libc_ver()[0] != "glibc":
        return
    if not any(name.startswith("MALLOC_") and "THRESHOLD" in name for name in os.environ):
        # Or each large tensor's memory goes back to the system, and faults in again page by page.
        for setting, size in _MALLOC_SETTINGS.items():
            ctypes.CDLL(None).mallopt(setting, size)
    if not os.environ.keys() & {"OMP_WAIT_POLICY", "GOMP_SPINCOUNT"}:
        _governor.watch(count, library)


class _Governor:
    """Stops the threads from spinning, for as long as the machine is busy."""

    def __init__(self) -> None:
        self._count = 1
        self._thread: threading.Thread | None = None
        #: While there is a team, the event that ends it.
        self._calm: threading.Event | None = None

    def watch(self, count: int, torch_library: ctypes.CDLL) -> None:
        """Watch the machine on behalf of `count` threads, until the count is 1."""
        self._count = count
        is_watching = self._thread is not None and self._thread.is_alive()
        if count > 1 and not is_watching and _can_govern(torch_library):
            self._calm = None  # after a fork, the parent's team is not here
            self._thread = threading.Thread(
                target=self._govern, args=[torch_library], name="governor", daemon=True
            )
            self._thread.start()

    def _govern(self, torch_library: ctypes.CDLL) -> None:
        cores = os.sched_getaffinity(0)
        before = _seconds_of_others(cores)
        while self._count > 1:
            start = time.monotonic()
            time.sleep(_INTERVAL)
            after = _seconds_of_others(cores)
            spare = max(0, len(cores) - self._count)
            if (after - before) / (time.monotonic() - start) < spare + _BUSY:
                self._relax()
            else:
                self._tighten(torch_library, spare + 2)
            before = after
        self._relax()

    def _tighten(self, torch_library: ctypes.CDLL, team_size: int) -> None:
        if self._calm is None:
            self._calm = threading.Event()
            team = (torch_library, team_size, self._calm)
            threading.Thread(target=_keep_team, args=team, name="crowd", daemon=True).start()

    def _relax(self) -> None:
        if self._calm:
            self._calm.set()
            self._calm = None


def _can_govern(torch_library: ctypes.CDLL) -> bool:
    return hasattr(torch_library, "GOMP_parallel") and os.access("/proc/stat", os.R_OK)


def _keep_team(torch_library: ctypes.CDLL, size: int, until: threading.Event) -> None:
    """Start an OpenMP team that does nothing. Its threads sleep until this one ends."""
    torch_library.GOMP_parallel(ctypes.CDLL(None).getpid, None, size, 0)
    until.wait()


def _seconds_of_others(cores: set[int]) -> float:
    """Return the time that these cores have worked for other processes."""
    names = {f"cpu{core}" for core in cores}
    rows = (line.split() for line in Path("/proc/stat").read_text().splitlines())
    ticks = sum(int(spent) for row in rows if row and row[0] in names for spent in row[1:4])
    return ticks / os.sysconf("SC_CLK_TCK") - time.process_time()


_governor = _Governor()
