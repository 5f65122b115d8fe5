"""What goes into a sandbox, and what comes out. Caching and counting are in `running`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, runtime_checkable

from codelantern.marks import kind

Status = Literal["passed", "failed", "error", "skipped", "not_run"]
Outcome = Literal[
    "passed",
    "failed",  # an assertion did not hold
    "error",  # any other exception, in a test or while the program loaded
    "syntax_error",  # also a compile error
    "no_tests",
    "skipped",  # nothing failed, but an expected test was skipped or is missing
    "early_exit",
    "timeout",
    "memory_limit",
    "output_limit",
    "crashed",
    "sandbox_failure",  # no fault of the program, so it is neither scored nor cached
]
#: Whether the tests ran in a process separate from the solution's, or "" if nothing ran.
Process = Literal["separate", "shared", ""]


@dataclass(frozen=True, kw_only=True)
class Program:
    """A solution with its tests."""

    solution: str
    #: Python tests see the solution's names, and may also import them from `solution`.
    tests: str
    language: str = "python"
    #: Names of tests that must pass, beside all those that `tests` defines.
    expected: tuple[str, ...] = ()
    #: Added to the sandbox's limits on CPU time and wall time, for a program with many inputs.
    extra_seconds: float = 0
    #: Added to its limit on memory.
    extra_mb: int = 0
    #: If not 0, a limit on CPU time that holds where it is lower than the sandbox's.
    most_cpu_seconds: float = 0
    #: The rest is for Python alone. This is a further name under which tests import the solution.
    module: str = ""
    #: Tests to leave out, as their checks are named.
    without: tuple[str, ...] = ()
    #: If not 0, it seeds `random` and the order of test functions. Bare asserts keep their order.
    shuffle: int = 0
    #: Whether to note the ways that the tests take through the solution.
    trace: bool = False
    #: The function or class under test. No other name of the solution hides a built-in from tests.
    entry_point: str = ""
    #: Text that the tests read as `grading.data`. It never reaches the solution's process.
    data: str = ""
    #: Pairs of standard input and expected output, in place of `tests`. The solution runs as a
    #: script once for each, and the checks are `stdio_1`, `stdio_2` and so on.
    stdio: tuple[tuple[str, str], ...] = ()
    #: If not 0, the CPU seconds for each of `stdio`.
    stdio_seconds: float = 0
    #: Whether to leave the remaining tests unrun once one has not passed.
    stop_at_failure: bool = False


@dataclass(frozen=True)
class Check:
    """The result of one test."""

    name: str
    status: Status
    #: The exception's class, and its message. That of `assert a == b` gives both values.
    error: str = ""
    message: str = ""
    #: The statement of the tests at which it went wrong.
    source: str = ""


@dataclass(frozen=True)
class Trace:
    """The lines of a solution that ran."""

    #: From line to line. Minus a function's first line stands for its entry and its exit.
    arcs: tuple[tuple[int, int], ...]
    #: The first line and name of each function that was entered, and its number of distinct paths.
    functions: tuple[tuple[int, str, int], ...]

    @classmethod
    def of(cls, arcs: Any, functions: Any) -> "Trace":
        """Build a trace from JSON's lists."""
        return cls(
            tuple((int(start), int(end)) for start, end in arcs),
            tuple((int(line), str(name), int(paths)) for line, name, paths in functions),
        )


@dataclass(frozen=True)
class Execution:
    """The result of a program. Its texts are bounded, and the same in every run."""

    outcome: Outcome
    #: One for each expected test, in order, also if it never ran.
    checks: tuple[Check, ...] = ()
    #: The first thing that went wrong.
    error: str = ""
    message: str = ""
    #: The start of what was printed, on both streams.
    output: str = ""
    #: None for a result from the cache.
    seconds: float | None = field(default=None, compare=False)
    cpu_seconds: float | None = field(default=None, compare=False)
    peak_bytes: int | None = field(default=None, compare=False)
    #: If it was asked for, and the program came to its end.
    trace: Trace | None = None
    process: Process = ""
    #: Whether the tests themselves do not compile or load, which says nothing of the solution.
    broken_tests: bool = False
    #: The text that the tests gave to `grading.keep`.
    data: str = ""

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    def share(self, *statuses: Status) -> float:
        """Return the share of the expected tests with these statuses, or 0 if there are none."""
        return sum(check.status in statuses for check in self.checks) / max(1, len(self.checks))


@kind("sandbox")
class Sandbox(Protocol):
    """Runs untrusted programs."""

    def identity(self) -> dict[str, Any]:
        """Return all that decides the results, with the `isolation` level. It keys the cache."""

    def run(self, programs: Sequence[Program]) -> list[Execution]:
        """Return one result for each program, in order."""

    def close(self) -> None:
        """End its processes. A later `run` starts them again."""


@runtime_checkable
class HasToolchains(Protocol):
    """What a sandbox may also say about the toolchains that it runs programs with."""

    def toolchain_identity(self, language: str) -> dict[str, Any]:
        """Return what else decides the results of one language's programs, and of no others."""

    def missing_packages(self, program: Program) -> tuple[str, ...]:
        """Return the packages that a program imports and would not find. Nothing is run."""
