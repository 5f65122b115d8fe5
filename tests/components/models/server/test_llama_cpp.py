"""Against llama.cpp's `llama-server`, with a real pretrained model."""

import os
import shutil
import socket
import subprocess
from dataclasses import replace
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from codelantern import ConfigError
from codelantern.components.models.backend import Failure, Request
from codelantern.components.models.server.backend import Server
from codelantern.components.models.server.providers import LlamaCpp

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
KEY = "sk-0123456789"
ADD = "def add(a, b):\n    return"
QUESTION = Request(messages=(("user", "What is the capital of France?"),), max_tokens=100)
#: Told to think, it opens the reasoning, as the templates of reasoning models do. This model never
#: closes it.
TEMPLATE = """\
<|im_start|>system
You are a helpful assistant. Answer in one short sentence.<|im_end|>
{% for message in messages %}<|im_start|>{{ message.role }}
{% if message.reasoning_content %}<think>
{{ message.reasoning_content }}
</think>
{% endif %}{{ message.content }}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% if thinking %}<think>
{% endif %}{% endif %}"""


@pytest.fixture(scope="module")
def url(tmp_path_factory, wait_for):
    """A server whose own `top_k` of 1 would make every sample the same."""
    program = shutil.which(os.environ.get("LLAMA_SERVER", "llama-server"))
    if not program:
        pytest.skip("llama-server is neither on the PATH nor named in LLAMA_SERVER")
    pytest.importorskip("gguf")
    from huggingface_hub import snapshot_download

    from .gguf_file import write_gguf

    folder = tmp_path_factory.mktemp("llama")
    weights = snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"])
    write_gguf(Path(weights), folder / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "-m", "model.gguf", "--host", "127.0.0.1", "--port", str(port)]
    command += ["--threads", "1", "--ctx-size", "512", "--parallel", "1", "--top-k", "1"]
    command += ["--api-key", KEY, "--jinja", "--chat-template", TEMPLATE]

    def is_up():
        assert process.poll() is None, (folder / "log").read_text()
        try:
            with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/health", timeout=5):
                return True
        except OSError:
            return False

    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process,
    ):
        try:
            wait_for(is_up)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()
            (folder / "model.gguf").unlink()


@pytest.fixture
def served(url, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)

    def backend(provider=LlamaCpp, **settings):
        return provider("m", url, revision="1", api_key_env="MY_KEY", concurrency=1, **settings)

    return backend


def test_completions(served):
    stopped, cut, healed = served(route="completions").generate(
        [
            Request(prompt=ADD, stop=("\n",), max_tokens=8),
            Request(prompt=ADD, max_tokens=2),
            Request(prompt=ADD + " ", stop=("\n",), max_tokens=8, heal=True),
        ]
    )
    assert (stopped.text, stopped.finish_reason, stopped.dropped) == (" a + b", "stop", ())
    assert (cut.text, cut.finish_reason, cut.completion_tokens) == (" a +", "length", 2)
    assert healed.text == "a + b"


def test_chat(served):
    [answer] = served().generate([QUESTION])
    assert "Paris" in answer.text and answer.finish_reason == "stop"


@pytest.mark.parametrize("provider", [LlamaCpp, Server])
def test_samples_are_drawn_without_the_servers_top_k(served, provider):
    request = Request(prompt="My favourite word is", max_tokens=2, temperature=1)
    samples = [replace(request, sample=index) for index in range(4)]

    def texts(**settings):
        answers = served(provider, route="completions", **settings).generate(samples)
        return {answer.text for answer in answers}

    assert len(texts()) > 2
    assert len(texts(extra_body={"top_k": None})) == 1


def test_the_switch_reaches_the_template_and_open_reasoning_is_no_answer(served):
    [plain] = served(thinking=False).generate([QUESTION])
    [thought] = served(thinking=True, reasoning_tokens=1).generate(
        [replace(QUESTION, max_tokens=2)]
    )
    assert thought.prompt_tokens > plain.prompt_tokens
    assert (thought.text, thought.used_up, thought.completion_tokens) == ("", True, 3)


def test_a_prompt_past_the_context_fails_alone(served):
    requests = [Request(prompt="a " * 600), Request(prompt=ADD, max_tokens=1)]
    refused, answered = served(route="completions").generate(requests)
    assert isinstance(refused, Failure) and "context" in refused.reason
    assert answered.text == " a"


def test_a_wrong_key(served, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-9876543210")
    with pytest.raises(ConfigError, match=r"Invalid API Key.*model\.api_key_env"):
        served().generate([QUESTION])
