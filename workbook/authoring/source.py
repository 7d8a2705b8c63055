"""A lesson's text becomes nbgrader's source notebook: ids, metadata and check cells are added."""

import hashlib
import re
from collections import Counter
from typing import Any

import jupytext
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_lib.checking import Autograded, Exercise, Lesson, Written
from course_lib.checking.functions import Programmed
from course_lib.checking.lesson_files import SOLUTION_MARKER
from course_lib.checking.values import Stated
from course_lib.exercises import module_name
from workbook.errors import WorkbookError

_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
_KEY_CELL = (
    "# Optional: type a key between the quotes (in a class, your student number), and run\n"
    "# this cell. By-hand exercises then get numbers of your own, so set it before you start.\n"
    'lesson.use_key("")'
)
_HEADING = re.compile(r"^### Exercise: *(\S+) *$", re.MULTILINE)


def source_notebook(lesson: Lesson, text: str) -> NotebookNode:
    written = jupytext.reads(text, fmt="md:myst").cells
    _require_each_exercise_once(lesson, written)
    setup = next(cell for cell in written if cell.cell_type == "code")
    cells = []
    for cell in written:
        if cell is setup:
            cells += _setup_cells(lesson, cell.source)
        elif "exercise" in cell.metadata:
            cells += _exercise_cells(lesson, lesson[cell.metadata.exercise], cell)
        elif cell.cell_type == "code":
            cells.append(_code(cell.source, "demo"))
        else:
            # JupyterLab leaves no gap below a folded answer, unless the cell ends there.
            parts = re.split(r"(?<=</details>)\n+", _with_headings(lesson, cell.source))
            cells += [new_markdown_cell(part) for part in parts if part]
    _assign_ids(cells)
    metadata = {
        "kernelspec": _KERNEL,
        "language_info": {"name": "python"},
        "workbook": {"lesson": lesson.id},
    }
    return new_notebook(cells=cells, metadata=metadata)


def _require_each_exercise_once(lesson: Lesson, cells: list[NotebookNode]) -> None:
    answered = [cell.metadata.exercise for cell in cells if "exercise" in cell.metadata]
    headed = [name for cell in cells for name in _HEADING.findall(cell.source)]
    for what, found in ("answer cells", answered), ("'### Exercise: id' headings", headed):
        if found != list(lesson.exercises):
            raise WorkbookError(
                f"{lesson.id}: the text's {what} are {found}, but "
                f"{module_name(lesson.id)} declares, in order, {list(lesson.exercises)}."
            )
    for cell in cells:
        markers = len(SOLUTION_MARKER.findall(cell.source))
        if markers != (2 if "exercise" in cell.metadata else 0):
            raise WorkbookError(
                f"{lesson.id}: answer cells, and no others, need one BEGIN SOLUTION and one "
                f"END SOLUTION line. Look at the cell that starts {cell.source[:60]!r}."
            )


def _with_headings(lesson: Lesson, prose: str) -> str:
    def heading(match: re.Match[str]) -> str:
        exercise = lesson[match[1]]
        number = f"{int(lesson.id[:2])}.{list(lesson.exercises).index(exercise.id) + 1}"
        points = f"{exercise.points} point{'s' if exercise.points != 1 else ''}"
        written = ", written" if isinstance(exercise, Written) else ""
        return f"### Exercise {number}: {exercise.title} ({points}{written})"

    return _HEADING.sub(heading, prose)


def _setup_cells(lesson: Lesson, source: str) -> list[NotebookNode]:
    setup, key = _code(source, "setup"), _code(_KEY_CELL, "key")
    _grade_as(setup, "setup", locked=True)
    if _lesson_import(lesson) not in source:
        raise WorkbookError(f"{lesson.id}: the first code cell needs `{_lesson_import(lesson)}`.")
    return [setup, key]


def _exercise_cells(lesson: Lesson, exercise: Exercise, cell: NotebookNode) -> list[NotebookNode]:
    if (cell.cell_type == "code") != isinstance(exercise, Autograded):
        raise WorkbookError(
            f"{lesson.id}: {exercise.id} has the wrong kind of answer cell. "
            "A written answer is Markdown, and any other is code."
        )
    if not isinstance(exercise, Autograded):
        answer = new_markdown_cell(cell.source)
        answer.metadata.workbook = {"role": "written", "exercise": exercise.id}
        _grade_as(answer, exercise.id, solution=True, grade=True, points=exercise.points)
        return [answer, _code(f'lesson.hint("{exercise.id}")', "demo", exercise=exercise.id)]

    blanks = "\n".join(f"{name} = ..." for name in exercise.names)
    default = "return ..." if isinstance(exercise, Programmed) else blanks
    starter = cell.metadata.get("starter", default).rstrip()
    answer = _code(cell.source, "answer", exercise=exercise.id, starter=starter)
    _grade_as(answer, exercise.id, solution=True)
    check = _code(_check_source(lesson, exercise), "check", exercise=exercise.id)
    _grade_as(check, f"{exercise.id}-check", grade=True, locked=True, points=exercise.points)
    if isinstance(exercise, Stated) and exercise.draw:
        numbers = _code(f'lesson.numbers("{exercise.id}")', "demo", exercise=exercise.id)
        return [numbers, answer, check]
    return [answer, check]


def _check_source(lesson: Lesson, exercise: Autograded) -> str:
    value = exercise.answer if len(exercise.names) == 1 else f"({', '.join(exercise.names)})"
    check = f'lesson.check("{exercise.id}", lambda: {value}'
    # The import undoes any reuse of the name `lesson` in an answer.
    lines = [_lesson_import(lesson), f"{check})"]
    if isinstance(exercise, Programmed):
        seed = _digest(f"{lesson.id}/{exercise.id}")
        lines += [
            "### BEGIN HIDDEN TESTS",
            f'{check}, hidden_seed="{seed}")',
            "### END HIDDEN TESTS",
        ]
    return "\n".join(lines)


def _lesson_import(lesson: Lesson) -> str:
    return f"from {module_name(lesson.id)} import lesson"


def _code(source: str, role: str, **more: str) -> NotebookNode:
    return new_code_cell(source, metadata={"workbook": {"role": role, **more}})


def _grade_as(cell: NotebookNode, grade_id: str, **fields: Any) -> None:
    unset = {"grade": False, "locked": False, "solution": False, "task": False}
    cell.metadata.nbgrader = {"grade_id": grade_id, "schema_version": 3, **unset, **fields}


def _assign_ids(cells: list[NotebookNode]) -> None:
    """Cells that grading reads have permanent ids. The others are named after their text."""
    seen: Counter[str] = Counter()
    for cell in cells:
        seen[cell.source] += 1
        if "nbgrader" in cell.metadata:
            cell.id = cell.metadata.nbgrader.grade_id
        else:
            is_key = cell.source == _KEY_CELL
            cell.id = "key" if is_key else _digest(f"{seen[cell.source]}{cell.source}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]
