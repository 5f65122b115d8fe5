"""Runs the visits of a round side by side.

With a model in this process they advance in step, so that their calls form batches. With servers
alone each goes at its own pace. A visit has its own share of the budget, so nothing depends on what
finishes first. Each call and each run is cached as it ends. That is also how a search resumes: it
is played again from the cache, and goes on at the first step that is missing.

Rounds may overlap. A round then gives each visit one turn with its models, and one that needs more
stays for the next round. It may run ahead meanwhile, but its result is held back until the round
of its last turn. So what a round knows depends on the number of turns, and never on time.
"""

import sys
import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, Self, cast

from codelantern.components.bench.evaluation.budget import Budget, Use, greatest
from codelantern.components.bench.evaluation.failures import Failures
from codelantern.components.bench.evaluation.workflow import Ask, Step, Steps, Unfinished, Workflow
from codelantern.components.bench.visit import Visit
from codelantern.components.models.backend import HALT, Backend, tokens_billed
from codelantern.components.models.calls import Caller
from codelantern.components.sandbox.programs import Program
from codelantern.components.sandbox.running import Runner
from codelantern.context import Context

#: Until a visit has shown better, a prompt is taken to have this many tokens.
ASSUMED_PROMPT_TOKENS = 600


def callers_of(workflow: Workflow, context: Context) -> dict[str, Caller]:
    """Return each role's caller. Roles that share a back end share a caller, and so its batches."""
    by_backend: dict[int, Caller] = {}
    for agent in workflow.agents.values():
        backend = cast(Backend, agent.backend())
        if id(backend) not in by_backend:
            by_backend[id(backend)] = Caller(backend, context)
    return {role: by_backend[id(agent.backend())] for role, agent in workflow.agents.items()}


@dataclass(eq=False)
class _Task:
    """A visit that is under way, with its share of the budget."""

    visit: Visit
    steps: Steps
    budget: Budget
    #: The calls or programs that it waits for. Empty once it has ended.
    needs: Step = field(default_factory=list[Ask])
    #: How often it has needed calls, and how many such turns the rounds so far have given it.
    turns: int = 0
    turns_given: int = 0
    costliest_call: Use = field(default_factory=Use)

    @property
    def is_behind(self) -> bool:
        """Whether this round still waits for it."""
        return bool(self.needs) and self.turns <= self.turns_given

    @property
    def has_ended(self) -> bool:
        """Whether it has ended within the turns that it was given."""
        return not self.needs and self.turns <= self.turns_given


class Rounds:
    """Schedules the calls and programs of a round's visits, within the budget."""

    def __init__(
        self,
        workflow: Workflow,
        runner: Runner,
        budget: Budget,
        concurrency: int | None,
        overlap: bool | None = False,
    ) -> None:
        self._workflow = workflow
        self._runner = runner
        self._budget = budget
        self._concurrency = concurrency or sys.maxsize
        self.callers = callers_of(workflow, workflow.context)
        self.failures = Failures(workflow.context)
        self._costliest_call = Use()
        self._costliest_visit = Use()
        self._are_remote = all(caller.remote for caller in self.callers.values())
        self._overlap = self._are_remote if overlap is None else overlap
        self._tasks: list[_Task] = []
        #: Those whose step is in a thread, which puts its result in the queue.
        self._running: set[_Task] = set()
        self._supplied: SimpleQueue[tuple[_Task, list[Any] | BaseException]] = SimpleQueue()
        self._halt = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        """Send no further call. An interruption does not wait for those in flight."""
        self._halt.set()

    def affordable_visits(self, most: int) -> int:
        """Return how many visits to start: all their calls fit, and their tokens probably do."""
        workflow = self._workflow
        calls = sum(workflow.most_calls().values())
        costliest = self._costliest_visit
        if costliest.calls:
            scale = calls / costliest.calls
            visit = Use(calls, costliest.tokens * scale, costliest.cost * scale)
        else:
            call = greatest(
                [
                    Use.of(caller.backend, ASSUMED_PROMPT_TOKENS, workflow.reply_tokens)
                    for caller in self.callers.values()
                ]
            )
            visit = Use(calls, call.tokens * calls, call.cost * calls)
        spare = self._costliest_call._replace(calls=0)
        free = self._budget.without([task.budget for task in self._tasks])
        counts = range(most, 0, -1)
        return next((count for count in counts if free.fits([spare, visit] * count)), 0)

    def run(self, visits: Sequence[Visit], *, to_the_end: bool = True) -> list[Visit]:
        """Start the visits. Return those that end in this round, in the order of their start.

        That is all of them, or without `to_the_end` and if rounds overlap, at least one.
        """
        free = self._budget.without([task.budget for task in self._tasks])
        most_calls = sum(self._workflow.most_calls().values())
        for visit in visits:
            task = _Task(visit, self._workflow.steps(visit), free.share(len(visits), most_calls))
            self._tasks.append(task)
            self._advance(task, None)
        schedule = self._run_in_threads if self._are_remote else self._run_in_lockstep
        ended: list[_Task] = []
        while self._tasks and not ended:
            for task in self._tasks:
                task.turns_given += 1 if self._overlap and not to_the_end else sys.maxsize
            schedule()
            ended = [task for task in self._tasks if task.has_ended]
        self._tasks = [task for task in self._tasks if not task.has_ended]
        for task in ended:
            self._charge(task)
        return [task.visit for task in ended]

    def stop(self) -> list[BaseException]:
        """Send no further call, and wait for those in flight. Return the errors that they met."""
        self._halt.set()
        results = [self._supplied.get()[1] for _ in self._running]
        self._running.clear()
        return [result for result in results if isinstance(result, BaseException)]

    def _charge(self, task: _Task) -> None:
        use = task.budget.spent
        self._budget.charge(use)
        task.visit.calls = int(use.calls)
        task.visit.tokens = int(use.tokens)
        task.visit.cost = use.cost
        self._costliest_visit = greatest([self._costliest_visit, use])
        self._costliest_call = greatest([self._costliest_call, task.costliest_call])

    def _run_in_lockstep(self) -> None:
        while active := [task for task in self._tasks if task.is_behind][: self._concurrency]:
            # Programs come first, so that every visit has a part in the next batch of calls.
            batch = [task for task in active if isinstance(task.needs[0], Program)] or active
            results = iter(self._supply(batch))
            for task in batch:
                self._advance(task, [next(results) for _ in task.needs])

    def _run_in_threads(self) -> None:
        """Supply each step in a thread of its own. Visits that are ahead fill any free places."""
        self._start_steps()
        while any(task.is_behind for task in self._tasks):
            task, results = self._supplied.get()
            self._running.remove(task)
            if isinstance(results, BaseException):
                errors = [results, *self.stop()]
                raise min(errors, key=lambda error: isinstance(error, CancelledError))
            self._advance(task, results)
            self._start_steps()

    def _start_steps(self) -> None:
        idle = [task for task in self._tasks if task.needs and task not in self._running]
        idle.sort(key=lambda task: task.turns - task.turns_given)
        for task in idle[: self._concurrency - len(self._running)]:
            self._running.add(task)
            threading.Thread(target=self._supply_in_thread, args=[task], daemon=True).start()

    def _supply_in_thread(self, task: _Task) -> None:
        HALT.set(self._halt)
        try:
            self._supplied.put((task, self._supply([task])))
        except BaseException as error:
            self._supplied.put((task, error))

    def _advance(self, task: _Task, results: Any) -> None:
        """Send a visit the results of its last step, and note what it needs next."""
        task.needs = list[Ask]()
        try:
            task.needs = task.steps.send(results)
        except StopIteration:
            pass
        except Unfinished as reason:
            task.visit.unfinished = str(reason)
            self._workflow.context.counts[str(reason)] += 1
        if task.needs and isinstance(task.needs[0], Ask):
            task.turns += 1

    def _supply(self, batch: list[_Task]) -> list[Any]:
        """Return a result for each need. They are all programs, or all calls."""
        if isinstance(batch[0].needs[0], Ask):
            return self._ask(batch)
        programs = [program for task in batch for program in cast(list[Program], task.needs)]
        return self.failures.run(self._runner.run, programs)

    def _ask(self, batch: list[_Task]) -> list[Any]:
        """Make the calls. One is sent only if the most that it can use fits its visit's budget."""
        asks = [cast(Ask, need) for task in batch for need in task.needs]
        tasks = [task for task in batch for _ in task.needs]
        budgets = [task.budget for task in tasks]
        answers: list[Any] = [Unfinished("skipped_over_budget")] * len(asks)
        for caller in dict.fromkeys(self.callers.values()):
            unsent = {
                index: Use.at_most(caller.backend, ask.request)
                for index, ask in enumerate(asks)
                if self.callers[ask.role] is caller
            }
            for index, worst_case in unsent.items():
                tasks[index].costliest_call = greatest([tasks[index].costliest_call, worst_case])
            while sent := _affordable_calls(unsent, budgets):
                requests = [asks[index].request for index in sent]
                replies = self.failures.run(caller.complete, requests)
                for index, reply in zip(sent, replies, strict=True):
                    answers[index] = reply
                    del unsent[index]
                    use = Use.of(caller.backend, *tokens_billed(reply))
                    budgets[index].charge(use)
        return answers


def _affordable_calls(worst_cases: dict[int, Use], budgets: Sequence[Budget]) -> list[int]:
    """Return the indices of the calls that their budgets can bear together, at the worst."""
    reserved: dict[Budget, list[Use]] = {}
    affordable = []
    for index, worst_case in worst_cases.items():
        uses = reserved.setdefault(budgets[index], [])
        if budgets[index].fits([*uses, worst_case]):
            uses.append(worst_case)
            affordable.append(index)
    return affordable
