"""Against a real pretrained model, which is downloaded once."""

import re

import pytest

import codelantern
from codelantern.components.models.backend import Request
from codelantern.components.models.huggingface import HuggingFace
from codelantern.components.models.infilling import SENTINELS, infill_prompt

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
PROMPTS = ["def add(a, b):\n    return", "import", "for (int i = 0; i < 10; i++) {\n  printf("]


@pytest.fixture(scope="module")
def revision():
    try:
        return HuggingFace.preflight({"name": NAME, "revision": None, "device": "cpu"})["revision"]
    except codelantern.ConfigError:
        pytest.skip(f"{NAME} cannot be downloaded")


@pytest.fixture(scope="module")
def backend(make_context, revision):
    return HuggingFace(make_context(), NAME, revision, device="cpu")


@pytest.fixture
def tokenizer(revision):
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(NAME)


def test_a_hub_name_is_pinned_to_its_commit(backend):
    assert re.fullmatch(f"{NAME}@[0-9a-f]{{40}}", backend.identity()["revision"])


def test_a_batch_gives_what_generate_gives_one_by_one(backend, tokenizer):
    from transformers import AutoModelForCausalLM

    model, limits = AutoModelForCausalLM.from_pretrained(NAME, dtype="float32"), [8, 3, 6]
    requests = [Request(prompt=p, max_tokens=n) for p, n in zip(PROMPTS, limits, strict=True)]
    for request, answer in zip(requests, backend.generate(requests), strict=True):
        ids = tokenizer(request.prompt, return_tensors="pt")
        output = model.generate(**ids, max_new_tokens=request.max_tokens, do_sample=False)
        assert answer.text == tokenizer.decode(output[0, answer.prompt_tokens :])
        assert (answer.finish_reason, answer.completion_tokens) == ("length", request.max_tokens)


def test_stops_and_chat(backend):
    question = (("user", "What is the capital of France?"),)
    stopped, chat = backend.generate(
        [Request(prompt=PROMPTS[0], stop=("\n",)), Request(messages=question, max_tokens=12)]
    )
    assert (stopped.text, stopped.finish_reason) == (" a + b", "stop")
    assert "Paris" in chat.text


def test_a_sample_depends_on_its_index_and_not_on_its_batch(backend):
    requests = [Request(prompt="Once", temperature=1, max_tokens=6, sample=n) for n in range(2)]
    first, second = backend.generate(requests)
    assert first.text != second.text
    assert backend.generate(requests[1:]) == [second]


def test_a_model_without_sentinels_cannot_infill(backend):
    with pytest.raises(codelantern.ConfigError, match="cannot fill in the middle"):
        backend.generate([Request(prompt="a", suffix="b")])


def test_sentinels_in_a_file_stay_text_and_the_far_text_goes_first(tokenizer):
    tokenizer.add_tokens(list(SENTINELS), special_tokens=True)
    ids, cut = infill_prompt(tokenizer, "x = '<fim_middle>'", "<fim_suffix>", 100)
    assert not cut
    assert [ids.count(tokenizer.convert_tokens_to_ids(it)) for it in SENTINELS] == [1, 1, 1]
    ids, cut = infill_prompt(tokenizer, "far" + " a" * 99 + " left", "right" + " b" * 99, 7)
    assert cut
    assert tokenizer.decode(ids) == "<fim_prefix> a left<fim_suffix>right b<fim_middle>"
