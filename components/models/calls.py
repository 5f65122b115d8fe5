"""Caching and accounting, around any back end. Studies call models only through here."""

import logging
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, cast

from codelantern.components.models.backend import (
    Backend,
    BatchDependent,
    Completion,
    Conditioned,
    Failure,
    Likelihood,
    Passage,
    Remote,
    Request,
    Scorer,
    Streaming,
    tokens_billed,
)
from codelantern.components.models.notices import note
from codelantern.context import COUNTING, Context
from codelantern.report.console import progress
from codelantern.store.cache import Cache
from codelantern.store.files import digest

#: The calls that go to one shard together, and to a back end that answers all of them at once.
CHUNK = 128
#: The calls that a `Streaming` back end gets at a time.
WINDOW = 1024
_LABEL = "Asking the model"
_log = logging.getLogger("codelantern")
Work = Request | Passage
Result = Completion | Likelihood | Failure
_Keys = dict[Work, list[Any]]


def complete(
    backend: Backend, requests: Sequence[Request], context: Context
) -> list[Completion | Failure]:
    """Return an answer for each request, with a progress bar.

    Shards split this work and end with it, unless it is inside a split loop.
    """
    return Caller(backend, context).complete(requests, _LABEL, split=True)


class Caller:
    """Calls one back end through the cache, and counts tokens, cost and failures.

    Each result is cached, and moves a progress bar, as the back end hands it over. So an
    interruption costs a `Streaming` back end no finished call, and another one chunk at most.
    Threads may share the caller of a remote one.

    Where an answer depends on its batch, as in 16 bits, its key covers its whole chunk, and a chunk
    that lacks an answer is asked again whole.
    """

    def __init__(self, backend: Backend, context: Context) -> None:
        self.backend = backend
        self.remote = backend if isinstance(backend, Remote) else None
        self._streaming = backend if isinstance(backend, Streaming) else None
        self._conditioned = backend if isinstance(backend, Conditioned) else None
        self._is_batch_dependent = (
            isinstance(backend, BatchDependent) and backend.depends_on_batch()
        )
        self._context = context
        identity = backend.identity()
        name = str(identity["name"])
        self.name = Path(name).name if Path(name).is_absolute() else name
        context.models[self.name] = identity["revision"]
        self.digest = _model_key(identity, context.cache)

    def complete(
        self, requests: Sequence[Request], label: str = "", *, split: bool = False
    ) -> list[Completion | Failure]:
        """Return an answer for each request. `label` names the progress bar.

        With `split`, shards divide the work and end with it, as in `Context.track`.
        """
        return self._results(requests, label, split)

    def score(
        self, passages: Sequence[Passage], label: str = "", *, split: bool = False
    ) -> list[Likelihood | Failure]:
        """Return each passage's likelihood. `label` and `split` are as in `complete`."""
        return self._results(passages, label, split)

    def stored(self, work: Work) -> Result | None:
        """Return the cached result of a call on its own, or None if it is absent or damaged."""
        return self._read(self._keys([work])).get(work)

    def uncached(self, work: Sequence[Work]) -> list[Work]:
        """Return the distinct calls that have no cached result, if this work is asked together."""
        missing: list[Work] = []
        for chunk in self._chunks(list(dict.fromkeys(work))):
            cached = self._read(self._keys(chunk))
            missing += (asked for asked in chunk if asked not in cached)
        return missing

    def _results(self, work: Sequence[Work], label: str, split: bool) -> list[Any]:
        distinct = list(dict.fromkeys(work))
        results: dict[Work, Result] = {}
        with self._context.part(distinct, CHUNK) if split else nullcontext(distinct) as part:
            has_bar = label or len(part) > 1
            bar = progress(label or _LABEL, len(part)) if has_bar else nullcontext(lambda _: None)
            with bar as advance:
                for chunk in self._chunks(part):
                    results |= self._fetch(chunk, advance)
        ordered = [results[asked] for asked in work]
        note(self.name, ordered, self._context)
        return ordered

    def _chunks(self, work: list[Work]) -> list[list[Work]]:
        """Cut all the work, cached or not, so that a resumed run has the same chunks."""
        size = WINDOW if self._streaming and not self._depends_on_batch(work) else CHUNK
        return [work[start : start + size] for start in range(0, len(work), size)]

    def _depends_on_batch(self, work: list[Work]) -> bool:
        return self._is_batch_dependent and all(isinstance(asked, Request) for asked in work)

    def _fetch(self, chunk: list[Work], advance: Callable[[int], None]) -> dict[Work, Result]:
        """Return the results for distinct requests, or distinct passages."""
        cache = self._context.cache
        keys = self._keys(chunk)
        results = self._take_cached(keys, advance)
        if not (missing := {work: keys[work] for work in chunk if work not in results}):
            return results
        with cache.lock("calls", missing.values()):
            results |= self._take_cached(missing, advance)
            asked = [work for work in missing if work not in results]
            if asked and self._depends_on_batch(chunk):
                asked = chunk
            for index, result in self._ask(asked) if asked else ():
                self._account(result)
                if asked[index] in results:
                    continue
                results[asked[index]] = result
                if isinstance(result, Failure):
                    _log.warning("A model call failed: %s", result.reason)
                else:
                    cache.put("calls", keys[asked[index]], asdict(result))
                advance(1)
        return results

    def _take_cached(self, keys: _Keys, advance: Callable[[int], None]) -> dict[Work, Result]:
        results = self._read(keys)
        with COUNTING:
            self._context.usage.update(cached_calls=len(results), model_calls=0)
        advance(len(results))
        return results

    def _read(self, keys: _Keys) -> dict[Work, Result]:
        results: dict[Work, Result] = {}
        for work, key in keys.items():
            shape: Any = Completion if isinstance(work, Request) else Likelihood
            if result := self._context.cache.get("calls", key, shape):
                results[work] = result
        return results

    def _ask(self, work: list[Any]) -> Iterable[tuple[int, Result]]:
        backend = self.backend
        if self._streaming:
            return self._streaming.stream(work)
        ask = backend.generate if isinstance(work[0], Request) else cast(Scorer, backend).score
        return zip(range(len(work)), ask(work), strict=True)

    def _account(self, result: Result) -> None:
        read, written = tokens_billed(result)
        used: Any = {"prompt_tokens": read, "completion_tokens": written}
        if self.remote and (cost := self.remote.cost(read, written)):
            used["cost"] = cost
        with COUNTING:
            self._context.usage.update(used, model_calls=1)

    def _keys(self, chunk: list[Work]) -> _Keys:
        keys = {work: self._key(work) for work in chunk}
        if not self._depends_on_batch(chunk):
            return keys
        batch = digest([[key, cast(Request, work).draft] for work, key in keys.items()])
        return {work: [*key, batch] for work, key in keys.items()}

    def _key(self, work: Work) -> list[Any]:
        """Return the cache key. Defaults are left out, so that a new field keeps answers valid."""
        changed = {
            field.name: getattr(work, field.name)
            for field in fields(work)
            if field.compare and getattr(work, field.name) != field.default
        }
        conditions = self._conditioned.conditions(work) if self._conditioned else {}
        return [self.digest, changed, conditions] if conditions else [self.digest, changed]


def _model_key(identity: dict[str, Any], cache: Cache) -> str:
    """Return the digest under which a model's answers are cached.

    It leaves out the name, since the same weights in another folder give the same answers. But a
    revision that is only a label, such as "1", does not tell two models apart: there the first name
    to use a key keeps it, and any other gets a key of its own.
    """
    key = digest({field: value for field, value in identity.items() if field != "name"})
    name, revision = str(identity["name"]), str(identity["revision"])
    if re.search("[0-9a-f]{12}", revision) or revision.partition("@")[0] == name:
        return key
    with cache.lock("model_names", [key]):
        if (owner := cache.get("model_names", key, str)) is None:
            cache.put("model_names", key, name)
    return key if owner in (None, name) else digest(identity)
