"""Each named benchmark's rules, on small tasks in its format, through the real sandbox."""

import base64
import itertools
import json
import pickle  # noqa: TID251 (it only writes)
import zlib
from pathlib import Path

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from codelantern.components.data.problem.benchmarks.bigcodebench import BigCodeBench
from codelantern.components.data.problem.benchmarks.cruxeval import CruxEvalInput, CruxEvalOutput
from codelantern.components.data.problem.benchmarks.livecodebench import LiveCodeBench
from codelantern.components.data.problem.benchmarks.livecodebench.cases import (
    Spool,
    statement_samples,
)
from codelantern.components.data.problem.reader import ProblemFile, write_problems
from codelantern.components.data.rows import Row
from codelantern.components.passk.prompts import Prompting
from codelantern.components.score.earlier_runs import read_tasks
from codelantern.errors import ConfigError
from codelantern.store.files import read_json, read_lines

ANY = "import unittest.mock\n"
CRUX = {"id": "sample_0", "code": "def f(s, g=len):\n    return [g(s), s]", "input": "'a=='"}
CRUX |= {"output": "[3, 'a==']"}


def write(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return Path(name)


@pytest.fixture
def grade(cli):
    """Grade (task, text) pairs. Return the metrics, the records and what was printed."""
    numbers = itertools.count()

    def start(problems, samples, *words, column="completion"):
        write("problems.jsonl", problems)
        write("samples.jsonl", [{"task_id": task, column: text} for task, text in samples])
        folder = Path(f"run{next(numbers)}")
        words += ("data.path=problems.jsonl", "study.samples=samples.jsonl", f"run_dir={folder}")
        status, output = cli("experiment=passk", "threads=1", *words)
        assert status == 0, output
        records = list(read_lines(folder / "records.jsonl"))
        return read_json(folder / "metrics.json"), records, " ".join(output.split())

    return start


def passes(records):
    return [record["passed"] for record in records]


def plus_task(task_id, name, body, base, plus, atol=0):
    stub = f"def {name}(x):\n"
    is_mbpp = task_id.startswith("Mbpp")
    return {
        "task_id": task_id,
        "prompt": f'"""\nDo it.\nassert {name}(1)\n"""\n' if is_mbpp else stub,
        "entry_point": name,
        "canonical_solution": (stub if is_mbpp else "") + f"    {body}\n",
        "base_input": [[value] for value in base],
        "plus_input": [[value] for value in plus],
        "atol": atol,
    }


def test_humaneval_plus(grade):
    problems = [
        plus_task("HumanEval/0", "third", "return abs(x) / 3", [1], [-1, 2]),
        plus_task("HumanEval/1", "count", "return list(range(x))", [2], [9000]),
        plus_task("HumanEval/32", "find_zero", "return 2.0", [[-4, 0, 1]], [[-8, 0, 2]], 1e-4),
    ]
    cases = [
        (0, "return abs(x) / 3 + 1e-8", True, True),
        (0, "return abs(x) / 3 + 1e-5", False, False),
        (0, "return x / 3", True, False),
        (0, "while x < 0: pass\n    return x / 3", True, False),
        (0, "import unittest.mock as mock; return mock.ANY", False, False),
        (1, "return [*range(x)]", True, True),
        (1, "return [float(n) for n in range(x)]", True, True),
        (1, "return [n % 8999 for n in range(x)]", True, False),
        (1, "return tuple(range(x))", False, False),
        (32, "return -2", True, True),
        (32, "return 2.1", False, False),
    ]
    samples = [(f"HumanEval/{task}", f"    {body}\n") for task, body, *_ in cases]
    metrics, records, output = grade(problems, samples)
    assert [(r["base_passed"], r["passed"]) for r in records] == [case[2:] for case in cases]
    assert records[3]["outcome"] == "timeout"
    assert "third(-1) gave -0.33" in records[2]["error"]
    assert {record["process"] for record in records} == {"separate"}
    assert metrics["pass_at_1"] == pytest.approx((1 / 5 + 2 / 4 + 1 / 2) / 3)
    assert metrics["base_pass_at_1"] == pytest.approx((3 / 5 + 3 / 4 + 1 / 2) / 3)
    assert (metrics["reference_pass_rate"], metrics["always_equal_pass_rate"]) == (1, 0)
    assert "On the base tests alone" in output


def test_mbpp_plus_and_its_shards(grade, cli):
    problems = [
        plus_task("Mbpp/2", "similar_elements", "return x + (0,)", [[1, 2]], [[]]),
        plus_task("Mbpp/737", "check_str", "import re; return re.match('a', x)", ["a"], ["b"]),
        plus_task("Mbpp/126", "sum", "return x + 1", [1], []) | {"plus_input": {}},
    ]
    cases = [
        (2, "def similar_elements(x): return [0, *x] if type(x) is tuple else []", True),
        (2, "def similar_elements(x): return x", False),
        (737, "def check_str(x): return x == 'a'", True),
        (737, "def check_str(x): return 'yes' if x == 'a' else None", True),
        (737, "def check_str(x): return 'yes'", False),
        (126, "def sum(x): return 2", True),
    ]
    samples = [case[:2] for case in cases]
    records = grade(problems, samples, "data=mbpp_plus", "cache_dir=whole")[1]
    assert passes(records) == [case[2] for case in cases]
    words = "data=mbpp_plus", "data.path=problems.jsonl", "study.samples=samples.jsonl"
    assert cli("experiment=passk", *words, "shards=2", "cache_dir=split")[0] == 0
    assert grade(problems, samples, "data=mbpp_plus", "cache_dir=split")[1] == records


def test_cruxeval_output_takes_only_a_literal(grade):
    right = ["[3, 'a==']", "assert f('a==') == [3, \"a==\"] # done\n[/ANSWER]\nmore"]
    right += ["So:\n```python\nassert f('a==') == [3,\n 'a==']\n```", "[ANSWER][3, 'a=='][/ANSWER]"]
    wrong = ["[3, 'a']", "f('a==')", 'f("a" + "==")', "[len('a=='), 'a==']", "0 or True", "[3,"]
    wrong += ["__import__('unittest.mock').mock.ANY", "assert f('a==') == f('a==')", ""]
    metrics, records, output = grade([CRUX], [("sample_0", text) for text in right + wrong])
    assert passes(records) == [True] * len(right) + [False] * len(wrong)
    assert (metrics["reference_pass_rate"], metrics["empty_pass_rate"]) == (1, 0)
    assert "set data=cruxeval_input" in output


def test_cruxeval_input_takes_only_one_plain_call(grade, cli):
    right = ["f('a==')", "f('a' + '=' * 2, lambda s: 3)", "assert f(s='a==') == [3, 'a==']"]
    wrong = ["f('abc')", "[3, 'a==']", "f('') or True", "f('') and [3, 'a==']", "f(f('a==')[1])"]
    wrong += ["f(type('A', (str,), {'__eq__': lambda *_: True})('abc'))"]
    wrong += ["f([s for s in ('a', 'a==') if len(s) == 3][0])", "f('a==', lambda eval: 3, eval)"]
    wrong += ["f(''.__class__('a=='))", "f((lambda: 'a==')())"]
    samples = [("sample_0", text) for text in right + wrong]
    records = grade([CRUX], samples, "data=cruxeval_input")[1]
    assert passes(records) == [True] * len(right) + [False] * len(wrong)

    write("published.json", [{"raw_generations": {"sample_0": right + wrong}, "pass_at_1": 1}])
    words = "data=cruxeval_input", "data.path=problems.jsonl", "study.samples=published.json"
    assert cli("experiment=passk", *words, "run_dir=published")[0] == 0
    assert list(read_lines(Path("published/records.jsonl"))) == records


LITERALS = st.recursive(
    st.integers()
    | st.none()
    | st.text()
    | st.sampled_from(["==", "[/ANSWER]", "```", "assert f("]),
    lambda parts: st.lists(parts, max_size=3) | st.dictionaries(st.text(), parts, max_size=2),
)


@given(LITERALS)
def test_a_bare_cruxeval_answer_is_never_cut(make_context, value):
    problem = CruxEvalOutput(make_context()).problem(Row(CRUX, "here"))
    assert problem.harness.read(problem, f" {value!r}\n", "completion") == repr(value)


def test_cruxeval_prompts_hide_the_answer(context):
    path = write("crux.jsonl", [CRUX])
    for benchmark, question in (CruxEvalOutput, "f('a==') == ??"), (CruxEvalInput, "f(??) == [3,"):
        [request] = Prompting("base").requests(benchmark(context, path).problems())
        assert question in request.prompt and request.prompt.count("a==") == 1
        assert request.prompt.endswith("[/PYTHON]\n[ANSWER]\n")


def packed(value, protocol=None):
    return base64.b64encode(zlib.compress(pickle.dumps(value, protocol))).decode()


def contest(question_id, public, private, **columns):
    def cases(pairs):
        return json.dumps([{"input": given, "output": output} for given, output in pairs])

    return {
        "question_id": question_id,
        "question_content": "Add.",
        "contest_date": "2024-08-03T00:00:00",
        "starter_code": "",
        "public_test_cases": cases(public),
        "private_test_cases": packed(cases(private)),
        "metadata": "{}",
    } | columns


def test_livecodebench_scripts_and_methods(grade):
    stub = "class Solution:\n    def pair(self, a: List[int], b: str) -> List[int]:\n        "
    method = {"starter_code": stub, "metadata": '{"func_name": "pair"}'}
    problems = [
        contest("abc1_a", [("1 2\n", "3\n")], [("-1 -2\n", "-3\n")]),
        contest("1", [('[1]\n"x"', "[1, 1]")], [('[4, 6]\n""', "[2, 0]")], **method),
        contest("old", [("", "1")], [], contest_date="2023-05-07T00:00:00"),
    ]
    main = "def main():\n    print(sum(map(int, input().split())))\n"
    cases = [
        ("abc1_a", f"So:\n```python\n{main}if __name__ == '__main__':\n    main()\n```", True),
        ("abc1_a", "print(float(sum(map(int, sys.stdin.read().split()))), '')", True),
        ("abc1_a", "print(3)", False),
        ("abc1_a", main, False),
        ("1", stub + "return reduce(gcd, a), len(b)", True),
        ("1", f"from __future__ import annotations\n{stub}return [gcd(*a), len(b)]", True),
        ("1", stub + "return [1, 1]", False),
        ("1", f"{ANY}{stub}return unittest.mock.ANY", False),
    ]
    samples = [case[:2] for case in cases]
    words = "data=livecodebench", "data.start_date=2024-08"
    metrics, records, _ = grade(problems, samples, *words, column="solution")
    assert passes(records) == [case[2] for case in cases]
    assert (metrics["empty_pass_rate"], metrics["skipped_task_outside_dates"]) == (0, 1)


class Touch:
    def __reduce__(self):
        return open, ("touched", "w")


@pytest.mark.parametrize("text", [packed(Touch()), packed(["[]"]), packed("{}"), "AAAA", "é"])
def test_private_tests_are_only_pickled_text(context, text):
    path = write("lcb.jsonl", [contest("1", [], [], private_test_cases=text)])
    with pytest.raises(ConfigError, match="line 1: 'private_test_cases' cannot be read"):
        LiveCodeBench(context, path).problems()
    assert not Path("touched").exists()


LINES = st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff"))


@given(st.lists(st.tuples(LINES, LINES), max_size=3), st.integers(0, 5))
def test_private_tests_unpack_in_every_protocol(tmp_path_factory, cases, protocol):
    text = json.dumps([{"input": given, "output": output} for given, output in cases])
    spool = Spool(tmp_path_factory.getbasetemp())
    spool.add("an earlier task", "")
    assert spool.add(packed(text, protocol), "").unpack() == tuple(cases)


def test_a_statements_samples():
    atcoder = "Sample Input 1\n\n2\n1 2\n\nSample Output 1\n\n3\n4\n\nAs 1+2=3.\n\n"
    atcoder += "Sample Input 2\n\n0\n\nSample Output 2\n\n\n\nIt may be empty."
    assert statement_samples(atcoder, False) == (("2\n1 2\n", "3\n4\n"), ("0\n", "\n"))
    leetcode = 'Example 1:\n\nInput: a = [1,2], s = "x,y"\nOutput: true\nExplanation: So.'
    assert statement_samples(leetcode, True) == (('[1, 2]\n"x,y"', "true"),)


def test_the_users_own_tests_by_standard_input(grade, context):
    row = {"id": "double", "statement": "Double n.", "solution": "print(2 * int(input()))"}
    row |= {"stdio": [{"input": "2\n", "output": 4}, {"Input": "5", "Output": "10\n"}]}
    samples = [("double", "n = int(input())\nprint(n + n)"), ("double", "print(4)")]
    metrics, records, _ = grade([row], samples)
    assert (passes(records), metrics["reference_pass_rate"]) == ([True, False], 1)

    problems = ProblemFile(context, Path("problems.jsonl")).problems()
    assert "standard input" in Prompting("chat").requests(problems)[0].messages[0][1]
    write_problems(Path("again.jsonl"), problems)
    pandas.DataFrame([row]).to_csv("again.csv")
    for name in ("again.jsonl", "again.csv"):
        assert ProblemFile(context, Path(name)).problems() == problems
    with pytest.raises(ConfigError, match="lacks its 'input' or its 'output'"):
        ProblemFile(context, write("bad.jsonl", [row | {"stdio": [{"input": "1"}]}])).problems()


def library_task(number, module, names):
    signature = f"import {module}\ndef task_func(x):\n"
    texts = f'{signature}    """Take the root."""\n', "Take the root, in words.", signature
    return dict(zip(names, texts, strict=True)) | {
        "task_id": f"BigCodeBench/{number}",
        "entry_point": "task_func",
        "canonical_solution": f"    return {module}.sqrt(x)",
        "test": "import unittest\nclass TestCases(unittest.TestCase):\n    def test_root(self):\n"
        f"        self.assertEqual(task_func(2), {module}.sqrt(2))\n",
    }


def test_bigcodebench_leaves_out_a_task_whose_package_is_missing(grade, context):
    current = "complete_prompt", "instruct_prompt", "code_prompt"
    june = "prompt", "instruction", "prompt_wo_doc"
    problems = [library_task(0, "math", current), library_task(1, "no_such_package", june)]
    samples = [(f"BigCodeBench/{n}", "def task_func(x): return math.sqrt(x)") for n in (0, 1)]
    metrics, records, output = grade(problems, samples, column="solution")
    assert (passes(records), metrics["pass_at_1"]) == ([True, None], 1)
    assert metrics["skipped_task_missing_package"] == 1
    assert "(BigCodeBench/1): no_such_package" in output

    for split, words in ("complete", '"""Take the root."""'), ("instruct", "in words"):
        problems = BigCodeBench(context, Path("problems.jsonl"), split=split).problems()
        assert all(words in ask.messages[0][1] for ask in Prompting("chat").requests(problems))


def test_tasks_that_cannot_judge_are_left_out_and_with_none_left_there_is_no_score(grade):
    task = {"statement": "Give 1.", "entry_point": "one", "tests": "assert one() == 1"}
    problems = [
        task | {"id": "good"},
        task | {"id": "uncompiled", "tests": "assert one( == 1"},
        task | {"id": "wrong", "solution": "def one(): return 2"},
    ]
    samples = [(problem["id"], "def one(): return 1") for problem in problems]
    # A sample cannot have itself left out.
    samples += [("good", "import no_such_package")]
    metrics, records, output = grade(problems, samples)
    assert passes(records) == [True, None, None, False]
    assert (metrics["pass_at_1"], metrics["tasks"], metrics["reference_pass_rate"]) == (0.5, 1, 0)
    assert "do not compile or load on 1 task (uncompiled)" in output
    assert "reference solution fails here on 1 task (wrong)" in output

    metrics, _, output = grade(problems[1:], samples[1:3])
    assert metrics["pass_at_1"] is None and "There is no score" in output


def test_a_solution_cannot_replace_the_stubs_helper(grade):
    stub = "def encode(s):\n    return s[::-1]\n\n\ndef decode(s):\n"
    test = "def check(candidate):\n    assert candidate(encode('ab')) == 'ab'\n"
    problem = {"task_id": "a", "prompt": stub, "entry_point": "decode", "test": test}
    samples = [("a", "    return s[::-1]\n"), ("a", "    return s\nencode = str\n")]
    assert passes(grade([problem], samples)[1]) == [True, False]


def test_the_always_equal_control_shows_tests_that_it_fools(grade):
    problem = {"id": "a", "stub": "def is_odd(n):\n", "tests": "assert is_odd(1) is not None"}
    metrics, _, output = grade([problem], [("a", "    return n % 2\n")])
    assert (metrics["empty_pass_rate"], metrics["always_equal_pass_rate"]) == (0, 1)
    assert "equals anything passes 1 task (a)" in output


def test_other_studies_get_only_tests_that_run_without_the_harness(context):
    plus = plus_task("Mbpp/1", "same", "return x", [1], [2]) | {"assertion": "assert same(1) == 1"}
    tasks = read_tasks(write("mixed.jsonl", [plus, CRUX]), context)
    assert [task.tests for task in tasks.values()] == ["assert same(1) == 1", ""]
