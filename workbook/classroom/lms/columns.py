"""Choose the column of an LMS gradebook that a lesson's marks belong in."""

import re
from collections.abc import Sequence

from workbook.classroom.collecting.owners import Source
from workbook.classroom.lms.gradebooks import CANVAS_ASSIGNMENT, LmsGradebook
from workbook.classroom.lms.matching import words
from workbook.classroom.lms.sheet import number
from workbook.errors import WorkbookError

FILLERS = words("lesson homework hw assignment workbook notebook week ps pset sheet set")


class AmbiguousColumn(WorkbookError):
    def __init__(self, problem: str, titles: Sequence[str]) -> None:
        self.problem, self.titles = problem, titles
        choices = "".join(f"\n  {title}" for title in titles)
        super().__init__(f"{problem} Choose one with --column:{choices}")


def choose_column(
    gradebook: LmsGradebook, assignment: str, others: Sequence[str], wanted: str | None = None
) -> int:
    """The column asked for, else the only one there is, else the one named after the assignment."""
    header, columns = gradebook.header, gradebook.grade_columns
    if wanted is not None:
        wanted = " ".join(wanted.split()).casefold()
        fitting = [c for c in columns if wanted in _spellings(header[c])]
        problem = f'{gradebook.path} has {len(fitting) or "no"} grade columns called "{wanted}".'
    else:
        fitting = [c for c in columns if _is_named_after(header[c], assignment)]
        if (
            not fitting
            and len(columns) == 1
            and not _belongs_elsewhere(gradebook, columns[0], others)
        ):
            fitting = columns
        problem = f"Which column of {gradebook.path} is for {assignment}?"
    if len(fitting) == 1:
        return fitting[0]
    if columns:
        raise AmbiguousColumn(problem, [header[column] for column in columns])
    if gradebook.source is Source.CANVAS:
        raise WorkbookError(
            f'{gradebook.path} has no assignment column, such as "HW 1 (77120)". '
            "Publish the assignment in Canvas and export the gradebook again."
        )
    raise WorkbookError(f"{gradebook.path} has no Grade column followed by a maximum in points.")


def _belongs_elsewhere(gradebook: LmsGradebook, column: int, others: Sequence[str]) -> bool:
    """Named after another lesson, or something like "Midterm" that holds grades already."""
    if gradebook.source is Source.MOODLE:
        return False
    title = gradebook.header[column]
    if any(_is_named_after(title, other) for other in others):
        return True
    has_grades = any(number(person.row[column]) is not None for person in gradebook.people)
    return has_grades and not words(re.sub(r"\d", " ", title)) & FILLERS


def _spellings(title: str) -> tuple[str, ...]:
    match = CANVAS_ASSIGNMENT.fullmatch(title.casefold())
    return (title.casefold(), *(match.groups() if match else ()))


def _is_named_after(title: str, assignment: str) -> bool:
    """True of "Lesson 2: Budgets (77)" and 02_budgets, but not of "Budgets quiz (78)"."""
    match = CANVAS_ASSIGNMENT.fullmatch(title)
    given, own = (
        {word.lstrip("0") or "0" for word in words(text)}
        for text in (match[1] if match else title, assignment)
    )
    name = {word for word in own if not word.isdigit()} - FILLERS
    return (name or own) <= given <= own | FILLERS
