"""Variants keep a task solvable by its reference, and no longer show what was published."""

import ast
import doctest
import json
from dataclasses import replace
from itertools import islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codelantern.components.contamination.variants import make_variants
from codelantern.components.contamination.variants.editing import replacing
from codelantern.components.data.problem.benchmarks import cruxeval
from codelantern.components.languages.python.examples import find_examples, similar_calls
from codelantern.components.passk.measure import Sample, measure_samples
from codelantern.components.sandbox.local import Local
from codelantern.registry import active

ALL = ("names", "examples", "statement", "input")
STUB = '''def add(numbers, step):
    """Write a function that takes a list and returns the sum of every step-th element, "the last".
    Please add them all.
    >>> add([4, 9, 2, 30], 2)
    6
    """
'''
DOCSTRING_ROW = {
    "task_id": "Demo/0",
    "prompt": STUB,
    "entry_point": "add",
    "canonical_solution": "    return sum(numbers[::step])\n",
    "test": "def check(candidate):\n    assert candidate([1, 2, 3], 2) == 4\n",
}
CRUX_ROW = {
    "id": "sample_0",
    "code": "def f(text, count):\n    longer = text * count\n    return longer.upper()",
    "input": "'ab', 3",
    "output": "'ABABAB'",
}


def mbpp_row(number):
    return {
        "task_id": number,
        "text": f"Write a function to find the {number}-fold of the given number.",
        "code": f"def scale_up(n):\r\n  return {number} * n",
        "test_list": [f"assert scale_up({n})=={number * n}" for n in (10, 200, 3000)],
    }


@pytest.fixture
def read(context, tmp_path):
    def read(data, *rows):
        path = tmp_path / "tasks.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return active().find("data", data).load()(context, path).problems()

    return read


def rewrite(problems, context, names=ALL):
    variants = {name: active().find("variant", name).load()(context) for name in names}
    return make_variants(problems, variants, Local(context), context)


def passes(problem, code, context):
    sample = Sample(problem, 0, code, code)
    return measure_samples([problem], [sample], Local(context), context)[0].passes == 1


def test_a_docstring_task_gets_other_names_examples_and_words(read, context):
    [original] = read("humaneval", DOCSTRING_ROW)
    task = rewrite([original], context)["Demo/0"]
    problem = task.problem
    assert task.applied == ("names", "examples", "statement")
    for published in ("add(", "numbers", "[4, 9, 2, 30]", "Write a function that"):
        assert published not in problem.stub + problem.prompt.chat + problem.prompt.base
    for kept in ("Please add them", "step-th", ", step):", '"the last"'):
        assert kept in problem.stub
    assert problem.prompt.base == problem.stub.rstrip()
    assert problem.solution.startswith(problem.stub)
    [example] = doctest.DocTestParser().get_examples(ast.get_docstring(parsed(problem.solution)))
    numbers, step = map(ast.literal_eval, ast.parse(example.source).body[0].value.args)
    assert int(example.want) == sum(numbers[::step])
    assert not passes(problem, original.solution, context)
    assert context.counts["skipped_variant_input_not_applicable"] == 1


def parsed(solution):
    return ast.parse(solution).body[0]


def test_mbpp_keeps_its_solved_examples_and_its_tests(read, context):
    [original] = read("mbpp", *map(mbpp_row, (2, 3, 4, 11)))
    problem = rewrite([original], context, ("examples", "statement"))["11"].problem
    shots, _, task = problem.prompt.base.rpartition("[DONE]")
    assert shots == original.prompt.base.rpartition("[DONE]")[0]
    assert problem.tests == original.tests
    shown = find_examples(task, "scale_up")
    assert len(shown) == 3
    for call, _, result, _ in shown:
        assert call not in original.tests
        assert int(result) == 11 * int(call[len("scale_up(") : -1])
    assert original.statement not in task


@pytest.mark.parametrize("data", ["cruxeval_output", "cruxeval_input"])
def test_the_published_answer_of_cruxeval_is_wrong_for_the_new_input(read, context, data):
    [original] = read(data, CRUX_ROW)
    task = rewrite([original], context)["sample_0"]
    assert task.applied == ("names", "input")
    code, arguments, output = cruxeval.task_of(task.problem)
    text, count = ast.literal_eval(arguments)
    assert ast.literal_eval(output) == (text * count).upper()
    assert "longer" not in code
    assert task.problem.statement in task.problem.prompt.chat
    assert not passes(task.problem, original.solution, context)


def test_evalplus_grades_the_renamed_function(read, context):
    inputs = {"base_input": [[[1, 2, 3], 2]], "plus_input": [[[5, 6, 7], 1]], "atol": 0}
    [original] = read("humaneval_plus", DOCSTRING_ROW | inputs)
    problem = rewrite([original], context, ["names"])["Demo/0"].problem
    assert problem.entry_point != "add"
    assert passes(problem, f"def {problem.entry_point}(a, b):\n    return sum(a[::b])", context)
    assert not passes(problem, f"def {problem.entry_point}(a, b):\n    return 4", context)


def test_a_rewrite_that_breaks_the_reference_is_dropped_and_counted(read, context):
    test = "def check(candidate):\n    assert candidate.__name__ == 'a' + 'dd'\n"
    [original] = read("humaneval", DOCSTRING_ROW | {"test": test})
    unsolved = replace(original, id="unsolved", solution="")
    tasks = rewrite([original, unsolved], context, ("names", "statement"))
    assert {name: task.applied for name, task in tasks.items()} == {"Demo/0": ("statement",)}
    assert tasks["Demo/0"].problem.entry_point == "add"
    assert context.counts["skipped_variant_names_failing_reference"] == 1
    assert context.counts["skipped_variant_without_reference"] == 1


def test_an_example_stays_if_the_reference_hangs_on_other_inputs(read, context):
    body = "    while numbers[-1] not in (3, 30) or 9 not in numbers and step != 1: pass\n"
    test = "def check(candidate):\n    assert candidate([3], 1) is None\n"
    problems = read("humaneval", DOCSTRING_ROW | {"canonical_solution": body, "test": test})
    assert rewrite(problems, context, ["examples"]) == {}
    assert context.counts["skipped_variant_examples_not_applicable"] == 1


def test_the_seed_decides_the_variant(read, make_context):
    problems = read("humaneval", DOCSTRING_ROW)
    first, again, other = (rewrite(problems, make_context(seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("g(1, ')') ==> 'a#b'  # why", [("g(1, ')')", "'a#b'")]),
        ("g([2]) should return 16.", [("g([2])", "16")]),
        ("g(3) => true\ng(4) ➞ (1, 2)", [("g(3)", "true"), ("g(4)", "(1, 2)")]),
        (">>> g([])\n    >>> g([1])\n    1", [("g([1])", "1")]),
        ("g(2) == 1 + 9 = 10\ndef g(n):\nbig(2) == 1", []),
        ("g(0) -> 1\ng(n) -> 2 * g(n-1)\n>>> g(3)\n8", [("g(3)", "8")]),
    ],
)
def test_examples_are_found_as_people_write_them(text, expected):
    assert [(call, result) for call, _, result, _ in find_examples(text, "g")] == expected


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 500), min_size=1, max_size=8), st.text("abE 7(", max_size=8))
def test_similar_calls_keep_what_a_task_may_require(numbers, text):
    numbers.sort()
    call = f"g({numbers}, {len(numbers)}, {text + text[::-1]!r}, 'north')"
    for other in islice(similar_calls(call, "way = 'north'", Random(0)), 3):
        values, length, word, keyword = ast.literal_eval(other[1:])
        assert values == sorted(values)
        assert len(set(values)) == len(set(numbers))
        assert length == len(values)
        assert word == word[::-1]
        assert len(word) == 2 * len(text)
        assert keyword == "north"


def test_passages_are_replaced_at_once_and_at_any_indentation():
    edit = replacing({"g(1)\n    2": "g(2)\n    3", "g(2)\n    3": "g(5)\n    6"})
    assert edit("g(1)\n2\ng(2)\n\t3\ng(1)\n25") == "g(2)\n3\ng(5)\n\t6\ng(1)\n25"
