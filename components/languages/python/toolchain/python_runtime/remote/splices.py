"""Finds where two long lists differ, so that only those items cross between the processes.

Items are compared by identity, as the addresses in CPython's lists. That tells 1 from 1.0, runs no
code of theirs, and takes a nanosecond for several items.
"""

import ctypes

#: Where to put items: the start and stop in the old list, and those of the items in the new one.
Splice = tuple[int, int, int, int]
_WORD = ctypes.sizeof(ctypes.c_void_p)
#: A list ends with the address of its items, and its capacity.
_ITEMS_OFFSET = list.__basicsize__ - 2 * _WORD
#: A stretch of this many items is sent whole if any of them has changed.
_BLOCK = 32
_memcmp = ctypes.PyDLL(None).memcmp
_memcmp.argtypes = (ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)


def have_same_items(first: list[object], second: list[object]) -> bool:
    """Return whether two lists hold the very same objects. No other thread may change them."""
    size = len(first) * _WORD
    return len(first) == len(second) and not _memcmp(_address(first), _address(second), size)


def between(old: list[object], new: list[object]) -> list[Splice]:
    """Return what turns one list into the other, in order. Only the last changes the length."""
    old_start = _address(old)
    new_start = _address(new)
    growth = len(new) - len(old)
    shorter = min(len(old), len(new))

    def differs(start: int, stop: int, shift: int = 0) -> bool:
        places = (old_start + start * _WORD, new_start + (start + shift) * _WORD)
        return bool(_memcmp(*places, (stop - start) * _WORD))

    # The common end is moved by an insertion or a deletion before it, and need not be sent.
    common_end = 0
    step = 1 << shorter.bit_length() if growth else 0
    while step := step // 2:
        stop = len(old) - common_end
        if common_end + step <= shorter and not differs(stop - step, stop, growth):
            common_end += step
    aligned = shorter - common_end
    splices: list[Splice] = []
    waiting = [(0, aligned)]
    while waiting:
        start, stop = waiting.pop()
        if not differs(start, stop):
            continue
        if stop - start > _BLOCK:
            middle = (start + stop) // 2
            waiting += [(middle, stop), (start, middle)]
            continue
        if splices and splices[-1][1] == start:
            start = splices.pop()[0]
        splices.append((start, stop, start, stop))
    if growth:
        splices.append((aligned, len(old) - common_end, aligned, len(new) - common_end))
    return splices


def _address(items: list[object]) -> int:
    return ctypes.c_void_p.from_address(id(items) + _ITEMS_OFFSET).value or 0
