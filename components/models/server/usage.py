"""The tokens that a reply is billed for, in each of the ways that servers report them."""

import math
from typing import Any

from codelantern.components.models.server.bodies import Call, texts
from codelantern.components.models.server.budget import Tokens

_BYTES_PER_TOKEN = 3
_REASONING = ("reasoning_tokens", "thinking_tokens", "thoughts_token_count", "thoughtsTokenCount")


def billed(call: Call, usage: dict[str, Any], written: str, at_limit: bool) -> tuple[Tokens, int]:
    """Return the tokens with all reasoning counted as written, and how many are reasoning.

    OpenAI counts reasoning inside `completion_tokens`, xAI beside it, and Gemini in `total_tokens`
    alone. What the server leaves out is estimated from the text.
    """
    prompt = _count(usage, "prompt_tokens", "input_tokens")
    completion = _count(usage, "completion_tokens", "output_tokens")
    total = _count(usage, "total_tokens")
    details = [part for part in usage.values() if isinstance(part, dict)]
    reasoning = max(_count(part, *_REASONING) or 0 for part in (usage, *details))
    if not prompt:
        prompt = _estimate("".join(texts(call.body)))
        completion = completion or None
    if completion is None:
        limit = call.most.completion
        completion = limit if at_limit else min(limit, _estimate(written))
    elif total and total > prompt + completion:
        reasoning = max(reasoning, total - prompt - completion)
        completion = total - prompt
    if reasoning > completion:
        completion += reasoning
    return Tokens(prompt, max(completion, (total or 0) - prompt)), reasoning


def _count(usage: dict[str, Any], *names: str) -> int | None:
    counts = (usage.get(name) for name in names)
    numbers = (count for count in counts if isinstance(count, int | float))
    return next((int(count) for count in numbers if 0 <= count < math.inf), None)


def _estimate(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // _BYTES_PER_TOKEN)
