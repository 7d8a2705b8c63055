"""Lesson 2: budgets and best error."""

from course_lib.checking import Lesson
from course_lib.exercises.budgets import caps, parabola, reasoning

lesson = Lesson(
    "02_budgets",
    "Budgets and best error",
    90,
    [
        parabola.mend_line_error,
        parabola.best_line,
        parabola.best_unit,
        caps.within_budget,
        caps.lopsided_plateau,
        caps.sparse_valley,
        reasoning.steep_step,
        reasoning.mend_proof,
        reasoning.read_claim,
        reasoning.nested_classes,
        reasoning.bracket_best_error,
        reasoning.why_never_worse,
    ],
)
