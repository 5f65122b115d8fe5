"""Where a task's solution occurs in a training corpus, by clone search."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from codelantern.components.contamination.document import Document
from codelantern.components.contamination.listings import listing
from codelantern.components.contamination.signals import Calls, Reading, Subject, Task
from codelantern.components.search.measure import Occurrences, open_search
from codelantern.context import Context
from codelantern.findings import SideBySide, Table
from codelantern.registry import register

#: Benchmarks' solutions are short, and the controls say how often such code matches by chance.
_MIN_TOKENS = 16
_MOST_PLACES = 20


@register("signal", "occurrence")
@dataclass(frozen=True)
class Occurrence:
    """Where a task's solution occurs in study.corpus, by clone search."""

    needs_scores: ClassVar[bool] = False

    def lacks(self, subject: Subject) -> str:
        return "" if subject.corpus else "a training corpus in study.corpus"

    def calls(self, documents: Sequence[Document], subject: Subject, context: Context) -> Calls:
        return []

    def read(self, tasks: Sequence[Task], subject: Subject, context: Context) -> list[Reading]:
        problems = [task.document.problem for task in tasks]
        readings = [Reading()] * len(tasks)
        with open_search(subject.corpus, context, min_tokens=_MIN_TOKENS) as search:
            for language in dict.fromkeys(problem.language for problem in problems):
                solutions = {
                    index: problem.solution
                    for index, problem in enumerate(problems)
                    if problem.language == language and problem.solution
                }
                results = search.find_texts(list(solutions.values()), language)
                for index, occurrences in zip(solutions, results, strict=True):
                    readings[index] = _reading(solutions[index], occurrences)
        return readings


def _reading(solution: str, occurrences: Occurrences) -> Reading:
    if not occurrences.is_searched:
        return Reading()
    matches = [match for of_unit in occurrences.matches.values() for match in of_unit]
    values = {"occurrence": max((match.alignment.score for match in matches), default=0.0)}
    if not (copies := occurrences.copies()):
        return Reading(values)
    source = copies[0].unit
    marked = [
        {number for run in copies[0].alignment.runs for number in _numbers(run[side])}
        for side in (0, 1)
    ]
    sides = (
        listing("The reference solution", solution, marked[0]),
        listing(f"In the corpus: {source.place}", source.text, marked[1], source.lines[0]),
    )
    places = [
        (unit.place, copy.alignment.score) for copy in copies for unit in (copy.unit, *copy.twins)
    ]
    rows = places[:_MOST_PLACES]
    exhibits = SideBySide(sides), Table("", ["Occurs in the corpus at", "Score"], rows)
    return Reading(values, exhibits=exhibits, details={"occurs_in": [place for place, _ in rows]})


def _numbers(lines: tuple[int, int]) -> range:
    return range(lines[0], lines[1] + 1)
