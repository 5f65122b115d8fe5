"""The Hugging Face embedder, on MiniLM and on tiny models in the presets' formats."""

import json

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from codelantern import ConfigError
from codelantern.components.models.embedding import Embedded
from codelantern.components.models.embedding.cache import CachedEmbedder, text_key
from codelantern.components.models.embedding.hf import HuggingFaceEmbedder

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = ["a b c a b c a", "", "c", "b a"]
#: As CodeT5+ is published: its own config class, which transformers 5 gives no `is_decoder`, and
#: a forward pass that returns one projected vector for each text.
OWN_CODE = """
import torch, transformers
class Config(transformers.PretrainedConfig):
    model_type = "projected"
class Model(transformers.T5EncoderModel):
    config_class = Config
    def __init__(self, config):
        super().__init__(config)
        self.proj = torch.nn.Linear(config.d_model, 3)
    def forward(self, input_ids, attention_mask):
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask, head_mask=None)
        return self.proj(states[0][:, 0])
"""


def saved(model, folder):
    words = Tokenizer(models.WordLevel({"?": 0, "_": 1, "a": 2, "b": 3, "c": 4}, "?"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    fast = transformers.PreTrainedTokenizerFast(
        tokenizer_object=words, pad_token="_", model_max_length=8
    )
    fast.save_pretrained(folder)
    model.save_pretrained(folder)
    return str(folder)


def t5(kind):
    sizes = {"d_model": 8, "d_kv": 4, "d_ff": 8, "num_layers": 1, "num_heads": 2}
    return kind(transformers.T5Config(vocab_size=5, **sizes))


@pytest.fixture
def roberta(tmp_path):
    """As CodeBERT."""
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "intermediate_size": 8}
    config = transformers.RobertaConfig(
        vocab_size=5, num_hidden_layers=1, max_position_embeddings=10, **sizes
    )
    model = transformers.RobertaModel(config).eval()
    return model, saved(model, tmp_path / "roberta")


def test_minilm_puts_like_meanings_together(context):
    embedder = HuggingFaceEmbedder(context, MINILM)
    try:
        embedder.identity()
    except ConfigError:
        pytest.skip(f"{MINILM} cannot be downloaded")
    texts = ["sort a list of numbers", "order the integers", "open a socket", "word " * 300]
    vectors, truncated = embedder.embed(texts)
    assert vectors.shape == (4, 384)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3
    assert truncated.tolist() == [False, False, False, True]


@pytest.mark.parametrize("pooling", ["mean", "first", "last", "max"])
def test_a_padded_batch_pools_as_each_text_would_alone(context, roberta, pooling):
    model, folder = roberta
    states = model(torch.tensor([[3, 2]]))[0][0].detach()
    wanted = {"mean": states.mean(0), "first": states[0], "last": states[1], "max": states.amax(0)}
    vectors, _ = HuggingFaceEmbedder(context, folder, pooling=pooling).embed(TEXTS)
    assert vectors[3] == pytest.approx((wanted[pooling] / wanted[pooling].norm()).numpy(), abs=1e-5)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)


def test_a_length_or_a_pooling_that_the_model_lacks_is_refused(context, roberta, tmp_path):
    with pytest.raises(ConfigError, match="Set it to 8 or less"):
        HuggingFaceEmbedder(context, roberta[1], max_tokens=9).embed(TEXTS)
    (tmp_path / "roberta/modules.json").write_text('[{"type": "models.Dense", "path": "2"}]')
    with pytest.raises(ConfigError, match=r"\(Dense\).*embedder.pooling=mean"):
        HuggingFaceEmbedder(context, roberta[1]).embed(TEXTS)


def test_the_encoder_of_a_sequence_to_sequence_model_is_used(context, tmp_path):
    folder = saved(t5(transformers.T5ForConditionalGeneration), tmp_path / "t5")
    assert HuggingFaceEmbedder(context, folder).embed(TEXTS).vectors.shape == (4, 8)


def test_a_models_own_code_runs_only_when_trusted(context, tmp_path):
    model = t5(transformers.T5EncoderModel).eval()
    model.proj = torch.nn.Linear(8, 3)
    folder = saved(model, tmp_path / "own")
    (tmp_path / "own/projected.py").write_text(OWN_CODE)
    config = model.config.to_dict() | {"model_type": "projected"}
    config["auto_map"] = {"AutoConfig": "projected.Config", "AutoModel": "projected.Model"}
    del config["is_decoder"]
    (tmp_path / "own/config.json").write_text(json.dumps(config))
    with pytest.raises(ConfigError, match=r"embedder\.trust_remote_code=true"):
        HuggingFaceEmbedder(context, folder).embed(TEXTS)
    vectors, _ = HuggingFaceEmbedder(context, folder, trust_remote_code=True).embed(TEXTS)
    wanted = model.proj(model(torch.tensor([[3, 2]]))[0][0, 0]).detach()
    assert vectors[3] == pytest.approx((wanted / wanted.norm()).numpy(), abs=1e-5)


class Lengths:
    def __init__(self, revision="1"):
        self.revision = revision
        self.asked = []

    def identity(self):
        return {"name": "lengths", "revision": self.revision}

    def embed(self, texts):
        self.asked += texts
        lengths = np.array([len(text) for text in texts], np.float32)
        return Embedded(np.stack([np.cos(lengths), np.sin(lengths)], 1), lengths > 5)


def test_each_text_is_embedded_once_for_each_model(context):
    first = Lengths()
    again = Lengths()
    other = Lengths("2")
    fresh = CachedEmbedder(first, context).embed([*TEXTS, "c"])
    assert fresh.vectors == pytest.approx(Lengths().embed([*TEXTS, "c"]).vectors)
    cached = CachedEmbedder(again, context).embed(["new", *TEXTS])
    assert (cached.vectors[1:] == fresh.vectors[:4]).all()
    CachedEmbedder(other, context).embed(["c"])
    assert (sorted(first.asked), again.asked, other.asked) == (sorted(TEXTS), ["new"], ["c"])
    assert context.counts == {"truncated_embedded_text": 2}


def with_too_few_vectors(pack):
    with np.load(pack) as stored:
        arrays = dict(stored)
    np.savez(pack, **arrays | {"vectors": arrays["vectors"][:1]})


@pytest.mark.parametrize(
    "damage",
    [
        None,
        lambda file: file.write_bytes(file.read_bytes()[:200]),
        lambda file: file.write_bytes(b""),
        lambda file: file.write_text("[1]"),
        with_too_few_vectors,
    ],
)
def test_released_vectors_are_taken_over_unless_they_are_damaged(context, damage):
    vectors, truncated = Lengths().embed(TEXTS)
    keys = np.array([text_key(text) for text in TEXTS], dtype=bytes)
    stamp = {"format": 1, "embedder": Lengths().identity()}
    file = context.cache.folder("vectors", stamp, lambda folder, scratch: None) / "batch.npz"
    np.savez(file, keys=keys, vectors=vectors, truncated=truncated)
    if damage:
        damage(file)
    embedded = CachedEmbedder(first := Lengths(), context).embed(TEXTS)
    assert (embedded.vectors == vectors).all() and (embedded.truncated == truncated).all()
    CachedEmbedder(last := Lengths(), context).embed(TEXTS)
    assert (bool(first.asked), last.asked, file.parent.exists()) == (bool(damage), [], False)
