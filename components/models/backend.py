"""What every language-model back end offers. Caching and accounting are in `calls`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

from codelantern.marks import kind


@dataclass(frozen=True, kw_only=True)
class Request:
    #: Text to continue, or with `suffix`, the text before a gap to fill.
    prompt: str = ""
    suffix: str | None = None
    #: (role, content) pairs, in place of the prompt.
    messages: tuple[tuple[str, str], ...] = ()
    max_tokens: int = 64
    #: 0 is greedy.
    temperature: float = 0.0
    #: The text ends before the first of these.
    stop: tuple[str, ...] = ()
    #: Tells repeated draws for one prompt apart.
    sample: int = 0


@dataclass(frozen=True)
class Completion:
    text: str
    finish_reason: Literal["stop", "length"]
    prompt_tokens: int
    completion_tokens: int
    #: The prompt was cut to fit the model's context.
    truncated: bool = False


@dataclass(frozen=True)
class Failure:
    """No answer, through no fault of the model. It is neither scored nor cached."""

    reason: str


@kind("model")
class Backend(Protocol):
    def identity(self) -> dict[str, Any]:
        """All that decides the answers, with a `name` and a `revision`. It keys the cache."""

    def generate(self, requests: Sequence[Request]) -> list[Completion | Failure]:
        """One answer for each request, in order."""


@dataclass(frozen=True)
class Weights:
    """A Hugging Face model, on a hub or in a folder."""

    name: str
    revision: str | None = None
    trust_remote_code: bool = False


@kind("model")
class LocalBackend(Backend, Protocol):
    """A back end whose weights are at hand, and so can be trained."""

    def weights(self) -> Weights | None:
        """None if the user named no model."""

    def serving(self, folder: Path) -> Backend:
        """The same back end, on the weights in `folder`."""
