"""The `rename` operator: each variable that is safe to rename gets a name that its code lacks."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from codelantern.components.code.transform.names import Names, first_free, word_names
from codelantern.components.code.transform.parts import transformations
from codelantern.components.code.transform.source import APPLIED, Edit, Source, Tally, Variable
from codelantern.context import Context
from codelantern.registry import register


class _Analysis(NamedTuple):
    source: Source
    renamable: list[Variable]
    #: The other variables, by the reason to leave them alone.
    left_alone: Tally


@register("operator", "rename")
class Rename:
    """Give local variables and parameters new names."""

    def __init__(self, context: Context, names: Names) -> None:
        self._counts = context.counts
        self._names = names
        self._prepared: dict[int, _Analysis] = {}

    def analyse(self, source: Source) -> None:
        """Find a source's variables ahead of `prepare`, as when it has just been parsed."""
        # `rewrite` meets the same error, and the pipeline counts it.
        with suppress(Exception):
            self._prepared[id(source)] = _analyse(source)

    def prepare(self, sources: Sequence[Source]) -> None:
        """Fill each source's `chosen` table, with one request for all the names."""
        for source in sources:
            if id(source) not in self._prepared:
                self.analyse(source)
        wanted = filter(self._prepared.__contains__, map(id, sources))
        self._prepared = {key: self._prepared[key] for key in wanted}
        self._choose_names(
            [
                (analysis.source, variable)
                for analysis in self._prepared.values()
                for variable in analysis.renamable
            ]
        )

    def rewrite(self, source: Source, tally: Tally) -> Source:
        prepared = self._prepared.pop(id(source), None)
        _, renamable, left_alone = prepared or _analyse(source)
        self._choose_names([(source, variable) for variable in renamable])
        tally.update(left_alone)
        tally[APPLIED] += len(renamable)
        return source.edited(
            Edit(*use, (source.chosen[variable.owner, variable.name],))
            for variable in renamable
            for use in variable.uses
        )

    def _choose_names(self, variables: list[tuple[Source, Variable]]) -> None:
        """Add a name to `chosen` for each variable that has none there yet."""
        # Sorted, so that a bug and its fix get the same names whichever of them comes first.
        ordered = sorted(variables, key=lambda pair: (pair[1].owner, pair[1].name, pair[0].text))
        unnamed: dict[tuple[int, str, str], tuple[Source, Variable]] = {}
        for source, variable in ordered:
            if (variable.owner, variable.name) not in source.chosen:
                key = (id(source.chosen), variable.owner, variable.name)
                unnamed.setdefault(key, (source, variable))
        if not unnamed:
            return
        proposals = self._names.propose(list(unnamed.values()))
        used: dict[tuple[int, str], set[str]] = {}
        for (source, variable), proposed in zip(unnamed.values(), proposals, strict=True):
            function = (id(source.chosen), variable.owner)
            if function not in used:
                chosen = source.chosen.items()
                used[function] = {new for (owner, _), new in chosen if owner == variable.owner}
            name, refusal = first_free(proposed, source, used[function])
            if not name:
                self._counts[f"skipped_name_{refusal}"] += 1
                fallback = word_names(source, variable.owner, variable.name)
                name, _ = first_free(fallback, source, used[function])
            source.chosen[variable.owner, variable.name] = name
            used[function].add(name)


def _analyse(source: Source) -> _Analysis:
    left_alone = Tally()
    renamable = transformations(source.language).find_variables(source, left_alone)
    return _Analysis(source, renamable, left_alone)
