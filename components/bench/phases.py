"""PrismBench's three phases: map what the model can do, find what it cannot, and vary that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Protocol

from pydantic import Field

from codelantern.components.bench.policies import Policy, View
from codelantern.components.bench.rewards import Reward
from codelantern.components.bench.search import Search
from codelantern.components.bench.tree import Node, Share
from codelantern.marks import kind
from codelantern.registry import register

Count = Annotated[int, Field(ge=1)]
#: A node whose visits keep breaking off is given up after this many.
_MOST_TRIES = 3


@kind("phase")
class Phase(Protocol):
    """One stage of the search."""

    def run(self, search: Search) -> str:
        """Evaluate nodes, and say in a few words why that ended."""


@dataclass(kw_only=True)
class _Exploring:
    """A phase that selects nodes by a policy, and expands those of high value."""

    policy: Policy
    #: A node with at least this value is expanded, if it is no deeper than `max_depth`.
    threshold: float
    max_depth: Count
    #: The phase has converged when this many visits in a row change a value by less than `delta`.
    delta: Annotated[float, Field(ge=0)]
    checks: Count = 5
    #: `every_node` asks that of each evaluated node's own visits, as PrismBench defines it.
    convergence: Literal["sampled", "every_node"] = "sampled"
    #: Do not converge before every starting node has been evaluated.
    await_starts: bool = True
    #: Nor before every node that the phase has made. Without this, a few repeats of what the
    #: model is known to solve end the phase while the tree is still growing.
    await_new: bool = True
    #: The phase also ends when this share of the budget is spent, or after `max_visits`.
    until: Share
    max_visits: Count = 2000

    def _explore(
        self, search: Search, phase: int, values: int, starts: Sequence[Node], reward: Reward
    ) -> str:
        """Evaluate rounds until the phase ends. `values` is the phase whose values it updates."""
        tree = search.tree
        walks = self.policy.walks_tree()
        search.stability[values] = self.delta, self.checks
        earlier_visits = len(tree.visits)
        streak = 0
        converged = False
        while True:
            busy = [node for node, _ in search.under_way]
            waiting = _waiting(starts, phase) if self.await_starts else []
            unsent = [node for node in waiting if node not in busy]
            left = self.max_visits - (len(tree.visits) + len(busy) - earlier_visits)
            size = min(search.next_round_size(), left)
            ending = ""
            if walks and converged:
                ending = "convergence"
            elif not left:
                ending = "its limit of visits"
            elif not size:
                ending = "the budget"
            # Without phase 1's starting nodes, some concept would not have been met at all.
            elif search.budget.used >= self.until and not (unsent and phase == 1):
                ending = "its share of the budget"
            if ending and not busy:
                return ending
            random = search.random("select")
            nodes = [] if ending else unsent[:size]
            if not ending and len(nodes) < size:
                view = View(tree, phase, values, starts, (*busy, *nodes))
                nodes += self.policy.select(view, size - len(nodes), random)
            for node in search.evaluate(nodes, phase, values, reward, to_the_end=False):
                streak = streak + 1 if node.changes[values][-1] < self.delta else 0
                started = not waiting or not _waiting(starts, phase)
                converged |= started and streak >= self.checks
                if walks and node.values[values] >= self.threshold and node.depth <= self.max_depth:
                    partners = [
                        other
                        for other in tree.nodes.values()
                        if other.is_evaluated(values) and other.values[values] >= self.threshold
                    ]
                    search.rules.expand(tree, node, partners, phase, random)
            if self.await_new:
                made = [
                    node for node in tree.nodes.values() if node.phase == phase and node.parents
                ]
                converged &= not _waiting(made, phase)
            if self.convergence == "every_node":
                evaluated = [node for node in tree.nodes.values() if node.is_evaluated(values)]
                converged &= all(search.is_stable(node, values) for node in evaluated)


def _waiting(nodes: Sequence[Node], phase: int) -> list[Node]:
    """Return the nodes that have no verdict in this phase, and have not been given up."""

    def is_waiting(node: Node) -> bool:
        visits = [visit for visit in node.visits if visit.phase == phase]
        return len(visits) < _MOST_TRIES and all(visit.reward is None for visit in visits)

    return list(filter(is_waiting, nodes))


@register("phase", "mapping")
@dataclass(kw_only=True)
class Mapping(_Exploring):
    """Phase 1: from each concept at its easiest, go on wherever the model succeeds."""

    reward1: Reward
    threshold: float = 0.4
    max_depth: Count = 5
    delta: Annotated[float, Field(ge=0)] = 0.3
    until: Share = 0.5

    def run(self, search: Search) -> str:
        return self._explore(search, 1, 1, search.tree.starts, self.reward1)


@register("phase", "discovery")
@dataclass(kw_only=True)
class Discovery(_Exploring):
    """Phase 2: from phase 1's nodes of low value, go on wherever the model fails."""

    reward2: Reward
    threshold: float = 0.6
    max_depth: Count = 10
    delta: Annotated[float, Field(ge=0)] = 0.1
    until: Share = 0.85
    #: It starts from the nodes that phase 1 left below this value, or else from the leaves.
    start_below: float = 0.4
    #: Keep values apart from phase 1's, since the reward runs the other way.
    own_values: bool = True

    def run(self, search: Search) -> str:
        nodes = list(search.tree.nodes.values())
        low = [node for node in nodes if node.is_evaluated(1) and node.values[1] < self.start_below]
        leaves = [node for node in nodes if not node.children]
        starts = sorted(low, key=lambda node: node.values[1]) or leaves
        search.failure_values = 2 if self.own_values else 1
        starts = starts if self.policy.walks_tree() else []
        return self._explore(search, 2, search.failure_values, starts, self.reward2)


@register("phase", "variation")
@dataclass
class Variation:
    """Phase 3: further challenges where phase 2 found failure, to see whether it is systematic."""

    reward2: Reward
    #: Nodes above this value in phase 2 are taken, worst first, while the budget lasts.
    threshold: float = 0.5
    variations: Annotated[int, Field(ge=0)] = 5

    def run(self, search: Search) -> str:
        key = search.failure_values
        hard = [
            node
            for node in search.tree.nodes.values()
            if any(visit.phase == 2 for visit in node.visits) and node.values[key] > self.threshold
        ]
        hard.sort(key=lambda node: -node.values[key])
        waiting = [node for node in hard for _ in range(self.variations)]
        while waiting or search.under_way:
            size = search.next_round_size()
            if not size and not search.under_way:
                return "the budget"
            list(search.evaluate(waiting[:size], 3, 3, self.reward2, to_the_end=False))
            del waiting[:size]
        return "having varied every node"
