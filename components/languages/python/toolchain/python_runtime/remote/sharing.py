"""Keeps the two processes' copies of mutable containers in step.

Only one process runs at a time. Before it hands over, it sends the items of each container that it
has changed, and of a long one only the stretches that differ. So changed arguments, aliases and
cycles behave as in one process. A container is forgotten once either side no longer refers to it.

Looking for changes takes time in proportion to all that is shared. Once that has used up an
allowance, only a call's own arguments and result are checked each time, and the rest now and then.
"""

# ruff: noqa: TID251

import sys
from _thread import _count as other_threads
from collections.abc import Callable
from operator import is_
from typing import Any

from . import splices
from .containers import ATOMS, Kind

#: The items that replace those from a start to a stop. With no stop, they are all the items.
Change = tuple[int, int | None, list[Any]]
_LONG = 200
#: The allowance is counted in small containers, each of which takes about a microsecond.
_ALLOWANCE = 300_000
_ALLOWANCE_PER_MESSAGE = 16
_ITEMS_PER_UNIT = 32


class _Entry:
    __slots__ = ("agreed", "container", "is_flat", "items", "kind")

    def __init__(self, container: Any, kind: Kind) -> None:
        self.container = container
        self.kind = kind
        #: What it held at the last message, or None before the other side has anything.
        self.items: list[Any] | None = None
        #: The same in the order of the messages, which a set may not have kept.
        self.agreed: list[Any] = []
        #: Whether it is long or packed, and holds no other container.
        self.is_flat = False

    def changes(self) -> list[Change]:
        """Return what the other side lacks, and note that it has it."""
        is_long = len(self.agreed) > _LONG
        if is_long and type(self.container) is list and not other_threads():
            items = self.container
        else:
            items = self.kind.read(self.container)
        if self.items is not None and self._are_same(items, self.items):
            return []
        if not is_long:
            self.items = self.agreed = items
            return [(0, None, items)]
        changes: list[Change] = [
            (start, stop, items[first:last])
            for start, stop, first, last in splices.between(self.agreed, items)
        ]
        _apply(changes, self.agreed)
        self.items = self.agreed
        return changes

    def apply(self, changes: list[Change]) -> None:
        """Make the other side's changes."""
        container = self.container
        is_in_step = (
            len(self.agreed) > _LONG
            and type(container) is list
            and not other_threads()
            and splices.have_same_items(container, self.agreed)
        )
        _apply(changes, self.agreed)
        if is_in_step:
            _apply(changes, container)
            self.items = self.agreed
        else:
            self.kind.fill(container, self.agreed)
            self.items = self.kind.read(container)

    def _are_same(self, items: list[Any], known: list[Any]) -> bool:
        if self.kind.is_packed:
            return items == known
        if len(known) > _LONG:
            return splices.have_same_items(items, known)
        return len(items) == len(known) and all(map(is_, items, known))


def _apply(changes: list[Change], items: list[Any]) -> None:
    for start, stop, replacement in changes:
        items[start:stop] = replacement


class SharedContainers:
    """The containers that both processes hold, by number."""

    def __init__(self, first_number: int) -> None:
        #: One side gives out the even numbers, and the other the odd ones.
        self._next = first_number
        #: The solution's side leaves it to the tests to release a long argument, which they may
        #: well pass again.
        self._keeps_long = first_number == 0
        self._entries: dict[int, _Entry] = {}
        self._numbers: dict[int, int] = {}
        self._unchecked: list[int] = []
        self._allowance = _ALLOWANCE

    def share(self, container: Any, kind: Kind) -> int:
        """Return a container's number. The items of a new one are among the next `changes`."""
        number = self._numbers.get(id(container))
        if number is None:
            number = self._next
            self._next += 2
            self.adopt(number, container, kind)
            self._unchecked.append(number)
        return number

    def adopt(self, number: int, container: Any, kind: Kind) -> Any:
        """Take `container` as the copy of the other side's container, and return it."""
        self._entries[number] = _Entry(container, kind)
        self._numbers[id(container)] = number
        return container

    def get(self, number: int) -> Any:
        """Return the container with this number, or None."""
        entry = self._entries.get(number)
        return entry and entry.container

    def among(self, values: Any) -> list[int]:
        """Return the numbers of the shared containers in a tuple, and in the tuples in it."""
        numbers = []
        waiting = [values] if self._entries else []
        while waiting:
            for value in waiting.pop():
                if id(value) in self._numbers:
                    numbers.append(self._numbers[id(value)])
                elif type(value) is tuple:
                    waiting.append(value)
        return numbers

    def updates(
        self, encode: Callable[[list[Any]], Any], involved: list[int], only_new: bool
    ) -> tuple[list[Any], list[int]]:
        """Return the number and changes of each new or changed container, and those to forget.

        `involved` are those in the arguments and the result of the call at hand.
        """
        self._allowance += _ALLOWANCE_PER_MESSAGE
        if not self._entries:
            return [], []
        is_full = self._allowance > 0 and not only_new
        if is_full:
            self._unchecked = list(self._entries)
        elif not only_new:
            self._unchecked = list(dict.fromkeys([*self._within(involved), *self._unchecked]))
        checked, changes, cost = self._check(encode)
        self._allowance -= cost * is_full
        return changes, [] if only_new else [number for number in checked if self._release(number)]

    def _check(self, encode: Callable[[list[Any]], Any]) -> tuple[list[int], list[Any], int]:
        """Return the containers that were due for a check, their changes, and the work in vain."""
        changes = []
        cost = 0
        for number in self._unchecked:  # Encoding appends the containers that it comes across.
            entry = self._entries[number]
            if parts := entry.changes():
                changes.append((number, [(*place, encode(items)) for *place, items in parts]))
                self._note_flatness(entry, parts)
            else:
                cost += 1 + len(entry.agreed) // _ITEMS_PER_UNIT
        checked = self._unchecked
        self._unchecked = []
        return checked, changes, cost

    def _within(self, numbers: list[int]) -> list[int]:
        """Return these containers, and those that they held when they were last checked."""
        reached = [number for number in dict.fromkeys(numbers) if number in self._entries]
        seen = set(reached)
        for number in reached:
            entry = self._entries[number]
            for inner in () if entry.is_flat else self.among(entry.agreed):
                if inner not in seen:
                    seen.add(inner)
                    reached.append(inner)
        return reached

    def fill(self, number: int, changes: list[Change]) -> None:
        """Apply the other side's changes to one container."""
        entry = self._entries[number]
        entry.apply(changes)
        self._note_flatness(entry, changes)

    def _note_flatness(self, entry: _Entry, changes: list[Change]) -> None:
        if len(entry.agreed) <= _LONG:
            entry.is_flat = entry.kind.is_packed
        elif entry.is_flat or changes[0][1] is None:
            entry.is_flat = all(
                ATOMS.issuperset(map(type, items)) or not self.among(items) for *_, items in changes
            )

    def _release(self, number: int) -> bool:
        """Forget a container if nothing else here refers to it, and return whether it is so."""
        if number % 2 != self._next % 2 and self._entries[number].is_flat and self._keeps_long:
            return False
        is_unused = sys.getrefcount(self._entries[number].container) <= 2
        if is_unused:
            self.forget(number)
        return is_unused

    def forget(self, number: int) -> None:
        """Stop keeping a container in step."""
        if entry := self._entries.pop(number, None):
            self._numbers.pop(id(entry.container), None)
