"""The variant `names`: a task's function and its parameters get names that say nothing."""

import re
from collections.abc import Sequence
from dataclasses import fields, replace

from codelantern.components.code.transform.names import Words, first_free, word_names
from codelantern.components.code.transform.parts import can_transform, transformations
from codelantern.components.code.transform.pipeline import Pipeline
from codelantern.components.code.transform.source import Edit, Source, Tally
from codelantern.components.contamination.variants.editing import edit_shown, replacing
from codelantern.components.data.problem import Problem
from codelantern.components.data.problem.benchmarks import cruxeval
from codelantern.components.sandbox.running import Runner
from codelantern.context import Context
from codelantern.registry import register


@register("variant", "names")
class OtherNames:
    """Rename the function, and the parameters that the statement does not mention."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def rewrite(self, problems: Sequence[Problem], runner: Runner) -> list[Problem]:
        return [self._renamed(problem) for problem in problems]

    def _renamed(self, problem: Problem) -> Problem:
        if task := cruxeval.task_of(problem):
            return self._with_other_variables(problem, task)
        if not problem.entry_point.isidentifier():
            return problem
        return self._with_other_function(self._with_other_parameters(problem))

    def _source(self, problem: Problem) -> Source:
        return Source(
            text=problem.solution,
            language=problem.language,
            seed=f"{self._context.seed}:{problem.id}",
            reserved=frozenset(re.findall(r"\w+", f"{problem.statement} {problem.tests}")),
            callers=problem.tests,
        )

    def _with_other_variables(self, problem: Problem, task: cruxeval.Task) -> Problem:
        """Rename all the variables of the function that CRUXEval shows. It is always called `f`."""
        source = replace(self._source(problem), text=task.code, callers=f"f({task.input})")
        [renamed] = Pipeline(self._context, operators=("rename",)).apply([source])
        return cruxeval.with_task(problem, task._replace(code=renamed.source.text), self._context)

    def _with_other_parameters(self, problem: Problem) -> Problem:
        if not (problem.stub and problem.solution.startswith(problem.stub)):
            return problem
        source = self._source(problem)
        if not can_transform(source.language):
            return problem
        rules = transformations(source.language)
        if not rules.parses(source.text):
            return problem
        variables = rules.find_variables(source, Tally())
        proposals = Words().propose([(source, variable) for variable in variables])
        stub = replace(source, text=problem.stub)
        used: set[str] = set()
        edits = []
        for variable, proposed in zip(variables, proposals, strict=True):
            in_stub = sum(use.end <= len(stub.data) for use in variable.uses)
            mentions = re.findall(rf"\b{variable.name}\b", f"{problem.statement} {problem.stub}")
            if 0 < in_stub == len(mentions):
                name, _ = first_free(proposed, source, used)
                used.add(name)
                edits += [Edit(*use, (name,)) for use in variable.uses]
        new_stub = stub.edited(edit for edit in edits if edit.end <= len(stub.data)).text
        # HumanEvalPack's prompt also has the signature on its own.
        signature = re.compile(rf"\b{problem.entry_point} ?\(.*\)")
        passages = {problem.stub.strip(): new_stub.strip()}
        if (old := signature.search(problem.stub)) and (new := signature.search(new_stub)):
            passages[old[0]] = new[0]
        shown = edit_shown(problem, replacing(passages))
        return replace(shown, solution=source.edited(edits).text)

    def _with_other_function(self, problem: Problem) -> Problem:
        source = self._source(problem)
        old = problem.entry_point
        names = (name for name in word_names(source, "", old) if "_" in name)
        new, _ = first_free(names, source, set())
        if re.fullmatch(r"[A-Za-z][a-z]*", old):
            # A plain word such as `add` is also prose, a method and a value in a test.
            before = r'(?<=def )|(?<=check\()|(?<=candidate\()|(?<="entry_point": ")'
            pattern = rf"(?:{before}){old}\b|(?<![\w.]){old}(?=\()|(?<=assert ){old}(?= \()"
        else:
            pattern = rf"\b{old}\b"

        def rename(text: str) -> str:
            return re.sub(pattern, new, text)

        # EvalPlus's harness holds the function's name and the reference solution.
        held = {
            field.name: getattr(problem.harness, field.name) for field in fields(problem.harness)
        }
        texts = {name: rename(value) for name, value in held.items() if isinstance(value, str)}
        return replace(
            edit_shown(problem, rename),
            entry_point=new,
            tests=rename(problem.tests),
            solution=rename(problem.solution),
            harness=replace(problem.harness, **texts),
        )
