"""The titles that the pages give to an assignment and its exercises."""

import json
import re
from dataclasses import dataclass

from course_lib.checking import Autograded, Exercise, Lesson
from course_lib.exercises import LESSON_IDS, load
from workbook.classroom.course import Course
from workbook.classroom.record import Mark


@dataclass(frozen=True)
class Titles:
    """A lesson has titles of its own. Any other assignment goes by its cells' ids."""

    assignment: str
    lesson: Lesson | None
    numbers: dict[str, str]
    written: set[tuple[str, str]]  # notebook and cell
    several_notebooks: bool

    @property
    def heading(self) -> str:
        return self.lesson.title if self.lesson else self.assignment

    def number(self, mark: Mark) -> str:
        return self.numbers.get(mark.cell, "")

    def exercise(self, mark: Mark) -> str:
        if found := self._exercise_of(mark):
            return found.title
        return f"{mark.notebook}: {mark.cell}" if self.several_notebooks else mark.cell

    def mistake_message(self, mark: Mark) -> str:
        found = self._exercise_of(mark)
        mistakes = found.mistakes if isinstance(found, Autograded) else []
        return next((one.message for one in mistakes if one.name == mark.mistake), "")

    def is_written(self, mark: Mark) -> bool:
        return (mark.notebook, mark.cell) in self.written

    def _exercise_of(self, mark: Mark) -> Exercise | None:
        return self.lesson.exercises.get(mark.cell.removesuffix("-check")) if self.lesson else None


def read_titles(course: Course, assignment: str) -> Titles:
    lesson, numbers, written = None, {}, set()
    paths = course.source_notebooks(assignment)
    for path in paths:
        notebook, number = json.loads(path.read_bytes()), ""
        if (lesson_id := notebook["metadata"].get("workbook", {}).get("lesson")) in LESSON_IDS:
            lesson = load(lesson_id)
        for cell in notebook["cells"]:
            is_text, grading = cell["cell_type"] == "markdown", cell["metadata"].get("nbgrader", {})
            headings = re.findall(r"^#+ Exercise ([\d.]*\d)", "".join(cell["source"]), re.MULTILINE)
            number = headings[-1] if is_text and headings else number
            if "grade_id" in grading:
                numbers[grading["grade_id"]] = number
                written |= {(path.stem, grading["grade_id"])} if is_text else set()
    return Titles(assignment, lesson, numbers if lesson else {}, written, len(paths) > 1)
