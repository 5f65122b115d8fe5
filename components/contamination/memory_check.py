"""The profile as an opt-in check of a bank of challenges, for `bench`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from codelantern.components.contamination import report
from codelantern.components.contamination.profile import FDR, FalseDiscoveryRate, Profiler
from codelantern.components.contamination.reference import choose_reference
from codelantern.components.contamination.signals import Signal
from codelantern.components.contamination.tasks import (
    ControlsPath,
    Tasks,
    check_one_source,
    choose_tasks,
)
from codelantern.components.data.problem import Problem
from codelantern.components.data.problem.selection import Date
from codelantern.components.models.backend import Backend
from codelantern.components.models.sampling import MaxTokens
from codelantern.components.sandbox.programs import Sandbox
from codelantern.context import Context
from codelantern.findings import Findings
from codelantern.registry import register


@register("memory", "contamination")
@dataclass(frozen=True)
class ContaminationCheck:
    """Flag the challenges that the solver appears to have seen, as `contamination` does."""

    context: Context
    sandbox: Sandbox
    signals: Mapping[str, Signal]
    reference: Backend | None = None
    #: Challenges of the same kind that the solver cannot have seen.
    controls: ControlsPath = None
    #: Or take as controls the bank's challenges that were published after this date.
    cutoff: Date | None = None
    #: The share of the flagged challenges that may be false alarms.
    fdr: FalseDiscoveryRate = FDR
    #: The longest answer that is compared with a reference solution.
    max_tokens: MaxTokens = 256

    @staticmethod
    def preflight(settings: dict[str, Any]) -> None:
        """Refuse controls that are given in two ways."""
        check_one_source(settings, "memory")

    def forecast(self, bank: Sequence[Problem], solver: Backend) -> list[str]:
        """Say what the check would ask of each model."""
        tasks = self._tasks(bank)
        return self._profiler().forecast(tasks, solver, self._reference(tasks, solver))

    def check(self, bank: Sequence[Problem], solver: Backend) -> tuple[set[str] | None, Findings]:
        """Return the ids of the flagged challenges, or None without a verdict, and the evidence."""
        tasks = self._tasks(bank)
        reference = self._reference(tasks, solver)
        with self.context.scope("memory") as scoped:
            profiler = self._profiler(scoped)
            profile = profiler.profile(tasks.benchmark, tasks.controls, solver, reference)
        flagged = {task.problem.id for task in profile.flagged}
        return flagged if profile.has_verdict else None, report.findings(profile, tasks.origin)

    def _tasks(self, bank: Sequence[Problem]) -> Tasks:
        return choose_tasks(bank, self.controls, self.cutoff, self.context)

    def _reference(self, tasks: Tasks, solver: Backend) -> Backend | None:
        return choose_reference(solver, self.reference, tasks.are_shipped)

    def _profiler(self, context: Context | None = None) -> Profiler:
        return Profiler(
            context or self.context,
            self.sandbox,
            self.signals,
            max_tokens=self.max_tokens,
            fdr=self.fdr,
        )
