"""What the deviation bound says about one trained network, whose B was not fixed in advance."""

from decimal import ROUND_CEILING, Context
from typing import Any

import numpy as np

from course_lib.networks import Network
from course_lib.theory.bounded_class import BoundedClass
from course_lib.theory.generalisation import best_bound


def rung(largest: float, eta: float) -> tuple[int, float]:
    """The first B of 1, 2, 4, ... that is at least `largest`, and its share of eta.

    The shares eta/2, eta/4, ... add up to eta, so the bounds of all rungs hold together.
    """
    B = 1
    while largest > B:
        B *= 2
    return B, eta / (2 * B)


class Audit:
    """`net` was trained on n points. All possible inputs, seen or not, have norm at most R.

    `naive_bound` takes B from the network as if it had been fixed beforehand, which no theorem
    allows. `bound` pays for the choice.
    """

    def __init__(
        self, net: Network, n: Any, R: Any, eta: Any = 0.05, M: Any = 1, rho: Any = 1
    ) -> None:
        if not isinstance(net, Network):
            raise TypeError(
                f"expected a Network, not {type(net).__name__}: read_network makes one from arrays"
            )
        if not net.nonzeros:
            raise ValueError("every parameter is 0, so there is no B to read off")

        def bound(B: float, share: float) -> float:
            family = BoundedClass(net.architecture, B, R)
            return best_bound(family.log_covering_bound, n, share, M, rho)

        self.net, self.slots, self.nonzeros = net, net.architecture.slots, net.nonzeros
        self.B = float(np.abs(net.parameters).max())
        self.naive_bound = bound(self.B, eta)
        self.rung, share = rung(self.B, float(eta))
        self.bound = bound(self.rung, share)
        self.n, self.eta, self.M = int(n), float(eta), float(M)

    @property
    def reading(self) -> str:
        if self.bound >= self.M:
            return (
                f"This bound says nothing: a loss in [0, {self.M:g}] cannot have a gap above "
                f"{self.M:g} anyway. The network may still be good: test it on fresh data."
            )
        return (
            f"For at least {100 * (1 - self.eta):.10g}% of samples, a network's risk is within the "
            "repaired bound of its empirical risk, however it was trained. This needs independent "
            "points from one source, and widths, R and a loss that were fixed before sampling."
        )

    def _rows(self) -> dict[str, str]:
        return {
            "widths": str(self.net.architecture),
            "points": f"{self.n:,}",
            "slots": f"{self.slots:,}",
            "nonzeros": f"{self.nonzeros:,}",
            "B, read off": _upwards(self.B),
            "bound if that B had been fixed in advance": _upwards(self.naive_bound),
            "B, raised to its rung": f"{self.rung:,}",
            "repaired bound": _upwards(self.bound),
        }

    def _repr_markdown_(self) -> str:
        rows = [f"| {label} | {value} |" for label, value in self._rows().items()]
        return "\n".join(["| Audit | |", "|:--|--:|", *rows, "", self.reading])

    def __repr__(self) -> str:
        rows = [f"{label}: {value}" for label, value in self._rows().items()]
        return "\n".join([*rows, self.reading])


def _upwards(value: float) -> str:
    """Two significant digits, rounded up so that an upper bound stays one."""
    return f"{Context(prec=2, rounding=ROUND_CEILING).create_decimal(f'{value:.7g}'):,f}"
