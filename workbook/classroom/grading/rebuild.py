"""Rebuild a hand-in from the instructor's notebook and the student's own cells."""

import copy
from dataclasses import dataclass, field

from nbformat import NotebookNode, from_dict
from nbgrader.utils import compute_checksum

from workbook.classroom.grading.matching import Matches, in_order, match, same_text
from workbook.classroom.grading.names import names_in, needed_by
from workbook.classroom.grading.placing import place_added, release_reused_copies
from workbook.classroom.grading.reading import StudentCell
from workbook.classroom.grading.template import Kind, Slot

_SETS_KEY = ".use_key("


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

    @property
    def is_exercise(self) -> bool:
        return self.kind in (Kind.ANSWER, Kind.TEST)

    @property
    def binds(self) -> set[str]:
        return names_in(self.source).binds if self.is_code else set()


def rebuild(cells: list[StudentCell], slots: list[Slot]) -> tuple[list[Cell], list[str]]:
    """The cells in the order in which they run, and notes on what had to be put right."""
    matches = match(cells, slots)
    anchors = in_order(matches, slots)
    release_reused_copies(cells, slots, matches, anchors)
    before: list[list[int]] = [[] for _ in range(len(slots) + 1)]
    within: list[list[int]] = [[] for _ in slots]
    for position, index in matches.items():
        within[index].append(position)
    for position, (index, inside) in place_added(cells, slots, matches, anchors).items():
        (within if inside else before)[index].append(position)

    taken = _names_taken(cells, slots, matches)
    rebuilt: list[Cell] = []
    notes: dict[str, list[str]] = {}
    for index, slot in enumerate(slots):
        added = [_added(cells[position]) for position in before[index]]
        claimed = [cells[p] for p in within[index] if p in matches]
        if slot.kind is Kind.ANSWER:
            run = [(cells[p], p in matches) for p in sorted(within[index])]
            filled, note = _answer(slot, added, run)
        else:
            filled, note = _given(slot, claimed[0] if claimed else None, taken)
            filled = added + filled
        rebuilt += filled
        if not note and any(p in matches and p not in anchors for p in within[index]):
            note = "Moved, and put back in order"
        if note and slot.grade_id:
            notes.setdefault(note, []).append(slot.grade_id)
    rebuilt += [_added(cells[position]) for position in before[-1]]
    for starter in [cell for cell in rebuilt if cell.kind is Kind.ANSWER and not cell.own]:
        if starter.slot and _take_answer_from_elsewhere(starter, rebuilt, slots):
            note = "Answered outside the answer cell"
            notes.setdefault(note, []).append(starter.slot.grade_id or "")
    if _recover_key(cells, rebuilt):
        notes["The key cell was gone, so the key was read from the numbers on show"] = ["key"]
    return rebuilt, [f"{note}: {', '.join(names)}." for note, names in notes.items()]


def _names_taken(cells: list[StudentCell], slots: list[Slot], matches: Matches) -> set[str]:
    """The names that the instructor's code or the student's answer cells define."""
    given = [
        s.cell.source for s in slots if s.cell.cell_type == "code" and s.kind is not Kind.ANSWER
    ]
    answers = [
        cells[position].source
        for position, index in matches.items()
        if slots[index].model_names and not same_text(cells[position].source, slots[index].released)
    ]
    return {name for source in given + answers for name in names_in(source).binds}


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
        filled.append(Cell(kind, slot.cell.source, slot, own=False, absent=absent))
        note = "The answer cell was gone" if absent else ""
    return filled, note


def _take_answer_from_elsewhere(starter: Cell, cells: list[Cell], slots: list[Slot]) -> bool:
    """Let the test of an unused answer cell see an answer that was typed into another cell."""
    assert starter.slot
    model, place = starter.slot.model_names, cells.index(starter)
    start = max((n + 1 for n in range(place) if cells[n].is_exercise), default=0)
    test = next((n for n in range(place, len(cells)) if cells[n].kind is Kind.TEST), len(cells))
    near = [n for n in range(start, test) if cells[n].own and not cells[n].is_exercise]
    bound = {name for n in near for name in cells[n].binds}
    # The starter code goes first, so that it cannot undo an answer typed above it.
    cells.insert(min([place, *(n for n in near if cells[n].binds & model)]), cells.pop(place))
    wanted = model & names_in(cells[test].source).reads - bound if test < len(cells) else set()
    # Below the test, only names that belong to this exercise alone show what a cell answers.
    for other in slots:
        if other is not starter.slot and other.cell.cell_type == "code":
            wanted -= other.model_names | names_in(other.cell.source).binds
    later = [cell for cell in cells[test:] if cell.is_code and not cell.slot]
    answers = {n for n, cell in enumerate(later) if cell.binds & wanted}
    answers |= needed_by([later[n].source for n in answers], [cell.source for cell in later])
    # They are copied, since later cells may need them where they stand.
    cells[test:test] = [copy.copy(later[n]) for n in sorted(answers)]
    return bool(answers)


def _recover_key(cells: list[StudentCell], rebuilt: list[Cell]) -> bool:
    """A key lives on in the kernel after its cell is deleted, and the student works with it."""
    shown = {cell.key_shown for cell in cells} - {None}
    if len(shown) != 1 or "" in shown:
        return False
    if any(cell.cell_type == "code" and _SETS_KEY in cell.source for cell in cells):
        return False
    for position, cell in enumerate(rebuilt):
        if cell.slot and cell.slot.role == "key":
            rebuilt[position] = Cell("code", f"lesson.use_key({shown.pop()!r})", cell.slot, True)
            return True
    return False


def _given(slot: Slot, cell: StudentCell | None, taken: set[str]) -> tuple[list[Cell], str]:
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
    above, below = _additions(slot, cell.source, taken) if original.is_code else ([], [])
    return [*above, original, *below], "Edited, and restored"


def _additions(slot: Slot, source: str, taken: set[str]) -> tuple[list[Cell], list[Cell]]:
    """What the student defined in a locked cell, above and below the instructor's code.

    Their answers may rely on it. Whatever would redefine a name that is `taken` is dropped.
    """
    given, typed = names_in(slot.cell.source).statements, names_in(source).statements
    first = next((n for n, text in enumerate(typed) if text in given), len(typed))
    above: list[Cell] = []
    below: list[Cell] = []
    for number, text in enumerate(typed):
        names = names_in(text)
        defines = names.binds and not names.binds & taken
        if text not in given and (defines or names.modules or _SETS_KEY in text):
            early = slot.kind is Kind.TEST and (number < first or names.modules)
            (above if early else below).append(Cell("code", text, None, own=True))
    return above, below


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
