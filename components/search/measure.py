"""Clone search for any study: texts or units and a corpus in, the matches of each out.

    with context.scope("search") as scoped, open_search(corpus, scoped) as search:
        occurrences = search.find_texts(solutions, "python")

What is left out is counted in the context's `counts`. Shards split the embedding of a corpus. A
lexical search is not cached, so each shard does all of it, and goes on.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from codelantern.components.code.languages import Language, by_name, languages
from codelantern.components.code.lexing import lexing
from codelantern.components.data.source import SourceFile, normalise
from codelantern.components.search.corpus import SearchCorpus
from codelantern.components.search.indexes import Index
from codelantern.components.search.indexes.tantivy import Tantivy
from codelantern.components.search.library import Library
from codelantern.components.search.matching.alignment import THRESHOLD
from codelantern.components.search.matching.profile import MIN_TOKENS
from codelantern.components.search.retrieval import Lexical, Retriever, best_matches
from codelantern.components.search.splitting import long_units
from codelantern.components.search.unit import Match, Unit, UnitKind
from codelantern.context import Context
from codelantern.errors import ConfigError, nearest

__all__ = [
    "CloneSearch",
    "Occurrences",
    "SearchCorpus",
    "open_search",
    "query_units",
    "searched_languages",
]

TOP_K = 5


@dataclass(frozen=True)
class Occurrences:
    """Where the code of one text occurs in a corpus."""

    #: Each unit of the text that was searched for, with its matches, best first.
    matches: dict[Unit, list[Match]]

    @property
    def is_searched(self) -> bool:
        """Whether it was searched for: it is long enough, and in a language of the corpus."""
        return bool(self.matches)

    def copies(self, threshold: float = THRESHOLD) -> list[Match]:
        """Return the matches that count as copies, best first."""
        matches = (match for unit_matches in self.matches.values() for match in unit_matches)
        copies = [match for match in matches if match.is_copy(threshold)]
        return best_matches(copies, len(copies))


@dataclass(frozen=True)
class CloneSearch:
    """An up-to-date index of a corpus, with a retriever. `open_search` makes one."""

    library: Library
    retriever: Retriever
    context: Context

    def find_texts(
        self, texts: Sequence[str], language: Language | str, top_k: int = TOP_K
    ) -> list[Occurrences]:
        """Search for texts in one language. They need no function header, and need not parse."""
        if isinstance(language, str):
            known = self._known_languages()
            if not (named := by_name(language, known)):
                raise ConfigError(f"No language is named '{language}'. {nearest(language, known)}")
            language = named
        files = (
            SourceFile(str(number), str(number), "", language, normalise(text))
            for number, text in enumerate(texts)
        )
        return self.find_files(files, top_k)

    def find_files(self, files: Iterable[SourceFile], top_k: int = TOP_K) -> list[Occurrences]:
        """Split each file as the corpus was split, and search for its units."""
        library = self.library
        units = [
            query_units(
                file, library.indexed_languages, library.kind, library.min_tokens, self.context
            )
            for file in files
        ]
        matches = iter(self.match_units([unit for of_file in units for unit in of_file], top_k))
        return [Occurrences({unit: next(matches) for unit in of_file}) for of_file in units]

    def match_units(self, units: Sequence[Unit], top_k: int = TOP_K) -> list[list[Match]]:
        """Return each unit's best matches, among sources in its language and in its relatives.

        A unit is searched for whatever its length. It has none if the corpus lacks those languages.
        """
        known = self._known_languages()
        owners = []
        queries = []
        for number, unit in enumerate(units):
            for name in searched_languages(known[unit.language], self.library.indexed_languages):
                owners.append(number)
                queries.append(replace(unit, language=name))
        matches = defaultdict[int, list[Match]](list)
        retrieved = self.retriever.search(self.library, queries, top_k)
        for number, query_matches in zip(owners, retrieved, strict=True):
            earlier = matches[number]
            # Within one language, the retriever's order stands.
            matches[number] = (
                best_matches(earlier + query_matches, top_k) if earlier else query_matches
            )
        return [matches[number] for number in range(len(units))]

    def _known_languages(self) -> dict[str, Language]:
        return languages() | self.library.corpus.languages


@contextmanager
def open_search(
    corpus: SearchCorpus | Path | None,
    context: Context,
    *,
    index: Index | None = None,
    retriever: Retriever | None = None,
    unit: UnitKind = "function",
    min_tokens: int = MIN_TOKENS,
) -> Iterator[CloneSearch]:
    """Bring a corpus's index up to date, and open it. No `corpus` is the installed packages.

    By default the index is tantivy's, in the cache, and the retriever is the lexical one.
    """
    with Library(index or Tantivy(), corpus, unit, context, min_tokens) as library:
        library.sync()
        yield CloneSearch(library, retriever or Lexical(), context)


def searched_languages(language: Language, indexed: Collection[str]) -> list[str]:
    """Return those of a corpus's languages that code in `language` may be copied from."""
    names = (language.name, *lexing(language).relatives.split())
    return [name for name in names if name in indexed]


def query_units(
    file: SourceFile, indexed: Collection[str], kind: UnitKind, min_tokens: int, context: Context
) -> list[Unit]:
    """Return a file's units that can be searched for in a corpus of the `indexed` languages."""
    if not searched_languages(file.language, indexed):
        context.counts["skipped_language_not_in_corpus"] += 1
        return []
    profiles = long_units(file, kind, min_tokens, context.counts, is_query=True)
    return [profile.unit for profile in profiles]
