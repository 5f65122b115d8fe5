"""One attempt over HTTP. It goes to the configured address with the configured key, or nowhere.

The SDK would also take an address, keys and headers from the environment, and follow redirects.
"""

import re
import time
from contextlib import closing
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any
from urllib.parse import urlsplit

OPENAI = "https://api.openai.com/v1"
_LARGEST_REPLY = 64 * 2**20
#: A stand-in for a key, such as "EMPTY" or "ollama", which a true answer may well hold.
_PLACEHOLDER = re.compile(r".{,5}|[A-Za-z]{,11}")
#: A key as servers quote it, with its middle or its start starred out.
_MASKED = re.compile(r"[\w-]*\*{3,}[\w-]+|[\w-]+\*{3,}")
#: No piece of the key that is this long is shown or stored.
_PIECE = 12


@dataclass(frozen=True)
class Response:
    """A whole HTTP response, whatever its status."""

    status: int
    content: bytes
    retry_after: float = 0


@dataclass(frozen=True)
class NoResponse:
    """No whole response came."""

    reason: str
    #: The server may have done the work, and may bill it.
    delivered: bool = True
    timed_out: bool = False


class Connection:
    """An HTTP client for one address, route and key."""

    def __init__(self, address: str, route: str, key: str | None) -> None:
        import openai

        self.address = address
        self._key = key
        self._pieces = _pieces_of(key) if key else None
        #: Whether any call of this launch has had an answer.
        self.has_answered = False
        local = urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1")
        self._client = openai.OpenAI(
            base_url=address,
            api_key="unused",
            max_retries=0,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=not local,  # a proxy's localhost is not ours
                event_hooks={"request": [self._set_headers]},
            ),
        )
        self._path = "/chat/completions" if route == "chat" else "/completions"

    def post(self, body: dict[str, Any], timeout: float) -> Response | NoResponse:
        """Send one body, without retries, and wait so many seconds at most."""
        import openai

        deadline = time.monotonic() + timeout
        try:
            # Read as a stream, so that a reply that trickles in also meets the deadline.
            stream = self._client.post(
                self._path,
                body=body,
                cast_to=object,
                options={"timeout": openai.Timeout(timeout, connect=min(timeout, 10))},
                stream=True,
                stream_cls=openai.Stream[object],
            )
            with closing(stream):
                return _read(stream.response, deadline)
        except openai.APIStatusError as error:
            wait = _seconds(error.response.headers.get("retry-after", ""))
            return Response(error.status_code, error.response.content, wait)
        except (openai.APIConnectionError, TimeoutError) as error:
            return self._no_response(error.__cause__ or error, timeout)
        except Exception as error:
            # The SDK does not wrap an error in a body, and its versions differ in their httpx.
            if type(error).__module__.startswith("httpx"):
                return self._no_response(error, timeout)
            raise

    def without_key(self, text: str) -> str:
        """Return an answer without the key, which a server may echo."""
        if not self._pieces or _PLACEHOLDER.fullmatch(self._key or ""):
            return text
        return self._pieces.sub("[key]", text)

    def shown(self, text: str) -> str:
        """Return a server's words fit for a log: short, printable, and with no part of the key."""
        text = "".join(filter(str.isprintable, " ".join(text[:4000].split())))
        if self._pieces:
            text = _MASKED.sub("[key]", self._pieces.sub("[key]", text))
        return text[:400]

    def _no_response(self, error: BaseException, timeout: float) -> NoResponse:
        kind = type(error).__name__
        if kind in ("ConnectError", "ConnectTimeout", "ProxyError"):
            return NoResponse(f"no connection ({error})", delivered=False)
        if "Timeout" in kind:
            return NoResponse(
                f"no reply in {timeout:g} seconds (see model.timeout)", timed_out=True
            )
        return NoResponse(f"the connection broke ({kind})")

    def _set_headers(self, request: Any) -> None:
        kept = {"content-length", "content-type", "accept", "accept-encoding", "user-agent"}
        if self.address == OPENAI:
            kept |= {"openai-organization", "openai-project"}
        for name in set(request.headers) - kept:
            del request.headers[name]
        request.headers["host"] = urlsplit(self.address).netloc
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"


def _pieces_of(key: str) -> re.Pattern[str]:
    """Return a pattern for the key, and for what is left of it where a text was cut."""
    starts = range(max(1, len(key) - _PIECE + 1))
    pieces = "|".join(re.escape(key[start : start + _PIECE]) for start in starts)
    return re.compile(rf"{re.escape(key)}|(?:{pieces})[\w-]*")


def _read(response: Any, deadline: float) -> Response | NoResponse:
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if time.monotonic() > deadline:
            raise TimeoutError
        if len(content) > _LARGEST_REPLY:
            return NoResponse(f"a reply of over {_LARGEST_REPLY >> 20} MiB")
    return Response(response.status_code, bytes(content))


def _seconds(retry_after: str) -> float:
    """Parse a Retry-After header, which is seconds or a date. Anything else asks for no wait."""
    try:
        date = parsedate_tz(retry_after)
        return max(0.0, mktime_tz(date) - time.time() if date else float(retry_after))
    except (ValueError, OverflowError):
        return 0
