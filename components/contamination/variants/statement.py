"""The variant `statement`: a task's prose is reworded, phrase by phrase, from a fixed table.

No test can tell whether a statement kept its meaning, so no model rewrites it, and the table has
only phrases that mean the same in any programming task. Code, examples and quotations stay.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random

import yaml

from codelantern.components.code.languages import languages
from codelantern.components.contamination.variants.editing import edit_shown, replacing
from codelantern.components.data import embedded
from codelantern.components.data.problem import Problem
from codelantern.components.data.problem.benchmarks import cruxeval
from codelantern.components.sandbox.running import Runner
from codelantern.context import Context
from codelantern.registry import register

_QUOTED = r"""`[^`]*`|"[^"]*"|(?<!\w)'[^']*'"""
_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
#: A shorter line may be a heading or sample data.
_FEWEST_WORDS = 4


@register("variant", "statement")
class Reworded:
    """Reword the statement or the docstring with phrases that mean the same."""

    def __init__(self, context: Context) -> None:
        self._seed = context.seed

    def rewrite(self, problems: Sequence[Problem], runner: Runner) -> list[Problem]:
        return [
            problem if cruxeval.task_of(problem) else self._reworded(problem)
            for problem in problems
        ]

    def _reworded(self, problem: Problem) -> Problem:
        language = languages()[problem.language]
        prose = re.compile(f"{language.comment_pattern}|{language.string_pattern}", re.DOTALL)
        names = set(re.findall(r"\w+", prose.sub(" ", problem.stub)))
        texts = [_FENCED.sub("", problem.statement), *prose.findall(problem.stub)]
        lines = _prose_lines("\n".join(texts), problem.entry_point)
        passages = {line: self._reworded_line(line, problem.id, names) for line in lines}
        return edit_shown(problem, replacing(passages))

    def _reworded_line(self, line: str, task_id: str, names: set[str]) -> str:
        def reword(match: re.Match[str]) -> str:
            phrase = match["phrase"]
            if not phrase or phrase in names:
                return match[0]
            # A phrase gets the same new words throughout a task.
            random = Random(repr((self._seed, task_id, phrase.lower())))
            words = random.choice(_phrases()[phrase.lower()])
            return words[0].upper() + words[1:] if phrase[0].isupper() else words

        return _pattern().sub(reword, line)


def _prose_lines(text: str, entry_point: str) -> Iterator[str]:
    for line in text.split("\n"):
        is_example = ">>>" in line or (entry_point and f"{entry_point}(" in line)
        if not is_example and len(line.split()) >= _FEWEST_WORDS:
            yield re.sub(r"""^\s*(?:"{3}|'{3}|[/*#]+)?\s*|\s*(?:"{3}|'{3}|\*/)?\s*$""", "", line)


@cache
def _phrases() -> dict[str, list[str]]:
    table = (embedded.FOLDER / "rewordings.yaml").read_text(encoding="utf-8")
    return dict(yaml.safe_load(table))


@cache
def _pattern() -> re.Pattern[str]:
    phrases = "|".join(map(re.escape, sorted(_phrases(), key=len, reverse=True)))
    return re.compile(rf"{_QUOTED}|(?<![\w.-])(?P<phrase>{phrases})(?![\w(\[-])", re.I | re.ASCII)
