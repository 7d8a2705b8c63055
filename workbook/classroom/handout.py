"""One zip that a student unpacks and runs without this project."""

import io
import re
import zipfile
from importlib.metadata import requires
from pathlib import Path

import nbformat
from nbgrader.converters.base import NbGraderException

import course_lib
from workbook.classroom.course import Course
from workbook.errors import WorkbookError

LIBRARY_NEEDS = ("ipywidgets", "matplotlib", "numpy", "scipy", "sympy", "tqdm")

ASK_FOR_KEY = """\
# Type your student number between the quotes, and run this cell, before you start.
# It gives the by-hand exercises numbers of your own, and you are marked on those.
"""

INSTRUCTIONS = """\
# {assignment}

You need Python 3.11 or newer. Unpack the whole zip, open a terminal in this folder, and run:

    python3 -m venv .venv
    .venv/bin/python -m pip install -r requirements.txt
    .venv/bin/python -m jupyterlab {notebook}

On Windows, write `py` for `python3` and `.venv\\Scripts\\python` for `.venv/bin/python`.
Next time, the last line is enough.
{lesson_steps}
## Hand in

Choose *Kernel > Restart Kernel and Run All Cells* to see that your answers still work. Save, and
upload only {notebooks}. The file's name does not matter.
"""

LESSON_STEPS = """
## Work

1. Keep the notebook beside the folder `course_lib`, which it imports.
2. Type your student number as the key, near the top: `lesson.use_key("12345678")`. The by-hand
   exercises draw their numbers from it, so do not change it once you have begun.
3. Write each answer in its answer cell, and run the check below it as often as you like. A check
   that fails says why, and offers hints. The solutions are not part of this hand-out.
4. Your functions are also marked on other inputs than the check's. A person marks the written
   answers.
"""


def handout_zip(course: Course, assignment: str) -> bytes:
    """Made afresh from source/, so that it is the edition that the course will grade."""
    try:
        course.generate(assignment)
    except NbGraderException as error:
        raise WorkbookError(f"nbgrader cannot make the students' edition: {error}") from error
    release = course.release(assignment)
    files = {p.relative_to(release).as_posix(): p.read_bytes() for p in course.files(release)}
    notebooks = [path.name for path in course.source_notebooks(assignment)]
    uses_library = any(b"course_lib" in files[name] for name in notebooks)
    has_key = any(b"lesson.use_key" in files[name] for name in notebooks)
    if uses_library:
        files |= {name: _asking_for_key(files[name]) for name in notebooks}
        library = Path(course_lib.__file__).parent
        for path in course.files(library):
            files[path.relative_to(library.parent).as_posix()] = path.read_bytes()

    instructions = INSTRUCTIONS.format(
        assignment=assignment,
        notebook=f'"{notebooks[0]}"' if " " in notebooks[0] else notebooks[0],
        notebooks=" and ".join(f"`{name}`" for name in notebooks),
        lesson_steps=LESSON_STEPS if has_key else "",
    )
    files.setdefault("README.md", instructions.encode())
    files.setdefault("requirements.txt", _requirements(LIBRARY_NEEDS if uses_library else ()))

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"{assignment}/{name}", content)
    return packed.getvalue()


def _asking_for_key(content: bytes) -> bytes:
    notebook = nbformat.reads(content.decode("utf-8"), as_version=4)
    for cell in notebook.cells:
        if cell.metadata.get("workbook", {}).get("role") == "key":
            cell.source = ASK_FOR_KEY + cell.source.splitlines()[-1]
    return nbformat.writes(notebook).encode("utf-8")


def _requirements(packages: tuple[str, ...]) -> bytes:
    """With the same version bounds as the project's own."""
    bounds = {
        re.split(r"[^\w-]", line)[0]: line for line in requires("counting-and-covering") or []
    }
    return "".join(f"{bounds.get(name, name)}\n" for name in ("jupyterlab", *packages)).encode()
