"""Detect a prompt that the server has cut without saying so, as Ollama does.

Ollama drops a chat's earliest messages and then tokens, and reports what is left. So a prompt was
cut if a few more words in its first message add nothing to the count.
"""

import re
import threading
from dataclasses import replace

from codelantern.components.models.backend import Completion, Failure, Request
from codelantern.components.models.server.attempts import Sender
from codelantern.components.models.server.responses import Reply

_PADDING = " a b c d"
#: No server is set to a smaller context.
_SMALLEST_CONTEXT = 200
#: From this many tokens on, every prompt to a server that is known to cut them is checked.
_LONG_PROMPT = 500


def check_prompt(
    request: Request, reply: Reply, sender: Sender, halt: threading.Event
) -> tuple[Failure | None, list[Completion]]:
    """Return a failure if the prompt was cut, and the completions that it took to find out."""
    api = sender.dialect.api
    is_ollama = api.is_ollama or reply.is_of_ollama
    read = reply.completion.prompt_tokens
    if not (api.self_hosted and reply.is_counted and _may_be_cut(request, read, is_ollama)):
        return None, []
    longer = sender.send(_padded(request), 0, halt, is_probe=True)
    if not isinstance(longer, Reply):
        return None, []
    if longer.completion.prompt_tokens > read:
        return None, [longer.completion]
    reason = (
        f"the server cut the prompt to {read:,} tokens. Raise its context length, which in Ollama "
        "is num_ctx or OLLAMA_CONTEXT_LENGTH."
    )
    return Failure(reason, truncated=True), [reply.completion, longer.completion]


def _may_be_cut(request: Request, read: int, is_known_to_cut: bool) -> bool:
    contents = [content for _, content in request.messages]
    text = " ".join([request.prompt, request.suffix or "", *contents])
    # Hardly any token holds two words.
    is_too_few = len(re.findall(r"\w+", text)) > read
    if is_known_to_cut and (read >= _LONG_PROMPT or (is_too_few and len(contents) > 1)):
        return True
    fills_usual_context = (read + 2) % 1024 <= 4 and len(text) > 2 * read
    return read >= _SMALLEST_CONTEXT and (is_too_few or fills_usual_context)


def _padded(request: Request) -> Request:
    shortest = replace(request, max_tokens=1)
    for index, (role, content) in enumerate(request.messages):
        if role != "system":  # which Ollama keeps
            messages = list(request.messages)
            messages[index] = role, content + _PADDING
            return replace(shortest, messages=tuple(messages))
    return replace(shortest, prompt=request.prompt + _PADDING)
