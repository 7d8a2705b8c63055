"""Budgets: caps on a network's hidden layers, width, slots and nonzeros."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from course_lib.networks import Architecture, Network, relu
from course_lib.networks.architecture import Activation
from course_lib.numbers import whole

_LEAST = {"hidden_layers": 0, "width": 1, "slots": 0, "nonzeros": 0, "inputs": 1, "outputs": 1}


@dataclass(frozen=True, kw_only=True)
class Budget:
    """At most `hidden_layers` hidden layers, each at most `width` wide.

    `slots` caps the architecture's size and `nonzeros` the sparsity within it; None is no cap.
    """

    hidden_layers: int
    width: int
    slots: int | None = None
    nonzeros: int | None = None
    inputs: int = 1
    outputs: int = 1
    activation: Activation = relu

    def __post_init__(self) -> None:
        for name, least in _LEAST.items():
            value = getattr(self, name)
            if value is not None or name not in ("slots", "nonzeros"):
                object.__setattr__(self, name, whole(value, name, least))

    def __contains__(self, item: Architecture | Network) -> bool:
        """Whether it meets every cap. An architecture has no values, so no nonzeros to cap."""
        if isinstance(item, Network):
            return item.architecture in self and item.nonzeros <= _cap(self.nonzeros)
        if not isinstance(item, Architecture):
            raise TypeError(f"a budget holds an Architecture or a Network, not {item!r}")
        d_0, *hidden, d_L = item.widths
        return (
            (d_0, d_L, item.activation) == (self.inputs, self.outputs, self.activation)
            and len(hidden) <= self.hidden_layers
            and max(hidden, default=0) <= self.width
            and item.slots <= _cap(self.slots)
        )

    def architectures(self) -> Iterator[Architecture]:
        """Every architecture within the caps, one at a time, shallow and narrow ones first."""
        for hidden_layers in range(self.hidden_layers + 1):
            yield from self._completions([], hidden_layers)

    def _completions(self, start: list[int], more: int, step: int = 1) -> Iterator[Architecture]:
        # Layers of width one are the cheapest way to finish.
        if not self._fits(start + [1] * more):
            return
        if more == 0:
            yield self._architecture(start)
            return
        widest = _largest(self.width, lambda d: self._fits([*start, d] + [1] * (more - 1)))
        for d in range(1, widest + 1)[::step]:
            yield from self._completions([*start, d], more - 1, step)

    def __le__(self, other: "Budget") -> bool:
        """Whether every network within these caps is, unchanged, within the other's.

        Raising caps is enough for that, but not needed: a cap may be out of reach.
        """
        if not isinstance(other, Budget):
            return NotImplemented
        deepest = [1] * _largest(self.hidden_layers, lambda n: self._fits([1] * n))
        extremes = [[], deepest]
        for before, after in [([], []), ([1], []), ([], [1]), ([1], [1])]:
            extremes.append([*before, other.width + 1, *after])
        if any(self._fits(e) and self._architecture(e) not in other for e in extremes):
            return False
        sparse_enough = _cap(self.nonzeros) <= _cap(other.nonzeros)
        most = min(_cap(other.slots), math.inf if sparse_enough else _cap(other.nonzeros))
        return not self._has_more_slots_than(most, len(deepest))

    def _has_more_slots_than(self, most: float, hidden_layers: int) -> bool:
        return most < _cap(self.slots) and any(
            architecture.slots > most
            for n in range(hidden_layers, -1, -1)
            if self._architecture([self.width] * n).slots > most
            for architecture in self._completions([], n, step=-1)
        )

    def _architecture(self, hidden: Sequence[int]) -> Architecture:
        return Architecture([self.inputs, *hidden, self.outputs], self.activation)

    def _fits(self, hidden: Sequence[int]) -> bool:
        return self._architecture(hidden) in self

    def __repr__(self) -> str:
        shown = {name: getattr(self, name) for name in _LEAST}
        caps = [
            f"{name}={value}"
            for name, value in shown.items()
            if value != getattr(Budget, name, None)
        ]
        if self.activation is not relu:
            caps.append(f"activation={self._architecture([]).activation_name}")
        return f"Budget({', '.join(caps)})"


def _cap(limit: int | None) -> float:
    return math.inf if limit is None else limit


def _largest(most: int, fits: Callable[[int], bool]) -> int:
    """The largest of 1, ..., most that fits (or 0), given that smaller numbers fit better."""
    return bisect_left(range(1, most + 1), True, key=lambda n: not fits(n))
