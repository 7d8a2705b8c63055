"""The lessons are ordinary nbgrader assignments: no setting of ours is used here."""

import shutil
import subprocess
import sys

import nbformat
from nbgrader.api import Gradebook

from course_lib.checking import Outcome
from course_lib.exercises import load
from tests.lessons.each import each_lesson
from workbook.authoring.fill import answered, model_answers
from workbook.lessons_on_disk import solution_notebook


@each_lesson
def test_model_answers_earn_every_point_and_an_untouched_notebook_none(lesson_id, tmp_path):
    notebook = f"{lesson_id}/{lesson_id}.ipynb"
    (tmp_path / "source" / lesson_id).mkdir(parents=True)
    shutil.copy(solution_notebook(lesson_id), tmp_path / "source" / notebook)
    hand_ins = {
        "model": answered(lesson_id, "48213", model_answers(lesson_id)),
        "untouched": answered(lesson_id),
    }
    for student, hand_in in hand_ins.items():
        (tmp_path / "submitted" / student / lesson_id).mkdir(parents=True)
        nbformat.write(hand_in, tmp_path / "submitted" / student / notebook)
    for command in "generate_assignment", "autograde":
        subprocess.run(
            [sys.executable, "-m", "nbgrader", command, lesson_id], cwd=tmp_path, check=True
        )

    points = {f"{one.id}-check": one.points for one in load(lesson_id).autograded}
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as gradebook:
        for student, expected in ("model", points), ("untouched", dict.fromkeys(points, 0)):
            grades = gradebook.find_submission_notebook(lesson_id, lesson_id, student).grades
            assert {one.name: one.score for one in grades if one.name in points} == expected

    # Run All on the untouched edition: only the checks fail, and each says why.
    cells = nbformat.read(tmp_path / "autograded" / "untouched" / notebook, 4).cells
    errors = {
        cell.id: output.evalue
        for cell in cells
        for output in cell.get("outputs", [])
        if output.output_type == "error"
    }
    assert errors == {
        check: f"{check.removesuffix('-check')}: {Outcome.NOT_ATTEMPTED}" for check in points
    }
