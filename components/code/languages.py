"""A language is a tree-sitter grammar and a query file, whose header says how to use the two."""

import importlib
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import tree_sitter

from codelantern.errors import ConfigError

_BUILT_IN = Path(__file__).with_name("queries")


@dataclass(frozen=True)
class Language:
    name: str
    suffixes: tuple[str, ...]
    line_comment: str
    block_comment: tuple[str, ...]
    #: How many different indentations the grammar can take, or 0 for any number.
    max_indents: int
    #: Its first group matches text that is parsed apart, for its strings and comments.
    fragments: re.Pattern[bytes]
    grammar: tree_sitter.Language
    query: tree_sitter.Query

    @property
    def has_scopes(self) -> bool:
        return "scope" in map(self.query.capture_name, range(self.query.capture_count))


def languages(extra: Path | None = None) -> dict[str, Language]:
    """The built-in languages by name, and those whose query files are in the folder `extra`."""
    own = sorted(extra.glob("*.scm")) if extra else []
    if extra and not own:
        raise ConfigError(f"{extra} is not a folder with query files. Add LANGUAGE.scm to one.")
    return {
        file.stem.lower(): _load(file, file.read_text(encoding="utf-8-sig", errors="replace"))
        for file in [*sorted(_BUILT_IN.glob("*.scm")), *own]
    }


def by_suffix(name: str, known: dict[str, Language]) -> Language | None:
    """The language of a file's name. The user's own come before the built-in ones."""
    suffix = Path(name).suffix.lower()
    return next((it for it in reversed(known.values()) if suffix in it.suffixes), None)


@cache
def _load(file: Path, query: str) -> Language:
    header = dict(re.findall(r"^; *(\w+): *(.*?) *$", query, re.MULTILINE))
    module = header.get("grammar", "")
    # The pattern also keeps a query file from importing anything but a grammar.
    if not re.fullmatch(r"tree_sitter_\w+", module) or not header.get("suffixes"):
        raise ConfigError(
            f"{file} must start with the lines '; grammar: tree_sitter_NAME' and '; suffixes: .EXT'"
        )
    try:
        grammar = tree_sitter.Language(importlib.import_module(module).language())
        compiled = tree_sitter.Query(grammar, query)
        pattern = header.get("fragments", "(?!)()").encode()
        fragments = re.compile(pattern, re.MULTILINE | re.DOTALL)
    except ModuleNotFoundError as error:
        package = module.replace("_", "-")
        raise ConfigError(f"{file} needs its grammar. Run: pip install {package}") from error
    except (tree_sitter.QueryError, re.error) as error:
        raise ConfigError(f"{file}: {error}. Fix the query.") from error
    return Language(
        file.stem.lower(),
        tuple(header["suffixes"].lower().split()),
        header.get("line_comment", ""),
        tuple(header.get("block_comment", "").split()),
        int(header["max_indents"]) if header.get("max_indents", "").isdigit() else 0,
        fragments,
        grammar,
        compiled,
    )
