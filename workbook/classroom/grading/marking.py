"""From the reports of a run to each cell's mark, and the reason for every lost point."""

import re
from dataclasses import dataclass

from nbgrader.utils import is_task

from workbook.classroom.grading.names import needed_by
from workbook.classroom.grading.reading import NotGradable, text_of
from workbook.classroom.grading.rebuild import Cell
from workbook.classroom.grading.sandbox.job import Report
from workbook.classroom.grading.template import Kind
from workbook.classroom.record import CellRecord


@dataclass
class Marked:
    score: float | None
    """None where a person must mark."""
    record: CellRecord


def mark(cells: list[Cell], reports: dict[int, Report]) -> dict[str, Marked]:
    """By grade id, for every cell that carries points."""
    ran = {cells[number - 1]: report for number, report in sorted(reports.items())}
    marks = {}
    for position, cell in enumerate(cells):
        if not cell.slot or cell.slot.points is None or not cell.slot.grade_id:
            continue
        if cell.kind is Kind.TEST:
            marked = _test(cells, position, ran, cell.slot.points)
            if marked.record.reason:
                _require_set_up(ran)
        else:
            marked = _written(cells, position)
        marked.record.answer = answer_at(cells, position)
        marks[cell.slot.grade_id] = marked
    return marks


def answer_at(cells: list[Cell], position: int) -> str:
    """The student's text on which the mark of this cell rests."""
    cell = cells[position]
    assert cell.slot
    if cell.kind is Kind.TEST:
        parts = _code_tested(cells, position)
    elif is_task(cell.slot.cell) or cell.kind is not Kind.ANSWER:
        parts = cells
    else:
        start = end = position
        while start and cells[start - 1].slot in (None, cell.slot):
            start -= 1
        while end + 1 < len(cells) and cells[end + 1].slot in (None, cell.slot):
            end += 1
        beside = cells[start : end + 1]
        parts = [part for part in beside if part.cell_type == cell.cell_type or not part.is_code]
    return "\n\n".join(part.source.strip("\n").rstrip() for part in parts if part.own)


def _code_tested(cells: list[Cell], position: int) -> list[Cell]:
    """The answers and added code before a test, back to the test of the exercise before."""
    found: list[Cell] = []
    for cell in reversed(cells[:position]):
        if cell.kind is Kind.TEST and any(part.kind is Kind.ANSWER for part in found):
            break
        if cell.is_code and cell.kind in (Kind.ANSWER, None):
            found.append(cell)
    return found[::-1]


def _test(cells: list[Cell], position: int, ran: dict[Cell, Report], points: float) -> Marked:
    report = ran[cells[position]]
    if not report.error and report.score == points:
        return Marked(points, CellRecord(outcome="right"))
    record = CellRecord(
        outcome=text_of(report.outcome) or "not yet right",
        reason=text_of(report.explanation) or f"The test {_plain(report.error)}.",
        mistake=text_of(report.mistake) or None,
        evidence=[[text_of(label), text_of(text)] for label, text in report.evidence],
    )
    if report.stopped:
        record.reason = f"While running your code, the test {_plain(report.error)}."
    tested = _code_tested(cells, position)
    earlier = [cell for cell in cells[:position] if cell.is_code and cell.own]
    users = [cells[position].source, *(cell.source for cell in tested if cell.slot)]
    needed = {earlier[index] for index in needed_by(users, [cell.source for cell in earlier])}
    failed = [c for c in earlier if ran[c].error and (c in needed or (c.slot and c in tested))]
    if failed:
        cause = f"{_name(failed[0])} {_plain(ran[failed[0]].error)}."
        unanswered = record.outcome == "not attempted"
        record.reason = cause if unanswered else f"{cause}\n\n{record.reason}"
        record.outcome = "not yet right"
    elif tested and not any(cell.own for cell in tested) and not report.explanation:
        record.outcome, record.reason = "not attempted", "No answer was given."
    return Marked(min(max(float(report.score), 0), points) or 0, record)


def _name(cell: Cell) -> str:
    if cell.slot and cell.kind is Kind.ANSWER:
        return f"Your answer cell {_plain(cell.slot.grade_id or '')}"
    return f"Your cell that begins “{_plain(cell.source.strip().splitlines()[0][:60])}”"


def _plain(text: str) -> str:
    """Text that stays as it is when it is read as Markdown."""
    return re.sub(r"([\\`*\[\]<>$&~|]|(?<![^\W_])_)", r"\\\1", " ".join(text_of(text).split()))


def _written(cells: list[Cell], position: int) -> Marked:
    """Left to a person, unless it is blank and no text of the student's could be the answer."""
    cell = cells[position]
    previous = [i for i in range(position) if cells[i].is_exercise]
    start = 0 if cell.absent else max(previous, default=-1) + 1
    end = next((i for i in range(position + 1, len(cells)) if cells[i].is_exercise), len(cells))
    strays = [c for c in cells[start:] if cell.absent or c.kind in (None, Kind.PLAIN)]
    if (
        cell.kind is not Kind.ANSWER
        or cell.own
        or answer_at(cells, position)
        or any(stray.own and stray.cell_type == cell.cell_type for stray in strays)
        or any(map(_holds_own_prose, cells[start:end]))
    ):
        return Marked(None, CellRecord())
    return Marked(0, CellRecord(outcome="not attempted", reason="No answer was given."))


def _holds_own_prose(cell: Cell) -> bool:
    """A new cell is a code cell, so words get typed into one, bare or as a comment."""
    given = cell.slot.released.splitlines() if cell.slot else []
    typed = " ".join(line for line in cell.source.splitlines() if line not in given)
    is_key = cell.slot and cell.slot.role == "key"
    return cell.own and not is_key and bool(re.search(r"(?:\b[^\W\d]+[,.]?[ #]+){4}", typed))


def _require_set_up(ran: dict[Cell, Report]) -> None:
    """Points must not be lost because this machine lacks something that the instructor uses."""
    for cell, report in ran.items():
        if cell.is_exercise:
            return
        if not cell.own and (report.lacks_resource or report.stopped):
            raise NotGradable(f"The instructor's set-up cell {text_of(report.error)}.")
