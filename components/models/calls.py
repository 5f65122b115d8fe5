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
    """

    def __init__(self, backend: Backend, context: Context) -> None:
        self.backend = backend
        self.remote = backend if isinstance(backend, Remote) else None
        self._streaming = backend if isinstance(backend, Streaming) else None
        self._conditioned = backend if isinstance(backend, Conditioned) else None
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
        """Return the cached result, or None if there is none or it is damaged."""
        if isinstance(work, Request):
            return self._context.cache.get("calls", self._key(work), Completion)
        return self._context.cache.get("calls", self._key(work), Likelihood)

    def _results(self, work: Sequence[Work], label: str, split: bool) -> list[Any]:
        distinct = list(dict.fromkeys(work))
        size = WINDOW if self._streaming else CHUNK
        results: dict[Work, Result] = {}
        with self._context.part(distinct, CHUNK) if split else nullcontext(distinct) as part:
            has_bar = label or len(part) > 1
            bar = progress(label or _LABEL, len(part)) if has_bar else nullcontext(lambda _: None)
            with bar as advance:
                # Cut from all the work, cached or not, so that a resumed run has the same batches.
                for start in range(0, len(part), size):
                    results |= self._fetch(part[start : start + size], advance)
        ordered = [results[asked] for asked in work]
        note(self.name, ordered, self._context)
        return ordered

    def _fetch(self, chunk: list[Work], advance: Callable[[int], None]) -> dict[Work, Result]:
        """Return the results for distinct requests, or distinct passages."""
        cache = self._context.cache
        results = self._cached(chunk, advance)
        if not (missing := [work for work in chunk if work not in results]):
            return results
        with cache.lock("calls", map(self._key, missing)):
            results |= self._cached(missing, advance)
            missing = [work for work in missing if work not in results]
            for index, result in self._ask(missing) if missing else ():
                results[missing[index]] = result
                if isinstance(result, Failure):
                    _log.warning("A model call failed: %s", result.reason)
                else:
                    cache.put("calls", self._key(missing[index]), asdict(result))
                self._account(result)
                advance(1)
        return results

    def _cached(self, chunk: list[Work], advance: Callable[[int], None]) -> dict[Work, Result]:
        results = {work: cached for work in chunk if (cached := self.stored(work))}
        with COUNTING:
            self._context.usage.update(cached_calls=len(results), model_calls=0)
        advance(len(results))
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
