"""Rebuild a hand-in from the instructor's notebook and the student's own cells."""

import copy
from dataclasses import dataclass, field

from nbformat import NotebookNode, from_dict
from nbgrader.utils import compute_checksum

from workbook.classroom.grading.matching import in_order, match, same_text
from workbook.classroom.grading.names import names_in, needed_by
from workbook.classroom.grading.reading import StudentCell
from workbook.classroom.grading.template import Kind, Slot


@dataclass(eq=False)
class Cell:
    """A cell of the rebuilt notebook."""

    cell_type: str
    source: str
    slot: Slot | None
    """None for a cell that the student added."""
    own: bool
    """The student wrote or changed it."""
    absent: bool = False
    """The hand-in lacked it."""
    attachments: dict[str, object] = field(default_factory=dict)

    @property
    def kind(self) -> Kind | None:
        return self.slot.kind if self.slot else None

    @property
    def is_code(self) -> bool:
        return self.cell_type == "code"


def rebuild(cells: list[StudentCell], slots: list[Slot]) -> tuple[list[Cell], list[str]]:
    """The cells in the order in which they run, and notes on what had to be put right."""
    matches = match(cells, slots)
    anchors = in_order(matches, slots)
    _release_reused_copies(cells, slots, matches, anchors)
    before: list[list[int]] = [[] for _ in range(len(slots) + 1)]
    within: list[list[int]] = [[] for _ in slots]
    for position, index in matches.items():
        within[index].append(position)
    for position, (index, inside) in _place_added(cells, slots, matches, anchors).items():
        (within if inside else before)[index].append(position)

    rebuilt: list[Cell] = []
    notes: dict[str, list[str]] = {}
    for index, slot in enumerate(slots):
        added = [_added(cells[position]) for position in before[index]]
        claimed = [cells[p] for p in within[index] if p in matches]
        if slot.kind is Kind.ANSWER:
            run = [(cells[p], p in matches) for p in sorted(within[index])]
            filled, note = _answer(slot, added, run)
        else:
            filled, note = _given(slot, claimed[0] if claimed else None)
            filled = added + filled
        rebuilt += filled
        if not note and any(p in matches and p not in anchors for p in within[index]):
            note = "Moved, and put back in order"
        if note and slot.grade_id:
            notes.setdefault(note, []).append(slot.grade_id)
    rebuilt += [_added(cells[position]) for position in before[-1]]
    return rebuilt, [f"{note}: {', '.join(names)}." for note, names in notes.items()]


def _release_reused_copies(
    cells: list[StudentCell], slots: list[Slot], matches: dict[int, int], anchors: dict[int, int]
) -> None:
    """A distant copy of an answer cell that now holds other code counts as an added cell."""
    for position, index in list(matches.items()):
        wanted = slots[index].model_names
        spare = wanted and position not in anchors and index in anchors.values()
        if spare and not wanted & names_in(cells[position].source).binds:
            del matches[position]


def _place_added(
    cells: list[StudentCell], slots: list[Slot], matches: dict[int, int], anchors: dict[int, int]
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


def _helpers_beside(answer: int, cells: list[StudentCell], matches: dict[int, int]) -> list[int]:
    """The added cells around a moved answer that it uses. They move back with it."""
    start = max((position for position in matches if position < answer), default=-1)
    end = min((position for position in matches if position > answer), default=len(cells))
    beside = [p for p in range(start + 1, end) if p != answer and cells[p].cell_type == "code"]
    return [beside[i] for i in needed_by([cells[answer].source], [cells[p].source for p in beside])]


def _added(cell: StudentCell) -> Cell:
    return Cell(cell.cell_type, cell.source, None, own=True, attachments=cell.attachments)


def _answer(
    slot: Slot, added: list[Cell], run: list[tuple[StudentCell, bool]]
) -> tuple[list[Cell], str]:
    """`run` holds the copies of the answer cell (marked true) and the added cells among them."""
    kind, filled, note = slot.cell.cell_type, list(added), ""
    for cell, is_copy in run:
        if not is_copy:
            filled.append(_added(cell))
        elif cell.source.strip() and not same_text(cell.source, slot.released):
            filled.append(Cell(kind, cell.source, slot, own=True, attachments=cell.attachments))
    copies = [cell for cell in filled if cell.slot]
    absent = not any(is_copy for _, is_copy in run)
    if len(copies) > 1:
        note = "Pasted more than once, and taken in order"
    elif absent and (retyped := [cell for cell in added if cell.cell_type == kind]):
        for stand_in in retyped:
            stand_in.slot = slot
        note = "The answer cell was gone, so the cells in its place were taken as the answer"
    elif not copies:
        # The starter code goes first, so that it cannot undo an answer typed above it.
        binding = [c for c in filled if c.is_code and names_in(c.source).binds & slot.model_names]
        place = filled.index(binding[0]) if binding else len(filled)
        filled.insert(place, Cell(kind, slot.cell.source, slot, own=False, absent=absent))
        note = "The answer cell was gone" if absent else ""
    return filled, note


def _given(slot: Slot, cell: StudentCell | None) -> tuple[list[Cell], str]:
    original = Cell(slot.cell.cell_type, slot.cell.source, slot, own=False, absent=not cell)
    if not cell:
        return [original], "Missing, and restored"
    if same_text(cell.source, slot.released):
        return [original], ""
    if slot.kind is Kind.PLAIN:
        return [Cell(cell.cell_type, cell.source, slot, True, attachments=cell.attachments)], ""
    if cell.checksum == compute_checksum(from_dict({**slot.cell, "source": cell.source})):
        # It is the instructor who changed this cell, after handing it out.
        return [original], ""
    known = names_in(slot.released).import_lines
    imports = [line for line in names_in(cell.source).import_lines if line not in known]
    kept = [Cell("code", line, None, own=True) for line in imports if original.is_code]
    # Added imports stay, since the student's answers may rely on them.
    return [*kept, original] if slot.kind is Kind.TEST else [
        original,
        *kept,
    ], "Edited, and restored"


def as_notebook(cells: list[Cell], metadata: NotebookNode) -> NotebookNode:
    """Only the instructor's metadata enters. Of an answer's copies, the last carries its labels."""
    carriers = {id(cell.slot): cell for cell in cells}
    nodes = []
    for number, cell in enumerate(cells, start=1):
        node: dict[str, object] = {
            "cell_type": cell.cell_type,
            "id": f"rebuilt-{number}",
            "metadata": {},
        }
        if cell.slot and carriers[id(cell.slot)] is cell:
            node |= copy.deepcopy(cell.slot.cell)
        node["source"] = cell.source
        if cell.is_code:
            node |= {"outputs": [], "execution_count": None}
        elif cell.own:
            node["attachments"] = cell.attachments
        nodes.append(node)
    return from_dict({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": nodes})
