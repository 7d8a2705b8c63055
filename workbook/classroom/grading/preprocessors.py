"""The grading rules as nbgrader preprocessors, for `workbook grade` and `nbgrader autograde`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import AssignLatePenalties, NbGraderPreprocessor
from traitlets.config import Config

from workbook.classroom.course import Course
from workbook.classroom.grading import inert, plan, saving
from workbook.classroom.grading.finding import template_of
from workbook.classroom.grading.hand_in import Assignment, HandIn, Work, module_of
from workbook.classroom.grading.reading import NotGradable, read_notebook
from workbook.classroom.grading.rebuild import as_notebook, rebuild
from workbook.classroom.grading.runner import Runner
from workbook.classroom.grading.sandbox.job import Job

Resources = dict[str, Any]
Processed = tuple[NotebookNode, Resources]


def configure(c: Config) -> None:
    """Make `nbgrader autograde`, and so Formgrader's button, follow these rules."""
    # nbgrader writes the notebook after its first stage, so that stage must leave it inert.
    c.Autograde.sanitize_preprocessors = [GradeNotebook]
    c.Autograde.autograde_preprocessors = [AssignLatePenalties]


class RebuildNotebook(NbGraderPreprocessor):
    """Replace the notebook by the instructor's, filled with the student's own cells."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Processed:
        work: Work = resources["workbook"]
        template = work.template
        work.cells, notes = rebuild(work.submitted.cells, template.slots)
        work.notes += notes if work.submitted.cells else []
        own, given = work.hand_in.own_files(), work.hand_in.assignment.files
        work.files = given | own
        work.job = Job(
            steps=plan.steps(work.cells, template),
            lesson=template.lesson,
            protected_builtins=plan.protected_builtins(template),
            student_modules=sorted({n.parts[0] for n in own if module_of(n) and n not in given}),
        )
        return as_notebook(work.cells, template.metadata), resources


class RunCells(NbGraderPreprocessor):
    """Run the notebook confined and within its limits."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Processed:
        work: Work = resources["workbook"]
        assert work.runner
        work.reports = work.runner.run(work.job, work.files)
        return nb, resources


class ShowInertly(NbGraderPreprocessor):
    """Add the outputs, and leave nothing of the student's that a browser would run."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Processed:
        work: Work = resources["workbook"]
        for number, (cell, node) in enumerate(zip(work.cells, nb.cells, strict=True), start=1):
            if report := work.reports.get(number):
                outputs = list(report.outputs)
                if report.stopped:
                    stop = [f"Stopped: the cell {report.error}."]
                    outputs.append({"output_type": "error", "traceback": stop})
                node.outputs = [inert.inert_output(output) for output in outputs]
                node.execution_count = number
            elif cell.own and not cell.is_code:
                node.cell_type = "markdown"
                node.attachments = inert.inert_attachments(cell.attachments)
                node.source = inert.inert_markdown(cell.source, node.attachments)
        return nb, resources


class SaveMarks(NbGraderPreprocessor):
    """Save the marks in the gradebook, beside those made by hand."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Processed:
        saving.save(resources["workbook"])
        return nb, resources


class GradeNotebook(NbGraderPreprocessor):
    """All four steps, for the one notebook that nbgrader has found."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Processed:
        with self._open(resources) as work:
            passed = {"workbook": work}
            for step in RebuildNotebook, RunCells, ShowInertly, SaveMarks:
                nb, passed = step(parent=self).preprocess(nb, passed)
            saving.finish(work.hand_in)
        return nb, resources

    @contextlib.contextmanager
    def _open(self, resources: Resources) -> Iterator[Work]:
        names, converter = resources["nbgrader"], self.parent.parent
        course = Course(self.config, converter.coursedir)
        with course.gradebook() as gradebook:
            assignment = Assignment(course, names["assignment"], gradebook)
            hand_in = HandIn(assignment, names["student"])
            (template,) = [t for t in assignment.templates if t.name == names["notebook"]]
            try:
                notebook = read_notebook(Path(hand_in.folder, f"{template.name}.ipynb"))
                template_of(notebook, [template])
                with Runner(course, plan.libraries([template])) as runner:
                    yield Work(hand_in, template, notebook, runner=runner)
            except NotGradable as cause:
                saving.save_not_gradable(hand_in, str(cause))
                raise
