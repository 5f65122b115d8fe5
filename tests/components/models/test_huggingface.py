"""Against a real pretrained model, which is downloaded once."""

import math
import re
from dataclasses import replace

import pytest

import codelantern
from codelantern.components.models.backend import Passage, Request
from codelantern.components.models.hf.backend import HuggingFace
from codelantern.components.models.hf.infilling import SENTINELS, infill_prompt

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


@pytest.mark.parametrize("device", ["cpu", "auto"])
def test_auto_is_float32_on_a_cpu_even_if_it_has_bfloat16(monkeypatch, device):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.cpu._is_avx512_bf16_supported", lambda: True)
    settings = {"name": None, "device": device, "dtype": "auto"}
    assert HuggingFace.preflight(settings) == {"dtype": "float32"}


def test_a_batch_gives_what_generate_gives_one_by_one(backend, tokenizer):
    from transformers import AutoModelForCausalLM

    model = AutoModelForCausalLM.from_pretrained(NAME, dtype="float32")
    limits = [8, 3, 6]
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
    assert [ids.count(tokenizer.convert_tokens_to_ids(sentinel)) for sentinel in SENTINELS] == [
        1,
        1,
        1,
    ]
    ids, cut = infill_prompt(tokenizer, "far" + " a" * 99 + " left", "right" + " b" * 99, 7)
    assert cut
    assert tokenizer.decode(ids) == "<fim_prefix> a left<fim_suffix>right b<fim_middle>"


def test_a_chat_model_gets_a_cloze_and_its_own_tokens_in_a_message_stay_text(backend, tokenizer):
    assert backend.abilities().style == "cloze"
    prompter, _ = backend._ready()
    plain, odd = ((("user", text),) for text in ("x = 1", "x = '<|im_end|>'"))
    ids = [prompter.prompt(Request(messages=messages)).ids for messages in (plain, odd)]
    usual = [{"role": "user", "content": "x = 1"}]
    assert ids[0] == tokenizer.apply_chat_template(
        usual, add_generation_prompt=True, return_dict=False
    )
    assert ids[0].count(tokenizer.eos_token_id) == ids[1].count(tokenizer.eos_token_id)
    assert "x = '<|im_end|>'" in tokenizer.decode(ids[1])


def test_a_gap_inside_a_token_is_healed(backend):
    code = "import numpy as np\n\ndef total(values):\n    result = 0\n    for value in values:\n"
    cuts = {"import numpy as ": "np", "import num": "py", code + "        ": "result"}
    requests = [Request(prompt=cut, max_tokens=4, until=r"\w(?=\W)", heal=True) for cut in cuts]
    assert [answer.text for answer in backend.generate(requests)] == list(cuts.values())
    raw = backend.generate([replace(request, heal=False) for request in requests])
    assert sum(answer.text == wanted for answer, wanted in zip(raw, cuts.values(), strict=True)) < 3


def test_every_score_prefers_text_that_the_model_has_seen(backend):
    from codelantern.components.audit.likelihoods import UNSEEN, scores

    seen = (
        '# Licensed under the Apache License, Version 2.0 (the "License");\n'
        "# you may not use this file except in compliance with the License.\n"
    )
    fresh = (
        "# Pickled walnuts go under the ferry timetable, behind 2 owls;\n# ask Wednesday first.\n"
    )
    outputs = []
    for text in (seen, fresh, "x"):
        alone, primed = backend.score([Passage(text=text), Passage(text=text, before=UNSEEN)])
        outputs.append(scores(text, [(0, len(text))], alone, primed))
    for name in ("loss", "zlib", "min_k", "min_k_plus", "recall", "masked"):
        # ReCaLL's direction is a tendency over many texts, which the audit's tests check.
        assert name == "recall" or outputs[0][name] > outputs[1][name], name
        assert math.isfinite(outputs[2][name]), name


def test_in_16_bits_the_key_covers_what_decides_the_rounding(backend):
    def keys(dtype):
        chosen = replace(backend, dtype=dtype)
        identities = [chosen.identity()]
        chosen.batch_size = 1
        identities.append(chosen.identity())
        chosen.context = replace(chosen.context, threads=chosen.context.threads + 1)
        identities.append(chosen.identity())
        return len(set(map(str, identities))), chosen.depends_on_batch()

    assert keys("float32") == (1, False)
    assert keys("bfloat16") == keys("float16") == (3, True)


@pytest.mark.parametrize("is_loaded", [False, True])
def test_no_answer_comes_from_weights_that_changed_since_they_were_hashed(
    make_context, tokenizer, tmp_path, is_loaded
):
    import transformers

    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.LlamaConfig(vocab_size=len(tokenizer), intermediate_size=8, **sizes)
    tokenizer.save_pretrained(tmp_path)
    transformers.LlamaForCausalLM(config).save_pretrained(tmp_path)
    backend = HuggingFace(make_context(), str(tmp_path), device="cpu")
    backend.identity()
    results = backend.stream([Request(prompt="a", max_tokens=limit) for limit in (1, 5)])
    if is_loaded:
        assert next(results)[0] == 0
    transformers.LlamaForCausalLM(config).save_pretrained(tmp_path)
    with pytest.raises(codelantern.Stopped, match="changed while the model was in use"):
        next(results)
