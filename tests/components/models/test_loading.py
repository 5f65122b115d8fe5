"""Checkpoints as their makers publish them, each shrunk to a tiny random model."""

import importlib.util
import json
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import tokenizers
import torch
import transformers
from safetensors.torch import load_file, save_file

from codelantern import ConfigError
from codelantern.components.models.backend import Passage, Request, Weights, style_of
from codelantern.components.models.calls import Caller
from codelantern.components.models.hf import loading
from codelantern.components.models.hf.backend import HuggingFace

CODE = Path(textwrap.__file__).read_text()[:6000]
SIZE = {
    "vocab_size": 512,
    "hidden_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "intermediate_size": 64,
    "head_dim": 16,
    "initializer_range": 0.3,
}
VISION = {
    "hidden_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 16,
    "image_size": 28,
    "patch_size": 14,
}
CONTROLS = ["<|endoftext|>", "<|im_start|>", "<|im_end|>", "<end_of_turn>"]
INFILLING = ["<|fim_prefix|>", "<|fim_middle|>", "<|fim_suffix|>", "<|fim_pad|>"]
ASKED = Request(prompt=CODE[:200], max_tokens=6)


def template(closing):
    return (
        "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}" + closing + "\n"
        "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
    )


def checkpoint(folder, config=None, controls=CONTROLS, eos="<|endoftext|>", ends=0, chat=None):
    bpe = tokenizers.ByteLevelBPETokenizer()
    bpe.train_from_iterator([CODE], 500, special_tokens=controls, show_progress=False)
    backend = tokenizers.Tokenizer.from_str(bpe.to_str())
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=backend, eos_token=eos)
    tokenizer.chat_template = chat
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = config or transformers.LlamaConfig(**SIZE)
    model = loading._auto_class(config).from_config(config).eval()
    model.generation_config.eos_token_id = ends
    model.save_pretrained(folder)
    return model


def edit(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def greedy(model, backend, request):
    ids = torch.tensor([backend._tokenizer.encode(request.prompt)])
    output = model.generate(ids, max_new_tokens=request.max_tokens, do_sample=False)
    return backend._tokenizer.decode(output[0, ids.shape[1] :])


@pytest.mark.parametrize("controls", [CONTROLS, CONTROLS + INFILLING], ids=["plain", "infills"])
@pytest.mark.parametrize(
    ("name", "settings", "manner"),
    [
        ("Qwen3-0.6B", {"eos": "<|im_end|>", "ends": [2, 0], "chat": "<|im_end|>"}, "chat"),
        ("checkpoint-500", {"eos": "<|im_end|>", "chat": "<|im_end|>"}, "chat"),
        ("only-listed", {"ends": [0, 2], "chat": "<|im_end|>"}, "chat"),
        ("gemma", {"chat": "<end_of_turn>"}, "chat"),
        ("plain-template", {"chat": ""}, "chat"),
        ("base-for-instruct-tuning", {"chat": "<|im_end|>"}, "base"),
        ("chatty-base", {}, "base"),
    ],
)
def test_chat_or_base_comes_from_the_end_tokens(
    context, tmp_path, controls, name, settings, manner
):
    if "chat" in settings:
        settings = settings | {"chat": template(settings["chat"])}
    checkpoint(tmp_path / name, controls=controls, **settings)
    backend = HuggingFace(context, str(tmp_path / name))
    assert style_of(backend) == manner
    assert (backend.abilities().style == "infill") == (controls != CONTROLS)


@pytest.mark.parametrize("family", ["gemma3", "mistral3"])
def test_a_composite_model_reads_its_text_models_context(context, tmp_path, family):
    text = SIZE | {"max_position_embeddings": 131072, "sliding_window": 24, "pad_token_id": 1}
    config = transformers.AutoConfig.for_model(family, text_config=text, vision_config=VISION)
    model = checkpoint(tmp_path, config)
    backend = HuggingFace(context, str(tmp_path), device="cpu")
    assert backend.identity()["context"] == 131072
    long = Request(prompt=CODE, max_tokens=2)
    short_answer, long_answer = backend.generate([ASKED, long])
    assert long_answer.prompt_tokens > 2048
    assert not long_answer.truncated
    assert short_answer.text == greedy(model, backend, ASKED)
    assert long_answer.text == greedy(model, backend, long)


@pytest.mark.parametrize(
    ("family", "settings", "length"),
    [("gpt2", {"n_positions": 77}, 77), ("mpt", {"max_seq_len": 8192}, 8192), ("mamba", {}, 2048)],
)
def test_the_context_length_under_its_other_names(family, settings, length):
    assert loading.context_length(transformers.AutoConfig.for_model(family, **settings)) == length


@pytest.mark.parametrize("declared", ["GemmaTokenizer", "CodeLlamaTokenizer", "LlamaTokenizerFast"])
def test_a_tokenizer_is_its_file_whatever_class_it_declares(tmp_path, declared):
    checkpoint(tmp_path)
    edit(tmp_path / "tokenizer_config.json", tokenizer_class=declared)
    published = tokenizers.Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
    tokenizer = loading.load_tokenizer(Weights(str(tmp_path)))
    ids = tokenizer.encode(CODE, add_special_tokens=False)
    assert ids == published.encode(CODE).ids
    assert tokenizer.decode(ids) == CODE
    tokenizer.save_pretrained(tmp_path)
    again = loading.load_tokenizer(Weights(str(tmp_path)))
    assert again.encode(CODE, add_special_tokens=False) == ids


def test_a_faithful_tokenizer_adds_nothing_to_a_key(tmp_path):
    checkpoint(tmp_path)
    assert loading.tokenizer_key(Weights(str(tmp_path))) == {}


def test_only_the_answers_that_smollm2s_rebuilt_tokenizer_changed_get_new_keys(context, hub):
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    hub(name)
    backend = HuggingFace(context, name)
    example = ">>> f()\n    12\n"
    assert backend._tokenizer.tokenize(example)[-4:] == ["ĊĠĠĠĠ", "1", "2", "Ċ"]
    for text, differs in ((example, True), ("x = 12\n", False)):
        for work in (Request(prompt=text), Request(messages=(("user", text),)), Passage(text=text)):
            assert ("tokenizer" in json.dumps(Caller(backend, context)._key(work))) == differs


def test_a_bitsandbytes_checkpoint_loads(context, tmp_path):
    checkpoint(tmp_path / "plain")
    settings = transformers.BitsAndBytesConfig(load_in_4bit=True, bnb_4bit_quant_type="nf4")
    plain = Weights(str(tmp_path / "plain"))
    model, tokenizer = loading.load(plain, quantization_config=settings, device_map={"": "cpu"})
    model.save_pretrained(tmp_path / "small")
    tokenizer.save_pretrained(tmp_path / "small")
    backend = HuggingFace(context, str(tmp_path / "small"), device="cpu")
    assert backend.generate([ASKED])[0].text == greedy(model, backend, ASKED)


@pytest.mark.parametrize(
    ("settings", "absent", "words"),
    [
        ({"quant_method": "awq", "bits": 4}, "gptqmodel", "pip install gptqmodel"),
        ({"quant_method": "gptq", "bits": 4}, "optimum", "pip install optimum"),
        ({"quant_method": "compressed-tensors"}, "compressed_tensors", "install compressed-"),
        ({"quant_method": "exl2"}, "exllamav2", r"does not read \(exl2\)"),
        ({"group_size": 64, "bits": 4}, "mlx", "MLX"),
    ],
)
def test_a_quantised_checkpoint_names_what_it_needs(context, tmp_path, settings, absent, words):
    if importlib.util.find_spec(absent):
        pytest.skip(f"{absent} is installed")
    checkpoint(tmp_path)
    edit(tmp_path / "config.json", quantization_config=settings)
    with pytest.raises(ConfigError, match=words):
        HuggingFace(context, str(tmp_path), device="cpu").generate([ASKED])


def test_missing_weights_are_refused(context, tmp_path):
    checkpoint(tmp_path)
    weights = load_file(tmp_path / "model.safetensors")
    del weights["model.layers.1.mlp.up_proj.weight"]
    save_file(weights, tmp_path / "model.safetensors")
    with pytest.raises(ConfigError, match=r"lacks 1 of its weights, such as model\.layers\.1"):
        HuggingFace(context, str(tmp_path)).generate([ASKED])


@pytest.mark.parametrize(
    ("device", "gpus", "free", "placed"),
    [
        ("auto", 2, 10**5, "balanced"),
        ("cuda", 2, 10**9, {"": "cuda"}),
        ("auto", 1, 10**5, {"": "cuda"}),
        ("cuda:1", 2, 10**5, {"": "cuda:1"}),
        ("auto", 0, 0, {"": "cpu"}),
    ],
)
def test_only_a_model_too_large_for_one_gpu_is_spread(
    tmp_path, monkeypatch, device, gpus, free, placed
):
    model = checkpoint(tmp_path)
    maps = []
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpus > 0)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (free, free))
    monkeypatch.setattr(
        loading, "_load_model", lambda *_, device_map: maps.append(device_map) or model
    )
    loading.load_on(device, Weights(str(tmp_path)), "float32")
    assert maps == [placed]


def test_a_model_under_accelerates_hooks_gives_the_same_answer(context, tmp_path, monkeypatch):
    """The hooks that move a layer's weights from disk are those that move inputs between GPUs."""
    model = checkpoint(tmp_path / "model")
    places = dict.fromkeys(
        ["model.embed_tokens", "model.rotary_emb", "model.layers.0", "model.norm", "lm_head"], "cpu"
    )
    options = {"device_map": places | {"model.layers.1": "disk"}, "offload_folder": tmp_path / "o"}
    monkeypatch.setattr(
        loading, "load_on", lambda _, weights, dtype: loading.load(weights, dtype, **options)[0]
    )
    backend = HuggingFace(context, str(tmp_path / "model"), device="cpu")
    assert backend.generate([ASKED])[0].text == greedy(model, backend, ASKED)


def test_a_template_with_no_system_role_gets_that_text_in_the_first_turn(context, tmp_path):
    strict = "{% if messages[0].role == 'system' %}{{ raise_exception('No system') }}{% endif %}"
    checkpoint(tmp_path / "m", chat=strict + template("<end_of_turn>"))
    chats = [(("system", "Be brief."), ("user", "Hi")), (("user", "Be brief.\n\nHi"),)]
    requests = [Request(messages=messages, max_tokens=4) for messages in chats]
    apart, joined = HuggingFace(context, str(tmp_path / "m")).generate(requests)
    assert apart == joined


@pytest.mark.parametrize("chat", ["{% for %}", "{{ raise_exception('Images only') }}"])
def test_a_template_that_fails_is_named_and_bars_only_chats(context, tmp_path, chat):
    checkpoint(tmp_path / "m", chat=chat)
    backend = HuggingFace(context, str(tmp_path / "m"))
    assert style_of(backend) == "chat" and backend.generate([ASKED])[0].completion_tokens
    with pytest.raises(ConfigError, match=r"chat template.*study\.style=base"):
        backend.generate([Request(messages=(("user", "Hi"),))])


@pytest.mark.parametrize(
    ("file", "changes"),
    [
        ("config.json", {"hidden_size": "x"}),
        ("config.json", {"quantization_config": {"quant_method": "gptq"}}),
        ("tokenizer.json", {"model": None}),
    ],
)
def test_a_damaged_checkpoint_is_a_config_error(context, tmp_path, file, changes):
    checkpoint(tmp_path / "m")
    edit(tmp_path / "m" / file, **changes)
    with pytest.raises(ConfigError, match="does not load"):
        HuggingFace(context, str(tmp_path / "m")).generate([ASKED])


def test_auto_stays_what_it_came_to_in_a_run_folder(tmp_path, cli):
    checkpoint(tmp_path / "model")
    words = ["experiment=passk", f"model.name={tmp_path / 'model'}", "study.tasks=1"]
    words += ["study.n=1", "study.max_tokens=2", "model.device=cpu", "run_dir=run"]
    assert cli(*words, "model.dtype=bfloat16")[0] == 0
    status, output = cli(*words, "model.dtype=auto")
    assert status == 0, output
    assert "dtype: bfloat16" in Path("run/config.yaml").read_text()
    status, output = cli(*words, "model.dtype=float32")
    assert status == 2
    assert "holds another config" in output


def test_a_run_that_loads_no_model_imports_no_torch():
    script = (
        "import sys, codelantern.components.models.hf.backend; sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
