"""Lesson 7's figures, by their data."""

from itertools import product

import numpy as np

from course_lib.figures import true_covering_numbers as figures
from course_lib.theory import certificates
from course_lib.theory.affine_covers import tiling


def test_the_bounds_come_in_order_and_pass_through_the_worked_examples():
    affine, two_units = figures.bounds_against_radius().figure.axes
    for ax, eps, sizes in (
        (affine, 0.5, [81, 16, 16, 12, 8]),
        (two_units, 0.9, [21**7, 10**7, 7_137_144, 32, 22]),
    ):
        curves = np.array([line.get_ydata() for line in ax.lines])
        assert (np.diff(curves, axis=0) <= 0).all()
        assert curves[:, list(ax.lines[0].get_xdata()).index(eps)].tolist() == sizes


def test_a_cross_marks_a_missed_member_only():
    whole, holed = figures.affine_cover(tiling(0.5), tiling(0.5)[1:], eps=0.5).figure.axes
    assert [line.get_marker() for line in whole.lines] == ["o"]
    centres, cross = (line.get_xydata() for line in holed.lines)
    assert abs(centres - cross).sum(axis=1).min() > 0.5


def test_touching_balls_are_pointed_out():
    assert "two balls meet" in figures.affine_packing([(0, 0), (1, 0)], eps=0.5).alt
    assert "no two balls meet" in figures.affine_packing([(0, 0), (1, 0.1)], eps=0.5).alt
    assert len(figures.affine_packing([(0, 0), (1, 0)], eps=0.5).figure.axes[0].lines) == 2


def test_the_sliders_can_catch_five_and_never_six():
    explorer, members = figures.explore_crowd(), certificates.affine_crowd(0.5).members
    places = np.array(list(product(*(slider.values for slider in explorer.sliders.values()))))
    points = np.array([member.parameters for member in members])
    held = (abs(places[:, None] - points).sum(axis=2) <= 0.5).sum(axis=1)
    assert held.max() == 5
    assert (held == 5).sum() > 100
    assert "holds 5 of 56" in explorer.draw(*places[held.argmax()])


def test_only_the_small_box_fits_its_tube():
    for ax, fits in zip(figures.box_in_tube().figure.axes, (False, True), strict=True):
        *inside, high, low = (line.get_ydata() for line in ax.lines)
        assert ((low <= inside) & (inside <= high)).all()
        x, tube = ax.lines[0].get_xdata()[1:-1], ax.collections[0].get_paths()[0]
        held = [tube.contains_points(np.transpose([x, y[1:-1]])).all() for y in (low, high)]
        assert all(held) == fits
