"""The heaviest set of mutual neighbours in a graph. Sets of vertices are the bits of an int."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def heaviest_clique(adjacent: NDArray[np.bool_], weights: Sequence[Any]) -> list[int]:
    """An exhaustive search, which skips a branch only if it provably holds nothing heavier."""
    order = np.argsort(-adjacent.sum(axis=1), kind="stable").tolist()
    weight = [weights[v] for v in order]
    neighbours = [
        sum(1 << u for u in np.flatnonzero(adjacent[v, order]).tolist() if u != i)
        for i, v in enumerate(order)
    ]
    best: list[int] = []
    record = 0

    def extend(clique: list[int], total: Any, candidates: int) -> None:
        nonlocal best, record
        if total > record:
            best, record = clique, total
        for v, gain in reversed(_possible_gains(candidates, neighbours, weight)):
            if total + gain <= record:
                return
            candidates ^= 1 << v
            extend([*clique, v], total + weight[v], candidates & neighbours[v])

    extend([], 0, (1 << len(order)) - 1)
    return sorted(order[v] for v in best)


def _possible_gains(
    candidates: int, neighbours: list[int], weight: list[Any]
) -> list[tuple[int, Any]]:
    """Each candidate, with a bound on the weight of any clique among it and those before it.

    A clique takes at most one vertex from a group of strangers. So peel the same weight off each
    vertex of such a group, and count it once; repeat until no vertex has any weight left.
    """
    gains, gain, left = [], 0, weight.copy()
    while candidates:
        strangers, rest = [], candidates
        while rest:
            v = (rest & -rest).bit_length() - 1
            strangers.append(v)
            rest &= ~(neighbours[v] | 1 << v)
        peeled = min(left[v] for v in strangers)
        gain += peeled
        for v in strangers:
            left[v] -= peeled
            if left[v] == 0:
                candidates ^= 1 << v
                gains.append((v, gain))
    return gains
