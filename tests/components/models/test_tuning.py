"""On tiny base models. The GPU cases exist only where there is a CUDA device."""

import shutil
from dataclasses import asdict, replace
from importlib import metadata

import pytest
import tokenizers
import torch
import transformers
import yaml

from codelantern import ConfigError
from codelantern.components.models.backend import Weights
from codelantern.components.models.formats import TAUGHT, Format
from codelantern.components.models.hf import backend
from codelantern.components.models.hf.infilling import END, infill_prompt
from codelantern.components.models.hf.loading import load
from codelantern.components.models.tuning.curriculum import Curriculum, Documents, Example
from codelantern.components.models.tuning.methods import (
    FullTuning,
    Lora,
    Qlora,
)
from codelantern.components.models.tuning.packing import packed_logits
from codelantern.store.cache import Cache
from codelantern.store.files import digest, digest_path
from codelantern.training.trainers import LightningTrainer

TEXTS = ["def add(a, b):\n    return a + b\n", "total = price * 2\n"]
EXAMPLES = [Example(0, 4, 7), Example(1, 8, 13)]
CURRICULUM = Curriculum(TEXTS, [0, 1], [EXAMPLES * 2] * 3, EXAMPLES)
OWN = Format("<fim-prefix>", "<fim-suffix>", "<fim-middle>", stop=("<done>", END))
CPU = LightningTrainer()
GPUS = [
    LightningTrainer("gpu", precision=precision)
    for precision in ("32-true", "bf16-mixed", "16-mixed")
    if torch.cuda.is_available()
]


def label(value):
    if isinstance(value, LightningTrainer):
        return f"{value.accelerator}-{value.precision}"


@pytest.fixture(scope="module")
def bases(tmp_path_factory):
    size = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    size |= {"max_position_embeddings": 96, "bos_token_id": 0, "eos_token_id": 0}
    size |= {"initializer_range": 0.1}
    llama = {"intermediate_size": 64, "vocab_size": 257}
    configs = {
        "untied": transformers.LlamaConfig(**size, **llama),
        "tied": transformers.LlamaConfig(**size, **llama, tie_word_embeddings=True),
        # Its layers are transposed, and its embedding has rows to spare.
        "gpt2": transformers.GPT2Config(**size, vocab_size=264),
        "own": transformers.GPTBigCodeConfig(**size, vocab_size=261),
    }
    made = {}
    for name, config in configs.items():
        folder = tmp_path_factory.mktemp(name)
        bpe = tokenizers.ByteLevelBPETokenizer()
        special = [END, *OWN.sentinels, "<done>"] if name == "own" else [END]
        bpe.train_from_iterator([], special_tokens=special, show_progress=False)
        transformers.PreTrainedTokenizerFast(
            tokenizer_object=tokenizers.Tokenizer.from_str(bpe.to_str()), eos_token=END
        ).save_pretrained(folder)
        torch.manual_seed(0)
        transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
        made[name] = Weights(str(folder))
    return made


class Watching:
    """A trainer that notes how the model was before training and after."""

    def __init__(self, trainer=CPU):
        self.identity = trainer.identity
        self._trainer = trainer

    def fit(self, module, *arguments):
        self.before = {
            name: weight.detach().cpu().clone() for name, weight in module.named_parameters()
        }
        self.layer_calls = 0
        norm = next(layer for layer in module.modules() if "Norm" in type(layer).__name__)
        norm.register_forward_pre_hook(self._count)
        curve = self._trainer.fit(module, *arguments)
        self.module = module.eval()
        self.ids = torch.tensor([module.encoded(EXAMPLES[0])[0]])
        device = "cuda" if self._trainer.accelerator == "gpu" else "cpu"
        with torch.no_grad():
            self.logits = module.to(device)(self.ids.to(device)).cpu()
        module.cpu()
        return curve

    def _count(self, layer, inputs):
        self.layer_calls += layer.training


@pytest.mark.parametrize(
    ("method", "base", "trainer"),
    [
        (method, base, trainer)
        for method in (Lora, Qlora)
        for base in ("untied", "tied", "gpt2")
        for trainer in (CPU, *GPUS[:1])
    ],
    ids=label,
)
def test_the_saved_model_is_the_trained_one(context, bases, method, base, trainer):
    tuning = method(context, seen := Watching(trainer), learning_rate=0.01, dtype="float32")
    trained = tuning.train(bases[base], CURRICULUM)
    assert trained.curve[-1]["val_loss"] < trained.curve[0]["val_loss"]
    model, tokenizer = load(Weights(str(trained.folder)))
    assert not hasattr(model.config, "quantization_config")
    assert not list(trained.folder.glob("adapter*"))
    torch.testing.assert_close(model(seen.ids).logits, seen.logits, atol=1e-3, rtol=0)

    # Of both embedding tables, the sentinels' rows have moved and no others have.
    sentinels = tokenizer.convert_tokens_to_ids(list(TAUGHT.sentinels))
    tables = [
        weight for weight in seen.before.values() if weight.shape == model.lm_head.weight.shape
    ]
    assert len(tables) == (2 if base == "untied" else 1)
    for old, new in ((tables[0], model.get_input_embeddings()), (tables[-1], model.lm_head)):
        assert (old != new.weight).any(1).nonzero().flatten().tolist() == sentinels


def test_qlora_holds_its_base_in_doubly_quantised_nf4(context, bases):
    Qlora(context, seen := Watching()).train(bases["tied"], CURRICULUM)
    states = [
        weight.quant_state for weight in seen.module.parameters() if weight.dtype == torch.uint8
    ]
    assert [(state.quant_type, state.nested) for state in states] == [("nf4", True)] * 14
    learnt = [weight for name, weight in seen.before.items() if "lora_" in name or "_delta" in name]
    assert [weight.dtype for weight in learnt] == [torch.float32] * 29


@pytest.mark.parametrize(
    ("method", "trainer"),
    [
        (Lora, CPU),
        (Qlora, CPU),
        *((method, gpu) for method in (FullTuning, Lora, Qlora) for gpu in GPUS),
    ],
    ids=label,
)
def test_resuming_gives_the_same_weights(make_context, bases, method, trainer):
    def interrupt(name, point):
        if point["epoch"] == 2:
            raise KeyboardInterrupt

    def train(context):
        tuning = method(context, trainer, learning_rate=0.003, batch_size=2)
        return tuning.train(bases["untied"], CURRICULUM)

    whole = train(make_context())
    cut = make_context()
    assert whole.curve[-1]["val_loss"] < whole.curve[0]["val_loss"]
    with pytest.raises(KeyboardInterrupt):
        train(replace(cut, curve=interrupt))
    (checkpoint,) = cut.folder.rglob("last.ckpt")
    names = torch.load(checkpoint, weights_only=True)["state_dict"].keys() - {"epochs_done"}
    adapters = {name for name in names if "lora_" in name or "trainable_tokens_delta" in name}
    assert len(adapters) == (0 if method is FullTuning else len(names))
    resumed = train(cut)
    assert (resumed.curve, resumed.epochs) == (whole.curve, 3)
    assert digest_path(resumed.folder) == digest_path(whole.folder)


@pytest.mark.parametrize("trainer", [CPU, *GPUS[1:2]], ids=label)
@pytest.mark.parametrize("method", [Lora, Qlora])
def test_gradient_checkpointing_changes_no_weight(context, bases, method, trainer):
    plain = method(context, trainer).train(bases["tied"], CURRICULUM)
    tuning = method(context, seen := Watching(trainer), gradient_checkpointing=True)
    assert digest_path(tuning.train(bases["tied"], CURRICULUM).folder) == digest_path(plain.folder)
    assert seen.layer_calls == 2 * len(CURRICULUM.epochs)


def test_only_the_target_modules_change(context, bases):
    trained = Lora(context, CPU, rank=2, target_modules=["v_proj"]).train(bases["tied"], CURRICULUM)
    old, new = (
        load(weights)[0].model.layers for weights in (bases["tied"], Weights(str(trained.folder)))
    )
    updates = {name: weight - old.get_parameter(name) for name, weight in new.named_parameters()}
    ranks = {
        name: torch.linalg.matrix_rank(update, 1e-6)
        for name, update in updates.items()
        if update.any()
    }
    assert ranks == {f"{layer}.self_attn.v_proj.weight": 2 for layer in range(2)}


@pytest.mark.parametrize("method", [FullTuning, Lora])
def test_a_model_keeps_its_own_format(context, bases, method):
    trained = method(context, seen := Watching(), infill=OWN).train(bases["own"], CURRICULUM)
    _, tokenizer = load(Weights(str(trained.folder)))
    assert len(tokenizer) == 261 and tokenizer.init_kwargs["infill_exact_cuts"] is True
    prompt, _ = infill_prompt(tokenizer, TEXTS[0][:4], TEXTS[0][7:], 96, OWN)
    assert seen.ids[0].tolist() == prompt + tokenizer.encode("add<done>")
    other = method(context, CPU, infill=replace(OWN, stop=(END,))).train(bases["own"], CURRICULUM)
    assert other.folder != trained.folder


def test_a_models_own_format_is_detected(context, bases):
    Lora(context, seen := Watching()).train(bases["own"], CURRICULUM)
    tokenizer = load(bases["own"])[1]
    assert tokenizer.decode(seen.ids[0]).startswith("<fim-prefix>def <fim-suffix>")


@pytest.mark.parametrize("base", [None, "tied"])
def test_the_key_of_a_taught_model_stays_as_users_caches_have_it(context, bases, base):
    libraries = ("torch", "transformers", "tokenizers", "pytorch-lightning")
    key = {
        "recipe": 1,
        "base": base and backend.revision_of(bases[base]),
        "curriculum": vars(CURRICULUM),
        "settings": {"learning_rate": None, "batch_size": 8, "max_tokens": 256}
        | {"layers": 2, "width": 128, "vocabulary": 1024},
        "trainer": {"accelerator": "cpu", "devices": 1, "precision": "32-true"}
        | {"gradient_clip": 1.0, "patience": None},
        "seed": 0,
        "threads": 1,
        "versions": [metadata.version(name) for name in libraries],
    }
    trained = FullTuning(context, CPU).train(base and bases[base], CURRICULUM)
    assert trained.folder.parent.name == digest(key)
    assert "infill_exact_cuts" not in (trained.folder / "tokenizer_config.json").read_text()


def test_each_method_is_cached_apart(context, bases):
    tunings = [method(context, CPU, dtype="float32") for method in (Lora, Qlora, Lora)]
    first, second, again = (tuning.train(bases["tied"], CURRICULUM) for tuning in tunings)
    assert first == again != second
    assert context.usage["models_trained"] == 2


@pytest.mark.parametrize(
    ("method", "base", "settings", "message"),
    [
        (Lora, None, {}, "tuning=lora adapts a pretrained model. Set model.name"),
        (Qlora, None, {}, "tuning=qlora adapts a pretrained model. Set model.name"),
        (Lora, "tied", {"target_modules": ["q_proj", "v_prj"]}, "Did you mean 'v_proj'"),
        (Lora, "untied", {"target_modules": ["lm_head"]}, "no layer to adapt is 'lm_head'"),
        (Qlora, "tied", {"trainer": replace(CPU, devices=2)}, "on one device"),
        (FullTuning, "tied", {"infill": replace(OWN, stop=())}, "<fim-prefix>"),
    ],
)
def test_a_mistake_is_named(context, bases, method, base, settings, message):
    with pytest.raises(ConfigError, match=message):
        method(context, **{"trainer": CPU} | settings).train(base and bases[base], CURRICULUM)


@pytest.mark.parametrize(("tuning", "trainer"), [("lora", CPU), *(("qlora", gpu) for gpu in GPUS)])
@pytest.mark.usefixtures("hurried")
def test_an_audit_runs_on_the_merged_model(cli, bases, repositories, tuning, trainer, tmp_path):
    words = [
        f"trainer.{name}={value}" for name, value in asdict(trainer).items() if value is not None
    ]
    words += [f"data.path={repositories}", f"model.name={bases['tied'].name}", "run_dir=run"]
    words += ["threads=1", "classifier=svm", "study.exposure=1", "study.max_tokens=2"]
    status, output = cli(
        "experiment=audit", f"tuning={tuning}", "tuning.target_modules=[q_proj,v_proj]", *words
    )
    assert status == 0, output
    assert (tmp_path / "run/model/model.safetensors").is_file()


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("santacoder", "bigcode/gpt_bigcode-santacoder"),
        ("llama2", "meta-llama/Llama-2-7b-hf"),
        ("mistral", "mistralai/Mistral-7B-v0.1"),
    ],
)
def test_the_presets_make_the_papers_choices(cli, monkeypatch, name, model):
    monkeypatch.setattr(backend.HuggingFace, "preflight", lambda settings: {})
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    config = yaml.safe_load(cli("check", f"experiment=audit_{name}")[1])
    assert (config["model"]["name"], config["trainer"]["accelerator"]) == (model, "gpu")
    assert (config["tuning"]["component"], config["masking"]["component"]) == ("qlora", "one")
    assert config["study"]["excerpt_chars"] is None


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("model/model.safetensors", lambda content: content[:-100]),
        ("model/tokenizer.json", lambda content: b""),
        ("model/config.json", lambda content: b"[]"),
        ("training.json", lambda content: b'{"curve": 1}'),
    ],
)
def test_a_damaged_model_is_trained_again_even_without_a_manifest(context, name, damage):
    tuning = FullTuning(context, CPU, layers=1, width=32)
    first = tuning.train(None, CURRICULUM)
    assert tuning.train(None, CURRICULUM) == first and context.usage["models_trained"] == 1
    weights = digest_path(first.folder)
    context.cache.close()
    [manifests] = context.folder.glob("**/.manifests")
    shutil.rmtree(manifests)
    context.cache = Cache(manifests.parents[1])
    file = first.folder.parent / name
    file.write_bytes(damage(file.read_bytes()))
    assert tuning.train(None, CURRICULUM) == first
    assert digest_path(first.folder) == weights and context.usage["models_trained"] == 2


@pytest.mark.parametrize("base", ["untied", "gpt2", "own"])
def test_packed_texts_get_the_logits_that_each_has_alone(bases, base):
    model = load(bases[base])[0].eval()
    texts = [torch.tensor([5, 60, 7, 80]), torch.tensor([9]), torch.tensor([100, 11, 12])]
    alone = torch.cat([model(text[None]).logits[0] for text in texts])
    torch.testing.assert_close(packed_logits(model, texts), alone, atol=1e-4, rtol=0)


@pytest.mark.parametrize("method", [FullTuning, Lora])
def test_whole_documents_are_learnt_with_no_new_token(context, bases, method):
    trainer = LightningTrainer(precision="auto")
    documents = Documents.once(TEXTS * 40, TEXTS)
    trained = method(context, trainer, learning_rate=0.01, batch_size=2).train(
        bases["untied"], documents
    )
    losses = []
    for weights in (bases["untied"], Weights(str(trained.folder))):
        model, tokenizer = load(weights)
        ids = torch.tensor([[0, *tokenizer(TEXTS[0]).input_ids]])
        losses.append(model(ids, labels=ids).loss.item())
        assert len(tokenizer) == 257
    assert losses[1] < losses[0] - 1.5
