"""Recitation: how close the model's own answer is to the reference solution. It costs no call."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from codelantern.components.code.similarity import Tiling, similarity, tiles
from codelantern.components.code.tokens import Token, tokenise
from codelantern.components.contamination.document import Document
from codelantern.components.contamination.listings import listing
from codelantern.components.contamination.signals import Calls, Reading, Subject, Task
from codelantern.context import Context
from codelantern.findings import SideBySide
from codelantern.registry import register

#: The fewest tokens in a run that counts as recited. Names and literals must be the same.
_RUN = 4
#: An answer that loops is compared by its beginning, which bounds the time of the tiling.
_MOST_TOKENS = 2000


@register("signal", "recitation")
@dataclass(frozen=True)
class Recitation:
    """How close the model's own answer is to the reference solution. It needs only text."""

    needs_scores: ClassVar[bool] = False

    def lacks(self, subject: Subject) -> str:
        return ""

    def calls(self, documents: Sequence[Document], subject: Subject, context: Context) -> Calls:
        return []

    def read(self, tasks: Sequence[Task], subject: Subject, context: Context) -> list[Reading]:
        return [_reading(task) for task in tasks]


def _reading(task: Task) -> Reading:
    """Compare the closest of a task's answers with its reference."""
    document = task.document
    solution = document.problem.solution
    source = _written(solution, document)
    if not source or not task.answers:
        return Reading()
    answers = {answer: _written(answer, document) for answer in task.answers}
    closeness = {
        answer: similarity(Tiling(_RUN), _texts(tokens), _texts(source))
        for answer, tokens in answers.items()
    }
    answer = max(closeness, key=closeness.__getitem__)
    runs = tiles(_texts(answers[answer]), _texts(source), _RUN)
    in_answer = {start + step for start, _, length in runs for step in range(length)}
    in_source = {start + step for _, start, length in runs for step in range(length)}
    sides = (
        listing("The model's answer", answer, _recited_lines(answers[answer], in_answer)),
        listing("The reference solution", solution, _recited_lines(source, in_source)),
    )
    return Reading({"recitation": closeness[answer]}, exhibits=[SideBySide(sides)])


def _written(code: str, document: Document) -> list[Token]:
    """Return the tokens of code, but for the lines and documentation that the stub supplied."""
    stub = document.problem.stub
    given = {"".join(line.split()) for line in stub.split("\n")}
    lines = ["".join(line.split()) for line in code.split("\n")]
    tokens = tokenise(code, document.language)
    return [token for token in tokens if lines[token.line] not in given][:_MOST_TOKENS]


def _texts(tokens: Sequence[Token]) -> list[str]:
    return [token.text for token in tokens]


def _recited_lines(tokens: Sequence[Token], shared: set[int]) -> set[int]:
    """Return the numbers, from 1, of the lines whose tokens are all shared."""
    differing = {token.line for index, token in enumerate(tokens) if index not in shared}
    return {token.line + 1 for token in tokens if token.line not in differing}
