"""What a component gets from the run that it is part of: seed, cache, counts, records and shards.

A shard runs the whole study, but does only its part of a *split* loop, and stops where that loop
ends. So no code ever sees partial results. The unsplit run then finds the work in the cache.
"""

import json
import random
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, TextIO, TypeVar, overload

from codelantern.registry import Registry
from codelantern.report.console import progress
from codelantern.store.cache import Cache
from codelantern.store.files import digest

Curve = Callable[[str, dict[str, float]], None]
_Item = TypeVar("_Item")
_First = TypeVar("_First")
_Second = TypeVar("_Second")
_Third = TypeVar("_Third")
#: Hold this to change `counts` or `usage` where other threads may.
COUNTING = threading.Lock()


class ShardDone(BaseException):
    """Raised when a shard has done its part. Not an Exception, so no component catches it."""


@dataclass
class Context:
    """The run's services, handed to any parameter that is annotated with this class."""

    seed: int
    threads: int
    #: The run folder, for a study's own files.
    folder: Path
    cache: Cache
    _records: TextIO
    #: Takes the name of a curve and one of its points, which has a "step".
    curve: Curve = lambda name, point: None
    #: This shard's index and the number of shards. None in an unsplit run.
    _shard: tuple[int, int] | None = None
    #: Items left out or cut short, under names that start with skipped_, truncated_ or failed_.
    #: They join the metrics. A run with failed items tries them again when it is launched again.
    counts: Counter[str] = field(default_factory=Counter)
    #: What this launch paid for. It depends on the cache, so it stays out of the metrics.
    usage: Counter[str] = field(default_factory=Counter)
    #: Reasons to doubt the result. They open the report.
    warnings: list[str] = field(default_factory=list)
    #: The version of each model that was used.
    models: dict[str, str] = field(default_factory=dict)
    #: For a study whose input files name components, as an assistant's graph names its tools.
    registry: Registry | None = None
    #: Set while a split loop runs. Copies of this context share it.
    _in_split_loop: threading.Event = field(default_factory=threading.Event, repr=False)

    @property
    def is_shard(self) -> bool:
        """Whether this is one of several jobs that divide a run's work."""
        return self._shard is not None

    def random(self, *purpose: str | int) -> random.Random:
        """Return a generator that depends on the seed and `purpose` alone, not on earlier draws."""
        return random.Random(digest([self.seed, *purpose]))

    def record(self, id: str, group: str, **fields: Any) -> None:
        """Add a line to records.jsonl. `id` is the same for the same item in any run."""
        line = json.dumps({"id": id, "group": group, **fields}, allow_nan=False, default=_plain)
        self._records.write(line + "\n")

    @contextmanager
    def scope(self, name: str = "", failures_only: bool = False) -> Iterator["Context"]:
        """Yield a context with separate counts, which join these when the block ends.

        With the name "passk", `failed_model_call` joins as `failed_passk_model_call`. With
        `failures_only`, the other counts are dropped, as for items that were counted before.
        """
        scoped = replace(self, counts=Counter())
        try:
            yield scoped
        finally:
            with COUNTING:
                for counted, number in scoped.counts.items():
                    status, _, reason = counted.partition("_")
                    if status == "failed" or not failures_only:
                        self.counts["_".join(filter(None, (status, name, reason)))] += number

    def batches(
        self, label: str, items: Sequence[_Item], size: int, *, split: bool = False
    ) -> Iterator[Sequence[_Item]]:
        """Yield `size` items at a time, with a progress bar. See `track` for `split`."""
        batches = [items[start : start + size] for start in range(0, len(items), size)]
        return self.track(label, batches, weight=len, split=split)

    def track(
        self,
        label: str,
        work: Iterable[_Item],
        *,
        total: int | None = None,
        weight: Callable[[_Item], int] = lambda step: 1,
        split: bool = False,
    ) -> Iterator[_Item]:
        """Yield each step of the work, with a progress bar that it advances by its `weight`.

        With `split`, shards divide the steps, whose results must go in the cache. Put all that
        depends on a step inside the loop, where further loops are not split again. `total` is the
        sum of the weights, for work that has no length.
        """
        index, count = self._part if split else (0, 1)
        if isinstance(work, Sized):
            total = sum(map(weight, islice(work, index, None, count)))
        elif count > 1:
            total = None
        with progress(label, total) as advance:
            for step in self.share(work) if split else work:
                yield step
                advance(weight(step))

    def share(self, work: Iterable[_Item], last: bool = True) -> Iterator[_Item]:
        """Yield this shard's part of work whose results go in the cache, or all of it if unsplit.

        The shard stops where the loop ends. With `last=False` it goes on, with partial results.
        """
        with self._splitting(last) as (index, count):
            yield from islice(work, index, None, count)

    @contextmanager
    def part(self, items: Sequence[_Item], size: int) -> Iterator[list[_Item]]:
        """Yield at once the items of the batches that `batches(..., split=True)` would yield.

        The shard stops where the block ends.
        """
        with self._splitting(last=True) as (index, count):
            yield [item for place, item in enumerate(items) if place // size % count == index]

    @contextmanager
    def _splitting(self, last: bool) -> Iterator[tuple[int, int]]:
        """Yield the first step and the stride of a split loop, and end a shard after the `last`."""
        if self._shard is None or self._in_split_loop.is_set():
            yield 0, 1
            return
        self._in_split_loop.set()
        try:
            yield self._shard
        finally:
            self._in_split_loop.clear()
        if last:
            raise ShardDone

    @overload
    def gather(
        self, first: Callable[[], _First], second: Callable[[], _Second], /
    ) -> tuple[_First, _Second]: ...

    @overload
    def gather(
        self,
        first: Callable[[], _First],
        second: Callable[[], _Second],
        third: Callable[[], _Third],
        /,
    ) -> tuple[_First, _Second, _Third]: ...

    @overload
    def gather(self, *measurements: Callable[[], _Item]) -> tuple[_Item, ...]: ...

    def gather(self, *measurements: Callable[[], Any]) -> tuple[Any, ...]:
        """Call independent measurements in order, and return their results.

        A shard does its part of every one before it stops, and not of the first alone.
        """
        results = []
        is_partial = False
        for measure in measurements:
            try:
                results.append(measure())
            except ShardDone:
                is_partial = True
        if is_partial:
            raise ShardDone
        return tuple(results)

    @property
    def _part(self) -> tuple[int, int]:
        """The first step and the stride of a split loop that starts now."""
        return (0, 1) if self._shard is None or self._in_split_loop.is_set() else self._shard


def _plain(value: Any) -> Any:
    """Convert the numbers and arrays of NumPy and torch for JSON."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"A record holds JSON values, and {type(value).__name__} is none.")
