"""The `tuning` slot: how a model is taught to fill in the middle. Trained models are cached."""

from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Annotated, NamedTuple, Protocol

from pydantic import Field

from codelantern.components.models.backend import Weights
from codelantern.components.models.huggingface import revision_of
from codelantern.context import Context
from codelantern.files import read_json, write_json
from codelantern.marks import kind
from codelantern.registry import register
from codelantern.trainers import Point, Trainer

#: Raise this when a change to training changes the weights.
_RECIPE_VERSION = 1


class Example(NamedTuple):
    """Fill `texts[text][start:end]`, given what is around it."""

    text: int
    start: int
    end: int


@dataclass(frozen=True)
class Curriculum:
    texts: list[str]
    #: The texts that a new tokenizer may learn from.
    vocabulary_texts: list[int]
    #: Each epoch's examples, in the order to show them.
    epochs: list[list[Example]]
    validation: list[Example]


@dataclass(frozen=True)
class Trained:
    #: An ordinary Hugging Face folder.
    folder: Path
    curve: list[Point]
    #: How many epochs the kept weights have had. Early stopping makes it fewer than were given.
    epochs: int
    #: Examples that were cut to fit the context.
    truncated: int = 0


@kind("tuning")
class Tuning(Protocol):
    def train(self, base: Weights | None, curriculum: Curriculum) -> Trained: ...


@register("tuning", "full")
@dataclass(frozen=True)
class FullTuning:
    """Train every weight: of model.name, or without one, of a new small transformer."""

    context: Context
    trainer: Trainer
    #: By default 0.002 for a new model, and 0.00005 for a pretrained one.
    learning_rate: Annotated[float | None, Field(gt=0)] = None
    batch_size: Annotated[int, Field(ge=1)] = 8
    #: The longest example, and a new model's context.
    max_tokens: Annotated[int, Field(ge=32)] = 256
    #: The size of a new model.
    layers: Annotated[int, Field(ge=1)] = 2
    width: Annotated[int, Field(ge=32, multiple_of=32)] = 128
    vocabulary: Annotated[int, Field(ge=260)] = 1024

    def train(self, base: Weights | None, curriculum: Curriculum) -> Trained:
        context = self.context
        settings = {
            name: it for name, it in vars(self).items() if name not in ("context", "trainer")
        }
        key = {
            "recipe": _RECIPE_VERSION,
            "base": base and revision_of(base),
            "curriculum": vars(curriculum),
            "settings": settings,
            "trainer": self.trainer.identity(),
            "seed": context.seed,
            "threads": context.threads,
            "versions": [
                metadata.version(name)
                for name in ("torch", "transformers", "tokenizers", "pytorch-lightning")
            ],
        }

        def build(folder: Path, scratch: Path) -> None:
            from codelantern.components.models.infill_training import train

            facts = train(self, base, curriculum, folder / "model", scratch)
            write_json(folder / "training.json", facts)
            context.usage["models_trained"] += 1

        context.usage["models_trained"] += 0
        folder = context.cache.folder("models", key, build)
        trained = Trained(folder / "model", **read_json(folder / "training.json"))
        context.counts["truncated_training_example"] += trained.truncated
        if base:
            context.models["base"] = str(key["base"])
        for point in trained.curve:
            context.curve("training", point)
        return trained
