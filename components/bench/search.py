"""What the phases share: the tree, the budget, and the evaluation of a round."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from codelantern.components.bench.evaluation.budget import Budget
from codelantern.components.bench.evaluation.rounds import Rounds
from codelantern.components.bench.rewards import Reward
from codelantern.components.bench.tree import Node, Rules, Tree
from codelantern.components.bench.visit import Visit
from codelantern.context import Context
from codelantern.errors import Stopped

#: This many visits in a row without a verdict end the run, since more would only burn the budget.
_MOST_UNFINISHED = 32


@dataclass(frozen=True)
class Round:
    """The size of the tree at the end of a round."""

    phase: int
    visits: int
    nodes: int


@dataclass
class Search:
    """The state of a search."""

    context: Context
    tree: Tree
    rules: Rules
    rounds: Rounds
    budget: Budget
    round_size: int
    retries: int
    after_round: Callable[["Search"], None] = lambda search: None
    history: list[Round] = field(default_factory=list)
    #: Why each phase ended.
    endings: dict[int, str] = field(default_factory=dict)
    #: For the values of each phase that can converge: its `delta` and `checks`.
    stability: dict[int, tuple[float, int]] = field(default_factory=dict)
    #: Under which phase the values of phase 2 are kept.
    failure_values: int = 2
    #: The visits that stay for the next round, with their nodes. The tree does not have them yet.
    under_way: list[tuple[Node, Visit]] = field(default_factory=list)

    def random(self, purpose: str) -> Random:
        """Return a generator for this purpose in the coming round."""
        return self.context.random(purpose, len(self.history))

    def next_round_size(self) -> int:
        """Return how many visits the next round can add, within its size and the budget."""
        return self.rounds.affordable_visits(self.round_size - len(self.under_way))

    def is_stable(self, node: Node, values: int) -> bool:
        """Return whether each of a node's last few visits changed its value only a little."""
        delta, checks = self.stability[values]
        changes = node.changes[values]
        return len(changes) >= checks and max(changes[-checks:]) < delta

    def evaluate(
        self,
        nodes: Sequence[Node],
        phase: int,
        values: int,
        reward: Reward,
        *,
        to_the_end: bool = True,
    ) -> Iterator[Node]:
        """Visit the nodes at once. Then update each in turn, and yield it, if it got a verdict.

        Without `to_the_end`, long visits may stay `under_way`. A phase ends only when none is.
        """
        started = []
        for node in nodes:
            number = len(node.visits) + sum(other is node for other, _ in self.under_way)
            started.append(Visit(node.state, number, phase, len(self.history)))
            self.under_way.append((node, started[-1]))
        ended_ids = set(map(id, self.rounds.run(started, to_the_end=to_the_end)))
        ended = [(node, visit) for node, visit in self.under_way if id(visit) in ended_ids]
        self.under_way = [pair for pair in self.under_way if id(pair[1]) not in ended_ids]
        for node, visit in ended:
            node.visits.append(visit)
            self.tree.visits.append(visit)
        for node, visit in ended:
            if not visit.unfinished:
                visit.reward = reward.of(visit, self.retries)
                self.rules.update(node, visit.reward, values)
                yield node
        self.history.append(Round(phase, len(self.tree.visits), len(self.tree.nodes)))
        self.after_round(self)
        if len(self.tree.visits) >= _MOST_UNFINISHED:
            self.require_verdict()

    def require_verdict(self) -> None:
        """Stop, so that the run can be launched again, if none of the last visits got one."""
        recent = Counter(visit.unfinished for visit in self.tree.visits[-_MOST_UNFINISHED:])
        if recent and "" not in recent:
            reason = recent.most_common(1)[0][0]
            advice = {
                "skipped_cut_off_challenge": "Raise designer.max_tokens.",
                "skipped_empty_challenge": "Choose a stronger designer_model.",
                "skipped_unusable_tests": "Choose a stronger tester_model.",
                "skipped_over_budget": "Raise study.max_tokens or study.max_cost.",
            }.get(reason, "run.log says why. Mend that, and run the same command again to go on.")
            self.rounds.stop()
            self.rounds.failures.forget()
            raise Stopped(f"The last {recent.total()} visits got no verdict ({reason}). {advice}")
