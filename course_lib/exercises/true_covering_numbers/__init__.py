"""Lesson 7: packings, covers and certificates."""

from course_lib.checking import Lesson
from course_lib.exercises.true_covering_numbers import bounds, lines, two_units

lesson = Lesson(
    "07_true_covering_numbers",
    "True covering numbers",
    90,
    [
        bounds.mend_packing_test,
        bounds.greedy_cover,
        lines.distance_between_lines,
        lines.cover_the_lines,
        lines.pack_the_lines,
        bounds.crowd_by_hand,
        lines.pin_down_a_chain,
        two_units.follow_by_steps,
        two_units.find_the_miss,
        two_units.serve_a_box,
        bounds.what_is_proved,
        two_units.sampling_and_proof,
    ],
)
