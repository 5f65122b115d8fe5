"""A corpus: source files, each in a repository, from a folder, a file or JSON Lines."""

import logging
import sysconfig
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal, Protocol

from codelantern.components.code.languages import Language, languages
from codelantern.components.data.source import MAX_BYTES, Unreadable, normalise, read_source
from codelantern.components.data.tables import is_table, read_rows
from codelantern.components.data.walk import walk
from codelantern.context import Context
from codelantern.errors import ConfigError, nearest
from codelantern.files import digest, digest_file
from codelantern.marks import Input, kind
from codelantern.registry import register

_log = logging.getLogger("codelantern")

_REPOSITORY_SIGNS = (
    *(".git", ".hg", "pyproject.toml", "setup.py", "__init__.py", "package.json"),
    *("pom.xml", "build.gradle", "build.gradle.kts", "CMakeLists.txt", "Makefile"),
)
_COLUMNS = {
    "text": ("content", "text", "code", "source"),
    "path": ("path", "file", "filename", "file_path", "max_stars_repo_path", "id"),
    "repository": ("repository", "repo", "repo_name", "max_stars_repo_name", "project", "group"),
    "language": ("language", "lang"),
}


@dataclass(frozen=True)
class SourceFile:
    #: Unique in its corpus.
    id: str
    #: Relative to `data.path`.
    path: str
    repository: str
    language: Language
    text: str


@kind("data")
class Corpus(Protocol):
    def files(self) -> Iterator[SourceFile]:
        """The same files in the same order every time, and at least one."""


def _digest(settings: dict[str, Any]) -> str:
    """Covers the files that would be read and nothing else, so editing a README changes nothing."""
    path, queries = (Path(it) if (it := settings[key]) else None for key in ("path", "queries"))
    if path and not path.is_dir():
        return digest_file(path)
    root, found = path or _stdlib(), []
    for file, _ in _source_files(path, languages(queries), Counter()):
        try:
            content = digest_file(file) if file.stat().st_size <= MAX_BYTES else "too large"
        except OSError:
            content = "unreadable"
        found.append((file.relative_to(root).as_posix(), content))
    return digest([found, _is_repository(root)])


@register("data", "corpus")
@dataclass
class SourceCorpus:
    """Source files from data.path: a folder, a file or JSON Lines. By default, Python's library."""

    context: Context
    path: Annotated[Path | None, Input(_digest)] = None
    #: Whether a folder is one repository, or each entry at its top is one.
    layout: Literal["auto", "repository", "repositories"] = "auto"
    #: For a lone file or a row whose language cannot be told from its name.
    language: str | None = None
    #: A folder of query files for further languages.
    queries: Annotated[Path | None, Input()] = None

    @staticmethod
    def preflight(settings: dict[str, Any]) -> None:
        known = languages(settings["queries"] and Path(settings["queries"]))
        if (name := settings["language"]) and name not in known:
            raise ConfigError(f"data.language={name}: no such language. {nearest(name, known)}")

    def files(self) -> Iterator[SourceFile]:
        known, counts = languages(self.queries), Counter[str]()
        if self.path is None or self.path.is_dir():
            found = self._from_folder(known, counts)
        elif is_table(self.path):
            found = self._from_table(self.path, known, counts)
        else:
            found = self._from_file(self.path, known, counts)
        empty = True
        for file in found:
            empty = False
            yield file
        self.context.counts.update(counts)
        if empty:
            reasons = "".join(f", {name}: {count}" for name, count in counts.items())
            raise ConfigError(
                f"data.path={self.path} has no source to read{reasons}. It takes text files of up "
                f"to {MAX_BYTES // 10**6} MB in {', '.join(known)}. For a lone file or rows with "
                "no telling suffix, set data.language."
            )

    def _from_folder(
        self, known: dict[str, Language], counts: Counter[str]
    ) -> Iterator[SourceFile]:
        root = self.path or _stdlib()
        whole = self.layout == "repository" or (self.layout == "auto" and _is_repository(root))
        for file, language in _source_files(self.path, known, counts):
            if (text := _read(file, counts)) is not None:
                name = normalise(file.relative_to(root).as_posix())
                top = name.partition("/")[0] if "/" in name else PurePosixPath(name).stem
                yield SourceFile(name, name, root.name if whole else top, language, text)

    def _from_file(
        self, file: Path, known: dict[str, Language], counts: Counter[str]
    ) -> Iterator[SourceFile]:
        language = _by_suffix(file.name, known) or known.get(self.language or "")
        if language is None:
            counts["skipped_other_language"] += 1
        elif (text := _read(file, counts)) is not None:
            name = normalise(file.name)
            yield SourceFile(name, name, PurePosixPath(name).stem, language, text)

    def _from_table(
        self, table: Path, known: dict[str, Language], counts: Counter[str]
    ) -> Iterator[SourceFile]:
        ids = set()
        for line, row in read_rows(table):
            column = next((name for name in _COLUMNS["text"] if name in row), None)
            if column is None or not isinstance(row[column], str | None):
                raise ConfigError(
                    f"{table}, line {line}: no source text. Put it as a string under one of: "
                    f"{', '.join(_COLUMNS['text'])}."
                )
            text = normalise(row[column] or "")
            path = _cell(row, "path") or f"line-{line}"
            repository = _cell(row, "repository")
            if named := _cell(row, "language").lower():
                language = known.get(named) or _by_suffix(f"file.{named}", known)
            else:
                fallback = self.language or ("" if PurePosixPath(path).suffix else "python")
                language = _by_suffix(path, known) or known.get(fallback)
            if row[column] is None:
                counts["skipped_no_text"] += 1
            elif language is None:
                counts["skipped_other_language"] += 1
            elif len(text) > MAX_BYTES or "\0" in text:
                counts["skipped_binary" if "\0" in text else "skipped_too_large"] += 1
            else:
                name = f"{repository}/{path}" if repository else path
                name += f"#{line}" if name in ids else ""
                ids.add(name)
                yield SourceFile(name, path, repository or path.split("/")[0], language, text)


def _stdlib() -> Path:
    return Path(sysconfig.get_path("stdlib"))


def _is_repository(folder: Path) -> bool:
    return any((folder / sign).exists() for sign in _REPOSITORY_SIGNS)


def _source_files(
    folder: Path | None, known: dict[str, Language], counts: Counter[str]
) -> Iterator[tuple[Path, Language]]:
    # CPython's test suite and its build's settings differ between installations of one version.
    local = ("test", "site-packages", "lib-dynload", "config-*", "_sysconfigdata*", "sitecustom*")
    without = [] if folder else [path.name for name in local for path in _stdlib().glob(name)]
    for file in walk(folder or _stdlib(), counts, without):
        if language := _by_suffix(file.name, known):
            yield file, language
        else:
            counts["skipped_other_language"] += 1


def _by_suffix(name: str, known: dict[str, Language]) -> Language | None:
    suffix = PurePosixPath(name).suffix.lower()
    return next((it for it in reversed(known.values()) if suffix in it.suffixes), None)


def _read(file: Path, counts: Counter[str]) -> str | None:
    try:
        return read_source(file)
    except Unreadable as reason:
        _log.info("Skipped %s: %s", file, reason)
        counts[f"skipped_{reason}"] += 1
        return None


def _cell(row: dict[str, Any], field: str) -> str:
    values = (row.get(name) for name in _COLUMNS[field])
    return normalise(next((str(it).strip() for it in values if it not in (None, "")), ""))
