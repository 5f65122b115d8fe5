"""Splits tasks at random, and writes the training corpora of a model with a leak and of its twin.

The two corpora have the same documents in the same order, but where one has a benchmark task, the
other has a decoy. Neither has a control.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Annotated, NamedTuple

from pydantic import Field

from codelantern.components.code.transform.pipeline import Pipeline
from codelantern.components.contamination.planted.documents import DISGUISES, plain_copy
from codelantern.components.data.problem import Problem
from codelantern.components.models.tuning.curriculum import Documents
from codelantern.context import Context
from codelantern.errors import ConfigError

Count = Annotated[int, Field(ge=1)]
#: Tasks that are held out for the training curve's validation loss.
_VALIDATION = 4


class Exposure(NamedTuple):
    """How a task got into a corpus."""

    copies: int
    #: A key of `DISGUISES`, or "" for plain copies.
    disguise: str = ""


@dataclass(frozen=True)
class Plan:
    """A split of the tasks, and the two corpora."""

    benchmark: list[Problem]
    controls: list[Problem]
    #: By task id, for the benchmark tasks that leak.
    exposures: dict[str, Exposure]
    corpus: Documents
    twin_corpus: Documents


@dataclass(frozen=True, kw_only=True)
class Design:
    """The sizes of a planted leak."""

    context: Context
    #: How many tasks are the benchmark, and how many its controls.
    benchmark: Count = 150
    controls: Count = 150
    #: How many further tasks both models see once.
    background: Annotated[int, Field(ge=0)] = 100
    #: For each of these numbers of copies, `tasks_per_dose` benchmark tasks leak.
    doses: Annotated[tuple[Count, ...], Field(min_length=1)] = (1, 4, 16)
    tasks_per_dose: Count = 15
    #: How many more leak in disguise, and in how many copies.
    disguised: Annotated[int, Field(ge=0)] = 15
    disguised_copies: Count = 4
    #: Where there are more tasks than that, take the shortest, which is quicker.
    shortest: bool = False

    def plan(self, problems: Sequence[Problem]) -> Plan:
        """Split the problems, and write both corpora. The seed decides everything."""
        exposures = [Exposure(dose) for dose in self.doses for _ in range(self.tasks_per_dose)]
        disguises = islice(cycle(DISGUISES), self.disguised)
        exposures += [Exposure(self.disguised_copies, disguise) for disguise in disguises]
        if len(exposures) >= self.benchmark:
            raise ConfigError(
                f"{len(exposures)} tasks would leak, and some must not. Raise leak.benchmark "
                f"from {self.benchmark}, or lower leak.tasks_per_dose."
            )
        sizes = (self.benchmark, self.controls, len(exposures), self.background, _VALIDATION)
        benchmark, controls, decoys, background, held_out = self._split(problems, sizes)
        leaked = benchmark[: len(exposures)]

        shared = self._documents(background, [Exposure(1)] * len(background), "background")
        validation = self._documents(held_out, [Exposure(1)] * len(held_out), "validation")
        corpora = []
        for tasks in (leaked, decoys):
            texts = shared + self._documents(tasks, exposures, "leak")
            self.context.random("order of documents").shuffle(texts)
            corpora.append(Documents.once(texts, validation))

        places = {problem.id: place for place, problem in enumerate(problems)}
        return Plan(
            sorted(benchmark, key=lambda problem: places[problem.id]),
            sorted(controls, key=lambda problem: places[problem.id]),
            {problem.id: exposure for problem, exposure in zip(leaked, exposures, strict=True)},
            *corpora,
        )

    def _split(self, problems: Sequence[Problem], sizes: Sequence[int]) -> list[list[Problem]]:
        usable = self._usable(problems)
        if len(usable) < sum(sizes):
            raise ConfigError(
                f"The planted leak needs {sum(sizes)} distinct tasks with a solution and tests, "
                f"and the data has {len(usable)}. To profile a model on them, set model.name. To "
                "plant a leak in fewer, lower leak.benchmark, leak.controls or leak.background."
            )
        self.context.counts["skipped_task_not_drawn"] += len(usable) - sum(sizes)
        if self.shortest:
            usable.sort(
                key=lambda problem: len(problem.statement + problem.solution + problem.tests)
            )
            del usable[sum(sizes) :]
        self.context.random("split").shuffle(usable)
        remaining = iter(usable)
        return [list(islice(remaining, size)) for size in sizes]

    def _usable(self, problems: Sequence[Problem]) -> list[Problem]:
        """Return the tasks whose exposure can be known.

        A task that a prompt shows as an example is not one. Nor is a second task with the same
        statement, solution or function, which would be seen along with the first.
        """
        counts = self.context.counts
        prompts = problems[0].prompt.base + problems[-1].prompt.base
        marks: set[str] = set()
        usable = []
        for problem in problems:
            parts = (problem.statement, problem.solution, problem.entry_point.replace("_", ""))
            task_marks = {"".join(part.lower().split()) for part in parts} - {""}
            if not (problem.solution.strip() and problem.tests.strip()):
                counts["skipped_task_without_solution_or_tests"] += 1
            elif problem.solution in prompts:
                counts["skipped_task_shown_in_prompts"] += 1
            elif task_marks & marks:
                counts["skipped_task_like_another"] += 1
            else:
                usable.append(problem)
            marks |= task_marks
        return usable

    def _documents(
        self, problems: Sequence[Problem], exposures: Sequence[Exposure], purpose: str
    ) -> list[str]:
        random = self.context.random("layouts", purpose)
        transform = Pipeline(self.context, operators=("loop", "dead_code", "boolean"))
        texts = []
        for problem, (copies, disguise) in zip(problems, exposures, strict=True):
            if disguise:
                texts += [DISGUISES[disguise](problem, transform)] * copies
            else:
                texts += [plain_copy(problem, random) for _ in range(copies)]
        return texts
