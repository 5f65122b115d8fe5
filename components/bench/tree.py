"""The search tree, in which a node may have several parents, and its TD(0) values.

A child has all the concepts of each parent at no lower difficulty, and differs from it. So there
is no cycle. The root is left implicit: the starting nodes have depth 1 and no parents.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Annotated, Literal, Protocol

from pydantic import Field

from codelantern.components.bench.space import Space, State
from codelantern.components.bench.visit import Visit
from codelantern.marks import kind
from codelantern.registry import register

Share = Annotated[float, Field(ge=0, le=1)]


@dataclass(eq=False)
class Node:
    """A state in the tree, with its visits and values."""

    state: State
    depth: int
    #: The phase that made it.
    phase: int
    parents: list["Node"] = field(default_factory=list, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)
    visits: list[Visit] = field(default_factory=list, repr=False)
    #: By phase: its value, how many rewards went into that, and what its own visits changed.
    values: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))
    updates: Counter[int] = field(default_factory=Counter)
    changes: defaultdict[int, list[float]] = field(default_factory=lambda: defaultdict(list))

    def is_evaluated(self, phase: int) -> bool:
        """Return whether a visit to this node itself has changed that phase's value."""
        return bool(self.changes.get(phase))

    def ancestors(self, once: bool = True) -> Iterator[tuple["Node", int]]:
        """Yield each ancestor with its shortest distance, or without `once`, with every path's."""
        level = [self]
        met = set()
        distance = 0
        while level := [parent for node in level for parent in node.parents]:
            distance += 1
            if once:
                level = [node for node in dict.fromkeys(level) if node not in met]
                met.update(level)
            yield from ((node, distance) for node in level)


class Tree:
    """The nodes of a search, starting from each concept at its easiest."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.nodes: dict[State, Node] = {}
        #: All of them, by the round in which they ended, and then in the order of selection.
        self.visits: list[Visit] = []
        ladders = (space.ladder([concept]) for concept in space.concepts)
        self.starts = [self.add(ladder[0], [], 1) for ladder in ladders if ladder]

    def add(self, state: State, parents: Sequence[Node], phase: int) -> Node:
        """Return the node of a state, which is made if need be, and gains these parents."""
        if state not in self.nodes:
            depth = 1 + max((parent.depth for parent in parents), default=0)
            self.nodes[state] = Node(state, depth, phase)
        node = self.nodes[state]
        for parent in parents:
            if parent not in node.parents:
                node.parents.append(parent)
                parent.children.append(node)
        return node

    def reach(self, state: State, phase: int) -> Node:
        """Return the node of a state, below those of the same concepts at each lower difficulty."""
        above: list[Node] = []
        for step in self.space.ladder(state.concepts):
            if step.level <= state.level:
                above = [self.add(step, above, phase)]
        return above[0]


@kind("tree")
class Rules(Protocol):
    """How rewards change the tree's values, and how the tree grows."""

    def update(self, node: Node, reward: float, phase: int) -> None:
        """Take a reward into the values that this phase keeps."""

    def expand(
        self, tree: Tree, node: Node, partners: Sequence[Node], phase: int, random: Random
    ) -> None:
        """Give the node a further child, if there can be one."""


@register("tree", "td")
@dataclass
class TemporalDifference:
    """TD(0) values, and growth by combining concepts or raising the difficulty."""

    alpha: Share = 0.9
    gamma: Share = 0.9
    #: `printed` is the thesis's v += gamma^d r, under which values grow without bound.
    backup: Literal["td", "printed"] = "td"
    #: Update an ancestor once, however many paths lead to it.
    once: bool = True
    #: The chance that an expansion combines concepts.
    combine: Share = 0.25
    max_concepts: Annotated[int, Field(ge=1)] = 4
    #: One node for each set of concepts and difficulty.
    merge: bool = True

    def update(self, node: Node, reward: float, phase: int) -> None:
        change = self.alpha * (reward - node.values[phase])
        node.values[phase] += change
        node.changes[phase].append(abs(change))
        node.updates[phase] += 1
        for ancestor, distance in node.ancestors(self.once):
            target = self.gamma**distance * reward
            value = ancestor.values[phase]
            step = target if self.backup == "printed" else self.alpha * (target - value)
            ancestor.values[phase] += step
            ancestor.updates[phase] += 1

    def expand(
        self, tree: Tree, node: Node, partners: Sequence[Node], phase: int, random: Random
    ) -> None:
        space = tree.space
        current = node.state
        ladder = space.ladder(current.concepts)
        harder = [(state, [node]) for state in ladder if state.level > current.level][:1]
        combined = []
        for partner in partners:
            other = partner.state
            state = space.state(current.concepts + other.concepts, max(current.level, other.level))
            size = len(state.concepts)
            fits = max(len(current.concepts), len(other.concepts)) < size <= self.max_concepts
            if fits and space.offers(state):
                combined.append((state, [node, partner]))
        actions = [combined, harder] if random.random() < self.combine else [harder, combined]
        # An action that would add nothing gives way to the other, unless that one is ruled out.
        for options in actions[: 2 if 0 < self.combine < 1 else 1]:
            taken = {child.state for child in node.children} if self.merge else set()
            if options := [option for option in options if option[0] not in taken]:
                state, parents = random.choice(options)
                while not self.merge and state in tree.nodes:
                    state = replace(state, copy=state.copy + 1)
                tree.add(state, parents, phase)
                return
