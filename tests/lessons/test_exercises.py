"""Every autograded exercise, driven through its real cells."""

from importlib import import_module

from course_lib.checking import Function, Outcome
from course_lib.checking.functions import Programmed
from tests.lessons.cells import learner_cells, solution_cells, submit
from tests.lessons.each import each_exercise
from workbook.authoring.fill import mistaken_answers

KEYS = [str(48200 + 7 * n) for n in range(200)]


@each_exercise()
def test_each_kind_of_answer_gets_its_verdict(lesson_id, exercise):
    def verdict(source):
        return submit(lesson_id, exercise.id, source)

    other = import_module(f"tests.lessons.other_answers.{lesson_id[3:]}").ANSWERS[exercise.id]
    for right in solution_cells(lesson_id)[exercise.id].source, other:
        assert (found := verdict(right)).outcome is Outcome.RIGHT, found
    assert verdict(learner_cells(lesson_id)[exercise.id].source).outcome is Outcome.NOT_ATTEMPTED
    assert verdict("").outcome is Outcome.NOT_ATTEMPTED

    assert len({mistake.message for mistake in exercise.mistakes}) == len(exercise.mistakes) >= 2
    for name, source in mistaken_answers(lesson_id)[exercise.id].items():
        found = verdict(source)
        assert (found.outcome, found.mistake) == (Outcome.WRONG, name), found
        assert exercise.mistake(name).message in found.explanation


@each_exercise()
def test_nonsense_is_explained_and_never_right(lesson_id, exercise):
    nonsense = ["None", "float('nan')", "'seven'", "[]", "[[None, 'x'], 2]", "object()", "{}"]
    is_function = isinstance(exercise, Programmed)
    for value in nonsense + ["1 / 0"] * is_function:
        value = f"lambda *args: {value}" if is_function else value
        found = submit(lesson_id, exercise.id, " = ".join([*exercise.names, value]))
        assert found.outcome is Outcome.WRONG, value
        assert found.explanation


@each_exercise(lambda exercise: isinstance(exercise, Programmed))
def test_hidden_tests_use_other_inputs(lesson_id, exercise):
    check = solution_cells(lesson_id)[f"{exercise.id}-check"].source
    hidden = exercise.hidden_inputs(check.split('hidden_seed="')[1].split('"')[0])
    assert len(hidden) >= 4
    by_rote = f"""
{solution_cells(lesson_id)[exercise.id].source}
from course_lib.checking.exercise import shown
import copy
memory = {{
    shown(args): {exercise.answer}(*copy.deepcopy(args))
    for args in lesson["{exercise.id}"].visible_inputs
}}
{exercise.answer} = lambda *args: memory[shown(args)]
"""
    found = submit(lesson_id, exercise.id, by_rote)
    assert found.outcome is Outcome.WRONG
    assert "passes the visible check" in found.explanation
    assert not found.evidence


@each_exercise(lambda exercise: isinstance(exercise, Function))
def test_the_checks_own_function_is_no_answer(lesson_id, exercise):
    source = f'{exercise.answer} = lambda *args: lesson["{exercise.id}"].truth(*args)'
    assert "write yourself" in submit(lesson_id, exercise.id, source).explanation


@each_exercise(lambda exercise: getattr(exercise, "draw", None))
def test_every_key_gets_fair_numbers(lesson_id, exercise):
    model = solution_cells(lesson_id)[exercise.id].source
    for key in KEYS:
        assert submit(lesson_id, exercise.id, model, key).outcome is Outcome.RIGHT, key
        for mistake in exercise.mistakes:
            found = exercise.verdict(exercise.mistaken_answer(mistake.name, key), key)
            assert found.mistake == mistake.name, (key, found)
    assert len({repr(exercise.numbers(key)) for key in KEYS}) >= 15
