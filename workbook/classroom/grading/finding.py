"""Find a hand-in's notebooks, whatever they were named."""

from pathlib import Path

from workbook.classroom.grading.hand_in import HandIn, Work
from workbook.classroom.grading.matching import resemblance
from workbook.classroom.grading.reading import (
    NotGradable,
    StudentNotebook,
    is_notebook,
    read_notebook,
)
from workbook.classroom.grading.rebuild import rebuild
from workbook.classroom.grading.template import Kind, Template

MOST_NOTEBOOKS = 50


def find_notebooks(hand_in: HandIn) -> list[Work]:
    """One piece of work for each of the instructor's notebooks."""
    templates = hand_in.assignment.templates
    found: dict[str, list[tuple[Path, StudentNotebook]]] = {t.name: [] for t in templates}
    problems = []
    for path in _notebook_files(hand_in):
        try:
            notebook = read_notebook(path)
            found[template_of(notebook, templates).name].append((path, notebook))
        except NotGradable as problem:
            problems.append(str(problem))
    if not any(found.values()) or (problems and not all(found.values())):
        raise NotGradable(" ".join(problems) or "The hand-in holds no notebook.")
    works = [_choose(hand_in, template, found[template.name]) for template in templates]
    works[0].notes += [f"Ignored: {problem}" for problem in problems]
    return works


def _notebook_files(hand_in: HandIn) -> list[Path]:
    files = hand_in.assignment.course.files(hand_in.folder)
    # macOS adds "._" twins.
    paths = [path for path in files if is_notebook(path.name) and not path.name.startswith(".")]
    if len(paths) > MOST_NOTEBOOKS:
        raise NotGradable(f"The hand-in holds more than {MOST_NOTEBOOKS} notebooks.")
    return paths


def template_of(notebook: StudentNotebook, templates: list[Template]) -> Template:
    scores = [(resemblance(notebook, t), f"{t.name}.ipynb" == notebook.name) for t in templates]
    if not max(scores)[0]:
        other = f" It is lesson {notebook.lesson[:60]}." if notebook.lesson else ""
        raise NotGradable(f"{notebook.name} is not a notebook of this assignment.{other}")
    return templates[scores.index(max(scores))]


def count_answers(notebook: StudentNotebook, template: Template) -> int:
    cells, _ = rebuild(notebook.cells, template.slots)
    return len({id(cell.slot) for cell in cells if cell.own and cell.kind is Kind.ANSWER})


def _choose(hand_in: HandIn, template: Template, found: list[tuple[Path, StudentNotebook]]) -> Work:
    """The rightly named file unless it is blank; otherwise the fullest, then the newest."""
    name = f"{template.name}.ipynb"
    if not found:
        return Work(hand_in, template, StudentNotebook(name, [], None), [f"{name} is missing."])

    def merit(candidate: tuple[Path, StudentNotebook]) -> tuple[bool, int, float]:
        path, notebook = candidate
        answers = count_answers(notebook, template)
        return path == hand_in.folder / name and answers > 0, answers, path.stat().st_mtime

    path, notebook = max(found, key=merit) if len(found) > 1 else found[0]
    notes = []
    if others := [other.name for other, _ in found if other != path]:
        notes.append(f"Graded {path.name}, and not {', '.join(others)}.")
    elif path.name != name:
        notes.append(f"Graded {path.name} as {name}.")
    return Work(hand_in, template, notebook, notes)
