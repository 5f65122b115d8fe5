"""Holds one running job to its limits, and ends all its processes.

A job is charged for CPU time and for the time in which it chose to wait. Time spent waiting for a
core is free, so a busy machine changes no verdict. Totals over its processes and files are
sampled, and may be passed for a moment. The kernel holds each single process and file.
"""

# ruff: noqa: TID251

import os
import select
import signal
import sys
import time
from contextlib import suppress
from typing import Any, NamedTuple

from . import usage
from .affinity import Affinity
from .fork_server import ForkServer
from .resident import SIGNALLED, Resident
from .seccomp import Conduct, Filter

_TICK = 0.04
#: A program is not charged for passing messages between its tests and its solution. Each exchange
#: is taken to cost these seconds, up to this many times the limit on CPU time in all.
_EXCHANGE_SECONDS = 1e-4
_MOST_FOR_EXCHANGES = 2
#: What a user, a scheduler or the kernel's OOM killer sends to end a process.
_ENDING = {signal.SIGKILL, signal.SIGTERM}


class Limits(NamedTuple):
    """What one job may use, in seconds, bytes and threads."""

    cpu: float
    wall: float
    memory: int
    output: int
    file: int
    disk: int
    tasks: int
    #: Seconds to start and compile. The clocks begin again with the job's first report.
    preparation: float = 0

    @property
    def patience(self) -> float:
        """Real seconds after which a job that is within its limits is given up as stalled."""
        return 60 + 30 * (max(self.cpu, self.wall) + self.preparation)


class Processes(NamedTuple):
    """Where a job runs."""

    #: Its first process, which leads its process group.
    leader: int
    #: Whether that runs the tests, and has forked the solution's process.
    has_split: bool
    #: Runs the tests, if the leader is the solution's process.
    resident: Resident | None = None


class Watch:
    """The watchdog of one job."""

    def __init__(
        self,
        processes: Processes,
        limits: Limits,
        affinity: Affinity,
        folder: str,
        output: int,
        results: int,
    ) -> None:
        self._job, self._has_split, self._resident = processes
        self._limits = limits
        self._affinity = affinity
        self._folder = folder
        self._output = output
        self._results = results
        self._conduct = Conduct()
        #: The CPU time last seen of each process, since one that nobody waits for leaves no record.
        self._seen_cpu: dict[int, float] = {}
        self._start = time.monotonic()
        self._reaped_cpu = self._waited = self._free_cpu = 0.0
        self._earlier_cpu = self._resident.cpu if self._resident else 0.0
        self._peak = 0
        self._preparing = limits.preparation > 0
        self._may_have_children = self._used_disk = False
        #: The exit codes of the leader and the resident, once they are done.
        self._status: int | None = None
        self._resident_status: int | None = None

    def run(
        self, fork_server: ForkServer, calls: Filter | None, parent: list[int]
    ) -> dict[str, Any]:
        """Watch the job to its end, and return how it ended and what it used.

        Raises EOFError when any of `parent` can be read, or the fork server dies.
        """
        self._may_have_children = calls is None or self._has_split
        try:
            limit = self._follow(fork_server, calls, parent)
        finally:
            status = self._end_group(fork_server)
        if self._resident:
            self._resident.settle()
            self._reaped_cpu += self._resident.cpu - self._earlier_cpu
            if self._resident_status not in (None, SIGNALLED):
                status = self._resident_status or 0
        elif self._has_split and SIGNALLED < status < SIGNALLED + signal.NSIG:
            status = SIGNALLED - status
        limit = self._passed_size() or limit
        if status == -signal.SIGKILL and self._reaped_cpu - self._free_cpu > self._limits.cpu:
            limit = limit or "cpu"
        return {
            "limit": limit,
            "status": status,
            "is_killed": not limit and -status in _ENDING - self._conduct.signals,
            "seconds": time.monotonic() - self._start,
            "cpu_seconds": self._reaped_cpu,
            "peak_bytes": self._peak,
            "used_disk": self._used_disk,
        }

    def _follow(self, fork_server: ForkServer, calls: Filter | None, parent: list[int]) -> str:
        """Wait until the job is done, or it passes a limit, and return that limit."""
        line = fork_server.line.fileno()
        due = self._start + _TICK
        sources = [line, *parent]
        if fork_server.listener is not None:
            sources.append(fork_server.listener)
        if self._resident:
            sources.append(resident_line := self._resident.line.fileno())
        while not self._is_done():
            ready = select.select(sources, [], [], max(0, due - time.monotonic()))[0]
            if any(descriptor in ready for descriptor in parent):
                raise EOFError
            if self._resident and resident_line in ready:
                sources.remove(resident_line)
                self._resident_status = self._resident.collect()
            elif line in ready:
                sources.remove(line)
                self._end_group(fork_server)
            elif calls and ready:
                calls.answer(ready[0], self._job, self._may_grow, self._conduct)
            if time.monotonic() >= due and not self._is_done():
                if limit := self._passed_limit():
                    return limit
                if self._affinity.is_holding:
                    tasks = usage.tasks(self._processes())
                    self._affinity.release(int(task.rpartition("/")[2]) for task in tasks)
                due = time.monotonic() + _TICK
        return ""

    def _is_done(self) -> bool:
        if self._resident and self._resident_status != SIGNALLED:
            return self._resident_status is not None
        return self._status is not None

    def _end_group(self, fork_server: ForkServer) -> int:
        """End the job's process group, if that has not been done, and return its leader's code."""
        if self._status is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._job, signal.SIGKILL)
            status, cpu, peak = fork_server.reply()
            self._status = os.waitstatus_to_exitcode(status)
            self._reap(0)
            self._count(cpu, peak)
        return self._status

    def _processes(self) -> list[int]:
        self._reap(os.WNOHANG)
        group = (self._may_have_children and usage.members(self._job)) or [self._job]
        return [*group, self._resident.process] if self._resident else group

    def _may_grow(self) -> bool:
        self._may_have_children = True
        return len(usage.tasks(self._processes())) < self._limits.tasks

    def _reap(self, options: int) -> None:
        """Reap the job's orphans, which pass to the worker."""
        with suppress(ChildProcessError):
            while (ended := os.wait4(-self._job, options))[0]:
                self._count(ended[2].ru_utime + ended[2].ru_stime, ended[2].ru_maxrss)

    def _count(self, cpu: float, peak: int) -> None:
        self._reaped_cpu += cpu
        self._peak = max(self._peak, peak * (1 if sys.platform == "darwin" else 1024))

    def _passed_limit(self) -> str:
        limits, processes = self._limits, self._processes()
        cpu, memory, by_process = usage.cpu_and_memory(processes)
        self._seen_cpu |= by_process
        cpu = max(cpu + self._reaped_cpu, sum(self._seen_cpu.values()))
        cpu -= self._free_cpu + self._earlier_cpu
        self._waited += _TICK * usage.is_waiting(processes, self._conduct.has_vforked)
        self._peak = max(self._peak, memory)
        if self._preparing and os.fstat(self._results).st_size:
            self._preparing, self._free_cpu, self._waited, cpu = False, cpu, 0, 0
        extra = limits.preparation * self._preparing
        if cpu > limits.cpu or self._waited:
            extra += min(_EXCHANGE_SECONDS * self._exchanges(), _MOST_FOR_EXCHANGES * limits.cpu)
        if memory > limits.memory:
            return "memory"
        if cpu > limits.cpu + extra:
            return "cpu"
        if self._waited and cpu + self._waited > limits.wall + extra:
            return "wall"
        if time.monotonic() - self._start > limits.patience:
            return "stalled"
        return self._passed_size()

    def _exchanges(self) -> int:
        if self._resident:
            return max(0, usage.switches(self._resident.process) - self._resident.switches)
        return usage.switches(self._job) if self._has_split else 0

    def _passed_size(self) -> str:
        disk = usage.disk(self._folder, self._limits.disk)
        self._used_disk |= disk > 0
        if os.fstat(self._output).st_size > self._limits.output:
            return "output"
        return "disk" if disk > self._limits.disk else ""
