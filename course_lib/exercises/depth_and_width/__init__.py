"""Lesson 5: pieces, the best shallow network for x², the sawtooth and Yarotsky's network."""

from course_lib.checking import Lesson
from course_lib.exercises.depth_and_width import bounds, constructions, knots

lesson = Lesson(
    "05_depth_and_width",
    "Depth and width",
    90,
    [
        knots.bends_by_hand,
        knots.mend_distance,
        bounds.another_parabola,
        constructions.best_shallow,
        constructions.build_sawtooth,
        bounds.too_few_pieces,
        constructions.build_yarotsky,
        constructions.beat_shallow,
        bounds.price_of_accuracy,
        bounds.bracket_the_best,
        bounds.what_training_shows,
    ],
)
