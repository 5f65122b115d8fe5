"""From a server's response to an answer or an error."""

import json
import re
from dataclasses import dataclass
from typing import Any

from codelantern.components.models.backend import Completion, Failure, Likelihood, Passage, Request
from codelantern.components.models.replies.reasoning import opens_with_reasoning, split_reply
from codelantern.components.models.server.api import LIMITS
from codelantern.components.models.server.bodies import BREAK, Call
from codelantern.components.models.server.budget import Tokens
from codelantern.components.models.server.refusals import (
    Error,
    Rejection,
    TransientError,
    classify,
    error_words,
)
from codelantern.components.models.server.scores import likelihood
from codelantern.components.models.server.transport import Connection, NoResponse, Response
from codelantern.components.models.server.usage import billed
from codelantern.errors import ConfigError

#: A server may finish a character, or a run of drafted tokens, after the limit.
_OVERSHOOT = 8
#: Values of `finish_reason`.
_AT_LIMIT = re.compile(r"(?i)(model_)?length|max_(output_)?tokens|model_context_window_exceeded")
_FILTERED = re.compile(r"(?i)content_filter|refusal|safety|recitation|prohibited_content")
_ABANDONED = ("error", "abort", "insufficient_system_resource")
#: OpenAI's error for a reply that reasoning has used up.
_UNFINISHED = "Could not finish the message because max_tokens"


@dataclass(frozen=True)
class Reply:
    """A completion, with what the response showed of how it came about."""

    completion: Completion
    #: The server stopped at the token limit, even if the request's stops end the text earlier.
    at_limit: bool
    has_reasoning: bool = False
    #: Its reasoning has a closing tag only, so the chat template wrote the opening one.
    is_untagged: bool = False
    #: The server counted the prompt's tokens.
    is_counted: bool = False
    #: It has more tokens than its text could, as where a server neither shows nor counts reasoning.
    hides_tokens: bool = False
    is_of_ollama: bool = False


Outcome = Reply | Likelihood | Error


def read(call: Call, response: Response | NoResponse, server: Connection) -> tuple[Outcome, Tokens]:
    """Return the outcome and the tokens that it used, which are the worst case if unknown."""
    if isinstance(response, NoResponse):
        error = TransientError(server.shown(response.reason), timed_out=response.timed_out)
        return error, call.most if response.delivered else Tokens()
    try:
        reply = json.loads(response.content)
    except (ValueError, RecursionError):
        reply = response.content.decode(errors="replace")
    if isinstance(reply, list) and len(reply) == 1:  # as Gemini wraps an error
        [reply] = reply
    if response.status >= 300 or (isinstance(reply, dict) and reply.get("error")):
        if _UNFINISHED not in error_words(reply):
            return classify(call, response, reply, server), Tokens()
        reply = {"choices": [{"message": {"reasoning": "hidden"}, "finish_reason": "length"}]}
    try:
        return _answer(call, reply, server)
    except (LookupError, TypeError, AttributeError, ValueError):
        shown = server.shown(reply if isinstance(reply, str) else json.dumps(reply))[:120]
        return TransientError(f"a reply that is no completion: {shown}"), call.most


def _answer(call: Call, reply: dict[str, Any], server: Connection) -> tuple[Outcome, Tokens]:
    choice = (reply["choices"] or [{}])[0]
    usage = reply.get("usage") or {}
    finish = str(choice.get("finish_reason"))
    if finish in _ABANDONED:
        return TransientError("the server gave up on the reply"), call.most
    at_limit = _AT_LIMIT.fullmatch(finish) is not None
    message = choice.get("message") or {}
    is_refused = message.get("refusal") or _FILTERED.match(finish)
    text, thought = _parts(message) if message else (choice.get("text"), "")
    if not isinstance(text, str | None):
        raise TypeError
    text = text and text.encode(errors="replace").decode()  # a server may cut a character in two
    used, reasoning_tokens = billed(call, usage, thought + (text or ""), at_limit)
    # Not every server says so when reasoning has taken all the tokens.
    at_limit |= used.completion >= call.most.completion and not (text or "").strip()
    if not (message or "text" in choice or at_limit or is_refused):
        raise KeyError("text")
    hides_tokens = used.completion > len((text or "").encode()) + _OVERSHOOT
    if isinstance(call.item, Passage):
        return likelihood(call.item, call.body["prompt"], choice, usage, used.prompt), used
    is_past_limit = used.completion - reasoning_tokens > call.most.completion + _OVERSHOOT
    if is_past_limit and not (thought or call.is_probe):
        problem = f"{server.address} ignores the token limit, so no budget can hold."
        return Rejection(LIMITS[0], ConfigError(f"{problem} Use another server.")), used
    if is_refused:
        return Failure("the model refused, or its reply was filtered", *used), used

    has_reasoning = bool(thought or reasoning_tokens)
    is_untagged = False
    is_used_up = False
    if "messages" in call.body:
        answer, is_inline = split_reply(text or "")
        is_untagged = is_inline and not opens_with_reasoning(text or "")
        has_reasoning |= is_inline
        is_used_up = (has_reasoning or at_limit) and not answer.strip()
        text = answer if text else text
    if is_used_up:
        completion = Completion("", "length", *used, used_up=True, dropped=call.dropped)
    elif text is None:
        return Failure("the reply has no content", *used), used
    else:
        text, has_ended = _ended(call, call.item, server.without_key(text))
        is_cut = at_limit and not has_ended
        completion = Completion(text, "length" if is_cut else "stop", *used, dropped=call.dropped)
    is_counted = bool(usage.get("prompt_tokens"))
    is_of_ollama = reply.get("system_fingerprint") == "fp_ollama"
    signs = has_reasoning, is_untagged, is_counted, hides_tokens, is_of_ollama
    return Reply(completion, at_limit, *signs), used


def _parts(message: dict[str, Any]) -> tuple[Any, str]:
    """Return a message's content, and any reasoning that the server has set apart from it."""
    content = message.get("content")
    names = ("reasoning_content", "reasoning", "thinking", "reasoning_details")
    thought = next(filter(None, map(message.get, names)), "")
    if isinstance(content, list):
        thought = thought or [part for part in content if part["type"] in names]
        content = "".join(part["text"] for part in content if part["type"] == "text")
    return content, str(thought or "").strip()


def _ended(call: Call, request: Request, text: str) -> tuple[str, bool]:
    """Return the text up to where the format or the request ends it, and whether either does."""
    text = text.removeprefix(call.lead)
    format_end = Request(stop=call.ends).end(text)
    text = text[:format_end]
    if BREAK not in request.prompt + (request.suffix or ""):
        text = text.replace(BREAK, "")
    end = request.end(text)
    return text[:end], format_end is not None or end is not None
