import shutil

import pytest

from workbook.classroom.course import init_course, open_course


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    return init_course(tmp_path_factory.mktemp("new") / "course").root


@pytest.fixture
def course(new_course, tmp_path, monkeypatch):
    """A course as `workbook init` makes it, and the current folder."""
    monkeypatch.chdir(shutil.copytree(new_course, tmp_path / "course"))
    return open_course()
