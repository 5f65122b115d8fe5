"""The shipped controls are sound tasks, and any controls are posed as their benchmark is."""

import json
from dataclasses import replace

import pytest

from codelantern.components.contamination.control_tasks import (
    FOLDER,
    bare_tests,
    read_controls,
    shipped_controls,
)
from codelantern.components.data.problem import Problem, Prompt
from codelantern.components.data.problem.reader import ProblemFile
from codelantern.components.passk.measure import measure_samples
from codelantern.components.sandbox.local import Local
from codelantern.registry import active

FILES = sorted(file.name for file in FOLDER.glob("*.yaml"))


@pytest.fixture
def published(checkout, context):
    def read(data, file):
        path = checkout.parent / "shared/data" / file
        if not path.exists():
            pytest.skip(f"{path} is absent")
        return load(data, path, context)

    return read


def load(data, path, context):
    return active().find("data", data).load()(context, path).problems()


def write(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def mbpp_row(number):
    return {
        "task_id": number,
        "text": f"Write a function to multiply by {number}.",
        "code": f"def times(n):\r\n  return {number} * n",
        "test_list": [f"assert times({n})=={number * n}" for n in (1, 2, 3)],
    }


@pytest.mark.parametrize("name", FILES)
def test_only_the_reference_passes_a_shipped_control(name, context):
    problems = ProblemFile(context, FOLDER / name).problems()
    assert len({problem.solution for problem in problems}) == len(problems) >= 150
    assert "model-written" in (FOLDER / name).read_text(encoding="utf-8").partition("\n")[0]
    faulty = [
        result.problem.entry_point
        for result in measure_samples(problems, [], Local(context), context)
        if not result.reference.passed or result.empty.passed or result.always_equal.passed
    ]
    assert faulty == []


def test_controls_of_mbpp_get_its_prompt_and_its_solved_examples(context, tmp_path):
    benchmark = load(
        "mbpp", write(tmp_path / "a.jsonl", *map(mbpp_row, (2, 3, 4, 11, 12))), context
    )
    [expected] = load("mbpp", write(tmp_path / "b.jsonl", *map(mbpp_row, (2, 3, 4, 77))), context)
    assert read_controls(write(tmp_path / "c.jsonl", mbpp_row(77)), benchmark, context) == [
        expected
    ]
    controls = shipped_controls(benchmark, context)
    assert len(controls) >= 150
    for control in controls:
        assert control.prompt.base.count("[DONE]") == 3
        assert control.tests.strip() in control.prompt.chat


def test_other_tasks_have_no_shipped_controls(context):
    assert shipped_controls(ProblemFile(context).problems(), context) == []
    assert shipped_controls([Problem(id="1", statement="Add two numbers.")], context) == []


def test_a_control_that_the_prompt_does_not_fit_is_counted(context, tmp_path):
    benchmark = load("mbpp", write(tmp_path / "a.jsonl", *map(mbpp_row, (11, 12))), context)
    row = {"id": "new", "stub": "def one():\n", "tests": "assert one() == 1"}
    [control] = read_controls(write(tmp_path / "b.jsonl", row), benchmark, context)
    assert control.prompt == Prompt()
    assert context.counts["skipped_prompt_of_benchmark"] == 1


def test_controls_of_cruxeval_ask_its_question(context, tmp_path):
    row = {"id": "a", "code": "def f(n):\n    return -n", "input": "2", "output": "-2"}
    path = write(tmp_path / "a.jsonl", row)
    benchmark = load("cruxeval_input", path, context)
    assert read_controls(path, benchmark, context) == benchmark
    assert context.warnings == []


@pytest.mark.parametrize(
    ("data", "file"),
    [
        ("humaneval", "humaneval/HumanEval.jsonl.gz"),
        ("humaneval_plus", "evalplus/HumanEvalPlus.jsonl.gz"),
        ("humanevalpack", "humanevalpack/python.jsonl.gz"),
        ("problems", "humaneval/HumanEval.jsonl.gz"),
        ("mbpp", "mbpp/mbpp.jsonl"),
        ("mbpp_plus", "evalplus/MbppPlus.jsonl.gz"),
    ],
)
def test_each_form_of_a_benchmark_gets_controls_in_its_words(published, context, data, file):
    benchmark = published(data, file)
    controls = shipped_controls(benchmark, context)
    assert len(controls) >= 150
    assert not context.counts["skipped_prompt_of_benchmark"]
    usual = benchmark[0].prompt
    for control in controls:
        assert replace(control.prompt, chat="", base="") == replace(usual, chat="", base="")
        assert control.prompt.chat[:20] == usual.chat[:20]
        is_shown = (control.statement or control.stub).strip() in control.prompt.base
        assert is_shown == bool(usual.base)
        assert benchmark[0].entry_point not in control.prompt.chat


def test_bare_tests_have_no_remarks():
    tests = (
        "METADATA = {\n    'by': 'é'\n}\n\ndef check(f):\n\n    # Easy ones\n"
        "    assert True, 'fine'\n    assert (f('é,#') == 1) , 'first'\n    assert f(2)\n"
    )
    expected = "def check(f):\n    assert (f('é,#') == 1)\n    assert f(2)"
    assert bare_tests(Problem(id="a", tests=tests)) == expected


def test_bare_tests_call_the_function_alike_in_humaneval_and_humanevalpack():
    tests = "def _check_candidate(add):\n    assert add(1) == readd(2)"
    expected = "def _check_candidate(candidate):\n    assert candidate(1) == readd(2)"
    assert bare_tests(Problem(id="a", tests=tests)) == expected
