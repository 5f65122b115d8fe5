import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import false_discovery_control

from codelantern import stats


def test_a_conformal_p_value_counts_ties_against_the_item():
    p_values = stats.conformal_p_values([9, 3, 2.5, 0], [1, 2, 3, 3])
    assert p_values == pytest.approx([1 / 5, 3 / 5, 3 / 5, 1])
    assert stats.conformal_p_values([9], []) == pytest.approx([1])


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(1, 300), min_size=1, max_size=30))
def test_the_flags_are_those_of_scipy(thousandths):
    p_values = np.array(thousandths) / 1000
    fdr = 0.1003  # which no adjusted p-value equals
    expected = false_discovery_control(p_values) <= fdr
    assert stats.benjamini_hochberg(p_values, fdr).tolist() == expected.tolist()


def test_no_items_have_no_flags():
    assert stats.benjamini_hochberg([], 0.1).tolist() == []
