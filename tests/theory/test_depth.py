"""The closed forms against linear programs, and against networks that are really built."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import linprog

from course_lib import Architecture, Network, PiecewiseLinear, relu, sup_distance
from course_lib.theory import depth
from course_lib.theory.approximation import square_error

HALF = Fraction(1, 2)


def least_error(features, target):
    """The least largest error of any combination of the features, at these sample points."""
    A, ones = np.column_stack(features), np.ones((len(target), 1))
    cost = [0] * A.shape[1] + [1]
    sides = np.block([[A, -ones], [-A, -ones]]), np.concatenate([target, -target])
    return linprog(cost, *sides, bounds=(None, None)).fun


def sampled_error(net, steps):
    x = np.linspace(0, 1, steps + 1)
    return np.abs(net(x) - x**2).max()


def shallow(width):
    h = Fraction(2, 2 * width + 1)
    biases = [[-(i + HALF) * h for i in range(width)], [h * h / 8]]
    return Network([[[1]] * width, [[2 * h] * width]], biases)


def sawtooth(k):
    return Network([[[1], [1]], *[[[2, -4]] * 2] * (k - 1), [[2, -4]]], [*[[0, -HALF]] * k, [0]])


def yarotsky(m, drop):
    sums = [[Fraction(-2, 4**s), Fraction(4, 4**s), 1] for s in range(1, m + 1)]
    between = [[[2, -4, 0], [2, -4, 0], row] for row in sums[:-1]]
    return Network([[[1]] * 3, *between, sums[-1:]], [*[[0, -HALF, 0]] * m, [-drop]])


@pytest.mark.parametrize(("pieces", "one_in"), [(1, 8), (2, 32), (3, 72), (4, 128)])
def test_no_placing_of_the_bends_beats_equal_pieces(pieces, one_in):
    x = np.linspace(0, 1, 25)
    searched = min(
        least_error([x**0, x, *(relu(x - t) for t in bends)], x**2)
        for bends in combinations(x[2:-1:2], pieces - 1)
    )
    best = depth.best_piecewise_error(pieces)
    assert best == Fraction(1, one_in)
    assert searched == pytest.approx(float(best))
    knots = [Fraction(j, pieces) for j in range(pieces + 1)]
    assert square_error(depth.square_interpolant(knots, best)) == best
    assert square_error(depth.square_interpolant(knots)) == 2 * best


@pytest.mark.parametrize(("width", "steps", "one_in"), [(1, 24, 18), (2, 10, 50), (3, 7, 98)])
def test_no_placing_or_facing_of_the_units_beats_the_shallow_formula(width, steps, one_in):
    x = np.linspace(0, 1, 2 * steps + 1)
    searched = min(
        least_error([x**0, *(relu(w * (x - t)) for w, t in zip(ws, ts, strict=True))], x**2)
        for ts in combinations(x[::2], width)
        for ws in product([1, -1], repeat=width)
    )
    assert depth.best_shallow_error(width) == Fraction(1, one_in)
    assert searched == pytest.approx(1 / one_in)
    assert depth.best_shallow_error(width) > depth.best_piecewise_error(width + 1)


@pytest.mark.parametrize("width", [1, 2, 5, 15, 40])
def test_a_shallow_network_attains_the_formula(width):
    best = depth.best_shallow_error(width)
    assert square_error(shallow(width)) == best
    assert sampled_error(shallow(width), 8 * (2 * width + 1)) == pytest.approx(float(best))


def test_the_widest_shallow_network_fits_and_the_next_does_not():
    for slots in range(4, 60):
        width = depth.shallow_width(slots)
        assert Architecture([1, width, 1]).slots <= slots < Architecture([1, width + 1, 1]).slots


@pytest.mark.parametrize("k", range(1, 8))
def test_the_sawtooth(k):
    net, graph = sawtooth(k), depth.sawtooth_graph(k)
    assert net.architecture == depth.sawtooth_architecture(k)
    assert net.architecture.slots == net.parameters.size == 6 * k + 1
    assert sup_distance(net, graph, (0, 1)) == 0
    assert graph.pieces == 2**k <= depth.most_pieces(net.architecture) == 3**k
    x = y = np.random.default_rng(k).random(20)
    for _ in range(k):
        y = 1 - abs(2 * y - 1)
    assert [float(graph(one)) for one in x] == pytest.approx(y)


def test_one_piece_too_few_is_no_better_than_a_constant():
    x = np.linspace(0, 1, 17)
    target = np.array([float(depth.sawtooth_graph(2)(one)) for one in x])

    def searched(pieces):
        return min(
            least_error([x**0, x, *(relu(x - t) for t in bends)], target)
            for bends in combinations(x[2:-1:2], pieces - 1)
        )

    assert (searched(3), searched(4)) == pytest.approx((0.5, 0))


@pytest.mark.parametrize("m", range(1, 7))
def test_yarotskys_network(m):
    plain, lowered = yarotsky(m, 0), yarotsky(m, depth.yarotsky_error(m))
    assert plain.architecture == depth.yarotsky_architecture(m)
    assert plain.architecture.slots == plain.parameters.size == 12 * m - 2
    chords = depth.square_interpolant(Fraction(j, 2**m) for j in range(2**m + 1))
    assert sup_distance(plain, chords, (0, 1)) == 0
    assert square_error(plain) == Fraction(1, 4 ** (m + 1))
    assert square_error(lowered) == depth.yarotsky_error(m) == Fraction(1, 8 * 4**m)
    assert sampled_error(lowered, 2 ** (m + 3)) == depth.yarotsky_error(m)


def test_yarotsky_first_wins_at_46_slots():
    def race(m):
        slots = depth.yarotsky_architecture(m).slots
        rival = depth.best_shallow_error(depth.shallow_width(slots))
        return slots, 1 / depth.yarotsky_error(m), 1 / rival

    assert [race(m) for m in (2, 3, 4)] == [(22, 128, 450), (34, 512, 1058), (46, 2048, 1922)]
    assert [m for m in range(1, 30) if race(m)[1] < race(m)[2]] == [1, 2, 3]


@pytest.mark.parametrize("hidden", [[], [1], [4], [1, 1], [2, 1], [2, 2], [3, 2, 2]])
def test_random_networks_keep_the_piece_bound(hidden):
    shape, rng = Architecture([1, *hidden, 1]), np.random.default_rng(5)
    nets = [Network.from_parameters(shape, rng.integers(-9, 10, shape.slots)) for _ in range(60)]
    most = max(PiecewiseLinear.from_network(net, (-10, 10)).pieces for net in nets)
    assert most == depth.most_pieces(shape) if len(hidden) < 2 else most <= depth.most_pieces(shape)


def test_a_chain_has_three_pieces_at_most():
    rng = np.random.default_rng(5)
    weights, biases = rng.choice([-2, -1, 1, 2], (100, 5, 1, 1)), rng.integers(0, 5, (100, 5, 1))
    chains = map(Network, weights, biases)
    assert max(PiecewiseLinear.from_network(net, (-50, 50)).pieces for net in chains) == 3


def test_two_layers_can_reach_the_piece_bound():
    # The first layer draws a zigzag with four pieces, and each later unit cuts all four.
    weights = [[[1], [1], [-1]], [[4, -3, 2], [-4, 3, -2]], [[1, 2]]]
    net = Network(weights, [[0, -1, 2], [-5.25, 5.5], [0]])
    pieces = PiecewiseLinear.from_network(net, (-5, 5)).pieces
    assert pieces == depth.most_pieces(net.architecture) == 12


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: depth.most_pieces(Architecture([2, 3, 1])), "one input"),
        (lambda: depth.most_pieces(Architecture([1, 3, 1], np.tanh)), "ReLU"),
        (lambda: depth.best_shallow_error(0), "width"),
        (lambda: depth.best_piecewise_error(2.5), "pieces"),
        (lambda: depth.shallow_width(3), "slots"),
        (lambda: depth.sawtooth_graph(17), "knots"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
