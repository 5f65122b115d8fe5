"""The `transform` slot: operators applied one after another.

What comes out parses if what went in did. It depends on the run's seed and the source, and not on
the other sources or their order.
"""

import logging
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Annotated, Any, Literal, Protocol

from codelantern.components.code.parsing import rare_collections
from codelantern.components.code.transform.names import Words
from codelantern.components.code.transform.operators import (
    Batched,
    Boolean,
    DeadCode,
    Loop,
    Operator,
    Switch,
)
from codelantern.components.code.transform.parts import can_transform, transformations
from codelantern.components.code.transform.rename import Rename
from codelantern.components.code.transform.source import APPLIED, Source, Tally
from codelantern.context import Context
from codelantern.errors import ConfigError
from codelantern.marks import Order, kind
from codelantern.registry import register

_StandardRole = Literal["rename", "loop", "switch", "dead_code", "boolean"]
#: The roles of Defects4J-Trans's five operators, in its order.
OPERATORS: tuple[_StandardRole, ...] = ("rename", "loop", "switch", "dead_code", "boolean")
#: The reasons that are an operator's fault: it raised, or what it wrote does not parse.
FAULTS = ("operator_error", "broken_output")
#: Stands for the five built-in operators, where a `Pipeline` is made without a config.
_BUILT_IN: Mapping[str, Operator] = MappingProxyType({})
_log = logging.getLogger("codelantern")


@dataclass(frozen=True)
class Transformed:
    """A source after all the operators, with what each of them did."""

    source: Source
    #: By operator. Empty if the text was skipped.
    tallies: dict[str, Tally]
    #: Why the whole text was left alone: `language` or `syntax_error`.
    skipped: str = ""


@kind("transform")
class Transform(Protocol):
    """Rewrites sources into other code with the same behaviour."""

    #: The names of the operators that are switched on, in order.
    operators: tuple[str, ...]

    def apply(
        self, sources: Sequence[Source], only: Collection[str] | None = None
    ) -> list[Transformed]:
        """Return one result for each source, in order. With `only`, leave out other operators."""


@register("transform", "all")
class Pipeline:
    """Renaming, loops, switches, dead code and double negation, or those in `operators`.

    An operator in any other role, as from `operator@mine=NAME`, always runs. Those come after the
    five, in the order of their roles' names.
    """

    def __init__(
        self,
        context: Context,
        steps: Annotated[Mapping[str, Operator], Order(*OPERATORS)] = _BUILT_IN,
        operators: tuple[_StandardRole, ...] = OPERATORS,
    ) -> None:
        if steps is _BUILT_IN:
            built_in = (Rename(context, Words()), Loop(), Switch(), DeadCode(), Boolean())
            steps = dict(zip(OPERATORS, built_in, strict=True))
        self._steps = {
            role: operator
            for role, operator in steps.items()
            if role in operators or role not in OPERATORS
        }
        if not self._steps:
            raise ConfigError(
                "transform.operators is empty, or names only roles that are null. "
                f"Choose from: {', '.join(OPERATORS)}."
            )
        self._seed = context.seed
        self.operators = tuple(self._steps)

    @staticmethod
    def preflight(settings: dict[str, Any]) -> dict[str, Any]:
        """Sort `operators`, so that a subset is the same run in whatever order it is typed."""
        return {"operators": [role for role in OPERATORS if role in settings["operators"]]}

    @rare_collections()
    def apply(
        self, sources: Sequence[Source], only: Collection[str] | None = None
    ) -> list[Transformed]:
        stages = self._stages(only)
        first = stages[0][0][1] if stages else None
        results = []
        current = {}
        for index, source in enumerate(sources):
            results.append(Transformed(source, {}, _reason_to_skip(source)))
            if not results[index].skipped:
                current[index] = replace(source, seed=f"{self._seed}:{source.seed}")
                if isinstance(first, Rename):
                    first.analyse(current[index])
        for stage in stages:
            if isinstance(leader := stage[0][1], Batched):
                leader.prepare(list(current.values()))
            for index in current:
                tallies = results[index].tallies
                for role, operator in stage:
                    current[index], tallies[role] = _run(role, operator, current[index])
        for index, source in current.items():
            rewritten = replace(source, seed=sources[index].seed)
            results[index] = replace(results[index], source=rewritten)
        return results

    def _stages(self, only: Collection[str] | None) -> list[list[tuple[str, Operator]]]:
        """Cut the steps before each operator that must see all the sources.

        A source goes through a whole stage at once, while its language still has its last tree.
        """
        stages: list[list[tuple[str, Operator]]] = []
        for role, operator in self._steps.items():
            if only is None or role in only:
                if not stages or isinstance(operator, Batched):
                    stages.append([])
                stages[-1].append((role, operator))
        return stages


def together(texts: Sequence[str], language: str, seed: str, callers: str | None) -> list[Source]:
    """Return sources that are transformed alike, such as a bug and its fix.

    No new name is a word of any of them, or of their callers.
    """
    reserved = frozenset(re.findall(r"\w+", "\n".join([*texts, callers or ""])))
    shared = Source(text="", language=language, seed=seed, reserved=reserved, callers=callers)
    return [replace(shared, text=text) for text in texts]


def normal_form(text: str, language: str) -> str | None:
    """Return a text that a program shares with its transformed versions.

    It is None if the program does not parse, or its language has no transformations.
    """
    return transformations(language).normal_form(text) if can_transform(language) else None


def _reason_to_skip(source: Source) -> str:
    if not can_transform(source.language):
        return "language"
    if re.search(r"[\ud800-\udfff]", source.text) or not _parses(source):
        return "syntax_error"
    return ""


def _parses(source: Source) -> bool:
    return transformations(source.language).parses(source.text)


def _run(role: str, operator: Operator, source: Source) -> tuple[Source, Tally]:
    """Run one operator. After a fault, keep its input and count its sites under the fault."""
    tally = Tally()
    try:
        rewritten = operator.rewrite(source, tally)
        tracked_lines = len(rewritten.origins) or source.text.count("\n") + 1
        if rewritten.text.count("\n") + 1 != tracked_lines:
            raise ValueError("Its lines have no origins. Change the text with source.edited.")
        if rewritten.text == source.text or _parses(rewritten):
            return rewritten, +tally
        fault = "broken_output"
        _log.warning("The %s operator wrote code that does not parse for %s.", role, source.seed)
    except ConfigError:
        raise
    except Exception as error:
        fault = "operator_error"
        _log.warning("The %s operator failed on %s: %r", role, source.seed, error)
    tally[fault] += tally.pop(APPLIED, 0) or 1
    return source, +tally
