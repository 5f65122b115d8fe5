"""A worker: takes one job at a time from Codelantern, has its fork server fork it, and watches it.

A worker whose job has used the folder, or was killed from outside, takes no other. It ends, with
its job and its folder, when Codelantern closes the connection or dies.
"""

# ruff: noqa: TID251

import math
import os
import resource
import select
import signal
import socket
import sys
from contextlib import suppress
from typing import Any

from . import linux, seccomp, wire
from .affinity import Affinity
from .fork_server import OPEN_FILES, STARTING_CALLS, ForkServer, Role
from .resident import Resident
from .watch import Limits, Processes, Watch

_STACK = 8 << 20
#: For mapped libraries, on top of the memory limit.
_ADDRESS_SPACE = 4 << 30
#: Unlike shutil.rmtree, these cope with any depth and any modes.
REMOVE = ["/bin/sh", "-c", 'chmod -R u+rwX "$0"; rm -rf "$0"']


def main() -> None:
    """Serve jobs on the connection that is standard input, until it closes."""
    connection = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    setup, parent = wire.receive(connection)
    try:
        with suppress(EOFError, ConnectionError):
            _serve(connection, [connection.fileno(), *parent], setup)
    finally:
        if not setup["bubblewrap"]:
            os.spawnv(os.P_WAIT, REMOVE[0], [*REMOVE, setup["folder"]])
    os._exit(0)


def _serve(connection: socket.socket, parent: list[int], setup: dict[str, Any]) -> None:
    calls = seccomp.Filter() if setup["landlock"] or setup["bubblewrap"] else None
    _settle(setup)
    fork_server = ForkServer(setup, calls)
    affinity = Affinity(setup["core"])
    launcher = _Launcher(fork_server, calls, affinity)
    try:
        while select.select(parent, [], [])[0] == parent[:1]:
            try:
                (role, values, is_pinned), files = wire.receive(connection)
            except EOFError:
                break
            limits = Limits(*values)
            processes = launcher.start(role, _bounds(role == "command", limits), files, is_pinned)
            watch = Watch(processes, limits, affinity, setup["folder"], *files[1:])
            ending = watch.run(fork_server, calls, parent)
            if ending.pop("is_killed"):  # Codelantern tries the job again, with a new worker.
                os.write(2, b"The program was killed from outside, as by a lack of memory.\n")
                break
            for descriptor in files:
                os.close(descriptor)
            wire.send(connection, ending)
            if ending["used_disk"]:
                break
    finally:
        launcher.close()
    fork_server.close()


class _Launcher:
    """Starts the processes of each job."""

    def __init__(
        self, fork_server: ForkServer, calls: seccomp.Filter | None, affinity: Affinity
    ) -> None:
        self._fork_server = fork_server
        self._affinity = affinity
        self._calls = calls
        self._resident: Resident | None = None

    def start(
        self, role: Role, bounds: dict[int, int], files: list[int], is_pinned: bool
    ) -> Processes:
        if role == "resident" and self._calls is None:  # No job is then kept from other processes.
            role = "separate"
        if not is_pinned or role not in ("separate", "resident"):
            self._affinity.release()
        elif role == "separate":
            self._affinity.hold(0, self._fork_server.process)
        if role != "resident":
            return Processes(self._fork(role, bounds, files), role == "separate")
        resident = self._resident_within(bounds)
        if is_pinned:
            self._affinity.hold(0, self._fork_server.process, resident.process)
        requests = os.pipe()
        answers = os.pipe()
        # It runs nothing until the resident asks, so its limits can be set from here, for less.
        job = self._fork("solution", {}, [requests[0], files[1], answers[1]])
        for kind, bound in bounds.items():
            resource.prlimit(job, kind, (bound, bound))
        resident.start([*files, answers[0], requests[1]])
        for descriptor in (*requests, *answers):
            os.close(descriptor)
        return Processes(job, False, resident)

    def close(self) -> None:
        if self._resident:
            self._resident.close()

    def _resident_within(self, bounds: dict[int, int]) -> Resident:
        if not (self._resident and self._resident.is_alive and self._resident.bounds == bounds):
            self.close()
            line, theirs = socket.socketpair()
            with theirs:
                process = self._fork("resident", bounds, [theirs.fileno()])
            self._fork_server.reply()  # Its parent has ended.
            self._resident = Resident(process, line, bounds)
        return self._resident

    def _fork(self, role: Role, bounds: dict[int, int], files: list[int]) -> int:
        """Return the id of a new process, after granting the calls that it needs to start."""
        fork_server = self._fork_server
        fork_server.start(role, bounds, files)
        if self._calls and fork_server.listener is not None:
            for _ in range(STARTING_CALLS[role]):
                line = fork_server.line.fileno()
                if line in select.select([line, fork_server.listener], [], [])[0]:
                    break
                self._calls.grant(fork_server.listener)
        if not isinstance(process := fork_server.reply(), int):
            raise OSError("a job ended before it could start")
        return process


def _settle(setup: dict[str, Any]) -> None:
    """Put what jobs inherit into a known state."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    os.chdir(setup["folder"])
    os.umask(0o077)
    os.environ.pop("LD_BIND_NOW", None)
    if sys.platform == "linux":
        linux.set_option(linux.CHILD_SUBREAPER, 1)
    if setup["landlock"] or setup["bubblewrap"]:
        linux.drop_privileges()
    if setup["bubblewrap"]:  # Shuts a job out of the files and memory of others in /proc.
        linux.set_option(linux.DUMPABLE, 0)


def _bounds(is_command: bool, limits: Limits) -> dict[int, int]:
    """Return the kernel's limits on each process, no higher than the worker's own."""
    bounds = {
        # Only a backstop: the kernel counts by ticks, which can run well ahead on a busy machine.
        resource.RLIMIT_CPU: math.ceil(3 * (limits.cpu + limits.preparation)) + 2,
        resource.RLIMIT_FSIZE: limits.file,
        resource.RLIMIT_NOFILE: OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    if sys.platform == "linux":
        bounds[resource.RLIMIT_STACK] = _STACK
        if not is_command:  # A JVM reserves far more than it uses. The watch holds it instead.
            bounds[resource.RLIMIT_DATA] = limits.memory
            bounds[resource.RLIMIT_AS] = limits.memory + _ADDRESS_SPACE
    for kind, bound in bounds.items():
        if (ceiling := resource.getrlimit(kind)[1]) != resource.RLIM_INFINITY:
            bounds[kind] = min(bound, ceiling)
    return bounds
