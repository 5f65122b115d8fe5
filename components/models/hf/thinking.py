"""Local reasoning models: the switch, the room to think, and where the answer begins."""

from dataclasses import dataclass
from typing import Any

from codelantern.components.models.backend import REASONING_ROOM
from codelantern.components.models.hf.chat import render_chat
from codelantern.components.models.hf.infilling import decode
from codelantern.components.models.replies.reasoning import (
    CLOSING_TAG,
    OPENING_TAG,
    opens_with_reasoning,
)

#: No tag takes more tokens than this, with the blanks before it.
_TAG_TOKENS = 32


@dataclass(frozen=True)
class Thinking:
    """How a chat model is let think."""

    #: On, off, or as its template has it.
    switch: bool | None = None
    #: Tokens for reasoning, beside those of the answer. 0 for a model that does not think.
    room: int = 0

    @classmethod
    def of(cls, tokenizer: Any, switch: bool | None, tokens: int) -> "Thinking":
        """Return the settings, with room by default if the template or vocabulary has the tags."""
        words = " ".join([str(tokenizer.chat_template), *tokenizer.get_added_vocab()])
        can_think = switch or CLOSING_TAG.search(words) or OPENING_TAG.search(words)
        return cls(switch, tokens or (REASONING_ROOM if can_think else 0))

    def render(self, tokenizer: Any, messages: list[dict[str, str]]) -> tuple[str, bool]:
        """Return the text of a chat, and whether it ends inside a thought."""
        # Qwen, SmolLM3, GLM and Gemma use the first name, and DeepSeek and Granite the second.
        names = () if self.switch is None else ("enable_thinking", "thinking")
        switches = dict.fromkeys(names, self.switch)
        text = render_chat(tokenizer, messages, add_generation_prompt=True, **switches)
        end = len(text.rstrip())
        opening = next((tag[0] for tag in OPENING_TAG.finditer(text) if tag.end() == end), "")
        if opening and self.switch is False:  # a template with no switch, such as DeepSeek-R1's
            closing = CLOSING_TAG.search(str(tokenizer.chat_template))
            tag = closing[0] if closing else f"{opening[0]}/{opening[1:]}"
            return f"{text}\n{tag}\n\n", False
        return text, bool(opening)


class Thought:
    """Follows a reply token by token, to tell its reasoning from its answer."""

    def __init__(self, tokenizer: Any, is_open: bool) -> None:
        self._tokenizer = tokenizer
        #: The last token was part of the reasoning.
        self.is_open = is_open
        #: How many tokens the reasoning took, once it is over.
        self.length = 0
        #: The start of the answer, if the token that ended the closing tag had more.
        self._lead = ""

    def follow(self, tokens: list[int]) -> None:
        """Take note of the last of these tokens."""
        if self.is_open:
            recent = decode(self._tokenizer, tokens[-_TAG_TOKENS:])
            if closing := CLOSING_TAG.search(recent):
                self.is_open = False
                self.length = len(tokens)
                self._lead = recent[closing.end() :]
        elif self.length:
            # The line ends that follow the closing tag do not count against the answer's limit.
            if self.length == len(tokens) - 1 and self._is_line_end(tokens[-1]):
                self.length += 1
        elif len(tokens) <= _TAG_TOKENS:
            self.is_open = opens_with_reasoning(decode(self._tokenizer, tokens))

    def answer(self, tokens: list[int]) -> str:
        """Return the text that follows the reasoning."""
        if self.is_open:
            return ""
        text = self._lead + decode(self._tokenizer, tokens[self.length :])
        return text.lstrip("\r\n") if self.length else text

    def _is_line_end(self, token: int) -> bool:
        return not (self._lead + decode(self._tokenizer, [token])).strip("\r\n")
