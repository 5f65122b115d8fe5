"""Takes one language's programs through its toolchain: plan, compile in batches, run and judge.

A program's result does not depend on the others in its compiler's batch: only one that is compiled
alone can be blamed for passing a limit, and the rest start again.
"""

import math
import secrets
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace

from codelantern.components.code.toolchain import Compiled, Compiler, Plan, Toolchain, Unreadable
from codelantern.components.sandbox import verdicts
from codelantern.components.sandbox.inside.watch import Limits
from codelantern.components.sandbox.programs import Execution, Program
from codelantern.components.sandbox.workers import Pool, WorkerError

_LONGEST_SOURCE = 4_000_000
_COMPILE_SECONDS = 30
_COMPILER_OUTPUT_BYTES = 64 << 20


@dataclass
class _Build:
    """A program on its way to being tested."""

    program: Program
    plan: Plan
    #: What the compiler made of it, or its final result if it got no further.
    state: Compiled | Execution


@dataclass(frozen=True)
class LanguageRunner:
    """Runs programs of one language on a pool of workers that can read its toolchain."""

    toolchain: Toolchain
    compiler: Compiler | None
    pool: Pool

    def run(
        self, programs: Sequence[Program], limits: Limits, threads: Executor, workers: int
    ) -> Iterator[Execution]:
        """Start the programs on `threads`, and return an iterator over their results, in order."""
        if not (compiler := self.compiler):
            return threads.map(lambda program: self.run_one(program, limits), programs)
        builds = [self._read(program) for program in programs]
        readable = [build for build in builds if isinstance(build.state, Compiled)]
        count = min(workers, math.ceil(len(readable) / compiler.smallest_batch))
        batches = [readable[start::count] for start in range(count)]
        list(threads.map(lambda batch: self._compile(compiler, batch, limits), batches))
        return threads.map(lambda build: self._test(build, limits), builds)

    def run_one(self, program: Program, limits: Limits) -> Execution:
        """Run a program that needs no compiler, in this thread."""
        return self._test(self._read(program), limits)

    def _read(self, program: Program) -> _Build:
        try:
            if max(len(program.solution), len(program.tests)) > _LONGEST_SOURCE:
                raise Unreadable(f"The source has more than {_LONGEST_SOURCE:,} characters.")
            return _Build(program, self.toolchain.plan(program), Compiled())
        except Unreadable as error:
            result = verdicts.unread(program, error.tests, str(error), broken_tests=error.in_tests)
            return _Build(program, Plan((), {}), result)

    def _compile(self, compiler: Compiler, builds: list[_Build], limits: Limits) -> None:
        limits = limits._replace(
            cpu=_COMPILE_SECONDS,
            wall=2 * _COMPILE_SECONDS,
            file=_COMPILER_OUTPUT_BYTES,
            disk=max(limits.disk, _COMPILER_OUTPUT_BYTES),
        )
        while builds:
            first = builds[0]
            job = compiler.job([build.plan for build in builds], limits.memory)
            try:
                ending = self.pool.run(job, limits)
            except WorkerError as error:
                first.state = verdicts.failure(first.program, first.plan.tests, str(error))
                builds = builds[1:]
                continue
            answers = compiler.results(ending.results)
            for build, answer in zip(builds, answers, strict=False):
                build.state = answer
                if answer.error:
                    message = ending.steady(answer.error, verdicts.LONGEST_MESSAGE)
                    file = build.plan.malformed_file
                    build.state = verdicts.unread(
                        build.program,
                        build.plan.tests,
                        message,
                        "CompileError",
                        broken_tests=bool(file) and f"({file}" in message,
                    )
            if not answers and len(builds) > 1:
                self._compile(compiler, [first], limits)
            elif not answers:
                silent = replace(ending, results=b"")
                first.state = verdicts.judge(first.program, first.plan, job, "none", silent)
            builds = builds[len(answers) or 1 :]

    def _test(self, build: _Build, limits: Limits) -> Execution:
        if isinstance(build.state, Execution):
            return build.state
        token = secrets.token_hex(8)
        limits = limits._replace(
            cpu=min(
                limits.cpu + build.program.extra_seconds,
                build.program.most_cpu_seconds or math.inf,
            ),
            wall=limits.wall + build.program.extra_seconds,
            memory=limits.memory + (build.program.extra_mb << 20),
        )
        job = self.toolchain.job(build.plan, build.state, token, limits.memory)
        try:
            ending = self.pool.run(job, limits)
        except WorkerError as error:
            return verdicts.failure(build.program, build.plan.tests, str(error))
        return verdicts.judge(build.program, build.plan, job, token, ending)
