"""Named locks between threads and processes, also on machines that share a filesystem.

Each name is one byte of a single lock file, held as a POSIX record lock. NFS supports these, and
the kernel frees them when their holder dies, so a killed job never leaves a stale lock.
"""

import errno
import fcntl
import os
import struct
import sys
import threading
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from codelantern.errors import ConfigError
from codelantern.waiting import waiting

#: Linux's `struct flock`: type, whence, start, length and process id.
_FLOCK = struct.Struct("hhqqi4x")


@dataclass
class _File:
    """A lock file that this process has open, and the bytes of it that its threads hold.

    Record locks belong to the process: they do not keep its threads apart, and closing any
    descriptor of the file frees them all. So the threads share one descriptor.
    """

    descriptor: int
    users: int = 0
    held: set[int] = field(default_factory=set)


_FILES: dict[Path, _File] = {}
_CHANGED = threading.Condition()


def _after_fork() -> None:
    """Forget the parent's locks, which a child does not inherit."""
    for file in _FILES.values():
        file.held.clear()
    _CHANGED.release()


os.register_at_fork(
    before=_CHANGED.acquire, after_in_parent=_CHANGED.release, after_in_child=_after_fork
)


@contextmanager
def locked(path: Path, names: Iterable[str] = ("",), wait: bool = True) -> Iterator[None]:
    """Wait for every name in the lock file `path`, and hold them. Not re-entrant for a path.

    A long wait says who holds the lock. Without `wait`, a held name raises BlockingIOError.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with _opened(path.resolve()) as file, ExitStack() as holding:
        # One order for everybody rules out deadlock. A collision only makes somebody wait.
        for offset in sorted({zlib.crc32(name.encode()) >> 1 for name in names}):
            try:
                _take(file, offset, path, wait=False)
            except BlockingIOError:
                if not wait:
                    raise
                with waiting(f"{_holder(file, offset)}, which holds the lock {path}"):
                    _take(file, offset, path, wait=True)
            holding.callback(_release, file, offset)
        yield


@contextmanager
def _opened(path: Path) -> Iterator[_File]:
    with _CHANGED:
        file = _FILES.get(path) or _File(os.open(path, os.O_WRONLY | os.O_CREAT, 0o666))
        file.users += 1
        _FILES[path] = file
    try:
        yield file
    finally:
        with _CHANGED:
            file.users -= 1
            if not file.users:
                os.close(_FILES.pop(path).descriptor)


def _take(file: _File, offset: int, path: Path, wait: bool) -> None:
    """Take a byte from the other threads, and then from the other processes."""
    with _CHANGED:
        if not _CHANGED.wait_for(lambda: offset not in file.held, None if wait else 0):
            raise BlockingIOError
        file.held.add(offset)
    try:
        _lock(file.descriptor, offset, path, wait)
    except BaseException:
        _hand_on(file, offset)
        raise


def _release(file: _File, offset: int) -> None:
    try:
        fcntl.lockf(file.descriptor, fcntl.LOCK_UN, 1, offset)
    finally:
        _hand_on(file, offset)


def _hand_on(file: _File, offset: int) -> None:
    with _CHANGED:
        file.held.discard(offset)
        _CHANGED.notify_all()


def _lock(descriptor: int, offset: int, path: Path, wait: bool) -> None:
    while True:
        try:
            fcntl.lockf(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB), 1, offset)
            return
        except OSError as error:
            if error.errno in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP):
                raise ConfigError(
                    f"The filesystem of {path.parent} has no file locks. Mount it with locking, "
                    "or set run_dir and cache_dir to another one."
                ) from error
            if error.errno == errno.EACCES and not wait:  # POSIX allows this in place of EAGAIN
                raise BlockingIOError from error
            if error.errno != errno.EDEADLK:
                raise
        # The kernel sees a deadlock where two processes each have a thread waiting for the other.
        time.sleep(0.02)


def _holder(file: _File, offset: int) -> str:
    """Return who holds a byte, as far as the kernel tells."""
    if sys.platform == "linux":
        asked = _FLOCK.pack(fcntl.F_WRLCK, os.SEEK_SET, offset, 1, 0)
        state, *_, process = _FLOCK.unpack(fcntl.fcntl(file.descriptor, fcntl.F_GETLK, asked))
        if state != fcntl.F_UNLCK:
            return f"process {process}" if process > 0 else "a job on another machine or container"
    return "another thread of this job" if offset in file.held else "another job"
