import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from codelantern.components.code.languages import by_name
from codelantern.components.code.mutation.mutants import mutants

WORDS = ["data.path=src", "sandbox.cpu_seconds=0.5"]


def record(score, code, tests, *words):
    files = {"src/unit.py": code, "src/tests/test_unit.py": tests}
    (only,) = score("tests", *WORDS, *words, files=files).records
    return only


def test_the_slides_wrong_test_gives_a_success_rate_of_two_thirds(
    score, factorial, factorial_tests
):
    values = record(score, factorial, factorial_tests.replace("(0) == 1", "(0) == 0"))
    assert (values["execution_success_rate"], values["tests"]) == (2 / 3, 3)
    assert (values["flakiness"], values["stability"]) == (0, 1)
    assert [values[f"{kind}_coverage"] for kind in ("line", "branch", "function")] == [1, 1, 1]
    assert (values["paths"], values["import_coverage"]) == (3, 1 / 9)
    # The wrong test fails on every mutant too, and must kill none of them.
    assert any("+        return 2" in survivor["diff"] for survivor in values["survivors"])


def test_the_slides_three_mutants_give_two_thirds(score, factorial, factorial_tests):
    edits = [("n < 0", "-10 < n < 0"), ("return 1", "return 0"), ("*= i", "+= i")]
    files = {f"bad/{n}.py": factorial.replace(*edit) for n, edit in enumerate(edits)}
    files |= {"f.py": factorial, "checks.py": factorial_tests}
    result = score(
        "tests", "data.path=checks.py", "data.code=f.py", "data.mutants=bad", files=files
    )
    assert result.metrics["mutation_score"] == pytest.approx(2 / 3)
    (survivor,) = result.records[0]["survivors"]
    assert "+    if -10 < n < 0:" in survivor["diff"]
    assert "-10 &lt; n &lt; 0" in result.report.read_text()


VARIED = '''\
# -*- coding: latin-1 -*-
import contextlib, functools, threading

def walk(größe):
    """Yields."""
    for it in range(größe):
        if (it > 0 and
                it % 2):
            yield it
    return

@functools.cache
def guarded(n):
    with contextlib.suppress(KeyError):
        if n:
            raise KeyError
    try:
        return [1 // it for it in (n,)]
    except ZeroDivisionError:
        return None
    finally:
        n = 0

class Box:
    def never(self):
        while self:
            pass

    def apart(self, n):
        thread = threading.Thread(target=lambda: guarded(n))
        thread.start()
        thread.join()
        if n > 5: return 1
'''


def test_coverage_is_that_of_coverage_py(score):
    tests = "from unit import *\nassert list(walk(3)) == [1]\nassert Box().apart(1) is None\n"
    values = record(score, VARIED, tests, "study.metrics=[coverage]")
    Path("unit.py").write_text(VARIED, encoding="latin-1")
    Path("main.py").write_text(tests)
    for words in (["run", "--branch", "main.py"], ["json", "-q"]):
        subprocess.run([sys.executable, "-m", "coverage", *words], check=True)
    true = json.loads(Path("coverage.json").read_text())["files"]["unit.py"]
    assert values["missing_lines"] == true["missing_lines"] != []
    assert values["missing_branches"] == true["missing_branches"] != []
    assert (values["function_coverage"], values["paths"]) == (3 / 4, 3)


FLAKY = """\
import random, unittest
seen = []
def test_sets(): seen.append(1); assert one() == 1
def test_relies(): assert seen
def test_dice(): assert random.random() < 0.5
def test_always_fails(): assert one() == 2
def test_never_ends():
    while True: pass
class Case(unittest.TestCase):
    marks = []
    def test_a(self): self.assertFalse(self.marks)
    def test_b(self): self.marks.append(1)
"""


def test_flaky_means_mixed_outcomes(score):
    values = record(score, "def one():\n    return 1\n", FLAKY, "flakiness.repeats=20")
    assert values["flaky_tests"] == ["test_relies", "test_dice", "Case.test_a"]
    assert (values["flakiness"], values["stability"]) == pytest.approx((3 / 7, 4 / 7))
    assert (values["outcome"], values["line_coverage"], values["mutation_score"]) == (
        "timeout",
        1,
        1,
    )


def test_tests_that_assert_nothing_are_caught_by_the_control(score):
    files = {"src/m.py": "def at(x):\n    return [x][0]\n", "src/m_test.py": "def test(): at(1)"}
    result = score("tests", *WORDS, files=files)
    assert result.metrics["mutation_score"] == result.metrics["crash_score"] == 0.5
    assert "mutation_score is not clearly above its baseline" in result.report.read_text()


def test_broken_tests_score_nothing_and_broken_code_is_not_their_fault(score, factorial):
    rows = [(factorial, "def test(:"), ("import gone", "assert True"), ("def f(:", "assert f")]
    files = {"t.json": json.dumps([{"code": code, "tests": tests} for code, tests in rows])}
    result = score("tests", "data.path=t.json", files=files)
    names = "execution_success_rate", "line_coverage", "mutation_score"
    assert [[values[name] for name in names] for values in result.records] == [
        [0, 0, 0],
        [None] * 3,
    ]
    assert result.metrics["skipped_code_does_not_load"] == 1
    assert result.metrics["skipped_code_syntax_error"] == 1


@pytest.mark.parametrize("line", ["from app.unit import f", "from app import unit; f = unit.f"])
def test_tests_import_the_file_by_its_own_name(score, line):
    files = {"src/app/unit.py": "def f(): return 1", "src/test_unit.py": f"{line}\nassert f() == 1"}
    metrics = score("tests", *WORDS, "study.metrics=[success]", files=files).metrics
    assert metrics["execution_success_rate"] == 1


def test_mutants_differ_and_leave_alone_what_no_test_can_see():
    source = (
        "def f(a: int | None) -> 'x' * 2:\n    return a + 1\nif __name__ == '__main__':\n    f(2)\n"
    )
    python = by_name("python")
    drawn, left = mutants(source, python, 100, random.Random(0))
    changed = [" ".join(mutant.text.split("\n")[1].split()) for mutant in drawn]
    assert (sorted(changed), left) == (
        [f"return a {ending}" for ending in ("* 1", "+ 0", "+ 2", "- 1")],
        0,
    )
    assert len(mutants(source, python, 100, random.Random(0), every_swap=True)[0]) > 10
    assert mutants(source, python, 3, random.Random(0))[1] == 1


def test_the_examples_tell_two_styles_apart(score):
    metrics = score("tests").metrics
    assert metrics["mutation_score_of_careful"] > 0.8 > 0.5 > metrics["mutation_score_of_hasty"]
    assert metrics["flakiness_of_careful"] == 0 < metrics["flakiness_of_hasty"]


def test_a_reply_that_repeats_the_function_tests_the_true_one(score, factorial, factorial_tests):
    problem = {"id": "f", "statement": "n!", "solution": factorial, "tests": factorial_tests}
    reply = {"task_id": "f", "tests": f"```python\n{factorial}\n{factorial_tests}```"}
    files = {"p.jsonl": json.dumps(problem), "s.jsonl": json.dumps(reply)}
    words = "data.path=s.jsonl", "data.problems=p.jsonl", "study.metrics=[coverage]"
    assert score("tests", *words, files=files).metrics["line_coverage"] == 1


SLUGIFY = """\
import logging

class Slug(str): ...

def slugify(text):
    logging.getLogger(__name__).warning("called")
    return Slug("-".join(text.lower().split()))
"""
#: Ways for tests to reach the function `slugify` of the file `text/slugify.py`.
REACHING = [
    ("import slugify", "slugify.slugify"),
    ("from slugify import slugify", "slugify"),
    ("from slugify import *", "slugify"),
    ("import text.slugify as module", "module.slugify"),
    ("from text import slugify", "slugify.slugify"),
    ("from .slugify import slugify", "slugify"),
    ("from . import slugify", "slugify.slugify"),
    ("from ..text.slugify import slugify as make", "make"),
    ("import pytest\nslugify = pytest.importorskip('slugify')", "slugify.slugify"),
    ("import importlib\nslugify = importlib.import_module('text.slugify')", "slugify.slugify"),
]


def test_tests_may_import_a_module_that_has_a_function_of_its_name(score):
    files = {}
    for number, (start, function) in enumerate(REACHING):
        files[f"src/p{number}/text/slugify.py"] = SLUGIFY
        files[f"src/p{number}/text/test_slugify.py"] = (
            f"{start}\n"
            f"def test_words(): assert {function}('Two Words') == 'two-words'\n"
            f"def test_name(): assert type({function}('')).__module__.endswith('slugify')\n"
        )
    records = score("tests", "data.path=src", "study.metrics=[success]", files=files).records
    assert [record["execution_success_rate"] for record in records] == [1] * len(REACHING)


def test_each_set_of_parameters_is_a_test_that_can_kill_a_mutant(score):
    tests = (
        "import pytest\nfrom inv import inv\n"
        "CASES = [(1, 1), (2, 0.5), (4, 0.25), (5, 0.3)]\n"
        "@pytest.mark.parametrize('x,y', CASES)\n"
        "def test_inv(x, y): assert inv(x) == y\n"
    )
    code = "def inv(x): return 1 / x\n"
    files = {
        "inv.py": code,
        "checks.py": tests,
        "bad/wrong.py": code.replace("1", "2"),
        "bad/unloadable.py": f"{code}inv(0)",
        "bad/equal.py": code.replace("1", "1.0"),
    }
    words = ["data.path=checks.py", "data.code=inv.py", "data.mutants=bad"]
    (values,) = score("tests", *words, files=files).records
    assert (values["execution_success_rate"], values["tests"]) == (0.75, 4)
    assert (values["mutation_score"], values["crash_score"]) == pytest.approx((2 / 3, 1 / 3))
    assert (values["line_coverage"], values["process"]) == (1, "separate")


def test_a_slow_suites_mutant_keeps_the_whole_time_limit(score):
    code = "import time\ndef f():\n    while time.process_time() < 0.7: pass\n    return 1\n"
    files = {
        "f.py": code,
        "checks.py": "from f import f\ndef test_f(): assert f() == 1\n",
        "bad/same.py": code.replace("return 1", "return 2 - 1"),
    }
    words = ["data.path=checks.py", "data.code=f.py", "data.mutants=bad", "mutation.repeats=2"]
    result = score("tests", *words, "study.metrics=[mutation]", files=files)
    assert (result.metrics["mutants"], result.metrics["mutation_score"]) == (1, 0)
