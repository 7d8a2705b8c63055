"""Read a student's notebook, keeping only its cells' text and the labels that identify them."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat

from workbook.classroom.grading.sandbox.job import MEGABYTE

MOST_MEGABYTES = 100
MOST_CELLS = 1000
MOST_CODE_CHARACTERS = 2_000_000
_NUMBERS_CARD = re.compile(
    r"These are the (?:standard numbers|numbers for the key `([^`]{1,600})`)"
)


class NotGradable(Exception):
    """The message is the cause, as a sentence for the instructor and the student."""


@dataclass
class StudentCell:
    cell_type: str
    source: str
    grade_id: str | None = None
    ids: list[str] = field(default_factory=list)
    checksum: str | None = None
    attachments: dict[str, Any] = field(default_factory=dict)
    key_shown: str | None = None
    """Where its saved output shows by-hand numbers: whose they are, or "" for the standard ones."""


@dataclass
class StudentNotebook:
    name: str
    cells: list[StudentCell]
    lesson: str | None


def is_notebook(name: str) -> bool:
    # Browsers and mail programs save a notebook as .ipynb.json or .ipynb.txt.
    return name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def read_notebook(path: Path) -> StudentNotebook:
    if path.is_symlink():
        raise NotGradable(f"{path.name} is a link to another file.")
    if path.stat().st_size > MOST_MEGABYTES * MEGABYTE:
        raise NotGradable(f"{path.name} is larger than {MOST_MEGABYTES} MB.")
    try:
        content = path.read_bytes()
        if not content.strip():
            raise NotGradable(f"{path.name} is empty.")
        stored = json.loads(content)
        if _dig(stored, "worksheets"):
            stored = nbformat.reads(json.dumps(stored), as_version=4)
    except OSError as error:
        raise NotGradable(f"{path.name} cannot be read: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise NotGradable(f"{path.name} is cut off or damaged, or is not a notebook.") from error
    cells = _dig(stored, "cells")
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise NotGradable(f"{path.name} is not a notebook.")
    if len(cells) > MOST_CELLS:
        raise NotGradable(f"{path.name} has more than {MOST_CELLS} cells.")
    kept = [_cell(cell) for cell in cells]
    if sum(len(cell.source) for cell in kept if cell.cell_type == "code") > MOST_CODE_CHARACTERS:
        raise NotGradable(f"{path.name} has more than {MOST_CODE_CHARACTERS} characters of code.")
    return StudentNotebook(path.name, kept, _label(stored, "metadata", "workbook", "lesson"))


def _cell(cell: dict[str, Any]) -> StudentCell:
    kind, attachments = cell.get("cell_type"), cell.get("attachments")
    # Colab keeps a cell's id in its metadata.
    ids = [_label(cell, "id"), _label(cell, "metadata", "id")]
    return StudentCell(
        cell_type=kind if kind in ("code", "markdown") else "raw",
        source=text_of(cell.get("source")).replace("\r\n", "\n"),
        grade_id=_label(cell, "metadata", "nbgrader", "grade_id"),
        ids=[found for found in ids if found],
        checksum=_label(cell, "metadata", "nbgrader", "checksum"),
        attachments=attachments if isinstance(attachments, dict) else {},
        key_shown=_key_shown(cell.get("outputs")),
    )


def _key_shown(outputs: Any) -> str | None:
    for output in outputs if isinstance(outputs, list) else []:
        if card := _NUMBERS_CARD.search(text_of(_dig(output, "data", "text/markdown"))):
            return card[1] or ""
    return None


def text_of(value: Any) -> str:
    """A notebook's text is a string or a list of them. JSON allows halves of a character pair."""
    text = "".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def _dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _label(value: Any, *keys: str) -> str | None:
    found = _dig(value, *keys)
    return text_of(found) if isinstance(found, str) and found else None
