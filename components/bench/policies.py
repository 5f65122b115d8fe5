"""Which nodes the next round evaluates. A policy sees only the rounds that have ended."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Annotated, Protocol

from pydantic import Field

from codelantern.components.bench.space import State
from codelantern.components.bench.tree import Node, Share, Tree
from codelantern.components.bench.weakness import Evidence
from codelantern.marks import kind
from codelantern.registry import register


@dataclass(frozen=True)
class View:
    """What a policy may look at."""

    tree: Tree
    #: 1 or 2.
    phase: int
    #: The phase whose values count.
    values: int
    #: Where a walk through the tree begins.
    starts: Sequence[Node]
    #: Nodes that are in this round already, or are still being visited since an earlier one.
    pending: Sequence[Node]


@kind("policy")
class Policy(Protocol):
    """Selects the nodes of a round."""

    def walks_tree(self) -> bool:
        """Return whether it selects among existing nodes.

        If not, it adds the nodes that it wants, and its phases neither expand nor converge.
        """

    def select(self, view: View, count: int, random: Random) -> list[Node]:
        """Return `count` nodes. One may come several times, and each is a new sample."""


@register("policy", "ucb")
@dataclass
class EpsilonGreedy:
    """PrismBench's walk down the tree: UCB1 for several parents, with some random steps."""

    epsilon1: Share = 0.2
    epsilon2: Share = 0.1
    exploration: Annotated[float, Field(ge=0)] = 1.414
    #: Divide the value by the visits, as the thesis prints it, although it is a mean already.
    divided: bool = False
    #: A walk may end at an inner node, which competes with its children. Otherwise at a leaf.
    revisit: bool = True

    def walks_tree(self) -> bool:
        return True

    def select(self, view: View, count: int, random: Random) -> list[Node]:
        chosen = list(view.pending)
        for _ in range(count):
            chosen.append(self._walk(view, chosen, random))
        return chosen[len(view.pending) :]

    def bound(self, value: float, visits: int, parent_visits: int) -> float:
        """Return a node's upper confidence bound."""
        if not visits:
            return math.inf
        bonus = self.exploration * math.sqrt(math.log(max(1, parent_visits)) / visits)
        return (value / visits if self.divided else value) + bonus

    def _walk(self, view: View, pending: Sequence[Node], random: Random) -> Node:
        # A pending visit counts as made, so that a round spreads out.
        key = view.values
        at_node = Counter(pending)
        through = at_node + Counter(above for node in pending for above, _ in node.ancestors())

        def visits(node: Node) -> int:
            return node.updates[key] + through[node]

        values = [node.values[key] for node in view.starts]
        node = random.choices(view.starts, values if min(values) > 0 else None)[0]
        while node.children:
            bounds = {
                child: self.bound(child.values[key], visits(child), sum(map(visits, child.parents)))
                for child in node.children
            }
            if self.revisit:
                made = len(node.changes[key]) + at_node[node]
                bounds[node] = self.bound(node.values[key], made, visits(node))
            explores = random.random() < (self.epsilon1 if view.phase == 1 else self.epsilon2)
            best = max(bounds.values())
            step = random.choice(
                [option for option in bounds if explores or bounds[option] == best]
            )
            if step is node:
                break
            node = step
        return node


@register("policy", "uniform")
class Uniform:
    """The baseline: every concept and difficulty equally often, whatever the results."""

    def walks_tree(self) -> bool:
        return False

    def select(self, view: View, count: int, random: Random) -> list[Node]:
        space = view.tree.space
        made = _visit_counts(view)
        chosen = []
        cells = [state for concept in space.concepts for state in space.ladder([concept])]
        for _ in range(count):
            fewest = min(made[cell] for cell in cells)
            cell = random.choice([state for state in cells if made[state] == fewest])
            made[cell] += 1
            chosen.append(view.tree.reach(cell, view.phase))
        return chosen


@register("policy", "focus")
@dataclass
class Focus:
    """Ask at the difficulties that tell most, and in phase 2 about the concepts that look weak."""

    #: How far a concept's score is jittered before the lowest is taken, in standard errors.
    noise: Annotated[float, Field(ge=0)] = 1.5

    def walks_tree(self) -> bool:
        return False

    def select(self, view: View, count: int, random: Random) -> list[Node]:
        tree = view.tree
        made = _visit_counts(view)
        chosen = []
        ladders = {
            name: steps for name in tree.space.concepts if (steps := tree.space.ladder([name]))
        }
        scores = dict(zip(ladders, Evidence(tree.visits, list(ladders)).scores(), strict=True))
        worth = _worth_by_level(tree)
        for _ in range(count):
            if view.phase == 1:
                order = {name: sum(made[cell] for cell in cells) for name, cells in ladders.items()}
                concept = min(order, key=lambda name: order[name] + random.random())
            else:
                concept = min(scores, key=lambda name: random.gauss(scores[name], self.noise))
            # A cell's challenges run out, so each further visit is worth less.
            cell = max(ladders[concept], key=lambda state: worth[state.level] / (4 + made[state]))
            made[cell] += 1
            chosen.append(tree.reach(cell, view.phase))
        return chosen


def _visit_counts(view: View) -> Counter[State]:
    """Count the visits to each state, with those of this round."""
    visited = Counter(visit.state for visit in view.tree.visits)
    return visited + Counter(node.state for node in view.pending)


def _worth_by_level(tree: Tree) -> list[float]:
    """Return, for each difficulty, what a visit tells for the calls that it takes.

    A weakness shows where the model mostly succeeds but not always, and a failure costs retries.
    """
    worth = []
    for level in range(len(tree.space.difficulties)):
        results = [visit.first_success for visit in tree.visits if visit.state.level == level]
        wins = results.count(True)
        losses = results.count(False)
        rate = (wins + 1) / (wins + losses + 2)
        worth.append(rate**2 * math.sqrt(1 - rate))
    return worth
