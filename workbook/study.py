"""A learner's folder: copy the lessons in, open JupyterLab on it, and start a lesson afresh."""

import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

from course_lib.checking import progress
from course_lib.exercises import LESSON_IDS
from workbook.errors import WorkbookError
from workbook.lessons_on_disk import learner_notebook


def own_copy(folder: Path, lesson_id: str) -> Path:
    return folder / lesson_id / f"{lesson_id}.ipynb"


def copy_missing_lessons(folder: Path) -> list[str]:
    """Never touches a file that is there. Returns the lessons that it copied."""
    missing = [one for one in LESSON_IDS if not os.path.lexists(own_copy(folder, one))]
    for lesson_id in missing:
        _copy(lesson_id, folder)
    if not os.path.lexists(folder / progress.FILE_NAME):
        (folder / progress.FILE_NAME).touch()
    return missing


def reset(folder: Path, lesson_id: str) -> Path | None:
    """Put a clean copy in place. Returns where the old one is kept, if there was one."""
    require_workspace(folder)
    path, kept = own_copy(folder, lesson_id), None
    if path.exists():
        names = (path.with_stem(f"{lesson_id}-old-{n}") for n in itertools.count(1))
        kept = path.rename(next(name for name in names if not os.path.lexists(name)))
    _copy(lesson_id, folder)
    return kept


def require_workspace(folder: Path) -> None:
    if not any((folder / lesson_id).is_dir() for lesson_id in LESSON_IDS):
        raise WorkbookError(
            f"There are no lessons in {folder}. Run `workbook start` first, or name your folder."
        )


def _copy(lesson_id: str, folder: Path) -> None:
    path = own_copy(folder, lesson_id)
    path.parent.mkdir(parents=True, exist_ok=True)
    # Copy, then rename: a copy cut short would otherwise pass for the learner's work.
    shutil.copyfile(learner_notebook(lesson_id), path.with_suffix(".part"))
    path.with_suffix(".part").rename(path)


def open_jupyterlab(folder: Path, browser: bool, port: int) -> int:
    """Serve the folder on loopback, with Jupyter's token. A busy port gives way to the next."""
    start = own_copy(Path(), LESSON_IDS[0]).as_posix()
    command = [
        *(sys.executable, "-m", "jupyterlab"),
        "--ServerApp.ip=127.0.0.1",
        "--MappingKernelManager.transport_encryption=auto",
        f"--ServerApp.port={port}",
        f"--LabApp.default_url=/lab/tree/{start}",
        # No news pop-up over the first lesson, and none of the instructor's buttons.
        f"--LabApp.app_settings_dir={Path(__file__).with_name('lab_settings')}",
        *([] if browser else ["--no-browser"]),
        *(["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
    ]
    if os.name == "posix":  # become the server, so that Ctrl+C and kill reach it
        os.chdir(folder)
        os.execv(sys.executable, command)
    return subprocess.call(command, cwd=folder)
