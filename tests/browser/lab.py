"""Drive a real JupyterLab in Chromium, as a learner would."""

import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE_MS = 90_000


@contextmanager
def chromium():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("browser tests need Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        expect.set_options(timeout=PATIENCE_MS)
        yield browser
        browser.close()


@contextmanager
def server(command, scratch, **options):
    """Yields the address, token included, that the command prints. Settings stay in `scratch`."""
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"]
    env = options.pop("env", os.environ) | {name: str(scratch / name) for name in folders}
    log = scratch / "server.log"
    with log.open("wb") as file:
        process = subprocess.Popen(command, env=env, stdout=file, stderr=file, **options)
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not (found := re.search(rb"http://127\.0\.0\.1:\S+token=\w+", log.read_bytes())):
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield found[0].decode()
    finally:
        process.terminate()
        process.wait(60)


class Notebook:
    """An open notebook. Cells are found by their id in the file."""

    def __init__(self, page, address, path):
        self.page, self.ids = page, [cell.id for cell in nbformat.read(path, 4).cells]
        page.set_default_timeout(PATIENCE_MS)
        page.goto(address)
        self.panel = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)")
        self.wait_until_idle()

    def wait_until_idle(self):
        self.page.locator("#jp-main-statusbar").get_by_text("| Idle").wait_for()

    def cell(self, cell_id):
        return self.panel.locator(f'.jp-Cell[data-windowed-list-index="{self.ids.index(cell_id)}"]')

    def output(self, cell_id):
        return self.cell(cell_id).locator(".jp-Cell-outputArea")

    def run(self, cell_id, source=None):
        """Click into the cell, type over it if asked, and press Ctrl+Enter."""
        cell = self.cell(cell_id)
        prompt = cell.locator(".jp-InputPrompt")
        cell.scroll_into_view_if_needed()
        expect(prompt).to_contain_text("]:")
        before = prompt.text_content()
        cell.locator(".cm-content").first.click()
        if source is not None:
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.insert_text(source)
        self.page.keyboard.press("Control+Enter")
        expect(prompt).to_have_text(re.compile(rf"^(?!{re.escape(before)})\[\d+\]:"))
        return self.output(cell_id)

    def menu(self, *labels):
        self.page.locator(".lm-MenuBar-itemLabel", has_text=re.compile(f"^{labels[0]}$")).click()
        for label in labels[1:]:
            self.page.locator(".lm-Menu-itemLabel", has_text=re.compile(f"^{label}$")).click()

    def run_all(self):
        self.menu("Run", "Run All Cells")
        last = self.panel.locator(".jp-CodeCell .jp-InputPrompt").last
        expect(last).to_have_text(re.compile(r"\[\d+\]:"))
        self.wait_until_idle()


def lesson_address(address, lesson_id):
    """The lesson in a workspace of its own, so that no other notebook is open."""
    origin, token = re.match(r"(http://[^/]+).*(token=\w+)", address).groups()
    return f"{origin}/lab/workspaces/w{time.time_ns()}/tree/{lesson_id}/{lesson_id}.ipynb?{token}"
