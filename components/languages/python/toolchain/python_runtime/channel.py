"""How a Python job reports: lines on a descriptor of its own. `Harness.java` writes the same.

A line is the job's random token and the JSON list [event, test, error, message, line of the tests].
An event is `started`, `finished`, an outcome, `spoilt` for a test whose set-up has just gone wrong,
`broken_tests`, `collected` or `data`. One with no test's name is about the program as a whole. In
place of an error, `data` has its text, `collected` has the tests' names with NULs between them, and
`finished` has the trace if one was asked for.
"""

import errno
import unittest
from collections.abc import Callable
from json.encoder import encode_basestring_ascii as _quoted
from os import _exit, getpid, write  # By name, since tests may patch the module.
from typing import Any, NoReturn

DESCRIPTOR = 3
SOLUTION, TESTS = "solution.py", "tests.py"
_LONGEST = 2000
#: A result keeps 1,000 characters of a message.
_LONGEST_BEFORE_REMARK = 750


class Timeout(BaseException):
    """One call or one input took longer than its own limit."""


class Tampering(Exception):
    """The solution has changed what its tests rely on."""


#: The outcome for each kind of exception. The runtime that has pytest adds its own.
EVENTS: tuple[tuple[Any, str], ...] = (
    (AssertionError, "failed"),
    (unittest.SkipTest, "skipped"),
    (Timeout, "timeout"),
    (SystemExit, "early_exit"),
    (MemoryError, "memory_limit"),
)


class Channel:
    """Writes a job's events to the result descriptor."""

    def __init__(self, token: str) -> None:
        self._token = token
        self._process = getpid()
        self._running = ""
        self.passed: list[str] = []
        #: Called before each test, and after each result that is no pass.
        self.at_start: Callable[[], None] | None = None
        self.at_failure: Callable[[], None] | None = None
        #: Called with each event, before it is written.
        self.at_report: Callable[[str], None] | None = None
        #: Returns a remark for the message of a test that has just gone wrong, and forgets it.
        self.take_remark: Callable[[], str] = str

    def report(
        self, event: str, test: str = "", error: str = "", message: str = "", line: int = 0
    ) -> None:
        if getpid() != self._process:  # The program forked, and its child has come back here.
            _exit(0)
        if self.at_report:
            self.at_report(event)
        if event == "started":
            self._running = test
            self.take_remark()
            if self.at_start:
                self.at_start()
        if error or message:
            fields = ", ".join(map(_quoted, (event, test, error, message[:_LONGEST])))
            text = f"[{fields}, {line or 0}]"
        else:  # The usual case, at a fraction of the cost.
            text = f'["{event}", {_quoted(test)}, "", "", 0]'
        write(DESCRIPTOR, f"\n{self._token}{text}\n".encode())

    def result(self, test: str, error: BaseException | None) -> None:
        if error is None:
            self.passed.append(test)
            self.report("passed", test)
            self._running = ""
            return
        line, trace = 0, error.__traceback__
        while trace:
            if trace.tb_frame.f_code.co_filename == TESTS:
                line = trace.tb_lineno
            trace = trace.tb_next
        error.__traceback__ = None  # Its frames may hold all the memory.
        event = event_of(error)
        if event == "failed" and not test:
            event = "error"
        remark = self.take_remark()
        message = _message(error)
        if remark:
            message = ": ".join(filter(None, (message[:_LONGEST_BEFORE_REMARK], remark)))
        self.report(event, test, type(error).__name__, message, line)
        self._running = ""
        if self.at_failure:
            self.at_failure()

    def failure_for_tampering(self) -> Callable[[str], NoReturn]:
        """Return a function that takes back all passes and ends the job, whatever is patched."""
        token = self._token
        calls = (write, _quoted, _exit)

        def fail(message: str) -> NoReturn:
            send, quote, end = calls
            for test in ("", self._running, *self.passed):
                text = f'["error", {quote(test)}, "Tampering", {quote(message)}, 0]'
                send(DESCRIPTOR, f"\n{token}{text}\n".encode())
            send(DESCRIPTOR, f'\n{token}["finished"]\n'.encode())
            end(0)

        return fail

    def abort(self, error: BaseException) -> NoReturn:
        """End the job, with an error of the test that is running."""
        self.at_failure = None
        self.result(self._running, error)
        self.report("finished")
        _exit(0)


def event_of(error: BaseException) -> str:
    """Return the outcome of a test that has raised this."""
    for kinds, event in EVENTS:
        if isinstance(error, kinds):
            return event
    if isinstance(error, OSError) and error.errno == errno.ENOMEM:
        return "memory_limit"
    if isinstance(error, OSError) and error.errno == errno.EFBIG:
        return "output_limit"
    return "error"


def _message(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return "The program exited before its tests had finished."
    try:
        # pytest's words for a missing exception become those of any other failed assertion.
        if type(error).__name__ == "Failed" and str(error).startswith("DID NOT RAISE "):
            return str(error).replace("DID NOT RAISE", "got no exception, expected", 1)
        return str(error)
    except Exception:
        return ""
