"""Writes a task as a document of a training corpus. None of them looks like a benchmark's prompt.

A plain copy holds the task word for word, in one of several layouts. A disguise changes the text
itself, in a way that no signal or variant undoes. Both are written for Python.
"""

import json
import re
from collections.abc import Callable
from random import Random
from textwrap import indent

from codelantern.components.code.transform.pipeline import Transform
from codelantern.components.code.transform.source import Source
from codelantern.components.data.problem import Problem

#: A file in a repository, an exercise on a web page, and an answer in a forum.
_LAYOUTS = (
    "{comment}\n\n{solution}\n\n\n{tests}\n",
    "## Exercise {number}\n\n{statement}\n\n```python\n{solution}\n```\n\nChecks:\n\n{tests}\n",
    "Q: {statement}\n\nA: This works for me.\n\n{solution}\n\nI tried it with\n\n{tests}\n",
)
_EQUALITY = re.compile(r"^assert (.+?) ?== ?(.+)$", re.MULTILINE)


def plain_copy(problem: Problem, random: Random) -> str:
    """Return the statement, solution and tests as they are, in a layout drawn at random."""
    statement = problem.statement.strip()
    return random.choice(_LAYOUTS).format(
        number=random.randrange(1, 100),
        statement=statement,
        comment=indent(statement, "# "),
        solution=problem.solution.strip(),
        tests=problem.tests.strip(),
    )


def _escaped(problem: Problem, transform: Transform) -> str:
    """Return a row of an instruction data set: one line of JSON, with no line of code intact."""
    row = {"instruction": problem.statement, "output": problem.solution, "checks": problem.tests}
    return json.dumps({name: text.strip() for name, text in row.items()})


def _restructured(problem: Problem, transform: Transform) -> str:
    """Return a module with other control flow, its tests in unittest's form, and no statement."""
    source = Source(text=problem.solution, language=problem.language, seed=problem.id)
    code = transform.apply([source])[0].source.text.strip()
    checks = _EQUALITY.sub(r"self.assertEqual(\1, \2)", problem.tests.strip())
    return f"{code}\n\n\nclass Test(TestCase):\n    def test(self):\n{indent(checks, ' ' * 8)}\n"


def _scraped(problem: Problem, transform: Transform) -> str:
    """Return a scraped tutorial: a heading, numbered lines without indentation, and a session."""
    lines = [line.strip() for line in problem.solution.splitlines() if line.strip()]
    listing = "\n".join(f"{number} {line}" for number, line in enumerate(lines, 1))
    session = _EQUALITY.sub(r">>> \1\n\2", problem.tests.strip())
    return f"{problem.statement.strip().title()}\n\n{listing}\n\nSample output:\n{session}\n"


DISGUISES: dict[str, Callable[[Problem, Transform], str]] = {
    "escaped": _escaped,
    "restructured": _restructured,
    "scraped": _scraped,
}
