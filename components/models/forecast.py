"""What a run would ask of its models, for `codelantern check`. Nothing is sent."""

from collections import Counter
from collections.abc import Iterable, Sequence

from codelantern.components.models.backend import (
    REASONING_ROOM,
    Remote,
    Request,
    abilities,
    room_to_think,
)
from codelantern.components.models.calls import Caller, Work

#: Code has three to four characters to a token, so this errs on the dear side.
_CHARS_PER_TOKEN = 3


def forecast(work: Iterable[tuple[Caller, Sequence[Work]]]) -> list[str]:
    """Return lines that give each model's calls, their cost, and where the code goes."""
    tallies: dict[str, tuple[Caller, Counter[str]]] = {}
    met = set()
    for caller, items in work:
        _, tally = tallies.setdefault(caller.digest, (caller, Counter()))
        room = room_to_think(caller.backend)
        uncached = set(caller.uncached(items))
        for item in items:
            if (mark := hash((caller.digest, item))) in met:
                continue
            met.add(mark)
            if item not in uncached:
                tally["cached"] += 1
            else:
                written = item.max_tokens + room if isinstance(item, Request) else 0
                tally.update(calls=1, read=-(-_length(item) // _CHARS_PER_TOKEN), written=written)
    return [line for caller, tally in tallies.values() for line in _lines(caller, tally)]


def _length(item: Work) -> int:
    if isinstance(item, Request):
        return len(item.prompt + (item.suffix or "")) + sum(
            len(content) for _, content in item.messages
        )
    return len(item.before + item.text)


def _lines(caller: Caller, tally: Counter[str]) -> list[str]:
    calls = (
        f"{caller.name}: {tally['calls']:,} calls to make, and {tally['cached']:,} in the cache. "
        f"About {tally['read']:,} tokens to read, and at most {tally['written']:,} to write."
    )
    if not tally["calls"]:
        return [f"{caller.name}: 0 calls to make, and {tally['cached']:,} in the cache."]
    if not isinstance(backend := caller.backend, Remote):
        return [calls, "It runs in this process, at no cost. Your code is sent nowhere."]
    if abilities(backend).style == "cloze" and not room_to_think(backend):
        calls += f" If it turns out to reason, each call may write {REASONING_ROOM:,} more."
    cost = backend.cost(tally["read"], tally["written"])
    return [
        calls,
        "The cost is unknown, since no prices are set."
        if cost is None
        else f"Estimated cost: {cost:,.4f}, in the currency of its prices.",
        f"Your code will be sent to {backend.destination()}.",
    ]
