"""The class as feedback, report and export see it: each result, with name, lateness and flags."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from course_lib.checking.verdict import Outcome
from workbook.classroom.collecting.ledger import read_ledger, roster_file
from workbook.classroom.collecting.owners import Source
from workbook.classroom.course import Course
from workbook.classroom.lms.gradebooks import LmsGradebook, read_gradebook
from workbook.classroom.lms.matching import match, words
from workbook.classroom.record import Mark, Result, Status
from workbook.errors import WorkbookError

MOST_SHARERS_NAMED = 5


@dataclass
class Member:
    result: Result
    name: str = ""
    source: Source = Source.PLAIN
    late: bool = False
    file_id: int = 0
    key_flag: str = ""
    shares_key_with: list[str] = field(default_factory=list)

    @property
    def student(self) -> str:
        return self.result.student

    @property
    def label(self) -> str:
        if self.name and self.student and self.name != self.student:
            return f"{self.name} ({self.student})"
        return self.name or self.student

    @property
    def unmarked_points(self) -> float:
        return sum(mark.max_score for mark in self.result.marks if mark.score is None or mark.held)

    @property
    def key_remark(self) -> str:
        """For the instructor alone: it names other students."""
        others = ", ".join(self.shares_key_with)
        return {"blank": "blank key", "shared": f"same key as {others}"}.get(self.key_flag, "")


def class_list(course: Course, assignment: str, results: Iterable[Result]) -> list[Member]:
    """Everyone who handed in, and then everyone known to be missing."""
    ledger, present, absent = read_ledger(course, assignment), [], []
    with course.gradebook() as gradebook:
        names = {
            student.id: " ".join(filter(None, [student.first_name, student.last_name]))
            for student in gradebook.students
        }
    for result in results:
        member = Member(result, names.get(result.student, ""), late=result.seconds_late > 0)
        if result.status is Status.MISSING:
            absent.append(member)
            continue
        if hand_in := ledger.get(result.student):
            member.source, member.file_id = hand_in.source, hand_in.file_id
            member.late |= hand_in.late
            # Moodle's own spelling is what pairs a hand-in with its row.
            moodle = hand_in.source is Source.MOODLE
            member.name = hand_in.name if moodle else member.name or hand_in.name
        present.append(member)
    if not present:
        raise WorkbookError(f"Nobody has handed in {assignment}. Run `workbook collect` first.")
    if (roster := roster_file(course, assignment)).exists():
        absent = _apply_roster(present, read_gradebook(roster))
    else:
        absent = _without_old_participants(course, assignment, present, absent)
    _flag_keys(present)
    return present + absent


def points(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):.10g}"


def verdict(mark: Mark) -> str:
    """How a mark is counted and shown."""
    if mark.score is None or mark.held:
        return "waiting"
    if mark.score >= mark.max_score:
        return "right"
    if mark.score > 0:
        return "partly"
    return "blank" if mark.outcome == Outcome.NOT_ATTEMPTED else "wrong"


def _flag_keys(members: list[Member]) -> None:
    holders = defaultdict(list)
    for member in members:
        holders[member.result.key].append(member)
    for member in holders.pop("", []):
        member.key_flag = "blank"
    holders.pop(None, None)
    for sharers in (group for group in holders.values() if len(group) > 1):
        for member in sharers:
            named = [one.label for one in sharers[: MOST_SHARERS_NAMED + 1] if one is not member]
            named = named[:MOST_SHARERS_NAMED]
            more = len(sharers) - 1 - len(named)
            member.key_flag = "shared"
            member.shares_key_with = named + ([f"{more} more"] if more else [])


def _apply_roster(present: list[Member], roster: LmsGradebook) -> list[Member]:
    """Take names and lateness from the LMS's list, and return those on it who are missing."""
    members, absent = {member.student: member for member in present}, []
    students = match(present, roster).student_on_line
    for person in roster.people:
        if member := members.get(students.get(person.row.line, "")):
            member.late |= person.late
            if member.source is not Source.MOODLE and person.has_whole_name:
                member.name = person.name
        else:
            maximum = present[0].result.max_score
            result = Result(student=person.student, status=Status.MISSING, max_score=maximum)
            absent.append(Member(result, person.name, roster.source))
    return absent


def _without_old_participants(
    course: Course, assignment: str, present: list[Member], absent: list[Member]
) -> list[Member]:
    """Moodle numbers its students afresh for each assignment, so only names can carry over."""
    numbered_elsewhere = {
        hand_in.student
        for other in course.assignments()
        if other != assignment
        for hand_in in read_ledger(course, other).values()
        if hand_in.source is Source.MOODLE
    }
    seen, missing = {frozenset(words(member.name)) for member in present}, []
    for member in absent:
        if member.student in numbered_elsewhere:
            if (name := frozenset(words(member.name))) in seen:
                continue
            seen.add(name)
            member.result.student = ""
        missing.append(member)
    return missing
