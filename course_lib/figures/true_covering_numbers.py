"""Lesson 7: balls, covers, packings, and how the true covering number compares with its bounds."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Rectangle

from course_lib import Architecture, BoundedClass, Network, relu
from course_lib.figures.blanks import require_answered
from course_lib.figures.explorer import Explorer, Slider
from course_lib.figures.picture import BLUE, GREEN, GREY, ORANGE, PALE, PURPLE, Picture, canvas
from course_lib.numbers import ROUNDING, Floats, finite_array
from course_lib.theory import certificates
from course_lib.theory.affine_covers import AFFINE, affine_networks, missed_line, spread, tiling
from course_lib.theory.better_grids import midpoint_grid, per_parameter_grid
from course_lib.theory.packings import Function, broken_line, too_close
from course_lib.theory.staircases import staircase
from course_lib.theory.two_unit_covers import TWO_UNITS, Inspection

_X = np.linspace(-1, 1, 101)
_DIAMOND = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
_BELOW: dict[str, Any] = {"loc": "outside lower center", "ncols": 3, "frameon": False}


def _curve(ax: Axes, f: Function, dash: str = "-", **style: Any) -> None:
    line = broken_line(f)
    ax.plot(*np.array([line.knots, line.values], float), dash, **style)


def _tube(ax: Axes, x: Any, centre: Any, eps: float, **style: Any) -> None:
    x, centre = np.array(x, float), np.array(centre, float)
    ax.fill_between(x, centre - eps, centre + eps, color=BLUE, alpha=0.18, **style)


def _function_axes(ax: Axes, **settings: Any) -> None:
    ax.set(xlabel="x", xlim=(-1, 1), xticks=[-1, -0.5, 0, 0.5, 1], **settings)


def _square(ax: Axes, reach: float) -> None:
    ax.add_patch(Rectangle((-1, -1), 2, 2, fill=False, edgecolor="black", linewidth=1.5))
    ax.set(xlabel="slope w", ylabel="bias b", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")


def _diamonds(ax: Axes, centres: Any, eps: Any, marker: str = "o") -> None:
    points = finite_array(centres, "the list of (w, b)").reshape(-1, 2)
    outlines = points[:, None] + float(eps) * _DIAMOND
    ax.add_collection(PolyCollection(list(outlines), facecolor=(BLUE, 0.2), edgecolor=BLUE))
    ax.plot(*points.T, marker, color=BLUE, markersize=5)


def one_ball() -> Picture:
    """Members of the 1-2-1 class, and the ball of radius 0.9 about one function."""
    thetas = np.random.default_rng(7).uniform(-3, 3, (120, 7)).clip(-1, 1)
    members, centre = TWO_UNITS.evaluate(thetas, _X[:, None])[:, :, 0], 2 + _X
    inside = abs(members - centre).max(axis=1) <= 0.9
    figure, ax = canvas()
    ax.plot(_X, members[~inside].T, color=GREY, linestyle="-", linewidth=0.5, alpha=0.6)
    _tube(ax, _X, centre, 0.9, label="a ball of radius 0.9", zorder=2)
    ax.plot(_X, np.add.outer(centre, [-0.9, 0.9]), "--", color=ORANGE, linewidth=2)
    held = ax.plot(_X, members[inside].T, color=BLUE, linestyle="-", linewidth=1.3)
    held[0].set_label(f"the {inside.sum()} that it holds (thick)")
    _function_axes(ax, ylabel="f(x)", title="120 members of the class 1-2-1")
    figure.legend(**_BELOW)
    return Picture(
        figure,
        "120 broken lines, some level and some steep. A tube of half-width 0.9 about one sloping "
        f"line holds {inside.sum()} of them.",
    )


def ball_of_lines() -> Picture:
    """One ball of the affine class, among the graphs and among the parameters."""
    centre, eps = np.array([0.3, 0.2]), 0.5
    figure, (graphs, plane) = canvas(2, width_ratios=[4, 3])
    _tube(graphs, _X, centre[0] * _X + centre[1], eps)
    _square(plane, 1.2)
    _diamonds(plane, centre, eps)
    for name, direction in zip("ABCD", _DIAMOND, strict=True):
        w, b = centre + eps * direction
        (line,) = graphs.plot(_X, w * _X + b)
        graphs.text(0.5, w / 2 + b + 0.05, name, ha="center")
        plane.plot(w, b, "s", color=line.get_color())
        plane.text(*(centre + (eps + 0.13) * direction), name, ha="center", va="center")
    _function_axes(graphs, ylabel="wx + b", title="Among graphs: a tube")
    plane.set_title("Among (w, b): a diamond")
    return Picture(
        figure,
        "Left: a tube of half-width 0.5 about a line, holding its two edges B and D and its two "
        "diagonals A and C. Right: the same four lines are the corners of a diamond in the "
        "square of slopes and biases.",
    )


def affine_cover(*covers: Iterable[Any], eps: Any) -> Picture:
    """One panel for each list of centres (w, b), with a cross on a member that it misses."""
    require_answered(*covers)
    figure, axes = canvas(len(covers), size=(3.75 * len(covers), 3.9), squeeze=False)
    for ax, centres in zip(axes[0], map(list, covers), strict=True):
        _square(ax, 1.1 + float(eps))
        _diamonds(ax, centres, eps)
        if missed := missed_line(centres, eps + ROUNDING):
            ax.plot(*missed, "X", color=ORANGE, markersize=11)
        verdict = "the cross is missed" if missed else "a cover"
        ax.set_title(f"{len(centres)} centres: {verdict}")
    titles = "; ".join(ax.get_title() for ax in axes[0])
    return Picture(figure, f"Diamonds of radius {eps} over the square of parameters. {titles}.")


def affine_packing(members: Iterable[Any], eps: Any) -> Picture:
    """Balls about the members (w, b), with a line joining two whose balls meet."""
    require_answered(members)
    points = list(members)
    figure, ax = canvas(size=(3.75, 3.9))
    _square(ax, 1.1 + float(eps))
    _diamonds(ax, points, eps)
    if pair := too_close(affine_networks(points), eps + ROUNDING):
        ax.plot(*np.transpose([points[i] for i in pair]), "X-", color=ORANGE, markersize=9)
    ax.set_title(f"{len(points)} lines: {'two balls meet' if pair else 'no two balls meet'}")
    return Picture(figure, f"Diamonds of radius {eps} about {ax.get_title()}.")


def explore_crowd() -> Explorer:
    """Move one ball over the crowd of the affine class, and count whom it holds."""
    crowd = certificates.affine_crowd(0.5)
    points = np.array([(f(1) - f(0), f(0)) for f in map(broken_line, crowd.members)], float)
    figure, ax = canvas(size=(5, 4.8))
    _square(ax, 1.3)
    ax.plot(*points.T, "o", color=GREY, markersize=4, markerfacecolor="none")

    def draw(w: float, b: float) -> str:
        held = points[abs(points - (w, b)).sum(axis=1) <= crowd.eps + ROUNDING]
        _diamonds(ax, (w, b), crowd.eps, marker="+")
        ax.plot(*held.T, "o", color=ORANGE, markersize=8)
        return f"The ball about ({w:g}, {b:g}) holds {len(held)} of {len(points)}"

    places = [j / 20 for j in range(-20, 21)]
    return Explorer(
        figure,
        draw,
        f"{len(points)} points in the square of slopes and biases, most of them near its edges, "
        "and one movable diamond.",
        w=Slider("centre's slope w", places, 0.1),
        b=Slider("centre's bias b", places, 0.1),
    )


def chain_certificates(heights: Sequence[Any], members: Sequence[Network], eps: float) -> Picture:
    """Constant centres with the reach of each, beside a packing."""
    figure, (cover, packing) = canvas(2, size=(7.5, 3.9), sharey=True)
    for i, c in enumerate(heights):
        cover.axhline(c, color=BLUE)
        x = 1.6 * (i + 0.5) / len(heights) - 0.8
        cover.errorbar(x, c, yerr=eps, color=GREY, capsize=6, marker="o")
    for f in map(broken_line, members):
        packing.plot(f.knots, f.values, linewidth=2)
    _function_axes(cover, ylabel="f(x)", title=f"{len(heights)} constants, each reaching ±{eps:g}")
    _function_axes(packing, title=f"{len(members)} members, over {2 * eps:g} apart")
    cover.set_yticks(range(-5, 6))
    return Picture(
        figure,
        f"Left: the constants {list(heights)}, whose ranges overlap. Right: {len(members)} ramps "
        "in a zigzag, so that neighbours are far apart at one end.",
    )


def follow_in_steps(net: Network, eps: float) -> Picture:
    """A member inside the tube of its zigzag centre."""
    centre = staircase(net, eps)
    figure, ax = canvas(size=(7.5, 3.4))
    _tube(ax, centre.knots, centre.values, eps, label=f"within {eps:g} of the centre")
    _curve(ax, centre, "o--", color=BLUE, label="the centre")
    _curve(ax, net, color=ORANGE, linewidth=2.5, label="the member f")
    _function_axes(ax, ylabel="height")
    figure.legend(**_BELOW)
    path = ", ".join(f"{float(y):g}" for y in centre.values)
    return Picture(figure, f"A member stays inside the tube of a zigzag with the heights {path}.")


def trial(distances: Floats, eps: float) -> Picture:
    """How far each sampled member is from its nearest centre."""
    figure, ax = canvas(size=(7.5, 2.9))
    ax.hist(distances, bins=np.arange(0, 1.2 * eps, 0.02), color=BLUE, log=True)
    ax.axvline(eps, color=ORANGE, linestyle="--")
    ax.text(eps + 0.01, 0.9, f"ε = {eps:g}", transform=ax.get_xaxis_transform())
    missed = f"{(distances > eps).sum():,} of {len(distances):,} members are missed"
    ax.set(xlabel="distance to the nearest centre", ylabel="members", title=missed)
    return Picture(figure, f"Histogram of distances, up to {distances.max():.2f}: {missed}.")


def box_in_tube() -> Picture:
    """The envelopes of a box that is too large for a tube, and of a part of it that fits."""
    lowest = np.array([[-1.0, 0.5], [0.25, -1.0]])  # (p, q) for each unit, both with the sign +
    figure, axes = canvas(2, sharey=True)

    def heights(ends: Floats) -> Floats:
        return relu(ends @ [(1 - _X) / 2, (1 + _X) / 2]).sum(axis=-2)

    for ax, side, verdict in zip(axes, (1, 0.5), ("too wide", "it fits"), strict=True):
        low, high = heights(lowest), heights(lowest + side)
        inside = heights(lowest + side * np.random.default_rng(0).random((15, 2, 2)))
        _tube(ax, _X, 0.55 + _X / 10, 0.6, label="a centre's tube")
        ax.plot(_X, inside.T, color=GREY, linestyle="-", linewidth=0.5)
        ax.plot(_X, high, color=ORANGE, linestyle="--", linewidth=2, label="upper envelope")
        ax.plot(_X, low, color=GREEN, linestyle="-.", linewidth=2, label="lower envelope")
        _function_axes(ax, title=f"A box of side {side:g}: {verdict}")
    axes[0].set_ylabel("height")
    figure.legend(*axes[0].get_legend_handles_labels(), **_BELOW)
    return Picture(
        figure,
        "Functions from a box lie between a lower and an upper envelope. For a box of side 1 the "
        "upper envelope leaves the tube. For a box of side 0.5 both envelopes are inside it.",
    )


def boxes_examined(inspection: Inspection) -> Picture:
    """The verifier's work, round by round."""
    counts = inspection.boxes_per_round
    figure, ax = canvas(size=(7.5, 2.9))
    ax.bar(range(1, len(counts) + 1), counts, color=BLUE)
    verdict = "a member is missed" if inspection.missed else "none is left, so it is a cover"
    title = f"{sum(counts):,} boxes in {len(counts)} rounds: {verdict}"
    ax.set(xlabel="round of halving", ylabel="boxes examined", yscale="log", title=title)
    return Picture(figure, f"The number of boxes in each round rises and then falls. {title}.")


def cover_and_packing(centres: Sequence[Function], members: Sequence[Function]) -> Picture:
    """The two certificates for the 1-2-1 class."""
    figure, axes = canvas(2, size=(7.5, 4.2), sharey=True)
    titles = f"A cover: {len(centres)} centres", f"A packing: {len(members)} members"
    for ax, functions, title in zip(axes, (centres, members), titles, strict=True):
        for f in functions:
            _curve(ax, f, color=BLUE, linewidth=1)
        _function_axes(ax, title=title)
    axes[0].set_ylabel("height")
    return Picture(
        figure,
        f"{titles[0]}, gently sloping and spread over all heights. {titles[1]}, many of them "
        "steep or bent.",
    )


def _bounds_panel(
    ax: Axes, shape: Architecture, radii: Sequence[Fraction], cover: Any, packing: Any
) -> None:
    family, x = BoundedClass(shape, B=1, R=1), np.array(radii, float)
    curves: list[tuple[str, Any, str, str]] = [
        ("theorem", [family.covering_bound(eps) for eps in radii], GREY, "o-"),
        ("midpoint grid", [midpoint_grid(family, eps).size for eps in radii], PURPLE, "s--"),
        ("best grid", [per_parameter_grid(family, eps).size for eps in radii], GREEN, "x:"),
        ("proved cover", [len(cover(eps)) for eps in radii], BLUE, "v-"),
        ("packing", [len(packing(eps)) for eps in radii], ORANGE, "^-."),
    ]
    for label, sizes, colour, style in curves:
        ax.loglog(x, np.array(sizes, float), style, color=colour, label=label, markersize=5)
    ax.fill_between(x, curves[-1][1], curves[-2][1], color=PALE, label="N(ε) is in here")
    ax.set_xticks(x, [f"{eps:g}" for eps in x])
    ax.set_xticks([], minor=True)
    ax.set(xlabel="ε", title=f"The class {shape}")


def bounds_against_radius() -> Picture:
    """Theorem, better grids, cover and packing, for the affine class and for 1-2-1."""
    figure, (affine, two_units) = canvas(2, size=(7.5, 4.6))
    _bounds_panel(affine, AFFINE, [Fraction(1, k) for k in (20, 10, 5, 2, 1)], tiling, spread)
    stored = certificates.radii("external_cover")
    _bounds_panel(two_units, TWO_UNITS, stored, certificates.external_cover, certificates.packing)
    affine.set_ylabel("number of functions")
    figure.legend(*affine.get_legend_handles_labels(), **_BELOW)
    return Picture(
        figure,
        "Sizes against the radius, on logarithmic axes. For the affine class all five curves are "
        "nearly parallel. For 1-2-1 the theorem and the grids lie many powers of ten above the "
        "cover and the packing, and rise more steeply as the radius shrinks.",
    )
