"""Atomic writes and content digests.

A reader sees a file whole or not at all, also on NFS, because it appears by a rename within its
folder. Nothing is synced to disk, so a power cut can leave a damaged file; readers of stored data
treat one as absent.
"""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from codelantern.store.watching import watched_digest


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a file to write, which replaces `path` if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def atomic_text(path: Path) -> Iterator[TextIO]:
    """Open `path` for writing. It is replaced only if the block ends without an error."""
    # File names that are not valid Unicode reach us as lone surrogates.
    with (
        replacing(path) as partial,
        partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream,
    ):
        yield stream


def write_text(path: Path, text: str) -> None:
    """Write a file atomically."""
    try:
        with atomic_text(path) as stream:
            stream.write(text)
    except OSError as error:
        error.filename = error.filename or str(path)  # a failed write names no file
        raise


def write_json(path: Path, value: Any) -> None:
    """Write a JSON file atomically."""
    write_text(path, json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False) + "\n")


def copy_folder(source: Path, target: Path) -> None:
    """Replace `target` with a copy of `source`, which appears whole."""
    partial = target.with_name(f".{target.name}.copying")
    shutil.rmtree(partial, ignore_errors=True)
    shutil.copytree(source, partial)
    shutil.rmtree(target, ignore_errors=True)
    partial.rename(target)


def read_json(path: Path) -> Any:
    """Return the value in a file that we wrote, or None if it is absent or damaged."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None


def read_lines(path: Path) -> Iterator[dict[str, Any]]:
    """Yield the objects in a JSON Lines file that we wrote."""
    with path.open("rb") as stream:
        yield from map(json.loads, stream)


def is_whole(path: Path) -> bool:
    """Return whether a file that we wrote is complete, as far as its format can show."""
    if path.is_dir():
        return True
    if not path.is_file() or not (size := path.stat().st_size):
        return False
    if path.suffix == ".json":
        return read_json(path) is not None
    with path.open("rb") as stream:
        try:
            if path.suffix == ".safetensors":
                header_size = min(int.from_bytes(stream.read(8), "little"), size)
                tensors = json.loads(stream.read(header_size))
                tensors.pop("__metadata__", None)
                ends = [tensor["data_offsets"][1] for tensor in tensors.values()]
                return bool(size == 8 + header_size + max(ends, default=0))
            if path.suffix == ".npy":
                import numpy as np

                np.load(path, mmap_mode="r")
        except (AttributeError, EOFError, LookupError, TypeError, ValueError):
            return False
    return True


def digest(value: Any) -> str:
    """Return the SHA-256 of a JSON value, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def digest_file(path: Path) -> str:
    """Return the SHA-256 of a file's bytes. As part of an input, the file is also watched."""
    return watched_digest(path, _sha256)


def _sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def is_generated(folder: Path) -> bool:
    """Return whether a folder is a cache, a run or a sweep, which no input should include."""
    return (
        folder.name == "__pycache__"
        or (folder / "CACHEDIR.TAG").exists()
        or ((folder / "run.json").exists() and (folder / "run.log").exists())
        or (
            (folder / "sweep.json").is_file()
            and b'"planned"' in (folder / "sweep.json").read_bytes()
        )
    )


def visible_files(root: Path) -> Iterator[Path]:
    """Yield the files below a folder, less what is hidden or generated."""
    for folder, inner, names in os.walk(root):
        inner[:] = [
            name for name in inner if name[0] != "." and not is_generated(Path(folder, name))
        ]
        yield from filter(Path.is_file, (Path(folder, name) for name in names if name[0] != "."))


def digest_path(path: Path) -> str:
    """Return the hash of a file, or of the names and bytes of a folder's visible files."""
    if not path.is_dir():
        return digest_file(path)
    files = visible_files(path)
    return digest(sorted((file.relative_to(path).as_posix(), digest_file(file)) for file in files))
