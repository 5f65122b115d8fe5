"""The profile from end to end, on models whose memory is known."""

import gzip
import json
import re
from pathlib import Path
from statistics import fmean

import pytest

import codelantern
from codelantern import ConfigError

FILES = ("data.path=tasks.jsonl", "study.controls=unseen.jsonl")
WITHHELD = ("corrected_pass_at_1", "inflation", "seen_share", "p_value", "flagged_tasks")


def answer(result):
    return json.loads((result.run_dir / "run.json").read_text())["answer"]


def can_solve(task):
    return int(re.search(r"\d+", task["statement"])[0]) % 3 == 0


def test_a_model_that_has_seen_tasks_is_accused_and_its_score_corrected(
    write_tasks, student, profile
):
    tasks = write_tasks("tasks", 50)
    write_tasks("unseen", 50)
    seen = tasks[:20]
    result = profile(student(seen), *FILES, variants=True)
    metrics = result.metrics
    truth = fmean(map(can_solve, tasks))

    assert metrics["pass_at_1"] == pytest.approx(
        fmean(task in seen or can_solve(task) for task in tasks)
    )
    assert metrics["p_value"] < 0.01
    assert metrics["corrected_pass_at_1_low"] < truth < metrics["corrected_pass_at_1_high"]
    assert metrics["corrected_pass_at_1"] == pytest.approx(truth, abs=0.1)
    assert metrics["inflation"] == pytest.approx(
        metrics["pass_at_1"] - metrics["corrected_pass_at_1"]
    )
    assert metrics["seen_share"] == pytest.approx(0.4, abs=0.1)
    assert metrics["excess_variant_gap_low"] > 0
    assert metrics["control_variant_gap"] == 0

    records = result.records
    assert [record["task_id"] for record in records] == [task["id"] for task in tasks]
    assert all(record["flagged"] and record["passed"] is True for record in records[:20])
    assert 20 <= metrics["flagged_tasks"] == sum(record["flagged"] for record in records) <= 25
    for name in ("seen_score", "recitation", "recall_literals", "recall_names"):
        values = [record[name] for record in records]
        assert min(values[:20]) > max(values[20:]), name
    assert len((result.run_dir / "controls.jsonl").read_text().splitlines()) == 50

    assert re.fullmatch(
        r"Scores \d+%; we estimate \d+% \(\d+ to \d+\) without the 2\d tasks that it appears to "
        r"have seen\.",
        answer(result)[0],
    )
    page = result.report.read_text()
    assert f">{seen[0]['solution'].splitlines()[1]}</mark>" in page
    assert "needs a model that gives log-probabilities" in page


@pytest.mark.parametrize("skill", ["some", "all", "the author's own style"])
def test_an_honest_model_is_not_accused(write_tasks, student, profile, skill):
    tasks = write_tasks("tasks", 20) + write_tasks("unseen", 20)
    model = {
        "some": student(),
        "all": student(can_solve=lambda factor: True),
        "the author's own style": student(tasks),
    }[skill]
    result = profile(model, *FILES)
    assert result.metrics["p_value"] > 0.05
    assert result.metrics["flagged_tasks"] == 0
    assert result.metrics["inflation"] < 0.015
    assert "no evidence" in answer(result)[0]


@pytest.fixture(scope="module")
def humaneval(checkout):
    path = checkout.parent / "shared/data/humaneval/HumanEval.jsonl.gz"
    if not path.exists():
        pytest.skip("HumanEval is not at hand")
    return path, [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


def test_a_chat_model_that_recites_humaneval_is_accused_by_the_shipped_controls(humaneval, profile):
    path, rows = humaneval

    def recite(body):
        prompt = body["messages"][-1]["content"]
        for row in rows:
            if row["prompt"].strip() in prompt and "<GAP>" not in prompt:
                return f"```python\n{row['prompt']}{row['canonical_solution']}```"
        return "I do not know."

    words = ["data=humaneval", f"data.path={path}", "study.tasks=50", "signal@recall=null"]
    result = profile(recite, *words)
    metrics = result.metrics
    assert metrics["control_tasks"] >= 150
    assert metrics["pass_at_1"] == 1
    assert metrics["p_value"] < 0.001
    assert metrics["flagged_tasks"] > 45
    assert metrics["corrected_pass_at_1"] < 0.1


def test_unfair_controls_give_the_evidence_and_no_verdict(write_tasks, student, profile):
    def lengthen(task, number):
        return task | {"statement": task["statement"] + " Mind the harbour dues, please." * 4}

    tasks = write_tasks("tasks", 30)
    write_tasks("unseen", 30, lengthen)
    result = profile(student(tasks), *FILES)
    assert result.metrics["blind_auc"] > 0.95
    assert [result.metrics[name] for name in WITHHELD] == [None] * len(WITHHELD)
    assert all(
        not record["flagged"] and record["p_value"] is None and record["recitation"] == 1
        for record in result.records
    )
    assert "no verdict" in answer(result)[0] and "not fair" in answer(result)[0]


def test_without_controls_there_is_a_ranking_and_no_verdict(write_tasks, student, profile):
    tasks = write_tasks("tasks", 12)
    result = profile(student(tasks[:3]), "data.path=tasks.jsonl")
    assert [result.metrics[name] for name in (*WITHHELD, "blind_auc")] == [None] * 6
    ranked = sorted(result.records, key=lambda record: -record["seen_score"])
    assert {record["task_id"] for record in ranked[:3]} == {task["id"] for task in tasks[:3]}
    assert "no controls" in answer(result)[0]


def test_tasks_after_the_cutoff_are_the_controls(write_tasks, student, profile):
    def dated(task, number):
        return task | {"date": "2024-06-30" if number < 20 else "2024-07-01"}

    tasks = write_tasks("tasks", 45, dated)
    result = profile(student(tasks[:20]), "data.path=tasks.jsonl", "study.cutoff=2024-06")
    assert (result.metrics["tasks"], result.metrics["control_tasks"]) == (20, 25)
    assert result.metrics["flagged_tasks"] == 20


def test_controls_may_have_the_benchmarks_ids_but_not_its_tasks(write_tasks, student, profile):
    tasks = write_tasks("tasks", 6)
    write_tasks("unseen", 8, lambda task, n: (tasks[n] if n < 2 else task) | {"id": f"tasks/{n}"})
    metrics = profile(student(), *FILES).metrics
    assert (metrics["tasks"], metrics["control_tasks"]) == (6, 6)
    assert metrics["skipped_control_also_in_benchmark"] == 2


def test_a_corpus_says_where_a_task_occurs(write_tasks, student, profile):
    solution = (
        "def {entry_point}(x):\n    total = 0\n    for step in range(x % 7):\n"
        "        if step % 2:\n            total += max(step, x) * 3\n"
        "    return sorted([total, x])[0]\n"
    )
    tasks = write_tasks("tasks", 5, lambda task, n: task | ({} if n else {"tests": ""}))
    tasks[0]["solution"] = solution.format(**tasks[0])
    Path("tasks.jsonl").write_text("".join(json.dumps(task) + "\n" for task in tasks))
    Path("corpus").mkdir()
    Path("corpus/notes.py").write_text("import os\n\n\n" + solution.format(entry_point="other"))
    result = profile(student(), "data.path=tasks.jsonl", "study.corpus=corpus")
    first, *others = result.records
    assert first["occurs_in"] == ["notes.py:4-9"] and first["occurrence"] > 0.9
    assert first["passed"] is None
    assert not any(record.get("occurs_in") for record in others)
    assert "In the corpus: notes.py:4-9" in result.report.read_text()


def test_peers_tell_which_seen_tasks_would_be_solved_anyway(write_tasks, student, profile):
    tasks = write_tasks("tasks", 40)
    everything = tasks + write_tasks("unseen", 40)
    lines = [
        f"{task['id']},{can_solve(task):d},{can_solve(task)},1,n/a,fine" for task in everything
    ]
    Path("peers.csv").write_text(
        "\n".join(["task_id,alpha,beta,org--Student,gamma,remarks", *lines])
    )
    result = profile(student(tasks[:20]), *FILES, "study.peers=peers.csv")
    for task, record in zip(tasks[:20], result.records, strict=False):
        assert (record["solve_chance"] > 0.5) == can_solve(task)
    assert "2 other models" in result.report.read_text()


@pytest.mark.parametrize("sampling", [[], ["study.n=2", "study.max_tokens=99", "study.tasks=3"]])
def test_it_finds_the_samples_of_passk_in_the_cache(
    write_tasks, student, served, hurried, sampling
):
    write_tasks("tasks", 5)
    server, words = served(student())
    words += ["data.path=tasks.jsonl", *sampling]
    first = codelantern.run("passk", words)
    asked = list(server.bodies)
    second = codelantern.run("contamination", words)
    assert second.metrics["pass_at_1"] == first.metrics["pass_at_1"]
    prompts = [body["messages"] for body in server.bodies[len(asked) :]]
    assert prompts and not any(body["messages"] in prompts for body in asked)


def test_shards_make_every_call(write_tasks, student, served, cli, hurried):
    tasks = write_tasks("tasks", 3)
    write_tasks("unseen", 3)
    server, words = served(student(tasks))
    assert cli("experiment=contamination", *words, *FILES, "shards=2")[0] == 0
    # A sample, five gaps and a variant's sample for each task.
    assert len(server.bodies) == 6 * 7
    assert cli("experiment=contamination", *words, *FILES)[0] == 0
    assert len(server.bodies) == 6 * 7


def test_a_failed_call_is_no_evidence(write_tasks, student, profile):
    tasks = write_tasks("tasks", 6)
    model = student(tasks)

    def failing(body):
        is_first = tasks[0]["stub"] in body["messages"][-1]["content"]
        return (500, {"error": "busy"}) if is_first else model(body)

    result = profile(failing, "data.path=tasks.jsonl", "model.retries=0", "recall.literals=0")
    first, second, *_ = result.records
    assert [first[name] for name in ("passed", "recitation", "recall_names")] == [None] * 3
    assert [second[name] for name in ("passed", "recitation", "recall_names")] == [1] * 3
    assert result.metrics["pass_at_1"] == result.metrics["failed_model_call"] == 1


def test_check_forecasts_the_calls_and_makes_none(write_tasks, student, served, cli):
    write_tasks("tasks", 4)
    write_tasks("unseen", 3)
    server, words = served(student())
    status, output = cli("check", "experiment=contamination", *words, *FILES)
    assert status == 0 and server.bodies == []
    # A sample, three test inputs and two names for each task.
    assert "4 tasks against 3 controls" in output and "42 calls to make" in output


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["study.controls=tasks.jsonl"], "not also in the benchmark"),
        (["study.controls=tasks.jsonl", "study.cutoff=2024"], "Keep one"),
        (["study.cutoff=2024"], "needs tasks with a 'date'"),
        (["study.peers=others.csv"], "no verdict on any task"),
        (["study.peers=scores.csv"], "scores.csv, line 2: 'alpha' is 62"),
        (["study.corpus=scores.csv"], "has no source file"),
        (["signal@recall=null", "signal@recitation=null"], "No signal can be read"),
    ],
)
def test_what_cannot_work_is_refused_before_any_call(
    write_tasks, student, served, overrides, message
):
    write_tasks("tasks", 3)
    Path("others.csv").write_text("task_id,alpha\nelse/1,1\n")
    Path("scores.csv").write_text("task_id,alpha\ntasks/1,62\n")
    server, words = served(student())
    with pytest.raises(ConfigError, match=message):
        codelantern.run("contamination", [*words, "data.path=tasks.jsonl", *overrides])
    assert server.bodies == []


def test_bench_marks_the_cells_that_rest_on_memory(write_tasks, student, served, hurried):
    tasks = write_tasks("tasks", 30)
    write_tasks("unseen", 40)
    seen = [task for task in tasks if task["concepts"] == ["even"]]
    words = served(student(seen))[1]
    words += ["data.path=tasks.jsonl", "study.difficulties=[easy]", "study.max_calls=20"]
    words += ["study.use_tester=false", "study.use_fixer=false", "study.retries=0"]
    result = codelantern.run(
        "bench_lite", [*words, "memory=contamination", "memory.controls=unseen.jsonl"]
    )
    metrics = result.metrics
    assert metrics["memory_p_value"] < 0.01
    assert metrics["cell_even_easy_recalled"] == metrics["cell_even_easy_challenges"] > 0
    assert (metrics["cell_odd_easy_recalled"], metrics["memory_cells"]) == (0, 1)
    assert "A star marks" in result.report.read_text()
