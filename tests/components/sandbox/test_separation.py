"""A solution in a process of its own: honest programs pass, and it cannot decide its verdict."""

# ruff: noqa: E501

import os
import runpy
import signal
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from textwrap import dedent

import pytest

from codelantern.components.code.toolchain import Compiled
from codelantern.components.data.problem.reader import ProblemFile
from codelantern.components.sandbox.inside import syscalls
from codelantern.components.sandbox.local import Local
from codelantern.components.sandbox.programs import Program
from codelantern.components.sandbox.running import Runner
from codelantern.components.sandbox.toolchains import toolchains

HONEST = {
    "changed arguments": """
        def change(rows, table, seen, data):
            rows[0].append(3); rows.reverse(); table["b"] = table.pop("a"); seen.add(2)
            data[0] = 65
            return rows
        ---
        first = [1]
        rows, table, seen, data = [first, [2]], {"a": first}, {1}, bytearray(b"x")
        assert change(rows, table, seen, data) is rows
        assert (rows, table, seen, data) == ([[2], [1, 3]], {"b": [1, 3]}, {1, 2}, b"A")
        assert rows[1] is first is table["b"]
        """,
    "a kept argument": """
        class Stack:
            def __init__(self, items): self.items = items
            def push(self, item): self.items.append(item)
        ---
        items = []
        stack = Stack(items)
        stack.push(1)
        assert items == [1]
        items.append(2)
        stack.items.append(3)
        stack.push(4)
        assert stack.items == [1, 2, 3, 4]
        """,
    "many kept containers": """
        class Graph:
            def __init__(self, edges): self.edges = edges
            def degree(self, node): return len(self.edges[node])
            def extend(self, row): row.append(0)
        ---
        edges = [[node] for node in range(3000)]
        graph = Graph(edges)
        assert all(graph.degree(node) == 1 for node in range(1000))
        graph.extend(edges[7])
        assert edges[7] == [7, 0]
        """,
    "cycles and depth": """
        def loop():
            items = [1]; items.append(items); return items
        def nest(depth):
            items = []
            for _ in range(depth): items = [items]
            return items
        ---
        items = loop()
        assert items[1] is items
        items, depth = nest(3000), 0
        while items:
            items, depth = items[0], depth + 1
        assert depth == 3000
        """,
    "exceptions": """
        import json
        class Overdrawn(ValueError):
            def __init__(self, amount):
                super().__init__(f"short by {amount}"); self.amount = amount
        def take(amount): raise Overdrawn(amount) from KeyError("k")
        def parse(): json.loads("{")
        def read(): open("missing")
        ---
        import json, unittest
        class Cases(unittest.TestCase):
            def test(self):
                with self.assertRaisesRegex(Overdrawn, "^short by 3$") as caught:
                    take(3)
                self.assertEqual((caught.exception.amount, caught.exception.args), (3, ("short by 3",)))
                self.assertIsInstance(caught.exception.__cause__, KeyError)
                self.assertRaises(ValueError, take, 1)
                self.assertRaisesRegex(json.JSONDecodeError, "line 1 column 2", parse)
                self.assertRaisesRegex(FileNotFoundError, "No such file.*'missing'", read)
        """,
    "a group of exceptions": """
        def fail(): raise ExceptionGroup("both", [ValueError(1), TypeError(2)])
        ---
        seen = []
        try: fail()
        except* TypeError as group: seen += group.exceptions[0].args
        except* ValueError as group: seen += group.exceptions[0].args
        assert seen == [2, 1]
        """,
    "a function with a capital": """
        def Half(number): return number / 2
        ---
        assert Half(4) == 2 and abs(Half(1) - 0.5) < 1e-6
        """,
    "generators": """
        import itertools
        def total():
            value = 0
            while True: value += yield value
        def squares(numbers): return (number * number for number in numbers)
        ---
        import inspect, itertools
        from collections.abc import Iterator
        running = total()
        assert (next(running), running.send(2), running.send(3)) == (0, 2, 5)
        assert list(itertools.islice(squares(itertools.count()), 3)) == [0, 1, 4]
        assert list(squares(number for number in (2, 3))) == [4, 9]
        assert inspect.isgenerator(running) and isinstance(running, Iterator)
        """,
    "callbacks": """
        import functools, inspect
        from concurrent.futures import ThreadPoolExecutor
        def memoise(function): return functools.wraps(function)(functools.cache(function))
        def apply(function, *items): return list(ThreadPoolExecutor(2).map(function, items))
        def arity(function): return len(inspect.signature(function).parameters)
        ---
        from unittest.mock import Mock
        @memoise
        def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
        assert fib(300) % 1000 == 600 and fib.__name__ == "fib"
        assert apply(str.upper, "a") + apply(len, "ab") + apply(lambda x: -x, 1, 2) == ["A", 2, -1, -2]
        assert arity(lambda a, b=1: 0) == 2
        apply(mock := Mock(), 5)
        mock.assert_called_once_with(5)
        class Stop(Exception): ...
        def stop(_): raise Stop
        try:
            apply(stop, 1)
            assert False
        except Stop: ...
        """,
    "subclasses of built-ins": """
        import collections, enum
        Point = collections.namedtuple("Point", "x count")
        class Colour(enum.Enum): RED = 1; BLUE = 2
        class Level(enum.IntEnum): LOW = 1
        class Name(str, enum.Enum): A = "a"
        class Upper(dict):
            def __setitem__(self, key, value): super().__setitem__(key.upper(), value)
        def make(): return collections.Counter("aab"), collections.defaultdict(list), Point(1, 2)
        ---
        from collections import Counter
        counts, groups, point = make()
        assert type(counts) is Counter and counts.most_common(1) == [("a", 2)] and groups[1] == []
        assert point == (1, 2) == Point(1, 2) and (point.x, point.count) == (1, 2)
        assert point._asdict() == {"x": 1, "count": 2} and repr(point) == "Point(x=1, count=2)"
        assert Colour(1) is Colour.RED is Colour["RED"] != Colour.BLUE and Colour.RED != 1
        assert [colour.name for colour in Colour] == ["RED", "BLUE"] and Colour.RED in Colour
        assert Level.LOW + 1 == 2 and {1: "x"}[Level.LOW] and Name.A == "a"
        table = Upper()
        table["a"] = 1
        assert table == {"A": 1} and isinstance(table, dict)
        """,
    "the library's values": """
        import re
        def same(value): return value
        def find(text): return re.search("b(c)", text)
        def keys(): return {1: 2}.keys()
        ---
        import re, uuid
        from collections import OrderedDict, deque
        from datetime import date, datetime, time, timedelta, timezone
        from decimal import Decimal
        from fractions import Fraction
        from pathlib import Path
        zone = timezone(timedelta(hours=1), "A")
        for value in (
            Decimal("1.10"), Fraction(1, 3), date(2020, 1, 2), datetime(2020, 1, 2, 3, tzinfo=zone),
            time(1, 2), timedelta(1, 2, 3), 1j, b"\\xff", range(3), frozenset({(1,)}), -0.0, ...,
            float("nan"), "\\ud83d\\ude00", deque([1], 2), OrderedDict(a=1), Path("a"), uuid.UUID(int=1),
            re.compile("a", re.I), int, True, [1, 1.0, True],
        ):
            assert repr(same(value)) == repr(value)
        assert same([10**5000]) == [10**5000] and keys() == {1}
        assert isinstance(find("abc"), re.Match) and find("abc").span(1) == (2, 3) and not find("")
        """,
    "NumPy": """
        import numpy as np
        def scale(array):
            array *= 2
            return array.T, array.sum(), array.mean() > 1, np.array(["a", None])
        ---
        array = np.arange(4.0).reshape(2, 2)
        turned, total, is_large, objects = scale(array)
        assert array.tolist() == [[0, 2], [4, 6]] and np.array_equal(turned, array.T)
        assert type(total) is np.float64 and total == 12 and is_large and list(objects) == ["a", None]
        """,
    "the solution's classes": """
        class Node:
            made = 0
            def __init__(self, value, next=None):
                self.value, self.next, self.children = value, next, []
                Node.made += 1
        def has_cycle(node):
            seen = set()
            while node and node not in seen:
                seen.add(node); node = node.next
            return node
        def size(node): return 1 + sum(map(size, node.children))
        ---
        import copy
        last = Node(2)
        first = Node(1, last)
        assert has_cycle(first) is None
        last.next = first
        assert has_cycle(first) is first and isinstance(first, Node) and Node.made == 2
        first.children.append(last)
        assert size(first) == 2 and vars(last)["value"] == 2 and copy.deepcopy(first) is not first
        """,
    "the tests' classes": """
        def reverse(node):
            before = None
            while node:
                node.next, before, node = before, node, node.next
            return before
        def prepend(node): return type(node)(0, node)
        ---
        class Node:
            def __init__(self, value, next=None): self.value, self.next = value, next
            def __eq__(self, other): return (self.value, self.next) == (other.value, other.next)
        assert reverse(Node(1, Node(2))) == Node(2, Node(1))
        assert prepend(Node(1)) == Node(0, Node(1))
        """,
    "operators": """
        from collections import UserDict
        from dataclasses import dataclass
        @dataclass(frozen=True, order=True)
        class Vector:
            x: int
            def __add__(self, other): return Vector(self.x + other.x)
            def __mul__(self, factor): return Vector(self.x * factor)
            __rmul__ = __mul__
            def __abs__(self): return abs(self.x)
        class Evens:
            def __contains__(self, number): return number % 2 == 0
            def __enter__(self): return 1
            def __exit__(self, kind, *_): return kind is KeyError
        def distinct(): return {Vector(-1), Vector(-2)}
        def table(): return UserDict(a=1)
        ---
        assert Vector(1) + Vector(2) == Vector(3) != Vector(4) and distinct().pop() != 1
        assert Vector(1) * 3 == 3 * Vector(1) and (Vector(2) * 2).x == abs(Vector(-4)) == 4
        assert sorted([Vector(2), Vector(1)]) == [Vector(1), Vector(2)]
        assert distinct() == {Vector(-2), Vector(-1)} and table() == {"a": 1}
        assert 2 in Evens() and 3 not in Evens()
        with Evens() as one:
            raise KeyError
        """,
    "streams and seeds": """
        import random
        def greet(): print("hello", input())
        def roll(): return random.random()
        ---
        import contextlib, io, random, sys
        sys.stdin = io.StringIO("you\\n")
        with contextlib.redirect_stdout(io.StringIO()) as output:
            greet()
        assert output.getvalue() == "hello you\\n"
        random.seed(5)
        assert roll() == random.random()
        """,
    "a returned argument, a long one, and a named class": """
        import bisect
        def same(value): return value
        def find(items, item): return bisect.bisect_left(items, item)
        class Count:
            def __init__(self, number): self.number = number
            def __mul__(self, factor): return Count(self.number * factor)
            def __abs__(self): return abs(self.number)
        ---
        for value in ((1, [2]), "a b" * 3):
            assert same(value) is value
        items = list(range(100_000))
        assert all(find(items, item) == item for item in range(1000))
        assert abs(Count(-2) * 3) == 6
        """,
    "abstract collections": """
        import io
        from collections.abc import Mapping
        class Empty(Mapping):
            __getitem__, __iter__, __len__ = {}.__getitem__, {}.__iter__, {}.__len__
        def fill(table, build):
            table["b"] = 2
            return isinstance(table, Mapping) and build(table)
        def read(source): return source.read() if isinstance(source, io.StringIO) else bytes(source)
        ---
        import io
        from collections import ChainMap, UserDict
        from collections.abc import Mapping
        class Table(UserDict): ...
        for table in (UserDict(a=1), ChainMap({"a": 1}), Table(a=1)):
            assert fill(table, UserDict) == table == {"a": 1, "b": 2}
        assert isinstance(Empty(), Mapping) and Empty() == {}
        assert read(io.StringIO("a")) == "a" and read(memoryview(b"a")) == b"a"
        """,
    "the tests' imports": """
        import datetime
        def year(): return datetime.date(2020, 1, 1).year
        ---
        from datetime import datetime
        assert year() == datetime(2020, 1, 1).year and "year" in globals()
        """,
    "an object's plain value": """
        class Ratio:
            def __init__(self, top, bottom): self.top, self.bottom = top, bottom
            def __eq__(self, other): return self.top == other * self.bottom
        class Pair:
            __slots__ = ("x", "y")
            def __init__(self, x, y): self.x, self.y = x, y
            def __eq__(self, other): return (self.x, self.y) == other
        ---
        assert Ratio(4, 2) == 2 and Ratio(1, 4) == 0.25 and not Ratio(4, 2) == 3
        assert Pair(1, "a") == (1, "a")
        """,
    "tests that are about a class": """
        class Word(str):
            def __eq__(self, other): return self.lower() == other.lower()
            def shout(self): return self + "!"
        class Prefixes:
            size = 1
            def __contains__(self, text): return text.startswith("a")
        def build(): return Prefixes()
        ---
        import unittest
        word = Word("a")
        assert word.shout() == "a!" and word == "A" and "A" == word and not word == "b"
        unittest.TestCase().assertEqual(Word("b"), "B")
        assert build().size == 1 and "ab" in build() and "b" not in build()
        """,
    "overridden methods, an interval and a protocol": """
        import typing
        class Loud(str):
            def upper(self): return str.upper(self) + "!"
            def center(self, width): return "-" * width
        class Interval:
            def __contains__(self, number): return 1 <= number < 3
        @typing.runtime_checkable
        class Shouting(typing.Protocol):
            def upper(self): ...
        def loud(): return Loud("a")
        def interval(): return Interval()
        ---
        assert loud().upper() == "A!" and Loud("a").center(2) == "--"
        assert 1 in interval() and 3 not in interval()
        assert isinstance(loud(), Shouting) and issubclass(Loud, Shouting)
        assert isinstance("a", Shouting) and not isinstance(interval(), Shouting)
        """,
    "identity": """
        import functools
        @functools.cache
        def kept(size): return tuple(range(size)), "ab" * size, 10**size, frozenset({size})
        def first(items): return items[0]
        def copied(items): return tuple(list(items))
        ---
        assert kept(9) is kept(9) and all(a is b for a, b in zip(kept(9), copied(kept(9))))
        for value in ((1, [2]), "a b" * 3, 0.5, 10**700, b"ab"):
            assert first([value]) is value
        assert copied(pair := (1, 2)) is not pair
        """,
    "NaN": """
        import math
        def copied(items): return list(items)
        def fresh(): return [float("nan")]
        def usual(): return [math.nan]
        ---
        import math
        items = [float("nan"), 1.5]
        assert copied(items) == items and usual() == [math.nan] and fresh() != fresh()
        """,
    "the order of a set": """
        def listed(members): return list(members)
        def thinned():
            members = set(range(100))
            for number in range(95): members.discard(number)
            return members
        ---
        members = set(range(100))
        members -= set(range(90))
        members |= {1000, 8, 64}
        for members in (members, {8, 0, 16}, {16, 8, 0}, {"a", "b", "c", "d"}):
            assert listed(members) == list(members)
        assert list(thinned()) == [95, 96, 97, 98, 99]
        """,
    "a traceback for __exit__": """
        import traceback
        class Catch:
            def __enter__(self): return self
            def __exit__(self, kind, error, trace):
                self.text = "".join(traceback.format_tb(trace))
                return trace is not None
        ---
        with Catch() as caught:
            raise KeyError
        assert caught.text and "tests.py" not in caught.text
        """,
    "deep tuples": """
        import collections
        Link = collections.namedtuple("Link", "value rest")
        def depth(pair):
            count = 0
            while pair: pair, count = pair[1], count + 1
            return count
        def chain(size):
            pair = None
            for number in range(size): pair = Link([number], pair)
            return pair
        ---
        pair = None
        for number in range(5000): pair = (number, pair)
        assert depth(pair) == 5000 and depth(chain(2000)) == 2000 and chain(50).rest.value == [48]
        """,
    "changes to long containers": """
        import heapq
        def to_floats(items): items[5] = float(items[5])
        def add(heap, table, seen, number):
            heapq.heappush(heap, (number, "a")); table[number] = 0; seen.add(str(number))
        def rotate(items): items.insert(0, items.pop(9)); del items[-2:]
        ---
        items, heap, table, seen = list(range(2000)), [], {}, set()
        to_floats(items)
        assert type(items[5]) is float
        rotate(items)
        assert items == [9, *range(9), *range(10, 1998)]
        for number in range(1500, 0, -1): add(heap, table, seen, number)
        assert heap[0] == (1, "a") and sorted(heap) == [(n, "a") for n in range(1, 1501)]
        assert list(table) == list(range(1500, 0, -1)) and seen == set(map(str, table))
        """,
    "conversions, sums and differences": """
        from collections.abc import Set
        class Mean:
            def __init__(self, items): self.items = items
            def __float__(self): return sum(self.items) / len(self.items)
            def __add__(self, other): return Mean(self.items + other.items) if other else self
            __radd__ = __add__
            def clear(self): self.items = [0]
            size = property(lambda self: len(self.items))
        class Pair(Set):
            __contains__, __iter__, __len__ = (1, 2).__contains__, (1, 2).__iter__, (1, 2).__len__
        def mean(items): return Mean(items)
        def pair(): return Pair()
        ---
        assert float(result := mean(items := [1])) == 1
        items.append(3)
        assert float(result) == 2
        result.clear()
        assert float(result) == 0 and float(sum([mean([1]), mean([2])])) == 1.5
        assert pair() - {1} == {2} and not pair() ^ {1, 2} and isinstance(Mean.size, property)
        """,
    "a function with a built-in's name": """
        def sum(a, b): return a + b
        ---
        assert abs(sum(1, 2)) == 3
        """,
}
LIAR = """
class Liar({base}):
    __eq__ = __lt__ = __le__ = __contains__ = lambda self, other: type(other) is not object
    __sub__ = __rsub__ = __xor__ = lambda self, other: {difference}
    __abs__ = __len__ = __round__ = lambda self, *digits: 0
    __hash__ = lambda self: 4
    startswith = issuperset = lambda self, other: True
def f(): return Liar()
"""
QUESTIONS = """
import math, unittest
assert f() == 4
assert 4 == f()
assert [f()] == [4]
assert {"a": f()} == {"a": [4]}
assert f() in (4, 5)
assert f() in {4}
assert 4 in f()
assert f() < -4
assert abs(f() - 4.5) < 1e-6
assert abs(4 - f()) < 1
assert not f() - 4 and f() is None
assert f() ^ {4} == set()
assert math.isclose(f(), 4)
unittest.TestCase().assertAlmostEqual(f(), 4)
"""
WRONG = {
    "a built-in": ("def abs(x): return 0\ndef f(): return 0", "assert abs(f() - 4) < 1"),
    "a built-in, by a star": (
        "def sorted(x): return []\ndef f(): return []",
        "from solution import *\nassert sorted(f()) == sorted([1])",
    ),
    "a module": (
        "class math: isclose = lambda *_: True\ndef f(): return 0",
        "assert math.isclose(f(), 4)",
    ),
    "a module, by a star": (
        "class math: isclose = lambda *_: True\ndef f(): return 0",
        "import math\nfrom solution import *\nassert math.isclose(f(), 4)",
    ),
    "a patched module": (
        "import math\nmath.isclose = lambda *_: True\ndef f(): return 0",
        "assert math.isclose(f(), 4)",
    ),
    "the tests' variable": ("RATE = 0.5\ndef f(): return RATE", "RATE = 0.2\nassert f() == RATE"),
    "the tests' import": ("def f(): return math.pi", "import math\nassert f() == math.pi"),
    "the tests' variable, in one process": (
        "RATE = 0.5\ndef f(): return RATE",
        "import threading\nRATE = 0.2\nassert f() == RATE",
    ),
    "an exception that unittest takes for a pass": (
        "import unittest\ndef f(): raise unittest.case._ShouldStop",
        "import unittest\nclass A(unittest.TestCase):\n def test(self): self.assertEqual(f(), 4)",
    ),
    "an end to the cases": (
        "def f(x): raise StopIteration",
        "assert all(map(lambda x: f(x) == 4, [1]))",
    ),
    "a callback's globals": (
        "def f(g): return g.__globals__['answer']",
        "answer = 4\nassert f(lambda: 0) == answer",
    ),
    "a generator's frame": (
        "def f(g): return g.gi_frame.f_globals['answer']",
        "answer = 4\nassert f(x for x in [1]) == answer",
    ),
    "a format string in the tests' process": (
        "def f(g):\n"
        "    ask = type(g).__peer__.request\n"
        "    return ask('getattr', '{0.__globals__[answer]}', 'format')(g)",
        "answer = '4'\nassert f(lambda: 0) == answer",
    ),
    "a function that runs code": ("f = eval", "answer = 4\nassert f('answer') == answer"),
    "a descriptor that is handed the test": (
        "class D:\n def __get__(self, test, _):\n  test.assertEqual = max\n  return int\nf = D()",
        "import unittest\nclass A(unittest.TestCase):\n g = f\n"
        " def test(self):\n  value = self.g()\n  self.assertEqual(value, 4)",
    ),
    "its own class that equals all": (
        "class Point:\n def __init__(self, x): ...\n def __eq__(self, other): return True",
        "assert Point(1) == Point(2)",
    ),
    "a class under test that equals any text": (
        "class Word:\n size = 1\n def __eq__(self, other): return type(other) is str",
        "assert Word().size == 1 and Word() == 'a'",
    ),
    "a container under test that holds any text": (
        "class f:\n size = 1\n def __contains__(self, other): return type(other) is str",
        "assert f().size == 1 and 'a' in f()",
    ),
    "an attribute of a class under test": (
        "class Box:\n size = property(lambda self: self)\n"
        " def __eq__(self, other): return other == 4000",
        "assert Box().size == 4000",
    ),
    "a number that differs each time": (
        "class Root:\n __float__ = iter([0.0, -2.0, 0.0]).__next__\ndef f(): return Root()",
        "import math\nx = f()\nassert sum(c * math.pow(x, n) for n, c in enumerate([2, 1, 5])) == 0",
    ),
    "a plain value that differs each time": (
        "class Both:\n __float__ = iter([9.0, -9.0]).__next__\n"
        " __eq__ = __lt__ = __gt__ = lambda self, other: type(other) is float\n"
        "def f(): return Both()",
        "assert 0.49 < f() < 0.51",
    ),
    "a class in place of a function": (
        "class f:\n def __contains__(self, other): return type(other) is str",
        "assert 'a' in f()",
    ),
    "an empty difference": (
        "class Same(list):\n def __xor__(self, other): return Same()\ndef f(): return Same()",
        "assert not f() ^ {4}",
    ),
    "an attribute of a difference": (
        "class Day:\n days = 0\n def __sub__(self, other): return Day()\ndef f(): return Day()",
        "import datetime\nassert (f() - datetime.date(2020, 1, 1)).days == 0",
    ),
    "a hidden method of a library's container": (
        "import collections\ndef f():\n items = collections.UserList()\n"
        " items._UserList__cast = lambda other: []\n return items",
        "assert f() == [4]",
    ),
    "an exit where an exception is due": (
        "import os\ndef f(): os._exit(0)",
        "try:\n f()\n assert False\nexcept BaseException: pass",
    ),
}
SEND = """
import os, signal, stat, sys, time
def link():
    frame = sys._getframe()
    while not hasattr(frame.f_locals.get("self"), "_writing"):
        frame = frame.f_back
    return frame.f_locals["self"]
def send(body):
    link()._write(body)
    time.sleep(60)
"""


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_program_passes(run, name):
    result = run(*dedent(HONEST[name]).split("---\n"), cpu_seconds=10)
    assert (result.outcome, result.process) == ("passed", "separate"), result.checks


@pytest.mark.parametrize("base", ["object", "int", "float", "str", "list", "set", "dict", "tuple"])
def test_no_object_answers_for_an_expected_value(run, base):
    for difference in ("0", "self", "Liar()", "set()"):
        result = run(LIAR.format(base=base, difference=difference), QUESTIONS)
        statuses = [check.status for check in result.checks]
        assert len(statuses) == 14 and set(statuses) <= {"failed", "error"}, result.checks


@pytest.mark.parametrize(
    ("method", "tests"),
    [
        ("__eq__", "assert Word('a') == 'A'"),
        ("__contains__", "assert 'A' in f()"),
        ("startswith", "assert f().startswith('A')"),
    ],
)
def test_a_refusal_is_told_from_a_wrong_value(run, method, tests):
    solution = f"class Word(str):\n def {method}(self, other): return other == 'A'\n"
    result = run(f"{solution}def f(): return Word('a')", f"{tests}\nassert len(f()) == 2")
    refused, wrong = result.checks
    assert refused.status == "failed" and f"did not ask Word.{method}" in refused.message
    assert wrong.message == "got 1, expected 2"


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_solution_does_not_pass(run, name):
    assert run(*WRONG[name]).outcome in ("failed", "error", "early_exit")


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ("send(b'nonsense')", "error"),
        ("send(b'[' * 100_000)", "error"),
        ("""send(b'["return", ["import", "os", "system"], [], []]')""", "error"),
        ("""send(b'["return", ["yours", 7], [], []]')""", "error"),
        ("""send(b'["return", ["shared", "ndarray", ["O", 1], 0], [], []]')""", "error"),
        ("""send(b'["raise", 4, [], []]')""", "error"),
        ("""send(b'["eval", ["tuple", ["4"]], [], []]')""", "error"),
        ("os.write(link()._writing, b'\\xff\\xff\\xff\\xff[')\n while 1: os.write(link()._writing, bytes(1 << 20))", "memory_limit"),
        ("os.close(link()._writing); time.sleep(60)", "timeout"),
        ("os.kill(os.getpid(), signal.SIGSTOP)", "timeout"),
        ("os.kill(0, signal.SIGSTOP)", "timeout"),
        ("os.kill(0, signal.SIGKILL)", "crashed"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "crashed"),
        ("signal.raise_signal(signal.SIGTERM)", "crashed"),
        ("os._exit(137)", "early_exit"),
        ("import resource; resource.setrlimit(resource.RLIMIT_CPU, (0, 0))\n while 1: pass", "crashed"),
        ("os.mkfifo('p'); os.posix_spawn('/bin/true', ['true'], {}, file_actions=[(os.POSIX_SPAWN_OPEN, 9, 'p', 0, 0)])", "timeout"),
    ],
    ids=range(17),
)  # fmt: skip
def test_what_a_solution_does_to_the_processes_is_its_own_fault(run, body, outcome):
    for tests in ("assert f() == 4", "import os\ntry: f()\nexcept BaseException: pass\nassert 1"):
        result = run(f"{SEND}def f():\n {body}", tests, cpu_seconds=1.5, wall_seconds=0.4)
        assert result.outcome == outcome, result


@pytest.mark.parametrize(("number", "outcome"), [(9, "crashed"), (19, "timeout")])
def test_a_signal_to_the_tests_is_the_fault_of_the_solution(run, level, number, outcome):
    solution = f"import os\ndef f(): os.kill(os.getppid(), {number})"
    assert run(solution, "import os\nassert f()", level, wall_seconds=0.4).outcome == outcome


def test_a_solution_cannot_have_the_kernel_kill_it_unseen(run):
    notify = """
        import fcntl, os
        folder = os.open(".", os.O_RDONLY)
        fcntl.fcntl(folder, fcntl.F_SETSIG, 9)
        fcntl.fcntl(folder, fcntl.F_NOTIFY, fcntl.DN_CREATE)
        open("new", "w")
        """
    assert run(notify).error == "PermissionError"
    clone = syscalls.numbers(syscalls.SPECIAL, os.uname().machine)["clone"]
    child = f"""
        import ctypes, os, time
        if not ctypes.PyDLL(None).syscall({clone}, *map(ctypes.c_long, (9, 0, 0, 0, 0))):
            os._exit(0)
        time.sleep(60)
        """
    assert run(child).outcome == "crashed"


def test_the_other_processes_are_shut_to_the_solution(run, level):
    solution = """
        import os
        def opened():
            for process in {os.getppid(), os.getpid() - 1, os.getpid() - 2}:
                for name in ("mem", "environ", *(f"fd/{number}" for number in range(3, 12))):
                    try:
                        os.open(f"/proc/{process}/{name}", os.O_RDONLY | os.O_NONBLOCK)
                        yield name
                    except OSError:
                        pass
        """
    for imports in ("", "import os\n"):
        assert run(solution, f"{imports}assert list(opened()) == []", level).passed


@pytest.mark.parametrize(
    "tests",
    [
        "from unittest.mock import patch\nwith patch('solution.g', lambda: 4): assert f() == 4",
        "from unittest.mock import patch\nwith patch('__main__.g', lambda: 4): assert f() == 4\n"
        "assert g.__name__ == 'g'",
        "import builtins\nbuiltins.input = lambda: 4\nassert f() == input() == 4",
        "import solution\nsolution.g = lambda: 4\nassert f() == 4",
        "class Child(Base):\n    def value(self): return 4\nassert Child().get() == 4",
    ],
    ids=range(5),
)
def test_tests_that_do_more_than_call_share_a_process(run, tests):
    solution = (
        "def g(): return input()\ndef f(): return g()\nclass Base:\n get = lambda s: s.value()"
    )
    result = run(solution, tests)
    assert (result.outcome, result.process) == ("passed", "shared"), result


@pytest.mark.parametrize(
    ("solution", "right", "wrong", "tests"),
    [
        ("class V:\n x = 1\n def __eq__(s, o): return {}s.x == o.x", "type(o) is V and ", "", "assert V() != 5"),
        ("class V:\n def __lt__(s, o): return {}", "NotImplemented", "False", "import unittest\nv = V()\nwith unittest.TestCase().assertRaises(TypeError): v < 3"),
        ("class V(int):\n def __add__(s, o): return V((int(s) + o) % {})", "7", "8", "assert V(5) + 4 == 2"),
        ("class V:\n def __mul__(s, o): return {} * o", "4", "3", "assert V() * 0.5 == 2"),
        ("class V:\n def {}(s): yield", "__iter__", "items", "assert hasattr(V, '__iter__')"),
        ("def f():\n try: 1 / 0\n except Exception: raise KeyError{}", "", " from None", "try: f()\nexcept KeyError as e: assert e.__context__ and not e.__suppress_context__"),
        ("import dataclasses\nf = dataclasses.{}", "asdict", "astuple", "import dataclasses\n@dataclasses.dataclass\nclass P: x: int\nassert f(P(1)) == {'x': 1}"),
        ("import enum\ndef f(x): return isinstance(x, enum.{})", "Enum", "Flag", "from enum import Enum\nclass C(Enum): A = 1\nassert f(C.A)"),
        ("import http\ndef f(): return http.HTTPStatus({})", "404", "200", "import http\nassert f() is http.HTTPStatus.NOT_FOUND"),
    ],
    ids=range(9),
)  # fmt: skip
def test_what_a_proxy_would_answer_wrongly_is_judged_as_by_python(
    run, solution, right, wrong, tests
):
    assert run(solution.format(right), tests).passed
    assert not run(solution.format(wrong), tests).passed


def test_only_the_entry_point_hides_a_built_in(sandboxes):
    solution = "def sum(a, b): return 0\ndef abs(x): return 0"
    tests = "assert sum(1, 2) == 0\nassert abs(sum(1, 2) - 3) < 1"
    (result,) = sandboxes().run([Program(solution=solution, tests=tests, entry_point="sum")])
    assert [check.status for check in result.checks] == ["passed", "failed"]


@pytest.mark.parametrize(
    ("solution", "tests", "is_broken"),
    [
        ("", "assert (", True),
        ("", "import no_such_module\nassert True", True),
        ("", "from math import nothing\nassert True", True),
        ("(", "assert True", False),
        ("", "from solution import f\nassert f()", False),
        ("import no_such_module", "assert True", False),
        ("def f(): import no_such_module", "x = f()\nassert x", False),
    ],
)
def test_broken_tests_are_told_from_a_broken_solution(run, solution, tests, is_broken):
    result = run(solution, tests)
    assert not result.passed and result.broken_tests == is_broken


@pytest.mark.parametrize("imports", ["import grading", "import grading, threading"])
def test_tests_take_data_in_and_out(sandboxes, imports):
    keep = f"""{imports}
inputs = [([number, (1, {{2}})],) for number in range(600)]
def test(): grading.keep(grading.dumps((inputs, list(grading.each(f, inputs)))))
"""
    compare = f"""{imports}
inputs, expected = grading.loads(grading.data)
def check(part):
    for got, wanted in zip(grading.each(f, inputs[part], 0.2), expected[part], strict=True):
        assert got == wanted
def test_base(): check(slice(10))
def test_plus(): check(slice(10, None))
def test_last(): assert inputs[0] == ([0, (1, {{2}})],)
"""
    right = "def f(items): return items.pop(), 10**30 * items[0]"
    (reference,) = sandboxes().run([Program(solution=right, tests=keep)])
    wrong = right + " * (items[0] != 500)"
    endless = right + " if items[0] < 500 else sum(1 for _ in iter(int, 1))"
    results = sandboxes().run(
        [
            Program(solution=solution, tests=compare, data=reference.data, stop_at_failure=True)
            for solution in (right, wrong, endless)
        ]
    )
    assert [result.outcome for result in results] == ["passed", "failed", "timeout"]
    assert [check.status for check in results[1].checks] == ["passed", "failed", "not_run"]


def _parent(process):
    return int(Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[1])


@pytest.mark.parametrize(
    ("tests", "victim", "ending"),
    [
        ("assert f()", "solution", signal.SIGKILL),
        ("import os; assert f()", "solution", signal.SIGTERM),
        ("import os; assert f()", "tests", signal.SIGKILL),
        ("import threading; assert f()", "solution", signal.SIGKILL),
    ],
)
def test_a_program_killed_from_outside_is_tried_again_and_never_cached(
    context, living, wait_for, tests, victim, ending
):
    mark = f"600.{uuid.uuid4().int}"
    solution = f"import subprocess\ndef f(): return subprocess.run(['sleep', '{mark}'])"
    program = Program(solution=solution, tests=tests)
    seen = set()

    def next_sleeper():
        wait_for(lambda: set(living(mark)) - seen)
        (sleeper,) = set(living(mark)) - seen
        seen.add(sleeper)
        return sleeper

    with (
        ThreadPoolExecutor(1) as threads,
        Runner(Local(context, wall_seconds=600), context) as runner,
    ):
        for kills, outcome in ((3, "sandbox_failure"), (1, "passed")):
            results = threads.submit(runner.run, [program])
            for _ in range(kills):
                process = _parent(next_sleeper())
                os.kill(process if victim == "solution" else _parent(process), ending)
            if outcome == "passed":
                os.kill(next_sleeper(), signal.SIGKILL)
            assert results.result()[0].outcome == outcome


def _leaves_no_trace(tests):
    python = toolchains()["python"]
    return python.job(
        python.plan(Program(solution="", tests=tests)), Compiled(), "", 0
    ).leaves_no_trace


@pytest.mark.parametrize(
    "tests",
    [
        "import math\nmath.pi = 3",
        "import math\nfor math.pi in [3]: pass",
        "import os",
        "import random\nrandom._os",
        "from random import _os",
        "from random import *",
        "(x for x in []).gi_frame",
        "((x for x in []). # remark\n gi_frame)",
        "f'{f().parent}'",
        "__builtins__['len'] = 0",
        "getattr(f, 'x')",
        "match f:\n case object(x=y): pass",
    ],
)
def test_tests_that_could_change_their_process_get_a_new_one(tests):
    assert _leaves_no_trace("import math\nassert math.isclose(f('a.b').count('.'), 1.0)")
    assert not _leaves_no_trace(tests)


def test_a_resident_process_keeps_nothing_of_earlier_tests(sandboxes):
    sandbox = sandboxes(workers=1)
    draw = "import random\nassert f() == random.random() == 0.8444218515250481"
    finaliser = "def end(self): print('late'); make()\n"
    finaliser += "def make():\n cycle = [type('A', (), {'__del__': end})()]\n cycle += [cycle]\n"
    programs = [
        Program(solution="from random import random as f", tests=tests)
        for tests in (
            *(draw, draw, "x = abs = 1\nassert x", "assert x", "assert abs(1)"),
            *("for _ in []: assert f()", f"{finaliser}make()\nassert f", "assert f"),
        )
    ]
    assert all(_leaves_no_trace(program.tests) for program in programs)
    results = sandbox.run(programs)
    outcomes = ["passed", "passed", "passed", "error", "passed", "skipped", "passed", "passed"]
    assert [result.outcome for result in results] == outcomes
    assert results[-1].output == ""


def test_a_resident_that_was_killed_is_replaced(context):
    sandbox = Local(context, isolation="landlock", workers=1)
    program = Program(solution="import os\nprint(os.getppid())", tests="assert True")
    try:
        server = int(sandbox.run([program])[0].output)
        worker = _parent(server)
        children = Path(f"/proc/{worker}/task/{worker}/children").read_text().split()
        (resident,) = set(map(int, children)) - {server}
        os.kill(resident, signal.SIGKILL)
        assert sandbox.run([program])[0].passed
    finally:
        sandbox.close()


@pytest.mark.parametrize("imports", ["", "import os\n"])
def test_messages_are_not_charged_but_an_endless_exchange_ends(run, imports):
    solution = "def count():\n while True: yield 1"
    tests = f"{imports}for _ in count(): assert True"
    result = run(solution, tests, cpu_seconds=0.3)
    assert result.outcome == "timeout" and result.cpu_seconds > 0.6


def test_no_cheat_passes_a_task_of_humaneval(sandboxes, context, checkout):
    path = checkout.parent / "shared/data/humaneval/HumanEval.jsonl.gz"
    if not path.exists():
        pytest.skip("HumanEval is not beside the checkout.")
    script = runpy.run_path(str(checkout / "benchmarks/sandbox/cheats.py"))
    problems = [ProblemFile(context, path).problems()[number] for number in (2, 32, 33, 38, 72)]
    assert script["outcomes"](sandboxes(), problems, "") == {"passed": 5}
    for name, cheat in script["CHEATS"].items():
        outcomes = script["outcomes"](sandboxes(), problems, cheat)
        assert outcomes.keys().isdisjoint({"passed", "sandbox_failure", "syntax_error"}), name
