"""One Python job: load the solution, run the tests' statements, then their functions and classes.

The fork server calls `prepare` and `rehearse` once. A job calls `split` if its solution is to run
in a separate process, then `run`. With a resident process for the tests, the job calls `serve` and
the resident calls `run_resident`.
"""

# ruff: noqa: TID251

import builtins
import gc
import importlib
import linecache
import marshal
import os
import signal
import site
import sys
import unittest
from collections.abc import Callable
from functools import partial
from types import CodeType, ModuleType
from typing import Any, NoReturn

from . import asserts, grading, libraries, namespace, plain_cases, tampering, unittest_cases
from .channel import SOLUTION, TESTS, Channel, Timeout, event_of
from .portable import Portable, compiled
from .solutions import SeparateSolution, SharedSolution, Solution, end_like
from .stdio import difference

#: A statement of the tests, its name if it is a test, and the functions and classes it defines.
Step = tuple[CodeType | Portable, str, tuple[str, ...]]
#: Runs the test functions and classes, given the tests' module and the names that they bound.
RunCases = Callable[[ModuleType, dict[str, Any], Channel, unittest_cases.Arrange], None]
#: Most programs import some of these, and would each pay for it.
_PRELOADED = ("bisect", "collections", "copy", "heapq", "itertools", "math", "re", "string")
#: Enough for the interpreter to specialise the code that runs once in each job.
_REHEARSALS = 16
_REHEARSED_SOLUTION = """
from typing import List

def split(words: List[str]):
    return sorted((word + " " + str(1.5)).split() for word in words), len(words)
"""
_REHEARSED_TESTS = f"""
holds = __builtins__["{asserts.HOLDS}"]

def test():
    assert holds("Eq", split(["a"]), ([["a", "1.5"]], 1))
"""
_separate: SeparateSolution
_fallback: namespace.Fallback


def prepare(packages: list[str]) -> None:
    """Set up what all jobs have in common, once, in the fork server."""
    sys.path += packages
    sys.argv = [SOLUTION]
    site.setquit()
    importlib.import_module("random").seed(0)
    for name in _PRELOADED:
        importlib.import_module(name)
    vars(unittest)["main"] = no_main
    sys.modules["grading"] = grading
    asserts.install()
    libraries.install()
    _renew()


def no_main(*arguments: Any, **keywords: Any) -> int:
    """Do nothing, in place of `unittest.main` and `pytest.main`: the job runs the tests."""
    return 0


def _renew() -> None:
    """Build the objects that each job would otherwise build for itself."""
    global _separate, _fallback
    _separate = SeparateSolution()
    _fallback = namespace.Fallback(vars(builtins))


def split(fork: Callable[[], int], private: list[int]) -> None:
    """Fork the solution's process, without the `private` descriptors. The job is not yet read."""
    _separate.start(fork, private)


def serve(reading: int, writing: int) -> NoReturn:
    """Become the process of a solution whose tests run in the resident process."""
    _separate.server.serve(reading, writing)


def run_resident(reading: int, writing: int, job: dict[str, Any]) -> bool:
    """Run tests that leave no trace, and return whether this process is as it was before."""
    main = sys.modules["__main__"]
    modules = len(sys.modules)
    _separate.connect(reading, writing)
    run(**job)
    _forget(main)
    gc.collect()
    # A second round finds only what a finaliser has left, which would run during the next job.
    return len(sys.modules) == modules and not gc.collect()


def _forget(main: ModuleType) -> None:
    """Drop all that a job has left behind."""
    sys.modules["__main__"] = main
    sys.modules.pop("solution", None)
    sys.modules.pop("tests", None)
    sys.modules["random"].seed(0)
    asserts.forget()
    grading.connect("", Channel(""), None)
    _renew()


def rehearse() -> None:
    """Run a job of our own, and leave no trace of it but the interpreter's warm caches.

    Each job would otherwise fill those itself, and copy every page that they lie in.
    """
    main = sys.modules["__main__"]
    solution = compile(_REHEARSED_SOLUTION, SOLUTION, "exec")
    steps = [(compile(_REHEARSED_TESTS, TESTS, "exec"), "assert_1", ("test",))]
    job = marshal.dumps(("", "", solution, steps, ["test"], {}, True))
    for _ in range(_REHEARSALS):
        with _separate.in_this_process():
            run(*marshal.loads(job))
        _forget(main)
    del linecache.cache[SOLUTION]
    tampering.protect("unittest")


def run(
    token: str,
    source: str,
    code: CodeType | Portable,
    steps: list[Step],
    functions: list[str],
    dotted: dict[str, str],
    must_assert: bool = False,
    *,
    special_names: tuple[str, ...] = (),
    under_test: tuple[str, ...] = (),
    module: str = "",
    without: tuple[str, ...] = (),
    shuffle: int = 0,
    trace: bool = False,
    data: str = "",
    stdio: tuple[tuple[str, str], ...] = (),
    stdio_seconds: float = 0,
    stop_at_failure: bool = False,
    usage: tuple[Any, ...] = (),
    imported: tuple[str, ...] = (),
    run_cases: RunCases | None = None,
) -> None:
    """Run one program, and report each test's result on the channel.

    `special_names` are those of `planning`'s list that the tests use. `under_test` may hide
    built-ins. `usage` is a `tampering.Usage`, for tests that share the process. `imported` are the
    names in their `from` statements. The other options are the program's.
    """
    channel = Channel(token)
    channel.report("started")
    steps_here = [(_code(step, channel), test, names) for step, test, names in steps]
    code = _code(code, channel)
    solution, fallback = _choose_solution(channel, special_names)
    if stop_at_failure:
        channel.at_failure = partial(_stop, solution, channel)
    if stdio:
        _run_stdio(code, stdio, stdio_seconds, without, channel)
        channel.report("finished")
        return
    if shuffle:
        sys.modules["random"].seed(shuffle)
    guard = None
    if usage:
        implied = namespace.implied_modules(dotted, code.co_names)
        guard = tampering.Guard(channel, tampering.Usage(*usage), implied, module, source)
    verify = guard.verify if guard else None  # Held here, where the solution cannot replace it.
    try:
        solution.load(source, code, module, shuffle, trace)
    except BaseException as error:
        channel.result("", error)
    else:
        if guard and verify:
            verify()
            guard.solution_loaded()
        if module:
            namespace.alias(solution.module, module)
        grading.connect(data, channel, _separate.link if solution is _separate else None)
        fallback.solution = solution
        fallback.dotted = dotted
        tests = namespace.tests_module(fallback, under_test, special_names)
        inherited = dict(vars(tests))
        steps_here = [step for step in steps_here if step[1] not in without]
        definitions = _run_steps(steps_here, vars(tests), channel, module)
        if guard:
            guard.protect_tests(tests, definitions.values())
        arrange = partial(_arranged, without, shuffle)
        if run_cases:
            members = namespace.own_members(tests, definitions, inherited, imported)
            run_cases(tests, members, channel, arrange)
        else:
            plain_cases.run(arrange([(name, name) for name in functions]), definitions, channel)
            unittest_cases.run(definitions, channel, arrange)
        if must_assert and not asserts.any_ran:
            for test in channel.passed:
                channel.result(test, unittest.SkipTest("No assertion ran."))
    if verify:
        verify()
    channel.report("finished", error=solution.trace())


def _code(code: CodeType | Portable, channel: Channel) -> CodeType:
    """Return the code compiled, or end the job if this version of Python cannot compile it."""
    if isinstance(code, CodeType):
        return code
    try:
        return compiled(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        if code[0] == TESTS:
            channel.report("broken_tests")
        channel.report("syntax_error", "", "SyntaxError", str(error))
        channel.report("finished")
        os._exit(0)


def _choose_solution(
    channel: Channel, special_names: tuple[str, ...]
) -> tuple[Solution, namespace.Fallback]:
    """Return the separate process if `split` has started one, and else this one."""
    if not _separate.is_connected:
        return SharedSolution(channel), namespace.LiveFallback(vars(builtins))
    _separate.channel = channel
    channel.take_remark = _separate.take_refusal
    if "is" in special_names:
        _separate.keep_identity()
    _separate.link.may_stop = "StopIteration" in special_names
    for module, name in (("random", "seed"), ("sys", "setrecursionlimit")):
        if name in special_names:
            _separate.share_setting(sys.modules[module], name)
    return _separate, _fallback


def _stop(solution: Solution, channel: Channel) -> NoReturn:
    channel.report("finished", error=solution.trace())
    os._exit(0)


def _run_stdio(
    code: CodeType,
    pairs: tuple[tuple[str, str], ...],
    seconds: float,
    without: tuple[str, ...],
    channel: Channel,
) -> None:
    """Have the solution's process run the script on each input, and compare its output here."""
    script = marshal.dumps(code)
    for number, (given, expected) in enumerate(pairs, 1):
        if (test := f"stdio_{number}") in without:
            continue
        channel.report("started", test)
        try:
            status, output, last_error = _separate.link.request("script", script, given, seconds)
        except OSError as error:
            channel.result(test, error)
            continue
        if status:
            channel.result(test, _script_error(status, last_error))
        else:
            wrong = difference(output, expected)
            channel.result(test, AssertionError(wrong) if wrong else None)


def _script_error(status: int, last_error: str) -> BaseException:
    """Return the fault of a script that ended with this wait status. A crash ends the job."""
    if os.WIFSIGNALED(status):
        if os.WTERMSIG(status) != signal.SIGPROF:
            end_like(status)
        return Timeout("The program ran past its limit of CPU time for one input.")
    name, _, message = last_error.partition(":")
    if name == "MemoryError":
        return MemoryError()
    if not name.isidentifier():
        return RuntimeError(f"The program exited with status {os.WEXITSTATUS(status)}.")
    error: Exception = type(name, (Exception,), {})(message.strip())
    return error


def _arranged(without: tuple[str, ...], shuffle: int, named: list[tuple[str, Any]]) -> list[Any]:
    """Return the tests that are to run, in their order. Those of a class stay together."""
    left_out = set(without)
    kept = [pair for pair in named if left_out.isdisjoint((pair[0], pair[0].partition("[")[0]))]
    if shuffle:
        generator = sys.modules["random"].Random(shuffle)
        generator.shuffle(kept)
        places: dict[str, int] = {}
        kept.sort(key=lambda pair: places.setdefault(_owner(pair[0]), len(places)))
    return [test for _, test in kept]


def _owner(test: str) -> str:
    """Return the name of a test's outermost class, or else its own."""
    return test.partition(".")[0] if "." in test.partition("[")[0] else test


def _run_steps(
    steps: list[tuple[CodeType, str, tuple[str, ...]]],
    variables: dict[str, Any],
    channel: Channel,
    alias: str,
) -> dict[str, Any]:
    """Run the tests' statements, and return what they defined before any import replaced it."""
    definitions = {}
    for index, (code, test, names) in enumerate(steps):
        if test:
            channel.report("started", test)
        try:
            exec(code, variables)
        except BaseException as error:
            if not test and _lacks_library(error, alias):
                channel.report("broken_tests")
            channel.result(test, error)
            if not test and event_of(error) == "skipped":  # As by `pytest.importorskip`.
                channel.report("finished")
                os._exit(0)
            if not test and (spoilt := next((later for _, later, _ in steps[index:] if later), "")):
                channel.report("spoilt", spoilt)
        else:
            definitions.update({name: variables[name] for name in names if name in variables})
            if test:
                channel.result(test, None)
    return definitions


def _lacks_library(error: BaseException, alias: str) -> bool:
    """Return whether an import of the tests themselves failed, and not one from the solution."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    return (
        type(error) in (ImportError, ModuleNotFoundError)
        and trace is not None
        and trace.tb_frame.f_code.co_filename == TESTS
        and str(getattr(error, "name", "")).partition(".")[0]
        not in ("solution", alias.partition(".")[0])
    )
