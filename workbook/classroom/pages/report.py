"""One page for the next lecture: scores, hard exercises, common mistakes, who needs attention."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from workbook.classroom.class_list import Member, points, verdict
from workbook.classroom.course import Course
from workbook.classroom.pages.markup import render
from workbook.classroom.pages.titles import Titles, read_titles
from workbook.classroom.record import Mark, Status

STRUGGLING_BELOW = 0.5


@dataclass(frozen=True)
class Exercise:
    """One exercise's marks, across the class."""

    marks: list[Mark]

    @property
    def share(self) -> float | None:
        """None while many wait: blank answers are marked at once, and would speak for the class."""
        return None if 10 * self.tally["waiting"] > len(self.marks) else share_earned(self.marks)

    @property
    def tally(self) -> Counter[str]:
        return Counter(map(verdict, self.marks))


@dataclass
class Mistake:
    """A named mistake, which several exercises may look for."""

    first: Mark
    students: set[str] = field(default_factory=set)
    exercises: Counter[str] = field(default_factory=Counter)


def share_earned(marks: list[Mark]) -> float | None:
    """Of the points already marked, so that an unmarked answer does not count as a wrong one."""
    marked = [mark for mark in marks if verdict(mark) != "waiting"]
    possible = sum(mark.max_score for mark in marked)
    return sum(mark.score or 0 for mark in marked) / possible if possible else None


def named_mistakes(members: list[Member], titles: Titles) -> list[Mistake]:
    found: dict[tuple[str, str], Mistake] = {}
    for member in members:
        for mark in member.result.marks:
            if mark.mistake:
                mistake = found.setdefault(
                    (mark.mistake, titles.mistake_message(mark)), Mistake(mark)
                )
                mistake.students.add(member.student)
                mistake.exercises[f"{titles.number(mark)} {titles.exercise(mark)}"] += 1
    return sorted(found.values(), key=lambda mistake: -len(mistake.students))


def write_report(course: Course, assignment: str, members: list[Member]) -> Path:
    titles, by_cell = read_titles(course, assignment), defaultdict(list)
    for mark in (mark for member in members for mark in member.result.marks):
        by_cell[mark.notebook, mark.cell].append(mark)
    exercises = [Exercise(marks) for marks in by_cell.values()]
    shares = [share for m in members if (share := share_earned(m.result.marks)) is not None]
    tenths = Counter(min(9, int(round(10 * share, 9))) for share in shares)

    path = course.reports / f"{assignment}.html"
    path.parent.mkdir(exist_ok=True)
    page = render(
        "report.html",
        titles=titles,
        statuses=[(one, sum(m.result.status is one for m in members)) for one in Status],
        median=statistics.median(shares) if shares else None,
        mean=statistics.fmean(shares) if shares else None,
        histogram=[tenths[tenth] for tenth in range(10)],
        exercises=sorted(exercises, key=lambda one: (one.share is None, one.share)),
        mistakes=named_mistakes(members, titles),
        attention=attention(members),
    )
    path.write_bytes(page)
    return path


def attention(members: list[Member]) -> dict[str, list[tuple[Member, str]]]:
    """Who needs attention and why, under headings in the order of their urgency."""
    headings: dict[str, list[tuple[Member, str]]] = defaultdict(list)
    order = [
        not_gradable := "Not gradable",
        stale := "To be graded again",
        missing := "Nothing handed in",
        struggling := "Under half of the marked points",
        held := "Answer changed after marking",
        keys := "Blank or shared key (no penalty)",
        late := "Late",
    ]
    by_status = {Status.NOT_GRADABLE: not_gradable, Status.STALE: stale, Status.MISSING: missing}
    for member in members:
        result, share = member.result, share_earned(member.result.marks)
        if result.status in by_status:
            headings[by_status[result.status]].append((member, result.cause))
        if share is not None and share < STRUGGLING_BELOW:
            blank = sum(verdict(mark) == "blank" for mark in result.marks)
            detail = f"{share:.0%}" + (f", with {blank} not attempted" if blank else "")
            headings[struggling].append((member, detail))
        if cells := [mark.cell for mark in result.marks if mark.held]:
            headings[held].append((member, ", ".join(cells)))
        if member.key_flag:
            headings[keys].append((member, member.key_remark))
        if member.late:
            penalty = f"{points(result.late_penalty)} deducted" if result.late_penalty else ""
            headings[late].append((member, penalty))
    return {heading: headings[heading] for heading in order if heading in headings}
