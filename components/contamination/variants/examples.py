"""The variant `examples`: the examples that a task shows are replaced. Its tests stay."""

from collections.abc import Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from codelantern.components.contamination.variants.calls import Question, evaluate, example_rules
from codelantern.components.contamination.variants.editing import edit_shown, replacing
from codelantern.components.data.problem import Problem
from codelantern.components.sandbox.running import Runner
from codelantern.context import Context
from codelantern.registry import register

_CANDIDATES = 8


class _Example(NamedTuple):
    call: str
    gives: str
    result: str
    #: The rest of its line, which may explain the result.
    rest: str
    #: Calls that could take its place.
    candidates: list[str]


@register("variant", "examples")
class OtherExamples:
    """Show examples with other inputs, and the results that the reference solution gives."""

    def __init__(self, context: Context) -> None:
        self._seed = context.seed

    def rewrite(self, problems: Sequence[Problem], runner: Runner) -> list[Problem]:
        examples = {problem.id: self._examples(problem) for problem in problems}
        asked = [problem for problem in problems if examples[problem.id]]
        questions = [_question(problem, examples[problem.id]) for problem in asked]
        rewritten = {
            problem.id: _with_examples(problem, examples[problem.id], results)
            for problem, results in zip(asked, evaluate(questions, runner), strict=True)
        }
        return [rewritten.get(problem.id, problem) for problem in problems]

    def _examples(self, problem: Problem) -> list[_Example]:
        rules = example_rules(problem.language)
        if not rules or not problem.entry_point:
            return []
        # MBPP's prompt shows all of its tests.
        tests = problem.tests if problem.tests.strip() in problem.prompt.chat else ""
        shown = "\n".join([problem.statement, problem.stub, problem.examples, tests])
        examples = []
        for call, *others in dict.fromkeys(rules.find_examples(shown, problem.entry_point)):
            # The seed leaves out the function's name, which another variant may have changed.
            random = Random(repr((self._seed, problem.id, call.removeprefix(problem.entry_point))))
            calls = islice(rules.similar_calls(call, problem.solution, random), _CANDIDATES)
            gives, result, rest = others
            if candidates := [other for other in calls if other not in shown]:
                examples.append(_Example(call, gives, result, rest, candidates))
        return examples


def _question(problem: Problem, examples: Sequence[_Example]) -> Question:
    """Ask for every example's first candidate first, since a call that hangs ends the run."""
    calls = [
        call
        for place in range(_CANDIDATES)
        for example in examples
        for call in example.candidates[place : place + 1]
    ]
    solution = problem.harness.program(problem, problem.solution)
    return Question(problem.language, solution, list(dict.fromkeys(calls)))


def _with_examples(
    problem: Problem, examples: Sequence[_Example], results: dict[str, str]
) -> Problem:
    """Replace each example by one that makes the same point: its result has that type and truth."""
    rules = example_rules(problem.language)
    assert rules
    unused = dict(results)
    passages = {}
    for example in examples:
        wanted = rules.kind_of_value(example.result)
        for call in example.candidates:
            result = unused.get(call, "")
            # In a docstring, a backslash would not stand for itself.
            if rules.kind_of_value(result) == wanted and "\\" not in result:
                old = example.call + example.gives + example.result + example.rest
                ending = example.rest if example.rest in (".", ",") else ""
                passages[old] = call + example.gives + unused.pop(call) + ending
                break
    return edit_shown(problem, replacing(passages))
