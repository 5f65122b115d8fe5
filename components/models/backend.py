"""What every language-model back end offers. Caching and accounting are in `calls`."""

import re
import threading
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol, runtime_checkable

from codelantern.marks import kind

#: How to ask for code: in messages, or as a text to continue.
Manner = Literal["chat", "base"]
#: Room for the tokens that a back end puts around a text, such as a chat template's.
FRAME = {"chat": 128, "completions": 8}
#: Tokens that a model that thinks gets on top of a request's limit, unless the user sets others.
REASONING_ROOM = 16_384
#: Threads that work together give this one event. Once it is set, by one of them or by a fatal
#: error, a server is sent no more of their calls, and unfinished work raises CancelledError.
HALT: ContextVar[threading.Event | None] = ContextVar("halt", default=None)


@dataclass(frozen=True, kw_only=True)
class Request:
    """What to ask of a model. Every field but `draft` is part of the cache key."""

    #: Text to continue, or with `suffix`, the text before a gap to fill.
    prompt: str = ""
    suffix: str | None = None
    #: (role, content) pairs, in place of the prompt.
    messages: tuple[tuple[str, str], ...] = ()
    max_tokens: int = 64
    #: 0 is greedy.
    temperature: float = 0.0
    #: Draw only from the likeliest tokens, the fewest that have this much probability together.
    top_p: float = 1.0
    #: The text ends before the first of these.
    stop: tuple[str, ...] = ()
    #: Tells repeated draws for one prompt apart.
    sample: int = 0
    #: A regular expression. The text ends where its first match does, so that `\w(?=\W)` takes one
    #: word. More text must not be able to change that match.
    until: str | None = None
    #: Apply token healing: the prompt may end inside a token.
    heal: bool = False
    #: What the answer probably starts with. It can only save time, and never leaves the machine.
    draft: str = field(default="", compare=False)

    def end(self, text: str) -> int | None:
        """Return the offset at which `stop` or `until` ends this text, or None."""
        ends = [text.index(stop) for stop in self.stop if stop in text]
        if self.until and (match := re.search(self.until, text)):
            ends.append(match.end())
        return min(ends, default=None)


@dataclass(frozen=True, kw_only=True)
class Passage:
    """Text to score."""

    text: str
    #: Text that comes first, and is not scored.
    before: str = ""


@dataclass(frozen=True)
class Likelihood:
    """A passage's log-probabilities. Each list has an entry for each token that was scored."""

    #: The token's offsets in the text, in characters.
    starts: list[int]
    ends: list[int]
    log_probabilities: list[float]
    #: Less the mean, and over the standard deviation, of the log-probability of a token that the
    #: model would draw there. None if the back end does not give its whole distribution.
    standardised: list[float] | None
    prompt_tokens: int
    #: Some of the tokens did not have all the earlier text in view.
    truncated: bool = False


@dataclass(frozen=True)
class Completion:
    """A model's answer to a request."""

    text: str
    finish_reason: Literal["stop", "length"]
    prompt_tokens: int
    completion_tokens: int
    #: The prompt was cut to fit the model's context.
    truncated: bool = False
    #: Reasoning took all the tokens, so `text` is empty and `finish_reason` is "length".
    used_up: bool = False
    #: The request's sampling settings that the model did not take, such as "temperature".
    dropped: tuple[str, ...] = ()
    #: Tokens read and written by further calls that this answer took, which are billed too.
    discarded: tuple[int, int] = (0, 0)


@dataclass(frozen=True)
class Failure:
    """No answer, through no fault of the model. It is neither scored nor cached."""

    reason: str
    #: What a server billed all the same, as for a refusal.
    prompt_tokens: int = 0
    completion_tokens: int = 0
    #: The server cut the prompt, and so answered another question.
    truncated: bool = False


@kind("model")
class Backend(Protocol):
    """A language model that answers batches of requests."""

    def identity(self) -> dict[str, Any]:
        """Return all that decides the answers, with a `name` and a `revision`, as a cache key."""

    def generate(self, requests: Sequence[Request]) -> list[Completion | Failure]:
        """Return one answer for each request, in order."""


Style = Literal["infill", "left_to_right", "cloze"]


@dataclass(frozen=True)
class Abilities:
    """What a back end can do."""

    #: The best way to ask about a gap: with `suffix`, with the prompt alone, or in `messages`.
    style: Style
    #: Whether it is a `Scorer` that works.
    scores: bool = False
    #: It was tuned to chat, though its best way with a gap is not `cloze`.
    chats: bool = False


@runtime_checkable
class Described(Protocol):
    """A back end that says what it can do. Any other is taken to continue text, and no more."""

    def abilities(self) -> Abilities: ...


@runtime_checkable
class Scorer(Protocol):
    """A back end that gives the log-probabilities of a text."""

    def score(self, passages: Sequence[Passage]) -> list[Likelihood | Failure]:
        """Return one result for each passage, in order."""


@runtime_checkable
class Streaming(Protocol):
    """A back end that hands over each result as it ends, so that an interruption loses none."""

    def stream(
        self, work: Sequence[Request | Passage]
    ) -> Iterator[tuple[int, Completion | Likelihood | Failure]]:
        """Yield each result with its index, in any order. The work is all of one type."""


@runtime_checkable
class BatchDependent(Protocol):
    """A back end whose answers may change with their batch. The cache key then covers the batch."""

    def depends_on_batch(self) -> bool:
        """Return whether a generated answer can change with what else is asked."""


@runtime_checkable
class Remote(Protocol):
    """A back end that sends its work elsewhere, where each call may cost money."""

    def destination(self) -> str:
        """Return where the prompts go, for people to read."""

    def cost(self, prompt_tokens: int, completion_tokens: int) -> float | None:
        """Return the price of these tokens, or None if no price is set."""

    def stream(
        self, work: Sequence[Request | Passage]
    ) -> Iterator[tuple[int, Completion | Likelihood | Failure]]:
        """Yield each result with its index as it arrives, so that none that was paid is lost.

        Raises `Stopped` when it cannot go on, after it has yielded all that finished. Several
        threads may call it at once.
        """


@runtime_checkable
class Conditioned(Protocol):
    """A back end with settings that decide the answers to some of its work, and not to all."""

    def conditions(self, work: Request | Passage) -> dict[str, Any]:
        """Return what belongs in the cache key of this work, beside `identity`."""


def tokens_billed(result: Completion | Likelihood | Failure) -> tuple[int, int]:
    """Return all the tokens that were read and written for a result."""
    if isinstance(result, Likelihood):
        return result.prompt_tokens, 0
    read, written = result.discarded if isinstance(result, Completion) else (0, 0)
    return result.prompt_tokens + read, result.completion_tokens + written


def room_to_think(backend: Backend) -> int:
    """Return the tokens that a back end is set to add to each request's limit for reasoning."""
    thinks = getattr(backend, "thinks", getattr(backend, "thinking", None))
    automatic = REASONING_ROOM if thinks else 0
    return getattr(backend, "reasoning_tokens", 0) or automatic


def abilities(backend: Backend) -> Abilities:
    """Return what a back end can do. One that does not say only continues text."""
    return backend.abilities() if isinstance(backend, Described) else Abilities("left_to_right")


def style_of(model: Backend) -> Manner:
    """Return whether a model is best asked for code in chat messages or as a base model."""
    able = abilities(model)
    return "chat" if able.chats or able.style == "cloze" else "base"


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
        """Return the model's weights, or None if the user named no model."""

    def serving(self, folder: Path) -> Backend:
        """Return the same back end, on the weights in `folder`."""
