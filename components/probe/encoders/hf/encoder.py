"""Any Hugging Face transformer as an encoder, with a row for each token of the code."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from codelantern.components.data.snippet import Snippet
from codelantern.components.models.backend import Weights
from codelantern.components.models.hf.backend import HuggingFace, revision_of
from codelantern.components.probe.encoder import GRAMMARS, Layout, Rows
from codelantern.components.probe.split import Split
from codelantern.context import Context
from codelantern.errors import ConfigError
from codelantern.marks import Input, Permission
from codelantern.registry import register
from codelantern.threads import use_threads

if TYPE_CHECKING:
    from codelantern.components.probe.encoders.hf.hidden_states import HiddenStates

#: Raise this when a change to the text, the pooling or the random layers changes a vector.
_VERSION = 1
_DEFAULT_LAYER = 5


@register("encoder", "hf")
@dataclass
class Transformer:
    """A Hugging Face encoder or decoder, from the hub or a folder, with subwords pooled."""

    context: Context
    name: Annotated[str, Input(or_name=True)] = "EleutherAI/pythia-31m"
    #: A branch, tag or commit on the hub. It is saved as the commit.
    revision: str | None = None
    device: Annotated[str, Field(pattern=r"^(auto|cpu|cuda(:\d+)?)$")] = "auto"
    dtype: Literal["auto", "float32", "bfloat16", "float16"] = "float32"
    #: What the model reads between tokens: one blank, or the source's lines and indentation.
    spacing: Literal["blanks", "source"] = "blanks"
    trust_remote_code: Annotated[bool, Permission("remote-code")] = False

    @staticmethod
    def preflight(settings: dict[str, Any]) -> dict[str, Any]:
        with _errors_name_encoder_keys():
            return HuggingFace.preflight(settings)

    @property
    def weights(self) -> Weights:
        return Weights(self.name, self.revision, self.trust_remote_code)

    def layout(self) -> Layout:
        from codelantern.components.probe.encoders.hf.loading import layer_count

        with _errors_name_encoder_keys():
            depth = layer_count(self.weights)
        layers = ("input", *map(str, range(1, depth + 1)))
        return Layout(layers, layers[min(_DEFAULT_LAYER, depth)])

    def network(self, split: Split, trained: bool) -> "_Network":
        return _Network(self, None if trained else self.context.seed)


@dataclass
class _Network:
    """A transformer whose weights load when it first encodes, so a warm cache needs none."""

    settings: Transformer
    #: The seed of its random layers, or None for the pretrained ones.
    seed: int | None

    def identity(self) -> dict[str, Any]:
        settings = self.settings
        with _errors_name_encoder_keys():
            revision = revision_of(settings.weights)
        settings.context.models[settings.name] = revision
        return {
            **self._tokenizer_key,
            "encoder": ["hf", _VERSION],
            "revision": revision,
            "random_layers": self.seed,
            "dtype": settings.dtype,
            "device": self._device.partition(":")[0],
            "spacing": settings.spacing,
            "versions": [
                metadata.version(name)
                for name in ("torch", "transformers", "tokenizers", *GRAMMARS)
            ],
        }

    def encode(
        self, snippets: Sequence[Snippet], layers: Sequence[str]
    ) -> list[dict[str, Rows] | None]:
        use_threads(self.settings.context.threads)
        depths = {layer: 0 if layer == "input" else int(layer) for layer in layers}
        return self._hidden_states.encode(snippets, depths)

    @cached_property
    def _tokenizer_key(self) -> dict[str, str]:
        from codelantern.components.models.hf.loading import tokenizer_key

        with _errors_name_encoder_keys():
            return tokenizer_key(self.settings.weights)

    @cached_property
    def _device(self) -> str:
        import torch

        if self.settings.device != "auto":
            return self.settings.device
        return "cuda" if torch.cuda.is_available() else "cpu"

    @cached_property
    def _hidden_states(self) -> "HiddenStates":
        from codelantern.components.probe.encoders.hf.hidden_states import HiddenStates
        from codelantern.components.probe.encoders.hf.loading import load_encoder

        settings = self.settings
        with _errors_name_encoder_keys():
            model, tokenizer = load_encoder(settings.weights, settings.dtype, self.seed)
            keep_layout = settings.spacing == "source"
            return HiddenStates(model.to(self._device).eval(), tokenizer, keep_layout)


@contextmanager
def _errors_name_encoder_keys() -> Iterator[None]:
    """Reword errors from the code that is shared with `model=hf`, which names `model.` keys."""
    try:
        yield
    except ConfigError as error:
        keys = r"(?<![\w./-])model\.(?=name|revision|device|trust_remote_code)"
        raise ConfigError(re.sub(keys, "encoder.", str(error))) from error
