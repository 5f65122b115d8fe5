"""The sandbox on this machine. Nothing starts before the first program or `identity()`.

A language's toolchain reads the tests, `execution` compiles and runs them, `isolation` says what a
job sees, `workers` hands jobs to the processes in `inside`, and `verdicts` reads what comes back.
It guards the machine against programs, short of a flaw in the kernel. Only a separate process keeps
a solution from forging its result: one that shares a process with its tests may still do so.
"""

import os
import platform
import sys
import threading
import weakref
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from codelantern.components.code.toolchain import Interpreted, Toolchain
from codelantern.components.sandbox import self_test
from codelantern.components.sandbox.execution import LanguageRunner
from codelantern.components.sandbox.inside.watch import Limits
from codelantern.components.sandbox.installation import Installation, find_interpreter
from codelantern.components.sandbox.isolation import Isolation, Level, View
from codelantern.components.sandbox.programs import Execution, Program
from codelantern.components.sandbox.toolchains import toolchains
from codelantern.components.sandbox.workers import Pool
from codelantern.context import Context
from codelantern.errors import ConfigError, raise_all
from codelantern.marks import Added, Incidental, Permission
from codelantern.registry import register

#: Raise this when a change to how programs are run or judged changes a result.
_HARNESS_VERSION = 6
_MEGABYTE = 1 << 20
_SELF_TEST_LIMITS = Limits(10, 10, 256 << 20, 1 << 16, 1 << 20, 1 << 20, self_test.TASKS)


@register("sandbox", "local")
@dataclass
class Local:
    """Runs programs on this machine, confined by bubblewrap, Landlock and seccomp."""

    context: Context
    #: For one program with all its tests and processes.
    cpu_seconds: Annotated[float, Field(gt=0, le=3600)] = 10
    #: CPU time and the time that it sleeps or blocks. Waiting for a core is not counted.
    wall_seconds: Annotated[float, Field(gt=0, le=3600)] = 20
    memory_mb: Annotated[int, Field(ge=64, le=1 << 20)] = 1024
    output_kb: Annotated[int, Field(ge=1)] = 1024
    file_mb: Annotated[int, Field(ge=1, le=1 << 20)] = 16
    #: For all files in the job's folder.
    disk_mb: Annotated[int, Field(ge=1, le=1 << 20)] = 64
    #: Processes and threads at one time.
    processes: Annotated[int, Field(ge=1, le=1024)] = 64
    isolation: Literal["auto", "full", "landlock", "bubblewrap", "none"] = "auto"
    #: Run programs with all your rights if no isolation is available, or with `isolation=none`.
    allow_unisolated: Annotated[bool, Permission("unisolated")] = False
    #: JUnit 4 and Hamcrest. Debian's, if this is empty.
    jars: tuple[Path, ...] = ()
    #: The interpreter, or virtual environment, that Python programs get. By default, this one.
    python: Annotated[str | None, Permission("python"), Added()] = None
    #: Programs at one time. By default, the run's `threads`.
    workers: Annotated[int | None, Field(ge=1, le=1024), Incidental()] = None

    def __post_init__(self) -> None:
        self.preflight(vars(self))
        self._lock = threading.RLock()
        self._level: Level | None = None
        self._runners: dict[str, LanguageRunner] = {}
        self._threads: ThreadPoolExecutor | None = None

    @staticmethod
    def preflight(settings: dict[str, Any]) -> None:
        problems = [
            f"sandbox.jars lists {jar}, which is no .jar file. Correct the path."
            for jar in map(Path, settings["jars"])
            if jar.suffix != ".jar" or not jar.is_file()
        ]
        if settings["isolation"] == "none" and not settings["allow_unisolated"]:
            problems.append(
                "sandbox.isolation=none runs untrusted programs with all your rights. To accept "
                "that, add sandbox.allow_unisolated=true."
            )
        if settings["output_kb"] >= settings["file_mb"] * 1024:
            problems.append(
                "Output goes to a file, so raise sandbox.file_mb above sandbox.output_kb."
            )
        raise_all(problems)
        if settings["python"]:
            find_interpreter(settings["python"])

    def identity(self) -> dict[str, Any]:
        with self._lock:
            level = self._isolation_level()
        return {
            "isolation": level,
            "harness": _HARNESS_VERSION,
            "limits": [float(limit) for limit in self._limits],
            "machine": platform.machine(),
            "packages": self._packages,
        }

    def toolchain_identity(self, language: str) -> dict[str, Any]:
        toolchain = self._toolchains.get(language)
        if self.python and isinstance(toolchain, Interpreted):
            return toolchain.identity() | {"packages": self._python.package_digest()}
        return toolchain.identity() if toolchain else {}

    def missing_packages(self, program: Program) -> tuple[str, ...]:
        toolchain = self._toolchains.get(program.language)
        return toolchain.missing_packages(program) if isinstance(toolchain, Interpreted) else ()

    def run(self, programs: Sequence[Program]) -> list[Execution]:
        by_language: dict[str, list[Program]] = {}
        for program in programs:
            by_language.setdefault(program.language, []).append(program)
        if unknown := by_language.keys() - self._toolchains.keys():
            raise ConfigError(
                f"The sandbox runs {', '.join(self._toolchains)}, and not {min(unknown)}, "
                "which has no toolchain."
            )
        workers = self.workers or self.context.threads
        try:
            with self._lock:
                runners = {language: self._runner(language) for language in by_language}
                threads = self._threads = self._threads or ThreadPoolExecutor(workers, "sandbox")
            results = {
                language: runner.run(by_language[language], self._limits, threads, workers)
                for language, runner in runners.items()
            }
            return [next(results[program.language]) for program in programs]
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            for runner in self._runners.values():
                runner.pool.close()
            if self._threads:
                self._threads.shutdown(cancel_futures=True)
            self._runners = {}
            self._threads = None

    def _runner(self, language: str) -> LanguageRunner:
        level = self._isolation_level()
        if language not in self._runners:
            self._runners[language] = self._new_runner(language, level)
        return self._runners[language]

    def _new_runner(self, language: str, level: Level) -> LanguageRunner:
        """Give a language workers of its own, which see its toolchain and no other."""
        toolchain = self._toolchains[language]
        environment = toolchain.prepare(self.context.cache)
        python = self._python if isinstance(toolchain, Interpreted) else Installation.current()
        view = View.of(environment.readable, [self.context.folder], python)
        isolation = Isolation(level, view, self._limits.disk, environment.runtime, python)
        pool = Pool(isolation, self._cores_to_share_out())
        weakref.finalize(self, pool.close)
        return LanguageRunner(toolchain, environment.compiler, pool)

    def _cores_to_share_out(self) -> list[int]:
        """Return the cores, if there is a worker for each. Fewer had better find the idle ones."""
        cores = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
        return cores if 1 < len(cores) <= (self.workers or self.context.threads) else []

    def _isolation_level(self) -> Level:
        """Return the strongest level that passes the self-test, which runs on the first call."""
        if self._level:
            return self._level
        levels: list[Level] = ["full", "landlock", "bubblewrap"]
        if self.isolation != "auto":
            levels = [self.isolation]
        elif self.allow_unisolated:
            levels.append("none")
        flaws = []
        for level in levels:
            runner = self._new_runner(self_test.LANGUAGE, level)
            flaw = "it needs Linux"
            try:
                if sys.platform == "linux" or level == "none":
                    flaw = self_test.flaw(level, partial(runner.run_one, limits=_SELF_TEST_LIMITS))
            finally:
                if flaw:
                    runner.pool.close()
            if not flaw:
                self._level = self.context.models["sandbox"] = level
                self._runners[self_test.LANGUAGE] = runner
                return level
            flaws.append(f"  {level}: {flaw}\n")
        other = "" if self.isolation == "auto" else "sandbox.isolation=auto and "
        raise ConfigError(
            f"Programs cannot be isolated on this machine.\n{''.join(flaws)}"
            "Use Linux 5.13 or later with Landlock on, or install bubblewrap and allow user "
            "namespaces. To run untrusted programs with all your rights, as in a throwaway "
            f"virtual machine, set {other}sandbox.allow_unisolated=true."
        )

    @cached_property
    def _limits(self) -> Limits:
        return Limits(
            cpu=self.cpu_seconds,
            wall=self.wall_seconds,
            memory=self.memory_mb * _MEGABYTE,
            output=self.output_kb * 1024,
            file=self.file_mb * _MEGABYTE,
            disk=self.disk_mb * _MEGABYTE,
            tasks=self.processes,
        )

    @cached_property
    def _python(self) -> Installation:
        """The interpreter that programs get."""
        return Installation.named(self.python) if self.python else Installation.current()

    @cached_property
    def _toolchains(self) -> dict[str, Toolchain]:
        known = toolchains([Path(jar).absolute() for jar in self.jars])
        return known | {
            language: toolchain.on(self._python.version, self._python.modules())
            for language, toolchain in known.items()
            if isinstance(toolchain, Interpreted)
        }

    @cached_property
    def _packages(self) -> str:
        return Installation.current().package_digest()
