"""What the instructor reads after a run: how the class stands, and who needs attention."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from workbook.classroom.class_list import class_list
from workbook.classroom.course import Course
from workbook.classroom.record import Result, Status, results
from workbook.classroom.wording import printable, section, standing

_MOST_NAMES = 8


def summary(course: Course, assignment: str) -> str:
    urgent: dict[str, list[str]] = defaultdict(list)
    noted: dict[str, list[str]] = defaultdict(list)
    passes: Counter[str] = Counter()
    members = class_list(course, assignment, _count_passes(results(course, assignment), passes))
    for member in members:
        result = member.result
        if result.cause:
            urgent[f"{result.status.capitalize()}. {result.cause}"].append(member.label)
        if held := [mark.cell for mark in result.marks if mark.held]:
            text = f"Changed since you marked it; review in Formgrader: {', '.join(held)}."
            urgent[text].append(member.label)
        for note in ["No hand-in."] if result.status is Status.MISSING else result.notes:
            noted[note].append(member.label)
    statuses = [member.result.status for member in members]
    lines = [f"{standing(statuses)}."]
    scored = sum(member.result.score is not None for member in members)
    if scored >= 5 and (unpassed := [cell for cell, count in passes.items() if not count]):
        lines += [f"Nobody earned a point in {', '.join(unpassed)}. Check the test."]
    lines += section("Needs attention", (f"{'; '.join(who)}: {why}" for why, who in urgent.items()))
    lines += section("Noted", (f"{_some(who)}: {note}" for note, who in noted.items()))
    if Status.AWAITING_MARKING in statuses:
        lines += ["\nTo mark by hand, run `jupyter lab` here and choose Nbgrader > Formgrader."]
    return printable("\n".join(lines))


def _count_passes(found: Iterable[Result], passes: Counter[str]) -> Iterator[Result]:
    """Only held marks are passed on, so that a large class's answers do not pile up in memory."""
    for result in found:
        for mark in result.marks:
            if mark.outcome in ("right", "not yet right"):
                passes[mark.cell] += bool(mark.score) or mark.outcome == "right"
        result.marks = [mark for mark in result.marks if mark.held]
        yield result


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return "; ".join(names[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")
