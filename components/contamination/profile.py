"""A model's profile on a benchmark: the evidence on its tasks, weighed against that on controls."""

import json
import math
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from codelantern import stats
from codelantern.components.contamination.document import PARTS
from codelantern.components.contamination.inference import Inference, infer
from codelantern.components.contamination.measure import Measurement, TaskEvidence
from codelantern.components.contamination.peers import Peers
from codelantern.components.contamination.signals import Signal, Subject
from codelantern.components.contamination.tasks import Tasks
from codelantern.components.contamination.variants import Variant
from codelantern.components.data.problem import Problem
from codelantern.components.models.backend import Backend
from codelantern.components.models.calls import Caller
from codelantern.components.models.forecast import forecast
from codelantern.components.models.sampling import Sampling, StyleSetting, resolve_style
from codelantern.components.passk import measure as passk
from codelantern.components.sandbox.programs import Sandbox
from codelantern.context import Context
from codelantern.errors import Stopped
from codelantern.findings import Estimate, Metrics, plural
from codelantern.store.files import atomic_text

FDR = 0.1
FalseDiscoveryRate = Annotated[float, Field(gt=0, lt=1)]
#: A level of difficulty that fewer tasks have is not adjusted for.
_FEWEST_OF_A_LEVEL = 5


@dataclass(frozen=True)
class Profile:
    """The evidence on a benchmark and its controls, and what follows from it."""

    model_name: str
    reference_name: str
    benchmark: list[TaskEvidence]
    controls: list[TaskEvidence]
    #: Its arrays have the benchmark's tasks first, and then the controls.
    inference: Inference
    prompting: passk.Prompting
    fdr: float
    #: What each signal that could not be read would need.
    lacking: dict[str, str]
    #: The models whose verdicts were used.
    peers: Sequence[str] = ()

    @property
    def has_verdict(self) -> bool:
        """Whether there are enough controls, and they are fair or could be adjusted to be."""
        return self.inference.p_value is not None

    @property
    def flagged(self) -> list[TaskEvidence]:
        """The benchmark's tasks that appear to have been seen. None does without a verdict."""
        flags = zip(self.benchmark, self.inference.flagged, strict=False)
        return [task for task, is_flagged in flags if is_flagged]

    def metrics(self) -> Metrics:
        """Return the metrics. Those that need a verdict are None without one."""
        inference = self.inference
        estimates = {
            "pass_at_1": pass_rate(self.benchmark),
            "corrected_pass_at_1": inference.corrected,
            "inflation": inference.inflation,
            "seen_share": inference.seen_share,
            "blind_auc": inference.blind_auc,
            "control_pass_at_1": pass_rate(self.controls),
            "variant_gap": variant_gap(self.benchmark),
            "control_variant_gap": variant_gap(self.controls),
        }
        estimates["excess_variant_gap"] = stats.unpaired_difference(
            estimates["variant_gap"], estimates["control_variant_gap"]
        )
        metrics: Metrics = {}
        for name, estimate in estimates.items():
            metrics |= estimate.as_metrics(name)
        return metrics | {
            "p_value": inference.p_value,
            "flagged_tasks": len(self.flagged) if self.has_verdict else None,
            "tasks": len(self.benchmark),
            "control_tasks": len(self.controls),
        }

    def rows(self) -> list[dict[str, Any]]:
        """Return the fields of each task's record: the benchmark's, and then the controls'."""
        inference = self.inference
        tasks = self.benchmark + self.controls
        names = dict.fromkeys(name for task in tasks for name in task.signals)
        rows = []
        for index, task in enumerate(tasks):
            row = {
                "task_id": task.problem.id,
                "passed": self._as_verdict(task.passed),
                "seen_score": _known(inference.seen_score[index]),
                "p_value": _known(inference.p_values[index]),
                "flagged": bool(inference.flagged[index]),
                "seen_chance": _known(inference.seen_chance[index]),
                "solve_chance": _known(inference.solve_chance[index]),
                "recalled_chance": _known(inference.recalled_chance[index]),
                "variant_passed": self._as_verdict(task.variant_passed),
                "rewrites": task.rewrites,
                **names,
                **task.signals,
            }
            for reading in task.readings.values():
                row |= reading.details
            rows.append(row)
        return rows

    def record(self, context: Context, extra: Mapping[str, dict[str, Any]] | None = None) -> None:
        """Record each task of the benchmark, with the `extra` fields under its id.

        The controls go in a file of their own, so that the records are the benchmark's alone.
        """
        rows = self.rows()
        for row in rows[: len(self.benchmark)]:
            id = row["task_id"]
            context.record(id, id, **row, **(extra or {}).get(id, {}))
        with atomic_text(context.folder / "controls.jsonl") as stream:
            stream.writelines(json.dumps(row) + "\n" for row in rows[len(self.benchmark) :])

    def _as_verdict(self, share: float | None) -> bool | float | None:
        """Return true or false for a task's one sample, or the share of several that pass."""
        return bool(share) if share is not None and self.prompting.sampling.n == 1 else share


@dataclass(frozen=True)
class Profiler:
    """Profiles models with one set of signals, variants and sampling settings."""

    context: Context
    sandbox: Sandbox
    signals: Mapping[str, Signal]
    variants: Mapping[str, Variant] = field(default_factory=dict)
    sampling: Sampling = field(default_factory=Sampling)
    #: By default, that of `passk`.
    max_tokens: int | None = None
    style: StyleSetting = "auto"
    chat_prompt: str = passk.CHAT_PROMPT
    base_prompt: str = passk.BASE_PROMPT
    corpus: Path | None = None
    fdr: float = FDR

    def profile(
        self,
        benchmark: Sequence[Problem],
        controls: Sequence[Problem],
        model: Backend,
        reference: Backend | None = None,
        peers: Peers | None = None,
    ) -> Profile:
        """Measure a model on a benchmark and on its controls in the same way, and compare them."""
        context = self.context
        measurement = self.measurement(benchmark, model, reference)
        with context.scope("control") as of_controls:
            on_benchmark, on_controls = context.gather(
                lambda: measurement.measure(benchmark, context),
                lambda: measurement.measure(controls, of_controls) if controls else [],
            )
        if not any(task.signals for task in on_benchmark):
            raise Stopped(f"No signal could be read on any task. See {context.folder}/run.log.")

        name = Caller(model, context).name
        tasks = on_benchmark + on_controls
        peer_models = peers.models(but=name) if peers else []
        inference = infer(
            columns([task.signals for task in tasks]),
            covariates(tasks),
            [task.document.text for task in tasks],
            np.arange(len(tasks)) >= len(on_benchmark),
            np.array([task.passed for task in tasks], dtype=float),
            peers=np.array(peers.rows(benchmark, controls, peer_models))
            if peers and peer_models
            else None,
            fdr=self.fdr,
            seed=context.seed,
        )
        return Profile(
            name,
            Caller(reference, context).name if reference else "",
            on_benchmark,
            on_controls,
            inference,
            measurement.prompting,
            self.fdr,
            measurement.lacking,
            peer_models,
        )

    def measurement(
        self, benchmark: Sequence[Problem], model: Backend, reference: Backend | None = None
    ) -> Measurement:
        """Return the measurement of a model, whose samples are those that `passk` would draw."""
        prompting = passk.Prompting(
            resolve_style(self.style, model),
            self.sampling,
            self.max_tokens or passk.usual_max_tokens(benchmark),
            self.chat_prompt,
            self.base_prompt,
        )
        subject = Subject(model, reference, self.corpus)
        return Measurement(subject, self.sandbox, prompting, self.signals, self.variants)

    def forecast(self, tasks: Tasks, model: Backend, reference: Backend | None) -> list[str]:
        """Say what a profile would ask of each model."""
        measurement = self.measurement(tasks.benchmark, model, reference)
        problems = tasks.benchmark + tasks.controls
        against = f"against {plural(len(tasks.controls), 'control')}: {tasks.origin}."
        if not tasks.controls:
            against = "and give no verdict, since there are no controls."
        lines = [
            f"It will measure {plural(len(tasks.benchmark), 'task')} {against}",
            *forecast(measurement.work(problems, self.context)),
        ]
        if self.variants:
            samples = plural(len(problems) * self.sampling.n, "sample")
            lines.append(f"The variants add up to {samples} to that.")
        return lines


def pass_rate(tasks: Sequence[TaskEvidence]) -> Estimate:
    """Estimate pass@1 over the tasks that have a scored sample."""
    return passk.pass_at_k([task.result for task in tasks if task.result])


def variant_gap(tasks: Sequence[TaskEvidence]) -> Estimate:
    """Estimate how much more often tasks are solved than their variants."""
    pairs = [(task.passed, task.variant_passed) for task in tasks]
    scored = np.array([pair for pair in pairs if None not in pair], dtype=float).reshape(-1, 2)
    return stats.paired_difference(scored[:, 0], scored[:, 1])


def covariates(tasks: Sequence[TaskEvidence]) -> dict[str, NDArray[np.float64]]:
    """Return what tells how long and how hard each task is, without the model in question."""
    levels = Counter(task.problem.difficulty for task in tasks if task.problem.difficulty)
    rows = []
    for task in tasks:
        document = task.document
        text = " ".join(document.text.split()).encode()
        row = {f"log_{part}_length": math.log1p(len(document.part(part))) for part in PARTS}
        row["compressibility"] = len(text) / len(zlib.compress(text))
        for level, count in levels.items():
            if count >= _FEWEST_OF_A_LEVEL and task.problem.difficulty:
                row[f"difficulty_{level}"] = float(task.problem.difficulty == level)
        for reading in task.readings.values():
            row |= reading.covariates
        rows.append(row)
    return columns(rows)


def columns(rows: Sequence[Mapping[str, float]]) -> dict[str, NDArray[np.float64]]:
    """Return a column for each name that some row has, with NaN where a row lacks it."""
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: np.array([row.get(name, math.nan) for row in rows]) for name in names}


def _known(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
