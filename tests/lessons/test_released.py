from course_lib.exercises import load
from tests.lessons.cells import learner_cells
from tests.lessons.each import each_lesson
from tests.lessons.released import describe, recorded


@each_lesson
def test_ids_variables_and_drawn_numbers_stay_as_released(lesson_id):
    lesson, released = load(lesson_id), recorded()[lesson_id]
    assert {name: describe(lesson[name]) for name in released} == released
    checks = [f"{name}-check" for name, answer in released.items() if answer != "(written)"]
    assert {"setup", "key", *released, *checks} <= learner_cells(lesson_id).keys()
