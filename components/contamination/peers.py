"""Other models' verdicts on the same tasks, which say how hard each one is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from codelantern.components.data.problem import Problem
from codelantern.components.data.problem.rows import ID_COLUMNS
from codelantern.components.data.problem.selection import without_mbpp_prefix
from codelantern.components.data.rows import DistinctIds, Row, read_rows
from codelantern.components.data.tables.records import column_name
from codelantern.context import Context
from codelantern.errors import ConfigError

_MISSING = ("nan", "na", "n/a")


@dataclass(frozen=True)
class Peers:
    """A table with a row for each task, and a column for each model."""

    #: By task id, and then by model: the share of its samples that pass. Empty cells are left out.
    verdicts: dict[str, dict[str, float]]

    def has(self, problem: Problem) -> bool:
        """Return whether some model has a verdict on a task."""
        return bool(self.verdicts.get(without_mbpp_prefix(problem.id)))

    def models(self, but: str) -> list[str]:
        """Return the models, but for the one named, whose own verdicts would explain themselves."""
        left_out = column_name(but.rpartition("/")[2])
        models = dict.fromkeys(model for row in self.verdicts.values() for model in row)
        return [model for model in models if not f"_{model}".endswith(f"_{left_out}")]

    def rows(
        self, benchmark: Sequence[Problem], controls: Sequence[Problem], models: Sequence[str]
    ) -> list[list[float]]:
        """Return the verdicts on the benchmark and then on the controls, with NaN for none.

        An id that both have is the benchmark's.
        """
        ids = [without_mbpp_prefix(problem.id) for problem in benchmark]
        taken = set(ids)
        others = (without_mbpp_prefix(problem.id) for problem in controls)
        ids += ["" if id in taken else id for id in others]
        return [[self.verdicts.get(id, {}).get(model, math.nan) for model in models] for id in ids]


def read_peers(path: Path, benchmark: Sequence[Problem], context: Context) -> Peers:
    """Read study.peers, and refuse a table that has none of the benchmark's tasks."""
    verdicts: dict[str, dict[str, float]] = {}
    refusals: dict[str, ConfigError] = {}
    ids = DistinctIds("task")
    for row in read_rows(path, context, [ID_COLUMNS]):
        id_column = row.value(*ID_COLUMNS)[0]
        if not (id := without_mbpp_prefix(row.label(id_column))):
            raise row.error("it has no 'task_id'. Give one, and a column for each model.")
        ids.add(id, row)
        verdicts[id] = {}
        for column in row.values:
            try:
                if column != id_column and (share := _verdict(row, column)) is not None:
                    verdicts[id][column] = share
            except ConfigError as refusal:
                refusals.setdefault(column, refusal)
    # A column with no verdict at all, such as one of remarks, is no model's.
    models = {model for of_task in verdicts.values() for model in of_task}
    for column, first in refusals.items():
        if column in models or not models:
            raise first
    context.counts["skipped_peers_column_without_verdicts"] += len(refusals)
    peers = Peers(verdicts)
    lacking = sum(not peers.has(problem) for problem in benchmark)
    if lacking == len(benchmark):
        raise ConfigError(
            f"study.peers={path} has no verdict on any task, such as '{benchmark[0].id}'. Give a "
            "table with the column 'task_id', and one of 0 and 1 for each model."
        )
    context.counts["skipped_peers_of_task_not_listed"] += lacking
    return peers


def _verdict(row: Row, model: str) -> float | None:
    if row.label(model).lower() in _MISSING:
        return None
    if row.label(model)[:1].isalpha():
        return float(bool(row.flag(model)))
    share = row.number(model)
    if share is not None and not 0 <= share <= 1:
        raise row.error(f"'{model}' is {share:g}. Write 1 for a pass, 0 for none, or a share.")
    return share
