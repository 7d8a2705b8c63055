"""Grade every hand-in of an assignment. Workers run the code; this thread does all the writing."""

import contextlib
import json
import queue
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import rmtree
from sqlalchemy.exc import OperationalError

from workbook.classroom.course import Course
from workbook.classroom.grading import plan, saving
from workbook.classroom.grading.finding import find_notebooks
from workbook.classroom.grading.hand_in import Assignment, HandIn
from workbook.classroom.grading.preprocessors import (
    Processed,
    RebuildNotebook,
    RunCells,
    SaveMarks,
    ShowInertly,
)
from workbook.classroom.grading.reading import NotGradable
from workbook.classroom.grading.runner import Runner, copy_files, require_confinement
from workbook.classroom.record import find_submission, write_whole
from workbook.errors import WorkbookError

_UNFORESEEN = "Grading failed unexpectedly"


@dataclass
class Tally:
    graded: int = 0
    unchanged: int = 0


def grade_class(
    course: Course,
    name: str,
    jobs: int = 1,
    force: bool = False,
    advance: Callable[[], None] = lambda: None,
) -> Tally:
    """Grade what is new or changed, calling `advance` after each student."""
    require_confinement(course)
    try:
        with _only_run(course, name), course.gradebook() as gradebook:
            assignment = Assignment(course, name, gradebook)
            with contextlib.ExitStack() as stack:
                return _Run(assignment, jobs, advance, stack).grade(force)
    except OperationalError as error:
        raise WorkbookError(
            f"The gradebook cannot be used ({error.orig}). If it comes from an older nbgrader, "
            "back it up and run `nbgrader db upgrade`."
        ) from error


@contextlib.contextmanager
def _only_run(course: Course, name: str) -> Iterator[None]:
    """SQLite's lock works on every system, and dies with the process that holds it."""
    course.records(name).mkdir(parents=True, exist_ok=True)
    with contextlib.closing(sqlite3.connect(course.records(name) / ".lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise WorkbookError(f"Another `workbook grade` is at work on {name}.") from error
        yield


class _Run:
    def __init__(
        self,
        assignment: Assignment,
        jobs: int,
        advance: Callable[[], None],
        stack: contextlib.ExitStack,
    ) -> None:
        self.assignment, self.jobs, self.advance, self.stack = assignment, jobs, advance, stack
        self.gradebook: Gradebook = assignment.gradebook
        self.idle: queue.SimpleQueue[Runner] = queue.SimpleQueue()
        self.runners = 0
        self.pending: dict[Future[list[Processed]], HandIn] = {}
        # Entered first and so left last: ending the runners is what frees its threads.
        self.pool = ThreadPoolExecutor(jobs)
        stack.callback(self.pool.shutdown, cancel_futures=True)

    def grade(self, force: bool) -> Tally:
        course, tally = self.assignment.course, Tally()
        excluded = course.directory.student_id_exclude.split(",")
        for student in course.students(self.assignment.name):
            hand_in = HandIn(self.assignment, student)
            if student in excluded or (not force and self._is_done(hand_in)):
                tally.unchanged += 1
                self._assign_late_penalties(hand_in)
                self.advance()
                continue
            tally.graded += 1
            self._start(hand_in)
            self._finish_until(2 * self.jobs)
        self._finish_until(0)
        return tally

    def _is_done(self, hand_in: HandIn) -> bool:
        record = hand_in.record
        if not record.is_current(hand_in.fingerprint):
            return False
        if record.cause:
            # These causes may lie with this machine, and may have been put right.
            return not record.cause.startswith((_UNFORESEEN, "The instructor's"))
        return hand_in.autograded.exists() and bool(
            find_submission(self.gradebook, self.assignment.name, hand_in.student)
        )

    def _start(self, hand_in: HandIn) -> None:
        with self._contained(hand_in):
            rebuilt = [
                RebuildNotebook().preprocess(NotebookNode(), {"workbook": work})
                for work in find_notebooks(hand_in)
            ]
            if self.runners < self.jobs:
                runner = Runner(self.assignment.course, plan.libraries(self.assignment.templates))
                self.idle.put(self.stack.enter_context(runner))
                self.runners += 1
            self.pending[self.pool.submit(self._execute, rebuilt)] = hand_in
            return
        self.advance()

    def _execute(self, notebooks: list[Processed]) -> list[Processed]:
        runner = self.idle.get()
        try:
            for _, resources in notebooks:
                resources["workbook"].runner = runner
            return [RunCells().preprocess(*notebook) for notebook in notebooks]
        finally:
            self.idle.put(runner)

    def _finish_until(self, still_pending: int) -> None:
        while len(self.pending) > still_pending:
            for future in wait(self.pending, return_when=FIRST_COMPLETED).done:
                hand_in = self.pending.pop(future)
                with self._contained(hand_in):
                    self._save(hand_in, future.result())
                self.advance()

    def _save(self, hand_in: HandIn, notebooks: list[Processed]) -> None:
        notebooks = [ShowInertly().preprocess(*notebook) for notebook in notebooks]
        notebooks = [SaveMarks().preprocess(*notebook) for notebook in notebooks]
        if hand_in.autograded.exists():
            rmtree(str(hand_in.autograded))
        copy_files(notebooks[0][1]["workbook"].files, hand_in.autograded)
        for notebook, resources in notebooks:
            path = hand_in.autograded / f"{resources['workbook'].template.name}.ipynb"
            write_whole(path, json.dumps(notebook, ensure_ascii=False))
        self._assign_late_penalties(hand_in)
        saving.finish(hand_in)

    def _assign_late_penalties(self, hand_in: HandIn) -> None:
        """Also for an unchanged hand-in, whose due date or extension may have changed."""
        course, name = self.assignment.course, self.assignment.name
        submission = find_submission(self.gradebook, name, hand_in.student)
        if not submission:
            return
        for notebook in submission.notebooks:
            if submission.total_seconds_late or notebook.late_submission_penalty:
                names = {
                    "notebook": notebook.name,
                    "assignment": name,
                    "student": hand_in.student,
                    "db_url": course.directory.db_url,
                }
                penalties = AssignLatePenalties(config=course.config)
                penalties.preprocess(NotebookNode(cells=[]), {"nbgrader": names})

    @contextlib.contextmanager
    def _contained(self, hand_in: HandIn) -> Iterator[None]:
        """No hand-in stops the class. A fault of the machine or the gradebook does."""
        try:
            yield
        except (WorkbookError, OperationalError):
            raise
        except NotGradable as cause:
            saving.save_not_gradable(hand_in, str(cause))
        except Exception as error:
            saving.save_not_gradable(hand_in, f"{_UNFORESEEN}: {error!r:.300}")
