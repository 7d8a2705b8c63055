"""`workbook grade`."""

import os
from typing import Annotated

import typer

from workbook.classroom.commands import Lesson, open_assignment
from workbook.errors import WorkbookError


def grade(
    lesson: Lesson,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", min=1, help="How many hand-ins to run at once.")
    ] = min(os.cpu_count() or 1, 4),
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged hand-ins too.")] = False,
    unconfined: Annotated[
        bool,
        typer.Option("--unconfined", help="Let students' code reach your files and the network."),
    ] = False,
) -> None:
    """Grade the hand-ins in submitted/ into autograded/ and the gradebook."""
    from rich import progress

    from workbook.classroom.grading.summary import summary
    from workbook.classroom.grading.whole_class import grade_class

    course, assignment = open_assignment(lesson)
    students = course.students(assignment)
    if not students:
        raise WorkbookError(
            f"There are no hand-ins in {course.submitted('<student>', assignment)}. "
            "`workbook collect` puts them there."
        )
    course.config.Sandbox.unconfined = unconfined
    columns = *progress.Progress.get_default_columns(), progress.MofNCompleteColumn()
    with progress.Progress(*columns) as bar:
        task = bar.add_task("Grading", total=len(students))
        tally = grade_class(course, assignment, jobs, force, lambda: bar.advance(task))
    typer.echo(f"{assignment}: {tally.graded} new or changed, {tally.unchanged} unchanged.")
    typer.echo(summary(course, assignment))
