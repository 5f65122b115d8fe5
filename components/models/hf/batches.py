"""Group sequences into batches: a prefix tree if the model can run on one, else padded rows."""

import inspect
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch

from codelantern.components.models.hf.drafts import as_text, as_tokens, guess
from codelantern.components.models.hf.loading import context_length
from codelantern.components.models.hf.prefix_tree import Branch, Tree
from codelantern.report.console import say

#: Rows join a tree up to this many tokens, and this many rows, for each of `model.batch_size`.
_USUAL_PROMPT = 512
_ROWS = 4
_USUAL_ANSWER = 160
#: Rows join a tree until this many tokens wait, so that the first ones can end early.
_INTAKE = 1536
#: A draft is computed this many tokens ahead. A step gives about this many rows of logits at most.
_LOOKAHEAD = 7
_LOGITS = 256
#: The margin is this many times a logit's usual rounding error, and this many times its largest.
_USUAL_ERRORS = 12
_LARGEST_ERRORS = 4
_LEAST_MARGIN = 4e-4
#: A kind of batch may change the logits this many times as much as the model's own rounding does.
_ROUNDINGS = 3
_log = logging.getLogger("codelantern")


class Start(NamedTuple):
    """A prompt to start a row with."""

    prompt: list[int]
    #: Tokens that may well follow, and how many may follow at most.
    draft: Sequence[int] = ()
    limit: int = 0


class Step(NamedTuple):
    """The logits of a row's next token, and of the token after each of a draft's."""

    row: int
    logits: torch.Tensor
    draft: Sequence[int] = ()


class Batch(Protocol):
    """Rows that go through the model together. After a step, each is advanced or removed."""

    def __len__(self) -> int:
        """Return how many rows have not been removed."""

    def step(self) -> list[Step]:
        """Return the logits of the rows that are under way, on the CPU."""

    def advance(self, row: int, tokens: list[int]) -> None:
        """Add tokens to a row."""

    def remove(self, row: int) -> None:
        """End a row."""

    def abandon(self) -> list[int]:
        """Remove the rows that are under way, after a step that failed, and return them."""


class Batcher:
    """Chooses the fastest kind of batch that gives a model's own logits."""

    def __init__(self, model: Any, size: int) -> None:
        self.model = model
        self._size = size
        config = model.config.get_text_config(decoder=True)
        self.shares = _passes(_in_a_tree, model, "share their work")
        self._pads = _passes(Padded, model, "be padded")
        self._caches = self._pads or _passes(Padded, model, "be cached", together=False)
        if not (self.shares or self._pads):
            cache = "" if self._caches else " with no KV cache"
            say(f"This model runs one prompt at a time{cache}, which is slow.", error=True)
        # The tree knows no limit to how far back a token may look.
        limits = ("sliding_window", "attention_chunk_size", "window_size")
        self._reach = min(getattr(config, name, None) or torch.inf for name in limits)
        self._company = _rope_switch(model)

    def fits_tree(self, length: int) -> bool:
        """Return whether a sequence of this many tokens can be computed in a tree."""
        return self.shares and length <= min(self._reach, self._company)

    @cached_property
    @torch.inference_mode()
    def margin(self) -> float:
        """A bound on how far a batch's rounding moves one logit against another.

        It is measured, since it is a hundred times as large in some models as in others. It is 0
        in 16 bits, where any bound would make most choices close ones.
        """
        if self.model.dtype != torch.float32:
            return 0.0
        vocabulary = self.model.config.get_text_config(decoder=True).vocab_size
        tokens = [(300 + 7 * number) % vocabulary for number in range(48)]
        ends = range(len(tokens) - 8, len(tokens))
        usual = alone(self.model, tokens, len(ends))
        errors = []
        for batch in self.batches([Start(tokens[:end], limit=1) for end in ends]):
            for step in batch.step():
                batch.advance(step.row, [tokens[ends[step.row]]])
            errors += [_error(step.logits[0], usual[step.row]) for step in batch.step()]
        return max(_LEAST_MARGIN, _USUAL_ERRORS * float(np.median(errors)))

    def recompute(self, tokens: list[int], batched: torch.Tensor) -> torch.Tensor:
        """Return a sequence's next logits alone. Widen the margin if the batch's were far off."""
        logits = alone(self.model, tokens)[0]
        self.margin = max(self.margin, _LARGEST_ERRORS * _error(batched, logits))
        return logits

    def batches(self, starts: Sequence[Start]) -> Iterator[Batch]:
        """Yield batches that have a row for each start, numbered as the starts are."""
        shared = dict[int, Start]()
        padded = list[int]()
        for row, start in enumerate(starts):
            length = len(start.prompt) + start.limit
            if self.fits_tree(length):
                shared[row] = start
            elif self._pads and length <= self._company:
                padded.append(row)
            else:
                yield Padded(self.model, {row: start}, cached=self._caches)
        if shared:
            yield Rolling(self.model, shared, self._size)
        padded.sort(key=lambda row: len(starts[row].prompt))
        group = dict[int, Start]()
        for row in padded:
            tokens = (len(group) + 1) * len(starts[row].prompt)
            if group and (len(group) == self._size or tokens > 2 * self._size * _USUAL_PROMPT):
                yield Padded(self.model, group)
                group = {}
            group[row] = starts[row]
        if group:
            yield Padded(self.model, group)


@dataclass
class _Growing:
    #: Its tokens, and then the first of the draft's.
    branch: Branch
    #: Its tokens without the draft, a character for each.
    history: str
    draft: Sequence[int]
    longest: int


class Rolling:
    """Rows in a prefix tree. Waiting rows join as others end (continuous batching).

    A draft is computed in advance, so that a row which picks its tokens needs no further pass.
    """

    def __init__(self, model: Any, starts: dict[int, Start], size: int) -> None:
        self._model = model
        self._size = size
        prompts = sum(len(start.prompt) for start in starts.values())
        answers = min(len(starts), size * _ROWS) * _USUAL_ANSWER
        self._tree = Tree(model, min(prompts, size * _USUAL_PROMPT) + answers)
        # Taken from the end, each shares most with the one before, and comes before its prefixes.
        self._queue = sorted(starts.items(), key=lambda pair: pair[1].prompt)
        self._rows: dict[int, _Growing] = {}
        self._latest = Branch()
        self._has_room = True

    def __len__(self) -> int:
        return len(self._rows) + len(self._queue)

    def step(self) -> list[Step]:
        if self._tree.size > 2 * self._size * _USUAL_PROMPT:
            self._evict()
        if self._queue:
            self._admit()
        lookahead = max(0, min(_LOOKAHEAD, _LOGITS // len(self._rows) - 1))
        slots = [
            growing.branch.path[len(growing.history) - 1 :][: lookahead + 1]
            for growing in self._rows.values()
        ]
        logits = (
            self._tree.logits(np.concatenate(slots)).cpu().split_with_sizes(list(map(len, slots)))
        )
        return [
            Step(row, of_row, growing.draft[: len(of_row) - 1])
            for (row, growing), of_row in zip(self._rows.items(), logits, strict=True)
        ]

    def advance(self, row: int, tokens: list[int]) -> None:
        growing = self._rows[row]
        known = len(growing.history)
        growing.history += as_text(tokens)
        if list(growing.draft[: len(tokens)]) == tokens:
            growing.draft = growing.draft[len(tokens) :]
            if len(growing.history) < len(growing.branch.path):
                return
        else:
            growing.draft = ()
        room = max(0, growing.longest - len(growing.history) - 1)
        growing.draft = growing.draft or guess(growing.history, len(self._rows))[:room]
        growing.branch.path = growing.branch.path[:known]
        self._tree.extend(growing.branch, [*tokens, *growing.draft[:_LOOKAHEAD]])

    def remove(self, row: int) -> None:
        del self._rows[row]
        self._has_room = True

    def abandon(self) -> list[int]:
        rows = list(self._rows)
        self._rows = {}
        self._tree = Tree(self._model)
        self._latest = Branch()
        self._has_room = True
        return rows

    def _free_unused(self) -> None:
        self._tree.keep([self._latest, *(growing.branch for growing in self._rows.values())])

    def _evict(self) -> None:
        """Send the newest rows back to the queue, since long answers have filled the memory."""
        self._tree.compute()  # nothing may wait for a slot that is freed
        self._free_unused()
        while len(self._rows) > 1 and self._tree.size > 1.5 * self._size * _USUAL_PROMPT:
            row, growing = self._rows.popitem()
            tokens = as_tokens(growing.history)
            self._queue.append((row, Start(tokens, growing.draft, growing.longest - len(tokens))))
            self._latest = Branch()
            self._free_unused()

    def _admit(self) -> None:
        if not self._has_room:
            return
        tree = self._tree
        self._free_unused()
        while self._queue and tree.backlog < _INTAKE:
            is_full = len(self._rows) >= self._size * _ROWS
            if self._rows and (is_full or tree.size >= self._size * _USUAL_PROMPT):
                self._has_room = False
                return
            row, (prompt, draft, limit) = self._queue.pop()
            branch = Branch()
            tree.extend(branch, [*prompt, *draft[:_LOOKAHEAD]])
            self._rows[row] = _Growing(branch, as_text(prompt), draft, len(prompt) + limit)
            self._latest = Branch(branch.path)


class Padded:
    """Prompts of similar length side by side, with the model's own attention and cache."""

    def __init__(self, model: Any, starts: dict[int, Start], cached: bool = True) -> None:
        """If not `cached`, each step computes each sequence again."""
        self._model = model
        self._sequences = {row: [*start.prompt] for row, start in starts.items()}
        #: The rows of the cache and the mask.
        self._rows = list(starts)
        self._mask = torch.empty(0)
        self._is_batch = len(starts) > 1
        self._cached = cached
        self._cache: Any = None
        #: At these widths the cache is made anew: padding has filled the context, or RoPE changes.
        self._restarts = (context_length(model.config), _rope_switch(model))
        # Transformers renamed this argument within version 5.
        renamed = "cache" in inspect.signature(model.forward).parameters
        self._cache_name = "cache" if renamed else "past_key_values"

    def __len__(self) -> int:
        return len(self._sequences)

    def step(self) -> list[Step]:
        if not self._cached:
            return [Step(row, alone(self._model, ids)) for row, ids in self._sequences.items()]
        if self._mask.shape[-1] in self._restarts:
            self._cache = None
        ids = self._prompts() if self._cache is None else self._last_tokens()
        output = self._model(
            input_ids=torch.tensor(ids, device=self._model.device),
            # Recurrent models misread a mask that is longer than their input.
            attention_mask=self._mask if self._is_batch else None,
            position_ids=(self._mask.cumsum(1) - 1).clamp(min=0)[:, -len(ids[0]) :],
            use_cache=True,
            logits_to_keep=1,
            **{self._cache_name: self._cache},
        )
        self._cache = output[self._cache_name]
        logits = output.logits[:, -1:].float().cpu()
        return [Step(*pair) for pair in zip(self._rows, logits, strict=True)]

    def advance(self, row: int, tokens: list[int]) -> None:
        self._sequences[row] += tokens

    def remove(self, row: int) -> None:
        del self._sequences[row]

    def abandon(self) -> list[int]:
        rows = list(self._sequences)
        self._sequences = {}
        return rows

    def _prompts(self) -> list[list[int]]:
        self._rows = list(self._sequences)
        prompts = self._sequences.values()
        width = max(map(len, prompts))
        blanks = torch.tensor([[width - len(prompt)] for prompt in prompts])
        self._mask = (torch.arange(width) >= blanks).long().to(self._model.device)
        return [[0] * (width - len(prompt)) + prompt for prompt in prompts]

    def _last_tokens(self) -> list[list[int]]:
        kept = [index for index, row in enumerate(self._rows) if row in self._sequences]
        if len(kept) < len(self._rows):
            self._cache.reorder_cache(torch.tensor(kept, device=self._model.device))
        self._rows = list(self._sequences)
        self._mask = torch.nn.functional.pad(self._mask[kept], (0, 1), value=1)
        return [sequence[-1:] for sequence in self._sequences.values()]


def alone(model: Any, tokens: list[int], last: int = 1) -> torch.Tensor:
    """Return the logits after each of the `last` tokens, on the CPU, from one plain pass.

    Nothing but the tokens decides how they are rounded.
    """
    ids = torch.tensor([tokens], device=model.device)
    keeps = "logits_to_keep" in inspect.signature(model.forward).parameters
    output = model(input_ids=ids, use_cache=False, **({"logits_to_keep": last} if keeps else {}))
    logits: torch.Tensor = output.logits[0, -last:]
    return logits.cpu().float()


def _rope_switch(model: Any) -> float:
    """Return the length past which LongRoPE changes the positions of all that shares a pass."""
    rope = getattr(model.config.get_text_config(decoder=True), "rope_parameters", None) or {}
    is_long = rope.get("rope_type") == "longrope"
    return float(rope.get("original_max_position_embeddings", 0)) if is_long else torch.inf


def _error(logits: torch.Tensor, usual: torch.Tensor) -> float:
    """Return the largest error in a difference between two of the ten likeliest tokens."""
    errors = (logits - usual)[usual.topk(min(10, len(usual))).indices]
    return float(errors.max() - errors.min())


@torch.inference_mode()
def _passes(
    batch_of: Callable[[Any, dict[int, Start]], Batch],
    model: Any,
    ability: str,
    together: bool = True,
) -> bool:
    """Return whether two steps of a small batch give the logits that each row gets alone."""
    rows = [list(range(11, 27)), [11, 12, 13, 4, 5]][: 2 if together else 1]
    usual = torch.cat([alone(model, row) for row in rows])

    def distance(logits: list[torch.Tensor]) -> float:
        return float((torch.cat(logits) - usual).abs().mean() / usual.abs().mean())

    try:
        batch = batch_of(model, {row: Start(ids[:-1]) for row, ids in enumerate(rows)})
        for step in batch.step():
            batch.advance(step.row, rows[step.row][-1:])
        error = distance([step.logits for step in sorted(batch.step(), key=lambda step: step.row)])
        is_close = error <= (1e-3 if model.dtype == torch.float32 else 0.1)
        if not (is_close or error <= _ROUNDINGS * distance(_rounded_otherwise(model, rows))):
            raise NotImplementedError(f"The logits differ by {error:.2g}.")
    except Exception as reason:  # any architecture may turn up here
        _log.info("This model's prompts cannot %s: %s", ability, reason)
        return False
    return True


def _rounded_otherwise(model: Any, rows: list[list[int]]) -> list[torch.Tensor]:
    """Return each row's next logits, with the last bit of its embeddings changed."""
    factor = 1 + torch.finfo(model.dtype).eps
    with model.get_input_embeddings().register_forward_hook(lambda *call: call[-1] * factor):
        return [alone(model, row) for row in rows]


def _in_a_tree(model: Any, starts: dict[int, Start]) -> Batch:
    # Rounding in 16 bits could hide a cap on the logits, so the output layer is tested exactly.
    given = {"input_ids": torch.tensor([starts[1].prompt], device=model.device), "use_cache": False}
    direct = model.get_output_embeddings()(model.base_model(**given).last_hidden_state)
    if not torch.equal(direct.float().cpu(), model(**given).logits.float().cpu()):
        raise NotImplementedError("It changes the logits after its output layer.")
    return Rolling(model, starts, len(starts))
