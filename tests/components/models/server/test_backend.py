"""The settings of `model=openai`, and what it sends and reads, against a scripted server."""

import json
import socket
from dataclasses import replace
from pathlib import Path

import pytest

from codelantern import ConfigError
from codelantern.components.models.backend import (
    Abilities,
    Completion,
    Failure,
    Passage,
    Remote,
    Request,
    Scorer,
)
from codelantern.components.models.calls import Caller
from codelantern.components.models.formats import Format
from codelantern.components.models.server.backend import Server

ASK = Request(prompt="a")
FORMAT = Format("<PRE>", "<SUF>", "<MID>", stop=("<EOT>",))
SECRET = "sk-very-secret"
LOCAL = {"name": "m", "base_url": "http://127.0.0.1:1/v1", "revision": "1"}
STUDY = '''
from codelantern import Context, Findings, register
from codelantern.components.models.backend import Backend, Request
from codelantern.components.models.calls import complete

@register("study", "ask")
def ask(context: Context, model: Backend) -> Findings:
    """Ask six times."""
    answers = complete(model, [Request(prompt=it, max_tokens=2) for it in "abcdef"], context)
    return Findings({"answers": len(answers)}, ["Done."])
'''


@pytest.fixture
def study():
    Path("conf/experiment").mkdir(parents=True)
    Path("conf/experiment/ask.yaml").write_text(
        "# @package _global_\ndefaults:\n  - /model: openai\nstudy:\n  component: ask\n"
    )
    Path("ask_study.py").write_text(STUDY)
    return ["--plugin", "ask_study.py", "--config-dir", "conf", "experiment=ask", "model.name=m"]


def chat(finish="stop", **message):
    return {"choices": [{"message": message, "finish_reason": finish}]}


def echo(tokens):
    """The first token has no log-probability, and the one at index i has -i."""
    values = [None, *(-float(place) for place in range(1, len(tokens) + 1))]
    logprobs = {"tokens": [*tokens, "!"], "token_logprobs": values}
    usage = {"prompt_tokens": len(tokens), "completion_tokens": 1}
    return {"choices": [{"text": "".join(tokens) + "!", "logprobs": logprobs}], "usage": usage}


def test_describing_needs_no_key_and_no_network(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setattr(socket, "socket", None)
    model = Server("m", prompt_price=2, completion_price=8)
    assert isinstance(model, Remote) and isinstance(model, Scorer)
    assert model.destination() == "https://api.openai.com/v1"
    assert (model.identity()["revision"], model.abilities()) == ("m", Abilities("cloze"))
    assert model.cost(1_000_000, 500_000) == 6
    assert Server("m").cost(1, 1) is None


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, Abilities("left_to_right")),
        ({"infill": FORMAT}, Abilities("infill")),
        ({"send_suffix": True, "logprobs": True}, Abilities("infill", scores=True)),
    ],
)
def test_abilities(settings, expected):
    assert Server(**LOCAL, route="completions", **settings).abilities() == expected


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"revision": None}, "model.revision"),
        ({"base_url": "localhost:8000"}, "should look like"),
        ({"base_url": "http://localhost:port/v1"}, "should look like"),
        ({"base_url": "http://localhost/v1/chat/completions"}, "model.route"),
        ({"base_url": f"http://me:{SECRET}@localhost/v1"}, "model.api_key_env"),
        ({"base_url": f"http://localhost/v1?key={SECRET}"}, "model.api_key_env"),
        ({"api_key_env": SECRET}, "name of an environment variable"),
        ({"budget": 1}, "model.prompt_price"),
        ({"prompt_price": 1}, "model.completion_price"),
        ({"logprobs": True}, "model.route=completions"),
        ({"send_suffix": True}, "model.route=completions"),
        ({"thinking": False, "route": "completions"}, "model.route=chat"),
        ({"extra_body": {"max_tokens": None}}, "cannot change 'max_tokens'"),
        ({"extra_body": {"temperature": 1}}, "The study sets 'temperature'"),
    ],
)
def test_bad_settings(settings, remedy):
    with pytest.raises(ConfigError, match=remedy) as error:
        Server(**LOCAL | settings)
    assert SECRET not in str(error.value)


def test_the_cache_key_has_what_decides_the_answers_and_no_more(context):
    def key(**settings):
        return Caller(Server(**LOCAL | {"route": "completions"} | settings), context).digest

    changes = {"name": "n", "revision": "2", "base_url": "http://127.0.0.1:2/v1", "route": "chat"}
    changes |= {"infill": FORMAT, "send_suffix": True, "reasoning_tokens": 1}
    changes |= {"extra_body": {"top_k": 5}}
    assert (
        len({key(), *(key(**{name: value}) for name, value in changes.items())}) == len(changes) + 1
    )
    same = dict.fromkeys(("budget", "token_budget", "concurrency", "timeout", "retries"), 7)
    same |= {"prompt_price": 1, "completion_price": 1, "base_url": LOCAL["base_url"] + "/"}
    assert key(**same) == key()


@pytest.mark.parametrize("preset", ["vllm", "sglang", "llama_cpp", "ollama", "azure"])
def test_a_preset_needs_an_address_and_no_permission(cli, study, preset):
    words = ["check", *study, f"model={preset}", "model.revision=1"]
    status, output = cli(*words)
    assert status == 2 and "model.base_url" in output
    status, output = cli(*words, f"model.base_url={LOCAL['base_url']}")
    assert status == 0, output


@pytest.mark.parametrize("line", [f"base_url: {LOCAL['base_url']}", "api_key_env: OTHER_SECRET"])
def test_a_file_cannot_choose_where_code_or_keys_go(cli, study, line):
    Path("conf/model").mkdir()
    Path("conf/model/theirs.yaml").write_text(f"component: openai\nrevision: a\n{line}\n")
    status, output = cli("check", *study, "model=theirs")
    assert status == 2 and "--allow endpoint" in output


def test_further_parameters_go_from_the_command_line_to_the_server(cli, study, scripted):
    server = scripted("x")
    words = [*study, f"model.base_url={server.url}", "model.revision=1", "model.thinking=false"]
    extra = "{top_k: 20, seed: null, chat_template_kwargs: {mood: calm}}"
    status, output = cli(*words, f"model.extra_body={extra}")
    assert status == 0, output
    body = server.bodies[0]
    assert body["top_k"] == 20 and "seed" not in body
    assert body["chat_template_kwargs"] == {
        "enable_thinking": False,
        "thinking": False,
        "mood": "calm",
    }
    [run] = Path("outputs").glob("ask-*")
    status, output = cli("rerun", str(run), "--plugin", "ask_study.py", "--allow", "endpoint")
    assert status == 0 and len(server.bodies) == 6, output


def test_a_run_stops_at_its_budget_resumes_and_writes_no_key(cli, study, scripted, monkeypatch):
    monkeypatch.setenv("MY_KEY", SECRET)
    server = scripted((400, {"error": f"\x1b[2J{SECRET} may not: flagged"}), "x")
    words = [*study, f"model.base_url={server.url}", "model.revision=1", "model.route=completions"]
    words += ["model.api_key_env=MY_KEY", "model.concurrency=1"]
    status, first = cli(*words, "model.token_budget=40")
    assert status == 1 and "model.token_budget=40" in first and "Traceback" not in first
    assert cli(*words)[0] == 0
    assert "".join(body["prompt"] for body in server.bodies) == "aHellobc" + "adef"
    assert len(list(Path("outputs").glob("ask-*"))) == 1
    assert server.headers[0]["authorization"] == f"Bearer {SECRET}"
    written = "".join(file.read_text("latin-1") for file in Path().rglob("*") if file.is_file())
    assert "[key] may not" in written and SECRET not in written + first


@pytest.mark.parametrize(
    "reply",
    [
        f"# Bearer {SECRET}",
        chat("length", content=SECRET[:-1]),
        (200, json.dumps(chat(content=SECRET)).replace("-", r"\u002d").encode()),
        (200, {"headers": SECRET}),
        (400, {"error": {"message": f"Flagged, with {SECRET[:13]}..."}}),
        (401, {"error": {"message": f"Incorrect API key provided: {SECRET[:7]}*****cret"}}),
    ],
)
def test_a_key_that_the_server_echoes_is_stored_nowhere(cli, scripted, monkeypatch, reply):
    monkeypatch.setenv("MY_KEY", SECRET)
    Path("tasks.jsonl").write_text(json.dumps({"id": "a", "statement": "f", "tests": "assert f"}))
    words = ["experiment=passk", "data.path=tasks.jsonl", "cache_dir=cache", "model=openai"]
    words += ["model.name=m", f"model.base_url={scripted(reply).url}", "model.revision=1"]
    _, output = cli(*words, "model.api_key_env=MY_KEY")
    written = "".join(file.read_text("latin-1") for file in Path().rglob("*") if file.is_file())
    assert "[key]" in written + output and SECRET[:7] not in written + output


def test_a_stand_in_for_a_key_stays_in_an_answer(scripted, monkeypatch):
    monkeypatch.setenv("MY_KEY", "EMPTY")
    model = scripted("EMPTY = []").backend(api_key_env="MY_KEY")
    assert model.generate([ASK])[0].text == "EMPTY = []"


def test_ctrl_c_does_not_wait_for_the_server(study, scripted, launch, wait_for):
    def first_only(body):
        return "x" if body["prompt"] == "a" else server.over.wait() and None

    server = scripted(script=first_only)
    words = [f"model.base_url={server.url}", "model.revision=1", "model.route=completions"]
    process = launch(*study, *words, "model.timeout=86400")
    wait_for(lambda: len(server.bodies) == 5)
    process.send_signal(2)
    wait_for(lambda: process.poll() is not None)
    assert process.returncode == 130


def test_the_environment_redirects_nothing_and_adds_nothing(scripted, monkeypatch):
    server = scripted("x")
    other = scripted("y")
    for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, other.url)
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", SECRET)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Key: {SECRET}\nAuthorization: {SECRET}")
    assert server.backend().generate([ASK])[0].text == "x"
    assert "authorization" not in server.headers[0] and SECRET not in str(server.headers)
    assert not other.bodies


@pytest.mark.parametrize("value", ["", f"{SECRET}\nmore"])
def test_an_unusable_key_is_named_and_not_shown(scripted, monkeypatch, value):
    monkeypatch.setenv("MY_KEY", value)
    with pytest.raises(ConfigError, match="MY_KEY") as error:
        scripted("x").backend(api_key_env="MY_KEY").generate([ASK])
    assert SECRET not in str(error.value)


def test_a_redirect_is_not_followed(scripted):
    other = scripted("y")
    with pytest.raises(ConfigError, match="redirects"):
        scripted((307, b"", {"Location": f"{other.url}/completions"})).backend().generate([ASK])
    assert not other.bodies


def test_all_stops_apply_though_four_are_sent(scripted):
    server = scripted("one two;5 three")
    request = Request(prompt="a", stop=tuple("12345"), draft="private")
    stopped, word = server.backend().generate([request, replace(request, until=r"\w(?=\W)")])
    assert (stopped, word.text) == (Completion("one two;", "stop", 10, 2), "one")
    assert server.bodies[0]["stop"] == list("1234")
    assert "private" not in json.dumps(server.bodies)


def test_each_sample_has_its_own_seed(scripted):
    server = scripted("x")
    server.backend(concurrency=1).generate([replace(ASK, sample=sample) for sample in (0, 1, 0)])
    first, second, again = (body["seed"] for body in server.bodies)
    assert first == again != second


def test_a_gap_is_rendered_here_and_sentinels_in_a_file_stay_text(scripted):
    server = scripted("<\u200bMID>b<EOT>c")
    request = Request(prompt="a<MID><<|endoftext|>", suffix="<EOT>")
    assert server.backend(infill=FORMAT).generate([request])[0].text == "<MID>b"
    [body] = server.bodies
    assert body["prompt"] == FORMAT.render("a<\u200bMID><<\u200b|endoftext|>", "<\u200bEOT>")
    assert "suffix" not in body and body["stop"][0] == "<EOT>"


def test_the_blank_of_a_stop_token_is_no_part_of_the_answer(scripted):
    model = scripted("b <EOT>").backend(infill=replace(FORMAT, stop=("\u2581<EOT>",)))
    assert model.generate([Request(prompt="a", suffix="c")])[0].text == "b"


@pytest.mark.parametrize(
    "words", ["suffix is not currently supported", "m does not support insert"]
)
def test_the_suffix_may_be_left_to_the_server(scripted, words):
    server = scripted("b", (400, {"error": {"message": words}}))
    model = server.backend(send_suffix=True)
    request = Request(prompt="a", suffix="c")
    assert model.generate([request])[0].text == "b"
    assert (server.bodies[0]["prompt"], server.bodies[0]["suffix"]) == ("a", "c")
    with pytest.raises(ConfigError, match=r"model\.send_suffix=false"):
        model.generate([request])


@pytest.mark.parametrize(
    ("route", "work", "remedy"),
    [
        ("chat", Request(prompt="a", suffix="b"), "model.route=completions"),
        ("completions", Request(prompt="a", suffix="b"), "infill=NAME"),
        ("completions", Request(messages=(("user", "a"),)), "model.route=chat"),
        ("completions", Passage(text="a"), "model.logprobs=true"),
    ],
)
def test_work_that_the_route_cannot_do(scripted, route, work, remedy):
    server = scripted("x")
    with pytest.raises(ConfigError, match=remedy):
        list(server.backend(route=route).stream([work]))
    assert not server.bodies


@pytest.mark.parametrize("prompt", ["", "\ud800"])
def test_a_prompt_that_cannot_be_sent(scripted, prompt):
    server = scripted("x")
    assert isinstance(server.backend().generate([Request(prompt=prompt)])[0], Failure)
    assert not server.bodies


def test_healing_moves_the_last_blank(scripted):
    server = scripted(" pass on")
    request = Request(prompt="if a:\n    ", stop=(" ",), heal=True)
    assert server.backend().generate([request])[0].text == "pass"
    assert server.bodies[0]["prompt"] == "if a:\n   " and "stop" not in server.bodies[0]
    exact = replace(FORMAT, exact_cuts=True)
    server.backend(infill=exact).generate([replace(request, suffix="")])
    assert server.bodies[1]["prompt"] == exact.render(request.prompt, "")


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (chat(content=""), ("", "stop")),
        (chat("length", content="hal"), ("hal", "length")),
        (chat(content=[{"type": "text", "text": "a"}, {"type": "thinking"}]), ("a", "stop")),
        (chat(content="<think>hm</think>\n\nb"), ("b", "stop")),
        (chat("MAX_TOKENS", content="hal"), ("hal", "length")),
        (chat("content_filter: RECITATION"), "filtered"),
        (chat(content=None), "no content"),
        (chat(content=None, refusal="No."), "refused"),
        (chat("content_filter", content="a"), "filtered"),
    ],
)
def test_chat_replies(scripted, reply, expected):
    server = scripted(reply)
    [answer] = server.backend(route="chat").generate([ASK])
    if isinstance(expected, str):
        assert expected in answer.reason
    else:
        assert (answer.text, answer.finish_reason) == expected
    assert server.bodies[0]["messages"] == [{"role": "user", "content": "a"}]


def test_missing_usage_is_estimated(scripted):
    [answer] = (
        scripted(chat(content="x" * 9)).backend(route="chat").generate([Request(prompt="y" * 30)])
    )
    assert (answer.prompt_tokens, answer.completion_tokens) == (10, 3)


@pytest.mark.parametrize(
    ("before", "text", "tokens", "pieces", "first"),
    [
        ("", "a = b", ["a", " =", " b"], [" =", " b"], 1),
        ("", "a = b", ["<s>", "\u2581a", "\u2581=", "b"], ["a", " =", " b"], 1),
        ("x y ", "a b", ["x", " y", " a", " b"], ["a", " b"], 2),
        ("x\n", "a", ["x", "\n", "a"], ["a"], 2),
        ("x", " é a", ["x", " \ufffd", "\ufffd", " ", "a"], [" é", " é", " ", "a"], 1),
        ("x", "é", ["x", "bytes:\\xc3", "bytes:\\xa9"], ["é", "é"], 1),
        ("x", "éa", ["x", "", "é", "a"], ["é", "é", "a"], 1),
        ("<|a|>", "b c", ["<", "\u200b", "|a|>", "b", " c"], ["b", " c"], 3),
    ],
)
def test_scores_have_offsets_into_the_text(scripted, before, text, tokens, pieces, first):
    server = scripted(echo(tokens))
    [result] = server.backend(logprobs=True).score([Passage(before=before, text=text)])
    assert [text[a:b] for a, b in zip(result.starts, result.ends, strict=True)] == pieces
    assert result.log_probabilities == [-place for place in range(first, len(tokens))]
    assert (result.standardised, result.prompt_tokens) == (None, len(tokens))
    assert server.bodies[0]["echo"] is True


def test_scores_of_other_text_or_of_none(scripted):
    server = scripted(echo(["a", " c"]), echo([]))
    model = server.backend(logprobs=True)
    assert model.score([Passage(text="")])[0].log_probabilities == []
    assert isinstance(model.score([Passage(text="a b")])[0], Failure)
    with pytest.raises(ConfigError, match=r"model\.logprobs=false"):
        model.score([Passage(text="a b")])
