"""The course: one module a lesson, in which each exercise is declared once."""

from importlib import import_module

from course_lib.checking import Lesson

LESSON_IDS = (
    "00_start_here",
    "01_counting_slots",
    "02_budgets",
    "03_perturbations",
    "04_grid_cover",
    "05_depth_and_width",
    "06_sharpness",
    "07_true_covering_numbers",
    "08_generalisation",
)


def module_name(lesson_id: str) -> str:
    """The lesson 02_budgets declares its exercises in the module `budgets`."""
    return f"{__name__}.{lesson_id.partition('_')[2]}"


def load(lesson_id: str) -> Lesson:
    return import_module(module_name(lesson_id)).lesson
