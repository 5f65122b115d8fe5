"""Requests and answers between the tests' process and the solution's, over two pipes.

A message is its length and the JSON list [kind, value, changed containers, released containers].
Its kind is `return`, `raise`, `fault` or the name of an operation. While a side waits for an answer
it serves the other's requests, so calls can nest in both directions.
"""

# ruff: noqa: TID251

import json
import os
import sys
from _thread import RLock
from collections.abc import Callable
from typing import Any, NoReturn

from .codec import TESTS_MODULE, Codec
from .operations import OPERATIONS, is_special
from .proxies import Peer
from .sharing import SharedContainers

_ANSWERS = ("return", "raise")
_CONVERSIONS = ("convert", "stand_in")
_HEAD = 4
#: Most messages fit in this, and a larger buffer would cost a new process some pages.
_FIRST_CHUNK = 1 << 12
_CHUNK = 1 << 16
#: The frames that serving a request adds to the stack, which the program should not pay for.
_FRAMES = 5
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
_from_json = json.JSONDecoder().raw_decode


class BadMessage(Exception):
    """The other process sent something that is no message, or could not send its answer."""


def raise_from_peer(error: BaseException) -> NoReturn:
    """Raise the other process's exception. This frame in a traceback tells where it came from."""
    raise error


class Link:
    """One side's end of the connection."""

    #: Ends this process, given EOFError if the other has gone, or else what went wrong. The tests
    #: must not be able to catch that as if the solution had raised it.
    give_up: Callable[[BaseException], NoReturn]

    def __init__(self) -> None:
        self.peer = Peer(self.request)
        self.codec = Codec(self.peer)
        self.operations = dict(OPERATIONS)
        #: Called around the sending of each request.
        self.before_request: Callable[[], None] | None = None
        self.after_sending: Callable[[], None] | None = None
        #: Whether a call may raise StopIteration, which silently ends a `map` over the cases.
        self.may_stop = True
        self._lock = RLock()
        self._decoding = 0

    def open(self, reading: int, writing: int, is_guarded: bool) -> None:
        """Start to use two pipes."""
        self._reading = reading
        self._writing = writing
        self.peer.is_guarded = is_guarded
        if is_guarded:
            self.codec.shared = SharedContainers(1)

    def close(self) -> None:
        """Close the pipes, once."""
        for descriptor in {self._reading, self._writing} - {-1}:
            os.close(descriptor)
        self._reading = self._writing = -1

    def request(self, operation: str, *arguments: Any) -> Any:
        """Have the other side carry out an operation, and return or raise what came of it."""
        with self._lock:
            if self.before_request:
                self.before_request()
            try:
                form = self._encode_request(operation, arguments)
                self._send(operation, form, self.codec.shared.among(arguments))
                if self.after_sending:
                    self.after_sending()
                kind, value = self._receive()
                while kind not in _ANSWERS:
                    sys.setrecursionlimit(sys.getrecursionlimit() + _FRAMES)
                    self._answer([kind, value])
                    sys.setrecursionlimit(sys.getrecursionlimit() - _FRAMES)
                    kind, value = self._receive()
                if kind == "raise" and not issubclass(type(value), BaseException):
                    raise BadMessage("The solution raised something that is no exception.")
            except BaseException as error:
                self.give_up(error)
        if kind == "return":
            return value
        if operation == "call" and isinstance(value, StopIteration) and not self.may_stop:
            value = RuntimeError("The solution raised StopIteration.")
        raise_from_peer(value)

    def serve(self) -> None:
        """Answer one request. Other threads may make their own while it is carried out."""
        try:
            with self._lock:
                request = list(self._receive())
            self._answer(request)
        except BaseException as error:
            self.give_up(error)

    def report_fault(self, error: BaseException) -> None:
        """Tell the other side that this one cannot go on."""
        self._write(_to_json(["fault", type(error).__name__, [], []]).encode())

    def _encode_request(self, operation: str, arguments: tuple[Any, ...]) -> Any:
        """Encode the tuples that only carry arguments without twins, which would keep those."""
        codec = self.codec
        if operation != "call":
            return ["tuple", codec.encode_all(arguments)]
        self.peer.refusal = ""
        target, positional, keywords = arguments
        form = [codec.encode(target), ["tuple", codec.encode_all(positional)]]
        return ["tuple", [*form, codec.encode(keywords)]]

    def _answer(self, request: list[Any]) -> None:
        """Carry out a request. It is emptied, so that its arguments can be released at once."""
        among = self.codec.shared.among
        involved = among(request[1])
        kind, answer = self._attempt(request.pop(0), request.pop())
        with self._lock:
            involved += among((answer,))
            answer = self.codec.encode(answer)
            self._send(kind, answer, involved)

    def _attempt(self, operation: str, arguments: Any) -> tuple[str, Any]:
        function = self.operations[operation]
        try:
            if self.peer.is_guarded:
                self._permit(operation, *arguments)
            return "return", function(*arguments)
        except BaseException as error:
            if not self.peer.is_guarded:
                error.__traceback__ = None  # Its frames may hold all the memory.
            return "raise", error

    def _permit(self, operation: str, target: Any, name: Any = "", *_: Any) -> None:
        """Refuse a request that reaches past what the tests have handed to the solution."""
        is_class = issubclass(type(target), type)
        is_of_tests = (target if is_class else type(target)).__module__ == TESTS_MODULE
        if not self.codec.is_exported(target) or (is_class and not is_of_tests):
            raise TypeError("The solution cannot use this object of the tests.")
        if operation not in ("getattr", "setattr", "delattr"):
            return
        if type(name) is not str or is_special(name):
            raise AttributeError("The solution cannot use special attributes of the tests.")
        # A mock's `configure_mock` follows a dotted path of any attributes.
        is_private = name == "configure_mock" or (name.startswith("_") and not name.endswith("__"))
        if is_private and not is_of_tests:
            raise AttributeError(name)

    def _send(self, kind: str, value: Any, involved: list[int]) -> None:
        # Decoding a set may ask for a proxy's hash, while containers are still half filled.
        changes, released = self.codec.shared.updates(
            self.codec.encode_all, involved, only_new=self._decoding > 0
        )
        if kind not in _ANSWERS and (changes or kind not in _CONVERSIONS):
            self.peer.conversions.clear()
        self._write(_to_json([kind, value, changes, released]).encode(errors="surrogatepass"))

    def _write(self, body: bytes) -> None:
        head = len(body).to_bytes(_HEAD, "big")
        try:
            written = os.writev(self._writing, (head, body)) - _HEAD
            while written < len(body):
                written += os.write(self._writing, memoryview(body)[written:])
        except BrokenPipeError:
            raise EOFError from None

    def _read(self) -> str:
        data = bytearray()
        while len(data) < _HEAD + int.from_bytes(data[:_HEAD], "big"):
            if not (chunk := os.read(self._reading, _CHUNK if data else _FIRST_CHUNK)):
                raise EOFError
            data += chunk
            if data[_HEAD : _HEAD + 1] not in b"[":
                raise ValueError("no message")
        del data[:_HEAD]
        return data.decode(errors="surrogatepass")

    def _receive(self) -> tuple[str, Any]:
        self._decoding += 1
        try:
            kind, form, changes, released = _from_json(self._read())[0]
            value = self.codec.decode(form)
            for number, parts in changes:
                decoded = [(start, stop, self.codec.decode_all(new)) for start, stop, new in parts]
                self.codec.shared.fill(number, decoded)
            for number in released:
                self.codec.shared.forget(number)
            if kind not in (*_ANSWERS, "fault") and kind not in self.operations:
                raise ValueError("no operation")
        except (EOFError, MemoryError):
            raise
        except Exception as error:
            raise BadMessage("The solution's process sent a malformed message.") from error
        finally:
            self._decoding -= 1
        if kind == "fault":
            if value == "MemoryError":
                raise MemoryError
            raise BadMessage(f"A value could not pass between the processes: {value}.")
        return kind, value
