"""EvalPlus's comparison. This file is not imported: its text is the tests that the sandbox runs.

`grading.data` has lines of JSON: the task, its base and its plus inputs, and the answers to each
that `record_answers` kept. Most wrong solutions never come to the long lines, which stay unparsed.
A large answer comes as a digest. Where a sample's differs from the reference's, both run again on
that input, so that no answer is wrong unless its value is.
"""

import json
import math
import reprlib
from collections.abc import Callable
from typing import Any

import grading
import solution

#: A call may take this many times as long as the reference's, and at least a second.
TIME_FACTOR = 4
RELATIVE_TOLERANCE = 1e-7
FLOAT_TOLERANCE = 1e-6

PARTS = ("base", "plus")
LINES = grading.data.split("\n")
TASK = json.loads(LINES[0])
INPUTS = dict(zip(PARTS, LINES[1:], strict=False))
ANSWERS = dict(zip(PARTS, LINES[3:], strict=False))


def nested_tuples(value: Any) -> Any:
    return tuple(map(nested_tuples, value)) if isinstance(value, list) else value


SHAPES: dict[str, Callable[[Any], Any]] = {
    "plain": lambda value: value,
    "float": float,
    "complex": complex,
    "tuple": tuple,
    "tuples": lambda value: list(map(tuple, value)),
    "tuple_of_tuples": lambda value: tuple(map(tuple, value)),
    "tuple_with_tuples": lambda value: tuple(
        tuple(part) if isinstance(part, list) else part for part in value
    ),
    "nested_tuples": nested_tuples,
    "dict_of_tuples": lambda value: {key: tuple(part) for key, part in value.items()},
    "sets": lambda value: [set(part) if part and isinstance(part, list) else {} for part in value],
}


def read_inputs(part: str) -> list[list[Any]]:
    """Return the argument lists of `base` or `plus`, with the types that JSON lacks."""
    inputs: list[list[Any]] = json.loads(INPUTS[part])
    if not TASK["shapes"]:
        return inputs
    shapes = [SHAPES[name] for name in TASK["shapes"].split()]
    return [
        [shapes[min(place, len(shapes) - 1)](value) for place, value in enumerate(arguments)]
        for arguments in inputs
    ]


def is_close(value: Any, expected: Any, atol: float) -> bool:
    """Return whether numbers, or sequences of them, are close as `numpy.allclose` has it."""
    if isinstance(expected, list | tuple):
        if not isinstance(value, list | tuple) or len(value) != len(expected):
            return False
        return all(is_close(*pair, atol) for pair in zip(value, expected, strict=True))
    if not all(isinstance(number, int | float | complex) for number in (value, expected)):
        return False
    limit = atol + RELATIVE_TOLERANCE * abs(expected)
    return bool(value == expected or (math.isfinite(limit) and abs(value - expected) <= limit))


def has_floats(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and all(isinstance(part, float) for part in value)
    return isinstance(value, float)


def matches(value: Any, expected: Any, arguments: list[Any], atol: float) -> bool:
    """Return whether a result is right without the tolerance for floats, by the task's oracle."""
    oracle = TASK["oracle"]
    if oracle == "root":
        terms = [factor * math.pow(value, power) for power, factor in enumerate(arguments[0])]
        return abs(sum(terms)) <= atol
    if oracle == "as_set":
        return set(value) == set(expected)
    if oracle == "not_none":
        return bool(expected == (value if isinstance(value, bool) else value is not None))
    if oracle == "anything" or value == expected:
        return True
    if oracle == "or_zero":
        return bool(value == 0)
    if oracle == "or_pyramid":  # the second argument may be the height, and not the slant height
        edge, height = arguments
        area = edge**2 + 2 * edge * math.sqrt((edge / 2) ** 2 + height**2)
        return bool(abs(value - round(area)) <= atol)
    if oracle == "or_padded":  # the shorter number may be padded with zeros
        width = max(len(str(number)) for number in arguments)
        first, second = (map(int, str(number).zfill(width)) for number in arguments)
        return bool(value == sum(abs(a - b) for a, b in zip(first, second, strict=True)))
    return False


def require_right(value: Any, expected: Any, arguments: list[Any], atol: float) -> None:
    if matches(value, expected, arguments, atol):
        return
    may_be_close = atol and TASK["oracle"] != "root" and type(value) is type(expected)
    if not (may_be_close and is_close(value, expected, atol)):
        call = f"{TASK['entry_point']}({brief(arguments)[1:-1]})"
        raise AssertionError(f"{call} gave {brief(value)}, expected {brief(expected)}")


def brief(value: Any) -> str:
    try:
        return reprlib.repr(value)
    except ValueError:
        return "a huge integer"


def run_reference(arguments: list[Any]) -> Any:
    names: dict[str, Any] = {}
    exec(TASK["reference"], names)
    return names[TASK["entry_point"]](*grading.loads(grading.dumps(arguments)))


def record_answers() -> None:
    """Keep the reference's answers, or their digests, and the time that each call may take."""
    function = solution.evalplus_digesting(getattr(solution, TASK["entry_point"]))
    for part in PARTS:
        inputs = read_inputs(part)
        answers = []
        limits = []
        for arguments, call in zip(inputs, grading.timed(function, inputs), strict=True):
            (digest, value), seconds = call
            if TASK["oracle"] == "not_none":
                value = value is not None
            elif isinstance(value, dict):
                value = dict(value)
            if not digest:
                require_right(value, value, arguments, TASK["atol"])
            answers.append((digest, value))
            limits.append(max(1, round(TIME_FACTOR * seconds, 1)))
        grading.keep(grading.dumps((answers, limits)) + "\n")


def compare_answers(part: str) -> None:
    """Call the solution on the inputs of `base` or `plus`, and raise at its first wrong answer."""
    function = getattr(solution, TASK["entry_point"])
    inputs = read_inputs(part)
    answers, limits = grading.loads(ANSWERS[part])
    atol = TASK["atol"]
    calls = grading.each(solution.evalplus_digesting(function), inputs, limits)
    for arguments, call, answer, limit in zip(inputs, calls, answers, limits, strict=True):
        digest, value = call
        expected_digest, expected = answer
        if expected_digest:
            if type(digest) is str and digest == expected_digest:
                continue
            expected = run_reference(arguments)
        if digest:
            value = next(grading.each(function, [arguments], limit))
        # As in EvalPlus, the tolerance stays on once an answer has been a float.
        if not atol and has_floats(expected):
            atol = FLOAT_TOLERANCE
        require_right(value, expected, arguments, atol)
