"""Decide where the cells that a student added stand among the instructor's."""

from workbook.classroom.grading.matching import Matches
from workbook.classroom.grading.names import names_in, needed_by
from workbook.classroom.grading.reading import StudentCell
from workbook.classroom.grading.template import Kind, Slot


def release_reused_copies(
    cells: list[StudentCell], slots: list[Slot], matches: Matches, anchors: Matches
) -> None:
    """A distant copy of an answer cell that now holds other code counts as an added cell."""
    for position, index in list(matches.items()):
        wanted = slots[index].model_names
        spare = wanted and position not in anchors and index in anchors.values()
        if spare and not wanted & names_in(cells[position].source).binds:
            del matches[position]


def place_added(
    cells: list[StudentCell], slots: list[Slot], matches: Matches, anchors: Matches
) -> dict[int, tuple[int, bool]]:
    """For each added cell: its slot, and whether it goes among that slot's cells or before them."""
    places: dict[int, tuple[int, bool]] = {}
    given = {slot.released.strip() for slot in slots if slot.kind is Kind.TEST}
    previous = floor = -1
    for position, cell in enumerate(cells):
        if position in anchors:
            previous = floor = anchors[position]
        if position in matches or cell.source.strip() in given or not cell.source.strip():
            continue
        following = next((i for p, i in anchors.items() if p > position), len(slots))
        if following == previous:
            places[position] = (previous, True)
            continue
        # The student's notebook lacks the instructor's cells in this gap, or has them elsewhere.
        gap = range(max(previous + 1, floor), following)
        index = _place_in_gap(cell, gap, slots, set(matches.values()))
        floor = index if cell.cell_type == "code" else floor
        places[position] = (index, False)
    for position, index in matches.items():
        if position not in anchors and slots[index].kind is Kind.ANSWER:
            for helper in _helpers_beside(position, cells, matches):
                if helper in places and places[helper][0] > index:
                    places[helper] = (index, True)
    return places


def _place_in_gap(cell: StudentCell, gap: range, slots: list[Slot], present: set[int]) -> int:
    """In place of a missing answer; else after the code it uses, and before the next test."""
    names = names_in(cell.source if cell.cell_type == "code" else "")
    alike = [index for index in gap if slots[index].cell.cell_type == cell.cell_type]
    missing = [i for i in alike if slots[i].kind is Kind.ANSWER and i not in present]
    if missing:
        return max(missing, key=lambda index: len(names.binds & slots[index].model_names))
    used = [
        index
        for index in alike
        if slots[index].kind is not Kind.TEST
        and names.reads & (slots[index].model_names | names_in(slots[index].released).binds)
    ]
    later = [index for index in alike if index > max(used, default=-1)]
    return next((i for i in later if slots[i].kind in (Kind.ANSWER, Kind.TEST)), gap.stop)


def _helpers_beside(answer: int, cells: list[StudentCell], matches: Matches) -> list[int]:
    """The added cells around a moved answer that it uses. They move back with it."""
    start = max((position for position in matches if position < answer), default=-1)
    end = min((position for position in matches if position > answer), default=len(cells))
    beside = [p for p in range(start + 1, end) if p != answer and cells[p].cell_type == "code"]
    return [beside[i] for i in needed_by([cells[answer].source], [cells[p].source for p in beside])]
