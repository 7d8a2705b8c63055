"""Put each student's latest attempt into submitted/, and keep whatever it replaces."""

import shutil
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import count
from pathlib import Path

from nbgrader.api import Student

from workbook.classroom.collecting.attempt import Attempt, Upload, latest_attempt
from workbook.classroom.collecting.download import Download, unpack
from workbook.classroom.collecting.ledger import (
    Receipt,
    collected,
    read_ledger,
    roster_file,
    write_ledger,
)
from workbook.classroom.collecting.owners import Source, identify
from workbook.classroom.collecting.recognise import recognise
from workbook.classroom.course import Course
from workbook.classroom.grading.reading import is_notebook
from workbook.classroom.grading.template import load_template
from workbook.classroom.lms.gradebooks import read_gradebook
from workbook.classroom.lms.matching import match
from workbook.errors import WorkbookError


class Change(StrEnum):
    NEW = "new"
    REPLACED = "resubmitted"
    UNCHANGED = "unchanged"
    OLDER = "older than the attempt already collected"


class Fate(StrEnum):
    COLLECTED = "collected"
    SEEN = "collected before"
    SET_ASIDE = "set aside"
    NO_OWNER = "with no student"
    REFUSED = "refused"
    CLUTTER = "ignored as clutter"


@dataclass
class Summary:
    source: Source
    changes: dict[str, Change] = field(default_factory=dict)
    late: list[str] = field(default_factory=list)
    without_notebook: list[str] = field(default_factory=list)
    files: list[tuple[Fate, str, str]] = field(default_factory=list)  # fate, name, detail


def collect(course: Course, assignment: str, path: Path, roster: Path | None = None) -> Summary:
    if course.root.is_relative_to(path.resolve()):
        raise WorkbookError(f"{path} holds the course itself. Give the download's own folder.")
    ledger, home = read_ledger(course, assignment), collected(course, assignment)
    home.mkdir(parents=True, exist_ok=True)
    # On the same disk as submitted/, so that an attempt arrives there whole, by one rename.
    with tempfile.TemporaryDirectory(dir=home, prefix=".unpacking-") as scratch:
        download = unpack(path, Path(scratch))
        attempts, summary = _sort(course, assignment, download, path)
        names = {attempt.receipt.student: attempt.receipt.name for attempt in attempts}
        if roster:
            names |= _keep_roster(course, assignment, roster, attempts)
        try:
            for attempt in attempts:
                student = attempt.receipt.student
                filing = _Filing(course, assignment, attempt, summary, Path(scratch))
                ledger[student] = filing.file(ledger.get(student))
        finally:
            write_ledger(course, assignment, ledger)
    _enrol(course, names)
    return summary


def _sort(
    course: Course, assignment: str, download: Download, path: Path
) -> tuple[list[Attempt], Summary]:
    owners = identify([file.parts for file in download.files], assignment)
    if not owners:
        refused = "".join(f"\nRefused {name}: {why}." for name, why in download.refused[:10])
        raise WorkbookError(f"{path} holds no hand-in to collect.{refused}")
    summary = Summary(next(iter(owners.values())).source)
    summary.files += [(Fate.CLUTTER, name, "") for name in download.clutter]
    summary.files += [(Fate.REFUSED, name, why) for name, why in download.refused]

    sources, uploads = course.source_notebooks(assignment), defaultdict(list)
    templates = [load_template(course, assignment, source) for source in sources]
    for file in download.files:
        if owner := owners.get(file.parts):
            name = owner.path[-1]
            content = recognise(file.copy, name, templates) if is_notebook(file.parts[-1]) else None
            uploads[owner.student].append(Upload(file, owner, content))
        else:
            summary.files.append((Fate.NO_OWNER, file.name, "its name does not say whose it is"))

    contents = [upload.content for own in uploads.values() for upload in own if upload.content]
    if len(uploads) >= 3 and contents and all(content.other_lesson for content in contents):
        raise WorkbookError(
            f"{path} holds hand-ins of {contents[0].other_lesson}, and none of {assignment}. "
            "Nothing was collected."
        )
    expected = [source.name for source in sources]
    return [latest_attempt(own, expected) for _, own in sorted(uploads.items())], summary


@dataclass
class _Filing:
    """Moves one attempt's files to where they belong, and notes each move in the summary."""

    course: Course
    assignment: str
    attempt: Attempt
    summary: Summary
    scratch: Path

    def file(self, previous: Receipt | None) -> Receipt:
        """Returns the student's new entry in the ledger."""
        new = self.attempt.receipt
        target = self.course.submitted(new.student, self.assignment)
        change = _compare(new, previous) if target.exists() else Change.NEW
        self.summary.changes[new.student] = change
        if previous and change in (Change.UNCHANGED, Change.OLDER):
            entry = self._leave(previous, change)
        else:
            self._place(target)
            self._set_aside(self.attempt.set_aside)
            entry = _succeeding(new, previous) if previous else new
            if not any(u.content and not u.content.foreign for u in self.attempt.placed.values()):
                self.summary.without_notebook.append(new.student)
        if entry.late:
            self.summary.late.append(new.student)
        return entry

    def _leave(self, previous: Receipt, change: Change) -> Receipt:
        """What lies in submitted/ stays, with any repair that the instructor has made to it."""
        new = self.attempt.receipt
        uploads = [(u, change.value) for u in self.attempt.placed.values()] + self.attempt.set_aside
        if new.digest not in (previous.digest, *previous.earlier):
            self._set_aside(uploads)
            return replace(previous, earlier=(*previous.earlier, new.digest))
        self.summary.files += [(Fate.SEEN, upload.file.name, "") for upload, _ in uploads]
        if change is Change.OLDER or previous.by_mail or new.modified < previous.modified:
            return previous
        # Canvas drops its late mark once an extension is granted.
        return replace(previous, late=new.late, modified=new.modified)

    def _place(self, target: Path) -> None:
        draft = self.scratch / "attempt"
        for parts, upload in self.attempt.placed.items():
            draft.joinpath(*parts).parent.mkdir(parents=True, exist_ok=True)
            upload.file.copy.rename(draft.joinpath(*parts))
            self._note(Fate.COLLECTED, upload, "as", target.joinpath(*parts))
        if target.exists():
            shutil.move(target, self._next_shelf())
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, target)

    def _set_aside(self, uploads: list[tuple[Upload, str]]) -> None:
        if not uploads:
            return
        shelf = self._next_shelf()
        shelf.mkdir()
        for number, (upload, why) in enumerate(uploads, start=1):
            kept = upload.file.copy.rename(shelf / f"{number}-{upload.owner.path[-1][-60:]}")
            self._note(Fate.SET_ASIDE, upload, f"{why}; kept as", kept)

    def _next_shelf(self) -> Path:
        home = collected(self.course, self.assignment) / self.attempt.receipt.student
        home.mkdir(exist_ok=True)
        return next(shelf for n in count(1) if not (shelf := home / str(n)).exists())

    def _note(self, fate: Fate, upload: Upload, text: str, path: Path) -> None:
        where = str(path).removeprefix(str(self.course.root)).lstrip("/\\")
        why = upload.file.refusal
        fate, detail = (Fate.REFUSED, why) if why else (fate, f"{text} {where}")
        self.summary.files.append((fate, upload.file.name, detail))


def _succeeding(new: Receipt, previous: Receipt) -> Receipt:
    earlier = (*previous.earlier, previous.digest)
    if new.source is Source.PLAIN and previous.source is not Source.PLAIN:
        return replace(
            previous, digest=new.digest, modified=new.modified, earlier=earlier, by_mail=True
        )
    return replace(new, earlier=earlier)


def _compare(new: Receipt, previous: Receipt | None) -> Change:
    """So that collecting an old download again never brings an old attempt back."""
    if previous is None:
        return Change.REPLACED
    if new.digest == previous.digest:
        return Change.UNCHANGED
    if new.file_id and previous.file_id and new.file_id != previous.file_id:
        older = new.file_id < previous.file_id
    elif new.digest in previous.earlier:
        older = previous.by_mail or new.modified <= previous.modified
    else:
        older = new.source is previous.source and new.modified < previous.modified - 2
    return Change.OLDER if older else Change.REPLACED


def _keep_roster(
    course: Course, assignment: str, path: Path, attempts: list[Attempt]
) -> dict[str, str]:
    """Returns the students' names as the LMS spells them."""
    roster = read_gradebook(path)
    students = match([attempt.receipt for attempt in attempts], roster).student_on_line
    if not students:
        raise WorkbookError(f"Nobody in the download is listed in {path}. Nothing was collected.")
    roster_file(course, assignment).write_bytes(path.read_bytes())
    named = [person for person in roster.people if person.has_whole_name and not person.team]
    return {students[p.row.line]: p.name for p in named if p.row.line in students}


def _enrol(course: Course, names: dict[str, str]) -> None:
    """Give Formgrader names to show. Names that the instructor has entered stay."""
    with course.gradebook() as gradebook:
        known = {student.id: student for student in gradebook.students}
        for student_id, name in names.items():
            student = known.get(student_id) or Student(id=student_id)
            if not student.first_name and not student.last_name:
                # Formgrader's template puts names into its page as they are.
                name = name.replace("<", "").replace(">", "")
                last, comma, first = name.partition(", ")
                if not comma:
                    first, _, last = name.rpartition(" ")
                student.first_name, student.last_name = first, last
            gradebook.db.add(student)
        gradebook.db.commit()
