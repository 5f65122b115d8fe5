"""A task as one text: its statement, its solution and its tests, in the order of a published file.

Signals ask about this text, and not about the prompt, since a leak seldom looks like a prompt.
"""

from dataclasses import dataclass

from codelantern.components.code.languages import Language, languages
from codelantern.components.contamination.control_tasks import bare_tests
from codelantern.components.data.problem import Problem

PARTS = ("statement", "solution", "tests")
#: Some benchmarks have megabytes of tests. The first few say as much.
MOST_TEST_CHARACTERS = 800


@dataclass(frozen=True)
class Document:
    """A task's text, and where each of its parts lies."""

    problem: Problem
    text: str
    #: The start and the end of each of `PARTS` that the task has.
    spans: dict[str, tuple[int, int]]
    #: Whether some of its tests were left out.
    is_truncated: bool

    @property
    def language(self) -> Language:
        return languages()[self.problem.language]

    def part(self, name: str) -> str:
        """Return the text of one of `PARTS`, or "" if the task lacks it."""
        start, end = self.spans.get(name, (0, 0))
        return self.text[start:end]


def document_of(problem: Problem) -> Document:
    """Return a task's document. A stub belongs to the statement, and not to the solution."""
    stub = problem.stub.strip()
    solution = problem.solution.strip()
    if solution.startswith(stub):
        solution = solution.removeprefix(stub)
    elif solution:
        solution = "\n" + solution
    statement = "\n".join(filter(None, (problem.statement.strip(), stub)))
    tests = bare_tests(problem) or "\n".join(map("\n".join, problem.stdio))
    tests = tests.strip()
    kept = tests
    if len(tests) > MOST_TEST_CHARACTERS:
        kept = tests[:MOST_TEST_CHARACTERS].rsplit("\n", 1)[0]

    text = ""
    spans = {}
    separators = ("", "" if stub else "\n", "\n\n")
    for name, separator, part in zip(PARTS, separators, (statement, solution, kept), strict=True):
        if part:
            text += separator + part
            spans[name] = (len(text) - len(part), len(text))
    return Document(problem, text, spans, kept != tests)
