"""The `leak` slot: a leak that is planted by tuning, so that the truth is known."""

from typing import Protocol

from codelantern.components.contamination.profile import Profiler
from codelantern.components.data.problem import Problems
from codelantern.components.models.backend import Backend
from codelantern.findings import Findings
from codelantern.marks import kind


@kind("leak")
class Leak(Protocol):
    """Makes a model that has seen known tasks, to test the profile on."""

    def run(self, data: Problems, model: Backend, profiler: Profiler) -> Findings:
        """Plant the leak, profile the model, and set the profile beside the truth.

        `model` has no weights yet. It says how the trained ones are run.
        """
