"""The quick ways in which `score_code` counts give what the plain ways give."""

import sysconfig
from pathlib import Path, PurePosixPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from radon.metrics import h_visit, mi_visit
from radon.raw import analyze

from codelantern.components.code.languages import by_name
from codelantern.components.code.scoring.metrics import analyse
from codelantern.components.languages.python.line_counts import count_lines
from codelantern.components.score.code.static import Duplication
from codelantern.components.score.items import Item
from codelantern.components.score.nearest import Candidates

SEEDED = settings(max_examples=150, derandomize=True, deadline=None, database=None)
STATEMENTS = [
    *("", "   ", "# a comment \\", "x = 1  # it's", "x = 1; y = 2;", "x = a[1:]; y = a[1:2]"),
    *("if x: pass; y", "if x: y = 1", "if (y := 1): pass", "f = lambda: 0.5; g = lambda: 'a'; 1"),
    *("'doc'", "rb'doc'", "'doc'  # said", "'a' 'b'", "'''a\n\n  # b:\n'''", "'a\\\nb'"),
    *("x = '''\n\n;'''  # end", "x = {\n  1: 2,  # one\n\n  # two\n}", "x = 1 + \\\n  2"),
    *('x = \'#(\' "\\""', "def f(\n  a: int,\n):  # why\n  pass", "\f", "assert'x'"),
]


def assert_counted_as_radon_does(source):
    raw = analyze(source)
    lines = count_lines(source)
    assert (lines.total, lines.code, lines.logical) == (raw.loc, raw.sloc, raw.lloc)
    assert lines.comments == raw.multi + max(raw.comments, raw.single_comments)
    if raw.sloc:
        assert lines.comment_percentage == 100 * (raw.comments + raw.multi) / raw.sloc


@SEEDED
@given(st.lists(st.sampled_from(STATEMENTS), max_size=6))
def test_lines_of_any_statements_are_radons(statements):
    assert_counted_as_radon_does("\n".join(statements))


@pytest.mark.parametrize("name", ["bisect", "heapq", "shlex", "textwrap"])
def test_lines_of_real_modules_are_radons(name):
    assert_counted_as_radon_does(Path(sysconfig.get_path("stdlib"), f"{name}.py").read_text())


def test_large_data_has_radons_measures():
    rows = ", ".join(f"{n}: [{n}, -{n}, (x or {n}, 'a')]" for n in range(100))
    source = f"def f(x):\n    return [0, 1] + [{{{rows}}}, 1 if x else 2]\n"
    analysis = analyse(source, by_name("python"))
    assert analysis.maintainability == mi_visit(source, True)
    assert analysis.halstead.effort == h_visit(source).total.effort
    assert analysis.complexity.whole == 102


PATHS = st.lists(st.sampled_from("abcde"), max_size=4).map(lambda names: "/".join([*names, "x.py"]))


@SEEDED
@given(st.lists(PATHS, min_size=1, max_size=8, unique=True), PATHS)
def test_the_nearest_file_shares_most_folders_and_has_fewest_others(paths, path):
    def nearness(other):
        ours, theirs = (set(PurePosixPath(each).parent.parts) for each in (path, other))
        return len(ours & theirs), -len(ours ^ theirs)

    files = [Item(id=name, group=name, path=name, text="") for name in paths]
    assert Candidates(files).nearest(path).path == max(paths, key=nearness)


@SEEDED
@given(st.lists(st.text("ab", min_size=1, max_size=24), min_size=1, max_size=3))
def test_duplication_covers_each_passage_that_comes_again(words):
    def comes_again(number, start):
        passage = words[number][start : start + 5]
        elsewhere = any(passage in word for other, word in enumerate(words) if other != number)
        return elsewhere or words[number].rfind(passage) - words[number].find(passage) >= 5

    files = [
        Item(id=str(number), group="", text=" ".join(word), language="python")
        for number, word in enumerate(words)
    ]
    shares = Duplication(None, min_tokens=5)._shares(files)
    for number, word in enumerate(words):
        starts = [start for start in range(len(word) - 4) if comes_again(number, start)]
        covered = {place for start in starts for place in range(start, start + 5)}
        assert shares[str(number)] == len(covered) / len(word)
