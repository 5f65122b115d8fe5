"""The back end for servers that speak OpenAI's API. Nothing is sent before the first call.

`bodies` writes a call, `transport` carries it, and `responses` and `refusals` read what comes back.
`attempts` decides when to try again and when to stop, `thinking` when a model needs more room, and
`dispatch` keeps many calls in flight. `providers` has the servers that have rules of their own.
"""

import os
import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar
from urllib.parse import urlsplit

from pydantic import Field, JsonValue

from codelantern.components.models.backend import (
    Abilities,
    Completion,
    Failure,
    Likelihood,
    Passage,
    Request,
    room_to_think,
)
from codelantern.components.models.formats import Format, Infill
from codelantern.components.models.server.api import LIMITS, Api, effort_switch, template_switch
from codelantern.components.models.server.attempts import Sender
from codelantern.components.models.server.bodies import Dialect, Route
from codelantern.components.models.server.budget import Budget
from codelantern.components.models.server.dispatch import Dispatcher
from codelantern.components.models.server.thinking import Thinking
from codelantern.components.models.server.transport import OPENAI, Connection
from codelantern.errors import ConfigError, raise_all
from codelantern.marks import Added, Incidental, Permission
from codelantern.registry import register

#: Raise this when a change to what is sent, or to how a reply is read, changes an answer.
_WIRE_VERSION = 1
#: Values that turn off the filters that self-hosted servers sample with unless told otherwise.
NEUTRAL = {"top_p": 1.0, "top_k": -1, "min_p": 0.0}
#: Snapshots whose answers are cached under the alias that stands for them, so that both find them.
_ALIASES = {"gpt-4o-2024-08-06": "gpt-4o", "gpt-4o-mini-2024-07-18": "gpt-4o-mini"}
#: Fields that `extra_body` may not touch, and those that it may only take out.
_OUR_FIELDS = ("model", "messages", "prompt", "suffix", "echo", "stream", "n", *LIMITS)
_STUDY_FIELDS = ("temperature", "top_p", "seed", "stop")


@register("model", "openai")
@dataclass
class Server:
    """A model behind an OpenAI-compatible API, at OpenAI or on any server."""

    #: The variable whose key the provider gets unasked.
    key_variable: ClassVar[str] = "OPENAI_API_KEY"
    #: At the provider, a model's name is enough to fix its weights.
    names_snapshots: ClassVar[bool] = True

    name: Annotated[str, Field(min_length=1)]
    base_url: Annotated[str, Permission("endpoint")] = OPENAI
    route: Route = "chat"
    #: Any label for the weights that are served. A new one gets no old answers from the cache.
    revision: str | None = None
    #: The name of the variable that holds the key. Only a provider gets its own unasked.
    api_key_env: Annotated[str | None, Permission("endpoint")] = None
    #: Leave the infilling prompt to the server.
    send_suffix: bool = False
    #: The server can echo a prompt with its log-probabilities.
    logprobs: bool = False
    #: Added to each call's limit, for a model that thinks first. With 0, it gets room if it does.
    reasoning_tokens: Annotated[int, Field(ge=0)] = 0
    #: For a million tokens, in the currency of `budget`.
    prompt_price: Annotated[float | None, Field(ge=0), Incidental()] = None
    completion_price: Annotated[float | None, Field(ge=0), Incidental()] = None
    #: The most that one launch may spend.
    budget: Annotated[float | None, Field(ge=0), Incidental()] = None
    token_budget: Annotated[int | None, Field(ge=0), Incidental()] = None
    concurrency: Annotated[int, Field(ge=1, le=128), Incidental()] = 4
    #: Seconds for one attempt.
    timeout: Annotated[float, Field(gt=0, le=86_400), Incidental()] = 120
    retries: Annotated[int, Field(ge=0, le=100), Incidental()] = 5
    infill: Infill | None = None
    #: Tell the model to think before it answers, or not to. None leaves that to the model.
    thinking: Annotated[bool | None, Added()] = None
    #: Further fields for the body of every call. A null takes a field out.
    extra_body: Annotated[dict[str, JsonValue] | None, Added()] = None

    def __post_init__(self) -> None:
        self.base_url = self.preflight(vars(self))["base_url"]
        self._starting = threading.Lock()

    @classmethod
    def preflight(cls, settings: dict[str, Any]) -> dict[str, Any]:
        address = _address(settings["base_url"])
        needs_revision = not (cls.names_snapshots and cls.is_provider(address))
        raise_all(_problems(settings, address, needs_revision))
        return {"base_url": address}

    @classmethod
    def is_provider(cls, address: str) -> bool:
        """Return whether this is the provider's own address, which may have its key."""
        return address == cls.base_url

    def api(self) -> Api:
        """Return what the server takes for this model."""
        if self.base_url == OPENAI:
            return openai_api(self.name, self.thinking)
        return Api(
            # Both at once also binds a server that ignores one.
            limits=(LIMITS, LIMITS[:1], LIMITS[1:]),
            tentative=NEUTRAL | {"repetition_penalty": 1.0, "repeat_penalty": 1.0},
            switch=template_switch(self.thinking),
            self_hosted=True,
        )

    @property
    def thinks(self) -> bool:
        """Whether the model is known to think, before any reply has shown it."""
        if self.route != "chat":
            return False
        return self.api().thinks if self.thinking is None else self.thinking

    def identity(self) -> dict[str, Any]:
        added = {"thinking": self.thinking, "extra_body": self.extra_body or None}
        unlabelled = _ALIASES.get(self.name, self.name)
        return {key: value for key, value in added.items() if value is not None} | {
            "name": self.name,
            "revision": f"{self.name}@{self.revision}" if self.revision else unlabelled,
            "address": self.base_url,
            "route": self.route,
            "format": asdict(self._format) if self._format else None,
            "send_suffix": self.send_suffix,
            "reasoning_tokens": self.reasoning_tokens,
            "wire": _WIRE_VERSION,
        }

    def abilities(self) -> Abilities:
        if self.route == "chat":
            return Abilities("cloze")
        fills = self.send_suffix or self._format
        return Abilities("infill" if fills else "left_to_right", scores=self.logprobs)

    def destination(self) -> str:
        return self.base_url

    def cost(self, prompt_tokens: int, completion_tokens: int) -> float | None:
        if self.prompt_price is None or self.completion_price is None:
            return None
        return (prompt_tokens * self.prompt_price + completion_tokens * self.completion_price) / 1e6

    def stream(
        self, work: Sequence[Request | Passage]
    ) -> Iterator[tuple[int, Completion | Likelihood | Failure]]:
        if not self.logprobs and any(isinstance(item, Passage) for item in work):
            raise ConfigError(
                "Scoring needs model.route=completions and model.logprobs=true, on a server that "
                "echoes a prompt's log-probabilities, as vLLM does."
            )
        with self._starting:
            return self._dispatcher.run(work)

    def generate(self, requests: Sequence[Request]) -> list[Completion | Failure]:
        return self._in_order(requests)

    def score(self, passages: Sequence[Passage]) -> list[Likelihood | Failure]:
        return self._in_order(passages)

    def _in_order(self, work: Sequence[Request | Passage]) -> list[Any]:
        results = dict(self.stream(work))
        return [results[index] for index in range(len(work))]

    @cached_property
    def _format(self) -> Format | None:
        return self.infill.format(None) if self.infill else None

    @cached_property
    def _dispatcher(self) -> Dispatcher:
        """The launch's one dispatcher, which holds the budget and what the server has rejected."""
        api = self.api()
        extra = self.extra_body or {}
        dialect = Dialect(self.name, self.route, self._format, self.send_suffix, api, extra)
        connection = Connection(self.base_url, self.route, self._key())
        budget = Budget(self.budget, self.token_budget, self.cost)
        sender = Sender(dialect, connection, budget, self.timeout, self.retries)
        is_opened = None if api.self_hosted and self.route == "chat" else False
        thinking = Thinking(sender, self.thinking, room_to_think(self), is_opened)
        return Dispatcher(sender, thinking, self.concurrency)

    def _key(self) -> str | None:
        usual = self.key_variable if self.is_provider(self.base_url) else None
        variable = self.api_key_env or usual
        if variable is None:
            return None
        key = os.environ.get(variable, "").strip()
        if not re.fullmatch(r"[!-~]+", key):
            raise ConfigError(
                f"The variable {variable} {'holds more than a key' if key else 'is not set'}. "
                f"Put the key for {self.base_url} in it, or name another in model.api_key_env."
            )
        return key


def openai_api(name: str, thinking: bool | None) -> Api:
    """Return what OpenAI takes for a model, on its own API or on Azure."""
    always_thinks = re.match(r"o\d|gpt-5(-mini|-nano)?(-\d|$)", name)
    return Api(
        limits=(LIMITS[1:], LIMITS[:1]),
        refused=("temperature", "top_p") if always_thinks or thinking else (),
        switch=effort_switch(thinking),
        thinks=always_thinks is not None,
    )


def _address(url: str) -> str:
    """Return the URL in one spelling. An error does not repeat it, since it may hold a secret."""
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or not re.fullmatch(r"[!-~]+", url):
        raise ConfigError("model.base_url should look like http://localhost:8000/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ConfigError(
            "model.base_url is saved with the run, so it may hold no user, password or query. "
            "Put the key in an environment variable, and its name in model.api_key_env."
        )
    path = parts.path.rstrip("/")
    if path.endswith("/completions"):
        raise ConfigError("model.base_url usually ends at /v1. Choose the rest with model.route.")
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


def _problems(settings: dict[str, Any], address: str, needs_revision: bool) -> Iterator[str]:
    if needs_revision and not settings["revision"]:
        yield (
            f"{address} may serve other weights under the same name later, and the cache could not "
            "tell. Set model.revision to any label for these weights, such as a commit or a date."
        )
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", settings["api_key_env"] or "_"):
        yield (
            "model.api_key_env takes the name of an environment variable, in capitals, such as "
            "MY_API_KEY. Never give it the key itself."
        )
    prices = [settings[key] is not None for key in ("prompt_price", "completion_price")]
    if not all(prices) and (any(prices) or settings["budget"] is not None):
        yield (
            "A cost, and so model.budget, needs both model.prompt_price and "
            "model.completion_price, each for a million tokens. model.token_budget needs neither."
        )
    for key in ("send_suffix", "logprobs"):
        if settings[key] and settings["route"] == "chat":
            yield f"model.{key}=true needs model.route=completions."
    if settings["thinking"] is not None and settings["route"] != "chat":
        yield "model.thinking needs model.route=chat."
    for key, value in (settings["extra_body"] or {}).items():
        if key in _OUR_FIELDS:
            yield f"model.extra_body cannot change '{key}', which each call sets for itself."
        elif key in _STUDY_FIELDS and value is not None:
            yield f"The study sets '{key}'. model.extra_body can only take it out, with null."
