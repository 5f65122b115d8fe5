"""Served models that think before they answer, in each of the ways that servers show it."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from codelantern import ConfigError
from codelantern.components.models.backend import REASONING_ROOM, Request
from codelantern.components.models.calls import complete
from codelantern.components.models.server.thinking import EASY_QUESTION

ASK = Request(prompt="a", max_tokens=10)
MANY = [replace(ASK, prompt=letter) for letter in "abcdef"]
DRAFT = "Perhaps:\n```python\ndef f():\n    return 1\n```\nHm"
#: A finished message and one that is cut off, for each way of showing reasoning.
MESSAGES = {
    "apart": (
        {"content": "yes", "reasoning_content": DRAFT},
        {"content": None, "reasoning": DRAFT},
    ),
    "tags": ({"content": f"<think>{DRAFT}</think>\n\nyes"}, {"content": f"<think>{DRAFT}"}),
    "no opening tag": ({"content": f"{DRAFT}\n</think>\n\nyes"}, {"content": DRAFT}),
    "counted": ({"content": "yes"}, {"content": ""}),
}


def reply(message, finish="stop", written=2, **usage):
    usage |= {"prompt_tokens": 10, "completion_tokens": written}
    return {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}


def thinker(way, needs=500):
    """Return a script for a model that needs so many tokens for all but the easy question."""

    def script(body):
        is_easy = body["messages"][0]["content"] == EASY_QUESTION.prompt
        needed = 20 if is_easy else needs
        written = min(needed, body["max_tokens"])
        usage = {"reasoning_tokens": written - 1} if way == "counted" else {}
        finished, cut = MESSAGES[way]
        if written < needed:
            return reply(cut, "length", written, **usage)
        return reply(finished, "stop", written, **usage)

    return script


@pytest.mark.parametrize("way", MESSAGES)
def test_a_model_that_thinks_gets_room_unasked(scripted, context, way):
    server = scripted(script=thinker(way))
    answers = complete(server.backend(route="chat"), MANY, context)
    assert [(answer.text, answer.finish_reason) for answer in answers] == [("yes", "stop")] * 6
    assert sum(body["max_tokens"] == 10 for body in server.bodies) <= 3
    assert not context.warnings
    written = sum(thinker(way)(body)["usage"]["completion_tokens"] for body in server.bodies)
    assert context.usage["completion_tokens"] == written


@pytest.mark.parametrize("way", MESSAGES)
@pytest.mark.parametrize("settings", [{}, {"reasoning_tokens": 100}])
def test_a_reply_that_reasoning_used_up_is_empty_cached_and_counted(
    scripted, context, way, settings
):
    server = scripted(script=thinker(way, needs=10**6))
    for _ in range(2):
        answers = complete(server.backend(route="chat", **settings), MANY, context)
        assert {(answer.text, answer.finish_reason) for answer in answers} == {("", "length")}
    assert context.counts == {"truncated_by_reasoning": 12}
    assert context.usage["cached_calls"] == 6
    assert "reasoning_tokens" in context.warnings[0]
    room = settings.get("reasoning_tokens", REASONING_ROOM)
    assert server.bodies[-1]["max_tokens"] == 10 + room


def test_a_model_that_does_not_think_keeps_its_limit(scripted):
    server = scripted(reply({"content": "and on"}, "length"))
    answers = server.backend(route="chat").generate(MANY)
    assert {(answer.text, answer.finish_reason) for answer in answers} == {("and on", "length")}
    limits = sorted(body["max_tokens"] for body in server.bodies)
    assert limits == [10] * 6 + [EASY_QUESTION.max_tokens]


@pytest.mark.parametrize("way", MESSAGES)
def test_stops_apply_to_the_answer_and_not_to_the_reasoning(scripted, way):
    server = scripted(script=thinker(way))
    request = replace(ASK, stop=("\n", "s"), until="```")
    assert server.backend(route="chat").generate([request])[0].text == "ye"
    assert not any("stop" in body for body in server.bodies)


def test_an_answer_that_reasoning_cut_short_is_asked_for_again(scripted):
    server = scripted(reply({"content": "ye", "reasoning": "Hm"}, "length"), "yes")
    assert server.backend(route="chat").generate([ASK])[0].text == "yes"


def test_an_error_for_unfinished_reasoning_is_no_failed_call(scripted):
    words = "Could not finish the message because max_tokens or model output limit was reached."
    [answer] = scripted((400, {"error": {"message": words}})).backend(route="chat").generate([ASK])
    assert answer.used_up


@pytest.mark.parametrize(
    "words", ["This model's maximum context length is 4096 tokens.", "max_tokens: 16394 > 4096"]
)
def test_the_room_shrinks_to_what_the_server_allows(scripted, words):
    def script(body):
        if body["max_tokens"] > 4096:
            return 400, {"error": {"message": words}}
        return thinker("apart")(body)

    assert scripted(script=script).backend(route="chat").generate([ASK])[0].text == "yes"


def test_a_switch_that_does_not_work_is_said(scripted):
    server = scripted(script=thinker("apart"))
    [answer] = server.backend(route="chat", thinking=False).generate([ASK])
    assert answer.dropped == ("thinking=false",)
    server = scripted((400, {"error": {"message": "Reasoning is mandatory for this endpoint"}}))
    with pytest.raises(ConfigError, match=r"model\.thinking.*mandatory"):
        server.backend(route="chat", thinking=False).generate([ASK])


@pytest.mark.parametrize("way", MESSAGES)
def test_half_right_scores_a_half(cli, scripted, way):
    """The reasoning that is cut off holds a draft that would pass."""
    finished, cut = MESSAGES[way]
    solved = finished | {"content": finished["content"].replace("yes", DRAFT)}
    server = scripted(
        script=lambda body: reply(cut, "length") if "hard" in str(body) else reply(solved)
    )
    tasks = [
        {"id": name, "statement": name, "entry_point": "f", "tests": "assert f() == 1"}
        for name in ("hard 1", "easy 1", "hard 2", "easy 2")
    ]
    Path("tasks.jsonl").write_text("\n".join(map(json.dumps, tasks)))
    words = ["experiment=passk", "data.path=tasks.jsonl", "run_dir=run", "model=openai"]
    status, output = cli(*words, "model.name=m", f"model.base_url={server.url}", "model.revision=1")
    assert status == 0, output
    metrics = json.loads(Path("run/metrics.json").read_text())
    assert (metrics["pass_at_1"], metrics["tasks"]) == (0.5, 4)
    assert metrics["truncated_reply"] == metrics["truncated_by_reasoning"] == 2
    assert "still reasoning" in " ".join(output.split())
