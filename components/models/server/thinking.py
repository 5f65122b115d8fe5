"""Room to think, for a served model that turns out to need it.

No API says whether a model reasons. So a reply that the limit cut while the model reasoned is asked
for again with more room, and from then on every call has that room.
"""

import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace

from codelantern.components.models.backend import REASONING_ROOM, Completion, Failure, Request
from codelantern.components.models.server.attempts import Sender
from codelantern.components.models.server.responses import Reply
from codelantern.errors import Stopped

#: So easy that a model that reasons gets to its closing tag.
EASY_QUESTION = Request(prompt="What is 1 + 1? Reply with the number alone.", max_tokens=1024)


@dataclass
class Thinking:
    """What is known so far of how a model reasons. Threads share it."""

    sender: Sender
    #: `model.thinking`.
    is_wanted: bool | None
    #: Tokens that are added to each call's limit.
    room: int
    #: Whether the chat template opens the reasoning, so that a reply that is cut off has no tag at
    #: all and looks like an answer. None until a reply shows it.
    is_opened: bool | None
    _asking: threading.Lock = field(default_factory=threading.Lock)

    def observe(self, reply: Reply) -> None:
        """Learn from a reply whether the template opens the reasoning."""
        if reply.is_untagged:
            self.is_opened = True
        elif self.is_opened is None and (reply.has_reasoning or not reply.at_limit):
            self.is_opened = False

    def is_unclear(self, reply: Reply) -> bool:
        """Return whether it is not yet known if this is an answer, or unfinished reasoning."""
        return self.is_opened is None and reply.at_limit and not reply.completion.used_up

    def settle(
        self, request: Request, reply: Reply, room: int, halt: threading.Event
    ) -> Completion | Failure:
        """Return the final answer, given the reply to a call that had this much room."""
        extra = self._find_out(halt) if self.is_unclear(reply) else []
        reply = self._reread(reply)
        thinks = reply.has_reasoning or reply.hides_tokens
        needs_room = reply.completion.used_up or (
            thinks and reply.completion.finish_reason == "length"
        )
        if needs_room and not room and self.sender.dialect.route == "chat":
            if thinks:
                self.room = REASONING_ROOM
            again = self.sender.send(request, REASONING_ROOM, halt)
            extra.append(reply.completion)
            if not isinstance(again, Reply):
                assert isinstance(again, Failure)
                return also_billed(again, extra)
            self.observe(again)
            reply = self._reread(again)
        completion = reply.completion
        if self.is_wanted is False and reply.has_reasoning:
            completion = replace(completion, dropped=(*completion.dropped, "thinking=false"))
        return also_billed(completion, extra)

    def _reread(self, reply: Reply) -> Reply:
        """Return the reply as unfinished reasoning, if it never closed what the template opened."""
        if not self.is_opened or reply.has_reasoning or not reply.at_limit:
            return reply
        completion = replace(reply.completion, text="", finish_reason="length", used_up=True)
        return replace(reply, completion=completion, has_reasoning=True)

    def _find_out(self, halt: threading.Event) -> list[Completion]:
        """Ask an easy question, unless another thread has. Return the completions that it took."""
        with self._asking:
            if self.is_opened is not None:
                return []
            reply = None
            with suppress(Stopped):  # as at the budget, where the reply at hand is still kept
                reply = self.sender.send(EASY_QUESTION, 0, halt, is_probe=True)
            self.is_opened = bool(
                self.is_opened or (isinstance(reply, Reply) and reply.is_untagged)
            )
            return [reply.completion] if isinstance(reply, Reply) else []


def also_billed(result: Completion | Failure, extra: list[Completion]) -> Completion | Failure:
    """Return the result with the tokens of further calls that it took."""
    read = sum(completion.prompt_tokens for completion in extra)
    written = sum(completion.completion_tokens for completion in extra)
    if isinstance(result, Completion):
        earlier_read, earlier_written = result.discarded
        return replace(result, discarded=(earlier_read + read, earlier_written + written))
    return replace(
        result,
        prompt_tokens=result.prompt_tokens + read,
        completion_tokens=result.completion_tokens + written,
    )
