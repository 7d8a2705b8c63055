"""Parameters for tests that every lesson, or every exercise, must pass."""

import os

import pytest

from course_lib.exercises import LESSON_IDS, load

# While writing lesson 3, an author runs `LESSON=03 pytest tests/lessons`.
CHOSEN = [one for one in LESSON_IDS if one.startswith(os.environ.get("LESSON", ""))]

each_lesson = pytest.mark.parametrize("lesson_id", CHOSEN)
each_full_lesson = pytest.mark.parametrize("lesson_id", [x for x in CHOSEN if x != LESSON_IDS[0]])


def each_exercise(condition=lambda exercise: True):
    cases = [
        pytest.param(lesson_id, exercise, id=f"{lesson_id}-{exercise.id}")
        for lesson_id in CHOSEN
        for exercise in load(lesson_id).autograded
        if condition(exercise)
    ]
    return pytest.mark.parametrize(("lesson_id", "exercise"), cases)
