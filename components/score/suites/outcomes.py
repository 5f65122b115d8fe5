"""Whether the tests pass on the code, and whether they do so every time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from codelantern.components.sandbox.programs import Sandbox
from codelantern.components.score.items import Item, Measure, Scored
from codelantern.components.score.running import (
    Tester,
    TestRun,
    failure_tables,
    open_tester,
    program_of,
)
from codelantern.context import Context
from codelantern.findings import Cell, Table, plural
from codelantern.registry import register

Repeats = Annotated[int, Field(ge=2, le=1000)]
#: For each test of a suite, whether it passed in each run that reached it.
Outcomes = dict[str, list[bool]]


def first_runs(tester: Tester, items: Sequence[Item]) -> list[TestRun]:
    """Run each suite in its written order."""
    return tester.run_every_test([program_of(item) for item in items], "Running the tests")


def repeated_outcomes(tester: Tester, firsts: Sequence[TestRun], repeats: int) -> list[Outcomes]:
    """Run each suite again in shuffled orders, and return the outcomes of all its runs.

    A run that never reached a test says nothing of it. A test that hung is not run again.
    """
    seeds = tester.context.random("shuffles").sample(range(1, 2**31), repeats - 1)
    programs = [replace(first.program, shuffle=seed) for first in firsts for seed in seeds]
    shuffled = iter(tester.run(programs, "Running them shuffled"))
    suites = []
    for first in firsts:
        outcomes: Outcomes = {}
        for execution in [first.execution, *(next(shuffled) for _ in seeds)]:
            for check in execution.checks:
                if check.status != "not_run":
                    outcomes.setdefault(check.name, []).append(check.status == "passed")
        suites.append(outcomes)
    return suites


@register("metric", "success")
@dataclass
class Success:
    """The execution success rate: the share of the tests that pass on the code."""

    context: Context
    sandbox: Sandbox
    measures = (
        Measure("execution_success_rate", "Share of a suite's tests that pass", True, True),
        Measure("empty_success_rate", "Share that also pass with no code at all", True),
        Measure("tests", "Tests in a suite"),
    )

    def score_tests(self, items: Sequence[Item]) -> list[Scored]:
        with open_tester(self.sandbox, self.context) as tester:
            firsts = first_runs(tester, items)
            programs = [first.program for first in firsts]
            without_code = [replace(program, solution="") for program in programs]
            empties = tester.run(without_code, "Without the code")
            loads = tester.load(programs)
        scores = []
        for (_, execution), empty, loaded in zip(firsts, empties, loads, strict=True):
            values: dict[str, object] = {"outcome": execution.outcome, "process": execution.process}
            if not loaded.passed:
                self.context.counts["skipped_code_does_not_load"] += 1
                values["outcome"] = "code_does_not_load"
            elif "sandbox_failure" not in (execution.outcome, empty.outcome):
                values["execution_success_rate"] = execution.share("passed")
                values["empty_success_rate"] = empty.share("passed")
                values["tests"] = len(execution.checks)
            scores.append(Scored(values, [*failure_tables(execution)]))
        if broken := self.context.counts["skipped_code_does_not_load"]:
            self.context.warnings.append(
                f"The code of {plural(broken, 'suite')} does not load, and is not scored. It can "
                "import installed packages, but no file beside it."
            )
        return scores


@register("metric", "flakiness")
@dataclass
class Flakiness:
    """Tests that both pass and fail over runs in shuffled order, with other random numbers."""

    context: Context
    sandbox: Sandbox
    #: With the first, which is in the written order.
    repeats: Repeats = 10
    measures = (
        Measure("flakiness", "Share of a suite's tests that both passed and failed", True, True),
        Measure("stability", "Share that had one outcome in all runs", True),
        Measure(
            "flaky_failure_rate", "Share of all runs of tests in which a flaky one failed", True
        ),
    )

    def score_tests(self, items: Sequence[Item]) -> list[Scored]:
        with open_tester(self.sandbox, self.context) as tester:
            suites = repeated_outcomes(tester, first_runs(tester, items), self.repeats)
        return [_flakiness(outcomes) if outcomes else Scored() for outcomes in suites]


def _flakiness(outcomes: Outcomes) -> Scored:
    flaky = {name: passes for name, passes in outcomes.items() if len(set(passes)) > 1}
    share = len(flaky) / len(outcomes)
    failures = sum(passes.count(False) for passes in flaky.values())
    values = {
        "flakiness": share,
        "stability": 1 - share,
        "flaky_failure_rate": failures / sum(map(len, outcomes.values())),
        "flaky_tests": list(flaky),
    }
    rows: list[list[Cell]] = [
        [name, passes.count(False), len(passes)] for name, passes in flaky.items()
    ]
    table = Table("Flaky tests", ["Test", "Failures", "Runs"], rows)
    return Scored(values, [table] if rows else [])
