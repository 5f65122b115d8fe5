"""The control of the repair measurement: random changes of one operator, as many as the model had.

About one such change in ten makes a loop endless. So a try is first given little CPU time, and is
given up if its bug's own code needs only a small part of that. A model's patches never are.
"""

from collections.abc import Sequence
from typing import NamedTuple

from codelantern.components.code.mutation.swaps import random_swaps
from codelantern.components.code.transform.pipeline import normal_form
from codelantern.components.repair.checker import Checker, ChecksWithin, Version, language_of
from codelantern.components.repair.patches import Patch
from codelantern.components.repair.versions import ORIGINAL, TRANSFORMED, Case
from codelantern.components.sandbox.programs import Execution
from codelantern.context import Context

#: The limits on CPU time that come before the checker's own.
_SECONDS = (0.5, 2.5)
#: A try is given up at one of them only if its bug's code is at least this many times as fast.
_MARGIN = 5


class _Try(NamedTuple):
    case: Case
    code: str


def try_baseline(patches: Sequence[Patch], checker: Checker, context: Context) -> None:
    """Give the baseline as many tries as one prompt's patches had, but for an operator alone.

    Tries with one normal form run once. One with the form of its bug, as after a change to dead
    code, fails as the bug did.
    """
    by_case: dict[Case, list[Patch]] = {}
    for patch in patches:
        if patch.case.version in (ORIGINAL, TRANSFORMED):
            patch.baseline = False
            by_case.setdefault(patch.case, []).append(patch)
    by_form: dict[tuple[str, str], _Try] = {}
    tries: dict[Patch, _Try] = {}
    for case, samples in by_case.items():
        bug = case.bug
        buggy_form = normal_form(case.buggy, bug.language)
        random = context.random("baseline", bug.id)
        codes = random_swaps(case.buggy, language_of(bug), len(samples), random)
        for patch, code in zip(samples, codes, strict=False):
            form = normal_form(code, bug.language) or code
            if form != buggy_form:
                tries[patch] = by_form.setdefault((bug.id, form), _Try(case, code))
    runs = _check(list(by_form.values()), checker)
    for patch, attempt in tries.items():
        run = runs[attempt]
        patch.baseline = None if run.outcome == "sandbox_failure" else run.passed


def _check(tries: list[_Try], checker: Checker) -> dict[_Try, Execution]:
    """Run each try under longer and longer limits, until it ends or can be given up."""
    runs: dict[_Try, Execution] = {}
    if isinstance(checker, ChecksWithin):
        for seconds in _SECONDS:
            runs |= zip(tries, checker.check_within(_versions(tries), seconds), strict=True)
            stopped = [attempt for attempt in tries if runs[attempt].outcome == "timeout"]
            slow = _slow_cases([attempt.case for attempt in stopped], checker, seconds / _MARGIN)
            tries = [attempt for attempt in stopped if attempt.case in slow]
    return runs | dict(zip(tries, checker.check(_versions(tries)), strict=True))


def _slow_cases(cases: Sequence[Case], checker: ChecksWithin, seconds: float) -> set[Case]:
    """Return the cases whose fix takes longer than this, or whose bug does and yet ends."""
    fixes = [_Try(case, case.fixed) for case in cases]
    ending = [case for case in cases if not (case.failure and case.failure.outcome == "timeout")]
    probes = [*fixes, *(_Try(case, case.buggy) for case in ending)]
    runs = checker.check_within(_versions(probes), seconds)
    return {
        probe.case
        for probe, run in zip(probes, runs, strict=True)
        if run.outcome in ("timeout", "sandbox_failure")
    }


def _versions(tries: Sequence[_Try]) -> list[Version]:
    return [Version(case.bug, code) for case, code in tries]
