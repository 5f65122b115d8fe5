"""Signals that a task was seen in training. Each is a component, and a module of this package.

A signal gives no verdict: its values mean something only beside those of the controls.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from codelantern.components.contamination.document import Document
from codelantern.components.models.backend import Backend
from codelantern.components.models.calls import Caller, Work
from codelantern.context import Context
from codelantern.findings import Part
from codelantern.marks import kind

Calls = Iterable[tuple[Caller, Sequence[Work]]]


@dataclass(frozen=True)
class Subject:
    """The model in question, and what else there is to judge it by."""

    model: Backend
    #: A model that has not seen the benchmark.
    reference: Backend | None = None
    #: Source files that the model was trained on.
    corpus: Path | None = None


@dataclass(frozen=True)
class Task:
    """What a signal is given about one task."""

    document: Document
    #: The code of the model's own samples. Empty if there are none.
    answers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reading:
    """What a signal measured on one task. A value that could not be measured is left out."""

    #: By their names in the records. Higher means more likely seen.
    values: dict[str, float] = field(default_factory=dict)
    #: What the values should be adjusted for. None of it may depend on the model in question.
    covariates: dict[str, float] = field(default_factory=dict)
    #: What the report shows of it.
    exhibits: Sequence[Part] = ()
    #: Further fields of the task's record.
    details: dict[str, Any] = field(default_factory=dict)


@kind("signal")
class Signal(Protocol):
    """Measures one kind of evidence that a model has seen tasks."""

    def lacks(self, subject: Subject) -> str:
        """Return what it needs and the subject lacks, as in "a reference model", or ""."""

    def calls(self, documents: Sequence[Document], subject: Subject, context: Context) -> Calls:
        """Return what `read` would ask of each model, for a forecast."""

    def read(self, tasks: Sequence[Task], subject: Subject, context: Context) -> list[Reading]:
        """Return a reading for each task, in order. Count on `context` what is left out."""
