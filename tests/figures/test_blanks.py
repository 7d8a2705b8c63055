"""The calls that the lessons invite, made before the exercise is answered."""

import pytest

from course_lib.figures import depth_and_width, true_covering_numbers
from course_lib.figures.blanks import Unanswered
from course_lib.theory.approximation import square_error
from tests.lessons.cells import fresh_namespace, learner_cells, role, run
from workbook.lessons_on_disk import find_lesson, lesson_text


@pytest.mark.parametrize(
    ("number", "call"),
    [
        ("1", "figures.graph(ramp, (-10, 10))"),
        ("5", "figures.graph(shallow_square(3))"),
        ("5", "figures.race(winner)"),
        ("7", "figures.affine_cover(my_centres, eps=0.4)"),
        ("7", "figures.affine_packing(my_packing, eps=0.5)"),
    ],
)
def test_a_figure_of_the_starter_code_says_so_in_one_line(number, call):
    lesson_id = find_lesson(number)
    assert f"`{call}`" in lesson_text(lesson_id).read_text(encoding="utf-8")
    namespace = fresh_namespace(lesson_id)
    for cell in learner_cells(lesson_id).values():
        if role(cell) == "answer":
            run(cell.source, namespace)
    with pytest.raises(Unanswered, match="nothing to draw yet") as raised:
        run(call, namespace)
    assert raised.value._render_traceback_() == [str(raised.value)]


@pytest.mark.parametrize("centres", [[(0, 0), ...], [(0, ...)], {(0, 0), ...}])
def test_a_blank_inside_a_list_is_noticed(centres):
    with pytest.raises(Unanswered):
        true_covering_numbers.affine_cover(centres, eps=0.4)


@pytest.mark.parametrize("use", [depth_and_width.graph, depth_and_width.race])
def test_a_function_that_returns_no_network_is_named(use):
    with pytest.raises(TypeError, match=r"expected a Network.*not NoneType"):
        use(None)


def test_the_error_of_a_blank_names_it():
    with pytest.raises(TypeError, match="still to be filled in"):
        square_error(...)
