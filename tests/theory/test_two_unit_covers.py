"""The branch-and-bound verifier is sound, and the staircases cover."""

from fractions import Fraction

import numpy as np
import pytest

from course_lib import Network, PiecewiseLinear, relu, sup_distance
from course_lib.theory import two_unit_covers
from course_lib.theory.cover_trials import nearest_distances
from course_lib.theory.packings import DOMAIN
from course_lib.theory.staircases import staircase
from course_lib.theory.two_unit_covers import ONE, TWO_UNITS, Undecided, inspect_cover

ZERO = PiecewiseLinear(DOMAIN, [0, 0])


def extreme_members(count):
    return np.random.default_rng(0).uniform(-2, 2, (count, 7)).clip(-1, 1).round(2)


def test_one_centre_needs_the_radius_of_the_whole_class():
    assert inspect_cover([ZERO], 5.02).missed is None
    assert sup_distance(inspect_cover([ZERO], 4.98).missed, ZERO, DOMAIN) > Fraction("4.98")


@pytest.mark.parametrize("eps", [4.98, 5.02])
def test_progress_only_rises_and_ends_at_one_with_either_verdict(eps):
    shares = []
    rounds = len(inspect_cover([ZERO], eps, progress=shares.append).boxes_per_round)
    assert len(shares) > rounds
    assert shares == sorted(set(shares))
    assert (shares[0], shares[-1]) == (0, 1)


def test_a_cover_with_no_slack_is_undecided_rather_than_guessed():
    with pytest.raises(Undecided, match="almost exactly"):
        inspect_cover([PiecewiseLinear([-1, Fraction(1, 3), 1], [0, 4, 0])], Fraction(23, 3))


def test_a_spike_between_all_the_nodes_is_seen():
    # Members reach -3 at the spike, so this centre needs a radius just over 7.
    spike = PiecewiseLinear([-1, 0.0001, 0.0002, 0.0003, 1], [0, 0, 4, 0, 0])
    assert sup_distance(inspect_cover([spike], 6.9).missed, spike, DOMAIN) > Fraction("6.9")
    assert inspect_cover([spike], 7.2).missed is None


@pytest.mark.parametrize("side", [0, ONE // 64, ONE // 2])
def test_the_envelopes_hold_between_the_nodes_too(side):
    rng, x, nodes = np.random.default_rng(side), np.linspace(-1, 1, 801), np.linspace(-1, 1, 9)
    corners = rng.integers(-128, 128, (4, 300)) * (ONE // 64)
    boxes = np.vstack([rng.choice([-1, 1], (2, 300)), corners]).astype(np.int32)
    low, high = two_unit_covers._envelopes(boxes, np.full(4, side, np.int32), cells=8)
    for box, below, above in zip(boxes.T, low.T, high.T, strict=True):
        ends = (box[2:] + side * rng.uniform(-1, 2, 4).clip(0, 1)).reshape(2, 2)
        f = box[:2] @ relu(ends @ [(1 - x) / 2, (1 + x) / 2])
        assert (np.interp(x, nodes, below) - 1e-6 <= f).all()
        assert (f <= np.interp(x, nodes, above) + 1e-6).all()


@pytest.mark.parametrize("seed", range(6))
def test_the_verdict_turns_where_a_large_sample_says_it_should(seed):
    thetas = np.random.default_rng(seed).uniform(-1, 1, (5, 7))
    centres = [Network.from_parameters(TWO_UNITS, theta.round(2)) for theta in thetas]
    sampled = nearest_distances(extreme_members(20_000), centres).max()
    missed = inspect_cover(centres, round(sampled - 0.02, 3)).missed
    assert max(abs(missed.exact_parameters)) <= 1
    assert min(sup_distance(missed, g, DOMAIN) for g in centres) > round(sampled - 0.02, 3)
    assert inspect_cover(centres, round(sampled + 0.15, 3)).missed is None


@pytest.mark.parametrize(
    ("centres", "eps", "cause"),
    [
        ([], 1, "at least one centre"),
        ([ZERO], 0, "positive"),
        ([ZERO], 5000, "at most 500"),
        ([PiecewiseLinear(DOMAIN, [0, 10**6])], 1, "at most 500"),
        ([PiecewiseLinear([0, 1], [0, 0])], 1, "outside"),
    ],
)
def test_bad_input_is_refused(centres, eps, cause):
    with pytest.raises(ValueError, match=cause):
        inspect_cover(centres, eps)


def test_every_member_follows_one_of_192_staircases():
    for theta in extreme_members(400):
        member = Network.from_parameters(TWO_UNITS, theta)
        centre = staircase(member, 0.9)
        assert sup_distance(member, centre, DOMAIN) <= Fraction(9, 10)
        assert abs(centre(-1)) * 10 in (9, 27, 45)
        assert [abs(slope) for slope in centre.slopes] == [2] * 5
