"""The mutation score: how many faulty versions of the code the tests tell from the true one."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import Field

from codelantern.components.code.mutation.mutants import Mutant, mutants
from codelantern.components.code.scoring.testing import TRACING
from codelantern.components.sandbox.programs import Execution, Program, Sandbox
from codelantern.components.score.items import Item, Measure, Scored
from codelantern.components.score.running import Tester, TestRun, open_tester
from codelantern.components.score.suites.outcomes import (
    Outcomes,
    Repeats,
    first_runs,
    repeated_outcomes,
)
from codelantern.context import Context
from codelantern.findings import Diff, Fold, plural
from codelantern.registry import register
from codelantern.store.files import digest

#: Where the true code's tests end within the first CPU time, a mutant's get the second.
_QUICK_SECONDS = 0.1
_MUTANT_SECONDS = 0.5


@register("metric", "mutation")
@dataclass
class Mutation:
    """The share of mutants that the tests kill, with those that survive."""

    context: Context
    sandbox: Sandbox
    #: For each suite. If there are more, this many are drawn.
    most: Annotated[int, Field(ge=1)] = 100
    #: `all` swaps each operator for every other, as cosmic-ray does by itself.
    swaps: Literal["usual", "all"] = "usual"
    #: Only a test that passes on the true code in this many runs can kill a mutant.
    repeats: Repeats = 10
    measures = (
        Measure("mutation_score", "Share of mutants that are killed", True, True, "crash_score"),
        Measure("crash_score", "Share that are killed with no assertion failing", True),
        Measure("mutants", "Mutants of a suite's code"),
    )

    def score_tests(self, items: Sequence[Item]) -> list[Scored]:
        with open_tester(self.sandbox, self.context) as tester:
            firsts = first_runs(tester, items)
            outcomes = repeated_outcomes(tester, firsts, self.repeats)
            sound = list(map(_with_sound_tests, firsts, outcomes))
            # Leaving a test out can break one that relied on it.
            baselines = tester.run(sound, "Running the sound tests")
            drawn = [
                self._draw(item) if loaded.passed and baseline.outcome != "sandbox_failure" else []
                for item, baseline, loaded in zip(items, baselines, tester.load(sound), strict=True)
            ]
            limited = _with_time_limits(tester, sound)
            programs = [
                _mutated(program, mutant, baseline)
                for program, baseline, of_suite in zip(limited, baselines, drawn, strict=True)
                for mutant in of_suite
            ]
            executions = iter(tester.run(programs, "Running the mutants"))
        return [
            _score(item, baseline, [(mutant, next(executions)) for mutant in of_suite])
            for item, baseline, of_suite in zip(items, baselines, drawn, strict=True)
        ]

    def _draw(self, item: Item) -> list[Mutant]:
        """Return the user's mutants that parse, or else generated ones."""
        counts = self.context.counts
        language = item.code_language
        if item.mutants:
            valid = list(filter(language.part(TRACING).is_valid, item.mutants))
            counts["skipped_mutant_syntax_error"] += len(item.mutants) - len(valid)
            return [Mutant("given", text) for text in valid]
        # Seeded by the code, so that all suites for it meet the same mutants.
        generator = self.context.random("mutants", digest(item.text))
        every_swap = self.swaps == "all"
        try:
            drawn, left = mutants(item.text, language, self.most, generator, every_swap=every_swap)
        except RecursionError:
            counts["skipped_mutation_too_deep"] += 1
            return []
        counts["skipped_mutant_not_drawn"] += left
        counts["skipped_nothing_to_mutate"] += not drawn
        return drawn


def _with_sound_tests(first: TestRun, outcomes: Outcomes) -> Program:
    """Return the program with only the tests that always pass."""
    names = (check.name for check in first.execution.checks)
    unsound = (name for name in names if not all(outcomes.get(name, [False])))
    return replace(first.program, without=tuple(sorted(unsound)))


def _with_time_limits(tester: Tester, programs: Sequence[Program]) -> list[Program]:
    """Shorten the limit of each quick suite, since endless mutants take most of a run's time."""
    probes = [replace(program, most_cpu_seconds=_QUICK_SECONDS) for program in programs]
    return [
        replace(program, most_cpu_seconds=_MUTANT_SECONDS) if probe.passed else program
        for program, probe in zip(programs, tester.run(probes, "Timing the tests"), strict=True)
    ]


def _mutated(program: Program, mutant: Mutant, baseline: Execution) -> Program:
    """Return the mutant's program, or the true one if no test could kill it.

    With no test to run, a mutant that never loads would still cost its time limit.
    """
    return replace(program, solution=mutant.text) if baseline.share("passed") else program


def _score(item: Item, baseline: Execution, trials: list[tuple[Mutant, Execution]]) -> Scored:
    trials = [(mutant, run) for mutant, run in trials if run.outcome != "sandbox_failure"]
    if not trials:
        return Scored()
    survivors = []
    crashes = 0
    for mutant, execution in trials:
        statuses = _killer_statuses(baseline, execution) - {"passed"}
        if not statuses:
            survivors.append((mutant.operator, _diff(item.text, mutant.text)))
        elif "failed" not in statuses:
            crashes += 1
    values = {
        "mutation_score": 1 - len(survivors) / len(trials),
        "crash_score": crashes / len(trials),
        "mutants": len(trials),
        "survivors": [
            {"operator": name, "diff": "\n".join(map("".join, lines))} for name, lines in survivors
        ],
    }
    diffs = [Diff(lines, note=name) for name, lines in survivors]
    fold = Fold(
        f"{plural(len(diffs), 'surviving mutant')}. Some may behave just as the code does", diffs
    )
    return Scored(values, [fold] if diffs else [])


def _killer_statuses(baseline: Execution, trial: Execution) -> set[str]:
    """Return the statuses, on a mutant, of the tests that pass on the true code.

    A set of parameters has another name if the mutant changes it, or stops its collection.
    """
    passes = {check.name: check.status == "passed" for check in baseline.checks}
    functions = {name.partition("[")[0] for name, passed in passes.items() if passed}
    return {
        check.status
        for check in trial.checks
        if passes.get(check.name, check.name.partition("[")[0] in functions)
    }


def _diff(before: str, after: str) -> list[tuple[str, str]]:
    """Return the lines of a unified diff, each after its sign, without the two file headers."""
    lines = difflib.unified_diff(before.split("\n"), after.split("\n"), n=1, lineterm="")
    return [(line[0], line[1:]) for line in list(lines)[2:]]
