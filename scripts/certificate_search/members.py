"""Random members of the 1-2-1 class, as rows (w1, w2, b1, b2, v1, v2, c)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def random_members(count: int, rng: np.random.Generator) -> Array:
    """Many lie on faces of the cube, where the functions that are hardest to cover are."""
    members = rng.uniform(-1.6, 1.6, (count, 7)).clip(-1, 1).round(2)
    # Nothing is lost: |v| can be moved into the unit, because ReLU is homogeneous.
    members[:, 4:6] = rng.choice([-1, 1], (count, 2))
    return members


def neighbours(members: Array, count: int, rng: np.random.Generator) -> Array:
    """Copies of the given members, each with a few parameters nudged."""
    steps = rng.normal(size=(count, 7)) * rng.choice([0.02, 0.06, 0.2], (count, 1))
    steps *= rng.random((count, 7)) < 0.6
    steps[:, 4:6] = 0
    return (rng.choice(members, count) + steps).clip(-1, 1).round(2)


def values(members: Array, x: Array) -> Array:
    """One column a member. `x` is a column of shared inputs, or has a column for each member."""
    w1, w2, b1, b2, v1, v2, c = members.T
    return v1 * np.maximum(w1 * x + b1, 0) + v2 * np.maximum(w2 * x + b2, 0) + c
