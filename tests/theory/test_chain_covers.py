"""The width-one chain: N = 4 in the worked example, and ⌈L / (ε − 1)⌉ in general."""

import math
from fractions import Fraction

import numpy as np
import pytest

from course_lib import BoundedClass, PiecewiseLinear, sup_distance
from course_lib.theory.chain_covers import chain, missed_ramp, ramp
from course_lib.theory.packings import DOMAIN, too_close


@pytest.mark.parametrize("L", [2, 4, 7])
def test_every_ramp_is_a_member(L):
    for s in -1, 0, Fraction(1, 3), 1:
        for t in (Fraction(n, 3) for n in range(-3 * L, 3 * L + 1)):
            assert max(abs(ramp(s, t, L).exact_parameters)) <= 1
            assert sup_distance(ramp(s, t, L), PiecewiseLinear(DOMAIN, [t - s, t + s]), DOMAIN) == 0
    with pytest.raises(ValueError, match="offset"):
        ramp(1, L + 0.1, L)


@pytest.mark.parametrize("eps", [2, Fraction(7, 3) - Fraction(1, 10**9)])
def test_the_worked_example_needs_exactly_four(eps):
    assert missed_ramp([-3, -1, 1, 3], eps, 4) is None
    zigzag = [ramp((-1) ** j, 4 - Fraction(8 * j, 3), 4) for j in range(4)]
    assert too_close(zigzag, eps) is None
    assert too_close(zigzag, Fraction(7, 3)) == (0, 1)


def test_the_four_constants_serve_random_and_extreme_members():
    assert BoundedClass(chain(4), 1, 1).activation_bounds[-1] == 5
    thetas = np.random.default_rng(0).uniform(-3, 3, (20_000, 8)).clip(-1, 1)
    values = chain(4).evaluate(thetas, np.linspace(-1, 1, 9)[:, None])
    assert abs(values - [-3, -1, 1, 3]).max(axis=1).min(axis=1).max() == pytest.approx(2)


@pytest.mark.parametrize("removed", [-3, -1, 1, 3])
def test_each_constant_is_needed(removed):
    rest = {-3, -1, 1, 3} - {removed}
    missed = ramp(1, missed_ramp(rest, 2, 4), 4)
    assert all(sup_distance(missed, ramp(0, c, 4), DOMAIN) > 2 for c in rest)


@pytest.mark.parametrize("L", [2, 5, 9])
@pytest.mark.parametrize("eps", [Fraction(n, 4) for n in (8, 9, 12, 20)])
def test_cover_and_packing_meet_at_every_length(L, eps):
    size = math.ceil(L / (eps - 1))
    assert missed_ramp([(2 * j + 1) * (eps - 1) - L for j in range(size)], eps, L) is None
    offsets = [Fraction(2 * L * j, max(size - 1, 1)) - L for j in range(size)]
    assert too_close([ramp((-1) ** j, t, L) for j, t in enumerate(offsets)], eps) is None


def test_no_constants_cover_below_radius_one():
    assert missed_ramp(np.linspace(-5, 5, 101), 0.99, 4) is not None
