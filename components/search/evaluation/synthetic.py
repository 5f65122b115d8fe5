"""Makes synthetic clones of a sample of the indexed functions, in several variants."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from codelantern.components.code.mutation.clones import CloneMaker
from codelantern.components.code.transform.pipeline import Transform
from codelantern.components.code.transform.source import APPLIED, Source
from codelantern.components.search.evaluation.splits import assign_splits
from codelantern.components.search.library import Library
from codelantern.components.search.unit import Unit
from codelantern.context import Context


class Clone(NamedTuple):
    """A synthetic clone of an indexed function."""

    #: Its type, and how it was made, as `type2_all`.
    variant: str
    unit: Unit
    source: Unit
    #: The source's digest in the library.
    digest: str


def make_clones(
    library: Library,
    split: str,
    count: int,
    edits: Sequence[float],
    transform: Transform,
    context: Context,
) -> list[Clone]:
    """Return each variant of `count` sources in a split. A file's functions share their split."""
    paths = {digest: unit.path for digest, unit in library.sources()}
    splits = assign_splits(paths.values(), context)
    digests = [digest for digest, path in paths.items() if splits[path] == split]
    functions = []
    # By language: statements to insert into other files' functions, each with its own file.
    statements = defaultdict[str, list[tuple[str, str]]](list)
    for digest in context.random("sources").sample(digests, min(count, len(digests))):
        unit = library.units(digest)[0]
        try:
            maker = _maker(unit, library)
        except SyntaxError:
            context.counts["skipped_source_syntax_error"] += 1
            continue
        functions.append((digest, unit))  # not the maker, whose syntax tree is large
        statements[unit.language] += [(unit.path, text) for text in maker.simple_statements()]
    clones = []
    for digest, unit in context.track("Making clones", functions):
        maker = _maker(unit, library)
        foreign = [text for path, text in statements[unit.language] if path != unit.path]
        for variant, text in _variants(maker, digest, edits, foreign, transform, context):
            if text:
                query = replace(unit, text=text, lines=(1, text.count("\n")))
                clones.append(Clone(variant, query, unit, digest))
            else:
                context.counts[f"skipped_{variant}_not_applicable"] += 1
    return clones


def _maker(unit: Unit, library: Library) -> CloneMaker:
    return CloneMaker(textwrap.dedent(unit.text), library.corpus.languages[unit.language])


def _variants(
    maker: CloneMaker,
    digest: str,
    edits: Sequence[float],
    foreign: Sequence[str],
    transform: Transform,
    context: Context,
) -> Iterator[tuple[str, str]]:
    """Yield each variant's name and text, which is empty if none could be made.

    Each type has the changes of those below it.
    """
    random = context.random("clones", digest)
    language = maker.language

    def reformatted(text: str) -> str:
        try:
            return CloneMaker(text, language).reformatted(random)
        except SyntaxError:
            return text

    yield "type1", maker.reformatted(random)
    renamed = maker.renamed(random)
    yield "type2_local", reformatted(renamed)
    yield "type2_all", reformatted(maker.renamed(random, everything=True))
    [result] = transform.apply([Source(text=renamed, language=language.name, seed=digest)])
    changed = any(tally[APPLIED] for name, tally in result.tallies.items() if name != "rename")
    yield "type3_transform", reformatted(result.source.text) if changed else ""
    for share in edits:
        try:
            edited = CloneMaker(renamed, language).edited(random, share, foreign) if foreign else ""
        except SyntaxError:
            edited = ""
        # Reformatted even if unchanged, since later variants draw from the same generator.
        text = reformatted(edited) if edited else ""
        yield f"type3_edit{round(100 * share)}", "" if edited == renamed else text
