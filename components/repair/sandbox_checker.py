"""Checking a whole program against its bug's own tests."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from codelantern.components.code.datasets import dataset_rules
from codelantern.components.data.bug import Bug
from codelantern.components.repair.checker import Version, language_of
from codelantern.components.sandbox.programs import Execution, Program, Sandbox
from codelantern.components.sandbox.running import Runner
from codelantern.context import Context
from codelantern.errors import ConfigError
from codelantern.findings import plural
from codelantern.registry import register


@register("checker", "sandbox")
class InSandbox:
    """Runs each version of a program with its bug's tests, in the sandbox."""

    def __init__(self, context: Context, sandbox: Sandbox) -> None:
        self._runner = Runner(sandbox, context)

    def prepare(self, bugs: Sequence[Bug]) -> None:
        if untested := [bug.id for bug in bugs if not bug.tests.strip()]:
            raise ConfigError(
                f"There are no 'tests' for {plural(len(untested), 'bug')}, such as "
                f"{untested[0]}. Add them, or test in the bug's project with "
                "checker=defects4j or checker=commands."
            )
        # One program of each language shows a missing tool now, and is needed later anyway.
        self.check(
            [Version(bug, bug.fixed) for bug in {bug.language: bug for bug in bugs}.values()]
        )

    def check(self, versions: Sequence[Version]) -> list[Execution]:
        return self._runner.run(_programs(versions))

    def check_within(self, versions: Sequence[Version], cpu_seconds: float) -> list[Execution]:
        return self._runner.run(
            [
                replace(program, most_cpu_seconds=cpu_seconds, stop_at_failure=True)
                for program in _programs(versions)
            ]
        )

    def close(self) -> None:
        self._runner.sandbox.close()


def _programs(versions: Sequence[Version]) -> list[Program]:
    entry_point = cache(_entry_point)
    return [
        Program(solution=code, tests=bug.tests, language=bug.language, entry_point=entry_point(bug))
        for bug, code in versions
    ]


def _entry_point(bug: Bug) -> str:
    """Return the first of the fix's names that the tests call. It may be that of a built-in."""
    rules = dataset_rules(language_of(bug))
    defined = rules.defined_names(bug.fixed)
    return rules.first_called(bug.tests, defined) if defined else ""
