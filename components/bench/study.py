"""PrismBench: search the space of concepts and difficulties for where a model's code fails."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from codelantern.components.bench import report, storage
from codelantern.components.bench.agents import Agent
from codelantern.components.bench.challenges import Bank
from codelantern.components.bench.evaluation.budget import Budget
from codelantern.components.bench.evaluation.roles import basis, check_roles, forecast
from codelantern.components.bench.evaluation.rounds import Rounds, callers_of
from codelantern.components.bench.evaluation.workflow import Workflow
from codelantern.components.bench.memory import Memory, MemoryCheck
from codelantern.components.bench.metrics import summarise
from codelantern.components.bench.phases import Phase
from codelantern.components.bench.search import Search
from codelantern.components.bench.space import CONCEPTS, DIFFICULTIES, Space
from codelantern.components.bench.tree import Rules, Tree
from codelantern.components.bench.weakness import Evidence
from codelantern.components.data.problem import Problem, Problems
from codelantern.components.data.tables.records import column_name
from codelantern.components.models.backend import Backend
from codelantern.components.sandbox.programs import Sandbox
from codelantern.components.sandbox.running import Runner
from codelantern.context import Context
from codelantern.errors import ConfigError
from codelantern.findings import Findings, Metrics
from codelantern.marks import Added
from codelantern.registry import register
from codelantern.report.console import progress

Name = Annotated[str, Field(pattern=r"\w", coerce_numbers_to_str=True)]
Names = Annotated[tuple[Name, ...], Field(min_length=1)]
_SECONDS_BETWEEN_SAVES = 30


@register("study", "bench")
@dataclass
class Bench:
    """Search concepts and difficulties for where a model's code fails."""

    context: Context
    data: Problems
    sandbox: Sandbox
    tree: Rules
    phase1: Phase
    phase2: Phase
    phase3: Phase
    designer: Agent
    tester: Agent
    solver: Agent
    fixer: Agent
    validator: Agent
    error_analyser: Agent
    pattern_analyser: Agent
    #: By default, all of the bank's, or with a designer PrismBench's ten.
    concepts: Names | None = None
    #: Easiest first.
    difficulties: Names = DIFFICULTIES
    retries: Annotated[int, Field(ge=0, le=20)] = 3
    use_tester: bool = True
    use_fixer: bool = True
    analyse: Literal["all", "phase3"] = "all"
    reply_tokens: Annotated[int, Field(ge=1)] = 2048
    #: End a reply with its first block of code. It saves time, and cuts off a model that reasons.
    stop_at_code: bool = False
    #: The search ends, with its report, before it would pass one of these.
    max_calls: Annotated[int | None, Field(ge=1)] = 2000
    max_tokens: Annotated[int | None, Field(ge=1)] = None
    max_cost: Annotated[float | None, Field(gt=0)] = None
    #: Visits that are selected together, before any of their results is known.
    round_size: Annotated[int, Field(ge=1, le=1024)] = 16
    #: How many of them are under way at once. By default, all.
    concurrency: Annotated[int | None, Field(ge=1)] = None
    #: Start the next round while long visits go on. By default, if every role is on a server.
    overlap: Annotated[bool | None, Added()] = None
    #: Check whether the solver has seen the bank's challenges. Its calls are outside the budget.
    memory: MemoryCheck | None = None

    @staticmethod
    def preflight(settings: dict[str, Any]) -> dict[str, Any]:
        """Spell the concepts and difficulties as a bank's labels are spelled."""
        return {
            key: list(dict.fromkeys(map(column_name, settings[key])))
            for key in ("concepts", "difficulties")
            if settings[key]
        }

    def forecast(self) -> list[str]:
        """Say what a run would ask of each model, and what that may cost."""
        workflow = self.workflow()
        callers = callers_of(workflow, self.context)
        check_roles(callers, self.max_cost, self.context)
        lines = forecast(workflow, callers, self._budget())
        if self.memory:
            lines += ["The check of the bank:", *self.memory.forecast(*self._to_check(workflow))]
        return lines + self.context.warnings

    def run(self) -> Findings:
        """Search, and write up what was found."""
        workflow = self.workflow()
        memory = Memory(*self.memory.check(*self._to_check(workflow))) if self.memory else None
        search, controls = self.search(workflow)
        for visit in search.tree.visits:
            storage.record(visit, self.context)
        evidence = Evidence(search.tree.visits, search.tree.space.concepts)
        metrics = summarise(search) | controls | (memory.metrics(search.tree) if memory else {})
        findings = report.findings(
            search, metrics, evidence, basis(workflow, search.rounds.callers)
        )
        return memory.added_to(findings) if memory else findings

    def search(self, workflow: Workflow) -> tuple[Search, Metrics]:
        """Run the three phases. Return the search, and the metrics of its bank's controls."""
        context = self.context
        bank = workflow.bank
        budget = self._budget()
        with (
            Runner(self.sandbox, context) as runner,
            Rounds(workflow, runner, budget, self.concurrency, self.overlap) as rounds,
        ):
            check_roles(rounds.callers, self.max_cost, context)
            controls = bank.vet(runner) if bank else {}
            tree = Tree(bank.space if bank else Space(self.concepts or CONCEPTS, self.difficulties))
            search = Search(context, tree, self.tree, rounds, budget, self.round_size, self.retries)
            if not search.next_round_size():
                raise ConfigError(
                    f"The budget has no room for one visit, which may take "
                    f"{sum(workflow.most_calls().values())} calls. Raise study.max_calls, "
                    "study.max_tokens or study.max_cost."
                )
            with self._progress() as search.after_round:
                for number, phase in enumerate((self.phase1, self.phase2, self.phase3), start=1):
                    search.endings[number] = phase.run(search)
        storage.save(search)
        search.require_verdict()
        return search, controls

    def _to_check(self, workflow: Workflow) -> tuple[list[Problem], Backend]:
        """Return the bank's challenges as they were published, and the solver's model."""
        solver = self.solver.backend()
        if not workflow.bank or solver is None:
            raise ConfigError(
                "memory checks a bank, and a designer's challenges are new. Drop one."
            )
        used = {challenge.id for challenge in workflow.bank.challenges}
        return [problem for problem in self.data.problems() if problem.id in used], solver

    def _budget(self) -> Budget:
        return Budget(self.max_calls, self.max_tokens, self.max_cost)

    def workflow(self) -> Workflow:
        """Return the steps of a visit, with the agents that are on and the bank, if it is used."""
        by_role = {
            "designer": self.designer,
            "solver": self.solver,
            **({"tester": self.tester} if self.use_tester else {}),
            **({"fixer": self.fixer} if self.use_fixer else {}),
            **({"validator": self.validator} if self.use_tester else {}),
            "error_analyser": self.error_analyser,
            "pattern_analyser": self.pattern_analyser,
        }
        agents = {role: agent for role, agent in by_role.items() if agent.backend() is not None}
        bank = None
        if "designer" not in agents:
            bank = Bank(self.data.problems(), self.concepts, self.difficulties, self.context)
        elif not getattr(self.data, "is_embedded", True):
            raise ConfigError("Challenges come from data.path or designer_model. Give only one.")
        analysed = (1, 2, 3) if self.analyse == "all" else (3,)
        workflow = Workflow(
            self.context, agents, bank, self.retries, self.reply_tokens, self.stop_at_code, analysed
        )
        if "tester" not in agents and not workflow.has_references:
            raise ConfigError("study.use_tester=false needs a bank with tests for every challenge.")
        return workflow

    @contextmanager
    def _progress(self) -> Iterator[Callable[[Search], None]]:
        """Yield a callback that moves the progress bar, extends the curve and saves the tree."""
        shown = 0
        saved = time.monotonic()

        def after_round(search: Search) -> None:
            nonlocal shown, saved
            last = search.history[-1]
            calls = int(search.budget.spent.calls)
            advance(calls - shown)
            shown = calls
            point = {"step": last.visits, "phase": last.phase, "nodes": last.nodes, "calls": calls}
            self.context.curve("search", dict(point))
            if time.monotonic() - saved > _SECONDS_BETWEEN_SAVES:
                storage.save(search)
                saved = time.monotonic()

        with progress("Searching; calls", self.max_calls) as advance:
            yield after_round
