"""Filled-in copies of a lesson, for the example class, the tests and the benchmarks."""

from collections.abc import Mapping

import nbformat
from nbformat import NotebookNode

from course_lib.checking.lesson_files import SOLUTION_MARKER
from course_lib.exercises import load
from workbook.lessons_on_disk import learner_notebook, solution_notebook


def model_answers(lesson_id: str) -> dict[str, str]:
    """The source of each answer cell, written ones included."""
    cells = nbformat.read(solution_notebook(lesson_id), as_version=4).cells
    exercises = load(lesson_id).exercises
    return {
        cell.id: SOLUTION_MARKER.sub("", cell.source).strip()
        for cell in cells
        if cell.id in exercises
    }


def mistaken_answers(lesson_id: str) -> dict[str, dict[str, str]]:
    """For each autograded exercise, source code that makes each of its known mistakes."""
    return {
        exercise.id: {
            mistake.name: f'{exercise.answer} = lesson["{exercise.id}"]'
            f'.mistaken_answer("{mistake.name}", lesson.key)'
            for mistake in exercise.mistakes
        }
        for exercise in load(lesson_id).autograded
    }


def answered(
    lesson_id: str, key: str = "", answers: Mapping[str, str] | None = None
) -> NotebookNode:
    """The learner's edition with this key typed and these answer cells replaced."""
    notebook = nbformat.read(learner_notebook(lesson_id), as_version=4)
    for cell in notebook.cells:
        if cell.id == "key":
            cell.source = cell.source.replace('""', repr(key))
        cell.source = (answers or {}).get(cell.id, cell.source)
    return notebook
