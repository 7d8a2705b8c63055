"""The wheel, away from the checkout, on an awkward path and in an ASCII locale."""

import csv
import os
import subprocess
import sys
import zipfile

import nbformat
import pytest

from course_lib.checking.lesson_files import lessons_root
from course_lib.exercises import LESSON_IDS
from tests.browser.lab import server
from workbook.authoring.fill import answered, model_answers


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """An environment in which the unpacked wheel hides the checkout."""
    scratch = tmp_path_factory.mktemp("wheel")
    command = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target=wheel",
        f"--directory={scratch}",
    ]
    subprocess.run(command, cwd=lessons_root(), check=True)
    with zipfile.ZipFile(next(scratch.glob("*.whl"))) as wheel:
        wheel.extractall(scratch / "site")
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    return os.environ | ascii_locale | {"PYTHONPATH": str(scratch / "site")}


@pytest.fixture
def here(tmp_path):
    (tmp_path / "José's café").mkdir()
    return tmp_path / "José's café"


def python(*arguments, **options):
    return subprocess.check_output([sys.executable, *arguments], **options)


def test_start_and_progress(installed, here, tmp_path):
    command = [sys.executable, "-m", "workbook", "start", "--no-browser", "--port=0"]
    with server(command, tmp_path, cwd=here, env=installed):
        assert sorted(path.stem for path in here.glob("my-work/*/*.ipynb")) == list(LESSON_IDS)
    assert b"0 of 3" in python("-m", "workbook", "progress", cwd=here, env=installed)


def test_solutions_come_from_inside_the_wheel(installed, here):
    program = (
        "from course_lib.checking.lesson_files import *;"
        "print(lessons_root().parts[-3:], model_answer('00_start_here', 'first_check'))"
    )
    printed = python("-c", program, cwd=here, env=installed)
    assert b"('site', 'workbook', 'lessons')" in printed
    assert b"outputs = [0, 0, 3]" in printed


def test_init_collect_and_grade(installed, here):
    python("-m", "workbook", "init", "course", cwd=here, env=installed)
    assert {path.stem for path in here.glob("course/*/*/*.ipynb")} == set(LESSON_IDS)
    with zipfile.ZipFile(here / "course" / "class.zip", "w") as download:
        hand_in = answered(LESSON_IDS[0], "7", model_answers(LESSON_IDS[0]))
        download.writestr("josé.ipynb", nbformat.writes(hand_in))
    for command in "collect 0 class.zip", "grade 0", "export 0 --out marks.csv":
        python("-m", "workbook", *command.split(), cwd=here / "course", env=installed)
    with (here / "course" / "marks.csv").open(encoding="utf-8-sig") as marks:
        (row,) = csv.DictReader(marks)
    assert (row["student"], row["status"], float(row["score"])) == ("josé", "graded", 3)
