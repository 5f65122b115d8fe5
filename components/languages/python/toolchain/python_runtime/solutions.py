"""The tests' handle on a solution, which runs in a separate process or in theirs."""

# ruff: noqa: TID251

import marshal
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, ModuleType
from typing import Any, NoReturn, Protocol

from .channel import SOLUTION, Channel
from .remote.link import Link
from .remote.proxies import Mirror
from .solution_process import SolutionProcess, execute
from .tracing import Tracer

#: As in a shell, this plus a signal's number is the exit status for a death by that signal.
#: Alone, it has the sandbox look how the solution's process ended.
SIGNALLED = 128


class Solution(Protocol):
    """A solution's module, wherever it runs."""

    #: What `import solution` gives.
    module: ModuleType

    def load(self, source: str, code: CodeType, name: str, shuffle: int, trace: bool) -> None:
        """Run its top level as the module `name`, if given, and raise what that raises."""

    def get(self, name: str) -> Any:
        """Return one of its globals, or raise KeyError."""

    def names(self) -> tuple[str, ...]:
        """Return the names of its globals."""

    def trace(self) -> str:
        """Stop tracing, and return the trace if there is one."""


class SharedSolution:
    """A solution in the tests' own process, for tests that do more than call it."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._tracer: Tracer | None = None

    def load(self, source: str, code: CodeType, name: str, shuffle: int, trace: bool) -> None:
        if trace:
            self._tracer = Tracer()
            self._channel.at_start = self._tracer.resume
        self.module = execute(source, code, name)

    def get(self, name: str) -> Any:
        return vars(self.module)[name]

    def names(self) -> tuple[str, ...]:
        return tuple(vars(self.module))

    def trace(self) -> str:
        return self._tracer.result() if self._tracer else ""


class SeparateSolution:
    """A solution in another process. The fork server builds this, so that no job has to."""

    #: Where to report a fault that ends the job.
    channel: Channel

    def __init__(self) -> None:
        self.link = Link()
        self.link.give_up = self._give_up
        self.link.before_request = self._share_streams
        self.module = _remote_module(self)
        self.server = SolutionProcess()
        self.is_connected = False
        #: The solution's process, if this one has forked it.
        self._child = 0
        self._originals = self._streams = (sys.stdin, sys.stdout, sys.stderr)
        self._definitions: dict[str, Any] = {}
        self._is_traced = False

    def start(self, fork: Callable[[], int], private: list[int]) -> None:
        """Start the solution's process, which closes the `private` descriptors."""
        requests = os.pipe()
        answers = os.pipe()
        self._child = fork()
        if not self._child:
            for descriptor in (*private, requests[1], answers[0]):
                os.close(descriptor)
            self.server.serve(requests[0], answers[1])
        os.close(requests[0])
        os.close(answers[1])
        self.connect(answers[0], requests[1])

    def connect(self, reading: int, writing: int) -> None:
        """Use the solution's process that is at the other end of these pipes."""
        self.is_connected = True
        self.link.open(reading, writing, is_guarded=True)

    @contextmanager
    def in_this_process(self) -> Iterator[None]:
        """Serve each request as soon as it is sent, with no child. This is for a rehearsal."""
        requests = os.pipe()
        answers = os.pipe()
        self.connect(answers[0], requests[1])
        self.server.link.open(requests[0], answers[1], is_guarded=False)
        self.link.after_sending = self.server.link.serve
        yield
        self.link.close()
        self.server.link.close()

    def load(self, source: str, code: CodeType, name: str, shuffle: int, trace: bool) -> None:
        self._is_traced = trace
        self.link.request("load", source, marshal.dumps(code), name, shuffle, trace)
        sys.modules["solution"] = self.module

    def get(self, name: str) -> Any:
        if name in self._definitions:
            return self._definitions[name]
        for value in self.link.request("global", name):
            # Without a capital, the tests may mean a function, and the solution made it a class.
            if type(value) is Mirror and name.lstrip("_")[:1].isupper():
                self.link.peer.named.append(value)
            if callable(value):  # Any other may change, and is fetched each time.
                self._definitions[name] = value
            return value
        raise KeyError(name)

    def set(self, name: str, value: Any) -> None:
        """Set one of the solution's globals."""
        self._definitions.pop(name, None)
        self.link.request("set_global", name, value)

    def names(self) -> tuple[str, ...]:
        return tuple(name for name in self.link.request("globals") if type(name) is str)

    def trace(self) -> str:
        return str(self.link.request("trace")) if self._is_traced else ""

    def keep_identity(self) -> None:
        """Have immutable values keep their identity as they cross, for tests that look at it."""
        self.link.request("keep_identity")
        self.link.codec.keeps_identity = True

    def take_refusal(self) -> str:
        """Return what an object was last not allowed to answer, and forget it."""
        refusal = self.link.peer.refusal
        self.link.peer.refusal = ""
        return refusal

    def share_setting(self, module: ModuleType, name: str) -> None:
        """Have the tests' calls of a function, such as `random.seed`, act in both processes."""
        function = getattr(module, name)

        def in_both(*arguments: Any, **keywords: Any) -> None:
            function(*arguments, **keywords)
            self.link.request("setting", module, name, arguments, tuple(keywords.items()))

        setattr(module, name, in_both)

    def _share_streams(self) -> None:
        """Have the solution use the standard streams that the tests have put in place."""
        streams = (sys.stdin, sys.stdout, sys.stderr)
        if streams != self._streams:
            self._streams = streams
            pairs = zip(streams, self._originals, strict=True)
            self.link.request("redirect", *(None if new is old else new for new, old in pairs))

    def _give_up(self, error: BaseException) -> NoReturn:
        if isinstance(error, EOFError):
            if not self._child:
                os._exit(SIGNALLED)
            end_like(os.waitpid(self._child, 0)[1])
        self._is_traced = False
        self.channel.abort(error)


def end_like(status: int) -> NoReturn:
    """End the job as the solution's process ended, so that the sandbox learns of a signal."""
    os._exit(SIGNALLED + os.WTERMSIG(status) if os.WIFSIGNALED(status) else 0)


def _remote_module(solution: SeparateSolution) -> ModuleType:
    class RemoteModule(ModuleType):
        def __getattr__(self, name: str) -> Any:
            try:
                if name not in ("__path__", "__all__", "__wrapped__"):
                    return solution.get(name)
            except KeyError:
                pass
            raise AttributeError(f"module 'solution' has no attribute {name!r}")

        def __setattr__(self, name: str, value: Any) -> None:
            solution.set(name, value)

        def __dir__(self) -> tuple[str, ...]:
            return solution.names()

    module = RemoteModule("solution")
    vars(module)["__file__"] = SOLUTION
    return module
