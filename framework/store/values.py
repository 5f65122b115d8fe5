"""The JSON values of one space of the cache, in a few files: a small log-structured merge tree.

Each writer appends to a journal of its own, and holds a lock on its name while it does. Journals
whose lock is free are merged into packs, by one job at a time. A merge deletes its sources only
once the new pack is on the disk, so a kill or a full disk loses nothing. Readers take no lock.

Format 1 had a file for each value. Those are read where they lie, until `migrate` packs them.
"""

import errno
import logging
import os
import re
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from codelantern.store.files import read_json
from codelantern.store.locks import locked
from codelantern.store.packs import Journal, Pack, record, records, time_of, value_of, write_pack
from codelantern.waiting import waiting

FORMAT = 2
#: A journal ends at either limit, since every reader holds an index of it.
_JOURNAL_BYTES = 4 << 20
_JOURNAL_RECORDS = 4096
#: More journals than this are merged, up to twice as many at a time.
_FEW_JOURNALS = 8
#: A pack under the first size joins every merge, and one over the second joins none.
_SMALL_PACK = 1 << 20
_LARGE_PACK = 512 << 20
#: The share of its time that a reader may spend on looking for what other jobs have written.
_LOOKING = 0.05
_MIGRATION_BYTES = 16 << 20
#: A file is gone, or is another user's.
_GONE = (errno.ENOENT, errno.ESTALE, errno.EACCES)
_log = logging.getLogger("codelantern")


class Values:
    """The values in a space's folder, by the SHA-256 of their keys. Threads may share this."""

    def __init__(self, space: Path) -> None:
        self._space = space
        self._folder = space / f"values-v{FORMAT}"
        self._files: dict[str, Journal | Pack] = {}
        self._has_loose = bool(self._loose_folders())
        self._next_look = 0.0
        self._mutex = threading.RLock()
        #: The journal that this object writes, the process that began it, and its lock.
        self._journal: Journal | None = None
        self._writer = 0
        self._ownership = ExitStack()

    def get(self, key: str) -> Any:
        """Return the newest value of a key, or None."""
        with self._mutex:
            line = self._find(key.encode())
            if not line and self._has_loose:
                if (value := read_json(self._space / key[:2] / f"{key[2:]}.json")) is not None:
                    return value
                self.expire()  # another job may just have packed it
                line = self._find(key.encode())
        return value_of(line) if line else None

    def put(self, key: str, value: Any) -> None:
        """Store a value. Once this returns, it outlives a kill."""
        with self._mutex:
            # The value that this replaces may come from a machine whose clock is ahead.
            earlier = self._find(key.encode())
            now = max(time.time_ns(), time_of(earlier) + 1 if earlier else 0)
            line = record(key.encode(), value, now)
            try:
                journal = self._append(line)
            except OSError as error:
                error.filename = error.filename or str(self._folder)  # a failed write names no file
                raise
            if journal.size >= _JOURNAL_BYTES or len(journal) >= _JOURNAL_RECORDS:
                self._end_journal()
                self._merge(self._pack_journals)

    def expire(self) -> None:
        """Have the next `get` see all that other jobs have stored by now."""
        with self._mutex:
            self._next_look = 0.0

    def close(self) -> None:
        """End this writer's journal, and let go of the files. A later use opens them again."""
        with self._mutex:
            if self._journal is not None:
                self._end_journal()
                self._tidy()
            self._files = {}
            self.expire()

    def migrate(self) -> None:
        """Pack the files of format 1, unless another job is at it or nothing can be written."""
        with self._mutex:
            if self._has_loose:
                self._merge(self._pack_loose_files)

    def _find(self, key: bytes) -> bytes:
        if time.monotonic() >= self._next_look:
            self._look()
        newest = b""
        for name, file in self._files.items():
            try:
                newest = max(newest, file.find(key))
            except OSError as error:
                if error.errno not in _GONE:
                    raise
                del self._files[name]  # it was merged into a pack
                self.expire()
                return self._find(key)
        return newest

    def _look(self) -> None:
        """Catch up with the folder. If a merge deletes a file meanwhile, look for its pack."""
        start = time.monotonic()
        names = self._names(".pack", ".journal")
        while True:
            self._files = {name: file for name, file in self._files.items() if name in names}
            gone = [name for name in names if not self._read(name)]
            if not gone or (listed := self._names(".pack", ".journal")) == names:
                break
            names = listed
        now = time.monotonic()
        self._next_look = now + (now - start) / _LOOKING

    def _read(self, name: str) -> bool:
        """Open a file or catch up with it, and return whether it is still there."""
        try:
            if name not in self._files:
                kind = Pack if name.endswith(".pack") else Journal
                self._files[name] = kind(self._folder / name)
            if isinstance(file := self._files[name], Journal):
                file.catch_up()
        except OSError as error:
            if error.errno not in _GONE:
                raise
            self._files.pop(name, None)
            return False
        return True

    def _append(self, line: bytes) -> Journal:
        if self._journal is not None and self._writer == os.getpid():
            with suppress(FileNotFoundError):  # somebody has emptied the cache
                self._journal.append(line)
                return self._journal
        self._ownership.close()
        self._journal = None
        self._tidy()  # those of killed jobs too
        journal = Journal(self._folder / f"{uuid.uuid4().hex}.journal")
        self._ownership.enter_context(locked(self._folder / ".lock", [journal.path.name]))
        journal.path.touch()
        self._files[journal.path.name] = journal
        self._journal = journal
        self._writer = os.getpid()
        journal.append(line)
        return journal

    def _end_journal(self) -> None:
        with self._ownership, suppress(OSError):
            journal = self._journal
            self._journal = None
            if journal is not None:
                journal.sync()

    def _tidy(self) -> None:
        if len(self._names(".journal")) > _FEW_JOURNALS:
            self._merge(self._pack_journals)

    def _pack_journals(self) -> None:
        journals = self._ended_journals()
        while ended := list(islice(journals, 2 * _FEW_JOURNALS)):
            self._absorb([line for journal in ended for line in records(journal)], ended)

    def _pack_loose_files(self) -> None:
        lines: list[bytes] = []
        sources: list[Path] = []
        size = 0
        for file in self._loose_files():
            sources.append(file)
            if file.suffix == ".json" and (value := read_json(file)) is not None:
                key = (file.parent.name + file.stem).encode()
                lines.append(record(key, value, file.stat().st_mtime_ns))
                size += len(lines[-1])
            if size >= _MIGRATION_BYTES:
                self._absorb(lines, sources)
                lines.clear()
                sources.clear()
                size = 0
        if sources:
            self._absorb(lines, sources)
        for folder in self._loose_folders():
            with suppress(OSError):
                folder.rmdir()
        self._has_loose = bool(self._loose_folders())

    def _ended_journals(self) -> Iterator[Path]:
        for name in self._names(".journal"):
            try:
                with locked(self._folder / ".lock", [name], wait=False):
                    pass
            except BlockingIOError:
                continue
            # Should its writer be alive, with a lock that does not show here, it starts another.
            yield (self._folder / name).replace(self._folder / f"{uuid.uuid4().hex}.journal")

    def _merge(self, merge: Callable[[], None]) -> None:
        """Call `merge` unless another job is merging. If it fails, a later job tries again."""
        try:
            with (
                locked(self._folder / ".lock", ["merge"], wait=False),
                waiting(f"the cache's files in {self._space} to be packed"),
            ):
                for name in self._names(".partial"):  # of a merge that was killed
                    (self._folder / name).unlink()
                merge()
        except BlockingIOError:
            pass
        except OSError as error:
            _log.info("The cache's files in %s stay unpacked for now: %s", self._space, error)
        self.expire()

    def _absorb(self, lines: list[bytes], sources: list[Path]) -> None:
        """Replace `sources` with a pack of their records, and of the packs of a like size.

        Each pack that stays is over twice the size of the next, so there are few.
        """
        size = sum(map(len, lines))
        packs = []
        present = [self._folder / name for name in self._names(".pack")]
        for pack_size, pack in sorted((pack.stat().st_size, pack) for pack in present):
            if pack_size <= min(max(2 * size, _SMALL_PACK), _LARGE_PACK):
                packs.append(pack)
                size += pack_size
        merged = [sorted(lines), *map(records, packs)]
        write_pack(self._folder / f"{uuid.uuid4().hex}.pack", merged, size)
        for source in (*packs, *sources):
            source.unlink(missing_ok=True)

    def _names(self, *suffixes: str) -> list[str]:
        return sorted(name for name in _listing(self._folder) if name.endswith(suffixes))

    def _loose_folders(self) -> list[Path]:
        names = _listing(self._space)
        return [self._space / name for name in names if re.fullmatch("[0-9a-f]{2}", name)]

    def _loose_files(self) -> Iterator[Path]:
        """Yield the files of format 1, with those that a killed job left half written."""
        for folder in self._loose_folders():
            for name in _listing(folder):
                if re.fullmatch(r"[0-9a-f]{62}\.json|\..*\.partial", name):
                    yield folder / name


def _listing(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 - in a loop, paths cost more than the listing
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return []
