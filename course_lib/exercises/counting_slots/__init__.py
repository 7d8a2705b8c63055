"""Lesson 1: networks, slots and nonzeros."""

from course_lib.checking import Lesson
from course_lib.exercises.counting_slots import equal_counts, forward, nonzeros, slots

lesson = Lesson(
    "01_counting_slots",
    "Counting slots",
    75,
    [
        forward.forward_by_hand,
        forward.mend_forward,
        slots.slots_by_hand,
        slots.count_slots,
        slots.expose_formula,
        slots.formula_out_of_range,
        forward.build_ramp,
        equal_counts.judge_claims,
        slots.three_maps,
        slots.no_hidden_layer,
        nonzeros.places_and_values,
        nonzeros.slots_versus_nonzeros,
        equal_counts.equal_slots,
    ],
)
