"""Servers whose words and shapes no rule foresees. What they do decides, and not what they say."""

import threading
from dataclasses import replace

import pytest

from codelantern import Stopped
from codelantern.components.models.backend import REASONING_ROOM, Failure, Request
from codelantern.components.models.calls import complete
from codelantern.components.models.server.thinking import EASY_QUESTION

MANY = [Request(prompt=f"task {number}", max_tokens=100) for number in range(30)]
ASK = MANY[0]


def error(status, message, **fields):
    return status, {"error": {"message": message, **fields}}


def reply(content, finish="stop", written=2, read=10, **usage):
    choice = {"message": {"content": content}, "finish_reason": finish}
    usage |= {"prompt_tokens": read, "completion_tokens": written}
    return {"choices": [choice], "usage": usage}


def asked(body):
    return body["messages"][0]["content"]


@pytest.mark.parametrize(
    ("refusal", "words"),
    [
        (error(400, "This organisation is flagged for review"), "flagged for review"),
        (error(400, "Set safety_identifier on each call"), "safety_identifier"),
        (error(400, "The context length of this deployment is 0"), "deployment is 0"),
        ((400, {"errors": [{"message": "Agree to the licence"}]}), "Agree to the licence"),
        ((400, {"Message": "Region closed"}), "Region closed"),
        ((451, {"error": {"code": "x1", "description": "Not here"}}), "Not here"),
        (error(429, "See your plan", type="insufficient_quota"), "needs credit"),
    ],
)
def test_a_refusal_of_every_call_stops_at_the_first(scripted, refusal, words):
    server = scripted(refusal)
    with pytest.raises(Stopped, match=words):
        server.backend(route="chat").generate(MANY)
    assert {asked(body) for body in server.bodies} <= {ASK.prompt, "Hello"}


@pytest.mark.parametrize("refused", [0, 2])
@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "Blocked: the text speaks of a credit card and its balance"),
        error(403, "Request blocked by the firewall"),
        (403, b"<html>Access denied</html>"),
    ],
)
def test_one_refused_prompt_stops_nothing_and_all_is_billed(scripted, context, refusal, refused):
    prompt = MANY[refused].prompt
    server = scripted(script=lambda body: refusal if asked(body) == prompt else "x")
    complete(server.backend(route="chat"), MANY[:4], context)
    assert context.counts["failed_model_call"] == 1
    assert context.usage["prompt_tokens"] == 10 * sum(
        asked(body) != prompt for body in server.bodies
    )


def test_a_busy_moment_after_a_moderated_prompt_stops_nothing(scripted):
    busy = [error(503, "busy")]

    def script(body):
        if asked(body) == ASK.prompt:
            return error(400, "We would rather not.")
        return busy.pop() if busy else "x"

    refused, answered = scripted(script=script).backend(route="chat").generate(MANY[:2])
    assert isinstance(refused, Failure) and answered.text == "x"


@pytest.mark.parametrize("room", [0, 5000])
def test_a_number_in_a_refusal_of_the_limits_name(scripted, room):
    refusal = error(400, "o3-2025-04-16 has no max_tokens (request 88213)")
    server = scripted(script=lambda body: refusal if "max_tokens" in body else "x")
    assert server.backend(route="chat", reasoning_tokens=room).generate([ASK])[0].text == "x"
    assert server.bodies[-1]["max_completion_tokens"] == 100 + room


def test_a_limit_that_is_too_high_from_the_first_call(scripted):
    refusal = error(422, "max_tokens or max_completion_tokens is above what the model writes")
    server = scripted(script=lambda body: "x" if body.get("max_tokens", 10**6) <= 5000 else refusal)
    assert server.backend(route="chat", thinking=True).generate([ASK])[0].text == "x"
    assert server.bodies[-1]["max_tokens"] == 100 + 4096


@pytest.mark.parametrize(
    "cut",
    [
        reply(None, "stop", 100),
        reply(None, None, 100),
        reply("", "incomplete", 100),
        reply("\n\n", "length", 100),
        reply("", "length", 100),
        reply("def f(", "length", 100),
        reply("", written=100) | {"choices": []},
    ],
)
def test_reasoning_that_shows_only_in_the_count_gets_room_once(scripted, cut):
    server = scripted(script=lambda body: cut if body["max_tokens"] == 100 else "x")
    answers = server.backend(route="chat", concurrency=1).generate(MANY)
    assert {answer.text for answer in answers} == {"x"}
    assert sum(body["max_tokens"] == 100 for body in server.bodies) <= 3
    assert server.bodies[-1]["max_tokens"] == 100 + REASONING_ROOM


def test_a_busy_moment_does_not_turn_a_thought_into_an_answer(scripted):
    busy = [error(429, "busy")]

    def script(body):
        if asked(body) != EASY_QUESTION.prompt:
            return reply("Perhaps this", "length")
        return busy.pop() if busy else "Easy.</think>2"

    assert scripted(script=script).backend(route="chat").generate([ASK])[0].used_up


def test_unbounded_reasoning_passes_a_budget_by_one_call_at_most(scripted, context):
    def script(body):
        if asked(body) == ASK.prompt:
            return reply("x", reasoning_tokens=20)
        threading.Event().wait(0.2)
        return reply("x", reasoning_tokens=30_000.0)

    model = scripted(script=script).backend(route="chat", token_budget=50_000, concurrency=16)
    with pytest.raises(Stopped, match="token_budget"):
        complete(model, MANY, context)
    assert 30_000 < context.usage["completion_tokens"] < 50_000 + 30_000


def test_a_greedy_call_has_no_repetition_penalty(scripted):
    server = scripted("x")
    server.backend().generate([ASK])
    assert server.bodies[0]["repetition_penalty"] == server.bodies[0]["repeat_penalty"] == 1


def test_only_the_neutral_value_that_is_refused_is_left_out(scripted):
    refusal = 400, {"detail": [{"loc": ["body", "repeat_penalty"], "msg": "Extra input"}]}
    server = scripted(script=lambda body: refusal if "repeat_penalty" in body else "x")
    server.backend().generate([replace(ASK, temperature=1)])
    assert {"top_k", "min_p", "repetition_penalty"} <= set(server.bodies[-1])


def test_neutral_values_that_worked_outlast_a_stray_refusal(scripted):
    server = scripted("x", error(400, "Bad request"), "x")
    server.backend(concurrency=1).generate([replace(ask, temperature=1) for ask in MANY[:4]])
    assert all("top_k" in body for body in server.bodies)


def test_a_server_that_crashes_on_neutral_values_is_still_usable(scripted):
    server = scripted(script=lambda body: (500, b"Internal error") if "top_k" in body else "x")
    assert [answer.text for answer in server.backend().generate(MANY[:3])] == ["x"] * 3


def test_ollama_is_known_without_its_preset(scripted):
    def script(body):
        read = min(len(asked(body)) // 3, 1500)
        return reply("x", read=read) | {"system_fingerprint": "fp_ollama"}

    requests = [ASK, replace(ASK, prompt="identifier " * 1000)]
    short, long = scripted(script=script).backend(route="chat").generate(requests)
    assert short.dropped == ("repeat_penalty",) and long.truncated


def test_half_a_character_in_a_reply_can_be_stored(scripted, context):
    [answer] = complete(scripted("a\ud83d").backend(), [ASK], context)
    assert answer.text.encode() == b"a?"
