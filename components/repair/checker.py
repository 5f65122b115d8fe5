"""The `checker` slot: what decides whether a version of a bug's code passes its tests."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from codelantern.components.code.languages import Language, languages
from codelantern.components.data.bug import Bug
from codelantern.components.sandbox.programs import Check, Execution
from codelantern.marks import kind

_STOPS = ("Timeout", "MemoryLimit", "OutputLimit", "MemoryError", "OutOfMemoryError")


class Version(NamedTuple):
    """Some code to check in the place of a bug's."""

    bug: Bug
    #: What stands in the place of `bug.buggy`.
    code: str


@kind("checker")
class Checker(Protocol):
    """Runs versions of bugs against their tests."""

    def prepare(self, bugs: Sequence[Bug]) -> None:
        """Raise ConfigError if it cannot check these bugs. It is called before any paid work."""

    def check(self, versions: Sequence[Version]) -> list[Execution]:
        """Return one result for each version, in order. Duplicates run once, and are cached.

        Its checks name at least the tests that did not pass. A fault that is not the code's is a
        `sandbox_failure`, which is counted and never cached.
        """

    def close(self) -> None:
        """End its processes."""


@runtime_checkable
class ChecksWithin(Protocol):
    """A checker that can also stop a version early. The baseline uses that on endless loops."""

    def check_within(self, versions: Sequence[Version], cpu_seconds: float) -> list[Execution]:
        """Check as `check` does, with at most this CPU time, and perhaps only up to a failure."""


def language_of(bug: Bug) -> Language:
    """Return a bug's language."""
    return languages()[bug.language]


def _label(check: Check) -> str:
    if check.error in _STOPS:
        return f"{check.name} (stopped)"
    return f"{check.name} (not run)" if check.status == "not_run" else check.name


def failing(result: Execution) -> frozenset[str]:
    """Return the tests that did not pass, to compare two versions by. Empty only for a pass.

    A test that was stopped differs from one that failed, and from one never reached. Which limit
    stopped it does not matter, since an endless loop may meet any of them first.
    """
    unpassed = [check for check in result.checks if check.status != "passed"]
    names = set(map(_label, unpassed))
    if not result.passed and all(check.status == "not_run" for check in unpassed):
        names.add("(stopped)" if result.error in _STOPS else f"({result.outcome})")
    return frozenset(names)
