"""The shape of a network, its slots, and the forward pass."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course_lib.numbers import Floats, finite_array, whole

Activation = Callable[[Floats], Floats]
_FLOATS_IN_CACHE = 2**15


def relu(t: Any) -> Any:
    """max(t, 0) in each coordinate."""
    return np.maximum(t, 0)


@dataclass(frozen=True, init=False)
class Architecture:
    """The widths d_0, ..., d_L, input first, and the activation of the hidden layers."""

    widths: tuple[int, ...]
    activation: Activation

    def __init__(self, widths: Iterable[Any], activation: Activation = relu) -> None:
        if isinstance(widths, str | set) or not isinstance(widths, Iterable):
            raise TypeError(f"widths must be a list such as [1, 2, 1], not {widths!r}")
        checked = tuple(whole(d, f"the width d_{l}", least=1) for l, d in enumerate(widths))
        if len(checked) < 2:
            raise ValueError(f"widths needs an input and an output width, but is {list(checked)}")
        if not callable(activation):
            raise TypeError(f"activation must be a function such as np.tanh, not {activation!r}")
        object.__setattr__(self, "widths", checked)
        object.__setattr__(self, "activation", activation)

    @property
    def affine_maps(self) -> int:
        """L."""
        return len(self.widths) - 1

    @property
    def hidden_layers(self) -> int:
        """L - 1."""
        return self.affine_maps - 1

    @property
    def slots_per_map(self) -> tuple[int, ...]:
        """Each unit has one weight for each of its inputs, and one bias."""
        return tuple(d_out * (d_in + 1) for d_in, d_out in pairwise(self.widths))

    @property
    def slots(self) -> int:
        """P: the places for a weight or a bias, whatever they hold."""
        return sum(self.slots_per_map)

    def split(self, thetas: NDArray[Any]) -> list[tuple[NDArray[Any], NDArray[Any]]]:
        """Cut the last axis into (W_l, b_l). The order is W_1 row by row, b_1, W_2, b_2, ..."""
        maps, start = [], 0
        for d_in, d_out in pairwise(self.widths):
            middle = start + d_out * d_in
            W = thetas[..., start:middle].reshape(*thetas.shape[:-1], d_out, d_in)
            start = middle + d_out
            maps.append((W, thetas[..., middle:start]))
        return maps

    def layers(self, theta: Floats, x: Floats) -> list[Floats]:
        """h_0, ..., h_L of one network. Here x and each layer have one column an input."""
        layers = [x]
        for l, (W, b) in enumerate(self.split(theta), start=1):
            received = W @ layers[-1] + b[:, None]
            layers.append(self.activation(received) if l < self.affine_maps else received)
        return layers

    def evaluate(self, thetas: Any, x: Any) -> Floats:
        """Run m networks on n inputs: shapes (m, P) and (n, d_0) give (m, n, d_L)."""
        thetas, x = finite_array(thetas, "thetas"), finite_array(x, "x")
        if thetas.ndim != 2 or thetas.shape[1] != self.slots:
            raise ValueError(
                f"thetas must have shape (m, {self.slots}), one row a network, not {thetas.shape}"
            )
        if x.ndim != 2 or x.shape[1] != self.widths[0]:
            raise ValueError(
                f"x must have shape (n, {self.widths[0]}), one row an input, not {x.shape}"
            )
        *hidden, (W_L, b_L) = self.split(thetas)
        columns = np.ascontiguousarray(x.T)
        outputs = np.empty((len(thetas), self.widths[-1], len(x)))
        # Batches that fit in the processor's cache run several times faster than one large one.
        batch = max(1, _FLOATS_IN_CACHE // max(1, len(x) * max(self.widths)))
        for start in range(0, len(thetas), batch):
            rows = slice(start, start + batch)
            h = columns
            for W, b in hidden:
                h = self.activation(W[rows] @ h + b[rows, :, None])
            outputs[rows] = W_L[rows] @ h + b_L[rows, :, None]
        return outputs.transpose(0, 2, 1)

    def __str__(self) -> str:
        widths = [str(d) for d in self.widths]
        return "-".join(widths if len(widths) <= 12 else [*widths[:4], "…", *widths[-3:]])

    def __repr__(self) -> str:
        other = "" if self.activation is relu else f", activation={self.activation_name}"
        return f"Architecture({list(self.widths)}{other})"

    @property
    def activation_name(self) -> str:
        name = getattr(self.activation, "__name__", repr(self.activation))
        return "ReLU" if self.activation is relu else name

    def _repr_markdown_(self) -> str:
        return (
            "| widths | activation | affine maps | hidden layers | slots |\n|---|---|---|---|---|\n"
            f"| {self} | `{self.activation_name}` | {self.affine_maps} | {self.hidden_layers} "
            f"| {self.slots:,} |"
        )
