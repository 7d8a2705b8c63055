"""Decide which cells of a rebuilt notebook run, and which names the tests may rely on."""

import builtins

from workbook.classroom.grading.names import names_in
from workbook.classroom.grading.rebuild import Cell
from workbook.classroom.grading.sandbox.job import Step
from workbook.classroom.grading.template import Kind, Template

# These start no threads on import, so a process that has imported them can safely fork.
_FORKABLE = {"course_lib", "ipywidgets", "matplotlib", "numpy", "pandas", "scipy", "sympy"}


def steps(cells: list[Cell], template: Template) -> list[Step]:
    """A step's number is its cell's place in the notebook, from 1."""
    skipped, answer_names = _unused_demonstrations(cells), template.answer_names
    # A restored key cell is blank, and would undo a key that was typed in another cell.
    skipped |= {cell for cell in cells if cell.absent and cell.slot and cell.slot.role == "key"}
    planned = []
    for number, cell in enumerate(cells, start=1):
        if not cell.is_code or cell in skipped:
            continue
        step = Step(number, cell.source, locked=cell.kind in (Kind.LOCKED, Kind.TEST))
        if cell.slot and not cell.own and cell.kind is not Kind.ANSWER:
            names = names_in(cell.source)
            given = names.imports | (names.defines if step.locked else set())
            step.protects = sorted(given - answer_names)
        if cell.slot and cell.kind is Kind.TEST:
            step.points, step.hidden_lines = cell.slot.points, cell.slot.hidden_lines
        planned.append(step)
    return planned


def _unused_demonstrations(cells: list[Cell]) -> set[Cell]:
    code = [cell for cell in cells if cell.is_code]
    unused = {cell for cell in code if cell.slot and cell.slot.is_demonstration and not cell.own}
    given = {name for c in code if c.kind is Kind.LOCKED for name in names_in(c.source).imports}
    # What the checks read is the answers, and those may rely on demonstrations.
    users = [names_in(cell.source) for cell in code if cell.own]
    while users:
        user = users.pop()
        if user.reads_unknown:
            return set()
        wanted = user.reads - given
        made = {name for cell in code if not cell.own for name in _demonstrated(cell) & wanted}
        for cell in list(unused):
            names = names_in(cell.source)
            # One that only reads such a name may change its value in place.
            if made & (names.binds | names.reads) or names.binds_unknown:
                unused.remove(cell)
                users.append(names)
    return unused


def _demonstrated(cell: Cell) -> set[str]:
    return names_in(cell.source).binds if cell.slot and cell.slot.is_demonstration else set()


def protected_builtins(template: Template) -> list[str]:
    """The built-in functions that the instructor's notebook leaves as they are."""
    given = [names_in(s.cell.source) for s in template.slots if s.cell.cell_type == "code"]
    if any(names.binds_unknown for names in given):
        return []
    read = {name for names in given for name in names.reads}
    bound = template.answer_names.union(*(names.binds for names in given))
    return sorted(name for name in read - bound if hasattr(builtins, name) and name[0] != "_")


def libraries(templates: list[Template]) -> list[str]:
    """What is worth importing once for the whole class."""
    modules = {
        module
        for template in templates
        for slot in template.slots
        if slot.cell.cell_type == "code" and not slot.is_demonstration
        for module in names_in(slot.cell.source).modules
    }
    return sorted(module for module in modules if module.partition(".")[0] in _FORKABLE)
