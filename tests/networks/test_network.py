import math
from fractions import Fraction

import numpy as np
import pytest

from course_lib import Architecture, Network, relu

PUZZLE = Network(weights=[[[1], [-1]], [[1, 1]], [[2]]], biases=[[0, 0], [-1], [0]])


@pytest.mark.parametrize(
    ("widths", "per_map"),
    [
        ([2, 3, 2, 1], (9, 8, 3)),
        ([1, 2, 1, 1], (4, 3, 2)),
        ([1, 4, 1], (8, 5)),
        ([1, 2, 2, 1], (4, 6, 3)),
        ([3, 4, 2, 1], (16, 10, 3)),
        ([1, 1], (2,)),
        (np.array([70_000, 70_000], dtype=np.int32), (4_900_070_000,)),
    ],
)
def test_slots(widths, per_map):
    shape = Architecture(widths)
    assert (shape.slots_per_map, shape.slots) == (per_map, sum(per_map))


def test_the_puzzle_network():
    assert (PUZZLE.architecture.slots, PUZZLE.nonzeros) == (9, 6)
    assert PUZZLE([[0], [1], [2], [-2]]).tolist() == [[0], [0], [2], [2]]
    assert (PUZZLE([3, -3]).tolist(), PUZZLE(3)) == ([4, 4], 4)
    assert PUZZLE.parameters.tolist() == [1, -1, 0, 0, 1, 1, -1, 2, 0]
    assert eval(repr(PUZZLE)) == PUZZLE


def one_number_at_a_time(widths, theta, x, activation):
    numbers = iter(theta)
    for l, d in enumerate(widths[1:], start=1):
        sums = [sum(next(numbers) * entry for entry in x) for _ in range(d)]
        x = [total + next(numbers) for total in sums]
        x = [activation(t) for t in x] if l < len(widths) - 1 else x
    return x


@pytest.mark.parametrize("activation", [relu, np.tanh])
@pytest.mark.parametrize("widths", [[1, 1], [3, 2], [1, 2, 1], [1, 1, 1, 1], [2, 5, 3, 4]])
def test_the_forward_pass_for_many_networks_and_for_one(widths, activation):
    shape, rng = Architecture(widths, activation), np.random.default_rng(0)
    thetas, x = rng.normal(size=(700, shape.slots)), rng.normal(size=(130, widths[0]))
    outputs = shape.evaluate(thetas, x)
    assert outputs.shape == (700, 130, widths[-1])
    for i, j in zip([0, 699, *rng.integers(700, size=30)], rng.integers(130, size=32), strict=True):
        expected = one_number_at_a_time(widths, thetas[i], x[j], activation)
        assert outputs[i, j] == pytest.approx(expected)
        assert Network.from_parameters(shape, thetas[i])(x)[j] == pytest.approx(expected)
    assert shape.evaluate(thetas[:0], x).shape == (0, 130, widths[-1])
    assert shape.evaluate(thetas, x[:0]).shape == (700, 0, widths[-1])


def test_a_network_keeps_what_was_typed():
    W = np.array([[0.1]])
    net = Network([W], [[Fraction(1, 3)]])
    W[0, 0] = 7
    assert net.exact_parameters.tolist() == [Fraction(1, 10), Fraction(1, 3)]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Architecture([1, 0, 1]), "d_1 must be a whole number of at least 1"),
        (lambda: Architecture([1, 2.5, 1]), "d_1 must be a whole number"),
        (lambda: Architecture([1, math.nan]), "d_1 must be a finite"),
        (lambda: Architecture([3]), "input and an output"),
        (lambda: Architecture("121"), "must be a list"),
        (lambda: Architecture([1, 1], "tanh"), "activation must be a function"),
        (lambda: Network([[[1]]], []), "one bias vector"),
        (lambda: Network([[1, 2]], [[0]]), "W_1 must be a matrix"),
        (lambda: Network([[[1], [2]], [[1, 2, 3]]], [[0, 0], [0]]), "W_2 has shape"),
        (lambda: Network([[[1], [2]]], [[0]]), "b_1 has shape"),
        (lambda: Network([[[1], [2, 3]]], [[0, 0]]), "rows of equal length"),
        (lambda: Network([[[math.nan]]], [[0]]), "W_1 holds NaN"),
        (lambda: Network.from_parameters(Architecture([1, 1]), [1]), "has 2 slots"),
        (lambda: PUZZLE([[1, 2]]), r"x must have shape \(n, 1\)"),
        (lambda: PUZZLE([math.nan]), "x holds NaN"),
        (lambda: PUZZLE.architecture.evaluate(np.zeros(9), [[0]]), r"shape \(m, 9\)"),
    ],
)
def test_bad_input_names_its_cause(make, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        make()
