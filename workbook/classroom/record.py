"""The record beside the gradebook: who stands where, and why each point was lost.

The gradebook holds the marks and comments. The record holds what its schema has no place for,
in grading_record/<assignment>/<student>.json. Read the two together:

    for result in results(course, assignment):
        result.student, result.status, result.cause, result.score, result.max_score
        result.notes, result.key
        for mark in result.marks:
            mark.cell, mark.score, mark.max_score, mark.comment, mark.held
            mark.answer, mark.reason, mark.mistake, mark.evidence

Every text here may quote a student, so escape it. None holds a hidden test or a model answer.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

from nbgrader.api import Gradebook, MissingEntry, SubmittedAssignment

import course_lib
from workbook.classroom.course import Course
from workbook.errors import WorkbookError

FORMAT = 1
_IMPORT = re.compile(r"(?:from|import) (?:course_lib|\.)[\w.]*(?: import (?:\([^)]*|[\w, ]+))?")


class Status(StrEnum):
    GRADED = "graded"
    """The score is final."""
    AWAITING_MARKING = "awaiting marking"
    """A written answer has no mark yet, or a mark made by hand is held. The score is partial."""
    NOT_GRADABLE = "not gradable"
    """There is no score, and `cause` says why."""
    STALE = "stale"
    """Not graded yet, or the hand-in or the tests changed since. There is no score."""
    MISSING = "missing"
    """The gradebook knows the student, but there is no hand-in."""


@dataclass(kw_only=True)
class CellRecord:
    """What grading found for one cell that carries points."""

    answer: str = ""
    """The student's own text that this cell marks, with any cells they added beside it."""
    outcome: str = ""
    """Of a test: "right", "not yet right" or "not attempted". Of a blank written answer:
    "not attempted". Otherwise empty."""
    reason: str = ""
    """Why points were lost, for the student: Markdown with $maths$. Empty if none were."""
    mistake: str | None = None
    """The name of the lesson's known mistake that the answer matched."""
    evidence: list[list[str]] = field(default_factory=list)
    """[label, plain text] pairs, such as the input and the student's result."""


@dataclass(kw_only=True)
class NotebookRecord:
    key: str | None = None
    notes: list[str] = field(default_factory=list)
    cells: dict[str, CellRecord] = field(default_factory=dict)
    """By nbgrader's grade id, in the notebook's order."""
    graded_from: str = ""
    """The `fingerprint` of the hand-in and tests that gave these marks."""


@dataclass(kw_only=True)
class Record:
    """One student's file."""

    cause: str = ""
    """Why the hand-in is not gradable. `notebooks` then keeps the last answers that were."""
    notebooks: dict[str, NotebookRecord] = field(default_factory=dict)

    def is_current(self, fingerprint: str) -> bool:
        return {notebook.graded_from for notebook in self.notebooks.values()} == {fingerprint}


@dataclass(kw_only=True)
class Mark(CellRecord):
    """A cell's record joined with its row in the gradebook."""

    notebook: str
    cell: str
    """The grade id. In a lesson: "<exercise>-check", or "<exercise>" for a written answer."""
    score: float | None
    """The mark by hand if there is one, else the automatic one; None until someone marks it."""
    max_score: float
    by_hand: bool
    held: bool
    """Marked by hand, but the answer has changed since. The marker releases it in Formgrader,
    with the Resolve button or a new mark (nbgrader's `needs_manual_grade` becomes false)."""
    comment: str
    """The marker's comment on this cell or, in a lesson, on the answer that it checks."""


@dataclass(kw_only=True)
class Result:
    student: str
    status: Status
    max_score: float
    cause: str = ""
    """Plain text that explains the statuses "not gradable" and "stale"."""
    score: float | None = None
    """After any late penalty. None unless graded or awaiting marking."""
    late_penalty: float = 0
    seconds_late: float = 0
    """From nbgrader's timestamp.txt and due date, where both exist."""
    key: str | None = None
    """The normalised key that the checks ran with: "" if blank, None outside the lessons."""
    notes: list[str] = field(default_factory=list)
    """Plain sentences on what was unusual, such as a renamed file or a restored cell."""
    marks: list[Mark] = field(default_factory=list)


def read_record(course: Course, assignment: str, student: str) -> Record:
    """The student's record, which is empty if they have not been graded."""
    path = course.records(assignment) / f"{student}.json"
    if not path.exists():
        return Record()
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise WorkbookError(f"{path} was written by a later workbook. Upgrade to read it.")
        for notebook in stored["notebooks"].values():
            notebook["cells"] = {name: CellRecord(**c) for name, c in notebook["cells"].items()}
        notebooks = {name: NotebookRecord(**found) for name, found in stored["notebooks"].items()}
        return Record(cause=stored["cause"], notebooks=notebooks)
    except (ValueError, KeyError, TypeError):
        # A damaged record counts as none, so the next run grades the hand-in again.
        return Record()


def write_record(course: Course, assignment: str, student: str, record: Record) -> None:
    text = json.dumps({"format": FORMAT, **asdict(record)}, indent=1)
    write_whole(course.records(assignment) / f"{student}.json", text)


def write_whole(path: Path, text: str) -> None:
    """Replace a file in one step, so that a killed run leaves the old text or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def tests_digest(course: Course, assignment: str) -> str:
    """Changes with the instructor's files, the limits, and the part of course_lib they use."""
    source, library = course.source(assignment), Path(course_lib.__file__).parent
    used = _modules_used(course.source_notebooks(assignment), library)
    parts = [_digest(source, course.files(source)), _digest(library, used)]
    limits = [course.config.get("Limits", {}), course.config.get("Execute", {}).get("timeout")]
    return hashlib.sha256(json.dumps([parts, limits], sort_keys=True).encode()).hexdigest()[:20]


def _modules_used(notebooks: list[Path], library: Path) -> list[Path]:
    """The modules that the notebooks import, any others of the same names, and their data."""
    unused, waiting = set(library.rglob("*.py")), list(notebooks)
    used: set[Path] = set()
    while waiting:
        imports = _IMPORT.findall(waiting.pop().read_text(encoding="utf-8"))
        words = set(re.findall(r"\w+", " ".join(imports)))
        found = {p for p in unused if (p.parent.name if p.stem == "__init__" else p.stem) in words}
        unused, used, waiting = unused - found, used | found, [*waiting, *found]
    data = {path for module in used for path in module.parent.glob("data/*") if path.is_file()}
    return sorted(used | data)


def fingerprint(course: Course, assignment: str, student: str, tests: str) -> str:
    """Stands for the student's files together with the `tests_digest`."""
    folder = course.submitted(student, assignment)
    return f"{_digest(folder, course.files(folder))}-{tests}"


def _digest(folder: Path, files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        digest.update(bytes(path.relative_to(folder)))
        try:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except PermissionError:
            digest.update(b"unreadable")
    return digest.hexdigest()[:20]


def results(course: Course, assignment: str) -> Iterator[Result]:
    """One result for each student in the gradebook or under submitted/, in order of id."""
    tests = tests_digest(course, assignment)
    handed_in = set(course.students(assignment))
    with course.gradebook() as gradebook:
        try:
            max_score = gradebook.find_assignment(assignment).max_score
        except MissingEntry:
            max_score = 0
        for student in sorted(handed_in | {student.id for student in gradebook.students}):
            result = Result(student=student, status=Status.MISSING, max_score=max_score)
            if student in handed_in:
                record = read_record(course, assignment, student)
                submission = find_submission(gradebook, assignment, student)
                if not record.is_current(fingerprint(course, assignment, student, tests)) or not (
                    submission or record.cause
                ):
                    result.status = Status.STALE
                    result.cause = "Not graded since the hand-in or the tests last changed."
                elif record.cause:
                    result.status, result.cause = Status.NOT_GRADABLE, record.cause
                else:
                    _add_marks(result, record, submission)
            yield result


def find_submission(
    gradebook: Gradebook, assignment: str, student: str
) -> SubmittedAssignment | None:
    try:
        return gradebook.find_submission(assignment, student)
    except MissingEntry:
        return None


def _add_marks(result: Result, record: Record, submission: SubmittedAssignment) -> None:
    rows = {notebook.name: notebook for notebook in submission.notebooks}
    waiting = False
    for name, notebook in record.notebooks.items():
        result.notes += notebook.notes
        result.key = notebook.key if result.key is None else result.key
        grades = {grade.name: grade for grade in rows[name].grades}
        comments = {comment.name: comment.manual_comment for comment in rows[name].comments}
        for cell, found in notebook.cells.items():
            grade = grades[cell]
            by_hand = grade.manual_score is not None
            waiting |= grade.needs_manual_grade
            result.marks.append(
                Mark(
                    **vars(found),
                    notebook=name,
                    cell=cell,
                    score=grade.score if by_hand or grade.auto_score is not None else None,
                    max_score=grade.cell.max_score,
                    by_hand=by_hand,
                    held=grade.needs_manual_grade and (by_hand or bool(grade.extra_credit)),
                    comment=comments.get(cell) or comments.get(cell.removesuffix("-check")) or "",
                )
            )
    result.status = Status.AWAITING_MARKING if waiting else Status.GRADED
    result.late_penalty = sum(row.late_submission_penalty or 0 for row in rows.values())
    result.score = max(0, sum(mark.score or 0 for mark in result.marks) - result.late_penalty)
    result.seconds_late = submission.total_seconds_late
