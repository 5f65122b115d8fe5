"""The variant `input`: a task of CRUXEval asks about the same function on another input."""

from collections.abc import Sequence
from itertools import islice
from random import Random

from codelantern.components.contamination.variants.calls import Question, evaluate, example_rules
from codelantern.components.data.problem import Problem
from codelantern.components.data.problem.benchmarks import cruxeval
from codelantern.components.sandbox.running import Runner
from codelantern.context import Context
from codelantern.registry import register

#: Of each sort: close to the published input, and then loosely like it.
_CANDIDATES = 8


@register("variant", "input")
class NewInput:
    """Ask CRUXEval's question for a new input, on which the published answer is wrong."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def rewrite(self, problems: Sequence[Problem], runner: Runner) -> list[Problem]:
        asked = [(problem, task) for problem in problems if (task := cruxeval.task_of(problem))]
        questions = [self._question(problem, task) for problem, task in asked]
        rewritten = {}
        for (problem, task), results in zip(asked, evaluate(questions, runner), strict=True):
            published = results.get(f"f({task.input})")
            for call, output in results.items():
                if published and output != published:
                    changed = task._replace(input=call[2:-1], output=output)
                    rewritten[problem.id] = cruxeval.with_task(problem, changed, self._context)
                    break
        return [rewritten.get(problem.id, problem) for problem in problems]

    def _question(self, problem: Problem, task: cruxeval.Task) -> Question:
        """Ask for the published call too, so that its result is written as the others are."""
        rules = example_rules(problem.language)
        assert rules
        random = Random(repr((self._context.seed, problem.id)))
        calls = [f"f({task.input})"]
        for loosely in (False, True):
            calls += islice(rules.similar_calls(calls[0], task.code, random, loosely), _CANDIDATES)
        return Question(problem.language, task.code, list(dict.fromkeys(calls)))
