"""Lesson 8: from a cover to a bound on the gap between risk and empirical risk."""

from course_lib.checking import Lesson
from course_lib.exercises.generalisation import bound, choices, risk

lesson = Lesson(
    "08_generalisation",
    "Generalisation",
    90,
    [
        risk.risk_by_hand,
        risk.loss_constants,
        risk.fool_the_sample,
        risk.longest_list,
        bound.mend_bound,
        bound.measure_gap,
        bound.points_needed,
        choices.choose_width,
        choices.pick_rung,
        bound.better_cover,
        choices.why_uniform,
        choices.read_the_bound,
        choices.honest_reading,
    ],
)
