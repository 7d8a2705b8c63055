"""A warm process that starts one session after another and holds each to its limits.

It never reads a job or a report, so a forked session inherits nothing of any notebook. The grader
writes a line, [folder, steps, seconds left], and the watcher answers with how the session ended.
"""

import contextlib
import gc
import importlib
import io
import json
import multiprocessing
import os
import shutil
import signal
import sys
import time
from pathlib import Path

import psutil

from workbook.classroom.grading.sandbox import job, session
from workbook.classroom.grading.sandbox.confinement import Confinement
from workbook.classroom.grading.sandbox.job import MEGABYTE, Settings
from workbook.classroom.grading.sandbox.shell import Shell

POLL_SECONDS = 0.02
GRACE_SECONDS = 1
START_SECONDS = 120
MOST_FILES = 10_000


def main() -> None:
    settings = Settings(**json.loads(sys.stdin.readline()))
    home, grader = Path.cwd(), psutil.Process().parent()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        confinement = None
        if settings.confined:
            with contextlib.redirect_stdout(sys.stderr):
                _warm_up(settings)
            confinement = Confinement(settings.hidden)
            gc.freeze()
        for line in sys.stdin:
            folder, steps, seconds = json.loads(line)
            ending = Watch(Path(folder), settings, confinement, grader).until_done(steps, seconds)
            print(json.dumps(ending), flush=True)
    finally:
        if not _alive(grader):
            shutil.rmtree(home, ignore_errors=True)


def _warm_up(settings: Settings) -> None:
    Shell.start(settings.output_characters)
    for module in settings.preload:
        with contextlib.suppress(ImportError):
            importlib.import_module(module)
    # Drawing once loads the fonts and the modules that matplotlib imports late.
    from matplotlib.figure import Figure

    Figure().add_subplot().figure.canvas.print_figure(io.BytesIO())


def _alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Watch:
    def __init__(
        self,
        folder: Path,
        settings: Settings,
        confinement: Confinement | None,
        grader: psutil.Process,
    ) -> None:
        self.settings, self.grader = settings, grader
        self.work = folder / job.WORK_FOLDER
        self.files_before, self.bytes_before = _usage(self.work)
        context = multiprocessing.get_context("fork" if confinement else "spawn")
        self.arrived, self.proceed = context.Semaphore(0), context.Semaphore(0)
        arguments = (folder, settings, confinement, self.arrived, self.proceed)
        self.session = context.Process(target=session.run, args=arguments)  # type: ignore[attr-defined]
        self.session.start()

    def until_done(self, steps: int, seconds: float) -> tuple[int, str]:
        """The step that broke a limit (-1 is the start) and how, or (steps, "") if none did."""
        deadline = time.monotonic() + seconds
        try:
            for step in range(-1, steps):
                if step >= 0:
                    self.proceed.release()
                allowed = self.settings.cell_seconds if step >= 0 else START_SECONDS
                if breach := self._follow_step(allowed):
                    return step, breach
                if time.monotonic() > deadline and step >= 0:
                    return step, "ran out of time"
            return steps, ""
        finally:
            self._kill()

    def _follow_step(self, seconds: float) -> str:
        deadline, interrupted = time.monotonic() + seconds, False
        while True:
            done = self.arrived.acquire(timeout=POLL_SECONDS)
            if not _alive(self.grader):
                sys.exit()
            if not self.session.is_alive():
                return "ended or crashed the Python process"
            if (breach := self._breach()) or done:
                return breach
            if time.monotonic() > deadline:
                if interrupted or os.name != "posix":
                    return job.too_slow(self.settings)
                os.kill(self.session.pid, signal.SIGINT)
                deadline, interrupted = deadline + GRACE_SECONDS, True

    def _breach(self) -> str:
        settings, members = self.settings, self._members()
        if len(members) > settings.processes:
            return f"started more than {settings.processes} processes"
        memory = 0
        for pid in members:
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(pid)
                # Forks share pages, which only the slower measure counts once.
                shared = len(members) > 1 and settings.confined
                memory += process.memory_full_info().pss if shared else process.memory_info().rss
        if memory > settings.memory_mb * MEGABYTE:
            return job.too_large(settings)
        files, size = _usage(self.work)
        if files - self.files_before > MOST_FILES:
            return f"made more than {MOST_FILES} files"
        if size - self.bytes_before > settings.disk_mb * MEGABYTE:
            return f"wrote more than {settings.disk_mb} MB of files"
        return ""

    def _members(self) -> set[int]:
        members = {self.session.pid}
        if os.name == "posix":
            for pid in psutil.pids():
                with contextlib.suppress(OSError):
                    if os.getpgid(pid) == self.session.pid:
                        members.add(pid)
        if not self.settings.confined:
            with contextlib.suppress(psutil.Error):
                members |= {c.pid for c in psutil.Process(self.session.pid).children(True)}
        return members

    def _kill(self) -> None:
        strays: set[int] = set()
        if not self.settings.confined and self.session.is_alive():
            # Unconfined processes can leave the group, so they are listed while none is starting.
            with contextlib.suppress(psutil.Error):
                psutil.Process(self.session.pid).suspend()
            strays = self._members()
        if os.name == "posix":
            with contextlib.suppress(OSError):
                os.killpg(self.session.pid, signal.SIGKILL)
        for pid in strays:
            with contextlib.suppress(psutil.Error):
                psutil.Process(pid).kill()
        self.session.kill()
        self.session.join()
        self.session.close()


def _usage(folder: Path) -> tuple[int, int]:
    """The number of files and folders beneath a folder, and their bytes."""
    count, size, waiting = 0, 0, [str(folder)]
    while waiting:
        with contextlib.suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                count, size = count + 1, size + entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
    return count, size
