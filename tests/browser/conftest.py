import sys

import pytest

from tests.browser.lab import Notebook, chromium, lesson_address, server
from workbook.study import own_copy


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("learner") / "mes leçons d'été"


@pytest.fixture(scope="module")
def address(browser, folder):
    command = [sys.executable, "-m", "workbook", "start", str(folder), "--no-browser", "--port=0"]
    with server(command, folder.parent) as found:
        yield found


@pytest.fixture
def page(browser):
    opened = browser.new_page(viewport={"width": 1300, "height": 1000})
    yield opened
    opened.close()


@pytest.fixture
def open_lesson(page, address, folder):
    return lambda one: Notebook(page, lesson_address(address, one), own_copy(folder, one))
