"""One page for the next lecture: scores, hard exercises, common mistakes, who needs attention."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from workbook.classroom.class_list import Member, verdict
from workbook.classroom.course import Course
from workbook.classroom.pages.markup import points, render
from workbook.classroom.pages.titles import read_titles
from workbook.classroom.record import Mark, Status

STRUGGLING_BELOW = 0.5


@dataclass(frozen=True)
class Exercise:
    """One exercise's marks, across the class."""

    marks: list[Mark]

    @property
    def marked(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.score is not None and not mark.held]

    @property
    def share(self) -> float | None:
        possible = sum(mark.max_score for mark in self.marked)
        return sum(mark.score or 0 for mark in self.marked) / possible if possible else None

    @property
    def tally(self) -> Counter[str]:
        return Counter(map(verdict, self.marks))


def share_so_far(member: Member) -> float | None:
    """Of the points already marked, so that an unmarked answer does not count as a wrong one."""
    return Exercise(member.result.marks).share


def write_report(course: Course, assignment: str, members: list[Member]) -> Path:
    by_cell, by_mistake = defaultdict(list), defaultdict(list)
    for mark in (mark for member in members for mark in member.result.marks):
        by_cell[mark.notebook, mark.cell].append(mark)
        if mark.mistake:
            by_mistake[mark.notebook, mark.cell, mark.mistake].append(mark)
    exercises = [Exercise(marks) for marks in by_cell.values()]
    shares = [share for member in members if (share := share_so_far(member)) is not None]
    tenths = Counter(min(9, int(round(10 * share, 9))) for share in shares)

    path = course.root / "reports" / f"{assignment}.html"
    path.parent.mkdir(exist_ok=True)
    page = render(
        "report.html",
        titles=read_titles(course, assignment),
        statuses=[(one, sum(m.result.status is one for m in members)) for one in Status],
        median=statistics.median(shares) if shares else None,
        mean=statistics.fmean(shares) if shares else None,
        histogram=[tenths[tenth] for tenth in range(10)],
        exercises=sorted(exercises, key=lambda one: (one.share is None, one.share)),
        mistakes=sorted(by_mistake.values(), key=len, reverse=True),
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
        keys := "Blank or shared key (no points lost)",
        late := "Late",
    ]
    by_status = {Status.NOT_GRADABLE: not_gradable, Status.STALE: stale, Status.MISSING: missing}
    for member in members:
        result, share = member.result, share_so_far(member)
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
