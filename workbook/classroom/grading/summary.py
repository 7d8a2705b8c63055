"""What the instructor reads after a run: how the class stands, and who needs attention."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from workbook.classroom.record import Result, Status

_MOST_NAMES = 8


def summary(results: Iterable[Result]) -> Iterator[str]:
    statuses: Counter[Status] = Counter()
    urgent: dict[str, list[str]] = defaultdict(list)
    noted: dict[str, list[str]] = defaultdict(list)
    passes: Counter[str] = Counter()
    for result in results:
        statuses[result.status] += 1
        if result.cause:
            urgent[f"{result.status.capitalize()}. {result.cause}"].append(result.student)
        if held := [mark.cell for mark in result.marks if mark.held]:
            text = f"Changed since you marked it; review in Formgrader: {', '.join(held)}."
            urgent[text].append(result.student)
        if result.status is Status.MISSING:
            noted["No hand-in."].append(result.student)
        for note in result.notes:
            noted[note].append(result.student)
        for mark in result.marks:
            if mark.outcome in ("right", "not yet right"):
                passes[mark.cell] += bool(mark.score) or mark.outcome == "right"
    yield ", ".join(f"{statuses[status]} {status}" for status in Status if statuses[status]) + "."
    scored = statuses[Status.GRADED] + statuses[Status.AWAITING_MARKING]
    if scored >= 5 and (unpassed := [cell for cell, count in passes.items() if not count]):
        yield f"Nobody earned a point in {', '.join(unpassed)}. Check the test."
    for title, groups in ("Needs attention", urgent), ("Noted", noted):
        if groups:
            yield f"\n{title}:"
        for text, students in groups.items():
            shown = students if groups is urgent else students[:_MOST_NAMES]
            more = f" and {len(students) - len(shown)} more" * (len(students) > len(shown))
            # File names and error messages must not reach the terminal as control codes.
            yield "".join(filter(str.isprintable, f"  {', '.join(shown)}{more}: {text}"))
    if statuses[Status.AWAITING_MARKING]:
        yield "\nTo mark by hand, run `jupyter lab` here and choose Nbgrader > Formgrader."
