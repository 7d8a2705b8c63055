"""The instructor's notebook, as it stands in the course's source folder today."""

import contextlib
import copy
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearHiddenTests, SaveCells
from traitlets import import_item

from workbook.classroom.course import Course
from workbook.classroom.grading.names import names_in
from workbook.errors import WorkbookError


class Kind(Enum):
    ANSWER = auto()
    TEST = auto()
    LOCKED = auto()
    PLAIN = auto()


@dataclass
class Slot:
    """One of the instructor's cells."""

    cell: NotebookNode
    """With its hidden tests, and without its model answer."""
    released: str
    """Its text as the students received it."""
    kind: Kind
    hidden_lines: list[int]
    model_names: set[str]
    """The names that the model answer binds."""

    @property
    def grade_id(self) -> str | None:
        return self.cell.metadata.get("nbgrader", {}).get("grade_id")

    @property
    def points(self) -> float | None:
        if utils.is_grade(self.cell) or utils.is_task(self.cell):
            return float(self.cell.metadata.nbgrader.points)
        return None

    @property
    def role(self) -> str | None:
        """What the cell is for, in a lesson."""
        return self.cell.metadata.get("workbook", {}).get("role")

    @property
    def is_demonstration(self) -> bool:
        return self.role == "demo"


@dataclass
class Template:
    name: str
    metadata: NotebookNode
    slots: list[Slot]

    @property
    def lesson(self) -> str | None:
        return self.metadata.get("workbook", {}).get("lesson")

    @property
    def answer_names(self) -> set[str]:
        return {name for slot in self.slots for name in slot.model_names}


def load_template(course: Course, assignment: str, path: Path) -> Template:
    try:
        source = nbformat.read(path, as_version=4)
        full, released = _editions(course, assignment, path, copy.deepcopy(source))
    except Exception as error:
        raise WorkbookError(f"nbgrader cannot use your notebook {path}: {error}") from error
    language = source.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise WorkbookError(f"{path} is in {language}; only Python notebooks can be graded.")
    models = {
        cell.metadata.nbgrader.grade_id: names_in(cell.source).binds
        for cell in source.cells
        if utils.is_solution(cell) and cell.cell_type == "code"
    }
    markers = ClearHiddenTests(config=course.config)
    slots = []
    for cell, shown in zip(full.cells, released.cells, strict=True):
        model_names = models.get(cell.metadata.get("nbgrader", {}).get("grade_id"), set())
        hidden = _lines_between(cell.source, markers)
        slots.append(Slot(cell, shown.source, _kind(cell), hidden, model_names))
    return Template(path.stem, full.metadata, slots)


def _editions(
    course: Course, assignment: str, path: Path, notebook: NotebookNode
) -> tuple[NotebookNode, NotebookNode]:
    """What generate_assignment would save in the gradebook, and what it would release."""
    resources = {
        "metadata": {"path": str(path.parent), "name": path.stem},
        "nbgrader": {"assignment": assignment, "notebook": path.stem},
    }
    full = notebook
    with contextlib.chdir(course.root):
        for step in GenerateAssignment(course.directory, config=course.config).preprocessors:
            step = import_item(step) if isinstance(step, str) else step
            step = step(config=course.config) if isinstance(step, type) else step
            if isinstance(step, SaveCells):
                full = copy.deepcopy(notebook)
            else:
                notebook, resources = step(notebook, resources)
    return full, notebook


def _kind(cell: NotebookNode) -> Kind:
    if utils.is_solution(cell):
        return Kind.ANSWER
    if utils.is_grade(cell) and cell.cell_type == "code":
        return Kind.TEST
    return Kind.LOCKED if utils.is_locked(cell) or utils.is_task(cell) else Kind.PLAIN


def _lines_between(source: str, markers: ClearHiddenTests) -> list[int]:
    lines, hidden = [], False
    # IPython drops a cell's leading blank lines before it numbers them.
    for number, line in enumerate(source.lstrip().split("\n"), start=1):
        hidden = markers.begin_test_delimeter in line or hidden
        if hidden:
            lines.append(number)
        hidden = hidden and markers.end_test_delimeter not in line
    return lines
