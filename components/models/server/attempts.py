"""One call until it has an outcome: within the budget, with bounded retries, in a form that the
server takes. It also tells a bad prompt from a server that answers nobody.
"""

import random
import threading
import time
from dataclasses import dataclass, replace

from codelantern.components.models.backend import (
    Failure,
    Likelihood,
    Passage,
    Request,
    tokens_billed,
)
from codelantern.components.models.server.bodies import TENTATIVE, Call, Dialect
from codelantern.components.models.server.budget import RESUME, Budget, Tokens
from codelantern.components.models.server.refusals import (
    Refusal,
    Rejection,
    TooMuchRoom,
    TransientError,
)
from codelantern.components.models.server.responses import Outcome, Reply, read
from codelantern.components.models.server.transport import Connection
from codelantern.errors import Stopped
from codelantern.waiting import waiting

Work = Request | Passage
Answer = Reply | Likelihood | Failure

_FIRST_WAIT = 1.0
_LONGEST_WAIT = 30.0
_LONGEST_RETRY_AFTER = 300.0
_MOST_TIME_OUTS = 2
_PROBE_SECONDS = 60.0
#: A call with room to think may take this many times `model.timeout`, up to so many seconds.
_TIME_TO_THINK = 5
_LONGEST_THOUGHT = 1800.0
_LEAST_ROOM = 128
#: Tells a server that is gone, or refuses all calls, from a request that it cannot handle.
PROBE = Request(prompt="Hello", max_tokens=16)


class Halted(Exception):
    """Another worker, or the caller, has ended the work."""


@dataclass
class Sender:
    """Sends calls for any number of threads. Raises Stopped or ConfigError if none can work."""

    dialect: Dialect
    connection: Connection
    budget: Budget
    #: Seconds for one attempt.
    timeout: float
    retries: int
    #: A Retry-After holds for every worker.
    _quiet_until: float = 0
    _quiet_reason: str = ""

    def send(self, item: Work, room: int, halt: threading.Event, is_probe: bool = False) -> Answer:
        """Return the answer to one item, whose token limit is raised by `room` if it can be."""
        was_tentative = TENTATIVE not in self.dialect.form.without
        outcome = self._retried(item, room, halt, is_probe)
        if isinstance(outcome, Refusal):
            outcome = (
                Failure(outcome.reason) if is_probe else self._refused(item, room, outcome, halt)
            )
        if (
            isinstance(outcome, Failure)
            and was_tentative
            and TENTATIVE in self.dialect.form.without
        ):
            return self.send(item, room, halt, is_probe)  # a probe found what the server minds
        return outcome

    def _refused(self, item: Work, room: int, refusal: Refusal, halt: threading.Event) -> Failure:
        """Fail the call alone, unless the server also refuses a harmless one like it."""
        harmless = self._retried(_harmless(item), room, halt, is_probe=True)
        if isinstance(harmless, Refusal):
            raise harmless.of_all or Stopped(
                f"{self.connection.address} refuses our calls. It says: {harmless.reason}\n"
                f"model.extra_body adds or removes a parameter. {RESUME}"
            )
        billed = harmless.completion if isinstance(harmless, Reply) else harmless
        return Failure(refusal.reason, *tokens_billed(billed))

    def _retried(
        self, item: Work, room: int, halt: threading.Event, is_probe: bool
    ) -> Answer | Refusal:
        time_outs = 0
        for attempt in range(self.retries + 1):
            outcome = self._attempt(item, room, self._seconds(room), halt, is_probe)
            if not isinstance(outcome, TransientError):
                return outcome
            time_outs += outcome.timed_out
            if attempt == self.retries or time_outs == _MOST_TIME_OUTS:
                break
            if outcome.timed_out:
                probed = self._probe(halt)
                if isinstance(probed, TransientError) and probed.timed_out:
                    raise self._gone(f"{outcome.reason}, and none to a short probe")
            back_off = min(_FIRST_WAIT * 2**attempt, _LONGEST_WAIT) * random.uniform(0.5, 1)
            if back_off > outcome.retry_after:
                address = self.connection.address
                with waiting(f"another try at {address} ({outcome.reason})", after=1):
                    _pause(back_off, halt)
        assert isinstance(outcome, TransientError)
        if isinstance(self._probe(halt), TransientError):
            raise self._gone(outcome.reason)
        return Failure(outcome.reason)

    def _probe(self, halt: threading.Event) -> Answer | TransientError | Refusal:
        """Try a small call of our own once, and do not wait long for it."""
        return self._attempt(PROBE, 0, min(self.timeout, _PROBE_SECONDS), halt, is_probe=True)

    def _seconds(self, room: int) -> float:
        """Return the time for an attempt. A server that has yet to answer gets none to think."""
        if not (room and self.connection.has_answered):
            return self.timeout
        return max(self.timeout, min(self.timeout * _TIME_TO_THINK, _LONGEST_THOUGHT))

    def _gone(self, reason: str) -> Stopped:
        return Stopped(
            f"{self.connection.address} gives no answers: {reason}. Check the server. {RESUME}"
        )

    def _attempt(
        self, item: Work, room: int, timeout: float, halt: threading.Event, is_probe: bool
    ) -> Answer | TransientError | Refusal:
        """Try a call once. A change of form, or of room, does not use up the try."""
        address = self.connection.address
        if (wait := self._quiet_until - time.monotonic()) > 0:
            with waiting(f"the pause that {address} asks for ({self._quiet_reason})", after=1):
                _pause(wait, halt)
        form = self.dialect.form
        left = room
        while True:
            try:
                call = replace(self.dialect.call(item, form, left), is_probe=is_probe)
            except UnicodeEncodeError:
                return Failure("the prompt is not valid Unicode")
            outcome = self._post(call, timeout, halt)
            if isinstance(outcome, TooMuchRoom):
                if left:
                    left = left // 2 if left > _LEAST_ROOM else 0
                    continue
                outcome = outcome.otherwise
            if not isinstance(outcome, Rejection):
                break
            if not (other := self.dialect.avoiding(outcome.field, form)):
                outcome = outcome.otherwise
                break
            form = other
            left = room
        if isinstance(outcome, Exception):
            raise outcome
        if isinstance(outcome, Reply | Likelihood):
            # Only now, since an error may name a field without being about it.
            self.dialect.adopt(form, call)
            self.connection.has_answered = True
        if isinstance(outcome, TransientError) and outcome.retry_after:
            self._keep_quiet(outcome)
        return outcome

    def _post(self, call: Call, timeout: float, halt: threading.Event) -> Outcome:
        what = f"{self.connection.address} to answer, for up to {timeout:g} s (see model.timeout)"
        with waiting(what, after=20):
            reserved = self.budget.reserve(call.most)
            used = Tokens()
            try:
                if halt.is_set():
                    raise Halted
                outcome, used = read(
                    call, self.connection.post(call.body, timeout), self.connection
                )
                if isinstance(outcome, Reply) and outcome.has_reasoning:
                    self.budget.has_reasoning = True
            finally:
                self.budget.settle(reserved, used, call.most)
        return outcome

    def _keep_quiet(self, error: TransientError) -> None:
        if error.retry_after > _LONGEST_RETRY_AFTER:
            raise Stopped(
                f"{self.connection.address} asks for a wait of {error.retry_after:.0f} "
                f"seconds ({error.reason}). {RESUME}"
            )
        self._quiet_reason = error.reason
        self._quiet_until = max(self._quiet_until, time.monotonic() + error.retry_after)


def _harmless(item: Work) -> Work:
    """Return work with the same settings, and a text that no server could object to."""
    if isinstance(item, Passage):
        return Passage(text=f"{PROBE.prompt} there")
    suffix = None if item.suffix is None else ""
    return replace(item, prompt=PROBE.prompt, suffix=suffix, messages=())


def _pause(seconds: float, halt: threading.Event) -> None:
    if halt.wait(seconds):
        raise Halted
