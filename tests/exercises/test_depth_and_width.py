"""Lesson 5's judges, on answers that lie near the border between right and wrong."""

from fractions import Fraction

import numpy as np
import pytest

from course_lib import Network
from course_lib.checking import Outcome
from course_lib.exercises.depth_and_width import lesson
from course_lib.theory.approximation import square_error
from tests.lessons.cells import fresh_namespace, run, solution_cells
from tests.lessons.other_answers.depth_and_width import ANSWERS
from tests.theory.test_depth import sampled_error, sawtooth, shallow, yarotsky


def lowered(m):
    return yarotsky(m, Fraction(1, 8 * 4**m))


def with_idle_layer(net):
    return Network([*net.weights, [[1]]], [*net.biases, [0]])


def moved(net, amount):
    return Network(net.weights, [*net.biases[:-1], net.biases[-1] + amount])


@pytest.mark.parametrize(
    ("source", "slots", "one_in"),
    [
        (solution_cells(lesson.id)["beat_shallow"].source, 17, 288),
        (ANSWERS["beat_shallow"], 24, 512),
    ],
    ids=["one fold", "trimmed"],
)
def test_depth_wins_well_before_46_slots(source, slots, one_in):
    namespace = fresh_namespace(lesson.id)
    run(source, namespace)
    winner = namespace["winner"]
    assert winner.architecture.slots == slots
    assert float(square_error(winner)) == pytest.approx(1 / one_in)
    assert sampled_error(winner, 4800) == pytest.approx(1 / one_in)
    assert square_error(winner) < square_error(shallow((slots - 1) // 3))


@pytest.mark.parametrize(
    ("net", "outcome", "words"),
    [
        (lowered(4), Outcome.RIGHT, "1/2048. The best shallow network within them is 1-15-1"),
        (yarotsky(5, 0), Outcome.RIGHT, "1/4096"),
        (lowered(3), Outcome.WRONG, "1/1058"),
        (with_idle_layer(shallow(5)), Outcome.WRONG, "1/242"),
        (shallow(9), Outcome.WRONG, "at least two"),
        (moved(lowered(4), 1e300), Outcome.WRONG, "over a million"),
        (sawtooth(14), Outcome.WRONG, "over 10,000 knots"),
        (lowered(30), Outcome.WRONG, "at most 150"),
        (Network([[[1, 1]], [[1]], [[1]]], [[0]] * 3), Outcome.WRONG, "one input"),
        (Network(lowered(4).weights, lowered(4).biases, np.square), Outcome.WRONG, "ReLU"),
    ],
    ids=str,
)
def test_a_winner_must_be_deep_and_strictly_better(net, outcome, words):
    verdict = lesson["beat_shallow"].verdict(net)
    assert verdict.outcome is outcome
    assert words in verdict.explanation


@pytest.mark.parametrize(
    ("exercise_id", "answer", "words"),
    [
        ("best_shallow", lambda W: shallow(W + 1), "should be 1-2-1"),
        ("best_shallow", lambda W: with_idle_layer(shallow(W)), "should be 1-2-1"),
        ("best_shallow", lambda W: moved(shallow(W), 1e-7), "wrong height"),
        ("build_sawtooth", lambda k: moved(sawtooth(k), 0.5), "and $T^{1}$ is 0."),
        ("build_sawtooth", lambda k: sawtooth(1), "$T^{2}$"),
        ("build_yarotsky", lambda m: lowered(m + 1), "over 10 slots"),
        ("build_yarotsky", lambda m: shallow(4 * m - 1), "the goal is"),
    ],
)
def test_near_misses_are_refused_for_their_own_reason(exercise_id, answer, words):
    verdict = lesson[exercise_id].verdict(answer)
    assert verdict.outcome is Outcome.WRONG
    assert words in verdict.explanation
    assert verdict.mistake in (None, "wrong height")
