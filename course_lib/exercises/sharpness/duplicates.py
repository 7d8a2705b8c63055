"""Exercises on different networks that compute the same function."""

from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from course_lib import Architecture, Network, sup_distance
from course_lib.checking import Draw, Function, Mistake, Witness, Wrong
from course_lib.exercises.sharpness.worst_case import ROUNDING, parameters
from course_lib.theory import sharpness

_WIDTHS = [1, 2, 1]
_MIDPOINTS = np.arange(-9, 10, 2) / 10


def _rescalable(draw: Draw) -> dict[str, Any]:
    """Two units that bend inside (-1, 1), at different places. One has a twin on the grid."""
    units = [
        draw.choice([(3, 1, 3), (3, 1, 9), (9, 3, 1), (9, 3, 3)]),
        (draw.choice([5, 7]), draw.choice([1, 3]), draw.choice([1, 3, 5, 7, 9])),
    ][:: draw.choice([1, -1])]
    sizes = [*np.transpose(units).ravel().tolist(), draw.choice([1, 3, 5, 7, 9])]
    return {"original": [draw.choice([-1, 1]) * size / 10 for size in sizes]}


def _units(theta: Any) -> list[list[float]]:
    """(w, b, v) for each hidden unit, in order of size."""
    return sorted(np.reshape(theta[:6], (3, 2)).T.tolist())


def _bends(theta: Any) -> set[Fraction]:
    return {Fraction(round(-10 * b), round(10 * w)) for w, b, _ in _units(theta)}


def _judge_twin(twin: Any, original: list[float]) -> None:
    typed = parameters(twin, "twin", _WIDTHS)
    theta = _MIDPOINTS[np.abs(typed[:, None] - _MIDPOINTS).argmin(axis=1)]
    if (off := np.abs(typed - theta)).max() > ROUNDING:
        raise Wrong(f"`twin[{off.argmax()}]` is {typed[off.argmax()]:.10g}.", "off the grid")
    nets = [Network.from_parameters(Architecture(_WIDTHS), one) for one in (theta, original)]
    if distance := sup_distance(nets[0], nets[1], (-1, 1)):
        cause = "bend moved" if _bends(theta) != _bends(original) else None
        raise Wrong(f"The two functions differ, by up to {float(distance):.4g}.", cause)
    if _units(theta) == _units(original):
        raise Wrong(mistake="same units")


find_a_twin = Witness(
    id="find_a_twin",
    title="Find a twin",
    points=2,
    answer="twin",
    draw=_rescalable,
    judge=_judge_twin,
    hints=[
        "Both units bend inside the interval, so neither is dead. That leaves rescaling.",
        "Write each unit as $(w, b, v)$, in tenths. You need a $\\lambda > 0$ for which "
        "$\\lambda w$, $\\lambda b$ and $v / \\lambda$ are all odd and at most 9 in size.",
        "Try $\\lambda = 3$ and $\\lambda = 1/3$ on each unit.",
    ],
    mistakes=[
        Mistake(
            "same units",
            "These are the original's own two units. Find a twin in which a unit has other values.",
            lambda original: [original[j] for j in (1, 0, 3, 2, 5, 4, 6)],
        ),
        Mistake(
            "off the grid",
            "The midpoints are $\\pm 0.1, \\pm 0.3, \\dots, \\pm 0.9$, and every parameter must "
            "be one of them.",
            lambda original: np.multiply(original, [0.5, 1, 0.5, 1, 2, 1, 1]).tolist(),
        ),
        Mistake(
            "bend moved",
            "A unit bends at $-b/w$, and one of your bends has moved. Scale $w$ and $b$ together.",
            lambda original: np.multiply(original, [1, 1, -1, 1, 1, 1, 1]).tolist(),
        ),
    ],
)


def _told_apart_at(twelfths: range) -> Any:
    """A count that compares the functions only at these multiples of 1/12."""

    def count(values: list[int]) -> int:
        v, w, b, c = np.array(list(product(values, repeat=4))).T[:, :, None]
        return len(np.unique(v * np.maximum(w * twelfths + 12 * b, 0) + 12 * c, axis=0))

    return count


def _few_values(draw: Draw) -> tuple[list[int]]:
    return (sorted({draw.integer(-4, -1), *draw.integers(-4, 4, count=2), draw.integer(1, 4)}),)


count_functions = Function(
    id="count_functions",
    title="Count functions, not networks",
    points=2,
    answer="count_functions",
    truth=lambda values: sharpness.distinct_functions(values, width=1),
    examples=[([-1, 1],), ([-1, 0, 1],), ([-3, 1, 2, 4],), ([-4, -3, -2, -1],)],
    inputs=_few_values,
    cases=6,
    forbidden=[sharpness],
    hints=[
        "Give each network a fingerprint: the tuple of its values at $x = k/12$, for "
        "$k = -12, \\dots, 12$. Then count the different fingerprints with a `set`.",
        "To stay in integers, use $12 f(k/12) = v \\max(wk + 12b, 0) + 12c$.",
    ],
    mistakes=[
        Mistake(
            "networks counted",
            "That is the number of networks. Some of them compute the same function.",
            lambda values: len(values) ** 4,
        ),
        Mistake(
            "ends only",
            "You compared the functions at $\\pm 1$ alone. They can agree there and bend "
            "differently in between.",
            _told_apart_at(range(-12, 13, 24)),
        ),
        Mistake(
            "whole line",
            "You told apart functions that differ only outside $[-1, 1]$.",
            _told_apart_at(range(-60, 61)),
        ),
    ],
)
