"""Lesson 4: from a grid on the parameters to a cover of the functions."""

from course_lib.checking import Lesson
from course_lib.exercises.grid_cover import covers, grids, questions

lesson = Lesson(
    "04_grid_cover",
    "The grid cover",
    90,
    [
        covers.cover_the_constants,
        covers.find_the_gap,
        grids.round_to_grid,
        grids.grid_by_hand,
        grids.mend_grid_size,
        grids.log_bound,
        covers.hide_from_sample,
        questions.largest_resolution,
        questions.sample_radius,
        questions.why_every_sample,
        questions.bound_against_truth,
        questions.why_loose,
    ],
)
