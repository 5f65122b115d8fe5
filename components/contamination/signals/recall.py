"""Masked recall, as in TraWiC: can the model restore what no skill could predict?

The masked pieces are arbitrary choices of the task's author: the inputs of tests and examples, and
names. An expected output is not masked, since a model that understands the task can work it out.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, ClassVar

from pydantic import Field

from codelantern.components.audit.measure import (
    AllOccurrences,
    EditMatcher,
    FilledGap,
    Gap,
    GapPrompt,
    Measurement,
    sample_of,
)
from codelantern.components.code.elements import NAME_KINDS, Element, find_elements
from codelantern.components.code.tokens import tokenise
from codelantern.components.contamination.document import Document
from codelantern.components.contamination.signals import Calls, Reading, Subject, Task
from codelantern.components.models.backend import Style, abilities
from codelantern.components.models.hf.backend import HuggingFace
from codelantern.context import Context
from codelantern.findings import Cell, Code, Table
from codelantern.registry import register

Count = Annotated[int, Field(ge=0)]
#: Anything shorter is guessed too often to be evidence.
_SHORTEST = 3
_CALL = re.compile(r"\w\(")


@register("signal", "recall")
@dataclass(frozen=True)
class MaskedRecall:
    """Recall of a task's masked test literals, examples and names. It needs only text."""

    needs_scores: ClassVar[bool] = False

    #: The most gaps of each kind in a task. Each is one short call.
    literals: Count = 3
    examples: Count = 2
    names: Count = 2
    #: The longest answer.
    max_tokens: Annotated[int, Field(ge=1)] = 24

    def lacks(self, subject: Subject) -> str:
        return ""

    def calls(self, documents: Sequence[Document], subject: Subject, context: Context) -> Calls:
        measurement = self._measurement(subject, context)
        style = measurement.prompt.style
        gaps = [list(self._gaps(document, style, context)) for document in documents]
        return measurement.work([], gaps)

    def read(self, tasks: Sequence[Task], subject: Subject, context: Context) -> list[Reading]:
        measurement = self._measurement(subject, context)
        documents = [task.document for task in tasks]
        kinds = [self._gaps(document, measurement.prompt.style, context) for document in documents]
        samples = [sample_of(each.problem.id, each.text, None, context) for each in documents]
        evidence = measurement.measure(samples, [list(gaps) for gaps in kinds])
        return [_reading(each.filled, gaps) for each, gaps in zip(evidence, kinds, strict=True)]

    def _measurement(self, subject: Subject, context: Context) -> Measurement:
        style = abilities(subject.model).style
        # A text is best recalled as it was read, and a local chat model can continue one.
        if style == "cloze" and isinstance(subject.model, HuggingFace):
            style = "left_to_right"
        return Measurement(
            subject.model,
            AllOccurrences(context),
            EditMatcher(),
            context,
            prompt=GapPrompt(style, self.max_tokens),
            likelihoods=False,
        )

    def _gaps(self, document: Document, style: Style, context: Context) -> dict[Gap, str]:
        """Return a task's gaps, each with the name of the value that it counts towards."""
        wanted = (
            ("recall_examples", "statement", _arguments(document, "statement"), self.examples),
            ("recall_names", "solution", _names(document, context), self.names),
            ("recall_literals", "tests", _arguments(document, "tests"), self.literals),
        )
        gaps: dict[Gap, str] = {}
        for name, part, elements, most in wanted:
            # Later parts are kept out of view, since tests repeat examples and names.
            text = document.text[: document.spans.get(part, (0, 0))[1]]
            masking = AllOccurrences(context, window=len(text) + 1)
            candidates = (masking.gap(text, element) for element in elements)
            unguessable = (gap for gap in candidates if not _is_given_away(gap, text, style))
            gaps |= dict.fromkeys(islice(unguessable, most), name)
        return gaps


def _arguments(document: Document, part: str) -> Iterator[Element]:
    """Yield, for each line of a part that has one, the arguments of its first call on literals."""
    offset = document.spans.get(part, (0, 0))[0]
    for line in document.part(part).split("\n"):
        if span := _literal_arguments(line):
            start = offset + span[0]
            number = document.text.count("\n", 0, start) + 1
            yield Element("arguments", line[span[0] : span[1]], start, number)
        offset += len(line) + 1


def _literal_arguments(line: str) -> tuple[int, int] | None:
    """Return the span inside the brackets of the innermost call around a line's first literal."""
    if not _CALL.search(line):
        return None
    #: Where each open bracket's content starts, and whether the bracket is that of a call.
    brackets: list[tuple[int, bool]] = []
    chosen = 0
    end = 0
    for token in tokenise(line, None):
        start = line.index(token.text, end)
        end = start + len(token.text)
        if token.kind == "(":
            brackets.append((end, start > 0 and bool(_CALL.match(line, start - 1))))
        elif token.kind == ")" and brackets and brackets.pop()[0] == chosen:
            return chosen, start
        elif token.kind in ("number", "string") and not chosen:
            chosen = next((inside for inside, is_call in reversed(brackets) if is_call), 0)
    return None


def _names(document: Document, context: Context) -> list[Element]:
    """Return the names that the solution declares, the longest first."""
    start, end = document.spans.get("solution", (0, 0))
    solution = document.problem.solution.strip()
    # The solution ends the same way in the document, where its stub is part of the statement.
    shift = end - len(solution)
    with context.scope(failures_only=True) as scoped:
        elements = find_elements(solution, document.language, scoped.counts)
    first: dict[str, Element] = {}
    for element in elements:
        if element.kind in NAME_KINDS and element.start + shift >= start:
            placed = Element(element.kind, element.text, element.start + shift, element.line)
            first.setdefault(element.text, placed)
    return sorted(first.values(), key=lambda element: -len(element.text))


def _is_given_away(gap: Gap, text: str, style: Style) -> bool:
    """Return whether a gap's answer is too short to count, or can be copied from its context."""
    answer = gap.element.text.strip()
    if len(answer) < _SHORTEST:
        return True
    if gap.element.kind in NAME_KINDS:
        return bool(re.search(rf"\b{re.escape(answer)}\b", text[: gap.element.start]))
    in_view = gap.prefix if style == "left_to_right" else f"{gap.prefix}\n{gap.suffix}"
    return "".join(answer.split()) in "".join(in_view.split())


def _reading(filled: Sequence[FilledGap], kinds: dict[Gap, str]) -> Reading:
    """Return how much of each kind of gap was restored. A longer gap weighs more."""
    values = {}
    for name in dict.fromkeys(kinds[fill.gap] for fill in filled):
        of_kind = [fill for fill in filled if kinds[fill.gap] == name]
        restored = sum(len(fill.gap.element.text) * fill.match.similarity for fill in of_kind)
        values[name] = restored / 100 / sum(len(fill.gap.element.text) for fill in of_kind)
    rows: list[list[Cell]] = [
        [
            Code.around(fill.gap.prefix, fill.gap.element.text, fill.gap.suffix),
            Code("", fill.answer[:200]) if fill.match.hit else Code(fill.answer[:200]),
            f"{fill.match.similarity:.0f}%",
        ]
        for fill in filled
    ]
    table = Table("", ["Masked in the task", "The model's answer", "Alike"], rows)
    return Reading(values, exhibits=[table] if rows else [])
