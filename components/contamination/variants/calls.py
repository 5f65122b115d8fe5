"""Ask a reference solution what it gives for other inputs, through the language's `examples`."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple, Protocol

from codelantern.components.code.languages import Part, languages
from codelantern.components.sandbox.programs import Program
from codelantern.components.sandbox.running import Runner


class Examples(Protocol):
    """A language's module `examples`."""

    def find_examples(self, text: str, entry_point: str) -> list[tuple[str, str, str, str]]:
        """Return each example's call, the text up to its result, the result, and what follows."""

    def kind_of_value(self, text: str) -> tuple[str, bool] | None:
        """Return a literal's type and truth, or None if the text is no literal."""

    def similar_calls(
        self, call: str, solution: str, random: Random, loosely: bool = False
    ) -> Iterator[str]:
        """Yield calls without end that are written like this one, with other literals."""

    def evaluation(self, solution: str, calls: Sequence[str]) -> tuple[str, str]:
        """Return a program and tests that keep the result of each call."""

    def read_results(self, kept: str) -> list[str]:
        """Return each call's result as code, or "" if it raised."""

    def without_remarks(self, tests: str) -> str:
        """Return tests without comments, metadata, messages, and asserts that cannot fail."""


EXAMPLES = Part[Examples]("examples", "rules for examples")


class Question(NamedTuple):
    """Calls to evaluate on a program."""

    language: str
    solution: str
    calls: Sequence[str]


def example_rules(language: str) -> Examples | None:
    """Return a language's rules for examples, if it has them."""
    known = languages()[language]
    return known.part(EXAMPLES) if known.has(EXAMPLES) else None


def evaluate(questions: Sequence[Question], runner: Runner) -> list[dict[str, str]]:
    """Return for each question the calls that gave a literal, with that literal."""
    rules = [languages()[question.language].part(EXAMPLES) for question in questions]
    programs = []
    for question, rule in zip(questions, rules, strict=True):
        solution, tests = rule.evaluation(question.solution, question.calls)
        programs.append(Program(solution=solution, tests=tests, language=question.language))
    return [
        {
            call: result
            for call, result in zip(question.calls, rule.read_results(run.data), strict=False)
            if rule.kind_of_value(result)
        }
        for question, rule, run in zip(questions, rules, runner.run(programs), strict=True)
    ]
