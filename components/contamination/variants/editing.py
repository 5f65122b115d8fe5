"""Change a task's text in all the places that show it: its fields, and its benchmark's prompts."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from codelantern.components.data.problem import Problem

Edit = Callable[[str], str]


def edit_shown(problem: Problem, edit: Edit) -> Problem:
    """Edit what a model is shown of a task, and the stub where the solution starts with it.

    The solved tasks that a prompt shows before this one stay as they are.
    """

    def edit_prompt(prompt: str) -> str:
        start = max(0, prompt.rfind(problem.statement.strip())) if problem.statement.strip() else 0
        return prompt[:start] + edit(prompt[start:])

    stub = edit(problem.stub)
    solution = problem.solution
    if solution.startswith(problem.stub):
        solution = stub + solution.removeprefix(problem.stub)
    return replace(
        problem,
        statement=edit(problem.statement),
        stub=stub,
        examples=edit(problem.examples),
        solution=solution,
        prompt=replace(
            problem.prompt,
            chat=edit_prompt(problem.prompt.chat),
            base=edit_prompt(problem.prompt.base),
        ),
    )


def replacing(passages: Mapping[str, str]) -> Edit:
    """Return an edit that replaces whole passages, all at once and however they are indented.

    A passage and its replacement have the same number of lines.
    """
    ordered = sorted(filter(None, passages), key=len, reverse=True)
    if not ordered:
        return lambda text: text
    line_break = r"\s*\n[ \t]*"
    patterns = (line_break.join(map(re.escape, re.split(line_break, old))) for old in ordered)
    pattern = re.compile(r"(?<!\w)(?:{})(?!\w)".format("|".join(f"({one})" for one in patterns)))

    def replacement(match: re.Match[str]) -> str:
        lines = re.split(line_break, passages[ordered[(match.lastindex or 1) - 1]])
        breaks = [*re.findall(line_break, match[0]), ""]
        return "".join(line + end for line, end in zip(lines, breaks, strict=True))

    return lambda text: pattern.sub(replacement, text)
