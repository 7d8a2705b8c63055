"""Answers that learners really give in lesson 4, and the replies that they should get."""

import pytest

from course_lib.checking import Outcome
from tests.lessons.cells import submit

LESSON = "04_grid_cover"
SPREAD = """
given = lesson.numbers("cover_the_constants")
spread = np.linspace(given.eps - given.B, given.B - given.eps, given.most)
"""
GRID_SIZE = "grid_size = lambda P, B, C_L, eps: "


@pytest.mark.parametrize(
    ("exercise", "source"),
    [
        ("cover_the_constants", SPREAD + "centres = [*spread, spread[0]]"),
        ("cover_the_constants", SPREAD + "centres = set(spread)"),
        ("cover_the_constants", SPREAD + "centres = spread[::-1, None]"),
        (
            "find_the_gap",
            "eps = lesson.numbers('find_the_gap').eps\nmissed_line = Network([[[eps]]], [[eps]])",
        ),
        ("mend_grid_size", GRID_SIZE + "(-(-2 * B * C_L // eps)) ** P"),
    ],
)
def test_a_valid_answer_in_an_unusual_form_is_right(exercise, source):
    assert submit(LESSON, exercise, source).outcome is Outcome.RIGHT


@pytest.mark.parametrize(
    "intervals",
    ["2 * B / float(eps / C_L)", "2 * B * C_L / float(eps)", "2 * B / (float(eps) / C_L)"],
)
def test_a_count_that_goes_through_floats_is_caught(intervals):
    source = GRID_SIZE + f"math.ceil({intervals}) ** P"
    assert submit(LESSON, "mend_grid_size", source).outcome is Outcome.WRONG


@pytest.mark.parametrize(
    ("exercise", "source", "mistake"),
    [
        ("cover_the_constants", "centres = 0", "end uncovered"),
        ("mend_grid_size", GRID_SIZE + "np.power(math.ceil(2 * B * C_L / eps), P)", "64 bits"),
        ("hide_from_sample", "bump = Network([[[0]]], [[0]])", "zero on the domain"),
    ],
)
def test_an_honest_slip_is_named(exercise, source, mistake):
    assert submit(LESSON, exercise, source).mistake == mistake
