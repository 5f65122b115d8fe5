"""The two kinds of file that hold cached values, and the records in them.

A record is one line: the key's SHA-256, the time, a checksum, and the value as JSON. So records
sort by key and then by age, and damage costs only the lines that it touches.

A *journal* has records in the order in which its one writer appended them. A *pack* never changes.
It has a table of offsets and then sorted records, so a lookup takes two reads and no memory.
"""

import heapq
import json
import os
import struct
import weakref
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from codelantern.store.files import replacing

_KEY = slice(0, 64)
_TIME = slice(65, 81)
_CHECKSUM = slice(82, 90)
_VALUE = slice(91, None)
_COUNT = struct.Struct("<Q")
_SPAN = struct.Struct("<QQ")
_BUCKET_BYTES = 2048


def record(key: bytes, value: Any, time_ns: int) -> bytes:
    """Return the line that stores a JSON value under a hexadecimal SHA-256."""
    head = b"%s %016x " % (key, max(time_ns, 0))
    text = json.dumps(value, separators=(",", ":"), allow_nan=False).encode() + b"\n"
    return b"%s%08x %s" % (head, zlib.crc32(text, zlib.crc32(head)), text)


def value_of(line: bytes) -> Any:
    """Return the value in a record."""
    return json.loads(line[_VALUE])


def time_of(line: bytes) -> int:
    """Return the time in a record, in nanoseconds."""
    return int(line[_TIME], 16)


def records(path: Path) -> Iterator[bytes]:
    """Yield the whole records of a journal or a pack, in the file's order."""
    with path.open("rb") as stream:
        yield from filter(_is_record, stream)


def _is_record(line: bytes) -> bool:
    checksum = zlib.crc32(line[_VALUE], zlib.crc32(line[: _CHECKSUM.start]))
    return line[_CHECKSUM] == b"%08x" % checksum and line.endswith(b"\n")


class Journal:
    """A journal, and where its records are, as far as it has been read.

    Each access opens the file anew, which is when NFS shows one machine what another wrote.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.size = 0
        self._offsets: dict[bytes, int] = {}

    def __len__(self) -> int:
        return len(self._offsets)

    def catch_up(self) -> None:
        """Read what was appended. A last line that is not whole is read again the next time."""
        with self.path.open("rb") as stream:
            offset = stream.seek(self.size)
            for line in stream:
                if _is_record(line):
                    self._offsets[line[_KEY]] = offset
                    self.size = offset + len(line)
                offset += len(line)

    def find(self, key: bytes) -> bytes:
        """Return the key's record, or nothing."""
        if key not in self._offsets:
            return b""
        with self.path.open("rb") as stream:
            stream.seek(self._offsets[key])
            line = stream.readline()
        return line if line.startswith(key) and _is_record(line) else b""

    def append(self, line: bytes) -> None:
        """Add a record. Raises FileNotFoundError if the journal is gone."""
        with os.fdopen(os.open(self.path, os.O_WRONLY | os.O_APPEND), "ab") as stream:
            stream.write(b"\n" + line)  # the newline ends a record that a full disk cut
            stream.flush()
            self.size = stream.tell()
        self._offsets[line[_KEY]] = self.size - len(line)

    def sync(self) -> None:
        """Have the records reach the disk."""
        with self.path.open("rb+") as stream:
            os.fsync(stream)


class Pack:
    """An open pack. It starts with the number of buckets, and the offset of each and of the end."""

    def __init__(self, path: Path) -> None:
        self._descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._descriptor)
        self._size = os.fstat(self._descriptor).st_size
        buckets = int.from_bytes(os.pread(self._descriptor, _COUNT.size, 0), "little")
        self._buckets = min(buckets, self._size)

    def find(self, key: bytes) -> bytes:
        """Return the key's record, or nothing."""
        entry = _COUNT.size * (1 + _bucket(key, self._buckets))
        span = os.pread(self._descriptor, _SPAN.size, entry)
        start, end = _SPAN.unpack(span.ljust(_SPAN.size, b"\0"))
        if not 0 < start < min(end, self._size):
            return b""
        bucket = os.pread(self._descriptor, min(end, self._size) - start + 1, start - 1)
        if not (first := bucket.find(b"\n" + key) + 1):
            return b""
        line = bucket[first : bucket.find(b"\n", first) + 1]
        return line if _is_record(line) else b""


def write_pack(path: Path, sources: Iterable[Iterable[bytes]], size: int) -> None:
    """Merge sorted records, of about `size` bytes in all, into a pack with the newest of each key.

    The pack appears whole, and is on the disk by then, so that its sources can be deleted.
    """
    buckets = size // _BUCKET_BYTES + 1
    table = bytearray(_COUNT.pack(buckets))
    with replacing(path) as partial, partial.open("wb") as stream:
        offset = stream.seek(_COUNT.size * (buckets + 2)) + stream.write(b"\n")
        started = 0
        for key, versions in groupby(heapq.merge(*sources), lambda line: line[_KEY]):
            bucket = _bucket(key, buckets)
            table += _COUNT.pack(offset) * (bucket + 1 - started)
            started = bucket + 1
            offset += stream.write(max(versions))
        table += _COUNT.pack(offset) * (buckets + 1 - started)
        stream.seek(0)
        stream.write(table)
        stream.flush()
        os.fsync(stream)


def _bucket(key: bytes, buckets: int) -> int:
    return int(key[:8], 16) * buckets >> 32
