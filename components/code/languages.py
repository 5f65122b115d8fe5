"""What a language is, and how one is found by its name or by a file's suffix.

A language is registered under the kind `language`, or read from a folder of query files. It always
has a tree-sitter grammar and a query file, whose header describes its comments, strings and so on.
Everything else is an optional `Part`.

A `Language` holds only text. Its grammar is imported and its query compiled on first use, once in
each process, so it is cheap to list all languages and to send one to a worker.
"""

import hashlib
import importlib
import pkgutil
import re
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib import metadata
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar, cast

import tree_sitter

from codelantern import registry
from codelantern.errors import ConfigError

_Interface = TypeVar("_Interface")
#: A query file's settings. A key may be given on several lines.
_Header = dict[str, list[str]]

_HEADER_LINE = re.compile(r"^; *(\w+): *(.*?) *$", re.MULTILINE)
#: Keeps a query file from importing or calling anything but a grammar.
_GRAMMAR_NAME = re.compile(r"tree_sitter_\w+(\.language_\w+)?")
_PLAIN_CAPTURE = r"@[a-z]\w*+(?!\.\w)"
#: The header keys that hold regular expressions.
_PATTERN_KEYS = ("strings", "delimiters", "fragments", "shared_marker")
#: C-like string literals. An unclosed one runs to the end of its line, or of the text if it may
#: span lines.
DEFAULT_STRINGS = "[bfruBFRUL]{{0,2}}(?:{})".format(
    "|".join(
        [
            *(rf"{quote}(?:\\.|(?!{quote}).)*+(?:{quote})?" for quote in ('"""', "'''", "`")),
            *(rf"{quote}(?:\\.|[^{quote}\n])*+{quote}?" for quote in "\"'"),
        ]
    )
)


@dataclass(frozen=True)
class Part(Generic[_Interface]):
    """An optional part of a language. Declare it beside the code that uses it."""

    #: A module in the language's package, or an attribute of the module that registers it.
    name: str
    #: For messages, as in "go has no control-flow rules".
    description: str


class Wrapper(NamedTuple):
    """The text to put around a fragment, such as a lone constructor, so that it parses."""

    opener: str
    closer: str


@dataclass(frozen=True)
class Language:
    """A programming language, as its query file describes it."""

    name: str
    #: Other names that data sets and code fences give it, in lower case.
    aliases: tuple[str, ...]
    suffixes: tuple[str, ...]
    #: Suffixes of another language that are this one's if `shared_marker` matches the text.
    shared_suffixes: tuple[str, ...] = field(repr=False)
    shared_marker: str = field(repr=False)
    line_comment: str = field(repr=False)
    block_comment: tuple[str, ...] = field(repr=False)
    #: A regular expression without groups for a string or character literal, for `re.DOTALL`.
    string_pattern: str = field(repr=False)
    #: Regular expressions for unusual strings and comments. The group `text` is the content.
    delimiters: tuple[str, ...] = field(repr=False)
    #: A regular expression whose first group is a macro's body, which is parsed on its own.
    macro_pattern: str = field(repr=False)
    wrappers: tuple[Wrapper, ...] = field(repr=False)
    #: How many different indentations the grammar can take, or 0 for any number.
    max_indents: int = field(repr=False)
    #: The grammar's module, and its function after a dot if that is not `language`.
    grammar_name: str = field(repr=False)
    file: Path = field(repr=False)
    query_source: str = field(repr=False)
    #: The query of the language that this one replaces, for the families that this one lacks.
    replaced_source: str = field(repr=False)
    #: The module that holds its optional parts. Empty for a language that is only a query file.
    home: str = field(default="", repr=False)

    def has(self, part: Part[_Interface]) -> bool:
        """Return whether the language has an optional part."""
        return _find_part(self.home, part.name) is not None

    def part(self, part: Part[_Interface]) -> _Interface:
        """Return an optional part, or raise ConfigError with the languages that have it."""
        if (implementation := _find_part(self.home, part.name)) is None:
            others = ", ".join(name for name, other in languages().items() if other.has(part))
            raise ConfigError(f"{self.name} has no {part.description}. Use one of: {others}.")
        return cast(_Interface, implementation)

    @property
    def grammar(self) -> tree_sitter.Language:
        """The tree-sitter grammar."""
        return _load_grammar(self.grammar_name, self.file)

    @property
    def query(self) -> tree_sitter.Query:
        """The compiled patterns that find elements: those with a capture that has no dot."""
        return _compile_query(self, self.query_source, _PLAIN_CAPTURE)

    def family_query(self, family: str) -> tree_sitter.Query | None:
        """Return the patterns with a capture such as `@FAMILY.name`, or None if there are none."""
        for source in (self.query_source, self.replaced_source):
            if f"@{family}." in _without_comments(source):
                return _compile_query(self, source, rf"@{family}\.")
        return None

    def patterns_with(self, capture: str) -> list[str]:
        """Return the source of each pattern that has a capture such as `definition.function`."""
        for source in (self.query_source, self.replaced_source):
            patterns = _patterns(_compile_query(self, source, _PLAIN_CAPTURE), source)
            if chosen := [pattern for pattern in patterns if f"@{capture}" in pattern]:
                return chosen
        return []

    @property
    def grammar_version(self) -> str:
        """The version of the package that holds the grammar."""
        return metadata.version(_grammar_package(self.grammar_name))

    @property
    def fingerprint(self) -> str:
        """A digest of the query file, for cache keys."""
        return hashlib.sha256(self.query_source.encode()).hexdigest()

    @property
    def keywords(self) -> frozenset[str]:
        """The grammar's fixed tokens: keywords, soft keywords and symbols."""
        return _fixed_tokens(self.grammar_name, self.file)

    @property
    def comment_pattern(self) -> str:
        """A regular expression without groups for a comment, for `re.DOTALL`."""
        patterns = []
        if self.block_comment:
            opener, closer = map(re.escape, self.block_comment)
            # Several times as fast as `.*?`, which tries the closer at every character.
            inside = rf"(?:[^{re.escape(self.block_comment[1][0])}]++|(?!{closer}).)*+"
            patterns.append(rf"{opener}{inside}(?:{closer}|\Z)")
        if self.line_comment:
            patterns.append(rf"{re.escape(self.line_comment)}[^\n]*+")
        return "|".join(patterns) or "(?!)"


def languages(queries: Path | None = None) -> dict[str, Language]:
    """Return the registered languages by name, and those of the query files in `queries`."""
    files = sorted(queries.glob("*.scm")) if queries else []
    if queries and not files:
        raise ConfigError(f"{queries} is not a folder with query files. Add LANGUAGE.scm to one.")
    known = dict(_registered(registry.active()))
    for file in files:
        # Removing it first puts the user's language last, where `by_suffix` prefers it.
        replaced = known.pop(file.stem.lower(), None)
        language = _language(file, _read(file), "", replaced)
        # A mistake in the user's file is reported before any work.
        _compile_query(language, language.query_source, _PLAIN_CAPTURE)
        known[language.name] = language
    return known


def by_name(name: str, known: dict[str, Language] | None = None) -> Language | None:
    """Return the language with this name, alias or suffix, in any case: `Python3`, `js`, `.py`."""
    known = languages() if known is None else known
    word = name.strip().lower().removeprefix(".")
    aliased = (language for language in known.values() if word in language.aliases)
    return known.get(word) or next(aliased, None) or by_suffix(f"file.{word}", known)


def by_suffix(name: str, known: dict[str, Language], text: str = "") -> Language | None:
    """Return the language of a file's name. Those of a query folder come first.

    The file's `text` decides a suffix that two languages share, such as `.h`.
    """
    suffix = Path(name).suffix.lower()
    for language in reversed(known.values()):
        if suffix in language.suffixes:
            return language
        is_shared = suffix in language.shared_suffixes
        if is_shared and re.search(language.shared_marker, text, re.MULTILINE):
            return language
    return None


def read_language(file: Path, home: str = "", extends: Language | None = None) -> Language:
    """Read a language from its query file, whose stem is its name.

    `home` is the module or package that holds its optional parts. With `extends`, the file adds
    to that language's patterns, and overrides its settings.
    """
    base = extends.query_source if extends else ""
    return _language(file, base + _read(file), home, None)


@lru_cache(maxsize=1)
def _registered(source: registry.Registry) -> dict[str, Language]:
    return {name: source.find("language", name).load()() for name in source.names("language")}


@cache
def _find_part(home: str, name: str) -> object | None:
    if not home:
        return None
    module = importlib.import_module(home)
    submodules = pkgutil.iter_modules(getattr(module, "__path__", []))
    if any(submodule.name == name for submodule in submodules):
        return importlib.import_module(f"{home}.{name}")
    return getattr(module, name, None)


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace")


@cache
def _language(file: Path, source: str, home: str, replaced: Language | None) -> Language:
    """Build a language. One that replaces another keeps the settings that it does not give."""
    header = _header(source)
    replaced_source = ""
    if replaced:
        header = _header(replaced.query_source) | header
        if header["grammar"][-1] == replaced.grammar_name:
            home = replaced.home
            replaced_source = replaced.query_source
    _check_header(header, file)

    def setting(key: str) -> str:
        return header.get(key, [""])[-1]

    wrappers = (line.replace(r"\n", "\n").partition("...") for line in header.get("wrapper", ()))
    return Language(
        name=file.stem.lower(),
        aliases=tuple(setting("aliases").lower().split()),
        suffixes=tuple(setting("suffixes").lower().split()),
        shared_suffixes=tuple(setting("shared_suffixes").lower().split()),
        shared_marker=setting("shared_marker") or "(?!)",
        line_comment=setting("line_comment"),
        block_comment=tuple(setting("block_comment").split()),
        string_pattern="|".join(header.get("strings", ())) or DEFAULT_STRINGS,
        delimiters=tuple(header.get("delimiters", ())),
        macro_pattern=setting("fragments"),
        wrappers=tuple(Wrapper(opener, closer) for opener, _, closer in wrappers),
        max_indents=int(setting("max_indents")) if setting("max_indents").isdigit() else 0,
        grammar_name=setting("grammar"),
        file=file,
        query_source=source,
        replaced_source=replaced_source,
        home=home,
    )


def _header(source: str) -> _Header:
    header: _Header = {}
    for key, setting in _HEADER_LINE.findall(source):
        header.setdefault(key, []).append(setting)
    return header


def _check_header(header: _Header, file: Path) -> None:
    if not _GRAMMAR_NAME.fullmatch(header.get("grammar", [""])[-1]) or not any(
        header.get("suffixes", ())
    ):
        raise ConfigError(
            f"{file} must start with the lines '; grammar: tree_sitter_NAME' and '; suffixes: .EXT'"
        )
    if any(len(markers.split()) not in (0, 2) for markers in header.get("block_comment", ())):
        raise ConfigError(f"{file}: give block_comment an opener and a closer, as in '/* */'.")
    if any("..." not in wrapper for wrapper in header.get("wrapper", ())):
        raise ConfigError(f"{file}: write ... in each wrapper where the fragment goes.")
    for key in _PATTERN_KEYS:
        for pattern in header.get(key, ()):
            try:
                compiled = re.compile(pattern)
            except re.error as error:
                raise ConfigError(f"{file}: {error}. Fix the pattern of '{key}'.") from error
            if key == "strings" and compiled.groups:
                raise ConfigError(f"{file}: write each group in 'strings' as (?:...).")
            if key == "delimiters" and "text" not in compiled.groupindex:
                raise ConfigError(f"{file}: give each 'delimiters' a group (?P<text>...).")


def _grammar_package(grammar_name: str) -> str:
    return grammar_name.partition(".")[0].replace("_", "-")


@cache
def _load_grammar(grammar_name: str, file: Path) -> tree_sitter.Language:
    module_name, _, function_name = grammar_name.partition(".")
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        package = _grammar_package(grammar_name)
        raise ConfigError(f"{file} needs its grammar. Run: pip install {package}") from error
    if not (load := getattr(module, function_name or "language", None)):
        offered = (f"{module_name}.{name}" for name in dir(module) if name.startswith("language_"))
        raise ConfigError(f"{file}: for the grammar, write {' or '.join(offered) or module_name}.")
    return tree_sitter.Language(load())


@cache
def _compile_query(language: Language, source: str, wanted: str) -> tree_sitter.Query:
    """Compile a query, and switch off the patterns whose source does not match `wanted`."""
    try:
        query = tree_sitter.Query(language.grammar, source)
    except tree_sitter.QueryError as error:
        raise ConfigError(f"{language.file}: {error}. Fix the query.") from error
    for index, pattern in enumerate(_patterns(query, source)):
        if not re.search(wanted, pattern):
            query.disable_pattern(index)
    return query


def _patterns(query: tree_sitter.Query, source: str) -> list[str]:
    data = source.encode()
    spans = (
        (query.start_byte_for_pattern(index), query.end_byte_for_pattern(index))
        for index in range(query.pattern_count)
    )
    return [_without_comments(data[start:end].decode()) for start, end in spans]


def _without_comments(source: str) -> str:
    return re.sub(r"(?m)^[ \t]*;.*", "", source)


@cache
def _fixed_tokens(grammar_name: str, file: Path) -> frozenset[str]:
    grammar = _load_grammar(grammar_name, file)
    return frozenset(
        grammar.node_kind_for_id(kind) or ""
        for kind in range(grammar.node_kind_count)
        if grammar.node_kind_is_visible(kind) and not grammar.node_kind_is_named(kind)
    )
