"""The opt-in check for challenges that the solver remembers, and the cells that rest on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from codelantern.components.bench.metrics import cell_name
from codelantern.components.bench.tree import Tree
from codelantern.components.data.problem import Problem
from codelantern.components.models.backend import Backend
from codelantern.findings import Findings, Fold, Metrics, Part, Section, plural
from codelantern.marks import kind

#: The check's own metrics that join the search's, each after `memory_`.
_METRICS = ("p_value", "blind_auc", "flagged_tasks")


@kind("memory")
class MemoryCheck(Protocol):
    """Finds the challenges of a bank that a model appears to have seen in training."""

    def forecast(self, bank: Sequence[Problem], solver: Backend) -> list[str]:
        """Say what the check would ask of each model."""

    def check(self, bank: Sequence[Problem], solver: Backend) -> tuple[set[str] | None, Findings]:
        """Return the ids of the flagged challenges, or None without a verdict, and the evidence."""


@dataclass(frozen=True)
class Memory:
    """The result of a check."""

    flagged: set[str] | None
    evidence: Findings

    def metrics(self, tree: Tree) -> Metrics:
        """Return the check's verdict, and the flagged challenges that each cell's rate rests on."""
        metrics = {f"memory_{name}": self.evidence.metrics.get(name) for name in _METRICS}
        if self.flagged is None:
            return metrics
        recalled: dict[str, set[str]] = {}
        for visit in tree.visits:
            for concept in visit.state.concepts if visit.attempts else ():
                in_cell = recalled.setdefault(cell_name(concept, visit.state.difficulty), set())
                if visit.first_success and visit.group in self.flagged:
                    in_cell.add(visit.group)
        metrics["memory_cells"] = sum(map(bool, recalled.values()))
        return metrics | {f"{cell}_recalled": len(ids) for cell, ids in sorted(recalled.items())}

    def added_to(self, findings: Findings) -> Findings:
        """Return a search's findings, with the check's answer and its evidence."""
        if self.flagged is None:
            answer = "The check for remembered challenges has no verdict. Its section says why."
        elif not self.flagged:
            answer = "No challenge of the bank could be flagged as seen in training."
        else:
            answer = (
                f"It appears to have seen {plural(len(self.flagged), 'challenge')} of the bank. "
                f"They are behind successes in {plural(findings.metrics['memory_cells'], 'cell')}, "
                "which the capability map marks."
            )
        parts: list[Part] = [*self.evidence.warnings, *self.evidence.answer]
        parts += [Fold(section.title, section.parts) for section in self.evidence.sections]
        first, *others = findings.sections
        return replace(
            findings,
            answer=[*findings.answer, answer],
            sections=[first, Section("What it may remember", parts), *others],
        )
