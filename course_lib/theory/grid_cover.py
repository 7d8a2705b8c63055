"""The cover from the theorem's proof, as an object that is never listed."""

from __future__ import annotations

import operator
import sys
from collections.abc import Iterator
from functools import cached_property
from itertools import count, takewhile
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from course_lib.networks import Network
from course_lib.numbers import Floats, rational, whole
from course_lib.theory import exact
from course_lib.theory.exact import Exact, Power

if TYPE_CHECKING:
    from course_lib.theory.bounded_class import BoundedClass

_MOST_CELLS_IN_FLOATS = 2**45


class GridCover:
    """One network for each cell of a grid on the cube [-B, B]^P.

    Each axis is cut into equal intervals no longer than δ. An interval holds its left end,
    and the last one holds B too. A cell's member is its midpoint, as floats.
    """

    def __init__(self, family: BoundedClass, eps: Exact) -> None:
        self.family, self.eps = family, eps
        self.cells_per_axis = exact.ceiling(2 * family.B * family.C_L / eps)

    @cached_property
    def delta(self) -> Exact:
        """ε / C_L."""
        return self.eps / self.family.C_L

    @cached_property
    def size(self) -> int | Power:
        """The number of members. A huge one stays a `Power`."""
        return exact.power(self.cells_per_axis, self.family.architecture.slots)

    def representative(self, net: Network) -> Network:
        """The member for the cell that holds `net`. It is within ε of `net` at every input."""
        self.family.require(net)
        return self._network(self._snap(net.typed_parameters))

    def sample(self, n: int, seed: int | np.random.Generator | None = None) -> list[Network]:
        """n members, drawn uniformly and independently."""
        rng, B, P = np.random.default_rng(seed), float(self.family.B), self._slots
        draws = range(whole(n, "the sample size n", least=0))
        return [self._network(self._snap(rng.uniform(-B, B, P))) for _ in draws]

    def __getitem__(self, index: int) -> Network:
        """Write the index in base `cells_per_axis`: its digits are the cells, last axis last."""
        m, index = self.cells_per_axis, operator.index(index)
        if not (index if index >= 0 else -index - 1) < self.size:
            raise IndexError(f"this cover has only {exact.text(self.size)} members")
        # A negative index has endless leading digits m - 1, as a positive one has zeros.
        theta = np.full(self._slots, self._midpoint(m - 1 if index < 0 else 0))
        for axis in reversed(range(self._slots)):
            if index in (0, -1):
                break
            index, cell = divmod(index, m)
            theta[axis] = self._midpoint(cell)
        return self._network(theta)

    def __iter__(self) -> Iterator[Network]:
        return (self[i] for i in takewhile(lambda i: i < self.size, count()))

    def __contains__(self, net: Network) -> bool:
        return net in self.family and self.representative(net) == net

    def __len__(self) -> int:
        if isinstance(self.size, Power) or self.size > sys.maxsize:
            raise OverflowError("this cover is too large for len(): use its .size")
        return self.size

    def __bool__(self) -> bool:
        return True

    @property
    def _slots(self) -> int:
        return self.family.architecture.slots

    def _network(self, theta: Floats) -> Network:
        return Network.from_parameters(self.family.architecture, theta)

    def _midpoint(self, cell: int | NDArray[Any]) -> Any:
        return (2 * cell + 1 - self.cells_per_axis) / self.cells_per_axis * float(self.family.B)

    def _exact_cell(self, value: float) -> int:
        B, m = self.family.B, self.cells_per_axis
        position = (rational(value) + B) * m / (2 * B)
        cell = position // 1 if not hasattr(B, "is_number") else -exact.ceiling(-position)
        return min(max(cell, 0), m - 1)

    def _snap(self, typed: NDArray[Any]) -> Floats:
        """Each parameter's midpoint: in floats where they are sure of the cell, else exactly."""
        B, m, theta = float(self.family.B), self.cells_per_axis, typed.astype(float)
        if m <= _MOST_CELLS_IN_FLOATS:
            position = (theta / B + 1) * (m / 2)
            snapped = self._midpoint(np.floor(position))
            unsure = np.abs(position - np.rint(position)) <= m * 1e-15
        else:
            # In a cell only a few floats long, a parameter is as good as its midpoint.
            snapped = theta.copy()
            unsure = np.spacing(np.abs(theta)) < 1 / (2 * m) * B
        values, places = np.unique(typed[unsure], return_inverse=True)
        snapped[unsure] = np.array([self._midpoint(self._exact_cell(v)) for v in values])[places]
        return snapped

    def __repr__(self) -> str:
        return (
            f"<grid cover of {self.family!r}: radius {exact.text(self.eps)}, "
            f"{exact.text(self.cells_per_axis)} cells an axis, {exact.text(self.size)} members>"
        )

    def _repr_markdown_(self) -> str:
        numbers = self.eps, self.delta, self.cells_per_axis, self._slots, self.size
        return (
            r"| radius $\varepsilon$ | resolution $\delta$ | cells an axis | axes $P$ | members |"
            "\n|--:|--:|--:|--:|--:|\n|" + "".join(f" ${exact.latex(n)}$ |" for n in numbers)
        )
