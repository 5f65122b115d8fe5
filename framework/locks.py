"""Named locks between processes, also on different machines that share a filesystem.

Each name is one byte of a single lock file, held as a POSIX record lock. NFS supports these, and
the kernel frees them when their holder dies, so a killed job never leaves a stale lock.
"""

import errno
import fcntl
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from codelantern.errors import ConfigError

# Record locks belong to the process, so they do not keep its threads apart.
_THREAD_LOCKS: dict[Path, threading.Lock] = {}


@contextmanager
def locked(path: Path, names: Iterable[str] = ("",)) -> Iterator[None]:
    """Wait for every name in the lock file `path`, and hold them. Not re-entrant for a path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _THREAD_LOCKS.setdefault(path.resolve(), threading.Lock()), path.open("ab") as stream:
        # One order for everybody rules out deadlock. A collision only makes somebody wait.
        for offset in sorted({zlib.crc32(name.encode()) >> 1 for name in names}):
            try:
                fcntl.lockf(stream, fcntl.LOCK_EX, 1, offset)
            except OSError as error:
                if error.errno not in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP):
                    raise
                raise ConfigError(
                    f"The filesystem of {path.parent} has no file locks. Mount it with locking, "
                    "or set run_dir and cache_dir to another one."
                ) from error
        yield
