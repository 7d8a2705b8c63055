"""A ReLU network with one input is piecewise linear, so its knots say everything, exactly."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from course_lib.networks.architecture import relu
from course_lib.networks.network import Network
from course_lib.numbers import rational

MOST_KNOTS = 100_000


class PiecewiseLinear:
    """The continuous function through the points (knots[i], values[i]), straight in between."""

    def __init__(self, knots: Iterable[Any], values: Iterable[Any]) -> None:
        self.knots = tuple(rational(x, "a knot") for x in knots)
        self.values = tuple(rational(y, "a value") for y in values)
        if len(self.knots) != len(self.values) or len(self.knots) < 2:
            raise ValueError("give at least two knots, and one value for each")
        if any(left >= right for left, right in pairwise(self.knots)):
            raise ValueError("the knots must increase from left to right")

    @classmethod
    def from_network(cls, net: Network, interval: tuple[Any, Any]) -> Self:
        """What `net` computes on the interval. Each hidden layer adds its zero crossings."""
        shape = net.architecture
        if shape.activation is not relu or shape.widths[0] != 1 or shape.widths[-1] != 1:
            raise ValueError(f"knots need ReLU, one input and one output, but this is a {net}")
        # A row (s, s*x, s*h) of integers stands for the layer's values h at the knot x.
        # Scaling by s spares us a fraction in every product.
        rows = np.array(
            [[x.denominator, x.numerator, x.numerator] for x in interval_ends(interval)],
            dtype=object,
        )
        for l, (W, b) in enumerate(shape.split(net.exact_parameters), start=1):
            scale = math.lcm(*(entry.denominator for entry in (*W.flat, *b)))
            W, b = (np.frompyfunc(int, 1, 1)(part * scale) for part in (W, b))
            rows = np.hstack([rows[:, :2] * scale, rows[:, 2:] @ W.T + rows[:, :1] * b])
            if l < shape.affine_maps:
                rows = _with_zero_crossings(rows)
                rows[:, 2:] = relu(rows[:, 2:])
        return cls((Fraction(x, s) for s, x, _ in rows), (Fraction(y, s) for s, _, y in rows))

    def __call__(self, x: Any) -> Fraction:
        x = rational(x, "x")
        if not self.knots[0] <= x <= self.knots[-1]:
            raise ValueError(f"x = {x} lies outside [{self.knots[0]}, {self.knots[-1]}]")
        i = max(1, bisect_left(self.knots, x))
        (left, right), (start, end) = self.knots[i - 1 : i + 1], self.values[i - 1 : i + 1]
        return start + (end - start) * (x - left) / (right - left)

    @property
    def slopes(self) -> tuple[Fraction, ...]:
        """The slope between each knot and the next."""
        points = zip(self.knots, self.values, strict=True)
        return tuple((y1 - y0) / (x1 - x0) for (x0, y0), (x1, y1) in pairwise(points))

    @property
    def bends(self) -> tuple[Fraction, ...]:
        """The knots at which the slope changes."""
        turns = zip(self.knots[1:-1], pairwise(self.slopes), strict=True)
        return tuple(x for x, (before, after) in turns if before != after)

    @property
    def pieces(self) -> int:
        """The number of straight pieces."""
        return 1 + len(self.bends)

    def __repr__(self) -> str:
        return f"<{self.pieces} linear piece(s) on [{self.knots[0]}, {self.knots[-1]}]>"


def sup_distance(
    f: Network | PiecewiseLinear, g: Network | PiecewiseLinear, interval: tuple[Any, Any]
) -> Fraction:
    """The largest |f(x) - g(x)| on the interval. It is reached at a knot or at an end."""
    left, right = interval_ends(interval)
    f, g = as_piecewise(f, interval), as_piecewise(g, interval)
    candidates = {left, right, *(x for x in f.knots + g.knots if left < x < right)}
    return max(abs(f(x) - g(x)) for x in candidates)


def as_piecewise(f: object, interval: tuple[Any, Any]) -> PiecewiseLinear:
    if isinstance(f, Network):
        return PiecewiseLinear.from_network(f, interval)
    if not isinstance(f, PiecewiseLinear):
        found = "a `...` that is still to be filled in" if f is ... else type(f).__name__
        raise TypeError(f"expected a Network or a PiecewiseLinear, not {found}")
    return f


def interval_ends(interval: tuple[Any, Any]) -> list[Fraction]:
    ends = [rational(end, "an end of the interval") for end in interval]
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise ValueError(f"the interval must be (left, right) with left < right, not {interval}")
    return ends


def _with_zero_crossings(rows: NDArray[np.object_]) -> NDArray[np.object_]:
    """Add a row wherever a unit changes sign between two neighbouring knots."""
    signs = np.sign(rows[:, 2:]).astype(int)
    by_knot = {Fraction(row[1], row[0]): row for row in rows}
    for i, unit in np.argwhere(signs[:-1] * signs[1:] < 0):
        left, right = rows[i], rows[i + 1]
        crossing = abs(right[2 + unit]) * left + abs(left[2 + unit]) * right
        by_knot[Fraction(crossing[1], crossing[0])] = crossing
        if len(by_knot) > MOST_KNOTS:
            raise ValueError(f"this network has more than {MOST_KNOTS:,} knots on the interval")
    return np.array([row // math.gcd(*row) for _, row in sorted(by_knot.items())], dtype=object)
