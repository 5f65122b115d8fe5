"""Examples in a Python task: find them, propose calls on other inputs, and evaluate those."""

import ast
import json
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise
from random import Random

from codelantern.components.code.transform.source import Edit, Source, splice
from codelantern.components.languages.python.transform.parsed import tree_of

_Span = tuple[int, int]

#: What stands between a call and its result: a sign, a few words, or a doctest's line break.
_GIVES = re.compile(r" *(?:# *)?(?:=*=>|->|==?|➞|should return|returns) *|[ \t]*\n[ \t]*")
_AFTER_RESULT = re.compile(r" *(?:[.,]|#.*)?")
_LONGEST_LINE = 2000
#: A character is only exchanged within its group, so that a text keeps its shape.
_ALPHABETS = ("aeiou", "bcdfghjklmnpqrstvwxz", "23456789")
_SECONDS_PER_CALL = 1
_EVALUATOR = """

def evaluate_example(call):
    try:
        return eval(call, globals()).__repr__()[:{limit}]
    except Exception:
        return ""
"""
_TESTS = """import json

import grading


def test_examples():
    for result in grading.each(evaluate_example, {calls!r}, {seconds}):
        grading.keep(json.dumps(result) + "\\n")
"""


def find_examples(text: str, entry_point: str) -> list[tuple[str, str, str, str]]:
    """Return each example's call, the text up to its result, the result, and the rest of its line.

    The call is on one line, and the result is a literal. What comes before a recurrence such as
    `f(n - 1)` is taken for its base cases, which are part of the definition.
    """
    called = rf"(?<![\w.]){re.escape(entry_point)} ?\("
    text = re.split(rf"{called}[a-z] ?[-+]", text)[-1]
    examples = []
    for name in re.finditer(called, text):
        line = _line_from(text, name.start())
        calls = (line[: bracket.end()] for bracket in re.finditer(r"\)", line))
        call = next(filter(_expression, calls), "")
        if call and (gives := _GIVES.match(text, name.start() + len(call))):
            line = _line_from(text, gives.end())
            for end in range(len(line), 0, -1):
                result = line[:end]
                is_whole = _AFTER_RESULT.fullmatch(line, end) and result[-1] not in " .,"
                if is_whole and kind_of_value(result) and not _has_comment(result):
                    examples.append((call, gives[0], result, line[end:]))
                    break
    return examples


def kind_of_value(text: str) -> tuple[str, bool] | None:
    """Return a literal's type and truth, or None if the text is no literal."""
    node = _expression(text.capitalize() if text in ("true", "false") else text)
    try:
        value = ast.literal_eval(node or "")
    except (ValueError, TypeError, SyntaxError, OverflowError):
        return None
    return "number" if type(value) in (int, float) else type(value).__name__, bool(value)


def similar_calls(call: str, solution: str, random: Random, loosely: bool = False) -> Iterator[str]:
    """Yield calls without end that are written like this one, with other literals.

    What a task may require of its input is kept: lengths, order, signs, which values are equal, an
    argument that is another's length, and the words that the solution looks for. With `loosely`,
    the characters of a text are also shuffled.
    """
    node = _expression(call)
    # Offsets in a tree count bytes.
    if not isinstance(node, ast.Call) or not call.isascii() or "\n" in call:
        node = ast.Call(ast.Name(""), [], [])
    lengths = _length_arguments(node)
    constants = [
        part for part in ast.walk(node) if isinstance(part, ast.Constant) and part not in lengths
    ]
    keywords = _words_in_literals(solution)
    while True:
        numbers = _other_numbers([constant.value for constant in constants], random)
        letters = _other_letters(random)
        changes = []
        for constant in constants:
            start, end = _span(constant)
            written = call[start:end]
            if type(constant.value) in (int, float):
                written = repr(numbers.get((constant.value, type(constant.value)), constant.value))
            elif isinstance(constant.value, str) and written[1:-1] == constant.value:
                text = _translated(constant.value, letters, keywords)
                if loosely:
                    text = "".join(random.sample(text, len(text)))
                written = written[0] + text + written[-1]
            changes.append(((start, end), written))
        yield _with_lists_shuffled(splice(call, changes), random) if constants else call


def evaluation(solution: str, calls: Sequence[str]) -> tuple[str, str]:
    """Return a program and tests that keep the result of each call, for `read_results`."""
    tests = _TESTS.format(calls=[(call,) for call in calls], seconds=_SECONDS_PER_CALL)
    return solution + _EVALUATOR.format(limit=_LONGEST_LINE), tests


def read_results(kept: str) -> list[str]:
    """Return each call's result as code, or "" if it raised. A timeout ends the list early."""
    return [str(json.loads(line)) for line in kept.split("\n")[:-1]]


def without_remarks(tests: str) -> str:
    """Return tests without comments, metadata, messages, and asserts that cannot fail."""
    # HumanEvalPack has the function's own name where HumanEval has `candidate`.
    if check := re.search(r"(?<=def _check_candidate\()\w+", tests):
        body = re.sub(rf"(?<![\w.]){check[0]}\(", "candidate(", tests[check.end() :])
        tests = f"{tests[: check.start()]}candidate{body}"
    source = Source(text=tests, language="python")
    starts = [0, *accumulate(map(len, source.data.splitlines(keepends=True)))]

    def end_of(node: ast.expr | ast.stmt) -> int:
        return starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)

    edits = []
    for node in ast.walk(tree_of(tests) or ast.Pass()):
        match node:
            case ast.Assign([ast.Name("METADATA")]) | ast.Assert(ast.Constant(True)):
                edits.append(Edit(starts[node.lineno - 1] + node.col_offset, end_of(node), ()))
            case ast.Assert(test, ast.expr()):
                comma = source.data.index(b",", end_of(test))
                edits.append(Edit(comma, end_of(node), ()))
    lines = (line.rstrip() for line in source.edited(edits).text.split("\n"))
    return "\n".join(line for line in lines if line and not line.lstrip().startswith("#"))


def _line_from(text: str, start: int) -> str:
    return text[start : start + _LONGEST_LINE].partition("\n")[0].rstrip()


def _expression(text: str) -> ast.expr | None:
    match tree_of(text):
        case ast.Module([ast.Expr(value)]):
            return value
    return None


def _has_comment(text: str) -> bool:
    return _expression(f"({text})") is None


def _span(node: ast.expr) -> _Span:
    return node.col_offset, node.end_col_offset or 0


def _length_arguments(call: ast.Call) -> list[ast.expr]:
    """Return the arguments that are the length or the last index of another."""
    lengths = set()
    for node in (part for argument in call.args for part in ast.walk(argument)):
        match node:
            case ast.List(items) | ast.Tuple(items) | ast.Constant(str(items)):
                lengths |= {len(items), len(items) - 1}
    return [node for node in call.args if isinstance(node, ast.Constant) and node.value in lengths]


def _words_in_literals(code: str) -> set[str]:
    """Return the words in a program's strings, but for its docstrings."""
    nodes = list(ast.walk(tree_of(code) or ast.Pass()))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return {
        word
        for node in nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings
        for word in re.findall(r"\w+", node.value)
    }


def _other_numbers(values: Sequence[object], random: Random) -> dict[tuple[object, type], float]:
    """Map numbers to nearby ones in the same order. The integers 0 and 1 stay."""
    numbers: dict[tuple[object, type], float] = {}
    previous = 1
    for value in sorted({value for value in values if type(value) is int and value > 1}):
        reach = max(3, value // 4)
        previous = max(previous + 1, value + random.randint(-reach, reach))
        numbers[value, int] = previous
    factor = random.choice((0.5, 1.5, 2, 3))
    for fraction in values:
        if isinstance(fraction, float):
            numbers[fraction, float] = float(f"{fraction * factor:.10g}")
    return numbers


def _other_letters(random: Random) -> dict[int, int]:
    old = "".join(_ALPHABETS)
    new = "".join("".join(random.sample(alphabet, len(alphabet))) for alphabet in _ALPHABETS)
    return str.maketrans(old + old.upper(), new + new.upper())


def _translated(text: str, letters: dict[int, int], keywords: Collection[str]) -> str:
    words = re.split(r"(\W+)", text)
    return "".join(word if word in keywords else word.translate(letters) for word in words)


def _with_lists_shuffled(call: str, random: Random) -> str:
    """Shuffle the lists of numbers that are arguments, unless they are sorted."""
    node = _expression(call)
    changes: list[tuple[_Span, str]] = []
    for argument in node.args if isinstance(node, ast.Call) else []:
        spans = [_span(item) for item in argument.elts] if isinstance(argument, ast.List) else []
        items = [call[start:end] for start, end in spans]
        if all(re.fullmatch(r"-?\d+(\.\d*)?", item) for item in items):
            steps = [float(second) - float(first) for first, second in pairwise(items)]
            if min(steps, default=0) < 0 < max(steps, default=0):
                changes += zip(spans, random.sample(items, len(items)), strict=True)
    return splice(call, changes)
