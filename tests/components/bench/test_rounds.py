"""What ends a round whose visits go at their own pace."""

import threading
from concurrent.futures import CancelledError
from types import SimpleNamespace

import pytest

from codelantern import ConfigError
from codelantern.components.bench.evaluation.budget import Budget
from codelantern.components.bench.evaluation.rounds import Rounds
from codelantern.components.bench.evaluation.workflow import Ask
from codelantern.components.models.backend import Request
from codelantern.components.sandbox.local import Local
from codelantern.components.sandbox.programs import Execution, Program
from codelantern.components.sandbox.running import Runner
from codelantern.errors import Stopped


def play(context, backend, steps, runner=None, visits=16):
    agents = {"solver": SimpleNamespace(backend=lambda: backend)}
    workflow = SimpleNamespace(
        context=context, agents=agents, steps=steps, most_calls=lambda: {"solver": 1}
    )
    with Rounds(workflow, runner, Budget(None, None, None), None) as rounds:
        rounds.run([SimpleNamespace(number=number) for number in range(visits)])


def one_call(visit):
    yield [Ask("solver", Request(prompt=str(visit.number)))]


@pytest.mark.parametrize(("status", "error", "sent"), [(401, ConfigError, 1), (503, Stopped, 4)])
def test_a_fatal_answer_is_met_once_and_not_by_every_visit(context, scripted, status, error, sent):
    server = scripted((status, {"error": {"message": "no"}}))
    with pytest.raises(error):
        play(context, server.backend(concurrency=16, retries=2), one_call)
    assert len(server.bodies) == sent


def test_no_call_is_sent_after_an_interruption(context, scripted, wait_for):
    interrupted = threading.Event()
    server = scripted(script=lambda body: interrupted.wait(60) and "x")

    def steps(visit):
        if visit.number == 15:
            yield [Program(solution="a", tests="b")]
            wait_for(lambda: server.bodies)
            raise KeyboardInterrupt
        yield from one_call(visit)

    runner = SimpleNamespace(run=lambda programs: [Execution("passed")])
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        play(context, server.backend(concurrency=1), steps, runner)
    interrupted.set()
    wait_for(
        lambda: not any("supply" in thread.name for thread in set(threading.enumerate()) - before)
    )
    assert len(server.bodies) == 1


def test_a_program_that_closing_cuts_short_has_no_result(context):
    sandbox = Local(context)
    with Runner(sandbox, context) as runner:
        threading.Timer(0.5, sandbox.close).start()
        with pytest.raises(CancelledError):
            runner.run([Program(solution="import time; time.sleep(15)", tests="assert True")])
    assert not context.counts["failed_sandbox"]


def test_visits_that_run_one_flaky_program_get_one_verdict(context, scripted):
    together, outcomes, seen = threading.Barrier(2), ["passed", "failed"], []

    def run(programs):
        together.wait(60)
        return [Execution(outcomes.pop())]

    def steps(visit):
        seen.extend((yield [Program(solution="a", tests="b")]))

    flaky = SimpleNamespace(identity=lambda: {"isolation": "full"}, run=run)
    play(context, scripted("x").backend(), steps, Runner(flaky, context), visits=2)
    assert not outcomes
    assert seen[0] == seen[1]
