"""Retries, budgets and dialects, against a server that misbehaves on purpose."""

import socket
import threading
import time
from contextlib import nullcontext
from dataclasses import replace
from email.utils import formatdate

import pytest

from codelantern import ConfigError, Stopped
from codelantern.components.models.backend import Completion, Failure, Request
from codelantern.components.models.calls import complete
from codelantern.components.models.server import attempts
from codelantern.components.models.server.attempts import PROBE
from codelantern.components.models.server.backend import Server

ASK = Request(prompt="a", max_tokens=2)
MANY = [Request(prompt=f"{number:02}", max_tokens=2) for number in range(40)]
LIMITS = {"max_tokens", "max_completion_tokens"}


def error(status, message, **fields):
    return status, {"error": {"message": message, **fields}}


def until_stopped(model, work, reason):
    finished = {}
    with pytest.raises(Stopped, match=f"{reason}.*same command again"):
        for index, result in model.stream(work):
            finished[index] = result
    return finished


@pytest.mark.parametrize(
    "fault",
    [
        None,
        error(408, "slow"),
        error(429, "Request too large for this minute"),
        error(500, "oops"),
        (502, b"<html>Bad gateway</html>"),
        (503, b"cut", {"Content-Length": 999}),
        (200, b'{"choices": [', {"Content-Length": 999}),
        (200, b'{"choices": ['),
        (200, b"\xff<html>"),
        (200, b""),
        (200, [1]),
        {"choices": []},
        {"choices": [None]},
        {"choices": [{"text": 7}]},
        {"choices": [{"text": "hal", "finish_reason": "abort"}]},
        {"error": {"message": "overloaded"}},
    ],
)
def test_a_passing_fault_is_tried_again(scripted, fault):
    server = scripted(fault, "x")
    assert server.backend().generate([ASK]) == [Completion("x", "stop", 10, 2)]
    assert len(server.bodies) == 2


@pytest.mark.parametrize("trickles", [False, True])
def test_a_reply_that_never_ends_times_out(scripted, trickles):
    def hang(handler):
        handler.send(200, b"", {"Content-Length": 10**9})
        while not handler.server.over.wait(0.01):
            handler.wfile.write(b" " * trickles)

    assert not until_stopped(scripted(hang).backend(timeout=0.2, retries=0), [ASK], "model.timeout")


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "Maximum context length is 9. Lower max_tokens: more is not supported"),
        error(400, "something else"),
        error(500, "the request exceeds the available context size"),
        error(200, "bad prompt", code=400),
        (422, {"detail": [{"msg": "bad", "input": "unknown model"}]}),
    ],
)
def test_a_refused_request_fails_alone_and_is_not_repeated(scripted, refusal):
    server = scripted(refusal, "x")
    assert [type(answer) for answer in server.backend().generate(MANY[:2])] == [Failure, Completion]
    assert [body["prompt"] for body in server.bodies if body["prompt"] != PROBE.prompt] == [
        "00",
        "01",
    ]


@pytest.mark.parametrize(
    ("reply", "kind", "remedy"),
    [
        (error(401, "Incorrect key"), ConfigError, "model.api_key_env"),
        (error(404, "The model `m` does not exist."), ConfigError, "model.name=m"),
        (error(400, "model 'm' not found"), ConfigError, "model.name=m"),
        ((400, [{"error": {"message": "API key not valid."}}]), ConfigError, "model.api_key_env"),
        (error(429, "Pay up", code="insufficient_quota"), Stopped, "credit"),
        (error(400, "Your credit balance is too low."), Stopped, "credit balance is too low"),
        (error(402, "Insufficient Balance"), Stopped, "credit"),
        ((403, {"code": "denied", "error": "You used all available credits"}), Stopped, "credit"),
        ((429, {"error": "Your team reached its monthly spending limit"}), Stopped, "credit"),
        ((429, b"", {"Retry-After": 3600}), Stopped, "3600 seconds"),
    ],
)
def test_what_no_retry_can_mend_costs_one_call(scripted, reply, kind, remedy):
    server = scripted(reply)
    with pytest.raises(kind, match=remedy):
        server.backend().generate(MANY)
    assert len(server.bodies) == 1


@pytest.mark.parametrize(
    ("reply", "kind", "remedy"),
    [
        (error(403, "Not in your region"), ConfigError, "Not in your region"),
        (error(400, "Billing is off for this project"), Stopped, "credit"),
    ],
)
def test_what_may_be_about_one_prompt_costs_a_second_call(scripted, reply, kind, remedy):
    server = scripted(reply)
    with pytest.raises(kind, match=remedy):
        server.backend().generate(MANY)
    assert len(server.bodies) == 2


def test_retries_are_bounded_and_back_off(scripted, waits):
    server = scripted(script=lambda body: error(500, "oops") if body["prompt"] == "a" else "x")
    assert server.backend(retries=7).generate([ASK]) == [Failure("HTTP 500: oops")]
    assert [body["prompt"] for body in server.bodies] == ["a"] * 8 + [PROBE.prompt]
    for wait, most in zip(waits, [1, 2, 4, 8, 16, 30, 30], strict=True):
        assert most / 2 <= wait <= most


@pytest.mark.parametrize(
    ("header", "least", "most"),
    [("45", 45, 45), (formatdate(1_000_090, usegmt=True), 90, 90), ("soon", 0, 1), ("nan", 0, 1)],
)
def test_retry_after_is_honoured(scripted, waits, monkeypatch, header, least, most):
    monkeypatch.setattr(time, "time", lambda: 1_000_000.0)
    scripted((429, b"", {"Retry-After": header}), "x").backend().generate([ASK])
    [wait] = waits
    assert least - 1 <= wait <= most  # less the time since the reply came


def test_retry_after_also_holds_back_other_calls(scripted, waits):
    scripted((429, b"", {"Retry-After": 290}), "x").backend(concurrency=1).generate(MANY[:2])
    assert len(waits) == 2


@pytest.mark.parametrize("fault", [None, error(500, "engine is dead")])
def test_a_server_that_is_gone_stops_the_run_soon(scripted, fault):
    server = scripted(*"xxxxx", fault)
    finished = until_stopped(server.backend(concurrency=3, retries=2), MANY, "gives no answers")
    assert [answer.text for answer in finished.values()] == ["x"] * 5
    assert len(server.bodies) <= 5 + 3 * (3 + 1)


def test_a_refused_connection_costs_nothing(waits):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        model = Server("m", url, "completions", "1", token_budget=30)
        assert not until_stopped(model, [ASK], "no connection")


def test_concurrency_is_reached_and_not_passed(scripted):
    together = threading.Barrier(3)
    busy = set()
    counts = []

    def script(body):
        busy.add(body["prompt"])
        counts.append(len(busy))
        if body["prompt"] != MANY[0].prompt:  # which goes alone
            together.wait(60)
        busy.remove(body["prompt"])
        return body["prompt"]

    answers = scripted(script=script).backend(concurrency=3).generate(MANY[:13])
    assert [answer.text for answer in answers] == [request.prompt for request in MANY[:13]]
    assert max(counts) == 3


@pytest.mark.parametrize(
    "limit", [{"token_budget": 125}, {"budget": 145, "prompt_price": 1e6, "completion_price": 2e6}]
)
def test_a_budget_holds_with_calls_in_flight_and_over_rounds(scripted, limit):
    server = scripted("x")
    model = server.backend(concurrency=16, **limit)
    model.generate(MANY[:4])
    assert len(until_stopped(model, MANY[4:], "budget=1.*anew")) == 6
    assert len(server.bodies) == 10


def test_a_call_that_may_have_been_billed_counts(scripted):
    server = scripted(None)
    until_stopped(server.backend(token_budget=25), [ASK], "token_budget")
    assert len(server.bodies) == 2


def test_a_budget_too_small_for_any_call_says_so(scripted):
    server = scripted("x")
    until_stopped(server.backend(token_budget=5), [ASK], "Raise it")
    assert not server.bodies


@pytest.mark.parametrize("field", [*sorted(LIMITS), "temperature", "seed"])
@pytest.mark.parametrize(
    "wording",
    [
        "Unsupported parameter: '{}' is not supported.",
        "`{}` is deprecated for this model.",
        'Invalid JSON payload received. Unknown name "{}": Cannot find field.',
        "{}: nope",
    ],
)
def test_a_rejected_field_is_dropped_for_good(scripted, field, wording):
    complaint = 400, [{"error": {"message": wording.format(field)}}]
    server = scripted(script=lambda body: complaint if field in body else "a;b")
    model = server.backend(route="chat", retries=0)
    requests = [Request(prompt=letter, stop=(";",)) for letter in "abcdef"]
    assert [answer.text for answer in model.generate(requests)] == ["a"] * 6
    assert sum(field in body for body in server.bodies) <= 2
    assert all(LIMITS & set(body) for body in server.bodies)


@pytest.mark.parametrize("heeded", [*sorted(LIMITS), None])
def test_a_server_that_silently_ignores_a_limit(scripted, heeded):
    def script(body):
        usage = {"prompt_tokens": 1, "completion_tokens": body.get(heeded, 1000)}
        return {"choices": [{"message": {"content": "x"}}], "usage": usage}

    server = scripted(script=script)
    if heeded:
        assert server.backend(route="chat").generate([ASK])[0].completion_tokens == 2
        assert len(server.bodies) == 1
    else:
        with pytest.raises(ConfigError, match="ignores the token limit"):
            server.backend(route="chat").generate(MANY)
        assert len(server.bodies) == 3


def test_a_rejected_stop_is_still_applied(scripted):
    complaint = error(400, "Argument not supported on this model: stop")
    server = scripted(script=lambda body: complaint if "stop" in body else "a;b")
    assert server.backend().generate([replace(ASK, stop=(";",))])[0].text == "a"


def test_of_two_settings_that_clash_the_temperature_stays(scripted):
    complaint = error(400, "`temperature` and `top_p` cannot both be specified for this model.")
    server = scripted(script=lambda body: complaint if "top_p" in body else "x")
    [answer] = server.backend().generate([replace(ASK, temperature=0.8, top_p=0.9)])
    assert answer.dropped == ("top_p",) and server.bodies[-1]["temperature"] == 0.8


def test_an_error_that_only_quotes_the_request_drops_nothing(scripted):
    def script(body):
        return error(400, f"Odd input: {body}") if body["prompt"] == "00" else "x"

    server = scripted(script=script)
    refused, answered = server.backend().generate(MANY[:2])
    assert isinstance(refused, Failure) and answered.dropped == ()
    assert {"temperature", "seed"} <= set(server.bodies[-1])


def test_a_dropped_temperature_is_a_warning_also_from_the_cache(scripted, context):
    complaint = error(400, "`temperature` is deprecated for this model.")
    server = scripted(script=lambda body: complaint if "temperature" in body else "x")
    for _ in range(2):
        context.warnings.clear()
        complete(server.backend(), MANY[:3], context)
        [warning] = context.warnings
        assert "does not take the run's temperature" in warning
    assert len(server.bodies) == 4


@pytest.mark.parametrize("answered", [0, 3])
def test_an_unforeseen_refusal_of_every_call_stops_the_run_in_its_own_words(scripted, answered):
    server = scripted(*"x" * answered, error(400, "The moon is in the wrong phase."))
    with pytest.raises(Stopped, match="The moon is in the wrong phase"):
        server.backend(concurrency=1).generate(MANY)
    assert len(server.bodies) == answered + (2 if answered else 3)  # once without neutral values


def test_a_limit_that_no_call_may_have_stops_the_run(scripted):
    complaint = error(400, "max_tokens is too large: this model writes 4096 at most")
    server = scripted(script=lambda body: complaint if body["max_tokens"] > 4096 else "x")
    with pytest.raises(Stopped, match="writes 4096 at most"):
        server.backend().generate([replace(ASK, max_tokens=5000)])


@pytest.mark.parametrize("prompt", ["00", "02"])
@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "The response was filtered by the policy", code="content_filter"),
        error(403, "The model requires moderation, and your input was flagged"),
        error(400, "Content Exists Risk"),
        error(400, "We would rather not."),
    ],
)
def test_one_refused_prompt_fails_alone_and_is_quoted(scripted, context, refusal, prompt):
    server = scripted(script=lambda body: refusal if body["prompt"] == prompt else "x")
    complete(server.backend(), MANY[:4], context)
    assert context.counts["failed_model_call"] == 1
    [warning] = context.warnings
    assert refusal[1]["error"]["message"] in warning


def test_a_limit_for_each_minute_is_waited_out_though_it_speaks_of_billing(scripted, waits):
    words = "You exceeded your current quota, check your plan and billing. Please retry in 23.5s."
    assert scripted(error(429, words), "x").backend().generate([ASK])[0].text == "x"
    assert waits == [pytest.approx(23.5, abs=1)]


def test_a_hung_server_is_given_up_after_one_call_and_one_probe(scripted):
    server = scripted(script=lambda body: server.over.wait() and None)
    until_stopped(server.backend(timeout=0.2), MANY, "gives no answers")
    assert [body["prompt"] for body in server.bodies] == ["00", PROBE.prompt]


def test_one_call_that_hangs_fails_alone(scripted):
    server = scripted(
        script=lambda body: "x" if body["prompt"] != "00" else server.over.wait() and None
    )
    hung, answered = server.backend(timeout=1.5).generate(MANY[:2])
    assert "model.timeout" in hung.reason and answered.text == "x"
    assert sum(body["prompt"] == "00" for body in server.bodies) == 2


def test_each_wait_says_what_it_is_for(scripted, monkeypatch):
    said = []
    monkeypatch.setattr(attempts, "waiting", lambda what, after: nullcontext(said.append(what)))
    server = scripted(error(500, "oops"), (429, b"slow down", {"Retry-After": 9}), "x")
    server.backend().generate([ASK])
    assert set(said) == {
        f"{server.url} to answer, for up to 120 s (see model.timeout)",
        f"another try at {server.url} (HTTP 500: oops)",
        f"the pause that {server.url} asks for (HTTP 429: slow down)",
    }


@pytest.mark.parametrize(
    "usage",
    [
        {"completion_tokens": 502, "completion_tokens_details": {"reasoning_tokens": 500}},
        {"completion_tokens": 502, "total_tokens": 512, "reasoning_tokens": 500},
        {"completion_tokens": 2, "completion_tokens_details": {"reasoning_tokens": 500}},
        {"completion_tokens": 2, "total_tokens": 512},
        {"completion_tokens": 2, "total_tokens": 12, "thoughts_token_count": 500},
        {"completion_tokens": 300, "total_tokens": 512, "details": {"reasoning_tokens": 202}},
        {"output_tokens": 502, "output_tokens_details": {"reasoning_tokens": 500}},
        {"total_tokens": 512, "reasoning_tokens": 500},
    ],
)
def test_cost_and_budget_count_reasoning_however_it_is_reported(scripted, context, usage):
    choice = {"message": {"content": "x"}, "finish_reason": "stop"}
    server = scripted({"choices": [choice], "usage": {"prompt_tokens": 10} | usage})
    model = server.backend(route="chat", prompt_price=0, completion_price=1e6, budget=2900)
    with pytest.raises(Stopped, match=r"model\.budget"):
        complete(model, [replace(request, max_tokens=300) for request in MANY], context)
    assert len(server.bodies) == 5
    assert context.usage["cost"] == context.usage["completion_tokens"] == 5 * 502
