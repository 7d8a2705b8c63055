"""A network drawn with all its slots: a line for each weight, a square for each bias."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from course_lib import Network
from course_lib.figures.picture import BLUE, GREY, ORANGE

_BIAS_OFFSET = 0.3


def draw_network(ax: Axes, net: Network, values: bool = False) -> None:
    """Layer l stands at x = l, with its units one apart and centred on y = 0."""
    heights = [(d - 1) / 2 - np.arange(d) for d in net.architecture.widths]
    lines: dict[bool, list[list[tuple[float, float]]]] = {True: [], False: []}
    squares = []
    for l, (W, b) in enumerate(zip(net.weights, net.biases, strict=True), start=1):
        for (i, end), (j, start) in product(enumerate(heights[l]), enumerate(heights[l - 1])):
            lines[bool(W[i, j])].append([(l - 1, start), (l, end)])
            if values:
                _label(ax, W[i, j], l - 0.5, (start + end) / 2, BLUE)
        for y, bias in zip(heights[l] + _BIAS_OFFSET, b, strict=True):
            squares.append((l, y, ORANGE if bias else "white"))
            if values:
                _label(ax, bias, l, y + 0.2, ORANGE)
    ax.add_collection(LineCollection(lines[True], colors=BLUE, linewidths=1.4), autolim=False)
    ax.add_collection(LineCollection(lines[False], colors=GREY, linestyles=":"), autolim=False)
    layers = np.repeat(range(len(heights)), net.architecture.widths)
    ax.scatter(layers, np.concatenate(heights), s=150, c="white", edgecolors="black", zorder=3)
    x, y, fills = zip(*squares, strict=True)
    ax.scatter(x, y, s=36, marker="s", c=list(fills), edgecolors=ORANGE, zorder=4)


def frame_for_networks(ax: Axes, affine_maps: int, width: int) -> None:
    """Bare axes with room for a network of this size."""
    ax.set(xlim=(-0.3, affine_maps + 0.3), ylim=(-width / 2, width / 2 + 0.25))
    ax.set_axis_off()


def slot_legend() -> list[Line2D]:
    square: dict[str, Any] = {"marker": "s", "linestyle": "", "color": ORANGE}
    return [
        Line2D([], [], color=BLUE, label="weight"),
        Line2D([], [], label="bias", **square),
        Line2D([], [], color=GREY, linestyle=":", label="weight that is 0"),
        Line2D([], [], markerfacecolor="white", label="bias that is 0", **square),
    ]


def _label(ax: Axes, value: float, x: float, y: float, colour: str) -> None:
    text, backing = f"{value:g}".replace("-", "−"), {"color": "white", "pad": 1.5}
    ax.text(x, y, text, color=colour, ha="center", va="center", bbox=backing, zorder=2.5)
