import ast
import re
import subprocess
import sys
import zipfile

import nbformat
import pytest

from course_lib.exercises import LESSON_IDS
from tests.classroom.instructor import LESSON, RIGHT, workbook
from workbook.authoring.fill import model_answers
from workbook.lessons_on_disk import learner_notebook, solution_notebook


def handed_out(lesson):
    workbook("handout", lesson)
    with zipfile.ZipFile(f"{lesson}.zip") as archive:
        return {name.removeprefix(f"{lesson}/"): archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("lesson", LESSON_IDS)
def test_it_holds_no_model_answer_or_hidden_test(course, lesson):
    files = handed_out(lesson)
    tops = {name.split("/")[0] for name in files}
    assert tops == {f"{lesson}.ipynb", "course_lib", "requirements.txt", "README.md"}
    ours = nbformat.reads(files[f"{lesson}.ipynb"].decode(), as_version=4)
    learners = nbformat.read(learner_notebook(lesson), as_version=4)
    assert {c.id for c, d in zip(ours.cells, learners.cells, strict=True) if c != d} <= {"key"}

    text = "\n".join(content.decode(errors="replace") for content in files.values())
    answers = {cell.id: cell.source for cell in ours.cells}
    seeds = re.findall(r'hidden_seed=\\"(\w+)', solution_notebook(lesson).read_text("utf-8"))
    assert seeds and not any(seed in text for seed in seeds)
    assert all(answers[name] != model for name, model in model_answers(lesson).items())


def test_it_asks_for_the_student_number_and_lists_what_the_library_imports(course):
    files = handed_out(LESSON)
    assert b"Type your student number" in files[f"{LESSON}.ipynb"]
    imported = {
        name.split(".")[0]
        for path, content in files.items()
        if path.endswith(".py")
        for node in ast.walk(ast.parse(content))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in ([node.module] if hasattr(node, "module") else [a.name for a in node.names])
    }
    required = set(re.findall(r"^[\w-]+", files["requirements.txt"].decode(), re.MULTILINE))
    brought_along = {"course_lib", "IPython", "traitlets", "PIL", "cycler", "mpmath"}
    assert imported - sys.stdlib_module_names - brought_along <= required


def test_checks_and_hints_work_without_the_project(course, tmp_path):
    workbook("handout", 1, "--out", "lesson.zip")
    zipfile.ZipFile("lesson.zip").extractall(tmp_path)
    session = f"""
import sys
sys.modules["workbook"] = sys.modules["nbgrader"] = None
import IPython.display
IPython.display.display = lambda card: print(ascii(card._repr_markdown_()))
from course_lib.exercises.counting_slots import lesson
{RIGHT["three_maps"]}
lesson.check("three_maps", lambda: (each_map, in_all))
lesson.hint("three_maps")
lesson.solution("three_maps")
"""
    run = subprocess.run(
        [sys.executable, "-c", session], cwd=tmp_path / LESSON, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    check, hint, solution = run.stdout.splitlines()
    assert "Right" in check
    assert "Hint 1" in hint
    assert "not part of this hand-out" in solution
