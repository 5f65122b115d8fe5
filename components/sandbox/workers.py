"""The worker processes, as Codelantern sees them. They start when a job first needs them.

Any thread may run jobs. A worker that dies is replaced, and its job is tried again.
"""

import marshal
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from fcntl import F_SETFL, fcntl

from codelantern.components.code.toolchain import Job
from codelantern.components.sandbox.inside import usage, wire
from codelantern.components.sandbox.inside.fork_server import Role
from codelantern.components.sandbox.inside.watch import Limits
from codelantern.components.sandbox.inside.worker import REMOVE
from codelantern.components.sandbox.isolation import FOLDER, Isolation
from codelantern.components.sandbox.verdicts import LONGEST_OUTPUT, Ending

_ATTEMPTS = 3
#: This bridges the gaps between the jobs of a batch.
_FULL_SECONDS = 0.2


class WorkerError(Exception):
    """A worker could not start, or died."""


class Pool:
    """Workers with one view of the machine, which start as they are needed.

    A job that needs another runtime, or a larger folder, gets a worker that has it. Each worker
    starts its jobs on one of the `cores`, while there are jobs for them all. Fewer jobs had better
    find the cores that other runs leave idle.
    """

    def __init__(self, isolation: Isolation, cores: Sequence[int] = ()) -> None:
        self._isolation = isolation
        self._cores = cores
        #: Until when it counts as having a job for each core.
        self._full_until = 0.0
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._closed = False

    def run(self, job: Job, limits: Limits) -> Ending:
        """Run a job under the user's limits and what its toolchain adds to them."""
        limits = limits._replace(
            memory=limits.memory + job.extra_memory,
            tasks=limits.tasks + job.extra_threads,
            preparation=job.startup_seconds,
        )
        isolation = replace(
            self._isolation,
            runtime=job.runtime or self._isolation.runtime,
            disk_bytes=max(limits.disk, self._isolation.disk_bytes),
        )
        for _ in range(_ATTEMPTS - 1):
            with suppress(WorkerError), self._worker(isolation) as worker:
                return worker.run(job, limits)
        with self._worker(isolation) as worker:
            return worker.run(job, limits)

    def close(self) -> None:
        """End all workers. A job that is running ends with a CancelledError and no result."""
        with self._lock:
            self._closed, idle, self._idle = True, self._idle, []
            for worker in (*self._busy, *idle):
                worker.dismiss()
        for worker in idle:
            worker.close()

    @contextmanager
    def _worker(self, isolation: Isolation) -> Iterator["Worker"]:
        with self._lock:
            if self._closed:
                raise CancelledError("the sandbox was closed")
            if suitable := [idle for idle in self._idle if idle.isolation == isolation]:
                worker = suitable[-1]
                self._idle.remove(worker)
            else:
                peers = (*self._busy, *self._idle)
                taken = [peer.core for peer in peers if peer.isolation == isolation]
                worker = Worker(isolation, min(self._cores, key=taken.count, default=None))
            self._busy.add(worker)
            if len(self._busy) >= len(self._cores):
                self._full_until = time.monotonic() + _FULL_SECONDS
            worker.is_pinned = time.monotonic() < self._full_until
        try:
            yield worker
        finally:
            with self._lock:
                self._busy.remove(worker)
                if keep := worker.is_fresh and not self._closed:
                    self._idle.append(worker)
            if not keep:
                worker.close()


class Worker:
    """One worker process, and the connection to it."""

    def __init__(self, isolation: Isolation, core: int | None = None) -> None:
        self.isolation = isolation
        self.core = core
        #: Whether its next job starts on that core.
        self.is_pinned = False
        #: It lives, and no job has left anything in it.
        self.is_fresh = True
        try:
            with ExitStack() as undo:
                self._start(isolation, undo)
                self._undo = undo.pop_all()
        except OSError as error:
            raise WorkerError(str(error)) from error

    def _start(self, isolation: Isolation, undo: ExitStack) -> None:
        folder = FOLDER
        if not isolation.has_bubblewrap:
            folder = os.path.realpath(tempfile.mkdtemp(prefix="codelantern-job-"))
            undo.callback(_remove, folder)
        self._aliases = {
            **{str(root): "<packages>" for root in isolation.python.packages},
            str(isolation.python.stdlib[0]): "<python>",
            f"{folder}/": "./",
            f"'{folder}'": "'.'",
            **({} if folder == FOLDER else {folder: FOLDER}),
        }
        self._errors = undo.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._connection, theirs = socket.socketpair()
        undo.callback(self._connection.close)
        with theirs:
            self._process = subprocess.Popen(
                isolation.command(),
                stdin=theirs.fileno(),
                stdout=self._errors,
                stderr=self._errors,
                env=isolation.environment(folder),
                cwd="/",
                start_new_session=True,
            )
        undo.callback(self._end)
        # The connection alone would not tell of our death while a fork of ours holds it open.
        ourselves = []
        with suppress(OSError, AttributeError):
            ourselves.append(os.pidfd_open(os.getpid()))
            undo.callback(os.close, ourselves[0])
        with suppress(ConnectionError):  # The first job then reports why.
            wire.send(self._connection, isolation.setup(folder) | {"core": self.core}, ourselves)

    def run(self, job: Job, limits: Limits) -> Ending:
        is_command = bool(job.command)
        arguments = (
            {"command": list(job.command), "given": job.input} if is_command else job.arguments
        )
        self.is_fresh = False
        try:
            with _file() as source, _file() as output, _file() as results:
                unwritten = memoryview(marshal.dumps(arguments))
                while unwritten:
                    unwritten = unwritten[os.write(source, unwritten) :]
                self._connection.settimeout(limits.patience + 60)
                request = [_role(job), limits, self.is_pinned]
                wire.send(self._connection, request, [source, output, results])
                facts, _ = wire.receive(self._connection)
                printed = os.pread(output, 8 * LONGEST_OUTPUT, 0)
                reported = os.pread(results, os.fstat(results).st_size, 0)
        except (OSError, EOFError) as error:
            said = os.pread(self._errors.fileno(), 65536, 0).decode(errors="replace").strip()
            raise WorkerError(
                said.rpartition("\n")[2] or str(error) or "the worker died"
            ) from error
        self.is_fresh = not facts.pop("used_disk")
        return Ending(**facts, output=printed, results=reported, aliases=self._aliases)

    def dismiss(self) -> None:
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.dismiss()
        self._undo.close()

    def _end(self) -> None:
        """End the worker, and any job that it left behind in its session if it was killed."""
        with suppress(subprocess.TimeoutExpired):
            if self._process.wait(2) == 0:
                return
        for process in usage.members(self._process.pid, os.getsid):
            with suppress(ProcessLookupError):
                os.killpg(os.getpgid(process), signal.SIGKILL)
        self._process.kill()
        self._process.wait()


def _role(job: Job) -> Role:
    if job.command:
        return "command"
    if job.is_separate:
        return "resident" if job.leaves_no_trace else "separate"
    return "shared"


@contextmanager
def _file() -> Iterator[int]:
    """Open an empty file with no name, which all writers append to."""
    if sys.platform == "linux" and hasattr(os, "memfd_create"):
        descriptor = os.memfd_create("job")
    else:
        with tempfile.TemporaryFile() as stream:
            descriptor = os.dup(stream.fileno())
    try:
        fcntl(descriptor, F_SETFL, os.O_APPEND)
        yield descriptor
    finally:
        os.close(descriptor)


def _remove(folder: str) -> None:
    if os.path.lexists(folder):
        subprocess.run([*REMOVE, folder], capture_output=True)
