"""The log-probability of each token of a text, under a local model.

Each passage has its passes to itself, so its values are the same to the last bit in any company.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch

from codelantern.components.models.backend import Failure, Likelihood, Passage
from codelantern.components.models.hf.batches import Batcher, alone
from codelantern.components.models.hf.decoding import NOT_A_NUMBER, OUT_OF_MEMORY
from codelantern.components.models.hf.infilling import encode, encode_with_offsets
from codelantern.components.models.hf.kernels import computing
from codelantern.components.models.hf.prefix_tree import Branch, Tree
from codelantern.components.models.hf.prompting import Prompter

#: Past this, a window costs more than its longer view gives.
_LONGEST_WINDOW = 4096
#: A beginning of this many tokens is worth a pass of its own, which other passages can reuse.
_LONG_BEGINNING = 192
#: Tokens in one call of the output layer.
_PIECE = 128
_CACHED_LOGITS = 400_000


class _Window(NamedTuple):
    given: list[int]
    scored: list[int]
    truncated: bool


def score(
    passages: Sequence[Passage], prompter: Prompter, batcher: Batcher
) -> Iterator[tuple[int, Likelihood | Failure]]:
    """Yield each passage's likelihood with its index. A long one gets overlapping windows."""
    reader = _Reader(batcher)
    for index in sorted(range(len(passages)), key=lambda index: passages[index].before):
        passage = passages[index]
        ids, offsets = encode_with_offsets(prompter.tokenizer, passage.text, starts=True)
        before = encode(prompter.tokenizer, passage.before, starts=True)
        windows = list(_windows(before, ids, prompter))
        try:
            with computing():
                values = [_values(reader.logits(window), window.scored) for window in windows]
        except torch.OutOfMemoryError:
            reader = _Reader(batcher)
            yield index, OUT_OF_MEMORY
        else:
            yield index, _joined(offsets, windows, values)


class _Reader:
    """Computes windows one after another, and keeps a long beginning for the next."""

    def __init__(self, batcher: Batcher) -> None:
        self._batcher = batcher
        self._tree = Tree(batcher.model, shares=False)
        self._stem = Branch()
        self._stem_tokens: list[int] = []

    def logits(self, window: _Window) -> Iterator[torch.Tensor]:
        """Yield, in pieces, the logits from which each scored token would be drawn."""
        tokens = window.given + window.scored[:-1]
        if not self._batcher.fits_tree(len(tokens)):
            yield alone(self._batcher.model, tokens, len(window.scored))
            return
        tree = self._tree
        # Whether another window shares the beginning must not decide how this one is cut.
        stem = window.given if len(window.given) >= _LONG_BEGINNING else []
        if stem != self._stem_tokens:
            tree.keep([])
            self._stem = Branch()
            self._stem_tokens = stem
            tree.extend(self._stem, stem)
            tree.compute()
        tree.keep([self._stem])
        branch = Branch(self._stem.path)
        tree.extend(branch, tokens[len(stem) :])
        for at in range(len(window.given) - 1, len(tokens), _PIECE):
            yield tree.logits(branch.path[at : at + _PIECE])


def _windows(before: list[int], ids: list[int], prompter: Prompter) -> Iterator[_Window]:
    """Yield windows that score each token once, with a quarter of a window or more before it."""
    start = prompter.file_start
    room = min(prompter.context, _LONGEST_WINDOW) - len(start)
    step = room if len(before) + len(ids) <= room else room - room // 4
    for at in range(0, len(ids), step):
        earlier = before + ids[:at]
        scored = ids[at : at + step]
        kept = earlier[max(0, len(earlier) + len(scored) - room) :]
        yield _Window(start + kept, scored, len(kept) < len(earlier))


def _values(pieces: Iterator[torch.Tensor], scored: list[int]) -> torch.Tensor:
    """Return two rows: the tokens' log-probabilities, and the same standardised."""
    parts = []
    done = 0
    for logits in (rows for piece in pieces for rows in _cache_sized(piece)):
        tokens = torch.tensor(scored[done : done + len(logits)], device=logits.device)
        done += len(logits)
        logs = logits.log_softmax(1).clamp_(min=-1e4)
        chosen = logs.gather(1, tokens[:, None])[:, 0]
        chances = logs.exp()
        mean = torch.linalg.vecdot(chances, logs)
        spread = torch.linalg.vecdot(chances, logs.sub_(mean[:, None]).square_()).sqrt()
        parts.append(torch.stack([chosen, (chosen - mean) / spread.clamp(min=1e-4)]))
    return torch.cat(parts, 1).cpu()


def _cache_sized(logits: torch.Tensor) -> Sequence[torch.Tensor]:
    """Split logits so that a CPU keeps each part in its cache through several sweeps."""
    if logits.device.type != "cpu":
        return [logits]
    return torch.split(logits, max(2, _CACHED_LOGITS // logits.shape[1]))


def _joined(
    offsets: list[tuple[int, int]], windows: list[_Window], values: list[torch.Tensor]
) -> Likelihood | Failure:
    joined = torch.cat([torch.empty(2, 0), *values], 1)
    if not joined.isfinite().all():
        return NOT_A_NUMBER
    logs, standardised = joined.double().round(decimals=5).tolist()
    return Likelihood(
        [start for start, _ in offsets],
        [end for _, end in offsets],
        logs,
        standardised,
        sum(len(window.given) + len(window.scored) for window in windows),
        any(window.truncated for window in windows),
    )
