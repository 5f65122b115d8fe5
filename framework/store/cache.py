"""The content-addressed cache for paid work: small JSON values, and whole folders.

A caller's key must cover everything that affects the value. Entries appear atomically, and jobs
that want the same entry wait for the first, so each is computed once. A damaged entry counts as
absent. There is no database, and no file has two writers, which keeps the cache safe on a network
filesystem. Nothing is ever evicted. `values` says how values are packed.
"""

import logging
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, overload

from pydantic import TypeAdapter, ValidationError

from codelantern.store.files import digest, is_whole, write_text
from codelantern.store.locks import locked
from codelantern.store.values import Values

#: The format of the spaces and their folders. Values have a format of their own.
FORMAT = 1
_TAG = "Signature: 8a477f597d28d172789f06886806bc55\n# A Codelantern cache.\n"
#: The space that lists each folder's files and sizes. It is outside them, as users copy them.
_MANIFESTS = ".manifests"
_Value = TypeVar("_Value")
_log = logging.getLogger("codelantern")


class Cache:
    """A cache folder. A `space` is a subfolder for one sort of entry, such as "calls"."""

    def __init__(self, root: Path) -> None:
        self._root = root / f"v{FORMAT}"
        self._spaces: dict[str, Values] = {}
        # The standard mark of a cache: backup tools skip the folder, and so do our own readers.
        if not (self._root / "CACHEDIR.TAG").exists():
            write_text(self._root / "CACHEDIR.TAG", _TAG)

    def __reduce__(self) -> tuple[type["Cache"], tuple[Path]]:
        return Cache, (self._root.parent,)

    @staticmethod
    def is_in(root: Path) -> bool:
        """Return whether the folder holds a cache already."""
        return (root / f"v{FORMAT}" / "CACHEDIR.TAG").exists()

    @overload
    def get(self, space: str, key: Any) -> Any: ...

    @overload
    def get(self, space: str, key: Any, shape: type[_Value]) -> _Value | None: ...

    def get(self, space: str, key: Any, shape: Any = None) -> Any:
        """Return the value stored under `key`, or None if it is absent or damaged.

        With a `shape`, such as a dataclass or `list[float]`, return the value as that type, and
        None if it does not fit. What another job has just stored is sure to show only in `lock`.
        """
        value = self._values(space).get(digest(key))
        if value is None or shape is None:
            return value
        try:
            return _adapter(shape).validate_python(value)
        except ValidationError:
            return None

    def put(self, space: str, key: Any, value: Any) -> None:
        """Store a JSON value under `key`."""
        self._values(space).put(digest(key), value)

    @contextmanager
    def lock(self, space: str, keys: Iterable[Any]) -> Iterator[None]:
        """Hold a lock while computing `keys`. Look them up again once it is held."""
        with locked(self._root / space / ".lock", map(digest, keys)):
            for values in list(self._spaces.values()):
                values.expire()
            yield

    def migrate(self) -> None:
        """Pack the values that release 0.1.0 stored as a file each. They are read either way."""
        for space in self._root.glob("[!.]*"):
            self._values(space.name).migrate()

    def close(self) -> None:
        """Write the values through to the disk, and let other jobs pack them. It stays usable."""
        for values in list(self._spaces.values()):
            values.close()

    def location(self, space: str, key: Any) -> Path:
        """Return where `folder` keeps a key's folder, whether or not there is one."""
        return self._root / space / digest(key)

    def folder(
        self,
        space: str,
        key: Any,
        build: Callable[[Path, Path], None],
        files: Collection[str] = (),
    ) -> Path:
        """Return the folder stored under `key`, which `build(folder, scratch)` fills if need be.

        `scratch` outlives an interruption, so that `build` can resume from what it left there.
        The folder is built again if a file that `build` wrote is gone or has another size, so
        never change one; adding files is fine. `files` are names or glob patterns that it must
        hold, which are also checked to be whole by their format.
        """
        final = self.location(space, key)
        manifest = [space, final.name]
        if _is_intact(final, self.get(_MANIFESTS, manifest), files):
            return final
        with self.lock(space, [key]):
            if not _is_intact(final, self.get(_MANIFESTS, manifest), files):
                if final.exists():
                    _log.warning("The cache entry %s is damaged, and is built again.", final)
                    shutil.rmtree(final)
                work = final.with_suffix(".partial")
                shutil.rmtree(work / "result", ignore_errors=True)
                (work / "result").mkdir(parents=True)
                (work / "scratch").mkdir(exist_ok=True)
                build(work / "result", work / "scratch")
                self.put(_MANIFESTS, manifest, _sizes(work / "result"))
                (work / "result").rename(final)
                shutil.rmtree(work, ignore_errors=True)
        return final

    def _values(self, space: str) -> Values:
        return self._spaces.get(space) or self._spaces.setdefault(space, Values(self._root / space))


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def _sizes(folder: Path) -> dict[str, int]:
    return {
        file.relative_to(folder).as_posix(): file.lstat().st_size
        for file in folder.rglob("*")
        if file.is_file()
    }


def _is_intact(folder: Path, sizes: Any, patterns: Collection[str]) -> bool:
    """Return whether a folder has the `sizes` of its manifest, if any, and its files are whole."""
    try:
        if isinstance(sizes, dict) and any(
            (folder / name).lstat().st_size != size for name, size in sizes.items()
        ):
            return False
        matches = [list(folder.glob(pattern)) for pattern in patterns]
        weights = list(folder.glob("*.safetensors"))
        return (
            folder.is_dir()
            and all(matches)
            and all(is_whole(file) for files in (*matches, weights) for file in files)
        )
    except (FileNotFoundError, NotADirectoryError):
        return False
