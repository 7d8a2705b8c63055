"""An assignment ready for grading, and one student's hand-in on its way through."""

from dataclasses import dataclass, field
from pathlib import Path

from nbgrader.api import Gradebook

from workbook.classroom import record
from workbook.classroom.course import Course
from workbook.classroom.grading.gradebook import register
from workbook.classroom.grading.reading import NotGradable, StudentNotebook
from workbook.classroom.grading.rebuild import Cell
from workbook.classroom.grading.runner import Runner
from workbook.classroom.grading.sandbox.job import MEGABYTE, Job, Report
from workbook.classroom.grading.template import Template, load_template

MOST_FILES = 5000
MOST_MEGABYTES = 1000


class Assignment:
    """Reads the instructor's notebooks as they are now, and tells the gradebook of them."""

    def __init__(self, course: Course, name: str, gradebook: Gradebook) -> None:
        self.course, self.name, self.gradebook = course, name, gradebook
        self.tests = record.tests_digest(course, name)
        self.templates = [load_template(course, name, p) for p in course.source_notebooks(name)]
        register(gradebook, name, self.templates)
        replaceable = course.config.get("Autograde", {}).get("exclude_overwriting", {})
        self.replaceable = set(map(Path, replaceable.get(name, [])))
        self.files = _side_files(course, course.source(name))


class HandIn:
    def __init__(self, assignment: Assignment, student: str) -> None:
        course, name = assignment.course, assignment.name
        self.assignment, self.student = assignment, student
        self.folder = course.submitted(student, name)
        self.autograded = course.autograded(student, name)
        self.fingerprint = record.fingerprint(course, name, student, assignment.tests)
        self.record = record.read_record(course, name, student)

    def write_record(self) -> None:
        record.write_record(self.assignment.course, self.assignment.name, self.student, self.record)

    def own_files(self) -> dict[Path, Path]:
        """The student's side files, but for links and any that would displace the instructor's."""
        assignment = self.assignment
        given = assignment.files.keys() - assignment.replaceable
        modules = {path.parts[0].removesuffix(".py") for path in given if path.suffix == ".py"}
        taken = given | {parent for path in given for parent in path.parents}
        files = {
            name: path
            for name, path in _side_files(assignment.course, self.folder).items()
            if not path.is_symlink()
            and name not in taken
            and given.isdisjoint(name.parents)
            and (name in assignment.replaceable or module_of(name) not in modules)
        }
        size = sum(path.stat().st_size for path in files.values())
        if len(files) > MOST_FILES or size > MOST_MEGABYTES * MEGABYTE:
            raise NotGradable(f"The hand-in is over {MOST_FILES} files or {MOST_MEGABYTES} MB.")
        return files


def module_of(name: Path) -> str | None:
    """The top-level module that this file would make importable."""
    is_code = name.suffix in (".py", ".pyc", ".so", ".pyd")
    if is_code and (len(name.parts) == 1 or (len(name.parts) == 2 and name.stem == "__init__")):
        return name.parts[0].partition(".")[0] or None
    return None


def _side_files(course: Course, folder: Path) -> dict[Path, Path]:
    return {p.relative_to(folder): p for p in course.files(folder) if p.suffix.lower() != ".ipynb"}


@dataclass
class Work:
    """One notebook of a hand-in. The preprocessors pass it on as resources["workbook"]."""

    hand_in: HandIn
    template: Template
    submitted: StudentNotebook
    notes: list[str] = field(default_factory=list)
    runner: Runner | None = None
    cells: list[Cell] = field(init=False)
    job: Job = field(init=False)
    files: dict[Path, Path] = field(init=False)
    reports: dict[int, Report] = field(init=False)
