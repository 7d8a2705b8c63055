import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy

from course_lib.checking.compare import difference, plain


def why(answer, expected, tolerance=0):
    return difference(plain(answer), plain(expected), "it", tolerance)


@pytest.mark.parametrize(
    ("expected", "answers"),
    [
        (
            Fraction(1, 20),
            [0.3 / 6, Fraction(1, 20), np.float32(0.05), sympy.S(1) / 20, Decimal("0.05"), [0.05]],
        ),
        (21**7, [21.0**7, np.int64(21) ** 7, sympy.S(21) ** 7, np.array(21**7), Fraction(21**7)]),
        (2 * sympy.sqrt(2), [8**0.5, sympy.sqrt(8), np.sqrt(8)]),
        (sympy.S(9), [9.000000000000002, (1 + sympy.sqrt(2)) * (sympy.sqrt(2) - 1) * 9]),
        ([1, 2], [(1, 2), np.array([1.0, 2.0]), range(1, 3), iter([1, 2]), sympy.Matrix([1, 2])]),
        ([0, 4], [np.array([[0, 4]]), np.array([[0], [4]])]),
        ([0.1, 0.7], [np.array([0.1, 0.7], dtype=np.float32)]),
        ({"a", "c"}, [["C", "a"], {"a", "c"}, ("a", "(c)")]),
        (True, [True, np.True_, sympy.true, 1]),
    ],
)
def test_a_right_answer_passes_in_any_ordinary_form(expected, answers):
    assert [why(answer, expected) for answer in answers] == [None] * len(answers)


@pytest.mark.parametrize(
    ("answer", "expected", "explanation"),
    [
        (21**7 + 1, 21**7, "not right"),
        (float(3**40), 3**40, "use ints"),
        (20.000000000000004, 20, "whole number"),
        (True, 1, "real number"),
        ("29", 29, "Leave out the quotes"),
        (1j, 1.0, "real number"),
        (sympy.Symbol("x"), 1.0, "real number"),
        (math.nan, 1.0, "NaN"),
        (None, 1.0, "no answer"),
        (0.333, Fraction(1, 3), "close, but not exact"),
        (3, [1, 2], "should be a list"),
        ({1, 2}, [1, 2], "should be a list"),
        ([1], [1, 2], "too few"),
        ([1, 3], [1, 2], "index 1"),
        (np.zeros((3, 2)), np.zeros((2, 3)), "shape (3, 2), but should have shape (2, 3)"),
        (["a"], {"a", "c"}, "missing"),
        ([[1, 2], [3, 5]], [[1, 2], [3, 4]], "index 1, 1 of it"),
        ([], {1, 3}, "empty"),
        ("1,3", {1, 3}, "one by one"),
        (["a", "b", "c"], {"a", "c"}, "does not belong"),
        ("False", False, "without quotes"),
        ({"a": 1}, {"a": 1, "b": 2}, "keys"),
    ],
)
def test_a_wrong_answer_is_explained(answer, expected, explanation):
    assert explanation in why(answer, expected)


def test_rounding_passes_only_where_a_precision_is_stated():
    assert why(2.83, sympy.sqrt(8), tolerance=0.01) is None
    assert why(2.8, sympy.sqrt(8), tolerance=0.01)
    assert why(2.83, sympy.sqrt(8))
