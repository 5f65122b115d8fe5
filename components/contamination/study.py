"""Has a model seen this benchmark, and what would it score if it had not?"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from codelantern.components.contamination import report
from codelantern.components.contamination.peers import read_peers
from codelantern.components.contamination.planted import Leak
from codelantern.components.contamination.profile import FDR, FalseDiscoveryRate, Profiler
from codelantern.components.contamination.reference import choose_reference, is_unnamed
from codelantern.components.contamination.signals import Signal
from codelantern.components.contamination.tasks import (
    ControlsPath,
    Tasks,
    check_one_source,
    choose_tasks,
)
from codelantern.components.contamination.variants import Variant
from codelantern.components.data.inputs import reads
from codelantern.components.data.problem import Problems
from codelantern.components.data.problem.benchmarks import Benchmark
from codelantern.components.data.problem.selection import Date, draw
from codelantern.components.models.backend import Backend
from codelantern.components.models.sampling import (
    MaxTokens,
    SampleCount,
    Sampling,
    StyleSetting,
    Temperature,
    TopP,
)
from codelantern.components.passk import measure as passk
from codelantern.components.sandbox.programs import Sandbox
from codelantern.components.search.measure import SearchCorpus
from codelantern.context import Context
from codelantern.errors import ConfigError
from codelantern.findings import Findings
from codelantern.marks import Input
from codelantern.registry import register


@register("study", "contamination")
@dataclass(frozen=True)
class Contamination:
    """Find whether a model has seen a benchmark, and estimate its score if it had not."""

    context: Context
    data: Problems
    model: Backend
    sandbox: Sandbox
    signals: Mapping[str, Signal]
    variants: Mapping[str, Variant]
    #: A model that has not seen the benchmark, such as the one that `model` was tuned from.
    reference: Backend | None = None
    #: Plants a leak to profile, if `model` has no name.
    leak: Leak | None = None
    #: Tasks of the same kind that the model cannot have seen. By default, those that ship.
    controls: ControlsPath = None
    #: Or take as controls the tasks that were published after this day, month or year.
    cutoff: Date | None = None
    #: A table of other models' verdicts, with a row for each task and a column for each model.
    peers: Annotated[Path | None, Input()] = None
    #: Source files that the model was trained on.
    corpus: Annotated[Path | None, reads("corpus")] = None
    #: The share of the flagged tasks that may be false alarms.
    fdr: FalseDiscoveryRate = FDR
    #: How many of the benchmark's tasks to draw. By default, all.
    tasks: Annotated[int, Field(ge=1)] | Literal["all"] | None = None
    # The rest are as in `passk`, whose cached samples are found again.
    n: SampleCount = 1
    temperature: Temperature | None = None
    top_p: TopP = passk.TOP_P
    max_tokens: MaxTokens | None = None
    style: StyleSetting = "auto"
    chat_prompt: str = passk.CHAT_PROMPT
    base_prompt: str = passk.BASE_PROMPT

    @staticmethod
    def preflight(settings: dict[str, Any]) -> None:
        """Refuse templates, sampling settings or controls that cannot work."""
        passk.check_settings(settings)
        check_one_source(settings, "study")
        if (corpus := settings["corpus"]) and not SearchCorpus(Path(corpus)).list_files().files:
            raise ConfigError(f"study.corpus={corpus} has no source file. Name a folder of code.")

    def run(self) -> Findings:
        """Measure the benchmark and its controls, weigh the evidence, and write it up."""
        if leak := self._leak():
            return leak.run(self.data, self.model, self._profiler())
        tasks = self._tasks()
        peers = read_peers(self.peers, tasks.benchmark, self.context) if self.peers else None
        profile = self._profiler().profile(
            tasks.benchmark, tasks.controls, self.model, self._reference(tasks), peers
        )
        profile.record(self.context)
        return report.findings(profile, tasks.origin)

    def forecast(self) -> list[str]:
        """Say what a run would do, and what its model calls would cost."""
        if isinstance(self.data, Benchmark) and (pending := self.data.pending_downloads()):
            return [f"It will first download {url}." for url in pending]
        if self._leak():
            return ["No model is named, so it will train one on a planted leak, and profile that."]
        tasks = self._tasks()
        if self.peers:
            read_peers(self.peers, tasks.benchmark, self.context)
        lines = self._profiler().forecast(tasks, self.model, self._reference(tasks))
        return [*lines, *self.context.warnings]

    def _leak(self) -> Leak | None:
        """Return the leak to plant, if there is no model to profile."""
        if not self.leak or not is_unnamed(self.model):
            return None
        for key in ("controls", "cutoff", "peers", "corpus"):
            if getattr(self, key):
                raise ConfigError(f"study.{key} needs a model to profile. Set model.name.")
        return self.leak

    def _tasks(self) -> Tasks:
        tasks = choose_tasks(self.data.problems(), self.controls, self.cutoff, self.context)
        if not isinstance(self.tasks, int):
            return tasks
        drawn = draw(tasks.benchmark, self.tasks, self.context)
        self.context.counts["skipped_task_not_drawn"] += len(tasks.benchmark) - len(drawn)
        return replace(tasks, benchmark=drawn)

    def _reference(self, tasks: Tasks) -> Backend | None:
        return choose_reference(self.model, self.reference, tasks.are_shipped)

    def _profiler(self) -> Profiler:
        temperature = self.temperature
        if temperature is None:
            temperature = passk.usual_temperature(self.n)
        return Profiler(
            self.context,
            self.sandbox,
            self.signals,
            self.variants,
            Sampling(n=self.n, temperature=temperature, top_p=self.top_p, seed=self.context.seed),
            max_tokens=self.max_tokens,
            style=self.style,
            chat_prompt=self.chat_prompt,
            base_prompt=self.base_prompt,
            corpus=self.corpus,
            fdr=self.fdr,
        )
