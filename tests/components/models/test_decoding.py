"""Shared prefixes and drafts must change nothing, on small random models of each architecture."""

import copy
import random
import re
import textwrap
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
import tokenizers
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from codelantern.components.models.backend import Passage, Request
from codelantern.components.models.formats import TAUGHT
from codelantern.components.models.hf.batches import Batcher, Padded, Start
from codelantern.components.models.hf.decoding import OUT_OF_MEMORY, Row, generate
from codelantern.components.models.hf.infilling import decode, encode
from codelantern.components.models.hf.prefix_tree import Tree
from codelantern.components.models.hf.prompting import Prompter
from codelantern.components.models.hf.scoring import score

CODE = Path(textwrap.__file__).read_text()[:6000]
SIZE = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
GROUPED = SIZE | {"num_key_value_heads": 2, "intermediate_size": 64, "head_dim": 8}
FACTORS = {"short_factor": [1.0] * 4, "long_factor": [4.0] * 4, "rope_theta": 1e4}
LONG_ROPE = {
    "original_max_position_embeddings": 64,
    "rope_parameters": {"rope_type": "longrope", **FACTORS},
    "pad_token_id": 0,
}
#: Each with whether it can run on trees.
ARCHITECTURES = {
    "llama": (GROUPED, True),
    "qwen2": (GROUPED, True),
    "gemma": (GROUPED, True),
    "starcoder2": (GROUPED, True),
    "mistral": (GROUPED | {"sliding_window": 40}, True),
    "gpt2": (SIZE, True),
    "gpt_bigcode": (SIZE, True),
    "bloom": (SIZE, False),
    "mamba": ({"hidden_size": 32, "num_hidden_layers": 2}, False),
    "gemma2": (GROUPED, False),
    "phi3": (GROUPED | LONG_ROPE, True),
    "granite": (GROUPED | {"logits_scaling": 4.0}, False),
    "gpt_neox": (SIZE | {"intermediate_size": 64}, True),
    "qwen3": (GROUPED, True),
    "gemma3_text": (GROUPED | {"sliding_window": 40}, True),
    "mixtral": (GROUPED | {"num_local_experts": 4}, True),
    "gpt_oss": (GROUPED | {"num_local_experts": 4, "sliding_window": 40}, False),
    "mpt": ({"d_model": 32, "n_layers": 2, "n_heads": 4, "max_seq_len": 512}, False),
    "lfm2": (GROUPED | {"layer_types": ["conv", "full_attention"]}, False),
}
DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]


@cache
def tokenizer():
    bpe = tokenizers.ByteLevelBPETokenizer()
    bpe.train_from_iterator(
        [CODE], 500, special_tokens=["<end>", *TAUGHT.sentinels], show_progress=False
    )
    backend = tokenizers.Tokenizer.from_str(bpe.to_str())
    return transformers.PreTrainedTokenizerFast(tokenizer_object=backend, eos_token="<end>")


@cache
def model(architecture="llama", device="cpu"):
    torch.manual_seed(0)
    sizes = ARCHITECTURES[architecture][0] | {"bos_token_id": 0, "eos_token_id": 0}
    config = transformers.AutoConfig.for_model(
        architecture, vocab_size=500, initializer_range=0.3, **sizes
    )
    return transformers.AutoModelForCausalLM.from_config(config).eval().to(device)


@cache
def prompter(context=512):
    return Prompter(tokenizer(), replace(TAUGHT, exact_cuts=False), context)


def answers(requests, batcher=None):
    return in_order(generate(requests, prompter(), batcher or Batcher(model(), 32), {0}))


def in_order(results):
    return [result for _, result in sorted(results, key=lambda pair: pair[0])]


@torch.inference_mode()
def alone(model, request):
    """One token at a time, with no cache at all."""
    ids = prompter().prompt(request).ids
    written = []
    while len(written) < request.max_tokens and 0 not in written:
        logits = model(torch.tensor([ids + written], device=model.device)).logits
        written.append(int(logits[0, -1].argmax()))
    return decode(tokenizer(), [token for token in written if token])


@pytest.fixture
def work():
    """The number of tokens in each pass through the model."""
    sizes = []
    hook = (
        model()
        .get_input_embeddings()
        .register_forward_hook(lambda module, given, output: sizes.append(given[0].numel()))
    )
    yield sizes
    hook.remove()


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_batch_gives_each_answer_as_if_alone(architecture, device):
    requests = [
        Request(prompt=CODE[:cut], suffix=suffix, max_tokens=3 + cut % 4)
        for cut in (1, 30, 31, 60, 700)
        for suffix in (None, CODE[cut + 5 : cut + 300])
    ]
    batcher = Batcher(model(architecture, device), 4)
    assert batcher.shares == ARCHITECTURES[architecture][1]
    assert [answer.text for answer in answers(requests, batcher)] == [
        alone(batcher.model, request) for request in requests
    ]


def test_an_answer_may_cross_the_length_at_which_longrope_switches():
    request = Request(prompt=CODE[:90], max_tokens=40)
    assert 30 < len(prompter().prompt(request).ids) < 64
    [answer] = answers([request], Batcher(model("phi3"), 4))
    assert answer.text == alone(model("phi3"), request)


def test_padding_does_not_push_a_long_answer_out_of_the_context():
    requests = [Request(prompt=CODE, max_tokens=2), Request(prompt="def", max_tokens=9)]
    assert [answer.text for answer in answers(requests, Batcher(model("mpt"), 4))] == [
        alone(model("mpt"), request) for request in requests
    ]


def test_long_prompts_are_padded_in_smaller_batches():
    starts = [Start([1] * length, limit=1) for length in [9] * 4 + [1500] * 3 + [5000]]
    assert list(map(len, Batcher(model("bloom"), 4).batches(starts))) == [4, 2, 1, 1]


def test_a_models_own_rounding_is_not_taken_for_a_fault_of_the_batch(monkeypatch):
    noisy = copy.deepcopy(model()).bfloat16()
    # Like Pythia's, its logits move far when a last bit does, and a batch's shape moves some.
    noisy.model.embed_tokens.register_forward_hook(
        lambda _, given, states: states * (1 + states.shape[1] % 2 / 128)
    )
    noisy.model.norm.register_forward_hook(lambda _, given, states: (states * 20).sin())
    assert Batcher(noisy, 4).shares
    assert not Batcher(copy.deepcopy(model("mamba")).bfloat16(), 4)._pads
    monkeypatch.setattr("codelantern.components.models.hf.batches._ROUNDINGS", 0)
    assert not Batcher(noisy, 4).shares


def test_a_model_that_cannot_be_padded_keeps_its_cache_and_says_that_it_is_slow(capsys):
    [batch] = Batcher(model("mamba"), 4).batches([Start([1, 2], limit=1)])
    assert isinstance(batch, Padded) and batch._cached
    assert "one prompt at a time, which is slow" in capsys.readouterr().err


def test_threads_may_share_a_model():
    requests = seeded_requests(20)
    batcher = Batcher(copy.deepcopy(model()), 32)
    expected = answers(requests, batcher)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(answers, [requests] * 6, [batcher] * 6)) == [expected] * 6


@settings(max_examples=8)
@given(
    st.lists(
        st.tuples(st.integers(0, 900), st.integers(0, 400), st.integers(0, 60)),
        min_size=1,
        max_size=25,
    )
)
def test_neither_neighbours_nor_drafts_change_an_answer(gaps):
    requests = [
        Request(prompt=CODE[:cut], suffix=CODE[cut : cut + after] or None, max_tokens=20, heal=True)
        for cut, after, _ in gaps
    ]
    padded = Batcher(model(), 1)
    padded.shares = False
    expected = answers(requests, padded)
    drafted = [
        replace(request, draft=answer.text[:right] + " wrong")
        for request, answer, (_, _, right) in zip(requests, expected, gaps, strict=True)
    ]
    assert answers(drafted, Batcher(model(), 2)) == expected


def seeded_requests(count):
    draw = random.Random(0)
    return [
        Request(
            prompt=CODE[(start := draw.choice([0, 700, 2000])) : start + draw.randrange(1, 300)],
            max_tokens=draw.randrange(1, 10),
            temperature=draw.choice([0, 0.2, 0.8]),
            top_p=draw.choice([1, 0.9]),
            heal=draw.random() < 0.3,
            sample=number,
        )
        for number in range(count)
    ]


def test_200_requests_get_the_same_replies_alone_together_and_in_any_order():
    requests = seeded_requests(200)
    batcher = Batcher(model(), 32)
    expected = [answers([request], batcher)[0] for request in requests]
    assert answers(requests, batcher) == expected
    order = random.Random(1).sample(range(200), 200)
    shuffled = answers([requests[index] for index in order], Batcher(model(), 2))
    assert shuffled == [expected[index] for index in order]


def test_close_choices_are_made_again_however_a_batch_rounds(monkeypatch):
    requests = seeded_requests(100)
    expected = answers(requests)
    batcher = Batcher(model(), 32)
    usual = Tree.logits

    def rough(tree, slots):
        logits = usual(tree, slots)
        return logits + 0.05 * torch.rand_like(logits)

    monkeypatch.setattr(Tree, "logits", rough)
    assert answers(requests, batcher) == expected
    batcher.margin = 0
    assert answers(requests, batcher) != expected


def test_an_answer_is_handed_over_before_the_longer_ones_end(work):
    requests = [Request(prompt=CODE[:cut], max_tokens=cut) for cut in (40, 1)]
    results = generate(requests, prompter(), Batcher(model(), 32), set())
    index, _ = next(results)
    assert index == 1 and not torch.is_inference_mode_enabled()
    work.clear()
    assert next(results)[0] == 0 and len(work) > 4


def test_the_pages_of_rows_that_ended_are_used_again(monkeypatch):
    requests = [Request(prompt=CODE[at : at + 200], max_tokens=4) for at in range(0, 4000, 100)]
    expected = answers(requests)
    batcher = Batcher(model(), 1)
    assert batcher.margin
    highest = []
    usual = Tree.logits
    monkeypatch.setattr(
        Tree, "logits", lambda tree, slots: highest.append(slots.max()) or usual(tree, slots)
    )
    assert answers(requests, batcher) == expected
    assert max(highest) < sum(answer.prompt_tokens for answer in expected) / 3


def test_long_answers_take_turns_when_they_fill_the_memory(monkeypatch):
    requests = [Request(prompt="def", max_tokens=330, temperature=1, sample=n) for n in range(4)]
    held = []
    usual = Tree.logits
    monkeypatch.setattr(
        Tree, "logits", lambda tree, slots: held.append(tree.size) or usual(tree, slots)
    )
    expected = in_order(generate(requests, prompter(), Batcher(model(), 32), set()))
    assert max(held) > 1300
    held.clear()
    assert in_order(generate(requests, prompter(), Batcher(model(), 1), set())) == expected
    assert max(held) <= 1024


def test_running_out_of_memory_fails_only_the_rows_under_way(monkeypatch):
    requests = [Request(prompt=CODE[at : at + 30], max_tokens=4) for at in range(0, 1000, 100)]
    expected = answers(requests)
    batcher = Batcher(model(), 1)
    assert batcher.margin

    def fails_once(tree, slots):
        monkeypatch.undo()
        raise torch.OutOfMemoryError

    monkeypatch.setattr(Tree, "logits", fails_once)
    pairs = zip(answers(requests, batcher), expected, strict=True)
    assert [answer for answer, right in pairs if answer != right] == [OUT_OF_MEMORY] * 4


def test_a_text_that_repeats_itself_takes_fewer_passes_than_tokens(work):
    batcher = Batcher(model(), 32)
    requests = [Request(prompt=word, max_tokens=150) for word in CODE.split()[:3]]
    assert batcher.margin
    looping = model().lm_head.register_forward_hook(lambda _, given, logits: logits[..., :4])
    work.clear()
    try:
        drafted = in_order(generate(requests, prompter(), batcher, set()))
        passes = len(work)
        batcher.shares = False
        assert drafted == in_order(generate(requests, prompter(), batcher, set()))
    finally:
        looping.remove()
    assert passes < 140


def test_a_late_stop_ends_the_text_at_the_token_that_completes_it():
    text = "é語 " * 12 + CODE[:150] + "語é!"
    tokens = encode(tokenizer(), text + CODE[:50])
    for stop in ("語é!", text[30:150]):
        row = Row(Request(prompt="a", stop=(stop,), max_tokens=256), prompter(), set())
        while not row.answer:
            row.take(tokens[len(row.tokens)])
        assert row.answer.text == text[: text.index(stop)]
        assert stop not in decode(tokenizer(), row.tokens[:-1])


@pytest.mark.parametrize("architecture", ["llama", "bloom"])
def test_a_likelihood_is_the_same_to_the_last_digit_in_any_company(architecture):
    passages = [
        Passage(text=CODE[:length], before=CODE[1000 : 1000 + before])
        for length in (3, 20, 200, 330)
        for before in (0, 30, 500)
    ]
    batcher = Batcher(model(architecture), 32)
    expected = [next(score([passage], prompter(), batcher))[1] for passage in passages]
    assert in_order(score(passages[::-1], prompter(), batcher)) == expected[::-1]


def test_a_files_tokens_are_computed_once_for_all_its_gaps(work):
    batcher = Batcher(model(), 32)
    assert batcher.margin  # which takes passes of its own
    work.clear()
    answers(
        [Request(prompt=CODE[:cut], max_tokens=1, heal=True) for cut in range(50, 900, 25)], batcher
    )
    assert len(work) <= 2  # the second writes the token after a healed one
    assert sum(work) < 1.2 * len(encode(tokenizer(), CODE[:900]))


def test_a_right_draft_is_checked_in_one_pass(work):
    batcher = Batcher(model(), 32)
    for request in (Request(prompt=word, max_tokens=2) for word in CODE.split()):
        first = alone(model(), replace(request, max_tokens=1))
        if "\ufffd" not in first and len(encode(tokenizer(), first)) == 1:
            break
    assert batcher.margin  # which takes passes of its own
    work.clear()
    plain = answers([request], batcher)
    assert len(work) == 2
    assert answers([replace(request, draft=first)], batcher) == plain
    assert len(work) == 3


@given(st.text('ab _.(\n"é語', max_size=12))
def test_healing_never_changes_the_prompts_text(ending):
    text = CODE[:40] + ending
    prompt = prompter().prompt(Request(prompt=text, heal=True))
    assert decode(tokenizer(), prompt.ids[1:]) + prompt.repeated == text
    for token in prompter().healer.allowed(prompt.owed).tolist() if prompt.owed else ():
        written = decode(tokenizer(), [token])
        assert written.startswith(prompt.repeated) or prompt.repeated.startswith(
            written.rstrip("\ufffd")
        )


def test_healing_can_reach_the_files_own_tokens():
    reached = []
    for word in re.finditer(r"(?<!\w)\w+", CODE[:3000]):
        prompt = prompter(4096).prompt(Request(prompt=CODE[: word.start()], heal=True))
        usual = encode(tokenizer(), CODE[: word.end()])
        given = prompt.ids[1:]
        allowed = prompter().healer.allowed(prompt.owed) if prompt.owed else usual
        reached.append(usual[: len(given)] == given and usual[len(given)] in allowed)
    assert len(reached) > 300 and all(reached)


def test_a_model_tuned_on_exact_cuts_is_not_healed():
    request = Request(prompt="def ", suffix="():", heal=True)
    assert prompter().prompt(request).repeated == " "
    assert Prompter(tokenizer(), TAUGHT, 512).prompt(request).repeated == ""


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("architecture", ["llama", "bloom"])
@pytest.mark.parametrize("before", ["", "import os\n", CODE[1000:1600]])
def test_scores_are_the_models_own(architecture, before, device):
    text = CODE[:600]
    batcher = Batcher(model(architecture, device), 32)
    likelihood, _ = in_order(
        score([Passage(text=text, before=before), Passage(text=text[:99])], prompter(1024), batcher)
    )
    given = [0, *encode(tokenizer(), before)]
    ids = encode(tokenizer(), text)
    with torch.inference_mode():
        logits = batcher.model(torch.tensor([given + ids], device=device)).logits.cpu()
    logs = logits[0, len(given) - 1 : -1].double().log_softmax(1)
    chosen = logs[range(len(ids)), ids]
    mean = (logs.exp() * logs).sum(1)
    spread = ((logs.exp() * logs**2).sum(1) - mean**2).sqrt()
    assert likelihood.log_probabilities == pytest.approx(chosen.tolist(), abs=1e-3)
    assert likelihood.standardised == pytest.approx(((chosen - mean) / spread).tolist(), abs=1e-3)
    assert (
        "".join(text[a:b] for a, b in zip(likelihood.starts, likelihood.ends, strict=True)) == text
    )


@pytest.mark.parametrize("length", [0, 1, 2000])
def test_each_token_is_scored_once_however_long_the_text(length):
    (likelihood,) = in_order(
        score([Passage(text=CODE[:length], before="x = 1\n")], prompter(64), Batcher(model(), 32))
    )
    assert len(likelihood.log_probabilities) == len(encode(tokenizer(), CODE[:length]))
    assert likelihood.truncated == (length == 2000)
