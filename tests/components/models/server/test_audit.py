"""A whole `audit_repo` run on a real server."""

import json
from pathlib import Path

import pytest

CODE = 'import os\n\n\ndef home():\n    # Where the user lives\n    path = os.environ["HOME"]\n'


@pytest.fixture
def words(real_server):
    for name, text in (("mine/a.py", CODE), ("others/b/b.py", 'colour = "red"\nsize = 1\n')):
        Path(name).parent.mkdir(parents=True)
        Path(name).write_text(text)
    keys = ["data.path=mine", "study.controls=others", "study.max_tokens=4", "run_dir=run"]
    prices = ["model.prompt_price=100", "model.completion_price=100"]
    return ["experiment=audit_repo", "model=openai", *real_server.overrides, *keys, *prices]


def usage():
    return json.loads(Path("run/run.json").read_text())["usage"]


def test_check_tells_the_cost_and_a_budget_stops_the_run_resumably(cli, words, real_server):
    words.append("model.route=completions")
    status, output = cli("check", *words)
    assert status == 0 and "7 calls to make" in output and "Estimated cost: 0.0" in output
    assert f"Your code will be sent to {real_server.url}" in output

    status, output = cli(*words, "model.token_budget=110")
    assert status == 1 and "stopped:" in output and "Traceback" not in output
    paid = usage()["model_calls"]
    assert 0 < paid < 7
    assert cli(*words, "model.token_budget=9000")[0] == 0
    assert (usage()["cached_calls"], usage()["model_calls"]) == (paid, 7 - paid)
    assert usage()["cost"] > 0

    resumed = Path("run/records.jsonl").read_text()
    assert cli(*words, "cache_dir=fresh", "run_dir=whole")[0] == 0
    assert Path("whole/records.jsonl").read_text() == resumed


def test_a_chat_server_is_asked_cloze_questions(cli, words):
    assert cli(*words)[0] == 0
    assert "in a chat message" in Path("run/report.html").read_text()
    record = json.loads(Path("run/records.jsonl").read_text().splitlines()[0])
    assert record["loss"] is None and all(element["answer"] for element in record["elements"])
