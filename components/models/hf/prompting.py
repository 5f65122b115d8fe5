"""From a request to the token ids that a local model is given."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from codelantern.components.models.backend import Request
from codelantern.components.models.formats import Format
from codelantern.components.models.hf.infilling import decode, encode, infill_prompt
from codelantern.components.models.hf.thinking import Thinking
from codelantern.components.models.hf.token_healing import Healer
from codelantern.errors import ConfigError

_TAIL = 256


@dataclass(frozen=True)
class Prompt:
    """A request as token ids, with the constraints on what may follow."""

    ids: list[int]
    truncated: bool
    #: How many tokens may follow.
    limit: int
    #: The token that healing took off the end, as a piece and as text.
    owed: str = ""
    repeated: str = ""
    #: Tokens that must not be chosen.
    banned: tuple[int, ...] = ()
    #: The reply may start with reasoning, for which `limit` has room.
    may_think: bool = False
    #: The chat template has opened the reasoning.
    in_thought: bool = False


class Prompter:
    """Encodes requests for one model: chat template, infilling, token healing and truncation."""

    def __init__(
        self, tokenizer: Any, form: Format | None, context: int, thinking: Thinking | None = None
    ) -> None:
        self.tokenizer = tokenizer
        self.form = form
        self.context = context
        self._thinking = thinking or Thinking()
        self._bos = [token for token in tokenizer.encode("") if token == tokenizer.bos_token_id]
        self.sentinels = tuple(
            tokenizer.convert_tokens_to_ids(list(form.sentinels if form else ()))
        )

    @cached_property
    def healer(self) -> Healer:
        return Healer(self.tokenizer)

    @cached_property
    def file_start(self) -> list[int]:
        """The ids that came before a file's first token in training. Never empty."""
        if self.form and self.form.exact_cuts and self.form.prefix:  # it saw only gaps' prompts
            ids, _ = infill_prompt(self.tokenizer, "", "", self.context, self.form)
            return ids[: ids.index(self.sentinels[0]) + 1]
        return self._bos or [self.tokenizer.eos_token_id]

    def prompt(self, request: Request) -> Prompt:
        """Return the request's prompt, cut to leave room for the answer."""
        room = self.context - min(request.max_tokens, self.context // 2)
        exact = self.form is not None and self.form.exact_cuts
        heals = request.heal and not request.messages and not (exact and request.suffix is not None)
        owed, repeated = self._last_token(request.prompt) if heals else ("", "")
        text = request.prompt.removesuffix(repeated)
        banned = tuple[int, ...]()
        in_thought = False
        if request.suffix is not None:
            if self.form is None:
                raise ConfigError(
                    f"model.name={self.tokenizer.name_or_path} cannot fill in the middle: its "
                    "tokenizer has no known sentinels. Choose its format with infill=NAME."
                )
            ids, cut = infill_prompt(self.tokenizer, text, request.suffix, room, self.form)
        elif heals:
            ids, cut = self._file_so_far(text, room)
            banned = self.sentinels if exact else ()
        else:
            whole, in_thought = (
                self._chat(request) if request.messages else (self._plain(text), False)
            )
            ids = whole[-room:]
            cut = len(whole) > room
        to_think = self._thinking.room if request.messages else 0
        limit = min(request.max_tokens + bool(owed) + to_think, self.context - len(ids))
        return Prompt(ids, cut, limit, owed, repeated, banned, to_think > 0, in_thought)

    def _last_token(self, text: str) -> tuple[str, str]:
        """Return the last token as a piece and as text, or two empty strings if it cannot heal."""
        # Of a run of blanks, only the last one joins the word that follows.
        tail = text[-1:] if text.endswith((" ", "\t")) else text[-_TAIL:]
        last = encode(self.tokenizer, tail)[-1:]
        piece = self.healer.piece(last[0]) if last else ""
        # Part of a character has no text of its own, and fails this test.
        if piece and text.endswith(repeated := decode(self.tokenizer, last)):
            return piece, repeated
        return "", ""

    def _file_so_far(self, text: str, room: int) -> tuple[list[int], bool]:
        """Encode a file's start, cut in large steps so that nearby gaps still share a prefix."""
        ids = encode(self.tokenizer, text, starts=True)
        step = max(1, room // 4)
        excess = max(0, len(self.file_start) + len(ids) - room)
        return self.file_start + ids[-(-excess // step) * step :], excess > 0

    def _plain(self, text: str) -> list[int]:
        return self._bos + encode(self.tokenizer, text, starts=True) or [
            self.tokenizer.eos_token_id
        ]

    def _chat(self, request: Request) -> tuple[list[int], bool]:
        """Return the ids of a chat, and whether it ends inside a thought."""
        tokenizer = self.tokenizer
        if not tokenizer.chat_template:
            raise ConfigError(
                f"model.name={tokenizer.name_or_path} has no chat template. Choose a chat model."
            )
        # A message that spells one of the template's own tokens is encoded apart, as plain text.
        held = {
            f"\ue000{number}\ue001": ids
            for number, (_, content) in enumerate(request.messages)
            if (ids := encode(tokenizer, content)) != self._as_written(content)
            and any(token in content for token in tokenizer.get_added_vocab())
        }
        messages = [
            {
                "role": role,
                "content": mark if (mark := f"\ue000{number}\ue001") in held else content,
            }
            for number, (role, content) in enumerate(request.messages)
        ]
        text, in_thought = self._thinking.render(tokenizer, messages)
        parts = re.split(f"({'|'.join(held)})", text) if held else [text]
        ids = [token for part in parts for token in held.get(part) or self._as_written(part)]
        return ids, in_thought

    def _as_written(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False, verbose=False))
