"""From a request or a passage to the body of a call, in the dialect that the server accepts."""

import re
import threading
from dataclasses import dataclass, replace
from typing import Any, Literal

from codelantern.components.models.backend import FRAME, Passage, Request
from codelantern.components.models.formats import Format
from codelantern.components.models.server.api import LIMITS, Api
from codelantern.components.models.server.budget import Tokens
from codelantern.errors import ConfigError
from codelantern.store.files import digest

Route = Literal["chat", "completions"]
#: A zero-width space. Inside a special token's text, it makes a server read that as plain text.
BREAK = "\u200b"
#: Fields that a call can do without, the least needed first.
OPTIONAL = ("skip_special_tokens", "seed", "stop", "top_p", "temperature")
#: Stands for all the fields of `Api.tentative`.
TENTATIVE = "tentative"
#: How most models spell their special tokens. A format adds its own.
_SPECIAL = r"<[|\uff5c][\w\u2581]+[|\uff5c]>|<(?:fim[_-][a-z]+|file_sep|(?:start|end)_of_turn)>"
_MOST_STOPS = 4


@dataclass(frozen=True)
class Call:
    """The body of one HTTP request, with what is needed to read its response."""

    item: Request | Passage
    body: dict[str, Any]
    #: The most that it can use: no token is shorter than a byte.
    most: Tokens
    #: The blank that was taken off the prompt, and that the answer should start with.
    lead: str = ""
    #: The format's tokens, which end the answer.
    ends: tuple[str, ...] = ()
    #: The request's sampling settings that the server will not apply.
    dropped: tuple[str, ...] = ()
    #: The fields of the body that the server was never said to take.
    tentative: tuple[str, ...] = ()
    #: The body tells the model to think, or not to.
    switches: bool = False
    #: It only asks something about the server, and its text is not used.
    is_probe: bool = False


@dataclass(frozen=True)
class Form:
    """Which fields calls leave out, and which of the ways to spell the limit they take."""

    without: frozenset[str] = frozenset()
    spelling: int = 0
    #: The server has taken the tentative fields that are left, so no later error is about them.
    is_proven: bool = False


@dataclass
class Dialect:
    """Writes calls, and remembers the form in which the server takes them."""

    model: str
    route: Route
    format: Format | None
    send_suffix: bool
    api: Api
    #: The user's further fields. None takes one out.
    extra: dict[str, Any]

    def __post_init__(self) -> None:
        self.form = Form(frozenset(self.api.refused))
        self._lock = threading.Lock()
        self._limits = self.api.limits if self.route == "chat" else (LIMITS[:1],)
        of_format = (*self.format.stop, *self.format.sentinels) if self.format else ()
        self._tokens = tuple(
            token for spelling in of_format if (token := spelling.strip(" \n\u2581"))
        )
        self._special = re.compile(f"(?={'|'.join([_SPECIAL, *map(re.escape, self._tokens)])}).")

    def call(self, item: Request | Passage, form: Form, room: int) -> Call:
        """Return the call for a passage, or for a request with `room` more tokens to think in."""
        if isinstance(item, Passage):
            prompt = self._escaped(item.before + item.text)
            # One token, since some servers take a limit of 0 to mean none.
            return self._call(item, {"prompt": prompt, "echo": True, "logprobs": 1}, 1, form)
        lead = self._lead(item)
        fields = self._messages(item) if self.route == "chat" else self._prompt(item, lead)
        ends: tuple[str, ...] = ()
        if self.format and item.suffix is not None:
            ends = self.format.stop_texts + self._tokens
        # The answer is cut here in any case. A server must not stop at the lead, or in a thought.
        stops = [stop for stop in dict.fromkeys(item.stop + ends) if stop and stop[0] != lead]
        if stops and self.route == "completions" and not room:
            fields["stop"] = stops[:_MOST_STOPS]
        seed = int(digest([item.prompt, item.suffix, item.messages, item.sample])[:7], 16)
        fields |= {"temperature": item.temperature, "seed": seed}
        if item.top_p < 1:
            fields["top_p"] = item.top_p
        tentative = {} if TENTATIVE in form.without else self.api.tentative
        call = self._call(
            item,
            tentative | self.api.always | self.api.switch | fields,
            item.max_tokens + room,
            form,
        )
        unproven = () if form.is_proven else tentative
        return replace(
            call,
            lead=lead,
            ends=ends,
            dropped=self._dropped(item, call.body),
            tentative=tuple(name for name in unproven if name not in fields | self.extra),
            switches=bool(self.api.switch),
        )

    def avoiding(self, name: str, form: Form) -> Form | None:
        """Return a form without this field, or None if there is none."""
        if name not in LIMITS:
            return None if name in form.without else replace(form, without=form.without | {name})
        is_last = form.spelling + 1 == len(self._limits)
        return None if is_last else replace(form, spelling=form.spelling + 1)

    def adopt(self, form: Form, call: Call) -> None:
        """Write later calls in the form in which the server has taken this one."""
        with self._lock:
            known = self.form
            self.form = Form(
                known.without | form.without,
                max(known.spelling, form.spelling),
                known.is_proven or bool(call.tentative),
            )

    def _call(
        self, item: Request | Passage, fields: dict[str, Any], limit: int, form: Form
    ) -> Call:
        body = {name: value for name, value in fields.items() if name not in form.without}
        body = _merged(body, self.extra)
        body |= {"model": self.model} | dict.fromkeys(self._limits[form.spelling], limit)
        size = sum(len(text.encode()) + FRAME[self.route] for text in texts(body))
        return Call(item, body, Tokens(size, limit))

    def _dropped(self, request: Request, body: dict[str, Any]) -> tuple[str, ...]:
        dropped = []
        if "temperature" not in body or request.temperature > self.api.highest_temperature:
            dropped.append("temperature")
        if request.top_p < 1 and "top_p" not in body:
            dropped.append("top_p")
        return tuple(dropped)

    def _messages(self, request: Request) -> dict[str, Any]:
        if request.suffix is not None:
            raise ConfigError("The chat route cannot fill in a gap. Set model.route=completions.")
        turns = request.messages or (("user", request.prompt),)
        return {
            "messages": [
                {"role": role, "content": self._escaped(content)} for role, content in turns
            ]
        }

    def _prompt(self, request: Request, lead: str) -> dict[str, Any]:
        if request.messages:
            raise ConfigError("This study sends chat messages. Set model.route=chat.")
        prompt = self._escaped(request.prompt.removesuffix(lead))
        if request.suffix is None:
            return {"prompt": prompt}
        suffix = self._escaped(request.suffix)
        if self.send_suffix:
            return {"prompt": prompt, "suffix": suffix}
        if self.format is None:
            raise ConfigError(
                "A server does not say how its model fills in the middle. Choose the format with "
                "infill=NAME, or set model.send_suffix=true if the server takes a suffix."
            )
        # vLLM would drop the format's stop tokens from the text, and write on past them.
        visible = {"skip_special_tokens": False} if self.api.self_hosted else {}
        return {"prompt": self.format.render(prompt, suffix), **visible}

    def _lead(self, request: Request) -> str:
        """Return the blank to take off the prompt: tokenizers join it to the word after it."""
        exact = request.suffix is not None and self.format and self.format.exact_cuts
        heals = request.heal and self.route == "completions" and not exact
        return request.prompt[-1] if heals and request.prompt[1:].endswith((" ", "\t")) else ""

    def _escaped(self, text: str) -> str:
        """Break up the special tokens in a text, so that the server reads them as plain text."""
        return self._special.sub(rf"\g<0>{BREAK}", text)


def _merged(fields: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Return the fields with these changes, which reach into mappings. None removes a field."""
    merged = dict(fields)
    for name, value in changes.items():
        if value is None:
            merged.pop(name, None)
        elif isinstance(value, dict) and isinstance(merged.get(name), dict):
            merged[name] = _merged(merged[name], value)
        else:
            merged[name] = value
    return merged


def texts(body: dict[str, Any]) -> list[str]:
    """Return all the text of a body that the model reads."""
    plain = [body[name] for name in ("prompt", "suffix") if name in body]
    return plain + [message["content"] for message in body.get("messages", ())]
