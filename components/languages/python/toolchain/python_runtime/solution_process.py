"""The process in which a solution runs, apart from its tests.

It is forked before the job's source is read, so its memory never held the tests, their data or the
result channel's token. It is sent the solution's code, and then does as the tests' process asks.
"""

# ruff: noqa: TID251

import importlib
import linecache
import marshal
import os
import sys
from contextlib import suppress
from functools import partial
from importlib.machinery import PathFinder
from types import CodeType, ModuleType
from typing import Any, NoReturn

from . import batches, stdio
from .channel import SOLUTION
from .remote.link import Link
from .remote.operations import call
from .tracing import Tracer

STREAMS = ("stdin", "stdout", "stderr")


def execute(source: str, code: CodeType, name: str) -> ModuleType:
    """Run the solution's top level in this process, as the module `solution` and `name`.

    The latter is its `__name__`, which shows in its loggers and classes, unless a library has it.
    """
    if not name or _is_in_library(name):
        name = "solution"
    module = sys.modules["solution"] = sys.modules[name] = ModuleType(name)
    module.__file__ = SOLUTION
    linecache.cache[SOLUTION] = len(source), None, source.splitlines(keepends=True), SOLUTION
    exec(code, vars(module))
    return module


def _is_in_library(name: str) -> bool:
    """Return whether the name is of Python's own modules, or lies in an installed package."""
    package, dot, _ = name.partition(".")
    if package in sys.stdlib_module_names or package in sys.modules:
        return True
    return bool(dot and PathFinder.find_spec(package))


class SolutionProcess:
    """Carries out the tests' requests. The fork server builds it, so that no job has to."""

    def __init__(self) -> None:
        self.link = Link()
        self.link.give_up = self._give_up
        self.link.operations |= {
            "load": self._load,
            "global": self._global,
            "set_global": lambda name, value: setattr(self._module, name, value),
            "globals": lambda: tuple(vars(self._module)),
            "redirect": self._redirect,
            "setting": lambda module, name, *given: call(getattr(module, name), *given),
            "keep_identity": partial(setattr, self.link.codec, "keeps_identity", True),
            "trace": self._trace,
            "each": partial(batches.call_all, self.link.codec.copy),
            "script": stdio.run_script,
        }
        self._tracer: Tracer | None = None
        self._streams = [getattr(sys, name) for name in STREAMS]

    def serve(self, reading: int, writing: int) -> NoReturn:
        """Answer requests until the tests' process ends."""
        self.link.open(reading, writing, is_guarded=False)
        # A child of the solution must neither answer for it nor hide its death.
        os.register_at_fork(after_in_child=self.link.close)
        while True:
            if self._tracer:
                self._tracer.resume()
            self.link.serve()

    def _give_up(self, error: BaseException) -> NoReturn:
        with suppress(BaseException):
            if not isinstance(error, EOFError):
                self.link.report_fault(error)
        os._exit(0)

    def _load(self, source: str, code: bytes, name: str, shuffle: int, trace: bool) -> None:
        if shuffle:
            importlib.import_module("random").seed(shuffle)
        self._tracer = Tracer() if trace else None
        self._module = execute(source, marshal.loads(code), name)

    def _global(self, name: str) -> tuple[Any, ...]:
        namespace = vars(self._module)
        return (namespace[name],) if name in namespace else ()

    def _redirect(self, *streams: Any) -> None:
        for name, stream, original in zip(STREAMS, streams, self._streams, strict=True):
            setattr(sys, name, original if stream is None else stream)

    def _trace(self) -> str:
        return self._tracer.result() if self._tracer else ""
