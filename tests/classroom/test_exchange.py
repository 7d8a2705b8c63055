"""On JupyterHub, nbgrader's own exchange takes the place of handout and collect."""

import contextlib
import getpass

from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeFactory
from traitlets.config import Config

from tests.classroom.instructor import LESSON, NOTEBOOK, exported, notebook, workbook


def test_the_exchange_works_in_a_course_made_by_init(course, tmp_path):
    home = tmp_path / "student"
    home.mkdir()

    exchange = {"root": str(tmp_path / "exchange"), "cache": str(tmp_path / "cache")}
    students_settings = Config(CourseDirectory={"course_id": "course", "root": str(home)})

    def nbgrader(folder, step):
        """What nbgrader's command of that name does, without a new process each time."""
        config = Config(Exchange=exchange)
        config.merge(students_settings if folder == home else course.config)
        with contextlib.chdir(folder):
            getattr(ExchangeFactory(config=config), step)(
                coursedir=CourseDirectory(config=config, assignment_id=LESSON),
                authenticator=Authenticator(config=config),
                config=config,
            ).start()

    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(LESSON, duedate="2020-01-01 00:00:00 UTC")
    nbgrader(course.root, "ReleaseAssignment")
    nbgrader(home, "FetchAssignment")
    assert [path.name for path in (home / LESSON).iterdir()] == [NOTEBOOK]
    assert b"hidden_seed" not in (home / LESSON / NOTEBOOK).read_bytes()
    (home / LESSON / NOTEBOOK).write_bytes(notebook("17"))
    nbgrader(home, "Submit")
    nbgrader(course.root, "Collect")

    workbook("grade", 1)
    workbook("feedback", 1)
    [row] = exported()
    assert (row["student"], row["score"], row["late"]) == (getpass.getuser(), "1", "yes")
    nbgrader(course.root, "ReleaseFeedback")
    nbgrader(home, "FetchFeedback")
    [page] = (home / LESSON / "feedback").rglob("*.html")
    assert "Your answer" in page.read_text(encoding="utf-8")
