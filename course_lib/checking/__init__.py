"""What an exercise is, and how an answer gets its verdict. Knows no mathematics."""

from course_lib.checking.draw import Draw
from course_lib.checking.exercise import Autograded, Exercise, Mistake, Written
from course_lib.checking.functions import Builder, Function
from course_lib.checking.lesson import Lesson
from course_lib.checking.values import Choice, Value, Witness
from course_lib.checking.verdict import CheckFailed, Outcome, Verdict, Wrong

__all__ = [
    "Autograded",
    "Builder",
    "CheckFailed",
    "Choice",
    "Draw",
    "Exercise",
    "Function",
    "Lesson",
    "Mistake",
    "Outcome",
    "Value",
    "Verdict",
    "Witness",
    "Written",
    "Wrong",
]
