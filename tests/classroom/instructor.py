"""What the tests do in the instructor's place."""

import csv
import io
import zipfile
from pathlib import Path

import nbformat
from typer.testing import CliRunner

from workbook.authoring.fill import answered, model_answers
from workbook.cli import app

LESSON = "01_counting_slots"
NOTEBOOK = f"{LESSON}.ipynb"
RIGHT = {"three_maps": model_answers(LESSON)["three_maps"]}


def workbook(*arguments, typed=None):
    result = CliRunner().invoke(app, list(map(str, arguments)), typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def notebook(key="", answers=RIGHT, lesson=LESSON):
    return nbformat.writes(answered(lesson, key, answers)).encode()


def zipped(files, day=10):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2026, 6, day, 12, 0, 0)), content)
    return packed.getvalue()


def collect(files, *options, lesson=LESSON, day=10):
    Path("../download.zip").write_bytes(zipped(files, day))
    return workbook("collect", lesson, "../download.zip", *options)


def table(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def exported(lesson=LESSON):
    workbook("export", lesson, "--out", "marks.csv")
    return table("marks.csv")


def mark_by_hand(course, student, cell, score, comment=None, lesson=LESSON):
    """As Formgrader does it."""
    with course.gradebook() as gradebook:
        grade = gradebook.find_grade(cell, lesson, lesson, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        gradebook.find_comment(cell, lesson, lesson, student).manual_comment = comment
        gradebook.db.commit()
