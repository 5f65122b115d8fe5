"""What a server takes for one model, as its provider declares it. `providers` has each one's."""

from dataclasses import dataclass, field
from typing import Any

LIMITS = ("max_tokens", "max_completion_tokens")


@dataclass(frozen=True, kw_only=True)
class Api:
    """The ways in which servers that speak OpenAI's API differ."""

    #: Ways to spell the token limit on the chat route, best first.
    limits: tuple[tuple[str, ...], ...] = (("max_tokens",),)
    #: Standard fields that it refuses or ignores. They are not sent.
    refused: tuple[str, ...] = ()
    #: Fields that every call gets, such as values that turn off the server's own sampling.
    always: dict[str, Any] = field(default_factory=dict)
    #: Fields that calls get, unless the server objects to them before it has taken one.
    tentative: dict[str, Any] = field(default_factory=dict)
    #: The fields that carry out `model.thinking`, if that is set.
    switch: dict[str, Any] = field(default_factory=dict)
    #: It treats a higher temperature as this one.
    highest_temperature: float = float("inf")
    #: The model thinks unless it is told not to.
    thinks: bool = False
    #: It runs the user's choice of weights and chat template. So it may leave reasoning in a reply,
    #: hide special tokens, or have a small context.
    self_hosted: bool = False
    #: It cuts a long prompt without saying so, and no call can change its top_k or repeat penalty.
    is_ollama: bool = False


def template_switch(thinking: bool | None) -> dict[str, Any]:
    """Return the fields that hand `thinking` to a chat template, under both of its usual names."""
    if thinking is None:
        return {}
    return {"chat_template_kwargs": {"enable_thinking": thinking, "thinking": thinking}}


def effort_switch(thinking: bool | None) -> dict[str, Any]:
    """Return the fields for a server that takes a level of effort."""
    if thinking is None:
        return {}
    return {"reasoning_effort": "medium" if thinking else "none"}
