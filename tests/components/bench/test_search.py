"""Whole searches: the phases, budgets, resuming, and comparing."""

import json
import random
import re
import threading
import time
from pathlib import Path

import pytest

from codelantern.report.page import svg

SETS = ("red", "green", "blue", "red+green", "green+blue")


@pytest.fixture
def colours(bank):
    return [bank(SETS, ("easy", "hard"), each=3), "study.max_calls=400", "study.round_size=8"]


def tree_of(result):
    return json.loads((result.run_dir / "tree.json").read_text())


@pytest.mark.parametrize("policy", ["ucb", "printed", "uniform", "focus"])
def test_the_weak_concept_is_named(bench, colours, prompts, policy, monkeypatch):
    if policy == "ucb":
        monkeypatch.setattr("codelantern.report.page.svg", svg)
    result = bench(*colours, "model.weak=blue", f"policy={policy}")
    metrics = result.metrics
    assert "Its weakest concept is blue" in result.report.read_text()
    assert (metrics["cell_blue_easy"], metrics["cell_red_easy"]) == (0, 1)
    assert metrics["cell_blue_easy_high"] > 0.3 and metrics["concept_blue_success"] == 0
    assert metrics["concept_blue_attempts"] == 5 and metrics["concept_red_fixer_rate"] == 0
    assert metrics["calls"] == len({note["sample"] for note in prompts()}) <= 400
    assert metrics["phase1_visits"] and metrics["phase2_visits"] and metrics["phase3_visits"]


def test_the_tree_grows_with_success_and_then_with_failure(bench, colours):
    result = bench(*colours, "model.weak=blue", "tree.combine=0.9", "phase1.checks=20")
    nodes = {node["id"]: node for node in tree_of(result)["nodes"]}
    assert set(nodes["green+red/easy"]["parents"]) == {"green/easy", "red/easy"}
    assert (nodes["red/hard"]["phase"], nodes["blue/hard"]["phase"]) == (1, 2)
    assert nodes["blue/easy"]["values"]["1"] == 0 < 0.8 < nodes["blue/easy"]["values"]["2"]
    varied = [visit for visit in nodes["blue/easy"]["visits"] if visit["phase"] == 3]
    assert len({visit["challenge"] for visit in varied}) == 5
    assert "systematic" in result.report.read_text()


def test_no_phase_converges_before_its_starting_nodes_are_evaluated(bench, bank):
    words = [bank("abcdefgh"), "model.weak=about", "study.round_size=1", "phase2.until=0"]
    assert bench(*words).metrics["phase1_visits"] == 8
    assert bench(*words, "phase1.await_starts=false").metrics["phase1_visits"] == 5
    assert bench(*words, "phase1.convergence=every_node").metrics["phase1_converged_nodes"] == 1


def test_nor_while_a_node_that_it_made_is_waiting(bench, bank):
    words = [bank(difficulties=("easy", "medium", "hard")), "phase2.until=0", "study.round_size=8"]
    assert bench(*words).metrics["cell_red_hard"] == 1
    assert bench(*words, "phase1.await_new=false").metrics["cell_red_hard"] is None


def test_a_search_resumes_and_ends_as_an_undisturbed_one(bench, colours, prompts):
    words = [*colours, "model.weak=blue", "study.max_calls=120"]
    whole = bench(*words, "run_dir=a", "cache_dir=one", "study.concurrency=1")
    Path("prompts.jsonl").unlink()
    Path("die-after").write_text("50")
    with pytest.raises(AssertionError, match="died"):
        bench(*words, "run_dir=b", "cache_dir=two")
    Path("die-after").unlink()
    resumed = bench(*words, "run_dir=b", "cache_dir=two")
    assert resumed.metrics == whole.metrics and tree_of(resumed) == tree_of(whole)
    assert len(prompts()) <= whole.metrics["calls"] + 16  # the batch that was under way


def test_a_failed_call_does_not_start_a_second_search_at_the_next_launch(bench, colours, prompts):
    Path("down-once").touch()
    first = bench(*colours, "study.max_calls=60").metrics
    assert first["failed_visit"] == 1 and len(prompts()) == first["calls"]
    assert bench(*colours, "study.max_calls=60").metrics == first
    assert len(prompts()) == first["calls"]


def test_budgets_in_tokens_and_money_hold(cli, scripted, colours):
    server = scripted(script=lambda body: "```python\nx = 1\n```")
    words = ["experiment=bench", *colours, "model=openai", "model.name=m", "model.revision=1"]
    words += [f"model.base_url={server.url}", "study.max_calls=null"]
    words += ["phase1.delta=0", "phase1.until=1"]
    prices = ["model.prompt_price=1000", "model.completion_price=5000"]
    assert cli(*words, "study.max_cost=9")[0] == 2
    status, output = cli("check", *words, *prices, "study.max_cost=9")
    assert status == 0 and server.url in output and "2 to 6 calls" in output and not server.bodies
    for name, limit in (("tokens", 5000), ("cost", 9)):
        status, output = cli(*words, *prices, f"study.max_{name}={limit}", f"run_dir={name}")
        assert status == 0, output
        assert limit / 2 < json.loads(Path(name, "metrics.json").read_text())[name] <= limit


def test_on_a_server_a_visit_waits_for_no_other_and_the_result_is_the_same(cli, scripted, bank):
    others_are_done, flying, most = threading.Event(), [], []

    def script(body):
        flying.append(body)
        most.append(len(flying))
        prompt = body["messages"][-1]["content"]
        # The third call of all is held until another visit has come as far as its last retry.
        if len(server.bodies) == 3:
            most.append(0 if others_are_done.wait(60) else 99)
        elif sum(sent["messages"][-1]["content"] == prompt for sent in server.bodies) == 3:
            others_are_done.set()
        flying.remove(body)
        return "```python\nx = 1\n```"

    server = scripted(script=script)
    words = ["experiment=bench", bank(("red", "blue", "green", "grey")), "study.use_tester=false"]
    words += ["model=openai", "model.name=m", "model.revision=1", f"model.base_url={server.url}"]
    words += ["model.concurrency=2", "study.max_calls=20", "study.max_tokens=50000"]
    for count in (4, 1):
        status, output = cli(*words, f"study.concurrency={count}", f"run_dir=run{count}")
        assert status == 0, output
    assert max(most) == 2 and len(server.bodies) == 20
    for name in ("metrics.json", "tree.json"):
        assert Path("run4", name).read_text() == Path("run1", name).read_text()


@pytest.mark.parametrize("limit", ["study.max_calls=80", "study.max_tokens=30000"])
def test_overlapping_rounds_do_not_depend_on_what_ends_first(cli, scripted, colours, limit):
    def script(body):
        time.sleep(random.random() / 100)
        prompt = body["messages"][-1]["content"]
        name, step = re.search(r"add_(\d+)", prompt).group(0, 1)
        is_right = body["seed"] % 2 and "blue" not in prompt
        return f"```python\ndef {name}(x):\n    return x + {step if is_right else 0}\n```"

    server = scripted(script=script)
    words = ["experiment=bench", *colours, limit, "study.use_tester=false", "model=openai"]
    words += ["model.name=m", "model.revision=1", f"model.base_url={server.url}"]
    for count in (1, 8):
        folders = f"run_dir=run{count}", f"cache_dir=cache{count}"
        status, output = cli(*words, f"study.concurrency={count}", *folders)
        assert status == 0, output
    for name in ("metrics.json", "tree.json", "records.jsonl"):
        assert len({Path(f"run{count}", name).read_text() for count in (1, 8)}) == 1
    metrics = json.loads(Path("run1/metrics.json").read_text())
    assert len(server.bodies) == 2 * metrics["calls"] and "skipped_over_budget" not in metrics
    key, most = limit.removeprefix("study.max_").split("=")
    assert metrics[key] <= int(most)
    tree = json.loads(Path("run1/tree.json").read_text())
    starts = [visit["round"] for node in tree["nodes"] for visit in node["visits"]]
    under_way = [
        sum(start <= number for start in starts) - past["visits"]
        for number, past in enumerate(tree["rounds"])
    ]
    assert 0 < max(under_way) < 8 and under_way[-1] == 0


def test_a_runs_challenges_are_a_bank_for_another(bench, prompts):
    words = ["study.max_calls=40", "study.concepts=[red,blue]"]
    first = bench("model@designer_model=actor", "designer_model.name=other", *words)
    designed = len(prompts("designer"))
    second = bench(f"data.path={first.run_dir / 'challenges.jsonl'}", *words)
    assert len(prompts("designer")) == designed == first.metrics["challenges"] > 2
    assert tree_of(second)["challenges"].items() <= tree_of(first)["challenges"].items()
    assert second.metrics["success"] == 1


def test_compare_goes_cell_by_cell_and_warns_of_another_bank(cli, actor, colours, bank, hurried):
    words = [*actor, *colours, "policy=uniform", "phase1.until=1", "study.retries=0"]
    cli(*words, "sweep=three_runs", "study.max_calls=60", "run_dir=a")
    cli(*words, "model.weak=blue", "run_dir=b")
    assert "cell_blue_easy" in Path("a/report.html").read_text()
    output = cli("compare", "a", "b")[1]
    assert "#4 against #1+#2+#3" in output and "differ in their" not in output
    assert re.search(r"blue/easy +1\.000 .* n=\d +0\.000 .* n=6 +\d +-1\.000", output)
    assert re.search(r"red/easy +1\.000 .* 1\.000 .* 0\.000", output)
    cli(*actor, bank(name="other.jsonl"), "study.max_calls=10", "run_dir=c")
    assert "differ in their challenges" in cli("compare", "b", "c")[1]


def test_the_agents_through_a_real_server(cli, real_server, scripted):
    """The model is too small to write tests or a challenge, so it gets help with those."""
    words = ["experiment=bench", "study.concepts=[loops]", "study.max_calls=8", "study.retries=1"]
    words += [
        "model=openai",
        *(f"model@{role}_model=openai" for role in ("designer", "analyst", "tester")),
    ]
    for slot in ("model", "designer_model", "analyst_model", "tester_model"):
        words += [slot + word.removeprefix("model") for word in real_server.overrides]
    tester = scripted("assert solve(1) == 90210")
    words += [f"tester_model.base_url={tester.url}", "designer.system=", "designer.temperature=0"]
    words += ["designer.prompt=Fix the grammar: The function `solve` return the sum of two number."]
    words += ["designer.max_tokens=40", "study.reply_tokens=16", "run_dir=run"]
    status, output = cli(*words)
    assert status == 0, output
    tree = json.loads(Path("run/tree.json").read_text())
    (visit,) = tree["nodes"][0]["visits"]
    assert "sum of two numbers" in tester.bodies[0]["messages"][-1]["content"]
    assert [attempt["role"] for attempt in visit["attempts"]] == ["solver", "solver", "fixer"]
    assert visit["calls"] >= 7 and visit["tokens"] > 400 and visit["reward"] == 0
