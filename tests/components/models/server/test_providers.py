"""Each provider's component, against a scripted server that has that provider's rules."""

from dataclasses import replace

import pytest

from codelantern import ConfigError, Stopped
from codelantern.components.models.backend import Completion, Failure, Passage, Request
from codelantern.components.models.calls import Caller, complete
from codelantern.components.models.server import providers
from codelantern.components.models.server.backend import Server

GREEDY = Request(prompt="a", max_tokens=5, stop=("\n",))
SAMPLED = replace(GREEDY, temperature=0.8, top_p=0.9)
BOTH = ("temperature", "top_p")


def at(server, provider, name="m", **settings):
    return provider(name, server.url, revision="1", **settings)


@pytest.mark.parametrize(
    ("provider", "name", "fields", "dropped"),
    [
        (providers.Anthropic, "claude-haiku-4-5-20251001", "max_tokens temperature", ("top_p",)),
        (providers.Anthropic, "claude-opus-4-20250514", "max_tokens temperature", ("top_p",)),
        (providers.Anthropic, "claude-opus-4-7", "max_tokens", BOTH),
        (providers.Anthropic, "claude-sonnet-5", "max_tokens", BOTH),
        (providers.Gemini, "m", "max_tokens temperature top_p", ()),
        (providers.XAI, "m", "max_completion_tokens temperature top_p seed", ()),
        (providers.DeepSeek, "deepseek-flash", "max_tokens", BOTH),
        (providers.OpenRouter, "m", "max_tokens temperature top_p provider", ()),
        (providers.Azure, "gpt-4o", "max_completion_tokens temperature top_p seed", ()),
        (providers.Azure, "o3", "max_completion_tokens seed", BOTH),
    ],
)
def test_the_first_call_has_what_the_provider_takes(scripted, provider, name, fields, dropped):
    server = scripted("x")
    [answer] = at(server, provider, name).generate([SAMPLED])
    [body] = server.bodies
    assert set(body) == {"model", "messages", *fields.split()}
    assert answer.dropped == dropped


@pytest.mark.parametrize(
    ("provider", "thinking", "switch"),
    [
        (providers.Anthropic, True, {"thinking": {"type": "enabled", "budget_tokens": 16_384}}),
        (providers.Anthropic, False, {"thinking": {"type": "disabled"}}),
        (providers.Gemini, False, {"reasoning_effort": "none"}),
        (providers.XAI, False, {"reasoning_effort": "none"}),
        (providers.Azure, True, {"reasoning_effort": "medium", "max_completion_tokens": 16_389}),
        (providers.DeepSeek, False, {"thinking": {"type": "disabled"}, "temperature": 0}),
        (providers.OpenRouter, False, {"reasoning": {"enabled": False}}),
        (providers.Ollama, False, {"reasoning_effort": "none"}),
    ],
)
def test_the_switch_for_thinking(scripted, provider, thinking, switch):
    server = scripted("x")
    at(server, provider, thinking=thinking).generate([GREEDY])
    assert switch.items() <= server.bodies[0].items()


@pytest.mark.parametrize("preset", ["anthropic", "gemini", "xai", "deepseek", "openrouter"])
def test_a_hosted_preset_needs_no_address_and_no_permission(cli, preset):
    revision = ["model.revision=2026-12"] if preset == "deepseek" else []
    status, output = cli("check", "experiment=passk", f"model={preset}", *revision)
    assert status == 0, output
    assert "will be sent to https://" in " ".join(output.split())


def test_a_provider_has_its_own_key_and_no_other_address_gets_it(scripted, monkeypatch):
    for name in ("OPENAI", "ANTHROPIC", "AZURE_OPENAI"):
        monkeypatch.setenv(f"{name}_API_KEY", f"key-of-{name}")
    azure = providers.Azure("m", "https://ours.openai.azure.com/openai/v1/", revision="1")
    assert providers.Anthropic("m")._key() == "key-of-ANTHROPIC"
    assert azure._key() == "key-of-AZURE_OPENAI"
    server = scripted("x")
    for provider in (providers.Anthropic, providers.Azure, providers.VLLM):
        at(server, provider).generate([GREEDY])
    assert not any("authorization" in headers for headers in server.headers)


def test_a_name_that_may_change_its_weights_needs_a_revision():
    with pytest.raises(ConfigError, match=r"model\.revision"):
        providers.DeepSeek("deepseek-flash")


@pytest.mark.parametrize("provider", [providers.XAI, providers.Gemini, providers.DeepSeek])
def test_a_model_that_is_known_to_think_has_that_in_its_budget_from_the_start(scripted, provider):
    server = scripted("x")
    with pytest.raises(Stopped, match="token_budget"):
        at(server, provider, token_budget=5000).generate([GREEDY])
    assert not server.bodies
    assert at(server, provider, token_budget=5000, thinking=False).generate([GREEDY])[0].text == "x"


def test_openrouter_finds_which_setting_no_provider_takes(scripted):
    refusal = 404, {"error": {"message": "No endpoints can handle the requested parameters."}}
    server = scripted(script=lambda body: refusal if "top_p" in body else "x")
    assert at(server, providers.OpenRouter).generate([SAMPLED])[0].dropped == ("top_p",)


@pytest.mark.parametrize(
    ("provider", "neutral"),
    [
        (providers.VLLM, {"top_k": -1, "repetition_penalty": 1}),
        (providers.SGLang, {"top_k": -1, "repetition_penalty": 1}),
        (providers.LlamaCpp, {"top_k": 0, "repeat_penalty": 1}),
        (Server, {"top_k": -1, "repetition_penalty": 1, "repeat_penalty": 1}),
    ],
)
def test_the_servers_own_sampling_is_turned_off(scripted, provider, neutral):
    server = scripted("x")
    at(server, provider, concurrency=1).generate([replace(SAMPLED, top_p=1), SAMPLED])
    assert (neutral | {"min_p": 0, "top_p": 1}).items() <= server.bodies[0].items()
    assert server.bodies[1]["top_p"] == 0.9


@pytest.mark.parametrize(("words", "calls"), [("Unexpected fields: min_p", 4), ("Bad request", 6)])
def test_an_unknown_server_need_not_take_neutral_values(scripted, words, calls):
    server = scripted(script=lambda body: (422, {"detail": words}) if "min_p" in body else "x")
    answers = server.backend().generate([replace(SAMPLED, sample=index) for index in range(3)])
    assert answers == [Completion("x", "stop", 10, 2)] * 3 and len(server.bodies) == calls
    assert server.bodies[-1]["top_p"] == 0.9


@pytest.mark.parametrize(
    ("provider", "kept"),
    [
        (providers.VLLM, [False, False, True]),
        (providers.LlamaCpp, [True, False, True]),
        (providers.Ollama, [True, True, True]),
    ],
)
def test_cached_answers_are_kept_unless_neutral_values_change_them(
    scripted, context, provider, kept
):
    server = scripted("x")
    plain = Caller(at(server, Server), context)
    declared = Caller(at(server, provider), context)
    work = [GREEDY, SAMPLED, Passage(text="a")]
    assert [plain._key(item) == declared._key(item) for item in work] == kept


def test_a_dated_preset_finds_the_answers_of_its_alias(context):
    alias = Caller(Server("gpt-4o"), context).digest
    assert Caller(Server("gpt-4o-2024-08-06"), context).digest == alias
    assert Caller(Server("gpt-4o-2024-11-20"), context).digest != alias


def ollama(body):
    """Count a token for each word, with a context of 1,000, from which early messages drop out."""
    lengths = [len(message["content"].split()) for message in body["messages"]]
    while sum(lengths) > 1000 and len(lengths) > 1:
        lengths.pop(0)
    usage = {"prompt_tokens": min(sum(lengths), 1000), "completion_tokens": 1}
    return {"choices": [{"message": {"content": "x"}}], "usage": usage}


@pytest.mark.parametrize(
    ("provider", "lengths", "is_cut"),
    [
        (providers.Ollama, [30], False),
        (providers.Ollama, [990], False),
        (providers.Ollama, [1001], True),
        (providers.Ollama, [400, 10, 400], False),
        (providers.Ollama, [995, 10, 10], True),
        (Server, [990], False),
        (Server, [3000], True),
    ],
)
def test_a_prompt_that_ollama_cut_is_not_scored(scripted, context, provider, lengths, is_cut):
    request = Request(messages=tuple(("user", "word " * length) for length in lengths))
    [answer] = complete(at(scripted(script=ollama), provider), [request], context)
    assert isinstance(answer, Failure) == context.counts["truncated_prompt"] == is_cut
    assert any("num_ctx" in warning for warning in context.warnings) == is_cut
