from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_lib import Architecture, Budget, Network

caps = st.none() | st.integers(0, 40)
sizes = st.tuples(st.integers(0, 3), st.integers(1, 4), caps, caps)


def budget(hidden_layers, width, slots, nonzeros, inputs=1, outputs=1):
    return Budget(**locals())


def by_brute_force(hidden_layers, width, slots, nonzeros, inputs, outputs):
    """Each allowed list of widths, with each allowed number of nonzeros."""
    allowed = set()
    for n in range(hidden_layers + 1):
        for hidden in product(range(1, width + 1), repeat=n):
            d = (inputs, *hidden, outputs)
            P = sum(np.multiply(d[1:], d[:-1])) + sum(d[1:])
            if slots is None or slots >= P:
                allowed |= {(d, k) for k in range(P + 1) if nonzeros is None or k <= nonzeros}
    return allowed


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(sizes, sizes, st.sampled_from([(1, 1), (6, 1), (1, 5), (5, 5)]))
def test_listing_and_inclusion_agree_with_brute_force(small, large, ends):
    ours, theirs = by_brute_force(*small, *ends), by_brute_force(*large, *ends)
    listed = [shape.widths for shape in budget(*small, *ends).architectures()]
    assert sorted(listed) == sorted({widths for widths, _ in ours})
    assert (budget(*small, *ends) <= budget(*large, *ends)) == (ours <= theirs)


def test_large_budgets_are_compared_without_being_listed():
    assert budget(200, 512, 10**6, None) <= budget(200, 512, 10**6 + 1, None)
    assert not budget(200, 512, 10**6, None) <= budget(200, 512, 10**5, None)
    assert budget(200, 512, None, None) <= budget(200, 512, 10**9, None)


def test_slots_and_nonzeros_are_different_caps():
    net = Network([[[1], [-1]], [[1, 1]], [[2]]], [[0, 0], [-1], [0]])
    assert net in budget(2, 2, 9, 6)
    for tighter in (1, 2, 9, 6), (2, 1, 9, 6), (2, 2, 8, 6), (2, 2, 9, 5):
        assert net not in budget(*tighter)
    assert Architecture([1, 2, 1], np.tanh) not in budget(2, 2, None, None)
    with pytest.raises(ValueError, match="width must be a whole number of at least 1"):
        budget(1, 0, None, None)
