"""Save a notebook's marks in the gradebook and their reasons in the record."""

import contextlib
from datetime import datetime

from nbgrader.utils import is_task, parse_utc, rmtree

from workbook.classroom.grading import gradebook as book
from workbook.classroom.grading.hand_in import HandIn, Work
from workbook.classroom.grading.marking import answer_at, mark
from workbook.classroom.grading.reading import NotGradable, read_notebook, text_of
from workbook.classroom.grading.rebuild import rebuild
from workbook.classroom.record import CellRecord, NotebookRecord

_UNFINISHED = " (being replaced)"


def save(work: Work) -> None:
    """The record is not current until the gradebook is, so a run may be killed at any point."""
    hand_in, name = work.hand_in, work.template.name
    gradebook, marks = hand_in.assignment.gradebook, mark(work.cells, work.reports)
    before = hand_in.record.notebooks.get(name) or _as_nbgrader_left_it(work)
    resubmitted = before.graded_from.split("-")[0] != hand_in.fingerprint.split("-")[0]
    if before.cells:
        before.graded_from += _UNFINISHED
        hand_in.record.notebooks[name] = before
        hand_in.write_record()

    submission = book.open_submission(gradebook, hand_in.assignment.name, hand_in.student)
    submission.timestamp = _timestamp(work) or submission.timestamp
    with gradebook.db.no_autoflush:
        grades, comments = book.entries_of(gradebook, submission, name)
    points = {slot.grade_id: slot.points or 0 for slot in work.template.slots}
    for cell, marked in marks.items():
        grade = grades[cell]
        if not book.made_by_hand(grade):
            grade.needs_manual_grade = marked.score is None
        elif (
            cell not in before.cells
            or before.cells[cell].answer != marked.record.answer
            or (resubmitted and grade.auto_score not in (None, marked.score))
            or (grade.manual_score or 0) > points[cell]
        ):
            grade.needs_manual_grade = True
        grade.auto_score = marked.score
    for slot in work.template.slots:
        if slot.grade_id in comments:
            blank = not is_task(slot.cell) and not any(c.own for c in work.cells if c.slot is slot)
            comments[slot.grade_id].auto_comment = "No response." if blank else None
    gradebook.db.commit()

    keys = [text_of(r.key) for _, r in sorted(work.reports.items()) if r.key is not None]
    if len(set(keys)) > 1:
        work.notes.append("The key changes within the notebook.")
    work.notes += sorted({f"A cell {r.error}." for r in work.reports.values() if r.stopped})
    hand_in.record.cause = ""
    hand_in.record.notebooks[name] = NotebookRecord(
        key=keys[0] if keys else None,
        notes=[text_of(note) for note in work.notes],
        cells={cell: marked.record for cell, marked in marks.items()},
        graded_from=hand_in.fingerprint,
    )


def finish(hand_in: HandIn) -> None:
    """Write the record, which makes the hand-in count as graded."""
    notebooks = hand_in.record.notebooks
    names = [template.name for template in hand_in.assignment.templates]
    hand_in.record.notebooks = {name: notebooks.get(name, NotebookRecord()) for name in names}
    hand_in.write_record()


def save_not_gradable(hand_in: HandIn, cause: str) -> None:
    assignment = hand_in.assignment
    assignment.gradebook.db.rollback()
    for template in assignment.templates:
        hand_in.record.notebooks.setdefault(template.name, NotebookRecord()).graded_from = ""
    finish(hand_in)
    book.withdraw(assignment.gradebook, assignment.name, hand_in.student)
    if hand_in.autograded.exists():
        rmtree(str(hand_in.autograded))
    hand_in.record.cause = text_of(cause)
    for notebook in hand_in.record.notebooks.values():
        notebook.graded_from = hand_in.fingerprint
    finish(hand_in)


def _as_nbgrader_left_it(work: Work) -> NotebookRecord:
    """The answers that a marker saw, in a course that nbgrader alone has graded until now."""
    found, path = NotebookRecord(), work.hand_in.autograded / f"{work.template.name}.ipynb"
    with contextlib.suppress(OSError, NotGradable):
        cells, _ = rebuild(read_notebook(path).cells, work.template.slots)
        for position, cell in enumerate(cells):
            if cell.slot and cell.slot.grade_id and cell.slot.points is not None:
                found.cells[cell.slot.grade_id] = CellRecord(answer=answer_at(cells, position))
    return found


def _timestamp(work: Work) -> datetime | None:
    path = work.hand_in.folder / "timestamp.txt"
    try:
        return parse_utc(path.read_text(encoding="utf-8").strip()) if path.exists() else None
    except (ValueError, OverflowError):
        work.notes.append("timestamp.txt holds no date, so lateness is unknown.")
        return None
