"""A warm, confined Python process that does nothing but fork, once for each job.

It is confined once, and jobs inherit that. It does so little because every page that it writes to
after a fork must be copied. A job's source, output and results are files that it hands on unread,
so no later job finds them in its memory.
"""

# ruff: noqa: TID251

import gc
import importlib
import io
import marshal
import os
import resource
import socket
import sys
from typing import Any, Literal, NoReturn

from . import landlock, linux, resident, seccomp

#: What a fork becomes: a command, a solution with its tests, tests that fork their solution, tests
#: that stay `resident`, or a solution for those.
Role = Literal["command", "shared", "separate", "resident", "solution"]
#: Where a job reports its results.
DESCRIPTOR = 3
OPEN_FILES = 256
#: The calls that the worker must grant for a start: the fork, its own process group, its limit on
#: CPU time and a further fork, as far as the role has them.
STARTING_CALLS = {"solution": 2, "command": 3, "shared": 3, "separate": 4, "resident": 4}
_LONGEST = 448
_THREE_FILES = socket.CMSG_LEN(3 * 4)
#: Most of one of the pools in which Python keeps small objects of one size.
_STRETCH = 12_000
#: Of each size, in case another allocator never lays them side by side.
_MOST_PLUGS = 4000


class ForkServer:
    """The worker's handle on the server. A job answers `start` with its id, then its exit."""

    def __init__(self, setup: dict[str, Any], calls: seccomp.Filter | None) -> None:
        self.line, theirs = socket.socketpair()
        if not (process := os.fork()):
            try:
                self.line.close()
                _serve(theirs, setup, calls)
            except Exception as error:
                os.write(2, f"{error}\n".encode())
            finally:
                os._exit(1)
        theirs.close()
        self.process = process
        self._replies = io.FileIO(self.line.fileno(), closefd=False)
        ready, listeners, _, _ = socket.recv_fds(self.line, 1, 1)
        if not ready:
            raise EOFError
        #: Where the kernel asks about a job's calls.
        self.listener = listeners[0] if listeners else None

    def start(self, role: Role, bounds: dict[int, int], files: list[int]) -> None:
        socket.send_fds(self.line, [marshal.dumps((role, bounds))], files)

    def close(self) -> None:
        self.line.shutdown(socket.SHUT_RDWR)
        os.waitpid(self.process, 0)

    def reply(self) -> Any:
        """Return the next message. Raises EOFError if the server has died."""
        return marshal.load(self._replies)


def _serve(line: socket.socket, setup: dict[str, Any], calls: seccomp.Filter | None) -> None:
    # So that no other file gets the number of a job's results.
    os.dup2(os.open(os.devnull, os.O_WRONLY), DESCRIPTOR)
    os.closerange(DESCRIPTOR + 1, line.fileno())
    os.closerange(line.fileno() + 1, OPEN_FILES)
    runtime = _load_runtime(setup["runtime"], setup["packages"]) if setup["runtime"] else None
    if setup["landlock"]:
        landlock.confine(**setup["landlock"])
    if calls:
        # No process of a job can then open the memory or the files of another, or of this one.
        linux.set_option(linux.DUMPABLE, 0)
        socket.send_fds(line, [b"."], [listener := calls.enter()])
        os.close(listener)
    else:
        line.send(b".")
    gc.collect()
    _plugs = _plug_holes()
    gc.freeze()
    if sys.platform == "linux":
        linux.trim_heap()
    _fork_jobs(line, runtime)


def _load_runtime(folder: str, packages: list[str]) -> Any:
    """Import and warm up the toolchain's code that runs a job after the fork."""
    parent, _, name = folder.rpartition("/")
    sys.path.append(parent)
    runtime = importlib.import_module(f"{name}.job")
    sys.path.pop()
    runtime.prepare(packages)
    runtime.rehearse()
    return runtime


def _fork_jobs(line: socket.socket, runtime: Any) -> None:
    while True:
        order, attached, _, _ = line.recvmsg(_LONGEST, _THREE_FILES)
        if not order:
            return
        files = memoryview(attached[0][2]).cast("i").tolist()
        if not (job := linux.fork()):
            _become_job(line, runtime, order, files)
        _, status, used = os.wait4(job, 0)
        for descriptor in files:  # Only now, when its pages are its own again and are not copied.
            os.close(descriptor)
        line.send(marshal.dumps((status, used.ru_utime + used.ru_stime, used.ru_maxrss)))


def _plug_holes() -> list[bytes]:
    """Return objects that fill the heap's gaps, so that a job's lie together on a few pages."""
    plugs = []
    for size in range(48, 513, 16):
        length, adjacent, last = size - bytes.__basicsize__, 0, 0
        for _ in range(_MOST_PLUGS):
            plugs.append(plug := bytes(length))
            adjacent, last = adjacent + size if id(plug) == last + size else 0, id(plug)
            if adjacent > _STRETCH:
                break
    return plugs


def _become_job(line: socket.socket, runtime: Any, order: bytes, files: list[int]) -> NoReturn:
    try:
        os.setpgid(0, 0)
        role, bounds = marshal.loads(order)
        # A command's input may be its executable, which is none of the program's own files.
        file_bytes = bounds.pop(resource.RLIMIT_FSIZE) if role == "command" else 0
        for kind, bound in bounds.items():
            resource.setrlimit(kind, (bound, bound))
        if role == "resident":
            _become_resident(line, runtime, *files)
        os.dup2(files[1], 1)
        os.dup2(files[1], 2)
        private = [line.fileno(), *files]
        # Before the source is read, so that the solution's process never has it.
        if role == "separate":
            runtime.split(linux.fork, private)
        line.send(marshal.dumps(os.getpid()))
        if role == "solution":
            reading, output, writing = files
            os.close(line.fileno())
            os.close(output)
            runtime.serve(reading, writing)
        source, _, results = files
        job = marshal.loads(os.pread(source, os.fstat(source).st_size, 0))
        os.dup2(results, DESCRIPTOR)
        if role == "command":
            _execute(source, file_bytes, **job)
        for descriptor in private:
            os.close(descriptor)
        runtime.run(**job)
    finally:
        os._exit(0)


def _become_resident(line: socket.socket, runtime: Any, connection: int) -> NoReturn:
    """Fork and exit, so that the child passes to the worker and the server need not wait."""
    if process := linux.fork():
        line.send(marshal.dumps(process))
    else:
        line.close()
        resident.serve(connection, DESCRIPTOR, runtime)
    os._exit(0)


def _execute(source: int, file_bytes: int, command: list[str], given: bytes) -> NoReturn:
    """Become the command, which reads `given` on the descriptor after that of the results."""
    os.ftruncate(source, 0)
    with open(source, "wb", closefd=False) as stream:
        stream.write(given)
    resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes))
    os.lseek(source, 0, os.SEEK_SET)
    os.dup2(source, DESCRIPTOR + 1)
    os.closerange(DESCRIPTOR + 2, OPEN_FILES)
    os.execv(command[0], command)
