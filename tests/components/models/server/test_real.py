"""Against `transformers serve`, with a real pretrained model."""

import pytest

from codelantern import ConfigError, Stopped
from codelantern.components.models.backend import Failure, Passage, Request
from codelantern.components.models.calls import Caller, complete
from codelantern.components.models.formats import Format

ADD = "def add(a, b):\n    return"


def test_completions(real_server):
    stopped, cut, word, healed = real_server.backend(route="completions").generate(
        [
            Request(prompt=ADD, stop=("\n",), max_tokens=8),
            Request(prompt=ADD, max_tokens=2),
            Request(prompt=ADD, until=r"\w(?=\W)", max_tokens=3),
            Request(prompt=ADD + " ", stop=("\n",), max_tokens=8, heal=True),
        ]
    )
    assert (stopped.text, stopped.finish_reason) == (" a + b", "stop")
    assert (cut.text, cut.finish_reason, cut.completion_tokens) == (" a +", "length", 2)
    assert (word.text, word.finish_reason) == (" a", "stop")
    assert healed.text == "a + b"


def test_chat(real_server):
    question = Request(messages=(("user", "What is the capital of France?"),), max_tokens=10)
    [answer] = real_server.backend().generate([question])
    assert "Paris" in answer.text and answer.completion_tokens <= 10


def test_a_special_token_in_a_file_stays_text(real_server):
    # The model cannot infill, but these are special tokens of its own.
    infill = Format("<repo_name>", "<filename>", "<gh_stars>")
    backend = real_server.backend(route="completions", infill=infill)
    files = ["", "<filename>", "<|im_end|>"]
    empty, *others = backend.generate(
        [Request(prompt=file, suffix="", max_tokens=1) for file in files]
    )
    assert empty.prompt_tokens == 3
    assert all(answer.prompt_tokens > 5 for answer in others)


def test_what_the_server_cannot_do(real_server):
    backend = real_server.backend(route="completions", logprobs=True)
    [answer] = backend.generate([Request(prompt="a " * 5000)])
    assert isinstance(answer, Failure) and "4096" in answer.reason
    with pytest.raises(ConfigError, match=r"model\.logprobs=false"):
        backend.score([Passage(text=ADD)])
    with pytest.raises(ConfigError, match=r"model\.name=other"):
        real_server.backend(name="other").generate([Request(prompt="a")])


def test_a_killed_server_costs_no_finished_call(real_server, make_context, waits, monkeypatch):
    requests = [Request(prompt=f"x{number} = [{number},", max_tokens=3) for number in range(10)]

    def backend():
        return real_server.backend(route="completions", concurrency=2)

    undisturbed = complete(backend(), requests, make_context())
    assert len({answer.text for answer in undisturbed}) > 5

    context = make_context()
    doomed = backend()
    finished = set()
    stream = doomed.stream

    def stream_and_kill(work):
        for index, result in stream(work):
            finished.add(work[index])
            if len(finished) == 3:
                real_server.kill()
            yield index, result

    monkeypatch.setattr(doomed, "stream", stream_and_kill)
    with pytest.raises(Stopped, match="same command again"):
        complete(doomed, requests, context)
    caller = Caller(backend(), context)
    assert {request for request in requests if caller.stored(request)} == finished
    assert 3 <= len(finished) < len(requests)

    real_server.start()
    context.usage.clear()
    assert complete(backend(), requests, context) == undisturbed
    assert context.usage["cached_calls"] == len(finished)
    assert context.usage["model_calls"] == len(requests) - len(finished)
