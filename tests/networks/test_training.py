import numpy as np
import pytest
from scipy.optimize import approx_fprime

from course_lib import Architecture
from course_lib.networks.training import gradient, train


def test_the_gradient_agrees_with_finite_differences():
    shape, rng = Architecture([3, 4, 5, 2]), np.random.default_rng(0)
    theta, x, y = rng.normal(size=shape.slots), rng.normal(size=(9, 3)), rng.normal(size=(9, 2))

    def error(theta):
        return ((shape.evaluate([theta], x)[0] - y) ** 2).sum(axis=1).mean()

    assert gradient(shape, theta, x.T, y.T) == pytest.approx(approx_fprime(theta, error), abs=1e-4)


def test_an_affine_network_reaches_least_squares():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (200, 2))
    y = x @ [0.5, -1] + 0.3 + rng.normal(0, 0.1, 200)
    least_squares = np.linalg.lstsq(np.c_[x, np.ones(200)], y)[0]
    assert train([2, 1], x, y).parameters == pytest.approx(least_squares, abs=1e-4)


def test_rounding_errors_do_not_grow_in_the_lessons_run():
    rng = np.random.RandomState(1)
    x = rng.uniform(-1, 1, 10_000)
    x, y = x[:5000], (x**2 + rng.uniform(-0.1, 0.1, 10_000))[:5000]
    net = train([1, 8, 1], x, y)
    assert np.abs(net(x) - x**2).mean() < 0.03
    other = train([1, 8, 1], x[::-1] * (1 + 1e-12), y[::-1])  # sums run in another order too
    assert other.parameters == pytest.approx(net.parameters, abs=1e-8)


@pytest.mark.parametrize(
    ("widths", "x", "y", "cause"),
    [
        ([2, 1], [1, 2], [1, 2], r"shape \(n, 2\)"),
        ([1, 1], [1, 2], [1], "2 points, but y has 1"),
        ([1, 1], [], [], "shape"),
        ([1, 1], [1, np.nan], [1, 2], "NaN"),
        ([1, 2000, 2000, 1], np.ones(100), np.ones(100), "Train elsewhere"),
    ],
)
def test_bad_input_names_its_cause(widths, x, y, cause):
    with pytest.raises(ValueError, match=cause):
        train(widths, x, y)
