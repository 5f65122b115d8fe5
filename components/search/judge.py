"""Asks a language model whether a candidate is a clone, of which type, and why.

Its answers are model-labelled. The code that it reads may also try to instruct it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any, Literal

from codelantern.components.models.backend import Backend, Completion, Request, style_of
from codelantern.components.models.calls import Caller
from codelantern.components.models.replies.reasoning import without_reasoning
from codelantern.components.search.unit import Unit
from codelantern.context import Context

_TASK = """\
Decide whether two pieces of code are clones of each other.
Type 1: the same but for layout and comments.
Type 2: also with other names or literals.
Type 3: also with some statements added, removed or moved.
Type 4: written differently, but they compute the same.
Answer in three lines: "Clone:" with yes or no, "Type:" with 1 to 4 or none, and "Reason:" with \
one sentence."""
_PAIR = "Code A:\n{fence}\n{}\n{fence}\n\nCode B:\n{fence}\n{}\n{fence}\n\nAre A and B clones?"
#: Small models need to be shown the form of an answer.
_EXAMPLES = (
    (
        "def area(r):\n    return 3.14 * r * r",
        "def disc(size):\n    return 3.14 * size * size",
        "Clone: yes\nType: 2\nReason: Only the names differ.",
    ),
    (
        "def first(items):\n    return items[0] if items else None",
        "def save(path, text):\n    open(path, 'w').write(text)",
        "Clone: no\nType: none\nReason: One picks an item, and the other writes a file.",
    ),
)
_FIELD = r"""(?im)(?:^|[{{,])[\s*_#"'-]*(?:{})[\s*_"']*:[\s*_"']*{}"""
_VERDICT = re.compile(_FIELD.format("clones?|verdict|answer", r"(yes|no|true|false)\b(?! or |/)"))
_TYPE = re.compile(_FIELD.format("(?:clone.)?type", r"(?:t(?:ype)?.?)?([1-4])\b(?! to )"))
_REASON = re.compile(_FIELD.format("reason", r"([^\n]*)"))
_BARE_VERDICT = re.compile(r"(?i)\A\W*(yes|no)\b(?=[,.:!*\n]|\Z)")
_MAX_REASON = 400


@dataclass(frozen=True)
class Opinion:
    """The judge's answer about one pair."""

    status: Literal["answered", "unparseable", "failed"]
    clone: bool | None = None
    clone_type: int | None = None
    #: If it is unparseable, the start of the reply.
    reason: str = ""

    def as_json(self) -> dict[str, Any]:
        """Return a record's `judge` field."""
        return vars(self) | {"label": "model-labelled"}


@dataclass
class Judge:
    """Asks a model about pairs of units, through the cache."""

    context: Context
    model: Backend
    #: How much it reads of each piece of code.
    characters: int
    max_tokens: int

    def __post_init__(self) -> None:
        self.caller = Caller(self.model, self.context)

    def opinions(self, pairs: Sequence[tuple[Unit, Unit]]) -> list[Opinion]:
        """Return an opinion of each pair of a query and a source. Shards split this work."""
        requests = [self.request(query, source) for query, source in pairs]
        opinions = [
            parse_reply(reply.text) if isinstance(reply, Completion) else Opinion("failed")
            for reply in self.caller.complete(requests, "Asking the judge", split=True)
        ]
        counts = self.context.counts
        counts["skipped_judge_unparseable"] += sum(
            opinion.status == "unparseable" for opinion in opinions
        )
        counts["truncated_for_judge"] += sum(
            any(len(unit.text) > self.characters for unit in pair) for pair in pairs
        )
        return opinions

    def request(self, query: Unit, source: Unit) -> Request:
        """Return the greedy request about a pair, as a chat or as a text to continue."""
        turns = []
        for first, second, answer in _EXAMPLES:
            turns += [_question(first, second), answer]
        turns.append(_question(query.text[: self.characters], source.text[: self.characters]))
        turns[0] = f"{_TASK}\n\n{turns[0]}"
        if style_of(self.model) == "chat":
            messages = tuple(zip(cycle(("user", "assistant")), turns))
            return Request(messages=messages, max_tokens=self.max_tokens)
        prompt = "\n\n".join(turns) + "\n\n"
        return Request(prompt=prompt, max_tokens=self.max_tokens, stop=("Code A:",))


def parse_reply(reply: str) -> Opinion:
    """Read a reply. One with no verdict, or with both, is unparseable and never taken for a no."""
    answer = without_reasoning(reply).strip()
    words = _VERDICT.findall(answer) or _BARE_VERDICT.findall(answer)
    verdicts = {word.lower() in ("yes", "true") for word in words}
    if len(verdicts) != 1:
        return Opinion("unparseable", reason=reply.strip()[:_MAX_REASON])
    [is_clone] = verdicts
    type_field = _TYPE.search(answer)
    reason_field = _REASON.search(answer)
    clone_type = int(type_field[1]) if is_clone and type_field else None
    reason = reason_field[1].rstrip('"} ') if reason_field else answer
    return Opinion("answered", is_clone, clone_type, reason[:_MAX_REASON])


def _question(first: str, second: str) -> str:
    longest = max(map(len, re.findall("`+", first + second)), default=0)
    return _PAIR.format(first.strip("\n"), second.strip("\n"), fence="`" * max(3, longest + 1))
