"""Control tasks: those that ship for HumanEval and MBPP, or the user's, posed as the benchmark is.

A control that is asked for in other words than the benchmark's tasks would differ from them for a
reason that has nothing to do with training data.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from codelantern.components.contamination.variants.calls import example_rules
from codelantern.components.data import embedded
from codelantern.components.data.problem import Harness, Problem, Prompt
from codelantern.components.data.problem.benchmarks import cruxeval
from codelantern.components.data.problem.reader import ProblemFile
from codelantern.context import Context
from codelantern.registry import register

FOLDER = embedded.FOLDER / "controls"
#: For each file, how the ids of its benchmark's tasks look, and how their statements start.
_SHIPPED = {
    "humaneval.yaml": (r"(?:HumanEval|Python)/\d+", r"\Z"),
    "mbpp.yaml": (r"(?i:mbpp[/_])?\d{1,3}", r"Write a (?:python )?function"),
}
#: A benchmark's words are learned from this many of its tasks.
_TASKS_TO_LEARN_FROM = 30
#: Stands before and after the name of a part of a task, in a prompt that lacks that part.
_MARK = "\0"


@register("data", "mbpp_controls")
@dataclass
class MbppControls:
    """Short model-written tasks in MBPP's style, which ship as its controls."""

    context: Context

    def problems(self) -> list[Problem]:
        return ProblemFile(self.context, FOLDER / "mbpp.yaml").problems()


def shipped_controls(benchmark: Sequence[Problem], context: Context) -> list[Problem]:
    """Return the controls that ship for a form of HumanEval or MBPP, or none for other tasks."""
    for name, (ids, opening) in _SHIPPED.items():
        alike = sum(
            bool(re.fullmatch(ids, problem.id) and re.match(opening, problem.statement))
            for problem in benchmark
        )
        if alike > len(benchmark) / 2:
            controls = read_controls(FOLDER / name, benchmark, context)
            return [control for control in controls if control.language == benchmark[0].language]
    return []


def read_controls(path: Path, benchmark: Sequence[Problem], context: Context) -> list[Problem]:
    """Return a file's problems, with the benchmark's prompt, solved examples and stop texts."""
    if cruxeval.task_of(benchmark[0]):
        return _as_cruxeval(ProblemFile(replace(context, warnings=[]), path), benchmark[0], context)
    controls = ProblemFile(context, path).problems()
    sample = benchmark[:_TASKS_TO_LEARN_FROM]
    templates = Counter(map(_template, sample))
    # What only one task's prompt says is left over from that task.
    usual = [
        template for template, count in templates.most_common() if count > 1 or len(sample) == 1
    ]
    harnesses = {problem.harness for problem in sample}
    posed = []
    for control in controls:
        prompts = (_filled(template, control) for template in usual)
        prompt = next(filter(None, prompts), None)
        context.counts["skipped_prompt_of_benchmark"] += not (prompt or control.prompt.chat)
        # One that all tasks share holds nothing of a task, such as HumanEvalPack's imports.
        is_shared = len(harnesses) == 1 < len(sample) and control.harness == Harness()
        harness = sample[0].harness if is_shared else control.harness
        posed.append(replace(control, prompt=prompt or control.prompt, harness=harness))
    return posed


def bare_tests(problem: Problem) -> str:
    """Return a task's tests without the remarks that its benchmark repeats in many of them.

    Those are likely to any model that has seen one task, and tell a benchmark from its controls.
    """
    tests = problem.harness.plain_tests(problem)
    rules = example_rules(problem.language)
    return rules.without_remarks(tests) if rules else tests


def _as_cruxeval(file: ProblemFile, like: Problem, context: Context) -> list[Problem]:
    """Ask the benchmark's question, since one file holds both of CRUXEval's."""
    return [
        cruxeval.with_task(replace(like, id=control.id), task, context)
        if (task := cruxeval.task_of(control))
        else control
        for control in file.problems()
    ]


def _parts(problem: Problem) -> dict[str, str]:
    """Return the texts of a task that a prompt may show. One that holds another comes first."""
    name = re.escape(problem.entry_point)
    heading = re.search(rf"\b({name} ?\(.*):\s*(?:(\"{{3}}|'{{3}})((?s:.*?))\2)?", problem.stub)
    docstring = (heading[3] or "") if heading else ""
    return {
        "stub": problem.stub.strip(),
        "statement": problem.statement.strip(),
        "tests": problem.harness.plain_tests(problem).strip(),
        "examples": problem.examples.strip(),
        "docstring": "\n".join(filter(None, map(str.strip, docstring.split("\n")))),
        "signature": heading[1] if heading else "",
    }


def _template(problem: Problem) -> Prompt:
    """Return a task's prompt with a mark in place of each of its parts."""

    def marked(text: str) -> str:
        for name, part in _parts(problem).items():
            before, shown, after = text.rpartition(part) if part else ("", "", "")
            if shown:
                text = f"{before}{_MARK}{name}{_MARK}{after}"
        return text

    prompt = problem.prompt
    return replace(prompt, chat=marked(prompt.chat), base=marked(prompt.base))


def _filled(template: Prompt, problem: Problem) -> Prompt | None:
    """Return a template's prompt for a task, or None if it does not fit that task."""
    parts = _parts(problem)
    texts = []
    for text in (template.chat, template.base):
        pieces = text.split(_MARK)
        shown = set(pieces[1::2])
        needed = {name for name in ("stub", "statement") if parts[name]}
        if text and not (needed <= shown and all(parts[name] for name in shown)):
            return None
        pieces[1::2] = [parts[name] for name in pieces[1::2]]
        texts.append("".join(pieces))
    return replace(template, chat=texts[0], base=texts[1])
