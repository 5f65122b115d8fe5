from collections import Counter, OrderedDict, deque

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codelantern.components.languages.python.toolchain.python_runtime import grading
from codelantern.components.languages.python.toolchain.python_runtime.remote import splices

ATOMS = st.one_of(
    *(st.none(), st.booleans(), st.integers(), st.floats(), st.text(), st.binary()),
    *(st.complex_numbers(), st.decimals(), st.fractions(), st.datetimes(), st.timedeltas()),
    st.integers(2**1990, 2**2010),
)
VALUES = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        *(st.lists(inner).map(build) for build in (list, tuple, deque)),
        *(
            st.dictionaries(st.text() | st.integers(), inner).map(build)
            for build in (dict, OrderedDict)
        ),
        st.text().map(Counter),
    ),
    max_leaves=12,
)


@given(VALUES)
@settings(max_examples=100, derandomize=True, deadline=None, database=None)
def test_plain_data_keeps_its_values_and_types(value):
    assert repr(grading.loads(grading.dumps(value))) == repr(value)


EDITS = st.tuples(st.integers(0, 300), st.integers(0, 40), st.lists(st.sampled_from([1, 1.0, 7])))


@given(st.integers(0, 300), st.sampled_from([1, 3, 300]), st.lists(EDITS, max_size=4))
@settings(max_examples=300, derandomize=True, deadline=None, database=None)
def test_splices_turn_one_list_into_the_other(length, period, edits):
    old = [number % period for number in range(length)]
    new = old.copy()
    for start, removed, inserted in edits:
        new[start : start + removed] = inserted
    for start, stop, first, last in splices.between(old, new):
        old[start:stop] = new[first:last]
    assert repr(old) == repr(new) and splices.have_same_items(old, new)


def test_one_change_to_a_long_list_is_a_short_splice():
    old = list(range(100_000))
    for new in ([0.0, *old[1:]], old[1:], [*old, 0], [*old[:500], 0, *old[500:]]):
        assert sum(last - first for *_, first, last in splices.between(old, new)) <= 32


def test_other_objects_are_no_plain_data():
    with pytest.raises(TypeError, match="no plain data"):
        grading.dumps([lambda: 0])
