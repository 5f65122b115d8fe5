"""The `tuning` slot: how a model learns a curriculum. Trained models are cached."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from importlib import metadata
from pathlib import Path
from typing import Any, Protocol

from pydantic import TypeAdapter, ValidationError

from codelantern.components.models.backend import Weights
from codelantern.components.models.formats import TAUGHT, Detect, Format
from codelantern.components.models.hf.backend import revision_of
from codelantern.components.models.hf.infilling import encoding_version
from codelantern.components.models.tuning.curriculum import Curriculum
from codelantern.components.models.tuning.settings import Dtype, FullSettings, LoraSettings
from codelantern.errors import ConfigError, require_module
from codelantern.marks import kind
from codelantern.registry import register
from codelantern.store.files import read_json, write_json
from codelantern.training.trainers import Point

#: Raise this when a change to training changes the weights.
_RECIPE_VERSION = 1
_LIBRARIES = ("torch", "transformers", "tokenizers", "pytorch-lightning")
_FILES = ("training.json", "model/config.json", "model/tokenizer*.json", "model/*.safetensors")


@dataclass(frozen=True)
class Trained:
    """A trained model, and how its training went."""

    #: An ordinary Hugging Face folder.
    folder: Path
    curve: list[Point]
    #: How many epochs the kept weights have had. Early stopping makes it fewer than were given.
    epochs: int
    #: Examples that were cut to fit the context.
    truncated: int = 0


@kind("tuning")
class Tuning(Protocol):
    """A way to teach a model to fill in the middle, or to continue whole texts."""

    def train(self, base: Weights | None, curriculum: Curriculum) -> Trained:
        """Return `base`, or without one a new model, trained on the curriculum."""


@register("tuning", "full")
@dataclass(frozen=True)
class FullTuning(FullSettings):
    """Train every weight: of model.name, or without one, of a new small transformer."""

    def train(self, base: Weights | None, curriculum: Curriculum) -> Trained:
        def fit(base_format: Format | None, folder: Path, scratch: Path) -> dict[str, Any]:
            from codelantern.components.models.tuning.training import train

            return train(self, base, base_format, curriculum, folder, scratch)

        return _cached(self, base, curriculum, fit)


@register("tuning", "lora", extra="peft")
@dataclass(frozen=True)
class Lora(LoraSettings):
    """Train low-rank adapters on a frozen model.name, and merge them into it."""

    def train(self, base: Weights | None, curriculum: Curriculum) -> Trained:
        if base is None:
            raise ConfigError(
                f"tuning={'qlora' if self.quantised else 'lora'} adapts a pretrained model. Set "
                "model.name to a hub name or a folder, or use tuning=full to train a new one."
            )

        def fit(base_format: Format | None, folder: Path, scratch: Path) -> dict[str, Any]:
            from codelantern.components.models.tuning.lora import train

            return train(self, base, base_format, curriculum, folder, scratch)

        libraries = ("peft", "bitsandbytes") if self.quantised else ("peft",)
        return _cached(self, base, curriculum, fit, libraries)


@register("tuning", "qlora", extra="bitsandbytes")
@dataclass(frozen=True)
class Qlora(Lora):
    """LoRA on a model.name whose linear layers are held in 4 bits (NF4, doubly quantised)."""

    #: Of the weights that are not quantised, and of the arithmetic on those that are.
    dtype: Dtype = "bfloat16"

    @staticmethod
    def preflight(settings: dict[str, Any]) -> None:
        require_module("peft", "tuning=qlora", "bitsandbytes")

    @property
    def quantised(self) -> bool:
        return True


def _cached(
    tuning: FullSettings | LoraSettings,
    base: Weights | None,
    curriculum: Curriculum,
    fit: Callable[[Format | None, Path, Path], dict[str, Any]],
    libraries: tuple[str, ...] = (),
) -> Trained:
    """Return the trained model from the cache, or train it with `fit`.

    `fit` takes the base's own format, the folder to fill and one for checkpoints.
    """
    context = tuning.context
    slots = ("context", "trainer", "infill")
    key: dict[str, Any] = {
        "recipe": _RECIPE_VERSION,
        "base": base and revision_of(base),
        "curriculum": vars(curriculum),
        "settings": {name: setting for name, setting in vars(tuning).items() if name not in slots},
        "trainer": tuning.trainer.identity(),
        "seed": context.seed,
        "threads": context.threads,
        # The libraries also tell LoRA from QLoRA, which have the same settings.
        "versions": [metadata.version(name) for name in (*_LIBRARIES, *libraries)],
    }
    base_format = None
    if base:
        from codelantern.components.models.hf.loading import load_tokenizer

        tokenizer = load_tokenizer(base)
        base_format = (tuning.infill or Detect()).format(tokenizer)
        key |= encoding_version(tokenizer)
        # A base that we taught is trained like one that we are about to teach.
        if base_format and (base_format.sentinels, base_format.stop) != (
            TAUGHT.sentinels,
            TAUGHT.stop,
        ):
            key["format"] = asdict(base_format)

    def build(folder: Path, scratch: Path) -> None:
        write_json(folder / "training.json", fit(base_format, folder / "model", scratch))
        context.usage["models_trained"] += 1

    context.usage["models_trained"] += 0
    folder = context.cache.folder("models", key, build, _FILES)
    if not _is_well_formed(folder):
        (folder / "training.json").unlink(missing_ok=True)  # the cache then builds it again
        folder = context.cache.folder("models", key, build, _FILES)
    trained = Trained(folder / "model", **read_json(folder / "training.json"))
    context.counts["truncated_training_example"] += trained.truncated
    if base:
        context.models["base"] = str(key["base"])
    for point in trained.curve:
        context.curve("training", point)
    return trained


def _is_well_formed(folder: Path) -> bool:
    """Return whether a cached model's JSON files have the shapes that training gave them."""
    try:
        TypeAdapter(Trained).validate_python(read_json(folder / "training.json") | {"folder": ""})
        return bool(
            read_json(folder / "model" / "config.json")["model_type"]
            and read_json(folder / "model" / "tokenizer.json")["model"]
        )
    except (ValidationError, TypeError, KeyError):
        return False
