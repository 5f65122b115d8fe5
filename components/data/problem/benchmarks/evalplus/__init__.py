"""HumanEval+ and MBPP+ (Liu et al., 2023): the same tasks, with a hundred times the inputs.

The authors' files have inputs and no outputs. The reference runs once to record its answers, and
`checks` compares each sample with those. The hub's files have one runnable `test` instead.
"""

import json
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

from codelantern.components.data.problem import Harness, Problem, Prompt, Suite
from codelantern.components.data.problem.benchmarks import Benchmark
from codelantern.components.data.problem.benchmarks.evalplus import special_cases
from codelantern.components.data.problem.benchmarks.humaneval import chat_prompt
from codelantern.components.data.problem.downloads import Download
from codelantern.components.data.problem.rows import listed, structured, to_problem
from codelantern.components.data.problem.selection import without_mbpp_prefix
from codelantern.components.data.rows import Row
from codelantern.registry import register

_CHECKS = Path(__file__).with_name("checks.py").read_text()
_DIGESTS = (
    "\n\nevalplus_names = {}\n"
    f"exec({Path(__file__).with_name('digests.py').read_text()!r}, evalplus_names)\n"
    "evalplus_digesting = evalplus_names['digesting']\n"
)
_RECORD = "\n\ndef test_reference():\n    record_answers()\n"
_COMPARE = (
    '\n\ndef test_base():\n    compare_answers("base")\n'
    '\n\ndef test_plus():\n    compare_answers("plus")\n'
)
#: The authors allow a minute for all of a task's inputs, and 4 GB.
_LIMITS = Suite(extra_seconds=60, extra_mb=3072)
_RELEASES = "https://github.com/evalplus/{}_release/releases/download/{}"
_STOP = ("\nif __name__", "\ndef main(", "\nprint(")


@dataclass(frozen=True)
class _InputsHarness(Harness):
    base_test: ClassVar[str] = "test_base"
    #: What `checks` reads, as lines of JSON.
    task: str
    #: The tests of the original benchmark, which the row also has.
    original_tests: str

    def plain_tests(self, problem: Problem) -> str:
        return self.original_tests

    def program(self, problem: Problem, code: str) -> str:
        return code + _DIGESTS

    def reference_suite(self, problem: Problem) -> Suite:
        return replace(_LIMITS, tests=_CHECKS + _RECORD, data=f"{self.task}\n")

    def suite(self, problem: Problem, recorded: str) -> Suite:
        data = f"{self.task}\n{recorded}"
        return replace(_LIMITS, tests=problem.tests, data=data, stop_at_failure=True)


@dataclass(frozen=True)
class _ScriptHarness(Harness):
    def suite(self, problem: Problem, recorded: str) -> Suite:
        return replace(_LIMITS, tests=super().suite(problem, recorded).tests)


class _EvalPlus(Benchmark):
    columns = ("task_id", "prompt", "plus_input|test")
    has_general_form = True

    def _is_plus(self, row: Row) -> bool:
        is_hub_form = "def assertion(out, exp, atol)" in str(row.values.get("test"))
        return self._has_columns(row) and (row.has("plus_input") or is_hub_form)

    def _require_plus(self, row: Row) -> None:
        if not self.recognises(row):
            raise row.error(
                f"this task has none of the further tests of {self.title}. Give that benchmark's "
                "file, or leave out data= to take this one as it is."
            )


@register("data", "humaneval_plus")
class HumanEvalPlus(_EvalPlus):
    """HumanEval+: HumanEval with EvalPlus's further inputs."""

    title = "HumanEval+"

    def downloads(self) -> list[Download]:
        url = _RELEASES.format("humanevalplus", "v0.1.10/HumanEvalPlus.jsonl.gz")
        return [Download(url, "272720b90ac375502c8ed23cd791c2a93dfb22a911641a494da74a426c09f101")]

    def recognises(self, row: Row) -> bool:
        return self._is_plus(row) and not _is_mbpp(row)

    def problem(self, row: Row) -> Problem:
        self._require_plus(row)
        problem = to_problem(row)
        if row.has("plus_input"):
            return _with_inputs(problem, row, special_cases.HUMANEVAL.get(problem.entry_point, ""))
        tests = problem.tests.replace(*special_cases.FIND_ZERO_REPAIR)
        return replace(problem, tests=tests, harness=_ScriptHarness())

    def prompt(self, row: Row, problem: Problem) -> Prompt:
        stop = ("\ndef ", "\nclass ", "\nimport ", "\nfrom ", "\nassert ", *_STOP)
        return Prompt(chat=chat_prompt(problem.stub), base=problem.stub.strip() + "\n", stop=stop)


@register("data", "mbpp_plus")
class MbppPlus(_EvalPlus):
    """MBPP+: 378 of MBPP's tasks with EvalPlus's further inputs."""

    title = "MBPP+"

    def downloads(self) -> list[Download]:
        url = _RELEASES.format("mbppplus", "v0.2.0/MbppPlus.jsonl.gz")
        return [Download(url, "af43697e8791c4c149bdfd6b489d8b5412507551ac20e28a439f650b8225db63")]

    def recognises(self, row: Row) -> bool:
        return self._is_plus(row) and _is_mbpp(row)

    def problem(self, row: Row) -> Problem:
        self._require_plus(row)
        problem = to_problem(row)
        if not row.has("plus_input"):
            return replace(problem, harness=_ScriptHarness())
        statement, _, example = row.text("prompt").strip().strip('"').partition("\nassert ")
        problem = replace(
            problem,
            statement=statement.strip(),
            stub="",
            examples=f"assert {example}" if example else "",
        )
        number = without_mbpp_prefix(problem.id)
        shapes = special_cases.MBPP_SHAPES.get(int(number)) if number.isdecimal() else None
        return _with_inputs(problem, row, special_cases.MBPP.get(problem.entry_point, ""), shapes)

    def prompt(self, row: Row, problem: Problem) -> Prompt:
        task = row.text("prompt").strip()
        if not row.has("plus_input"):
            task = "\n".join(['"""', task, *listed(row, "test_list")[:1], '"""'])
        return Prompt(chat=chat_prompt(task), base=task + "\n", stop=('\n"""', "\nassert", *_STOP))


def _is_mbpp(row: Row) -> bool:
    return row.has("test_list", "assertion") or bool(re.match("(?i)mbpp", row.label("task_id")))


def _with_inputs(problem: Problem, row: Row, oracle: str, shapes: str | None = None) -> Problem:
    inputs: dict[str, Any] = {}
    for name in ("base", "plus"):
        inputs[name] = structured(row, f"{name}_input") or []
        if not all(isinstance(arguments, list) for arguments in inputs[name]):
            raise row.error(f"'{name}_input' is no list of argument lists. Correct it.")
    if not (problem.solution and problem.entry_point and inputs["base"]):
        raise row.error("it needs its 'canonical_solution', 'entry_point' and 'base_input'.")
    task = {
        "entry_point": problem.entry_point,
        "reference": problem.solution,
        "atol": row.number("atol") or 0,
        "oracle": oracle,
        "shapes": shapes,
    }
    lines = "\n".join(map(json.dumps, (task, *inputs.values())))
    harness = _InputsHarness(lines, problem.tests or row.text("assertion"))
    return replace(problem, tests=_CHECKS + _COMPARE, harness=harness)
