"""CRUXEval (Gu et al., 2024): predict a short function's output, or an input that gives one.

A sample's code is the answer alone: a literal, or one call of `f`. The authors evaluate any text
but the given call. Here an answer that could compute the result, or game the comparison, is wrong.
"""

import ast
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from codelantern.components.data.problem import Form, Harness, Problem, Prompt
from codelantern.components.data.problem.benchmarks import Benchmark
from codelantern.components.data.problem.downloads import Download, on_github
from codelantern.components.data.rows import Row
from codelantern.context import Context
from codelantern.registry import register

_ANSWER = "predicted_answer"
#: The authors give a call 3 s.
_TESTS = "import grading\n\nassert next(grading.each({answer}, [()], 3)) == ({output})\n"
_ALWAYS_EQUAL = 'type("Any", (), {"__eq__": lambda self, other: True})()'
#: The built-ins with which an input may be written.
_INPUT_NAMES = frozenset(
    {
        *("bool", "bytearray", "bytes", "complex", "dict", "float", "frozenset", "int", "list"),
        *("object", "range", "set", "slice", "str", "tuple"),
        *("abs", "chr", "enumerate", "iter", "len", "ord", "reversed", "sum", "zip"),
    }
)
#: What could search for an input, or leave something behind.
_NOT_IN_INPUTS = (ast.comprehension, ast.NamedExpr, ast.Await, ast.Yield, ast.YieldFrom)
_MOST_CHARACTERS = 20_000

_OUTPUT_INSTRUCTION = (
    "You are given a Python function and an assertion containing an input to the function. "
    "Complete the assertion with a literal (no unsimplified expressions, no function calls) "
    "containing the output when executing the provided code on the given input, even if the "
    "function is incorrect or incomplete. Do NOT output any extra information. Provide the full "
    "assertion with the correct output in [ANSWER] and [/ANSWER] tags, following the examples."
)
_INPUT_INSTRUCTION = (
    "You will be given a function f and an output in the form f(??) == output. Find any input such "
    "that executing f on the input leads to the given output. There may be multiple answers, but "
    "you should only output one. In [ANSWER] and [/ANSWER] tags, complete the assertion with one "
    "such input that will produce the output when executing the function."
)
#: The authors' two examples of each task: a function, the question and its answer.
_OUTPUT_SHOTS = (
    ("def f(n):\n    return n", "f(17) == ??", "f(17) == 17"),
    ('def f(s):\n    return s + "a"', 'f("x9j") == ??', 'f("x9j") == "x9ja"'),
)
_INPUT_SHOTS = (
    (
        "def f(my_list):\n    count = 0\n    for i in my_list:\n        if len(i) % 2 == 0:\n"
        "            count += 1\n    return count",
        "f(??) == 3",
        'f(["mq", "px", "zy"]) == 3',
    ),
    ("def f(s1, s2):\n    return s1 + s2", 'f(??) == "banana"', 'f("ba", "nana") == "banana"'),
)


@dataclass(frozen=True)
class _AnswerHarness(Harness):
    def plain_tests(self, problem: Problem) -> str:
        return ""

    def empty_solution(self, problem: Problem) -> str:
        return "..."


@dataclass(frozen=True)
class _OutputHarness(_AnswerHarness):
    def read(self, problem: Problem, text: str, form: Form) -> str:
        return _answer(text, side=1)

    def program(self, problem: Problem, code: str) -> str:
        if (node := _expression(code)) is None:
            return _refusal("SyntaxError", "the answer is no expression")
        try:
            ast.literal_eval(node)
        except (ValueError, TypeError, OverflowError, RecursionError):
            return _refusal("AssertionError", "the answer is no literal")
        return _returning(code)

    def always_equal_solution(self, problem: Problem) -> str:
        return _ALWAYS_EQUAL


@dataclass(frozen=True)
class _InputHarness(_AnswerHarness):
    #: It defines `f`, and sometimes variables that an input may use.
    source: str

    def read(self, problem: Problem, text: str, form: Form) -> str:
        return _answer(text, side=0)

    def program(self, problem: Problem, code: str) -> str:
        if (node := _expression(code)) is None:
            return _refusal("SyntaxError", "the answer is no expression")
        variables = set(re.findall(r"(?m)^(\w+) *=", self.source))
        if not _is_call_of_f(node) or not _has_plain_arguments(node, _INPUT_NAMES | variables):
            return _refusal("AssertionError", "the answer is not one call of f on plain values")
        return f"{self.source}\n\n\n{_returning(code)}"

    def always_equal_solution(self, problem: Problem) -> str:
        return f"f({_ALWAYS_EQUAL})"


class _CruxEval(Benchmark):
    title = "CRUXEval"
    columns = ("id", "code", "input", "output")

    def downloads(self) -> list[Download]:
        commit = "190faf16d175b5847b0af05d937872b1fb395942"
        sha256 = "8368b81047dc5014e4caf5a2f97604eff7644e0ecd7415e3ceeb184bbc2e0c96"
        return [on_github("facebookresearch/cruxeval", commit, "data/cruxeval.jsonl", sha256)]


@register("data", "cruxeval_output")
class CruxEvalOutput(_CruxEval):
    """CRUXEval-O: predict what each of 800 short Python functions returns."""

    def problem(self, row: Row) -> Problem:
        question = f"f({row.label('input')}) == ??"
        return _problem(row, question, row.label("output"), _OutputHarness())

    def prompt(self, row: Row, problem: Problem) -> Prompt:
        return _prompt(_OUTPUT_INSTRUCTION, _OUTPUT_SHOTS, problem)

    def unnamed_problem(self, row: Row) -> Problem:
        warning = (
            "CRUXEval's file is taken as data=cruxeval_output. To predict inputs, set "
            "data=cruxeval_input."
        )
        if warning not in self.context.warnings:
            self.context.warnings.append(warning)
        return super().unnamed_problem(row)


@register("data", "cruxeval_input")
class CruxEvalInput(_CruxEval):
    """CRUXEval-I: find an input on which each of 800 short Python functions gives an output."""

    def problem(self, row: Row) -> Problem:
        question = f"f(??) == {row.label('output')}"
        return _problem(row, question, f"f({row.label('input')})", _InputHarness(row.text("code")))

    def prompt(self, row: Row, problem: Problem) -> Prompt:
        return _prompt(_INPUT_INSTRUCTION, _INPUT_SHOTS, problem)

    def recognises(self, row: Row) -> bool:
        """Return False: both tasks have one file, which is taken for the other."""
        return False


class Task(NamedTuple):
    """A row's function, its arguments and its result, each as code."""

    code: str
    input: str
    output: str


def task_of(problem: Problem) -> Task | None:
    """Return what a problem was made from, or None if it is not CRUXEval's."""
    code, _, question = problem.statement.rpartition("\nassert f(")
    if isinstance(problem.harness, _OutputHarness):
        return Task(code, question.removesuffix(") == ??"), problem.solution)
    if isinstance(problem.harness, _InputHarness):
        return Task(code, problem.solution[2:-1], question.removeprefix("??) == "))
    return None


def with_task(problem: Problem, task: Task, context: Context) -> Problem:
    """Return a problem with this one's id, which asks the same question about another task."""
    benchmark = CruxEvalInput if isinstance(problem.harness, _InputHarness) else CruxEvalOutput
    return benchmark(context)._to_problem(Row({"id": problem.id, **task._asdict()}, problem.id))


def _problem(row: Row, question: str, answer: str, harness: Harness) -> Problem:
    return Problem(
        id=row.label("id"),
        statement=f"{row.text('code')}\nassert {question}",
        entry_point=_ANSWER,
        tests=_TESTS.format(answer=_ANSWER, output=row.label("output")),
        solution=answer,
        harness=harness,
    )


def _prompt(instruction: str, shots: tuple[tuple[str, str, str], ...], problem: Problem) -> Prompt:
    asked = "[PYTHON]\n{}\n[/PYTHON]\n[ANSWER]\n".format
    solved = [
        asked(f"{code}\nassert {question}") + f"assert {answer}\n[/ANSWER]"
        for code, question, answer in shots
    ]
    text = "\n\n".join([instruction, *solved, asked(problem.statement)])
    return Prompt(chat=text, base=text, stop=("[/ANSWER]",))


def _answer(text: str, side: int) -> str:
    """Return one side of a reply's `assert f(…) == …`, or else the answer that stands alone."""
    candidates = [text.strip()]
    if _expression(text) is None:
        tagged = text.rpartition("[ANSWER]")[2].partition("[/ANSWER]")[0]
        fenced = re.findall(r"(?s)```[^\n`]*\n(.*?)(?:```|\Z)", tagged)
        body = fenced[-1] if fenced else tagged
        # Of several assertions, the last is the conclusion.
        assertions = re.findall(r"\bassert (f\([^\n`]*)", tagged)[-1:]
        candidates = [body.strip().strip("`").removeprefix("assert "), *assertions]
    for candidate in candidates:
        match _expression(candidate):
            case ast.Compare(call, [ast.Eq()], [value]) if _is_call_of_f(call):
                return ast.get_source_segment(candidate.strip(), (call, value)[side]) or ""
            case ast.expr():
                return candidate
    return candidates[0]


def _expression(text: str) -> ast.expr | None:
    if len(text) <= _MOST_CHARACTERS:
        faults = SyntaxError, ValueError, RecursionError, MemoryError
        with suppress(*faults), warnings.catch_warnings(action="ignore"):
            return ast.parse(text.strip(), mode="eval").body
    return None


def _is_call_of_f(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "f"


def _has_plain_arguments(call: ast.expr, allowed: frozenset[str]) -> bool:
    """Return whether arguments use only `allowed` names, public attributes and uncalled lambdas."""
    pending = [(node, allowed) for node in list(ast.iter_child_nodes(call))[1:]]
    while pending:
        node, names = pending.pop()
        match node:
            case ast.Name(name) if name not in names:
                return False
            case ast.Attribute(_, attribute) if attribute.startswith("_"):
                return False
            case ast.Call(ast.Lambda()):
                return False
            case ast.Lambda(parameters, body):
                bound = {part.arg for part in ast.walk(parameters) if isinstance(part, ast.arg)}
                pending += [(parameters, names), (body, names | bound)]
            case _ if isinstance(node, _NOT_IN_INPUTS):
                return False
            case _:
                pending += [(child, names) for child in ast.iter_child_nodes(node)]
    return True


def _returning(code: str) -> str:
    return f"def {_ANSWER}():\n    return (\n{code}\n)\n"


def _refusal(error: str, message: str) -> str:
    return f"def {_ANSWER}():\n    raise {error}({message!r})\n"
