import itertools
import math

import numpy as np
import pytest

from course_lib import Architecture, BoundedClass
from course_lib.figures import grid_cover as figures

LINES = BoundedClass(Architecture([1, 1]), B=1, R=1)
TWO_UNITS = BoundedClass(Architecture([1, 2, 1]), B=1, R=1)


def test_random_members_respect_the_activation_bound():
    curves = np.array(
        [line.get_ydata() for line in figures.members(TWO_UNITS).figure.axes[0].lines]
    )
    assert len(np.unique(curves, axis=0)) == 300
    assert np.abs(curves).max() <= 5


def test_one_function_touches_the_tube_and_one_leaves_it():
    centre, served, missed = (line.get_ydata() for line in figures.tube(0.3).figure.axes[0].lines)
    assert np.abs(served - centre).max() == pytest.approx(0.3)
    assert np.abs(missed - centre).max() > 0.3


def test_each_boundary_point_is_filled_in_exactly_one_interval():
    filled = [
        x
        for ends in figures.axis(2, 4).figure.axes[0].collections
        for (x, _), colour in zip(ends.get_offsets(), ends.get_facecolors(), strict=True)
        if min(colour) < 1
    ]
    assert filled == [-2, -1, 0, 1, 2]


def test_the_64_dots_are_the_midpoints_and_the_64_lines_are_theirs():
    square, graphs = figures.cells_and_functions(LINES.grid_cover(0.5)).figure.axes
    midpoints = set(itertools.product(np.arange(-7, 8, 2) / 8, repeat=2))
    assert set(map(tuple, square.collections[-1].get_offsets().tolist())) == midpoints
    ends = [line.get_ydata() for line in graphs.lines]
    assert {((right - left) / 2, (right + left) / 2) for left, right in ends} == midpoints


@pytest.mark.parametrize(("eps", "cells"), [(0.25, 256), (0.4, 100), (0.8, 25), (2.0, 4)])
def test_a_corner_is_half_the_radius_from_its_representative(eps, cells):
    caption = figures.explore_lines().draw(w=1.0, b=-1.0, eps=eps)
    assert f"= {cells} cells" in caption
    assert f"{eps / 2:.3f}" in caption


def test_the_cost_of_depth_for_chains():
    both, slots_only = (one.get_ydata() for one in figures.cost_of_depth(1, 2).figure.axes[0].lines)
    assert both[2] == pytest.approx(math.log(15**8))
    assert slots_only[2] == pytest.approx(math.log(6**8))


def test_both_distances_on_a_sample():
    *_, uniform, rms = figures.errors_on_sample([0, 1]).figure.axes[1].lines
    assert uniform.get_ydata()[0] == pytest.approx(0.45)
    assert rms.get_ydata()[0] == pytest.approx(math.hypot(0.45, 0.25) / math.sqrt(2))


def test_every_network_is_counted_and_within_half_the_radius():
    bars = figures.distances_to_cover(TWO_UNITS.grid_cover(0.9)).figure.axes[0].patches
    assert sum(bar.get_height() for bar in bars if bar.get_x() < 0.45) == 300
