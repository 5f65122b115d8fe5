"""Caching and accounting, around any back end. Studies call models only through here."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from codelantern.components.models.backend import Backend, Completion, Failure, Request
from codelantern.console import progress
from codelantern.context import Context
from codelantern.files import digest

_CHUNK = 128
_log = logging.getLogger("codelantern")


def complete(
    backend: Backend, requests: Sequence[Request], context: Context
) -> list[Completion | Failure]:
    """An answer for each request, from the cache where it has one.

    Chunks are cut from all the requests, cached or not, so that a resumed run gives the back end
    the batches that an undisturbed one would. An interruption costs one chunk at most.
    """
    identity = backend.identity()
    name = str(identity["name"])
    context.models[Path(name).name if Path(name).is_absolute() else name] = identity["revision"]
    # The name is for people: the same weights in another folder give the same answers.
    model = digest({key: value for key, value in identity.items() if key != "name"})
    distinct = list(dict.fromkeys(requests))
    answers: dict[Request, Completion | Failure] = {}
    with progress("Asking the model", len(distinct)) as advance:
        for start in context.share(range(0, len(distinct), _CHUNK)):
            keys = {request: _key(model, request) for request in distinct[start : start + _CHUNK]}
            answers |= _complete_chunk(backend, keys, context)
            advance(len(keys))
    results = [answers[request] for request in requests]
    for result in results:
        if isinstance(result, Failure):
            context.counts["failed_model_call"] += 1
        elif result.truncated:
            context.counts["truncated_prompt"] += 1
    return results


def _complete_chunk(
    backend: Backend, keys: dict[Request, Any], context: Context
) -> dict[Request, Completion | Failure]:
    answers: dict[Request, Completion | Failure] = {}
    with context.cache.lock("calls", keys.values()):
        for request, key in keys.items():
            if stored := context.cache.get("calls", key):
                answers[request] = Completion(**stored)
        missing = [request for request in keys if request not in answers]
        context.usage.update(cached_calls=len(answers), model_calls=len(missing))
        for request, answer in zip(
            missing, backend.generate(missing) if missing else (), strict=True
        ):
            answers[request] = answer
            if isinstance(answer, Failure):
                _log.warning("A model call failed: %s", answer.reason)
                continue
            context.cache.put("calls", keys[request], asdict(answer))
            context.usage.update(
                prompt_tokens=answer.prompt_tokens, completion_tokens=answer.completion_tokens
            )
    return answers


def _key(model: str, request: Request) -> list[Any]:
    """Fields at their default are left out, so that adding a field keeps stored answers valid."""
    values = {
        field.name: (getattr(request, field.name), field.default) for field in fields(request)
    }
    return [model, {name: value for name, (value, default) in values.items() if value != default}]
