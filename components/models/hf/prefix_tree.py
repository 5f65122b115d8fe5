"""Runs a model over many sequences, computing each token that they share only once.

The sequences lie in a tree of tokens, each of which has a slot in the model's paged memory. New
tokens of all the sequences pass through the model as one flat row, with no padding. The logits are
those of one sequence at a time, but for rounding.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch

from codelantern.components.models.hf.paged_attention import PAGE, Memory, Run, Slots

#: Tokens in one call of the model.
_PASS = 768
_ROOT = -1


@dataclass(eq=False)
class Branch:
    """A sequence in the tree."""

    path: Slots = field(default_factory=lambda: np.empty(0, np.int64))
    #: The next free slot of the page that this branch fills. A multiple of PAGE if it has none.
    free: int = 0


class Tree:
    """Gives out slots to tokens, and computes them when logits are asked for."""

    def __init__(self, model: Any, expected: int = 0, shares: bool = True) -> None:
        """Room for `expected` tokens saves copying as the memory grows.

        Unless it `shares`, a token gets a new slot even where an equal one is there.
        """
        self._model = model
        self._memory = Memory(model, expected // PAGE)
        self._shares = shares
        self._children: dict[int, dict[int, int]] = {}
        #: For each page in use, the parent, token and slot of all that it holds.
        self._pages: dict[int, list[tuple[int, int, int]]] = {}
        self._spare: list[int] = []
        self._waiting: list[Run] = []

    @property
    def size(self) -> int:
        """How many tokens are held."""
        return sum(map(len, self._pages.values()))

    @property
    def backlog(self) -> int:
        """How many tokens wait to be computed."""
        return sum(len(run.tokens) for run in self._waiting)

    def extend(self, branch: Branch, tokens: Sequence[int]) -> None:
        """Add tokens to a branch, reusing those that are there."""
        slots = []
        new = 0
        parent = int(branch.path[-1]) if len(branch.path) else _ROOT
        for token in tokens:
            children = self._children.setdefault(parent, {})
            if not self._shares or token not in children:
                children[token] = self._allocate(branch, parent, token)
                new += 1
            parent = children[token]
            slots.append(parent)
        branch.path = np.concatenate([branch.path, np.array(slots, np.int64)])
        if new:
            self._waiting.append(Run(branch.path, tokens[-new:]))

    def keep(self, branches: Iterable[Branch]) -> None:
        """Free the pages that none of these branches uses."""
        used = set[int]()
        for branch in branches:
            used.update(np.unique(branch.path // PAGE).tolist())
            if branch.free % PAGE:
                used.add(branch.free // PAGE)
        for page in sorted(self._pages.keys() - used, reverse=True):
            for parent, token, slot in self._pages.pop(page):
                self._children.pop(slot, None)
                if self._children.get(parent, {}).get(token) == slot:
                    del self._children[parent][token]
            self._spare.append(page)

    def compute(self) -> None:
        """Compute the waiting tokens, in passes of equal size."""
        left = self.backlog
        size = -(-left // -(-left // _PASS)) if left else 0
        passes: list[list[Run]] = []
        room = 0
        for run in self._waiting:
            done = 0
            while done < len(run.tokens):
                if not room:
                    passes.append([])
                    room = size
                tokens = run.tokens[done : done + room]
                done += len(tokens)
                room -= len(tokens)
                passes[-1].append(Run(run.path[: run.past + done], tokens))
        self._waiting = []
        for runs in passes:
            self._memory.compute(runs, len(self._pages) + len(self._spare))

    def logits(self, slots: Slots) -> torch.Tensor:
        """Return the logits of the token that follows each of these."""
        self.compute()
        logits: torch.Tensor = self._model.get_output_embeddings()(self._memory.hidden(slots))
        return logits.float()

    def _allocate(self, branch: Branch, parent: int, token: int) -> int:
        if not branch.free % PAGE:
            page = self._spare.pop() if self._spare else len(self._pages)
            self._pages[page] = []
            branch.free = page * PAGE
        slot = branch.free
        branch.free += 1
        self._pages[slot // PAGE].append((parent, token, slot))
        return slot
