"""A synthetic class, for trying the round trip without students."""

import csv
import io
import random
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import nbformat

from course_lib.checking import Autograded, Value
from course_lib.checking.compare import plain
from course_lib.exercises import load
from workbook.authoring.fill import answered, mistaken_answers, model_answers
from workbook.classroom.collecting.collect import collect
from workbook.classroom.course import Course
from workbook.errors import WorkbookError

LESSON = "01_counting_slots"
FIRST_ID = 900_001
WRITTEN_ANSWER = (
    "*A synthetic answer, for practice in marking.* Each affine map has $d_l (d_{l-1} + 1)$ "
    "slots, whatever values they hold."
)
README = f"""\
# A synthetic class

A program made up these students and their answers to {LESSON}. None is a real person.
Their right answers are the model answers, so keep these files and their feedback from students.
Use another course folder for a real class.

- `canvas-download.zip` has been collected already.
- `canvas-download-later.zip` adds a late hand-in, and a new attempt in place of a cut-off file.
- `canvas-gradebook.csv` is the class's gradebook, for `workbook export --into`.
"""


@dataclass(frozen=True)
class Synthetic:
    """A made-up student. An exercise that is not in `answers` is left untouched."""

    student: str
    key: str
    answers: dict[str, str]
    mistakes: dict[str, str]  # exercise -> the named mistake made in it
    late: bool = False

    @property
    def name(self) -> str:
        return f"Synthetic student {int(self.student) - FIRST_ID + 1}"

    def notebook(self, lesson_id: str) -> bytes:
        return nbformat.writes(answered(lesson_id, self.key, self.answers)).encode()


def synthetic_class(lesson_id: str, size: int) -> list[Synthetic]:
    """Students of mixed skill, on exercises of mixed difficulty. Always the same ones."""
    chance, exercises = random.Random(lesson_id), load(lesson_id).exercises
    model, mistaken = model_answers(lesson_id), mistaken_answers(lesson_id)
    difficulty = {name: chance.random() for name in exercises}
    students = []
    for number in range(FIRST_ID, FIRST_ID + size):
        key, weakness, writes = f"s{number}", chance.random() ** 1.5, chance.random() < 0.6
        answers: dict[str, str] = {}
        mistakes: dict[str, str] = {}
        for name, exercise in exercises.items():
            if not isinstance(exercise, Autograded):
                answers |= {name: WRITTEN_ANSWER} if writes else {}
            elif chance.random() > weakness * (0.4 + difficulty[name]):
                answers[name] = model[name]
            elif mistaken[name] and chance.random() < 0.8:
                known = list(mistaken[name])
                mistakes[name] = known[int(len(known) * chance.random() ** 2)]
                typed = _as_typed(exercise, mistakes[name], key)
                answers[name] = typed or mistaken[name][mistakes[name]]
        students.append(Synthetic(str(number), key, answers, mistakes))
    return students


def _as_typed(exercise: Autograded, mistake: str, key: str) -> str | None:
    """A wrong value as a student would write it, where that is a plain literal."""
    if not isinstance(exercise, Value):
        return None
    value = plain(exercise.mistaken_answer(mistake, key))
    values = value if len(exercise.names) > 1 else [value]
    text = "\n".join(f"{name} = {one!r}" for name, one in zip(exercise.names, values, strict=True))
    return None if "(" in text or "/" in text else text


def canvas_name(student: Synthetic, lesson_id: str, attempt: int = 0) -> str:
    late = "LATE_" if student.late else ""
    file_id = 70_000_000 + 100_000 * attempt + int(student.student) - FIRST_ID
    return f"synthetic_{late}{student.student}_{file_id}_{lesson_id}.ipynb"


def canvas_gradebook(students: list[Synthetic], title: str) -> bytes:
    text = io.StringIO(newline="")
    csv.writer(text).writerows(
        [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title, "Current Score"],
            ["    Points Possible", "", "", "", "", "10.00", "(read only)"],
            *([one.name, one.student, "", "", "Example", "", ""] for one in students),
        ]
    )
    return text.getvalue().encode()


def write_zip(path: Path, files: Iterable[tuple[str, bytes]]) -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return path


def add_example(course: Course) -> Path:
    """Write the class's downloads and gradebook to example/, and collect the first download."""
    students = synthetic_class(LESSON, 30)
    present = {student for one in course.assignments() for student in course.students(one)}
    if present - {student.student for student in students}:
        raise WorkbookError(
            f"{course.root} has real hand-ins, so no synthetic class was added. Use a new folder."
        )
    # What a real class brings: a blank key, a shared one, a cut-off file, a late and a missing one.
    model = model_answers(LESSON)
    for index, key in (3, ""), (5, students[4].key):
        kept = {name: text for name, text in students[index].answers.items() if text == model[name]}
        students[index] = replace(students[index], key=key, answers=kept, mistakes={})
    *on_time, cut_off, late, _missing = students
    common = {canvas_name(student, LESSON): student.notebook(LESSON) for student in on_time}
    first = {canvas_name(cut_off, LESSON): cut_off.notebook(LESSON)[:5000]}
    later = {
        canvas_name(replace(student, late=True), LESSON, attempt=1): student.notebook(LESSON)
        for student in (cut_off, late)
    }

    folder = course.root / "example"
    folder.mkdir(exist_ok=True)
    (folder / "README.md").write_text(README, encoding="utf-8")
    gradebook = folder / "canvas-gradebook.csv"
    gradebook.write_bytes(canvas_gradebook(students, "Counting slots (77120)"))
    write_zip(folder / "canvas-download-later.zip", (common | later).items())
    download = write_zip(folder / "canvas-download.zip", (common | first).items())
    collect(course, LESSON, download, gradebook)
    return folder
