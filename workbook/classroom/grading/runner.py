"""The grader's end of the sandbox: run a notebook's steps, and start again past a fatal one."""

import json
import os
import shutil
import site
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Self

import platformdirs

import workbook
from workbook.classroom.course import Course
from workbook.classroom.grading.limits import Limits, Sandbox
from workbook.classroom.grading.reading import NotGradable
from workbook.classroom.grading.sandbox import job as protocol
from workbook.classroom.grading.sandbox.confinement import what_is_missing
from workbook.classroom.grading.sandbox.job import Job, Report, Settings
from workbook.errors import WorkbookError

_SLOW_CELLS, _RESTART_SECONDS = 10, 10
# The watcher must import this very copy of the package, however the grader found it.
_START = (
    "import sys; sys.path[:0] = {sys.argv[1]} - {*sys.path};"
    "from workbook.classroom.grading.sandbox.watcher import main; main()"
)


def require_confinement(course: Course) -> None:
    if not Sandbox(config=course.config).unconfined and (missing := what_is_missing()):
        raise WorkbookError(
            f"Students' code cannot be confined here: {missing}. Grade on Linux 5.13 or later: "
            "on Windows in WSL 2, on a Mac in a Linux virtual machine. To run their code with all "
            "of your own rights instead, use `workbook grade --unconfined`."
        )


class Runner:
    """One worker. Its watcher lives from `with` to the end of the block."""

    def __init__(self, course: Course, libraries: list[str]) -> None:
        require_confinement(course)
        self.limits = limits = Limits(config=course.config)
        self.settings = Settings(
            confined=not Sandbox(config=course.config).unconfined,
            hidden=[str(path) for path in _private_folders(course)],
            preload=libraries,
            cell_seconds=limits.cell_seconds,
            memory_mb=limits.memory_mb,
            processes=limits.processes,
            file_mb=limits.file_mb,
            disk_mb=limits.disk_mb,
            output_characters=limits.output_characters,
        )

    def __enter__(self) -> Self:
        self.home = Path(tempfile.mkdtemp(prefix="workbook-grading-")).resolve()
        with (self.home / "log").open("w") as log:
            self.watcher = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, str(Path(workbook.__file__).parents[1])],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                cwd=self.home,
                env=_environment(self.home),
                # Out of reach of whatever kills the grader, so that it can clear up afterwards.
                start_new_session=True,
            )
        print(json.dumps(asdict(self.settings)), file=self.watcher.stdin, flush=True)
        return self

    def __exit__(self, *_: object) -> None:
        self.watcher.terminate()
        self.watcher.wait()
        for pipe in self.watcher.stdin, self.watcher.stdout:
            if pipe:
                pipe.close()
        shutil.rmtree(self.home, ignore_errors=True)

    def run(self, job: Job, files: dict[Path, Path]) -> dict[int, Report]:
        """A report for each step, by number. `files` maps a name in the folder to its source."""
        # One endless function may hold up every test, and that must still end in a mark.
        tests = sum(step.points is not None for step in job.steps)
        seconds = (tests + _SLOW_CELLS) * (self.limits.cell_seconds + _RESTART_SECONDS)
        deadline = time.monotonic() + seconds
        lost: dict[int, Report] = {}
        while True:
            steps = [step for step in job.steps if step.number not in lost]
            reports, breach = self._attempt(replace(job, steps=steps), files, deadline)
            if time.monotonic() > deadline:
                raise NotGradable(f"The notebook was still running after {seconds:g} seconds.")
            # A cell that ran out of memory may still hold it, so the rest run again without it.
            for index, report in enumerate(reports):
                if report.error == protocol.too_large(self.settings):
                    reports, breach = reports[:index], report.error
                    break
            if len(reports) == len(steps):
                return {report.number: report for report in reports} | lost
            for step, report in zip(steps, reports, strict=False):
                if report.stopped and step.points is not None:
                    lost[step.number] = report
            number = steps[len(reports)].number
            lost[number] = Report(number, error=breach, stopped=True)

    def _attempt(
        self, job: Job, files: dict[Path, Path], deadline: float
    ) -> tuple[list[Report], str]:
        """The reports of the steps that were completed, and what was wrong with the next."""
        with tempfile.TemporaryDirectory(dir=self.home, ignore_cleanup_errors=True) as name:
            folder = Path(name)
            copy_files(files, folder / protocol.WORK_FOLDER)
            (folder / protocol.JOB_FILE).write_text(json.dumps(asdict(job)), encoding="utf-8")
            completed, breach = self._ask([name, len(job.steps), deadline - time.monotonic()])
            reports = []
            with (folder / protocol.REPORTS_FILE).open("rb") as lines:
                for step, line in zip(job.steps[:completed], lines, strict=False):
                    try:
                        reports.append(replace(Report(**json.loads(line)), number=step.number))
                    except (ValueError, TypeError):
                        break
        return reports, breach if len(reports) == completed else "damaged the grader's report"

    def _ask(self, request: list[object]) -> tuple[int, str]:
        assert self.watcher.stdout
        try:
            print(json.dumps(request), file=self.watcher.stdin, flush=True)
            completed, breach = json.loads(self.watcher.stdout.readline())
        except (OSError, ValueError):
            completed, breach = -1, ""
        if completed < 0:
            log = (self.home / "log").read_text(errors="replace")[-2000:]
            raise WorkbookError(f"The process that runs students' code failed. {log}")
        return completed, breach


def copy_files(files: dict[Path, Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
        if os.access(source, os.X_OK):
            (folder / name).chmod(0o755)


def _private_folders(course: Course) -> list[Path]:
    directory = course.directory
    steps = [name for name in directory.trait_names() if name.endswith("_directory")]
    database = Path(directory.db_url.removeprefix("sqlite:///"))
    return [course.root, database, *(course.root / getattr(directory, name) for name in steps)]


def _environment(home: Path) -> dict[str, str]:
    """Built from nothing, so that none of the instructor's variables is even in memory."""
    programs = [str(Path(sys.executable).parent), os.defpath]
    threads = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")
    return {
        **dict.fromkeys(threads, "1"),
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(home)),
        # Windows cannot start Python without this one.
        **{name: os.environ[name] for name in ["SYSTEMROOT"] if os.name == "nt"},
        "PATH": os.pathsep.join(programs),
        "LOGNAME": "student",
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONUSERBASE": site.getuserbase(),
        "MPLCONFIGDIR": str(platformdirs.user_cache_path("workbook") / "matplotlib"),
        "NBGRADER_EXECUTION": "autograde",
    }
