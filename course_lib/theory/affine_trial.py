"""The largest gap G of the affine class with B = 1, measured with no grid and no test set.

The source is an urn of equally likely pairs (x, y), so each risk is a finite mean.
"""

from typing import Any

import numpy as np

from course_lib.numbers import Floats, finite_array, whole

_MOST_PAIRS, _MOST_SAMPLES = 200, 100_000


def capped_loss(prediction: Any, y: Any) -> Floats:
    """min(|prediction - y|, 1), which has M = 1 and rho = 1."""
    return np.minimum(np.abs(np.subtract(prediction, y)), 1)


def sample_shares(pairs: int, n: Any, samples: Any, seed: int = 0) -> Floats:
    """One row for each sample of n draws: the share of its draws that fell on each pair."""
    n, samples = whole(n, "the number of points n", 1), whole(samples, "the number of samples", 1)
    if samples > _MOST_SAMPLES:
        raise ValueError(f"at most {_MOST_SAMPLES:,} samples can be simulated, not {samples:,}")
    # NumPy keeps RandomState's streams the same in every version.
    return np.random.RandomState(seed).multinomial(n, np.full(pairs, 1 / pairs), samples) / n


def affine_gaps(x: Any, y: Any, n: Any, samples: Any = 1000, seed: int = 0) -> Floats:
    """G under the capped loss, for each of `samples` samples of n draws from the urn."""
    x, y = finite_array(x, "x"), finite_array(y, "y")
    if x.ndim != 1 or x.shape != y.shape or not 1 <= len(x) <= _MOST_PAIRS:
        raise ValueError(
            f"x and y must be equally long lists of 1 to {_MOST_PAIRS} numbers, "
            f"but have the shapes {x.shape} and {y.shape}"
        )
    w, b = _corners(x, y)
    losses = capped_loss(w[:, None] * x + b[:, None], y)
    excesses = sample_shares(len(x), n, samples, seed) - 1 / len(x)
    return np.array([np.abs(losses @ excess).max() for excess in excesses])


def _corners(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The points (w, b) of the square at which a gap can be largest.

    A pair's loss bends only on the lines wx + b - y = -1, 0, 1. These cut the square into
    polygons on which the gap is affine, so its extremes are at their corners.
    """
    bends = [(x_i, 1, y_i + level) for x_i, y_i in zip(x, y, strict=True) for level in (-1, 0, 1)]
    lines = np.array([*bends, (1, 0, -1), (1, 0, 1), (0, 1, -1), (0, 1, 1)], dtype=float)
    first, second = np.triu_indices(len(lines), 1)
    # The line (p, q, r) is pw + qb = r. Two lines meet at their cross product, by Cramer's rule.
    w, b, scale = np.cross(lines[first], lines[second]).T
    inside = (scale != 0) & (np.maximum(np.abs(w), np.abs(b)) <= np.abs(scale) * (1 + 1e-9))
    return -w[inside] / scale[inside], -b[inside] / scale[inside]
