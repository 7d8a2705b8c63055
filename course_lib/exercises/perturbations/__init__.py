"""Lesson 3: how large a layer can be, and how far it can move."""

from course_lib.checking import Lesson
from course_lib.exercises.perturbations import lengths, limits, questions, recursions

lesson = Lesson(
    "03_perturbations",
    "Perturbations",
    90,
    [
        lengths.two_distances,
        lengths.stretch_a_vector,
        recursions.size_recursion,
        recursions.mend_the_proof,
        recursions.constants_by_hand,
        recursions.change_recursion,
        limits.leave_the_band,
        limits.move_the_input,
        questions.amplify_a_change,
        questions.grid_is_not_a_cover,
        questions.read_the_constants,
        questions.roles_of_the_constants,
    ],
)
