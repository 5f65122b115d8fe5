"""What a model is told about a failed attempt. A reference's tests never reach this module."""

import re

from codelantern.components.sandbox.programs import Check, Execution

NO_CODE = "The reply held no code."
_NOTHING_SEEN = "No example shows it, but the solution is not right for every input."
_MOST_LINES = 3
_MOST_CHARACTERS = 200
_LIMITS = {
    "timeout": "It ran out of time.",
    "memory_limit": "It ran out of memory.",
    "output_limit": "It printed too much.",
    "early_exit": "It ended the process.",
    "crashed": "It crashed.",
}


def feedback(on_examples: Execution | None, on_generated_tests: Execution | None) -> str:
    """Describe a failed attempt to the model.

    An example is quoted. Of a generated test, which the solver may not see, only the result is.
    """
    lines = _lines(on_examples, "")
    lines += _lines(on_generated_tests, "A further test, which may itself be wrong")
    return "\n".join(dict.fromkeys(lines)) or _NOTHING_SEEN


def _lines(run: Execution | None, label: str) -> list[str]:
    if run is None or run.outcome in ("passed", "no_tests", "skipped"):
        return []
    if run.outcome in _LIMITS:
        return [_LIMITS[run.outcome]]
    wrong = [check for check in run.checks if check.status in ("failed", "error")]
    lines = [
        f"{label} -> {_error_line(check.error, _without_assert_message(check))}"
        if label
        else f"{check.source[:_MOST_CHARACTERS]} -> {_error_line(check.error, check.message)}"
        for check in wrong
    ]
    return list(dict.fromkeys(lines))[:_MOST_LINES] or [_error_line(run.error, run.message)]


def _without_assert_message(check: Check) -> str:
    """Return only the values of a failed assertion. What follows them is the tester's text."""
    if check.status == "error":
        return check.message
    values = re.match(r"got .*?(?=: |$)|[^:\n]* != [^:\n]*", check.message)
    return values[0].strip() if values else ""


def _error_line(error: str, message: str) -> str:
    return ": ".join(filter(None, [error, message[:_MOST_CHARACTERS]]))
