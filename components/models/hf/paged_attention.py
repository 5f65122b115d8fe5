"""Attention over keys and values that lie in pages, where any sequences may share them.

Each token has a slot, and a sequence is the list of its tokens' slots. A long run of new tokens
gets a call of torch's attention kernel. All the short runs of a pass, as in decoding, get one
computation together, which reads the pages in place: nothing is copied, and no row is padded to
another's length. Which sequence has which slots is decided in `prefix_tree`.
"""

import math
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from torch.nn.functional import embedding_bag, scaled_dot_product_attention

#: Slots in a page.
PAGE = 64
#: A run of at most this many tokens is short.
_SHORT = 12
#: Queries in one call of the attention kernel. On a GPU a call costs more than what it skips.
_CPU_BLOCK = 64
_GPU_BLOCK = 1024
_NAME = "codelantern_pages"

Slots = NDArray[np.int64]


class Run(NamedTuple):
    """Tokens to compute, which end a sequence."""

    #: The slots of the whole sequence.
    path: Slots
    tokens: Sequence[int]

    @property
    def past(self) -> int:
        """How many tokens come before the new ones."""
        return len(self.path) - len(self.tokens)


class Memory:
    """The keys, values and last hidden states of the tokens that a model has computed."""

    def __init__(self, model: Any, pages: int) -> None:
        """It starts with room for this many pages, and grows."""
        self._model = model
        self._pages = pages
        self._stores: dict[tuple[str, int], torch.Tensor] = {}

    def compute(self, runs: list[Run], pages: int) -> None:
        """Pass the runs through the model as one flat row. `pages` is how many are in use."""
        if pages > self._pages:
            self._pages = 2 * pages
        model = self._model
        runs = sorted(runs, key=lambda run: len(run.tokens) > _SHORT)
        attention = _Attention(self, runs)
        tokens = [token for run in runs for token in run.tokens]
        positions = [position for run in runs for position in range(run.past, len(run.path))]
        config = model.config.get_text_config(decoder=True)
        usual = config._attn_implementation
        mark = _current.set(attention)
        config._attn_implementation = _NAME
        try:
            states = model.base_model(
                input_ids=torch.tensor([tokens], device=model.device),
                position_ids=torch.tensor([positions], device=model.device),
                use_cache=False,
            ).last_hidden_state[0]
        finally:
            config._attn_implementation = usual
            _current.reset(mark)
        if attention.layers != config.num_hidden_layers:
            raise NotImplementedError("Some of its layers mix tokens in a way of their own.")
        hidden = self.store("hidden", 0, states, PAGE, states.shape[1]).flatten(0, 1)
        hidden[torch.from_numpy(attention.slots)] = states

    def hidden(self, slots: Slots) -> torch.Tensor:
        """Return the last hidden states of computed tokens."""
        return self._stores["hidden", 0].flatten(0, 1)[torch.from_numpy(slots)]

    def store(self, name: str, layer: int, like: torch.Tensor, *page: int) -> torch.Tensor:
        """Return a tensor with a row for each page, on the device and of the type of `like`."""
        old = self._stores.get((name, layer))
        if old is not None and len(old) == self._pages:
            return old
        new = like.new_empty(self._pages, *page)
        if old is not None:
            new[: len(old)] = old
        self._stores[name, layer] = new
        return new


class _Attention:
    """The attention of one pass. The layers call it in turn."""

    def __init__(self, memory: Memory, runs: list[Run]) -> None:
        """The short runs come first."""
        self.layers = 0
        self.slots = np.concatenate([run.path[run.past :] for run in runs])
        self._memory = memory
        self._runs = runs
        self._plans: dict[Any, tuple[_Places, list[_Short | _Long]]] = {}

    def __call__(self, query: Any, key: Any, value: Any, scale: float) -> torch.Tensor:
        """Attend. Each tensor is (tokens, heads, width), and query heads may share a key head."""
        _, heads, width = key.shape
        # Layers may differ in shape, and lie on several devices.
        kind = (query.device, query.shape, heads)
        if kind not in self._plans:
            self._plans[kind] = _Places.of(self.slots, query), list(self._parts(query, heads))
        new, parts = self._plans[kind]
        # Scores come out in the type of the stored keys, and 16 bits are too few for them.
        exact = key.float()
        keys = self._memory.store("keys", self.layers, exact, heads, width, PAGE)
        values = self._memory.store("values", self.layers, value, heads, PAGE, value.shape[2])
        keys[new.pages, :, :, new.offsets] = exact
        values[new.pages, :, new.offsets] = value
        self.layers += 1
        outputs = [
            part.attend(query[part.rows], keys, values, scale)
            if isinstance(part, _Short)
            else part.attend(query, key, value, keys, values, scale)
            for part in parts
        ]
        return torch.cat(outputs) if len(outputs) > 1 else outputs[0]

    def _parts(self, query: torch.Tensor, key_heads: int) -> Iterator["_Short | _Long"]:
        short = [run for run in self._runs if len(run.tokens) <= _SHORT]
        if short:
            yield _Short(short, query, key_heads)
        start = sum(len(run.tokens) for run in short)
        for run in self._runs[len(short) :]:
            yield _Long(run, start, query)
            start += len(run.tokens)


class _Places(NamedTuple):
    pages: torch.Tensor
    offsets: torch.Tensor

    @classmethod
    def of(cls, slots: Slots, like: torch.Tensor) -> "_Places":
        return cls(*(torch.from_numpy(part).to(like.device) for part in np.divmod(slots, PAGE)))


class _Short:
    """Attention for many queries with a sequence each, as weighted sums of rows of the pages.

    A visit is one query's look at one page. A page holds its keys transposed, so that the scores of
    a visit are a sum of rows too, with the query as the weights.
    """

    def __init__(self, runs: list[Run], query: torch.Tensor, key_heads: int) -> None:
        paths = [run.path[: end + 1] for run in runs for end in range(run.past, len(run.path))]
        self.rows = slice(len(paths))
        owners = np.repeat(np.arange(len(paths)), [len(path) for path in paths])
        pages, offsets = np.divmod(np.concatenate(paths), PAGE)
        starts = (np.diff(pages, prepend=-1) != 0) | (np.diff(owners, prepend=-1) != 0)
        seen = np.zeros((starts.sum(), PAGE), bool)
        seen[starts.cumsum() - 1, offsets] = True
        # A slot that is not seen may hold anything, even NaN, so one that is seen stands in for it.
        safe = np.where(seen, np.arange(PAGE), offsets[starts, None])

        def tensor(array: NDArray[Any]) -> torch.Tensor:
            return torch.from_numpy(array).to(query.device)

        _, heads, width = query.shape
        key_head = np.arange(heads) // (heads // key_heads)
        blocks = tensor((pages[starts, None] * key_heads + key_head).astype(np.int32))[..., None]
        columns = tensor(np.arange(width, dtype=np.int32))
        self._key_rows = (blocks * width + columns).flatten(0, 1)
        self._value_rows = (blocks * PAGE + tensor(safe.astype(np.int32))[:, None]).flatten(0, 1)
        self._unseen = tensor(~seen[:, None])
        self._owners = tensor(owners[starts])
        self._visits = tensor(np.arange(len(seen)))
        self._first_visits = tensor(np.searchsorted(owners[starts], np.arange(len(paths))))

    def attend(self, query: Any, keys: Any, values: Any, scale: float) -> torch.Tensor:
        """Return the output for each query, as (queries, heads, width)."""
        heads = query.shape[1]
        asking = (query.float() * (scale * math.log2(math.e))).index_select(0, self._owners)
        scores = _weighted_sums(keys, self._key_rows, asking).view(-1, heads, PAGE)
        scores.masked_fill_(self._unseen, -torch.inf)
        highest = self._by_query(scores.amax(2), "max").index_select(0, self._owners)
        weights = scores.sub_(highest[..., None]).exp2_()
        weights /= self._by_query(weights.sum(2), "sum").index_select(0, self._owners)[..., None]
        mixed = _weighted_sums(values, self._value_rows, weights.to(values.dtype))
        return self._by_query(mixed.view(len(scores), -1), "sum").view(len(query), heads, -1)

    def _by_query(self, of_visits: torch.Tensor, mode: str) -> torch.Tensor:
        return embedding_bag(self._visits, of_visits, self._first_visits, mode=mode)


def _weighted_sums(pages: torch.Tensor, rows: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    table = pages.view(-1, pages.shape[-1])
    return embedding_bag(rows, table, mode="sum", per_sample_weights=weights.reshape(rows.shape))


class _Long:
    """Causal attention for one run, in blocks that each read no further than their own end."""

    def __init__(self, run: Run, start: int, query: torch.Tensor) -> None:
        count = len(run.tokens)
        self._rows = slice(start, start + count)
        self._past = _Places.of(run.path[: run.past], query)
        self._block = _CPU_BLOCK if query.device.type == "cpu" else _GPU_BLOCK
        self._masks = []
        for first in range(run.past, len(run.path), self._block):
            end = min(first + self._block, len(run.path))
            self._masks.append(query.new_full((end - first, end), -torch.inf).triu_(first + 1))

    def attend(
        self, query: Any, key: Any, value: Any, keys: Any, values: Any, scale: float
    ) -> torch.Tensor:
        """Return the output for the run's part of a pass, as (queries, heads, width)."""
        key = key[self._rows]
        value = value[self._rows]
        pages, offsets = self._past
        if len(pages):
            key = torch.cat([keys[pages, :, :, offsets].to(key.dtype), key])
            value = torch.cat([values[pages, :, offsets], value])
        asking = query[self._rows].unflatten(1, (key.shape[1], -1)).permute(1, 2, 0, 3)
        key, value = (
            states.transpose(0, 1)[:, None].expand(-1, asking.shape[1], -1, -1)
            for states in (key, value)
        )
        outputs = [
            scaled_dot_product_attention(
                block, key[:, :, : mask.shape[1]], value[:, :, : mask.shape[1]], mask, scale=scale
            ).permute(2, 0, 1, 3)
            for block, mask in zip(asking.split(self._block, 2), self._masks, strict=True)
        ]
        return torch.cat(outputs).flatten(1, 2)


_current: ContextVar[_Attention] = ContextVar(_NAME)


def _attend(module: Any, query: Any, key: Any, value: Any, *_: Any, **options: Any) -> Any:
    if options.get("softcap") or options.get("s_aux") is not None:
        raise NotImplementedError("Its attention caps the scores, or has sinks.")
    scale = options.get("scaling") or query.shape[-1] ** -0.5
    query, key, value = (states[0].transpose(0, 1) for states in (query, key, value))
    return _current.get()(query, key, value, scale)[None], None


transformers.AttentionInterface.register(_NAME, _attend)
