"""A transformer's hidden states for code without its comments, pooled from subwords to tokens."""

import inspect
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import Any

import torch
from torch import Tensor

from codelantern.components.code.trees import Span
from codelantern.components.data.snippet import Snippet
from codelantern.components.models.hf.kernels import speed_up
from codelantern.components.models.hf.loading import context_length
from codelantern.components.probe.encoder import Rows
from codelantern.errors import ConfigError

#: Subwords in a batch, padding included. A CPU gains nothing from more, and pays for the padding.
_BATCH_SUBWORDS = {"cpu": 512, "cuda": 16_384}
_BLANK = re.compile(r"(?:[ \t\f]|\\\n)*")


class _StopForward(Exception):
    """Ends a forward pass early."""


class HiddenStates:
    """Runs a transformer only as far up as the highest layer that is asked for."""

    def __init__(self, model: Any, tokenizer: Any, keep_layout: bool) -> None:
        self._model = model
        self._tokenizer = tokenizer
        self._keep_layout = keep_layout
        parameters = inspect.signature(model.forward).parameters
        if "input_ids" not in parameters:
            raise ConfigError("encoder.name is a model that reads no text. Give one that does.")
        self._options = {"use_cache": False} if "use_cache" in parameters else {}
        # A decoder gives its first position an outsize vector, so a special token goes there.
        adds_none = len(tokenizer("a").input_ids) == len(tokenizer.tokenize("a"))
        start = tokenizer.eos_token_id if tokenizer.bos_token is None else tokenizer.bos_token_id
        self._prefix = [start] if adds_none and start is not None else []
        self._max_length = _max_length(model, tokenizer)
        speed_up(model)
        self._blocks = self._find_blocks()

    @torch.no_grad()
    def encode(
        self, snippets: Sequence[Snippet], depths: dict[str, int]
    ) -> list[dict[str, Rows] | None]:
        """Return each snippet's rows at these depths, or None for one that is too long.

        A token's row is the mean of the subwords that overlap it, or zeros if there are none.
        """
        encoded: list[dict[str, Rows] | None] = [None] * len(snippets)
        if not snippets:
            return encoded
        inputs = [model_input(snippet, self._keep_layout) for snippet in snippets]
        tokenized = self._tokenizer(
            [text for text, _ in inputs],
            return_offsets_mapping=True,
            split_special_tokens=True,
            verbose=False,
        )
        sequences = [self._prefix + ids for ids in tokenized.input_ids]
        for batch in self._batches(sequences):
            states = self._states([sequences[index] for index in batch], max(depths.values()))
            for row, index in enumerate(batch):
                pooling = _pooling_matrix(inputs[index][1], tokenized.offset_mapping[index])
                subwords = slice(len(self._prefix), len(sequences[index]))
                tree = snippets[index].concrete
                spans = [tree.spans[leaf] for leaf in tree.leaves]
                types = [tree.types[leaf] for leaf in tree.leaves]
                encoded[index] = {
                    layer: Rows(pooling @ states[depth][row, subwords].float().cpu(), spans, types)
                    for layer, depth in depths.items()
                }
        return encoded

    def _batches(self, sequences: list[list[int]]) -> Iterator[list[int]]:
        """Yield the indices of the sequences that fit, in batches from the longest down."""
        fitting = [index for index, ids in enumerate(sequences) if 0 < len(ids) <= self._max_length]
        fitting.sort(key=lambda index: len(sequences[index]))
        while fitting:
            size = max(1, _BATCH_SUBWORDS[self._model.device.type] // len(sequences[fitting[-1]]))
            yield fitting[-size:]
            del fitting[-size:]

    def _states(self, sequences: list[list[int]], highest: int) -> Sequence[Tensor]:
        """Return the first block's input and each block's output, at least up to `highest`."""
        longest = max(map(len, sequences))
        pad = self._tokenizer.pad_token_id or 0
        device = self._model.device
        padded = [ids + [pad] * (longest - len(ids)) for ids in sequences]
        mask = torch.arange(longest) < torch.tensor([[len(ids)] for ids in sequences])
        inputs = {
            "input_ids": torch.tensor(padded, device=device),
            "attention_mask": mask.long().to(device),
            **self._options,
        }
        if highest < len(self._blocks):
            return self._block_inputs(self._blocks[: highest + 1], inputs)
        states: Sequence[Tensor] = self._model(**inputs, output_hidden_states=True).hidden_states
        return states

    def _block_inputs(self, blocks: Sequence[Any], inputs: dict[str, Any]) -> list[Tensor]:
        """Return the input of each of these blocks. The last of them is not run."""
        states = []

        def capture(block: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
            states.append(args[0] if args else kwargs.get("hidden_states"))
            if block is blocks[-1]:
                raise _StopForward

        with ExitStack() as hooks, suppress(_StopForward):
            for block in blocks:
                hooks.enter_context(block.register_forward_pre_hook(capture, with_kwargs=True))
            self._model(**inputs)
        return states  # type: ignore[return-value]

    @torch.no_grad()
    def _find_blocks(self) -> list[Any]:
        """Return the modules whose inputs are the hidden states. With none, no pass stops early."""
        ids = self._tokenizer("x = f ( a , b )", return_tensors="pt").input_ids
        ids = ids.to(self._model.device)
        inputs = {"input_ids": ids, "attention_mask": torch.ones_like(ids), **self._options}
        expected = self._model(**inputs, output_hidden_states=True).hidden_states
        if not expected or any(states.shape[:2] != ids.shape for states in expected):
            raise ConfigError("encoder.name gives no hidden state for each subword. Use another.")
        for blocks in self._model.modules():
            if isinstance(blocks, torch.nn.ModuleList) and len(blocks) == len(expected) - 1:
                captured = self._block_inputs(list(blocks), inputs)
                if len(captured) == len(blocks) and all(map(_is_close, captured, expected)):
                    return list(blocks)
        return []


def model_input(snippet: Snippet, keep_layout: bool) -> tuple[str, list[Span]]:
    """Return the text that the model reads, and each token's span in that text."""
    tree = snippet.concrete
    pieces = []
    spans: list[Span] = []
    length = 0
    previous_end = 0
    for leaf in tree.leaves:
        start, end = tree.spans[leaf]
        gap = _whitespace(snippet.code[previous_end:start]) if keep_layout else " "
        if not spans:
            gap = ""
        pieces += [gap, tree.texts[leaf]]
        length += len(gap) + len(tree.texts[leaf])
        spans.append((length - len(tree.texts[leaf]), length))
        previous_end = end
    return "".join(pieces), spans


def _whitespace(gap: str) -> str:
    """Reduce comments, docstrings and empty lines to a line end and the next line's indentation."""
    if _BLANK.fullmatch(gap):
        return gap
    if "\n" not in gap:
        return " "
    line = gap.rpartition("\n")[2]
    return "\n" + line[: len(line) - len(line.lstrip())]


def _pooling_matrix(tokens: Sequence[Span], subwords: Sequence[Span]) -> Tensor:
    """Return a row for each token, which averages the subwords that overlap it."""
    token_starts, token_ends = torch.tensor(tokens).T[:, :, None]
    starts, ends = torch.tensor(subwords).reshape(-1, 2).T
    overlap = (torch.minimum(token_ends, ends) > torch.maximum(token_starts, starts)).float()
    return overlap / overlap.sum(1, keepdim=True).clamp(min=1)


def _max_length(model: Any, tokenizer: Any) -> int:
    table = getattr(getattr(model, "embeddings", None), "position_embeddings", None)
    # RoBERTa numbers its positions from the one after its padding index.
    unused = 0 if (padding := getattr(table, "padding_idx", None)) is None else padding + 1
    positions = context_length(model.config)
    return int(min(tokenizer.model_max_length, positions - unused if positions > 0 else 2048))


def _is_close(captured: Any, expected: Tensor) -> bool:
    if not isinstance(captured, Tensor) or captured.shape != expected.shape:
        return False
    return torch.allclose(captured, expected)
