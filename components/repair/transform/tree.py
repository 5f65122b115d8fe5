"""The input of `transform`: a folder's files to transform, to copy as they are, and to leave out.

Version control, caches and runs are left out uncounted, so that a run inside its own input does not
change its result. `exclusions` decides what else is left out.
"""

import os
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Protocol

from pydantic import Field

from codelantern.components.code.languages import by_suffix, languages
from codelantern.components.code.transform.parts import transformable_languages, transformations
from codelantern.components.data.inputs import digest_files
from codelantern.components.data.text import Encoding
from codelantern.components.data.walking import is_environment
from codelantern.components.repair.transform.exclusions import Exclusions
from codelantern.errors import ConfigError
from codelantern.marks import Incidental, Input, kind
from codelantern.registry import register
from codelantern.store.files import is_generated
from codelantern.store.run_folder import LOCK

MAX_DEPTH = 200
_VERSION_CONTROL = (".git", ".hg", ".svn")
_DEFAULT = ("bisect", "calendar", "colorsys", "fnmatch", "heapq", "quopri", "shlex", "textwrap")


@dataclass(frozen=True)
class Entry:
    """A file, a link or an empty folder that goes into the copy."""

    #: Relative to the top of the tree.
    name: str
    path: Path
    #: Empty unless it is a file in a language that has transformations.
    language: str = ""
    #: Why it is only copied: other_language, hidden, link or empty_folder.
    only_copied: str = ""
    #: Where a link's copy points.
    link: str = ""


@dataclass(frozen=True)
class Listing:
    """What a tree holds."""

    #: Sorted by name.
    entries: list[Entry]
    #: The reason for each file or folder that is not copied, by name.
    left_out: dict[str, str] = field(default_factory=dict)


@kind("data")
class Tree(Protocol):
    """A tree of files."""

    @property
    def encoding(self) -> str | None:
        """The encoding of its sources, if the user gave one."""

    def listing(self) -> Listing:
        """Return what it holds. At least one entry can be transformed."""


def _digest_tree(settings: dict[str, Any]) -> str:
    root = Path(settings["path"]) if settings["path"] else None
    entries = _list(root, settings["max_megabytes"]).entries
    files = [entry.path for entry in entries if not entry.link and entry.path.is_file()]
    layout = [(entry.name, entry.language, entry.only_copied, entry.link) for entry in entries]
    modes = [file.stat().st_mode for file in files]
    return digest_files(root or _library(), files, layout, modes)


@register("data", "tree")
@dataclass(frozen=True)
class Folder:
    """A folder to copy, or one file. By default, a few modules of Python's library."""

    path: Annotated[Path | None, Input(_digest_tree)] = None
    #: A larger tree is refused.
    max_megabytes: Annotated[int, Field(ge=1), Incidental()] = 2000
    #: Of the sources. By default it is detected for each file.
    encoding: Encoding = None

    def listing(self) -> Listing:
        listing = _list(self.path, self.max_megabytes)
        if all(entry.only_copied for entry in listing.entries):
            raise self._nothing_to_transform(listing)
        return listing

    def _nothing_to_transform(self, listing: Listing) -> ConfigError:
        present = (by_suffix(entry.name, languages()) for entry in listing.entries)
        lacking = {language.name for language in present if language} - {*transformable_languages()}
        message = (
            f"data.path={self.path} has no {' or '.join(_suffixes())} file to transform, leaving "
            "aside what is hidden, ignored or in an environment. "
        )
        if lacking:
            message += f"There are no transformations for {', '.join(sorted(lacking))}. "
        return ConfigError(message + "Give a folder of sources, or one file.")


def _library() -> Path:
    return Path(sysconfig.get_path("stdlib"))


def _suffixes() -> dict[str, str]:
    """Return the language of each suffix that is transformed."""
    return {
        suffix: language
        for language in transformable_languages()
        for suffix in transformations(language).SUFFIXES
    }


def _list(root: Path | None, max_megabytes: int) -> Listing:
    if root is None:
        files = [_library() / f"{module}.py" for module in _DEFAULT]
        return Listing([Entry(file.name, file, _suffixes()[file.suffix]) for file in files])
    if not root.is_dir() and not _is_readable_file(root):
        raise ConfigError(f"data.path={root} cannot be read. Give a file or a folder.")
    walk = _Walk(root)
    entries = []
    size = 0
    for entry in walk.entries():
        entries.append(entry)
        size += 0 if entry.link else entry.path.stat().st_size
        if size > max_megabytes * 10**6:
            raise ConfigError(
                f"data.path={root} holds over {max_megabytes:,} MB, which would all be copied. "
                "Give a folder inside it, or raise data.max_megabytes."
            )
    entries.sort(key=lambda entry: entry.name)
    return Listing(entries, dict(sorted(walk.left_out.items())))


class _LeftOut(Exception):
    """A file or folder that is not copied. The argument is the reason."""


class _Walk:
    """One pass over a tree. Through a link to the outside, it takes only sources."""

    def __init__(self, root: Path) -> None:
        self.left_out: dict[str, str] = {}
        self._given = root
        self._root = root.resolve()
        self._suffixes = _suffixes()
        self._followed: set[Path] = set()

    def entries(self) -> Iterator[Entry]:
        if not self._root.is_dir():
            yield self._file(Path(self._given.name), self._given, is_hidden=False)
            return
        rules = Exclusions.around(self._root).entering_root(self._root)
        waiting = [(child, rules) for child in _children(self._root)]
        while waiting:
            path, rules = waiting.pop()
            try:
                if entry := self._entry(path, rules):
                    yield entry
                else:
                    inner_rules = rules.entering(path)
                    waiting += [(child, inner_rules) for child in _children(path)]
            except (_LeftOut, OSError) as error:
                reason = str(error) if isinstance(error, _LeftOut) else "unreadable"
                if reason != "generated":
                    self.left_out[path.relative_to(self._root).as_posix()] = reason

    def _entry(self, path: Path, rules: Exclusions) -> Entry | None:
        """Return a path's entry, or None for a folder to walk into. Raises _LeftOut."""
        name = path.relative_to(self._root)
        is_source = path.suffix.lower() in self._suffixes
        if path.is_dir() and not path.is_symlink():
            if is_environment(path):
                raise _LeftOut("environment")
            if _is_run_or_cache(path):
                raise _LeftOut("generated")
        if reason := rules.reason(path, is_source=is_source):
            raise _LeftOut(reason)
        is_link = path.is_symlink()
        real = Path(os.path.realpath(path)) if is_link or self._followed else path
        is_outside = real is not path and not real.is_relative_to(self._root)
        if is_link and not is_outside:
            target = os.path.relpath(real, self._root / name.parent)
            return Entry(name.as_posix(), path, only_copied="link", link=target)
        if is_outside:
            self._follow(real, is_source)
        if _is_readable_file(path):
            return self._file(name, path, any(part.startswith(".") for part in name.parts))
        if not os.listdir(path) and not is_outside:  # noqa: PTH208
            return Entry(name.as_posix(), path, only_copied="empty_folder")
        if len(name.parts) >= MAX_DEPTH:
            raise _LeftOut("too_deep")
        return None

    def _follow(self, real: Path, is_source: bool) -> None:
        """Raise _LeftOut, unless a path outside the tree is a source or a folder that is new."""
        is_wanted = (is_source and real.is_file()) or (real.is_dir() and not is_environment(real))
        if not is_wanted or real in self._followed or self._root.is_relative_to(real):
            raise _LeftOut("outside")
        if real.is_dir():
            self._followed.add(real)

    def _file(self, name: Path, path: Path, is_hidden: bool) -> Entry:
        language = self._suffixes.get(name.suffix.lower(), "")
        if not language:
            return Entry(name.as_posix(), path, only_copied="other_language")
        return Entry(name.as_posix(), path, language, "hidden" if is_hidden else "")


def _children(folder: Path) -> list[Path]:
    """Return what a folder holds, the last name first."""
    names = sorted(os.listdir(folder), reverse=True)  # noqa: PTH208
    return [folder / name for name in names if name not in _VERSION_CONTROL]


def _is_run_or_cache(folder: Path) -> bool:
    # A run that is just starting holds only its lock.
    return is_generated(folder) or os.listdir(folder) == [LOCK]  # noqa: PTH208


def _is_readable_file(path: Path) -> bool:
    return path.is_file() and os.access(path, os.R_OK)
