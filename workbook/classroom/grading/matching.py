"""Tell which of the instructor's cells each of a student's cells is."""

from bisect import bisect_right
from collections import defaultdict
from difflib import SequenceMatcher

from workbook.classroom.grading.names import names_in
from workbook.classroom.grading.reading import StudentCell, StudentNotebook
from workbook.classroom.grading.template import Kind, Slot, Template

Matches = dict[int, int]
"""A student's cell's position -> its slot's position. Added cells are absent."""


def same_text(one: str, other: str) -> bool:
    return _lines(one) == _lines(other)


def _lines(source: str) -> list[str]:
    return [line.rstrip() for line in source.splitlines() if line.strip()]


def match(cells: list[StudentCell], slots: list[Slot]) -> Matches:
    matches = _by_label(cells, slots)
    _by_text(cells, slots, matches)
    return dict(sorted(matches.items()))


def _by_label(cells: list[StudentCell], slots: list[Slot]) -> Matches:
    by_grade_id = {slot.grade_id: index for index, slot in enumerate(slots) if slot.grade_id}
    by_id = {slot.cell.get("id"): index for index, slot in enumerate(slots)}
    claims = defaultdict(list)
    for position, cell in enumerate(cells):
        labelled = [by_grade_id.get(cell.grade_id or ""), *map(by_id.get, cell.ids)]
        if (index := next((i for i in labelled if i is not None), None)) is not None:
            claims[index].append(position)
    matches: Matches = {}
    # Pasting copies a cell's labels, and students reuse such copies for other things.
    for index, positions in claims.items():
        slot = slots[index]
        typed = [p for p in positions if cells[p].cell_type == slot.cell.cell_type]
        if slot.kind is Kind.ANSWER:
            matches |= dict.fromkeys(typed or positions[:1], index)
        elif typed:
            closest = max(typed, key=lambda p: _likeness(cells[p].source, slot.released))
            matches[closest] = index
    return matches


def _by_text(cells: list[StudentCell], slots: list[Slot], matches: Matches) -> None:
    """Match cells without labels: first the unedited, then plain ones that were edited a little."""
    for exact in True, False:
        previous = -1
        for position, cell in enumerate(cells):
            if position not in matches and cell.source.strip():
                taken = set(matches.values())
                free = [
                    index
                    for index, slot in enumerate(slots)
                    if index not in taken and slot.cell.cell_type == cell.cell_type
                ]
                if exact:
                    found = [i for i in free if same_text(cell.source, slots[i].released)]
                    found.sort(key=lambda index: index < previous)
                else:
                    following = min((i for i in taken if i > previous), default=len(slots))
                    found = [
                        index
                        for index in free
                        if previous < index < following
                        and slots[index].kind is Kind.PLAIN
                        and _likeness(cell.source, slots[index].released) > 0.75
                    ]
                if found:
                    matches[position] = found[0]
            previous = matches.get(position, previous)


def _likeness(one: str, other: str) -> float:
    return 1 if one == other else SequenceMatcher(None, one[:2000], other[:2000]).ratio()


def in_order(matches: Matches, slots: list[Slot]) -> Matches:
    """The most cells that still stand in the instructor's order, with answers counting double."""
    ends: list[int] = []
    chains: list[tuple[int, ...]] = []
    for position, index in matches.items():
        length = bisect_right(ends, index)
        chain = (*(chains[length - 1] if length else ()), position)
        weight = 2 if slots[index].kind is Kind.ANSWER else 1
        ends[length : length + weight] = [index] * weight
        chains[length : length + weight] = [chain] * weight
    return {position: matches[position] for position in (chains[-1] if chains else ())}


def resemblance(notebook: StudentNotebook, template: Template) -> float:
    """How much of this assignment the notebook holds. Zero means that it is another notebook."""
    slots, matches = template.slots, match(notebook.cells, template.slots)
    tasks = {i for i, slot in enumerate(slots) if slot.kind is Kind.ANSWER or slot.points}
    known = {slot.grade_id for slot in slots}
    foreign = {cell.grade_id for cell in notebook.cells if cell.grade_id} - known
    # Starter text, such as "YOUR ANSWER HERE", is the same in every assignment.
    found = {
        index
        for position, index in matches.items()
        if index in tasks
        and (slots[index].kind is not Kind.ANSWER or _is_labelled(notebook.cells[position]))
    }
    share = len(found) / max(len(tasks), 1)
    if len(foreign) > len(found):
        return 0
    if notebook.lesson not in (None, template.lesson) and share <= 0.5:
        return 0
    if not found:
        code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        bound = {name for source in code for name in names_in(source).binds}
        share = len(bound & template.answer_names) / max(len(template.answer_names), 1)
        if max(share, len(set(matches.values())) / max(len(slots), 1)) < 0.5:
            return 0
    same = sum(same_text(notebook.cells[p].source, slots[i].released) for p, i in matches.items())
    return share + same / max(len(slots), 1)


def _is_labelled(cell: StudentCell) -> bool:
    return bool(cell.grade_id or cell.ids)
