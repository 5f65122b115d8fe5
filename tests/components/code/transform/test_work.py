"""How often the pipeline parses a source, and the shortcut in its limit on depth."""

import pytest

from codelantern.components.code.transform.pipeline import Pipeline
from codelantern.components.code.transform.source import Source
from codelantern.components.languages.java.transform import parsed as java
from codelantern.components.languages.python.transform import parsed as python

PYTHON = "def f%d(xs):\n    for x in xs:\n        if x:\n            return x\n"
JAVA = "class A%d { int f(int n) { while (n > 0) { if (n > 5) { n--; } } return n; } }"


@pytest.mark.parametrize(
    ("language", "text", "parse"), [("python", PYTHON, python.parse), ("java", JAVA, java._root)]
)
def test_each_version_of_a_source_is_parsed_once(context, language, text, parse):
    parse.cache_clear()
    sources = [Source(text=text % number, language=language) for number in range(20)]
    results = Pipeline(context).apply(sources)
    changes = sum(tally["applied"] > 0 for result in results for tally in result.tallies.values())
    assert changes == 4 * len(sources)
    assert parse.cache_info().misses == len(sources) + changes


@pytest.mark.parametrize("word", ["item", "item2", "_", "end", "kept", "tem", "other"])
def test_one_word_is_taken_just_if_it_is_among_all(word):
    source = Source(text="éend = _item.item2 + item", language="", reserved=frozenset({"kept"}))
    assert source.is_taken(word) == (word in source.taken) == (word in ("item", "item2", "kept"))


@pytest.mark.parametrize("form", ["{}x", "@{}x\ndef f(): pass", "if a: y = f'{{{}x}}'"])
def test_depth_is_measured_exactly_also_on_one_line(form):
    def height(node):
        return 1 + max(map(height, python.children(node)), default=0)

    for count in range(python.MAX_DEPTH - 8, python.MAX_DEPTH + 2):
        text = form.format("-" * count)
        assert python.parses(text) == (height(python.source_tree(text)) <= python.MAX_DEPTH)
