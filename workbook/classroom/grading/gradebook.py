"""Write marks into nbgrader's gradebook without ever losing one that was made by hand."""

import json
from typing import Any

from nbgrader import api, utils
from nbgrader.api import Comment, Grade, Gradebook, SubmittedAssignment, SubmittedNotebook

from workbook.classroom.grading.template import Kind, Slot, Template
from workbook.errors import WorkbookError


def register(gradebook: Gradebook, assignment: str, templates: list[Template]) -> None:
    """Bring the gradebook's list of cells up to date with the instructor's notebooks.

    nbgrader refuses to add or remove cells once there are hand-ins, and commits cell by cell.
    """
    known = gradebook.update_or_create_assignment(assignment)
    notebooks = {notebook.name: notebook for notebook in known.notebooks}
    try:
        for template in templates:
            notebook = notebooks.pop(template.name, None)
            if not notebook:
                notebook = api.Notebook(name=template.name, assignment=known)
                gradebook.db.add(notebook)
            notebook.kernelspec = json.dumps(template.metadata.get("kernelspec", {}))
            _register_cells(gradebook, notebook, template.slots)
        for notebook in notebooks.values():
            _register_cells(gradebook, notebook, [])
            for row in [*notebook.submissions, notebook]:
                gradebook.db.delete(row)
    except WorkbookError:
        gradebook.db.rollback()
        raise
    gradebook.db.commit()


def _register_cells(gradebook: Gradebook, notebook: api.Notebook, slots: list[Slot]) -> None:
    rows = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
    old = {(type(row), row.name): row for row in [*rows, *notebook.source_cells]}
    for slot in slots:
        cell = slot.cell
        scored = {"max_score": slot.points, "cell_type": cell.cell_type}
        text = {
            "cell_type": cell.cell_type,
            "locked": utils.is_locked(cell),
            "source": cell.source,
            "checksum": cell.metadata.get("nbgrader", {}).get("checksum"),
        }
        for table, applies, values in [
            (api.GradeCell, utils.is_grade(cell), scored),
            (api.TaskCell, utils.is_task(cell), scored),
            (api.SolutionCell, slot.kind is Kind.ANSWER, {}),
            (api.SourceCell, slot.kind is not Kind.PLAIN, text),
        ]:
            if applies:
                row = old.pop((table, slot.grade_id), None)
                row = row or table(name=slot.grade_id, notebook=notebook)
                for name, value in values.items():
                    setattr(row, name, value)
                gradebook.db.add(row)
    for row in old.values():
        entries = [*(getattr(row, "grades", None) or ()), *(getattr(row, "comments", None) or ())]
        if any(map(made_by_hand, entries)):
            raise WorkbookError(
                f"The cell {row.name!r} is no longer in {notebook.name}.ipynb, but has marks or "
                "comments made by hand. Put it back (with 0 points, if it should not count)."
            )
        for entry in [*entries, row]:
            gradebook.db.delete(entry)


def made_by_hand(entry: Grade | Comment) -> bool:
    if isinstance(entry, Comment):
        return bool(entry.manual_comment)
    return entry.manual_score is not None or bool(entry.extra_credit)


def entries_of(
    gradebook: Gradebook, submission: SubmittedAssignment, name: str
) -> tuple[dict[str, Grade], dict[str, Comment]]:
    """A notebook's grades and comments by grade id, with any that are lacking added."""
    notebook = next(row for row in submission.assignment.notebooks if row.name == name)
    submitted = next((row for row in submission.notebooks if row.notebook is notebook), None)
    if not submitted:
        submitted = SubmittedNotebook(notebook=notebook, assignment=submission)
        gradebook.db.add(submitted)

    def complete(table: type, rows: list[Any], cells: list[api.BaseCell]) -> dict[str, Any]:
        existing = {row.cell_id: row for row in rows}
        new = [table(cell_id=c.id, notebook=submitted) for c in cells if c.id not in existing]
        gradebook.db.add_all(new)
        existing |= {row.cell_id: row for row in new}
        return {cell.name: existing[cell.id] for cell in cells}

    return (
        complete(Grade, submitted.grades, notebook.grade_cells + notebook.task_cells),
        complete(Comment, submitted.comments, notebook.solution_cells + notebook.task_cells),
    )


def open_submission(gradebook: Gradebook, assignment: str, student: str) -> SubmittedAssignment:
    """Unlike nbgrader's own method this commits nothing, so no kill leaves a row of zeros."""
    known = gradebook.find_assignment(assignment)
    query = gradebook.db.query(SubmittedAssignment)
    submission = query.filter_by(assignment_id=known.id, student_id=student).one_or_none()
    if not submission:
        person = gradebook.db.get(api.Student, student) or api.Student(id=student)
        submission = SubmittedAssignment(assignment_id=known.id, student=person)
        gradebook.db.add(submission)
        gradebook.db.flush()
    return submission


def withdraw(gradebook: Gradebook, assignment: str, student: str) -> None:
    """Take back the automatic marks of an earlier attempt, and keep a marker's work."""
    submission = open_submission(gradebook, assignment, student)
    notebooks = submission.notebooks
    entries = [entry for row in notebooks for entry in [*row.grades, *row.comments]]
    if any(map(made_by_hand, entries)) or submission.extension or any(n.flagged for n in notebooks):
        for grade in (grade for row in notebooks for grade in row.grades):
            grade.auto_score = None
            grade.needs_manual_grade |= not made_by_hand(grade)
    else:
        for row in [*entries, *notebooks, submission]:
            gradebook.db.delete(row)
    gradebook.db.commit()
