"""Many calls at once.

Whatever ends the work, the calls in flight are awaited and handed over first. Only an interruption
leaves at once: the workers are daemons, so nothing waits for them.
"""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from queue import SimpleQueue
from typing import NamedTuple

from codelantern.components.models.backend import (
    HALT,
    Completion,
    Failure,
    Likelihood,
    Passage,
    Request,
)
from codelantern.components.models.server.attempts import Answer, Halted, Sender, Work
from codelantern.components.models.server.cut_prompts import check_prompt
from codelantern.components.models.server.responses import Reply
from codelantern.components.models.server.thinking import Thinking, also_billed

Result = Completion | Likelihood | Failure

#: Replies that a worker holds back, in the hope that another shows whether they are reasoning.
_MOST_HELD = 2


class _Answered(NamedTuple):
    """An item of work with the server's first answer, and the room to think that it had."""

    position: int
    item: Work
    answer: Answer
    room: int


@dataclass
class Dispatcher:
    """Sends calls from a pool of threads."""

    sender: Sender
    thinking: Thinking
    concurrency: int

    def __post_init__(self) -> None:
        # The first call goes alone, so that a wrong key or field is found out once.
        self._places = threading.Semaphore(1)
        self._first = threading.Lock()

    def run(self, work: Sequence[Work]) -> Iterator[tuple[int, Result]]:
        """Yield each result with its index as it arrives. Callers share `concurrency`."""
        waiting = deque(enumerate(work))
        halt = HALT.get() or threading.Event()
        finished: SimpleQueue[tuple[int, Result] | None] = SimpleQueue()
        errors: list[Exception] = []

        def serve() -> None:
            with self._places:
                try:
                    for answered in self._answers(waiting, halt):
                        finished.put((answered.position, self._result(answered, halt)))
                        if self.concurrency > 1 and self._first.acquire(blocking=False):
                            self._places.release(self.concurrency - 1)
                except Halted:
                    errors.append(CancelledError())
                except Exception as error:
                    errors.append(error)
                    halt.set()
                finally:
                    finished.put(None)

        workers = min(self.concurrency, len(work))
        try:
            for _ in range(workers):
                threading.Thread(target=serve, daemon=True).start()
            for _ in range(workers):
                yield from iter(finished.get, None)
        except BaseException:
            halt.set()
            raise
        if errors:
            raise errors[0]

    def _answers(
        self, waiting: deque[tuple[int, Work]], halt: threading.Event
    ) -> Iterator[_Answered]:
        """Yield the first answer to each item that this worker takes."""
        held: list[_Answered] = []
        try:
            for position, item in _taken(waiting):
                room = self.thinking.room if isinstance(item, Request) else 0
                answer = self._first_answer(item, room, halt)
                held.append(_Answered(position, item, answer, room))
                is_unclear = isinstance(answer, Reply) and self.thinking.is_unclear(answer)
                if not is_unclear or len(held) > _MOST_HELD:
                    while held:
                        yield held.pop(0)
        except Exception:
            yield from held
            raise
        yield from held

    def _first_answer(self, item: Work, room: int, halt: threading.Event) -> Answer:
        if isinstance(item, Passage) and not item.text:
            return Likelihood([], [], [], None, 0)
        if isinstance(item, Request) and not (item.prompt or item.messages) and item.suffix is None:
            return Failure("the prompt is empty")  # some servers answer it without the model
        answer = self.sender.send(item, room, halt)
        if isinstance(answer, Reply):
            self.thinking.observe(answer)
        return answer

    def _result(self, answered: _Answered, halt: threading.Event) -> Result:
        _, item, answer, room = answered
        if not isinstance(answer, Reply):
            return answer
        assert isinstance(item, Request)
        failure, extra = check_prompt(item, answer, self.sender, halt)
        result = also_billed(failure or self.thinking.settle(item, answer, room, halt), extra)
        is_ollama = self.sender.dialect.api.is_ollama or answer.is_of_ollama
        if is_ollama and isinstance(result, Completion):
            imposed = ("top_k", "repeat_penalty") if item.temperature else ("repeat_penalty",)
            return replace(result, dropped=(*result.dropped, *imposed))
        return result


def _taken(waiting: deque[tuple[int, Work]]) -> Iterator[tuple[int, Work]]:
    """Yield items from a queue that other threads also take from."""
    while True:
        try:
            yield waiting.popleft()
        except IndexError:
            return
