"""The embedder for any text model in the Hugging Face format. Torch loads on the first call."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from codelantern.components.models.backend import Weights
from codelantern.components.models.embedding import Embedded
from codelantern.components.models.hf.backend import HuggingFace, revision_of
from codelantern.context import Context
from codelantern.errors import ConfigError
from codelantern.marks import Input, Permission
from codelantern.registry import register
from codelantern.threads import use_threads

if TYPE_CHECKING:
    from codelantern.components.models.embedding.network import Network

#: Raise this when a change to tokenising or pooling changes a vector.
_POOLING_VERSION = 1


@register("embedder", "hf")
@dataclass
class HuggingFaceEmbedder:
    """A text model from the Hugging Face hub or a folder, pooled to one vector for each text."""

    context: Context
    name: Annotated[str, Input(or_name=True)]
    #: A branch, tag or commit on the hub. It is saved as the commit.
    revision: str | None = None
    #: `auto` is what a sentence-transformers model says, else the mean. A model that itself
    #: returns one vector for each text is not pooled.
    pooling: Literal["auto", "mean", "first", "last", "max"] = "auto"
    #: Tokens to read of each text. By default, as many as the model was made for.
    max_tokens: Annotated[int | None, Field(ge=4)] = None
    #: Goes before each text, for a model that was trained with one, such as "query: ".
    prefix: str = ""
    device: Annotated[str, Field(pattern=r"^(auto|cpu|cuda(:\d+)?)$")] = "auto"
    #: `auto` is bfloat16 on a GPU that has it, or else float32. It is saved as what it came to.
    dtype: Literal["auto", "float32", "bfloat16", "float16"] = "float32"
    batch_size: Annotated[int, Field(ge=1)] = 16
    trust_remote_code: Annotated[bool, Permission("remote-code")] = False
    #: For a model with pickled weights: load the hub's own conversion of that commit, if any.
    converted: bool = False

    @staticmethod
    def preflight(settings: dict[str, Any]) -> dict[str, Any]:
        with _as_embedder():
            return HuggingFace.preflight(settings)

    def identity(self) -> dict[str, Any]:
        with _as_embedder():
            revision = revision_of(self._weights)
        return {
            **self._tokenizer_key,
            "name": self.name,
            "revision": revision,
            "pooling": [self.pooling, self.max_tokens, self.prefix, _POOLING_VERSION],
            "remote_code": self.trust_remote_code,
            "dtype": self.dtype,
            "device": self.device.partition(":")[0],
            "versions": [metadata.version(name) for name in ("torch", "transformers")],
        }

    def embed(self, texts: Sequence[str]) -> Embedded:
        use_threads(self.context.threads)
        return self._network.embed([self.prefix + text for text in texts], self.batch_size)

    @property
    def _weights(self) -> Weights:
        return Weights(self.name, self.revision, self.trust_remote_code)

    @cached_property
    def _tokenizer_key(self) -> dict[str, str]:
        from codelantern.components.models.hf.loading import tokenizer_key

        with _as_embedder():
            return tokenizer_key(self._weights)

    @cached_property
    def _network(self) -> "Network":
        from codelantern.components.models.embedding.loading import load_network

        with _as_embedder():
            network = load_network(
                self._weights, self.dtype, self.pooling, self.max_tokens, self.converted
            )
        return network.to(self.device)


@contextmanager
def _as_embedder() -> Iterator[None]:
    """Reword the errors of checks that are shared with `model=hf` to name the embedder's keys."""
    try:
        yield
    except ConfigError as error:
        keys = r"\bmodel\.(?=(name|revision|device|trust_remote_code)=)"
        raise ConfigError(re.sub(keys, "embedder.", str(error))) from error
