"""From a server's error to what should happen next.

Servers share no error codes, so an error is classified by its status and by its words.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

from codelantern.components.models.backend import Failure
from codelantern.components.models.server.api import LIMITS
from codelantern.components.models.server.bodies import OPTIONAL, TENTATIVE, Call, texts
from codelantern.components.models.server.budget import RESUME
from codelantern.components.models.server.scores import NO_ECHO
from codelantern.components.models.server.transport import Connection, Response
from codelantern.errors import ConfigError, Stopped

_TOO_LONG = r"context[ _](length|size|window)|(?<!took )too (long|large)(?! to)|takes at most"
_UNSUPPORTED = (
    r"unsupported|not (currently )?(support|permitted|allowed)|only no echo|unrecogni[sz]ed"
    r"|un(known|expected) (field|param|arg|key|name)"
)
_WRONG_MODEL = (
    r"model\W+(\S+ )?(is |was )?(not[ _]found|does not exist)|(unknown|invalid) model|pinned to"
    r"|chat[ _]template|not a chat model|not a valid model"
)
_BAD_KEY = r"(invalid|incorrect)[ _](x-)?api[ _-]key|api[ _]key[ _](not valid|invalid|expired)"
#: With status 429, Gemini also says these of a limit for each minute.
_OF_THE_ACCOUNT = r"\b(quota|billing|credits?|balance|payment)\b"
_NO_CREDIT = (
    r"insufficient[ _](quota|balance|credit|funds)|credit[ _]balance|balance is too low"
    r"|(out of|no|enough|available|prepayment|more) (credits?|funds)\b|payment[ _]required"
    r"|credits? (is |are |ha(s|ve) been )?(exhausted|depleted)|(spend(ing)?|hard)[ _](limit|cap)"
    r"|specified (workspace )?API usage limit|billing[ _](is )?not[ _]active"
)
_MODERATED = (
    r"moderat|flagged|content[ _]?(filter|policy|management)|usage polic|ResponsibleAI|safety"
    r"|prohibited[ _]content|content exists risk|invalid[ _]prompt|inappropriate|guardrail"
)
#: Where an error has its words. `type` mostly says no more than the status.
_WORDS = ("error", "errors", "message", "detail", "msg", "description", "reason", "title")
_DETAILS = ("loc", "param", "code", "metadata", "raw")
_REMEDIES = {
    "suffix": "Set model.send_suffix=false, and choose the model's format with infill=NAME.",
    "echo": NO_ECHO,
    "logprobs": NO_ECHO,
}


@dataclass(frozen=True)
class TransientError:
    """A passing error: the same call may work later."""

    reason: str
    retry_after: float = 0
    timed_out: bool = False


@dataclass(frozen=True)
class Refusal:
    """A refusal that may be of this prompt, or of every call. Its words cannot tell which."""

    reason: str
    #: What it means if every call is refused, where that is known.
    of_all: Stopped | ConfigError | None = None


@dataclass(frozen=True)
class Rejection:
    """The server objects to a field, and the call may work without it."""

    field: str
    #: The outcome if there is no way to do without.
    otherwise: Refusal | TransientError | ConfigError


@dataclass(frozen=True)
class TooMuchRoom:
    """The limit, with the room to think, is more than the model can write or its context hold."""

    otherwise: Refusal | Rejection


Error = Failure | TransientError | Refusal | Rejection | TooMuchRoom | ConfigError | Stopped


def classify(call: Call, response: Response, reply: Any, server: Connection) -> Error:
    """Return the outcome of a response that is an error."""
    status = response.status
    words = error_words(reply) or json.dumps(reply, ensure_ascii=False)
    if status < 300:  # some gateways put the true status in the body
        code = reply["error"].get("code") if isinstance(reply["error"], dict) else None
        status = code if isinstance(code, int) and 400 <= code < 600 else 500
    said = f"HTTP {status}: {server.shown(words)}"
    model = call.body["model"]

    def says(pattern: str) -> bool:
        return re.search(pattern, words, re.IGNORECASE) is not None

    if status < 400:
        return ConfigError(
            f"{server.address} redirects, and your code goes only where model.base_url says. "
            "Set that to the final address."
        )
    is_final = status not in (401, 429) and status < 500
    if is_final and says(_MODERATED):
        return Refusal(said)
    no_credit = Stopped(f"The account at {server.address} needs credit ({said}). {RESUME}")
    may_quote = is_final and re.search(_NO_CREDIT, " ".join(texts(call.body)), re.IGNORECASE)
    if status == 402 or (re.search(_NO_CREDIT, json.dumps(reply), re.IGNORECASE) and not may_quote):
        return no_credit
    if is_final and says(f"{_NO_CREDIT}|{_OF_THE_ACCOUNT}"):
        return Refusal(said, no_credit)
    if status == 401 or says(_BAD_KEY):
        return _no_access(server, model, said)
    if status in (408, 429):
        asked = re.search(r"(?:retry|try again) in (\d+(?:\.\d+)?) ?s", words, re.IGNORECASE)
        return TransientError(said, response.retry_after or (float(asked[1]) if asked else 0))
    if says(_TOO_LONG):
        return TooMuchRoom(Refusal(said))
    if says("not support insert"):  # Ollama's word for a suffix
        return _needed("suffix", server, said)
    if says(_UNSUPPORTED) and (name := _named(tuple(_REMEDIES), call, words)):
        return _needed(name, server, said)
    is_passing = status >= 500 and status != 501
    otherwise = TransientError(said, response.retry_after) if is_passing else Refusal(said)
    if (not is_passing or says(_UNSUPPORTED)) and (name := _objected(call, words)):
        if name in LIMITS and says(rf"\b{call.most.completion}\b") and not says(_UNSUPPORTED):
            return TooMuchRoom(Refusal(said))
        rejection = Rejection(name, otherwise)
        return TooMuchRoom(rejection) if name in LIMITS else rejection
    if says("thinking|reasoning") and call.switches and not is_passing:
        return ConfigError(
            f"{server.address} does not take model.thinking for {model} ({said}). Leave it out, "
            "and pass what this model takes in model.extra_body."
        )
    if status == 403:
        return Refusal(said, None if server.has_answered else _no_access(server, model, said))
    if status in (404, 405, 501) or says(_WRONG_MODEL):
        return ConfigError(
            f"{server.address} does not serve model.name={model} on this route "
            f"({said}). Check the name, model.route, and model.base_url, which usually ends in /v1."
        )
    # A refusal or a crash that names nothing is put down to them once a harmless call meets it too.
    if call.tentative and status <= 500 and call.is_probe:
        return Rejection(TENTATIVE, otherwise)
    return otherwise


def error_words(error: Any) -> str:
    """Return an error's own words, without the copy of the request that some servers add."""
    if isinstance(error, dict):
        error = [error.get(key) for key in (*_WORDS, *_DETAILS)]
    if isinstance(error, list):
        parts = (error_words(part) for part in error if isinstance(part, str | list | dict))
        return " ".join(filter(None, parts))
    return str(error)


def _objected(call: Call, words: str) -> str | None:
    """Return the field that an error is about, of those that a call can change."""
    # OpenRouter does not say which of the parameters no provider takes.
    if "handle the requested parameters" in words:
        optional = (name for name in OPTIONAL if name in call.body)
        return TENTATIVE if call.tentative else next(optional, None)
    return _named((*call.tentative, *OPTIONAL, *LIMITS), call, words)


def _named(names: tuple[str, ...], call: Call, words: str) -> str | None:
    """Return the first of these fields that the call has and the words name, as in "topP"."""
    for name in names:
        if name in call.body and re.search(rf"(?i)\b{name.replace('_', '[_ -]?')}\b", words):
            return name
    return None


def _needed(name: str, server: Connection, said: str) -> ConfigError:
    return ConfigError(f"{server.address} does not take '{name}' ({said}). {_REMEDIES[name]}")


def _no_access(server: Connection, model: str, said: str) -> ConfigError:
    return ConfigError(
        f"{server.address} refused access ({said}). Put a key that may use {model} in an "
        "environment variable, and its name in model.api_key_env."
    )
