from fractions import Fraction

import numpy as np
import pytest

from course_lib import Architecture, Network, PiecewiseLinear
from course_lib.theory.approximation import square_error


@pytest.mark.parametrize(
    ("f", "error"),
    [
        (Network([[[0]]], [[0.5]]), Fraction(1, 2)),
        (Network([[[1]]], [[0]]), Fraction(1, 4)),
        (Network([[[1]]], [[-0.125]]), Fraction(1, 8)),
        (PiecewiseLinear([0, 0.5, 1], [0, 0.25, 1]), Fraction(1, 16)),
    ],
)
def test_errors_known_in_closed_form(f, error):
    assert square_error(f) == error


@pytest.mark.parametrize("interval", [(0, 1), (-2, 0.5), (1, 3)])
@pytest.mark.parametrize("widths", [[1, 1], [1, 3, 1], [1, 4, 3, 1]])
def test_agrees_with_a_fine_grid(widths, interval):
    rng, shape = np.random.default_rng(0), Architecture(widths)
    x = np.linspace(*interval, 100_001)
    for theta in rng.uniform(-2, 2, (5, shape.slots)).round(2):
        net = Network.from_parameters(shape, theta)
        assert square_error(net, interval) == pytest.approx(abs(x**2 - net(x)).max(), abs=1e-3)


def test_only_the_interval_counts():
    chord = PiecewiseLinear([0, 1, 2], [0, 1, 100])
    assert square_error(chord, (0, 0.25)) == Fraction(3, 16)


def test_a_function_must_cover_the_interval():
    with pytest.raises(ValueError, match="outside"):
        square_error(PiecewiseLinear([0, 0.5], [0, 0.25]))


def test_other_callables_are_refused():
    with pytest.raises(TypeError, match="Network or a PiecewiseLinear"):
        square_error(abs)
