"""A tiny model that is taught to think aloud, under the kinds of template that makers ship."""

import shutil
from dataclasses import replace

import pytest
import tokenizers
import torch
import transformers

from codelantern.components.models.backend import Request
from codelantern.components.models.calls import Caller
from codelantern.components.models.hf.backend import HuggingFace
from codelantern.components.models.replies.reasoning import without_reasoning

TURNS = "{% for m in messages %}{{ m.role[0] }}:{{ m.content }}<|end|>{% endfor %}"
TEMPLATES = {
    "switch": TURNS + "a:{% if enable_thinking is false %}<think>\n\n</think>\n\n{% endif %}",
    "opens": TURNS + "a:<think>\n",
    "silent": TURNS + "a:",
}
THOUGHT = "Maybe 1.\nNo, it is not."
ANSWER = "42\nSo be it"
LESSONS = [
    ("u:Q<|end|>a:", f"<think>\n{THOUGHT}\n</think>\n\n{ANSWER}<|end|>"),
    ("u:Q<|end|>a:<think>\n\n</think>\n\n", "7<|end|>"),
    ("u:Hi<|end|>a:", "Hello there, you<|end|>"),
]
QUESTION = Request(messages=(("user", "Q"),), max_tokens=12)


@pytest.fixture(scope="module", params=[True, False], ids=["tags_are_tokens", "tags_are_text"])
def taught(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("thinker")
    bpe = tokenizers.ByteLevelBPETokenizer()
    bpe.train_from_iterator([""], 257, special_tokens=["<|end|>"], show_progress=False)
    backend = tokenizers.Tokenizer.from_str(bpe.to_str())
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=backend, eos_token="<|end|>")
    if request.param:
        tokenizer.add_tokens(["<think>", "</think>"])
    torch.manual_seed(0)
    config = transformers.GPT2Config(
        vocab_size=260,
        n_embd=48,
        n_layer=2,
        n_head=2,
        n_positions=96,
        bos_token_id=0,
        eos_token_id=0,
    )
    model = transformers.GPT2LMHeadModel(config).eval()
    optimiser = torch.optim.Adam(model.parameters(), 5e-3)
    for _ in range(120):
        for prompt, reply in LESSONS:
            ids = torch.tensor([tokenizer.encode(prompt + reply)])
            labels = ids.clone()
            labels[0, : len(tokenizer.encode(prompt))] = -100
            model(ids, labels=labels).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder, request.param


@pytest.fixture
def thinker(taught, tmp_path, context):
    def make(template="switch", **settings):
        folder = shutil.copytree(taught[0], tmp_path / template, dirs_exist_ok=True)
        (folder / "chat_template.jinja").write_text(TEMPLATES[template].replace("\n", "{{'\\n'}}"))
        return HuggingFace(context, str(folder), device="cpu", **settings)

    return make


@pytest.mark.parametrize("template", ["switch", "opens"])
def test_the_limit_and_the_stops_apply_to_the_answer_alone(thinker, template):
    requests = [
        QUESTION,
        replace(QUESTION, stop=("\n",)),
        replace(QUESTION, until=r"\A\w+(?=\W)"),
        replace(QUESTION, max_tokens=7),
    ]
    whole, line, word, cut = thinker(template).generate(requests)
    assert (whole.text, whole.finish_reason) == (ANSWER, "stop")
    assert whole.completion_tokens > len(THOUGHT) + len(ANSWER)
    assert line.text == word.text == "42"
    assert (cut.text, cut.finish_reason, cut.used_up) == (ANSWER[:7], "length", False)


@pytest.mark.parametrize("template", ["switch", "opens"])
def test_thinking_can_be_turned_off(thinker, template):
    (reply,) = thinker(template, thinking=False).generate([QUESTION])
    assert (reply.text, reply.completion_tokens) == ("7", 2)


@pytest.mark.parametrize("template", ["switch", "opens"])
def test_a_reply_that_reasoning_uses_up_has_no_answer(thinker, template):
    (reply,) = thinker(template, reasoning_tokens=3).generate([QUESTION])
    assert (reply.text, reply.finish_reason, reply.used_up) == ("", "length", True)


def test_a_reply_without_reasoning_gets_no_extra_room(thinker):
    (reply,) = thinker().generate([Request(messages=(("user", "Hi"),), max_tokens=5)])
    assert (reply.text, reply.finish_reason, reply.used_up) == ("Hello", "length", False)


def test_a_template_without_tags_leaves_it_to_the_vocabulary_or_the_user(thinker, taught):
    (reply,) = thinker("silent").generate([QUESTION])
    assert (reply.text == ANSWER) == taught[1]
    assert thinker("silent", thinking=True).generate([QUESTION])[0].text == ANSWER


def test_each_setting_has_its_own_cached_answer(thinker, context):
    settings = [{}, {"thinking": False}, {"reasoning_tokens": 3}, {}]
    texts = [Caller(thinker(**each), context).complete([QUESTION])[0].text for each in settings]
    assert texts == [ANSWER, "7", "", ANSWER]
    assert context.usage["model_calls"] == 3


@pytest.mark.parametrize(
    "reply",
    [
        "<|channel|>analysis<|message|>2?<|end|><|start|>assistant<|channel|>final<|message|>3",
        "<|channel|>final<|message|>3",
        "<|channel>thought\n2?<channel|>3",
        "<seed:think>2?</seed:think>3",
    ],
)
def test_reasoning_in_channels(reply):
    assert without_reasoning(reply) == "3"
