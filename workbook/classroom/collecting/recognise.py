"""What a handed-in notebook is, judged as grading judges it."""

from dataclasses import dataclass
from pathlib import Path

from workbook.classroom.grading.finding import count_answers, template_of
from workbook.classroom.grading.reading import NotGradable, read_notebook
from workbook.classroom.grading.template import Template


@dataclass(frozen=True)
class Content:
    """With no field set, the file is damaged."""

    notebook: str | None = None  # the file name of the assignment's notebook that it is a copy of
    untouched: bool = False
    foreign: bool = False
    other_lesson: str | None = None


def recognise(path: Path, name: str, templates: list[Template]) -> Content:
    try:
        notebook = read_notebook(path)
    except NotGradable:
        return Content()
    notebook.name = name
    try:
        template = template_of(notebook, templates)
    except NotGradable:
        return Content(foreign=True, other_lesson=notebook.lesson)
    return Content(f"{template.name}.ipynb", untouched=not count_answers(notebook, template))
