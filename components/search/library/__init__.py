"""A corpus with its persistent index.

After `sync` it gives the results that a fresh index would, whatever was added, changed, removed,
killed or damaged before. Any number of jobs may search one index. One that has changes to write
waits until the others have closed it, so nobody's results change under them.
"""

import fcntl
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Any, Self

from codelantern.components.data.text import note_encoding
from codelantern.components.search.corpus import Listing, SearchCorpus, site_folders
from codelantern.components.search.indexes import Document, Index
from codelantern.components.search.library.catalogue import (
    Pending,
    delete_catalogue,
    is_damaged,
    open_catalogue,
)
from codelantern.components.search.library.changes import find_changes
from codelantern.components.search.library.indexing import index_files, merge_twins, to_document
from codelantern.components.search.library.query_reduction import (
    SMALL_INDEX,
    prune_hits,
    rarest_terms,
)
from codelantern.components.search.library.spool import Spool
from codelantern.components.search.matching.profile import (
    FIELDS,
    MIN_TOKENS,
    VERSION,
    Profile,
    profile,
)
from codelantern.components.search.unit import Unit, UnitKind
from codelantern.context import Context
from codelantern.errors import ConfigError, Stopped, storage_fault
from codelantern.report.console import progress, say
from codelantern.store.files import digest, write_json, write_text
from codelantern.store.locks import locked

FORMAT = 1
#: The packages whose versions this format has in a folder's name. Adding one would orphan every
#: stored index, and there is no need: each file is recorded with the version of its own grammar.
_STAMPED_PACKAGES = (
    *("tree-sitter-c", "tree-sitter-java"),
    *("tree-sitter-javascript", "tree-sitter-python"),
)
#: It bounds the memory of indexing, since a write holds its documents and their postings.
_SOURCES_PER_WRITE = 5_000
#: It bounds the spool's file, and how many units are tokenised again after a kill.
_MAX_SPOOLED = 200_000
_MAX_CACHED_TERMS = 200_000


class Library:
    """An indexed corpus, and the `Rarity` of its terms. Open it with `with`, then `sync` it.

    A `corpus` that is a path, or None for the installed packages, is read in every language.
    """

    def __init__(
        self,
        index: Index,
        corpus: SearchCorpus | Path | None,
        kind: UnitKind,
        context: Context,
        min_tokens: int = MIN_TOKENS,
    ) -> None:
        self.corpus = corpus if isinstance(corpus, SearchCorpus) else SearchCorpus(corpus)
        self.kind = kind
        self.min_tokens = min_tokens
        #: The number of distinct sources.
        self.total = 0
        #: How many files the last `sync` added, updated and removed.
        self.changes = Counter[str]()
        #: The names of the languages that the last `sync` found files of.
        self.indexed_languages: set[str] = set()
        self._index = index
        self._context = context
        self._reported = Counter[str]()
        self._frequencies: dict[str, dict[str, int]] = {}

    def __enter__(self) -> Self:
        self.folder = self._make_folder()
        database = self.folder / "units.db"
        with ExitStack() as stack, locked(self.folder / "turn.lock"):
            self._use_lock = stack.enter_context((self.folder / "use.lock").open("a+"))
            self._lock(fcntl.LOCK_SH)
            if is_damaged(database):
                say(f"The index in {self.folder} is damaged, and is built again.", error=True)
                self._lock(fcntl.LOCK_EX)
                delete_catalogue(database)
                self._lock(fcntl.LOCK_SH)
            self._catalogue = stack.enter_context(open_catalogue(database))
            postings = self._index.open(self.folder, self._catalogue.name, FIELDS)
            self._postings = stack.enter_context(closing(postings))
            self._recover()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error: Any) -> None:
        self._stack.__exit__(*error)

    def sync(self) -> None:
        """Bring the index up to date with the files, reading only those that changed."""
        self._listing = self.corpus.list_files()
        if not self._listing.files:
            # Before any change, so that an empty mount point does not empty the index.
            raise self._empty_corpus(self._listing.counts)
        self._lock(fcntl.LOCK_UN)
        with locked(self.folder / "turn.lock"):
            try:
                self._lock(fcntl.LOCK_SH)
                self._recover()
                self._update()
                if self._postings.tally() != self._catalogue.tally():
                    raise Stopped(
                        f"The index in {self.folder} has lost some of what was written to it. "
                        "Check that there is room, and run the same command to resume."
                    )
            finally:
                self._lock(fcntl.LOCK_SH)
        self._report()

    def file(self, path: str) -> Path:
        """Return where a unit's file is on disk."""
        return self._listing.files[path].disk

    def root(self, path: str) -> Path:
        """Return the corpus, or the folder that the file's package is installed in."""
        return self._listing.files[path].root

    def sources(self) -> Iterator[tuple[str, Unit]]:
        """Yield the digest and the first unit of each distinct source, by digest."""
        return self._catalogue.sources()

    def units(self, digest: str) -> list[Unit]:
        """Return the twins that make up a source, by path and line."""
        return self._catalogue.units(digest)

    def profile(self, unit: Unit) -> Profile:
        """Tokenise a query or a source, which must be in one of the corpus's languages."""
        return profile(unit, self.corpus.languages[unit.language])

    def frequency(self, field: str, term: str) -> int:
        """Return how many sources have a term."""
        try:
            return self._frequencies[field][term]
        except KeyError:
            return self.frequencies(field, [term])[term]

    def frequencies(self, field: str, terms: Iterable[str]) -> Mapping[str, int]:
        """Return the frequencies of at least these terms, with one call to the back end."""
        if len(self._frequencies.get(field, ())) > _MAX_CACHED_TERMS:
            del self._frequencies[field]
        known = self._frequencies.setdefault(field, {})
        if new := [term for term in terms if term not in known]:
            known.update(zip(new, self._postings.frequencies(field, new), strict=True))
        return known

    def candidates(self, query: Profile, depth: int, overlap: float = 0) -> list[str]:
        """Return digests of sources in the query's language, by the rare terms that they share.

        A source that is identical to the query once normalised comes first.
        """
        known = {field: self.frequencies(field, terms) for field, terms in query.terms.items()}
        clauses = rarest_terms(query, known, self.total)
        hits = self._postings.search(query.unit.language, clauses, depth) if clauses else []
        if self.total > SMALL_INDEX:
            hits = prune_hits(hits, query, clauses, overlap)
        identical = [query.digest] if self._catalogue.has(query.digest) else []
        return list(dict.fromkeys(identical + [hit.digest for hit in hits]))[:depth]

    @cached_property
    def _listing(self) -> Listing:
        return self.corpus.list_files()

    def _make_folder(self) -> Path:
        """Return the index's folder, named after its settings so that no other is ever opened."""
        stamp = {
            "format": FORMAT,
            "index": self._index.identity(),
            "profile": VERSION,
            "fields": FIELDS,
            "grammars": {
                package.removeprefix("tree-sitter-"): metadata.version(package)
                for package in _STAMPED_PACKAGES
            },
            "unit": self.kind,
            "min_tokens": self.min_tokens,
        }
        if self._index.path is None:
            roots = [self.corpus.path] if self.corpus.path else site_folders()
            key = [stamp, [str(root.resolve()) for root in roots]]
            # It starts empty: the library repairs its own files, which the cache must not check.
            folder = self._context.cache.folder("search-index", key, lambda folder, scratch: None)
        else:
            folder = self._index.path / f"{self.kind}-{digest(stamp)[:16]}"
        try:
            write_text(folder / "CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n")
            write_json(folder / "index.json", stamp)
        except OSError as error:
            if self._index.path is None or storage_fault(error):
                raise
            raise ConfigError(
                f"index.path={self._index.path}: {error.strerror}. Name a folder you can write to."
            ) from error
        return folder

    def _lock(self, mode: int) -> None:
        """Lock the index: shared to search, exclusive to write. Hold turn.lock to take either."""
        try:
            fcntl.flock(self._use_lock, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"Waiting for another job to close the index in {self.folder}", error=True)
            fcntl.flock(self._use_lock, mode)

    def _recover(self) -> None:
        """Finish what a killed job left, and refill a back end that differs from the catalogue."""
        if self._catalogue.backlog() | (self._postings.tally() != self._catalogue.tally()):
            self._lock(fcntl.LOCK_EX)
            self._remove_other_languages()
            self._flush()
            if self._postings.tally() != self._catalogue.tally():
                self._postings.clear()
                self._catalogue.unsettle()
                with progress("Restoring the index", self._catalogue.backlog()) as advance:
                    while written := self._write():
                        advance(written)
            self._lock(fcntl.LOCK_SH)
        self._forget_frequencies()

    def _remove_other_languages(self) -> None:
        """Remove the files that an earlier job read in a language that this one cannot tokenise."""
        self._catalogue.remove(
            path
            for path, file in self._catalogue.files().items()
            if file.reading and file.reading.language not in ("", *self.corpus.languages)
        )

    def _update(self) -> None:
        changes = find_changes(self.corpus, self._listing.files, self._catalogue.files())
        self._catalogue.confirm(changes.to_confirm)
        self.changes = changes.counts
        if not self.changes:
            return
        self._lock(fcntl.LOCK_EX)
        # Written out first, since other rules can give the same text other terms.
        self._catalogue.remove(changes.to_remove)
        self._flush()
        batches = index_files(
            self.corpus, changes.to_index, self.kind, self.min_tokens, self._context.threads
        )
        total = len(changes.to_index)
        with tempfile.TemporaryFile(dir=self.folder) as scratch:
            spool = Spool(scratch)
            for batch in self._context.track("Indexing files", batches, total=total, weight=len):
                self._catalogue.store(batch)
                spool.extend(document for file in batch for _, document in file.entries)
                if len(spool) >= _MAX_SPOOLED:
                    self._flush(spool)
                    spool.clear()
            self._flush(spool)
        self._forget_frequencies()

    def _forget_frequencies(self) -> None:
        self.total = self._catalogue.tally()[0]
        self._frequencies = {}

    def _flush(self, spool: Spool | None = None) -> None:
        while self._write(spool):
            pass

    def _write(self, spool: Spool | None = None) -> int:
        """Give the back end some of the pending sources, and return how many."""
        pending = self._catalogue.pending(_SOURCES_PER_WRITE)
        documents = [
            self._document(source, spool)
            for source in pending
            if source.texts and source.checksum != source.indexed
        ]
        removed = [source.digest for source in pending if not source.texts]
        if documents or removed:
            self._postings.write(documents, removed)
        self._catalogue.settle(pending)
        return len(pending)

    def _document(self, source: Pending, spool: Spool | None) -> Document:
        twins = [
            (spool and spool.get(source.digest, checksum)) or to_document(self.profile(unit))
            for checksum, unit in source.texts.items()
        ]
        return merge_twins(twins, source.digest, source.checksum)

    def _report(self) -> None:
        """Tell the run what was left out or was not UTF-8, whenever the files were read."""
        counts = self._listing.counts + self._catalogue.counts()
        named = Counter({name.replace("_", "_corpus_", 1): n for name, n in sorted(counts.items())})
        self._context.counts -= self._reported
        self._context.counts += named
        self._reported = named
        self.indexed_languages = set()
        for path, file in sorted(self._catalogue.files().items()):
            if file.reading and file.reading.language:
                self.indexed_languages.add(file.reading.language)
                note_encoding(self._context, self.file(path), file.reading.encoding)
        if left_out := self._listing.left_out:
            warning = (
                f"To be quick, the {len(left_out)} largest installed packages were not searched: "
                f"{', '.join(left_out)}. Set study.corpus to search any folder whole."
            )
            if warning not in self._context.warnings:
                self._context.warnings.append(warning)
        if not self.total:
            raise self._empty_corpus(counts)

    def _empty_corpus(self, counts: Counter[str]) -> ConfigError:
        reasons = "".join(f", {name}: {count}" for name, count in sorted(counts.items()))
        return ConfigError(
            f"study.corpus={self.corpus.path} has no {self.kind} of {self.min_tokens} tokens or "
            f"more{reasons}. Name a folder with source in {', '.join(self.corpus.languages)}."
        )
