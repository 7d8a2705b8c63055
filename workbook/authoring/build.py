"""Build both editions of a lesson from its text, or say whether they are stale."""

from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from traitlets.config import Config

from course_lib.exercises import load
from workbook.authoring.release import learner_edition
from workbook.authoring.source import source_notebook
from workbook.errors import WorkbookError
from workbook.lessons_on_disk import learner_notebook, lesson_text, solution_notebook

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def build(lesson_id: str) -> None:
    """Nothing is written unless the whole lesson runs and every model answer passes."""
    editions = _editions(lesson_id)
    _execute(editions[solution_notebook(lesson_id)], lesson_id)
    for path, notebook in editions.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)


def stale_files(lesson_id: str) -> list[Path]:
    """The editions whose sources or metadata differ from the text's. nbval compares outputs."""
    return [
        path
        for path, notebook in _editions(lesson_id).items()
        if not path.exists() or _authored(nbformat.read(path, as_version=4)) != _authored(notebook)
    ]


def _editions(lesson_id: str) -> dict[Path, NotebookNode]:
    text = lesson_text(lesson_id).read_text(encoding="utf-8")
    source = source_notebook(load(lesson_id), text)
    return {
        solution_notebook(lesson_id): source,
        learner_notebook(lesson_id): learner_edition(source),
    }


def _authored(notebook: NotebookNode) -> list[Any]:
    cells = [(cell.id, cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]
    return [notebook.metadata, *cells]


def _execute(notebook: NotebookNode, lesson_id: str) -> None:
    metadata = dict(notebook.metadata)
    client = NotebookClient(
        notebook,
        resources={"metadata": {"path": str(lesson_text(lesson_id).parent)}},
        config=Config({"KernelManager": {"transport_encryption": "auto"}}),  # or the kernel warns
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    )
    try:
        client.execute()
    except CellExecutionError as error:
        cards = [
            output.data["text/markdown"]
            for cell in notebook.cells
            if any(output.output_type == "error" for output in cell.get("outputs", []))
            for output in cell.outputs
            if "text/markdown" in output.get("data", {})
        ]
        raise WorkbookError("\n".join([f"{lesson_id} does not run. {error}", *cards])) from None
    notebook.metadata = nbformat.from_dict(metadata)  # without this machine's Python version
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise WorkbookError(f"{lesson_id} warns in `{cell.source[:60]}`:\n{output.text}")
            output.get("data", {}).pop(_WIDGET_VIEW, None)  # it names a widget that is gone
