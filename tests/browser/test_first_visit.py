"""A new learner's first minutes."""

import subprocess
import sys
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.lab import Notebook
from workbook.study import own_copy


def test_the_server_needs_its_token_and_listens_on_loopback_only(address):
    port = urlsplit(address).port
    with pytest.raises(HTTPError, match="403"):
        urlopen(f"http://127.0.0.1:{port}/api/contents")
    listening = {
        connection.laddr.ip
        for child in psutil.Process().children()
        for connection in child.net_connections()
        if connection.status == psutil.CONN_LISTEN and connection.laddr.port == port
    }
    assert listening == {"127.0.0.1"}


def test_wrong_answer_hint_right_answer_solution_and_progress(page, address, folder):
    start = Notebook(page, address, own_copy(folder, "00_start_here"))
    start.run("setup")
    start.run("first_check")
    expect(start.run("first_check-check")).to_contain_text("○ Not attempted")

    start.run("first_check", "outputs = [2, 0, 3]")
    card = start.run("first_check-check")
    expect(card).to_contain_text("✗ Not yet right")
    expect(card).to_contain_text("That is the absolute value")
    expect(card).not_to_contain_text("Traceback")
    first, second = card.get_by_text("one at a time"), card.get_by_text("negative input becomes 0")
    expect(first).to_be_hidden()
    card.get_by_text("Hint 1 of 2").click()
    expect(first.locator("mjx-container").first).to_be_visible()
    expect(second).to_be_hidden()
    card.get_by_text("Hint 2 of 2").click()
    expect(second).to_be_visible()

    start.run("first_check", "outputs = (0, 0, 3.0)")
    expect(start.run("first_check-check")).to_contain_text("✓ Right")
    solution = start.run("first_function", 'lesson.solution("first_function")')
    expect(solution).to_contain_text("return max(w * x + b, 0)")

    overview = start.run(start.ids[-1])
    expect(overview).to_contain_text("1 of 3")
    expect(overview).to_contain_text("Next: “Your first function”")
    overview.get_by_role("link", name="Counting slots").click()
    expect(page.get_by_role("heading", name="Lesson 1: Counting slots")).to_be_visible()

    command = [sys.executable, "-m", "workbook", "progress", folder]
    assert b"1 of 3" in subprocess.check_output(command)
