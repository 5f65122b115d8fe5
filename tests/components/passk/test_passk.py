import itertools
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codelantern.components.data.problem import Problem
from codelantern.components.models.backend import Request
from codelantern.components.models.calls import Caller
from codelantern.components.models.hf import backend as huggingface
from codelantern.components.models.replies.extraction import solution_reader
from codelantern.components.models.server.api import Api
from codelantern.components.models.server.bodies import Dialect
from codelantern.components.passk import study
from codelantern.components.passk.measure import Sample, TaskResult, Verdict
from codelantern.store.files import read_json, read_lines

RIGHT, WRONG = "    return x + STEP\n", "    return x\n"

#: It answers from the prompt and the sample's index, and notes each request.
PLUGIN = """
import json
from dataclasses import asdict
from pathlib import Path

from codelantern import register
from codelantern.components.models.backend import Abilities, Completion, Failure


@register("model", "scripted")
class Scripted:
    def __init__(self, chat: bool = True):
        self.chat = chat

    def identity(self):
        return {"name": "scripted", "revision": "1"}

    def abilities(self):
        return Abilities("cloze" if self.chat else "left_to_right")

    def generate(self, requests):
        with open("asked.jsonl", "a") as log:
            log.writelines(json.dumps(asdict(request)) + "\\n" for request in requests)
        replies = json.loads(Path("replies.json").read_text())
        return [self.answer(ask, replies[ask.sample % len(replies)]) for ask in requests]

    def answer(self, request, text):
        if text is None:
            return Failure("down")
        reason = "length" if text.endswith("+") else "stop"
        return Completion(text[: request.end(text)], reason, 1, 1)
"""

#: Another study, which measures a model on problems of its own and on samples of its own.
OTHER_STUDY = """
from codelantern import Context, Findings, register
from codelantern.components.data.problem import Problem
from codelantern.components.models.backend import Backend
from codelantern.components.passk import measure
from codelantern.components.sandbox.programs import Sandbox


@register("study", "shifts")
def shifts(context: Context, model: Backend, sandbox: Sandbox) -> Findings:
    problems = [
        Problem(id=str(n), stub=f"def shift(x):  # {n}", tests=f"assert shift(0) == {n % 2}")
        for n in range(6)
    ]
    zeros = [measure.Sample(problem, 0, "", "shift = lambda x: 0") for problem in problems[:3]]

    def of_model():
        with context.scope("model") as scoped:
            return measure.measure_model(problems, model, sandbox, scoped)

    def of_zeros():
        with context.scope("zeros") as scoped:
            return measure.measure_samples(problems, zeros, sandbox, scoped)

    by_model, by_zeros = context.gather(of_model, of_zeros)
    for result in by_model:
        context.record(result.problem.id, result.problem.id, solved=result.pass_at(1))
    metrics = measure.pass_at_k(by_model).as_metrics("model")
    return Findings(metrics | measure.pass_at_k(by_zeros).as_metrics("zeros"))
"""
OTHER_EXPERIMENT = """\
# @package _global_
defaults:
  - /model: hf
  - /sandbox: local
study:
  component: shifts
"""


def task(number, **changes):
    return {
        "task_id": f"Own/{number}",
        "prompt": f'STEP = {number}\n\n\ndef shift(x):\n    """Add STEP to x."""\n',
        "entry_point": "shift",
        "canonical_solution": RIGHT,
        "test": f"def check(candidate):\n    assert candidate(100) == {100 + number}\n",
    } | changes


def write(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def asked():
    return list(read_lines(Path("asked.jsonl")))


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    path = tmp_path_factory.mktemp("plugin") / "passk_scripted.py"
    path.write_text(PLUGIN)
    return path


@pytest.fixture
def run(cli):
    """Returns the metrics, the records and what was printed."""
    numbers = itertools.count()

    def start(*words):
        folder = Path(f"run{next(numbers)}")
        status, output = cli("experiment=passk", f"run_dir={folder}", "threads=1", *words)
        assert status == 0, output
        records = list(read_lines(folder / "records.jsonl"))
        return read_json(folder / "metrics.json"), records, " ".join(output.split())

    return start


@pytest.fixture
def grade(run):
    def start(problems, samples, *words):
        write("problems.jsonl", problems)
        write("samples.jsonl", samples)
        return run("data.path=problems.jsonl", "study.samples=samples.jsonl", *words)

    return start


@pytest.fixture
def scripted(plugin):
    def words(*replies):
        write("problems.jsonl", map(task, range(1, 4)))
        Path("replies.json").write_text(json.dumps(replies))
        return "--plugin", plugin, "model=scripted", "data.path=problems.jsonl"

    return words


@given(st.lists(st.booleans(), min_size=1, max_size=8), st.data())
def test_the_estimate_is_the_share_of_all_draws_that_have_a_pass(passes, data):
    k = data.draw(st.integers(1, len(passes)))
    draws = [any(draw) for draw in itertools.combinations(passes, k)]
    sample = Sample(Problem(id="1"), 0, "", "")
    verdicts = [Verdict(sample, "passed" if passed else "failed") for passed in passes]
    result = TaskResult(sample.problem, [*verdicts, Verdict(sample, "model_failure")], None, None)
    assert result.pass_at(k) == pytest.approx(sum(draws) / len(draws))


def test_a_file_is_graded_without_the_hub(grade, monkeypatch):
    monkeypatch.setattr(huggingface, "_commit", lambda *_: pytest.fail("The hub was asked."))
    samples = [
        {"task_id": f"Own/{number}", "completion": RIGHT if index < number - 1 else WRONG}
        for number in range(1, 6)
        for index in range(4)
    ]
    samples += [{"task_id": "Own/5", "completion": RIGHT}, {"task_id": "Own/9", "completion": ""}]
    samples += [{"task_id": "Own/7", "completion": ""}, {"task_id": "Own/1", "completion": None}]
    problems = [*map(task, range(1, 7)), task(7, test="")]
    metrics, records, output = grade(problems, samples, "study.ks=[2,5]")

    assert metrics["pass_at_1_low"] < metrics["pass_at_1"] == 0.5 < metrics["pass_at_1_high"]
    assert metrics["pass_at_2"] == pytest.approx((0 + 1 / 2 + 5 / 6 + 1 + 1) / 5)
    assert metrics["pass_at_5"] is metrics["pass_at_5_low"] is None
    assert (metrics["reference_pass_rate"], metrics["empty_pass_rate"]) == (1, 0)
    assert (metrics["outcome_passed"], metrics["outcome_failed"]) == (11, 10)
    assert {name: value for name, value in metrics.items() if name.startswith("skipped_")} == {
        "skipped_sample_of_skipped_task": 1,
        "skipped_sample_without_task": 1,
        "skipped_sample_without_text": 1,
        "skipped_task_without_samples": 1,
        "skipped_task_without_tests": 1,
    }
    assert "not the whole set's score" in output
    wanted = {"id": "Own/2#0", "group": "Own/2", "task_id": "Own/2", "outcome": "passed"}
    assert records[4].items() >= (wanted | {"code": task(2)["prompt"] + RIGHT}).items()


def test_code_runs_as_it_stands_and_is_extracted_from_a_reply(grade):
    whole = f"def shift(x):\n{RIGHT}"
    cases = [
        ({"solution": f"STEP = 1\n{whole}", "completion": WRONG}, "passed"),
        ({"solution": whole}, "error"),
        ({"completion": "I can't do <script> that."}, "no_code"),
        ({"completion": f"{RIGHT}\ndef check(x):\n    pass\n"}, "passed"),
        ({"completion": f"Sure!\n```python\n{whole}print(shift(input()))\n```"}, "passed"),
        ({"completion": f"{RIGHT}import sys\nsys.exit(0)\n"}, "early_exit"),
        ({"completion": "    y = (\n"}, "syntax_error"),
        ({"completion": ""}, "failed"),
    ]
    samples = [{"task_id": "Own/1"} | sample for sample, _ in cases]
    metrics, records, _ = grade([task(1)], samples)
    assert [record["outcome"] for record in records] == [outcome for _, outcome in cases]
    assert metrics["pass_at_1"] == 3 / 8
    assert "&lt;script&gt;" in Path("run0/report.html").read_text()
    assert grade([task(1)], samples, "study.extract=never")[1][4]["outcome"] == "syntax_error"


def test_mbpp_java_and_an_entry_point_called_check(grade):
    junit = (
        "import org.junit.*;\n"
        "public class OneTest { @Test public void one() { Assert.assertEquals(1, One.get()); } }"
    )
    problems = [
        {
            "task_id": 2,
            "text": "Test.",
            "test_list": ["assert test_it(1)", "assert not test_it(0)"],
        },
        task(1, prompt="def check(x):\n", entry_point="check", canonical_solution="  return x + 1"),
        {"id": "j", "language": "java", "stub": "public class One {\n", "tests": junit},
    ]
    samples = [
        {"task_id": task_id, "completion": "test_it = bool"} for task_id in (2, "2", "Mbpp/2")
    ]
    samples += [{"task_id": "Own/1", "completion": ["  return x + 1", "  return x"]}]
    samples += [{"task_id": "j", "completion": "static int get() { return 1; } }"}]
    _, records, _ = grade(problems, samples)
    assert [record["id"] for record in records] == [
        "2#0",
        "2#1",
        "2#2",
        "Own/1#0",
        "Own/1#1",
        "j#0",
    ]
    assert [record["passed"] for record in records] == [True, True, True, True, False, True]


def test_controls_that_undermine_the_figure_are_warned_of(grade):
    problems = [task(1, canonical_solution=WRONG), task(2, test="assert shift(1) != 7")]
    samples = [{"task_id": f"Own/{number}", "completion": WRONG} for number in (1, 2)]
    metrics, _, output = grade(problems, samples)
    assert (metrics["reference_pass_rate"], metrics["skipped_task_failing_reference"]) == (0.5, 1)
    assert (metrics["empty_pass_rate"], metrics["tasks"]) == (1, 1)
    assert "reference solution fails here on 1 task (Own/1)" in output
    assert "does nothing passes 1 task (Own/2)" in output and "no better than it" in output


def test_failed_calls_are_not_scored_and_are_made_again(run, scripted):
    good, cut = f"```python\ndef shift(x):\n{RIGHT}```", "```python\ndef shift(x):\n    return x +"
    metrics, records, output = run(*scripted(good, cut, None), "study.n=3", "study.ks=3")
    assert (metrics["pass_at_1"], metrics["pass_at_3"]) == (0.5, None)
    assert metrics["failed_model_call"] == metrics["truncated_reply"] == 3
    assert [(record["passed"], record["outcome"]) for record in records[1:3]] == [
        (False, "syntax_error"),
        (None, "model_failure"),
    ]
    assert "reached the token limit" in output and "A sample from scripted passes" in output
    prompts = "".join(request["messages"][0][1] for request in asked())
    assert "Add STEP to x" in prompts and "100" not in prompts and RIGHT not in prompts

    assert run(*scripted(good), "study.n=3", "study.ks=3")[0]["pass_at_3"] == 1
    assert [request["sample"] for request in asked()[9:]] == [2, 2, 2]


def test_a_base_model_continues_the_stub(run, scripted):
    metrics, _, _ = run(*scripted(f"\n{RIGHT}\ndef shift(x):\n{WRONG}"), "model.chat=false")
    assert metrics["pass_at_1"] == 1
    wanted = {"prompt": task(1)["prompt"].strip(), "temperature": 0, "max_tokens": 1024}
    assert asked()[0].items() >= wanted.items()


def test_shards_and_smaller_runs_fill_the_cache_and_a_seed_gives_new_samples(run, cli, scripted):
    words = (*scripted(RIGHT), "study.n=2")
    assert "6 calls to make" in cli("check", "experiment=passk", *words)[1]
    assert cli("experiment=passk", *words, "study.tasks=2", "shards=2")[0] == 0
    assert len(asked()) == 4
    run(*words)
    assert [(request["temperature"], request["top_p"]) for request in asked()] == [(0.8, 0.95)] * 6
    run(*words, "seed=1")
    assert len(asked()) == 12


def test_another_study_measures_its_own_problems_with_shards(cli, scripted):
    Path("conf/experiment").mkdir(parents=True)
    Path("conf/experiment/shifts.yaml").write_text(OTHER_EXPERIMENT)
    Path("shifts_study.py").write_text(OTHER_STUDY)
    words = [*scripted("```python\ndef shift(x):\n    return 1\n```")[:3], "experiment=shifts"]
    words += ["--plugin", "shifts_study.py", "--config-dir", "conf", "run_dir=run"]
    status, output = cli(*words, "shards=2")
    assert status == 0 and len(asked()) == 6 and not Path("run/metrics.json").exists(), output
    status, output = cli(*words)
    assert status == 0 and len(asked()) == 6, output
    metrics = read_json(Path("run/metrics.json"))
    assert (metrics["model"], metrics["zeros"]) == (0.5, pytest.approx(2 / 3))
    assert [name for name in metrics if name.startswith("skipped")] == [
        "skipped_zeros_task_without_samples"
    ]
    assert [record["solved"] for record in read_lines(Path("run/records.jsonl"))] == [0, 1] * 3


def test_compare_gives_the_difference_of_the_two_pass_rates(grade, cli):
    def samples(*texts):
        return [{"task_id": f"Own/{n}", "completion": text} for n in range(1, 6) for text in texts]

    grade(map(task, range(1, 6)), samples(RIGHT))
    grade(map(task, range(1, 6)), samples(RIGHT, WRONG, WRONG, WRONG))
    output = " ".join(cli("compare", "run0", "run1")[1].split())
    assert "#2 minus #1 passed 5 groups -0.750" in output
    assert "No difference could reach significance with so few shared groups (5)" in output


@pytest.mark.parametrize(
    ("word", "samples", "message"),
    [
        ("study.temperature=0", [], "all samples are the same"),
        ("study.chat_prompt='{{tests}}'", [], "uses 'tests', which it is not given"),
        ("seed=0", [], "has no samples"),
        ("seed=0", [{"task_id": "Own/1", "answer": ""}], "line 1 is not a sample"),
        ("seed=0", [{"task_id": "HumanEval/1", "solution": ""}], "Set data.path"),
    ],
)
def test_mistakes(cli, word, samples, message):
    write("samples.jsonl", samples)
    status, output = cli("experiment=passk", "study.samples=samples.jsonl", "study.n=2", word)
    assert status == 2 and message in output


def test_the_quick_look_takes_three_samples_of_ten_easy_tasks(run, scripted):
    metrics, records, _ = run(*scripted("No.")[:-1])
    assert (metrics["tasks"], metrics["outcome_no_code"]) == (10, 30)
    assert {record["task_id"].partition("/")[0] for record in records} <= {"very_easy", "easy"}


def test_a_real_model_stands_in_when_none_is_named(run, monkeypatch):
    monkeypatch.setattr(study, "_DEFAULT_MODEL", ("HuggingFaceTB/SmolLM2-135M-Instruct", None))
    metrics, records, _ = run("study.tasks=1", "study.n=2", "study.max_tokens=8")
    assert (metrics["samples"], metrics["truncated_reply"]) == (2, 2)
    assert (metrics["pass_at_1"], metrics["reference_pass_rate"]) == (0, 1)
    assert all(record["reply"] for record in records)


def test_top_p_reaches_both_back_ends_and_leaves_other_calls_as_they_were(context):
    backend = huggingface.HuggingFace(context, "HuggingFaceTB/SmolLM2-135M-Instruct")
    settings = [{}, {"temperature": 5, "top_p": 1e-6}, {"temperature": 5}]
    requests = [Request(prompt="Once", max_tokens=3, **setting) for setting in settings]
    greedy, narrow, wide = backend.generate(requests)
    assert greedy == narrow != wide

    dialect = Dialect("m", "completions", None, False, Api(), {})
    bodies = [dialect.call(request, dialect.form, 0).body for request in requests]
    assert [body.get("top_p") for body in bodies] == [None, 1e-6, None]
    assert Caller(backend, context)._key(requests[0])[1] == {"prompt": "Once", "max_tokens": 3}


@pytest.mark.parametrize("ending", ["", "  # to do", "\n    # Your code here\n"])
def test_the_empty_control_runs_whatever_the_stub_ends_in(ending):
    compile(solution_reader("python").empty_solution(f"def f(x):{ending}", "f"), "empty", "exec")
