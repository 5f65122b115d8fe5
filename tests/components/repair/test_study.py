"""The repair study from the command line, with a scripted model."""

import csv
import itertools
import json
import textwrap
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from codelantern.components.code.transform.pipeline import Pipeline
from codelantern.components.data.bug import Bug
from codelantern.components.models.backend import Completion, Request
from codelantern.components.models.hf.backend import Weights, revision_of
from codelantern.components.repair.asking import Question, completion_prompt
from codelantern.components.repair.baseline import try_baseline
from codelantern.components.repair.checker import Version
from codelantern.components.repair.patches import checked
from codelantern.components.repair.sandbox_checker import InSandbox
from codelantern.components.repair.versions import original, versions
from codelantern.components.sandbox.local import Local
from codelantern.components.sandbox.programs import Execution
from codelantern.errors import ConfigError
from codelantern.report import page as report
from codelantern.store.files import read_json, read_lines

#: It edits the last code in its prompt, as script.json says for that bug, version and sample.
PLUGIN = r"""
import json
import re
from dataclasses import asdict
from pathlib import Path

from codelantern import Context, Findings, register
from codelantern.components.code.transform.pipeline import Transform
from codelantern.components.data.bug import Bugs
from codelantern.components.models.backend import Abilities, Backend, Completion, Failure
from codelantern.components.models.sampling import Sampling
from codelantern.components.repair.checker import Checker
from codelantern.components.repair.measure import RepairMeasurement

EDITS = {"fix": "7", "other": "3 + 4", "third": "14 // 2", "copy": "777", "cut": "("}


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
            log.writelines(json.dumps(asdict(request)) + "\n" for request in requests)
        script = json.loads(Path("script.json").read_text())
        return [self.answer(request, script) for request in requests]

    def answer(self, request, script):
        text = request.messages[-1][1] if self.chat else request.prompt
        code = re.findall(r"(?s)def shift\d+.*?777.*?\n", text.rpartition("Buggy Function")[2])[0]
        version = "original" if "total += value" in code else "renamed"
        steps = script.get(re.match(r"def (\w+)", code)[1] + " " + version) or script[version]
        if (step := steps[request.sample % len(steps)]) == "fail":
            return Failure("down")
        text = "I see no bug." if step == "prose" else code.replace("777", EDITS[step])
        if step != "prose":
            text = f"```python\n{text}```\nDone." if self.chat else text + "\n# Buggy Function\nx"
        end = request.end(text)
        return Completion(text[:end], "length" if step == "cut" else "stop", 1, 1)


@register("study", "both_halves")
def both_halves(
    context: Context, data: Bugs, model: Backend, transform: Transform, checker: Checker
) -> Findings:
    def fix_rates(name, bugs):
        with context.scope(name) as scoped:
            sampling = Sampling(n=40, temperature=1)
            results = RepairMeasurement(scoped, bugs, model, transform, checker, sampling).run()
        return {
            f"{repairs.bug.id}_{version}": rate
            for repairs in results
            for version, rate in repairs.fix_rates().items()
        }

    first, second = context.gather(
        lambda: fix_rates("first", data.bugs()[:2]), lambda: fix_rates("second", data.bugs()[2:])
    )
    return Findings(first | second)
"""
BOTH_HALVES = """# @package _global_
defaults: [/data: bugs, /model: smollm2_135m_instruct, /transform: all, /checker: sandbox]
study: {component: both_halves}
"""


def bug(number, **changes):
    code = (
        f"def shift{number}(values):\n    total = {number}\n    for value in values:\n"
        + "        if value:\n    " * (number % 2)
        + "        total += value\n    return total + 777\n"
    )
    return {
        "id": f"b{number}",
        "language": "python",
        "project": "pq"[number // 8],
        "buggy": code,
        "fixed": code.replace("777", "7"),
        "tests": f"def test_sum():\n    assert shift{number}([1, 2]) == {10 + number}\n\n\n"
        f"def test_type():\n    assert shift{number}([]) > 0\n",
    } | changes


def asked():
    return list(read_lines(Path("asked.jsonl"))) if Path("asked.jsonl").exists() else []


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    path = tmp_path_factory.mktemp("plugin") / "repair_scripted.py"
    path.write_text(PLUGIN)
    return path


@pytest.fixture(autouse=True)
def few_figures(request, monkeypatch):
    """Drawing takes a third of a small run, so only the tests that read a whole report do it."""
    if not any(word in request.node.name for word in ("remembers", "operators")):
        monkeypatch.setattr(report, "svg", lambda figure: b"")


@pytest.fixture
def given(plugin):
    """Writes the bugs and the script, and returns the words of a run on them."""

    def write(bugs, original=("fix",), renamed=("fix",), **script):
        rows = map(bug, range(bugs)) if isinstance(bugs, int) else bugs
        Path("bugs.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        script = {name.replace("_", " "): steps for name, steps in script.items()}
        Path("script.json").write_text(
            json.dumps({"original": original, "renamed": renamed} | script)
        )
        words = "experiment=repair model=scripted data.path=bugs.jsonl threads=1 study.n=2"
        return ["--plugin", plugin, *words.split(), "study.baseline=false"]

    return write


@pytest.fixture
def run(cli):
    """Returns the metrics, the records and what was printed."""
    numbers = itertools.count()

    def start(*words):
        folder = Path(f"run{next(numbers)}")
        status, output = cli(*words, f"run_dir={folder}")
        assert status == 0, output
        records = list(read_lines(folder / "records.jsonl"))
        return read_json(folder / "metrics.json"), records, " ".join(output.split())

    return start


def test_a_model_that_remembers_some_bugs_drops_on_those(given, run):
    forgotten = {f"shift{number}_renamed": ["copy", "cut"] for number in range(8)}
    metrics, records, output = run(*given(16, **forgotten), "study.seen=p")
    assert (metrics["plausible_fixes_original"], metrics["plausible_fixes_transformed"]) == (16, 8)
    assert metrics["plausible_drop"] == metrics["plausible_drop_relative"] == 0.5
    assert metrics["correct_drop"] == 0.5 and metrics["patches_undecided"] == 0
    assert metrics["plausible_drop_p"] == pytest.approx(2 / 2**8, abs=0.005)
    assert (metrics["seen_sample_drop"], metrics["unseen_sample_drop"]) == (1, 0)
    assert metrics["sample_drop_gap_low"] > 0 and metrics["sample_drop_gap_p"] < 0.05
    assert metrics["truncated_reply_transformed"] == 8 and "truncated_reply_original" not in metrics
    assert "for 16 of 16 bugs" in output and "does not prove memorisation" in output
    assert "(8 transformed)" in output
    assert metrics["seen_recited_names"] is None  # the second example shows the same names
    assert len({record["id"] for record in records}) == len(records) == 64
    assert records[0]["code"] == bug(0)["fixed"] and not Path("run0/review.csv").exists()
    # Per bug: two versions and their fixes. Only the cut reply is a program that is new.
    assert read_json(Path("run0/run.json"))["usage"]["programs_run"] == 16 * 4 + 8
    page = Path("run0/report.html").read_text()
    assert metrics["memorisation"] == 1 and "That points to memorisation" in page
    assert (
        "Fixes before and after transformation" in page and "b0 · 2 of 2 → 0 of 2 plausible" in page
    )


def test_groups_too_small_to_show_memorisation_do_not_clear_a_model(given, run):
    run(*given(10), "study.seen=[b0,b1,b2,b3,b4]")
    page = Path("run0/report.html").read_text()
    assert "could reach significance" in page and "no evidence of memorisation" not in page


def test_prompts_and_operators_are_each_measured_on_their_own_bugs(given, run):
    bugs = [bug(0, report_title="Too large", report="It adds <b>too</b> much."), bug(1), bug(2)]
    words = given(bugs, renamed=["prose"], shift0_renamed=["fix"])
    prompts = "study.prompts=[two_shot,fault_location,bug_report,trigger_test]"
    metrics, records, _ = run(*words, prompts, "study.each_operator=true", "study.n=1")
    sizes = {
        name: metrics[f"{name}_bugs"] for name in ("rename", "switch", "boolean", "bug_report")
    }
    assert sizes == {"rename": 3, "switch": 0, "boolean": 1, "bug_report": 1}
    assert (metrics["skipped_boolean_unchanged"], metrics["skipped_switch_unchanged"]) == (2, 3)
    assert metrics["skipped_bug_report_nothing_to_show"] == 2
    assert metrics["rename_plausible_drop"] == pytest.approx(2 / 3)
    assert metrics["dead_code_plausible_drop"] == metrics["bug_report_plausible_gain"] == 0
    assert metrics["switch_plausible_drop"] is None
    assert metrics["plausible_drop_p"] is metrics["plausible_drop_low"] is None
    assert len(asked()) == len(records)

    questions = [request["messages"][-1][1] for request in asked()]
    marked = [line for text in questions for line in text.split("\n") if "# bug is here" in line]
    assert len(marked) == 6 and all("777" in line for line in marked)
    triggers = [text for text in questions if "# Trigger Test\ndef test_sum():" in text]
    assert len(triggers) == 6 and not any("test_type" in text for text in triggers)
    assert all("# Error Message\nAssertionError" in text for text in triggers)
    assert sum("# Bug Report Title\nToo large" in text for text in questions) == 2
    assert {(request["temperature"], request["top_p"]) for request in asked()} == {(0.8, 0.95)}
    page = Path("run0/report.html").read_text()
    assert (
        "The transformed bugs with each prompt" in page
        and "The drop for each operator" in page
        and "<b>too" not in page
    )


def test_a_prompt_that_the_user_adds_is_posed_after_the_others(given, run, cli):
    mine = ["+repair_prompt@terse=two_shot", "terse.shots=0"]
    metrics, records, output = run(*given(2), *mine, "repair_prompt@bug_report=null")
    assert [record["prompt"] for record in records[:8:4]] == ["two_shot", "terse"]
    assert (metrics["terse_bugs"], metrics["terse_plausible_gain"]) == (2, 0)
    assert sum(len(request["messages"]) == 1 for request in asked()) == 8
    assert "No difference could reach significance with so few bugs (2)" in output
    _, records, _ = run(*given(2), *mine, "study.prompts=terse")
    assert {record["prompt"] for record in records} == {"terse"} and len(asked()) == 16


def test_another_study_measures_its_own_bugs_with_its_own_counts_and_shards(given, run, cli):
    bugs = [bug(0), bug(1), bug(2), bug(3, fixed=bug(3)["buggy"] + "#")]
    plugin = given(bugs, renamed=["fix", "copy"], shift1_original=["cut"])[:2]
    Path("conf/experiment").mkdir(parents=True)
    Path("conf/experiment/both_halves.yaml").write_text(BOTH_HALVES)
    words = "--config-dir conf experiment=both_halves model=scripted data.path=bugs.jsonl threads=1"
    words = [*plugin, *words.split()]
    assert cli(*words, "shards=2", "shard=0", "run_dir=shard")[0] == 0
    assert len(asked()) == 2 * 80  # the first bug of each half
    metrics, records, _ = run(*words)
    assert len(asked()) == 3 * 80 and not records
    assert {name: rate for name, rate in metrics.items() if name.startswith("b")} == {
        **{"b0_original": 1, "b1_original": 0, "b2_original": 1},
        **{"b0_transformed": 0.5, "b1_transformed": 0.5, "b2_transformed": 0.5},
    }
    assert metrics["truncated_first_reply_original"] == 40
    assert metrics["skipped_second_original_fix_fails"] == 1


def test_a_review_settles_the_range_and_costs_no_call(given, run, cli):
    words = given(2, ["other", "copy"], ["other", "third"], shift1_renamed=["copy"])
    metrics, _, _ = run(*words)
    assert (metrics["correct_drop_least"], metrics["correct_drop_most"]) == (-0.5, 1)
    assert metrics["correct_drop"] is None and metrics["patches_undecided"] == 3
    assert "review.csv, write correct" in Path("run0/report.html").read_text()
    text = Path("run0/review.csv").read_text(encoding="utf-8-sig")
    assert not any(word in text for word in ("scripted", "two_shot", "transformed"))
    rows = list(csv.DictReader(text.splitlines(keepends=True)))
    calls = len(asked())
    assert [row["bug"] for row in rows] == ["b0", "b0", "b1"]
    assert all("total += value" in row["patch"] for row in rows if "3 + 4" in row["patch"])

    with Path("saved.csv").open("w", encoding="utf-16", newline="") as saved:
        lines = [[row["id"], "Correct " if "3 + 4" in row["patch"] else "no"] for row in rows]
        csv.writer(saved, delimiter=";").writerows([["Mine"], ["ID", "Verdict"], *lines[::-1]])
        saved.write(f"r{'0' * 12};yes\r\n")
    metrics, records, output = run(*words, "study.review=saved.csv")
    assert (metrics["correct_fixes_original"], metrics["correct_fixes_transformed"]) == (2, 1)
    assert metrics["correct_drop"] == 0.5 and metrics["patches_undecided"] == 0
    assert [record["verdict"] for record in records[:4]] == ["correct", "", "correct", "incorrect"]
    assert metrics["skipped_review_row_unknown_id"] == 1 and "line 6" in output
    assert len(asked()) == calls and '"incorrect"' in Path("run1/review.csv").read_text()

    status, output = cli("compare", "run0", "run1")
    assert status == 0 and "plausible_fixes_original" in output and "two_shot, original" in output


def test_the_rows_that_can_change_a_count_come_first(given, run):
    words = given(2, ["fix", "other"], ["fix", "other"], shift1_renamed=["third", "copy"])
    metrics, _, _ = run(*words)
    assert (metrics["patches_undecided"], metrics["patches_deciding"]) == (3, 1)
    with Path("run0/review.csv").open(newline="") as sheet:
        assert ["14 // 2" in row["patch"] for row in csv.DictReader(sheet)] == [True, False, False]
    assert "only the first 1 row" in Path("run0/report.html").read_text()


def test_a_failure_takes_the_try_from_both_versions_until_it_is_retried(given, cli, monkeypatch):
    words = [*given(3, ["fix", "copy"], ["fix", "copy"], shift0_renamed=["fail", "copy"])]
    check = InSandbox.check

    def flaky(self, versions):
        lost = [len(versions) > 6 and version.code == bug(1)["fixed"] for version in versions]
        runs = zip(check(self, versions), lost, strict=True)
        return [Execution("sandbox_failure") if is_lost else run for run, is_lost in runs]

    with monkeypatch.context() as patched:
        patched.setattr(InSandbox, "check", flaky)
        assert "are not scored" in " ".join(cli(*words, "run_dir=run")[1].split())
    metrics = read_json(Path("run/metrics.json"))
    assert (metrics["plausible_fixes_original"], metrics["plausible_drop"]) == (1, 0)
    assert (metrics["failed_model_call"], metrics["samples"], metrics["sample_drop"]) == (1, 10, 0)
    given(3, ["fix", "copy"], ["fix", "copy"])
    assert cli(*words, "run_dir=run")[0] == 0 and len(asked()) == 12 + 1
    assert read_json(Path("run/metrics.json"))["plausible_fixes_transformed"] == 3


def test_only_a_version_that_is_the_same_bug_is_posed(given, run, monkeypatch):
    apply = Pipeline.apply
    harm = {"b3": ("777", "7"), "b4": ("777", "-777"), "b5": ("+ 7\n", "+ 8\n")}

    def careless(self, sources, only=None):
        harmed = [
            replace(source, text=source.text.replace(*harm.get(source.seed, ("", ""))))
            for source in sources
        ]
        return apply(self, harmed, only)

    monkeypatch.setattr(Pipeline, "apply", careless)
    bugs = [bug(0), bug(1, buggy=bug(1)["fixed"] + "#"), bug(2, fixed=bug(2)["buggy"] + "#")]
    metrics, records, output = run(*given([*bugs, bug(3), bug(4), bug(5)]))
    assert {name: count for name, count in metrics.items() if name.startswith("skipped_")} == {
        "skipped_original_bug_passes": 1,
        "skipped_original_fix_fails": 1,
        "skipped_transformed_bug_passes": 1,
        "skipped_transformed_other_failures": 1,
        "skipped_transformed_fix_fails": 1,
    }
    assert {record["group"] for record in records} == {"b0"} and len(asked()) == 4
    assert "Left out: 5 bugs" in output


def test_a_base_model_gets_the_text_that_python_gives_and_shards_share_it(given, run, cli):
    words = [*given(2), "model.chat=false", "study.n=40"]
    assert "160 calls to make" in cli("check", *words)[1] and not asked()
    assert cli(*words, "shards=2", "shard=1", "run_dir=shard")[0] == 0 and len(asked()) == 80
    metrics, _, _ = run(*words)
    assert metrics["sample_original"] == metrics["sample_transformed"] == 1
    assert len(asked()) == 160 and "0 calls to make" in cli("check", *words)[1]
    bugs = [Bug(**bug(number)) for number in range(2)]
    assert asked()[0]["prompt"] == completion_prompt(bugs[1], bugs)


def test_the_baseline_fixes_what_one_operator_can(given, run):
    code = "def shift0(values):\n    total = values[1 > 1]\n    return total  # 777\n"
    tests = "assert shift0([3, 4]) == 4\n"
    near = bug(0, buggy=code, fixed=code.replace(">", ">="), tests=tests)
    words = given([near, bug(2)], ["copy"], ["copy"])
    metrics, _, output = run(
        *words, "study.baseline=true", "study.n=9", "transform.operators=[rename]"
    )
    assert metrics["baseline_original"] == metrics["baseline_transformed"] == 0.5
    assert metrics["plausible_drop_relative"] is None and "can show no drop" in output


SPIN = "    end = time.process_time() + 0.9\n    while time.process_time() < end:\n        pass\n"


@pytest.mark.parametrize("slow", ["fixed", "buggy"])
def test_a_slow_right_try_of_the_baseline_counts(given, run, slow):
    head = "import time\ndef shift0(values):\n"
    spin = f"    exec({textwrap.dedent(SPIN)!r}, {{'time': time}})\n"
    # The one swap repairs it. A crash keeps the bug quick where only the fix is to be slow.
    buggy = head + "    first = values[0].real\n" + spin + "    return first  # 777\n"
    fixed = head + (spin if slow == "fixed" else "") + "    return values[1]  # 777\n"
    tests = f"assert shift0([{3 if slow == 'buggy' else None}, 4]) == 4\n"
    words = given([bug(0, buggy=buggy, fixed=fixed, tests=tests)], ["copy"], ["copy"])
    metrics, _, _ = run(*words, "study.baseline=true", "study.n=1", "transform.operators=[rename]")
    assert metrics["baseline_original"] == metrics["baseline_transformed"] == 1


def test_only_the_baseline_is_given_up_early(context):
    buggy = "def f(n):\n    while n:\n        n -= 1\n    return 'wrong'\n"
    tests = "assert f(3) == 'right'\n"
    quick = Bug(**bug(0, buggy=buggy, fixed=buggy.replace("wrong", "right"), tests=tests))
    slow_patch = f"import time\ndef f(n):\n{SPIN}    return 'right'\n"
    case = original(quick)
    answers = {Question(case, "two_shot", Request(prompt="")): [Completion("", "stop", 1, 1)] * 2}
    sandbox = Local(context)
    outcomes = []

    def run_and_note(programs):
        results = sandbox.run(programs)
        outcomes.extend(zip(programs, results, strict=True))
        return results

    spy = SimpleNamespace(identity=sandbox.identity, run=run_and_note, close=sandbox.close)
    with closing(InSandbox(context, spy)) as checker:
        patches = checked(answers, checker, context)
        try_baseline(patches, checker, context)
        assert checker.check([Version(quick, slow_patch)])[0].passed
    assert [patch.baseline for patch in patches] == [False, False]
    stopped = [program for program, result in outcomes if result.outcome == "timeout"]
    assert [program.most_cpu_seconds for program in stopped] == [0.5, 0.5]


def test_only_names_that_the_prompt_hides_count_as_recited(context):
    code = (
        'def f(values, size):\n    """Uses size."""\n    total = values[size]\n    return total\n'
    )
    bugs = [Bug(**bug(0, buggy=code, fixed=code.replace("[size]", "[-size]"), tests="f([0], 0)"))]
    _, case = versions(bugs, Pipeline(context), {"transformed": ["rename"]}, context.counts)
    question = Question(case, "two_shot", Request(prompt=case.buggy))
    replies = (code, case.buggy, "def f(values, b):\n    return values.total  # total\n", "No.")
    answers = {question: [Completion(reply, "stop", 1, 1) for reply in replies]}
    checker = SimpleNamespace(check=lambda work: [Execution("failed")] * len(work))
    assert [patch.recited for patch in checked(answers, checker, context)] == [1, 0, 0.5, None]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("study.seen=[b0,b7]", "'b7', which is no bug's id or project"),
        ("study.seen=b*", "names every bug"),
        ("study.prompts=two_shots", "two_shots"),
        ("+repair_prompt@seen=two_shot", "Other metrics start with 'seen'"),
        ("+operator@original=rename study.each_operator=true", "'original' names a version"),
        ("two_shot.template='{{fixed}}'", "two_shot.template uses 'fixed'"),
        ("study.prompts=bug_report", "skipped_bug_report_nothing_to_show: 2"),
    ],
)
def test_a_bad_setting_is_refused_before_any_call(given, cli, words, message):
    status, output = cli(*given(2), *words.split())
    assert status == 2 and message in " ".join(output.split()) and not asked()


def test_a_real_model_is_asked_and_scored(run):
    try:
        revision_of(Weights("HuggingFaceTB/SmolLM2-135M-Instruct"))
    except ConfigError:
        pytest.skip("the model cannot be downloaded")
    code = "def add(a, b):\n    return a - b\n"
    row = bug(0, buggy=code, fixed=code.replace("-", "+"), tests="assert add(1, 2) == 3")
    Path("bugs.jsonl").write_text(json.dumps(row))
    words = "model=smollm2_135m_instruct model.dtype=float32 study.n=1 study.temperature=0"
    words += " study.spare_tokens=8 transform.operators=[rename] study.baseline=false"
    _, records, _ = run("experiment=repair", "data.path=bugs.jsonl", "threads=1", *words.split())
    assert read_json(Path("run0/metrics.json"))["skipped_second_example"] == 1
    assert [record["code"].startswith("def add(") for record in records] == [True, True]
    assert [record["plausible"] for record in records] == [
        " + " in record["code"] for record in records
    ]
