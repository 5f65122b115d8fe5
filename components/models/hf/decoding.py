"""Decoding in batches. Each row gets the answer that it would get alone, and leaves when done.

In float32 that holds exactly. A choice so close that a batch's rounding could turn it is made again
from a plain pass over that sequence alone, with the same random draw.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

import torch

from codelantern.components.models.backend import Completion, Failure, Request
from codelantern.components.models.hf.batches import Batch, Batcher, Start
from codelantern.components.models.hf.choosing import (
    Choice,
    Floats,
    greedy,
    sample,
    waiting_times,
)
from codelantern.components.models.hf.infilling import decode, encode
from codelantern.components.models.hf.kernels import computing
from codelantern.components.models.hf.prompting import Prompter
from codelantern.components.models.hf.thinking import Thought
from codelantern.store.files import digest

OUT_OF_MEMORY = Failure("out of memory; lower model.batch_size")
NOT_A_NUMBER = Failure("the model's output is not a number; try model.dtype=float32")
_SEEDING = ("prompt", "suffix", "messages", "max_tokens", "temperature", "stop", "sample")
#: The text so far is settled after this many tokens, of which the last few stay as context.
_WINDOW = 24
_OVERLAP = 4


class Row:
    """The state of one request while it is decoded."""

    def __init__(self, request: Request, prompter: Prompter, ends: set[int]) -> None:
        self.request = request
        self.prompt = prompter.prompt(request)
        self.tokens: list[int] = []
        self.answer: Completion | Failure | None = None
        self._prompter = prompter
        self._ends = ends
        self._owed = self.prompt.owed
        #: The text of the tokens before `_window`.
        self._settled = ""
        self._window = 0
        self._generator = seeded(request) if request.temperature else None
        self._thought = None
        if self.prompt.may_think:
            self._thought = Thought(prompter.tokenizer, self.prompt.in_thought)

    @property
    def start(self) -> Start:
        """The prompt and draft with which the row enters a batch."""
        prompt = self.prompt
        draft = self.request.draft
        ids = encode(self._prompter.tokenizer, prompt.repeated + draft) if draft else []
        return Start(prompt.ids, ids[: prompt.limit - 1], prompt.limit)

    def choose(self, logits: Floats, batcher: Batcher) -> int:
        """Return the next token, greedy or sampled, among those that are allowed."""
        allowed = self._prompter.healer.allowed(self._owed).numpy() if self._owed else None

        def candidates(logits: Floats) -> Floats:
            if allowed is not None:
                return logits.take(allowed)
            if self.prompt.banned:
                logits = logits.copy()
                logits[list(self.prompt.banned)] = -math.inf
            return logits

        request = self.request
        rule: Callable[..., Choice] = greedy
        if self._generator:
            times = waiting_times(len(logits if allowed is None else allowed), self._generator)
            rule = partial(
                sample, times=times, temperature=request.temperature, top_p=request.top_p
            )
        choice = rule(candidates(logits), margin=batcher.margin)
        if batcher.margin and not choice.is_safe:
            exact = batcher.recompute(self.prompt.ids + self.tokens, torch.from_numpy(logits))
            choice = rule(candidates(exact.numpy()), margin=0.0)
        return choice.position if allowed is None else int(allowed[choice.position])

    def take(self, token: int) -> None:
        """Append a token, and set `answer` if the text ends with it."""
        request = self.request
        prompt = self.prompt
        self.tokens.append(token)
        if self._owed:
            self._owed = self._owed[len(self._prompter.healer.piece(token)) :]
        ended = token in self._ends
        full = len(self.tokens) >= prompt.limit
        thought = self._thought
        if thought:
            thought.follow(self.tokens)
            # Only reasoning may use the room that it was given.
            full |= not thought.is_open and len(self.tokens) - thought.length >= request.max_tokens
        if not (ended or full or ((request.stop or request.until) and self._seems_to_stop())):
            return
        tokens = self.tokens[:-1] if ended else self.tokens
        text = thought.answer(tokens) if thought else decode(self._prompter.tokenizer, tokens)
        text = text[len(prompt.repeated) :]
        # The rest of a character may be yet to come.
        end = request.end(text if ended or full else text.rstrip("\ufffd"))
        if ended or full or end is not None:
            reason: Any = "stop" if ended or end is not None else "length"
            has_thought = thought is not None and (thought.is_open or thought.length > 0)
            used_up = has_thought and reason == "length" and not text.strip()
            self.answer = Completion(
                text[:end], reason, len(prompt.ids), len(self.tokens), prompt.truncated, used_up
            )

    def _seems_to_stop(self) -> bool:
        """Look for a stop in the text so far, of which only the last tokens are decoded anew."""
        if self._thought:
            return not self._thought.is_open
        tokenizer = self._prompter.tokenizer
        text = self._settled + decode(tokenizer, self.tokens[self._window :])
        if len(self.tokens) - self._window >= _WINDOW:
            tail = decode(tokenizer, self.tokens[-_OVERLAP:])
            if text.endswith(tail) and "\ufffd" not in tail:
                self._settled = text.removesuffix(tail)
                self._window = len(self.tokens) - _OVERLAP
        return self.request.end(text[len(self.prompt.repeated) :].rstrip("\ufffd")) is not None


def seeded(request: Request) -> torch.Generator:
    """Return the source of a request's random draws, which depends on the request alone."""
    seed = digest({name: setting for name, setting in asdict(request).items() if name in _SEEDING})
    return torch.Generator().manual_seed(int(seed[:15], 16))


def end_tokens(model: Any, prompter: Prompter) -> set[int]:
    """Return the ids of the tokens that end an answer."""
    configured = model.generation_config.eos_token_id
    tokenizer = prompter.tokenizer
    stops = prompter.form.stop if prompter.form else ()
    named = [
        token for token in tokenizer.convert_tokens_to_ids(stops) if token != tokenizer.unk_token_id
    ]
    configured = configured if isinstance(configured, list) else [configured]
    return {tokenizer.eos_token_id, *configured, *prompter.sentinels, *named}


def generate(
    requests: Sequence[Request], prompter: Prompter, batcher: Batcher, ends: set[int]
) -> Iterator[tuple[int, Completion | Failure]]:
    """Yield each answer with its index as it ends. Rows that run out of memory give failures."""
    rows = [Row(request, prompter, ends) for request in requests]
    for batch in batcher.batches([row.start for row in rows]):
        while batch:
            ended = list[int]()
            try:
                with computing():
                    _step(rows, batch, batcher, ended)
            except torch.OutOfMemoryError:
                ended += batch.abandon()
            for index in ended:
                yield index, rows[index].answer or OUT_OF_MEMORY


def _step(rows: list[Row], batch: Batch, batcher: Batcher, ended: list[int]) -> None:
    """Give each row a token, and more while they are its draft's. Add those that end to `ended`."""
    for index, logits, draft in batch.step():
        row = rows[index]
        before = len(row.tokens)
        for of_token, drafted in zip(logits.numpy(), [*draft, None], strict=True):
            if math.isfinite(of_token.max()):
                row.take(row.choose(of_token, batcher))
            else:
                row.answer = NOT_A_NUMBER
            if row.answer or row.tokens[-1] != drafted:
                break
        if row.answer:
            batch.remove(index)
            ended.append(index)
        else:
            batch.advance(index, row.tokens[before:])
