"""Servers with rules of their own: where each one is, and what it takes.

Each is `Server` with other defaults. What a class does not foresee is still learnt from the
server's refusals, since providers change their rules with each model.
"""

import re
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from codelantern.components.models.backend import REASONING_ROOM, Passage, Request
from codelantern.components.models.server.api import Api, effort_switch, template_switch
from codelantern.components.models.server.backend import NEUTRAL, Server, openai_api
from codelantern.marks import Permission
from codelantern.registry import register

Address = Annotated[str, Permission("endpoint")]
_SAMPLING = ("temperature", "top_p")
#: From Opus 4.7 on, Claude takes no sampling settings.
_RECENT_CLAUDE = re.compile(r"claude-(opus-4-[7-9]\b|[a-z]+-[5-9]\b)")
_LEAST_CLAUDE_BUDGET = 1024


@register("model", "anthropic")
@dataclass
class Anthropic(Server):
    """Claude, through Anthropic's OpenAI-compatible API."""

    base_url: Address = "https://api.anthropic.com/v1"
    key_variable: ClassVar[str] = "ANTHROPIC_API_KEY"

    def api(self) -> Api:
        is_recent = _RECENT_CLAUDE.match(self.name)
        mode: dict[str, Any] = {"type": "disabled"}
        if self.thinking:
            # This API refuses adaptive thinking, also for the models that have it.
            budget = max(self.reasoning_tokens or REASONING_ROOM, _LEAST_CLAUDE_BUDGET)
            mode = {"type": "enabled", "budget_tokens": budget}
        # Earlier models take a temperature while they do not think, but no top_p beside it.
        refused = _SAMPLING if is_recent or self.thinking else ("top_p",)
        return Api(
            refused=("seed", *refused),
            switch={} if self.thinking is None else {"thinking": mode},
            highest_temperature=1,
        )


@register("model", "gemini")
@dataclass
class Gemini(Server):
    """Gemini, through Google's OpenAI-compatible API."""

    base_url: Address = "https://generativelanguage.googleapis.com/v1beta/openai"
    key_variable: ClassVar[str] = "GEMINI_API_KEY"

    def api(self) -> Api:
        return Api(
            refused=("seed",),
            always={"top_p": 1.0},
            switch=effort_switch(self.thinking),
            thinks=True,
        )


@register("model", "xai")
@dataclass
class XAI(Server):
    """Grok, on xAI's API."""

    base_url: Address = "https://api.x.ai/v1"
    key_variable: ClassVar[str] = "XAI_API_KEY"

    def api(self) -> Api:
        return Api(
            limits=(("max_completion_tokens",), ("max_tokens",)),
            refused=("stop",),
            switch=effort_switch(self.thinking),
            thinks="non-reasoning" not in self.name,
        )


@register("model", "deepseek")
@dataclass
class DeepSeek(Server):
    """A model on DeepSeek's API."""

    base_url: Address = "https://api.deepseek.com"
    key_variable: ClassVar[str] = "DEEPSEEK_API_KEY"
    names_snapshots: ClassVar[bool] = False

    def api(self) -> Api:
        thinks = self.name != "deepseek-chat" if self.thinking is None else self.thinking
        mode = {"type": "enabled" if thinks else "disabled"}
        # While it thinks, it accepts sampling settings and ignores them.
        return Api(
            refused=("seed", *_SAMPLING) if thinks else ("seed",),
            switch={} if self.thinking is None else {"thinking": mode},
            thinks=thinks,
        )


@register("model", "openrouter")
@dataclass
class OpenRouter(Server):
    """A model that OpenRouter routes to."""

    base_url: Address = "https://openrouter.ai/api/v1"
    key_variable: ClassVar[str] = "OPENROUTER_API_KEY"

    def api(self) -> Api:
        return Api(
            # It would otherwise route to providers that ignore a setting. Few of them take a seed.
            always={"provider": {"require_parameters": True}},
            refused=("seed",),
            switch={} if self.thinking is None else {"reasoning": {"enabled": self.thinking}},
        )


@register("model", "azure")
@dataclass
class Azure(Server):
    """A deployment on Azure OpenAI, through its v1 API."""

    base_url: Address = ""
    key_variable: ClassVar[str] = "AZURE_OPENAI_API_KEY"
    names_snapshots: ClassVar[bool] = False

    @classmethod
    def is_provider(cls, address: str) -> bool:
        return re.match(r"https://[\w.-]+\.azure\.(com|us)/", address) is not None

    def api(self) -> Api:
        return openai_api(self.name, self.thinking)


@dataclass
class _SelfHosted(Server):
    """A server that the user runs, at an address that the user gives."""

    base_url: Address = ""

    @classmethod
    def is_provider(cls, address: str) -> bool:
        return False


@register("model", "vllm")
@dataclass
class VLLM(_SelfHosted):
    """A model that vLLM serves."""

    def api(self) -> Api:
        neutral = NEUTRAL | {"repetition_penalty": 1.0}
        return Api(always=neutral, switch=template_switch(self.thinking), self_hosted=True)

    def conditions(self, work: Request | Passage) -> dict[str, Any]:
        # Left alone, it takes a model's own repetition penalty, which also changes greedy answers.
        return self.api().always if isinstance(work, Request) else {}


@register("model", "sglang")
@dataclass
class SGLang(VLLM):
    """A model that SGLang serves."""


@register("model", "llama_cpp")
@dataclass
class LlamaCpp(_SelfHosted):
    """A model that llama.cpp's llama-server serves."""

    def api(self) -> Api:
        neutral = NEUTRAL | {"top_k": 0, "repeat_penalty": 1.0}
        return Api(always=neutral, switch=template_switch(self.thinking), self_hosted=True)

    def conditions(self, work: Request | Passage) -> dict[str, Any]:
        # Its own defaults change sampled answers only.
        return self.api().always if isinstance(work, Request) and work.temperature else {}


@register("model", "ollama")
@dataclass
class Ollama(_SelfHosted):
    """A model that Ollama serves."""

    def api(self) -> Api:
        return Api(
            always={"top_p": 1.0},
            switch=effort_switch(self.thinking),
            self_hosted=True,
            is_ollama=True,
        )
