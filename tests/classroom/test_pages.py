import re
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_notebook

from course_lib.exercises import LESSON_IDS, load
from tests.classroom.instructor import LESSON, collect, mark_by_hand, notebook, workbook
from workbook.authoring.fill import model_answers
from workbook.classroom.pages.markup import markdown
from workbook.lessons_on_disk import solution_notebook

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(1)>"
ACTIVE = "script, img, iframe, link, object, [onerror], [src], [href]:not([href^='#'])"
EXERCISES = load(LESSON).exercises
WRITTEN = next(name for name, one in EXERCISES.items() if not hasattr(one, "mistakes"))


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def feedback(student, lesson=LESSON):
    [page] = Path("feedback", student, lesson).glob("*.html")
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "text",
    [MARKUP, rf"$\text{{{MARKUP}}}$", f"```\n{MARKUP}\n```", f"$$\\left({MARKUP}$$"],
)
def test_markup_in_markdown_stays_text(text):
    page = parsed(markdown(text))
    assert not page.select(ACTIVE)
    assert "<script>" in page.text


@pytest.mark.parametrize(
    "text", ["[a](x.html)", "![a](x.png)", r"$\href{x.html}{a}$", r"$\style{position:fixed}{a}$"]
)
def test_nothing_links_loads_or_styles(text):
    assert not parsed(markdown(text)).select(f"{ACTIVE}, [style]")


def test_formulas_need_no_script():
    assert parsed(markdown(r"$\frac{a}{b} < 1$")).select_one("math mfrac").text == "ab"


@pytest.mark.parametrize("lesson_id", LESSON_IDS)
def test_every_diagnosis_is_typeset(lesson_id):
    for exercise in load(lesson_id).autograded:
        for mistake in exercise.mistakes:
            page = parsed(markdown(mistake.message))
            assert not re.search(r"[$\\]", page.text), mistake.message


def test_feedback_shows_the_students_work_and_gives_nothing_away(course):
    answers = {
        "three_maps": "each_map, in_all = [12, 8, 2], 22",
        "no_hidden_layer": f"weight_slots = bias_slots = {MARKUP!r}",
        "count_slots": f"def count_slots(widths):\n    raise ValueError({MARKUP!r})",
        WRITTEN: f"Places, not values. {MARKUP}",
    }
    folder = "<img src=x> Lee_{}_assignsubmission_file/<img src=x>.ipynb".format
    collect({folder(7): notebook(MARKUP, answers), folder(8): notebook(MARKUP), folder(9): b""})
    workbook("grade", 1)
    mark_by_hand(course, "7", WRITTEN, 1.5, f"Give an example. {MARKUP}")
    workbook("feedback", 1)
    workbook("report", 1)

    html = feedback("7")
    text = parsed(html).text
    assert f"1.5 of {sum(one.points for one in EXERCISES.values())} points" in text
    assert all(answer in text for answer in answers.values())
    assert EXERCISES["three_maps"].mistake("weights only").message in text
    assert f"Give an example. {MARKUP}" in text
    assert "(8)" not in text  # who shares the key is for the instructor alone

    secrets = re.findall(r'hidden_seed=\\"(\w+)', solution_notebook(LESSON).read_text("utf-8"))
    secrets += [hint for one in EXERCISES.values() for hint in one.hints]
    secrets += [line for model in model_answers(LESSON).values() for line in model.splitlines()]
    shown = [parsed(markdown(one.strip())).text.strip() for one in secrets if len(one) > 30]
    assert not [secret for secret in [*shown, "hidden_seed"] if secret in text]

    assert "not a mark of zero" in feedback("9")
    report = Path(f"reports/{LESSON}.html").read_text(encoding="utf-8")
    assert "Not gradable" in report and "same key as" in report
    assert not any(parsed(page).select(ACTIVE) for page in (html, feedback("9"), report))


def test_an_instructors_own_assignment(course):
    def cell(source, grade_id, **flags):
        flags = {"grade": False, "solution": False, "locked": False, "task": False} | flags
        metadata = {"nbgrader": {"schema_version": 3, "grade_id": grade_id, **flags}}
        return new_code_cell(source, metadata=metadata)

    hidden = (
        "assert x > 0\n### BEGIN HIDDEN TESTS\nassert x == 4711, 'is 4711'\n### END HIDDEN TESTS"
    )
    cells = [
        cell("### BEGIN SOLUTION\nx = 4711\n### END SOLUTION", "answer", solution=True),
        cell(hidden, "test_x", grade=True, locked=True, points=2),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    course.source("own").mkdir()
    source = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(source, course.source("own") / "sheet.ipynb")

    workbook("handout", "own")
    work = nbformat.read(course.release("own") / "sheet.ipynb", as_version=4)
    work.cells[0].source = "x = 5"
    collect({"ann.ipynb": nbformat.writes(work)}, lesson="own")
    for command in "grade", "feedback", "report":
        workbook(command, "own")
    text = parsed(feedback("ann", "own")).text
    assert "x = 5" in text and "0 of 2 points" in text and "Diagnosis" in text
    assert "4711" not in text
