"""The recursions in floats, with the parts that a mistake can replace."""

import math
from itertools import pairwise
from typing import Any

from course_lib.checking import Draw


def sizes(
    widths: list[int], B: float, R: float, root: Any = math.sqrt, bias: Any = None
) -> list[float]:
    """A_0, ..., A_L in floats. `root` and `bias` let a mistake replace a part."""
    A = [float(R)]
    for d_in, d_out in pairwise(widths):
        added = bias(B, d_in, d_out) if bias else B * root(d_out)
        A.append(B * root(d_out * d_in) * A[-1] + added)
    return A


def changes(widths: list[int], B: float, A: list[float], step: Any = None) -> list[float]:
    """C_0, ..., C_L in floats. `step` lets a mistake combine the three terms in its own way."""
    C = [0.0]
    for l, (d_in, d_out) in enumerate(pairwise(widths)):
        root = math.sqrt(d_out * d_in)
        terms = B * root * C[l], root * A[l], math.sqrt(d_out)
        C.append(step(B, *terms) if step else sum(terms))
    return C


def both_recursions(widths: list[int], B: float, R: float) -> tuple[list[float], list[float]]:
    A = sizes(widths, B, R)
    return A, changes(widths, B, A)


def square_class(draw: Draw, hidden_layers: int = 1) -> dict[str, Any]:
    """Widths that are squares keep every root whole."""
    widths = [draw.choice([4, 9]) for _ in range(hidden_layers + 1)]
    return {"widths": [*widths, 1], "B": draw.integer(2, 3), "R": draw.integer(2, 5)}
