"""Lesson 1: networks, slots and nonzeros."""

from itertools import pairwise
from typing import Any

import numpy as np

from course_lib import Architecture, Network, PiecewiseLinear, networks, relu, sup_distance
from course_lib.checking import Draw, Function, Lesson, Mistake, Value, Witness, Written, Wrong
from course_lib.exercises.reading import network
from course_lib.numbers import Floats


def _small_network(draw: Draw) -> dict[str, Any]:
    def entries(count: int) -> list[int]:
        return [draw.choice([-3, -2, -1, 1, 2, 3]) for _ in range(count)]

    first = {"x": entries(2), "W_1": [entries(2), entries(2)], "b_1": entries(2)}
    return first | {"W_2": [entries(2)], "b_2": entries(1)}


def _by_hand(x: Any, W_1: Any, b_1: Any, W_2: Any, b_2: Any, hidden: Any = relu) -> tuple[Any, int]:
    h_1 = hidden(np.dot(W_1, x) + b_1)
    return h_1, int((np.dot(W_2, h_1) + b_2)[0])


forward_by_hand = Value(
    id="forward_by_hand",
    title="Run a network by hand",
    points=1,
    answer="h_1, output",
    draw=_small_network,
    truth=_by_hand,
    hints=[
        "Row $i$ of $W_1$, dotted with $x$, plus entry $i$ of $b_1$, is what unit $i$ receives.",
        "Replace each negative entry of $W_1 x + b_1$ by 0. That is $h_1$.",
        "The output is $W_2 h_1 + b_2$, with no ReLU, so it may be negative.",
    ],
    mistakes=[
        Mistake(
            "no activation",
            "Your $h_1$ is $W_1 x + b_1$. A hidden layer applies ReLU to that.",
            lambda **given: _by_hand(**given, hidden=np.asarray),
        ),
        Mistake(
            "activation on the output",
            "You applied ReLU to the output as well. The last map has no activation.",
            lambda **given: (_by_hand(**given)[0], max(_by_hand(**given)[1], 0)),
        ),
        Mistake(
            "columns for rows",
            "You used the columns of $W_1$. Each inner list is a row: the weights of one unit.",
            lambda W_1, **given: _by_hand(W_1=np.transpose(W_1), **given),
        ),
    ],
)


def _forward_inputs(draw: Draw) -> tuple[list[Floats], list[Floats], Floats]:
    widths = draw.integers(1, 3, count=draw.integer(2, 5))
    weights = [draw.array(-2, 2, d_out, d_in) for d_in, d_out in pairwise(widths)]
    return weights, [draw.array(-2, 2, d) for d in widths[1:]], draw.array(-2, 2, widths[0])


def _forward_with(activated: slice, maps: slice = slice(None)) -> Any:
    """A forward pass that runs only `maps`, and applies ReLU after the `activated` ones."""

    def forward(weights: list[Floats], biases: list[Floats], x: Floats) -> Floats:
        numbers = range(len(weights))
        for l in numbers[maps]:
            x = weights[l] @ x + biases[l]
            x = relu(x) if l in numbers[activated] else x
        return x

    return forward


mend_forward = Function(
    id="mend_forward",
    title="Mend a forward pass",
    points=2,
    answer="forward",
    mend=True,
    truth=lambda weights, biases, x: Network(weights, biases)(x[None])[0],
    faulty=_forward_with(activated=slice(None)),
    examples=[([np.array([[2.0]])], [np.array([1.0])], np.array([-3.0]))],
    inputs=_forward_inputs,
    cases=24,
    forbidden=[Network, Architecture],
    hints=[
        "Can this function ever return a negative number? Can a network?",
        "The definition treats the last map differently from the others.",
        "Loop over `weights[:-1]` and `biases[:-1]`, and apply the last map after the loop.",
    ],
    mistakes=[
        Mistake(
            "no activation",
            "Now no layer has a ReLU, so the whole network is affine. Hidden layers keep theirs.",
            _forward_with(activated=slice(0)),
        ),
        Mistake(
            "last map dropped",
            "This returns the last hidden layer. The last affine map must still be applied.",
            _forward_with(activated=slice(None), maps=slice(-1)),
        ),
    ],
    takeaway="With a ReLU at the end, no network could have fitted a negative target.",
)


def _per_map(widths: list[int]) -> list[int]:
    return list(Architecture(widths).slots_per_map)


def _bias_per_input(widths: list[int]) -> list[int]:
    return [(d_out + 1) * d_in for d_in, d_out in pairwise(widths)]


_MISCOUNTS: list[tuple[str, str, Any]] = [
    (
        "bias per input",
        "You gave a bias to each input of a map. A bias belongs to a unit, so there is one for "
        "each output.",
        _bias_per_input,
    ),
    (
        "weights only",
        "You counted the weights alone. Every unit has a bias too.",
        lambda widths: [d_out * d_in for d_in, d_out in pairwise(widths)],
    ),
    (
        "no output map",
        "You stopped at the last hidden layer. The map to the output has slots too.",
        lambda widths: _per_map(widths)[:-1],
    ),
    (
        "no output bias",
        "The last map has no activation, but it does have its bias.",
        lambda widths: [*_per_map(widths)[:-1], widths[-2] * widths[-1]],
    ),
    (
        "one bias a map",
        "You counted one bias for each map. But $b_l$ is a vector, with an entry for each unit.",
        lambda widths: [d_out * d_in + 1 for d_in, d_out in pairwise(widths)],
    ),
]


def _tally(count: Any) -> Any:
    """From a way to count each map, the answer: each map's count, and the total."""
    return lambda widths: (count(widths), sum(count(widths)))


def _total(count: Any) -> Any:
    return lambda widths: sum(count(widths))


slots_by_hand = Value(
    id="slots_by_hand",
    title="Count the slots",
    points=1,
    answer="slots_per_map, slots",
    draw=lambda draw: {"widths": [*draw.integers(3, 9, count=3), draw.integer(2, 4)]},
    truth=_tally(_per_map),
    hints=[
        "Four widths make three affine maps. Take one pair of neighbouring widths at a time.",
        "A map from 7 numbers to 5 has a $5 \\times 7$ matrix and 5 biases.",
    ],
    mistakes=[Mistake(name, message, _tally(count)) for name, message, count in _MISCOUNTS],
)

count_slots = Function(
    id="count_slots",
    title="Count them for any widths",
    points=2,
    answer="count_slots",
    truth=_total(_per_map),
    examples=[([2, 3, 2, 1],), ([4, 1],), ([1, 5, 3],)],
    inputs=lambda draw: (draw.integers(1, 30, count=draw.integer(2, 7)),),
    forbidden=[networks],
    hints=[
        "Add up one term for each pair of neighbouring widths.",
        "`zip(widths[:-1], widths[1:])` gives the pairs `(d_in, d_out)`.",
        "Each of the `d_out` units has `d_in` weights and one bias.",
    ],
    mistakes=[Mistake(name, message, _total(count)) for name, message, count in _MISCOUNTS],
)


def _judge_exposure(widths: Any) -> str:
    architecture = Architecture(widths)
    d = list(architecture.widths)
    excess = sum(_bias_per_input(d)) - architecture.slots
    found = f"On {architecture} it gives {architecture.slots + excess}"
    if excess == 0:
        raise Wrong(f"{found}, which is correct.", "equal ends")
    if excess > 0:
        raise Wrong(f"{found}, and the truth is {architecture.slots}.", "too many")
    if architecture.hidden_layers < 2:
        raise Wrong("The formula does count too few here. Now do it with two hidden layers.")
    return f"{found}, and the truth is {architecture.slots}."


expose_formula = Witness(
    id="expose_formula",
    title="Expose a wrong formula",
    points=2,
    answer="exposing_widths",
    judge=_judge_exposure,
    hints=[
        "Both formulas agree on the weights. Write down just the biases that each one counts.",
        "One counts $d_0 + \\dots + d_{L-1}$ biases, and the other $d_1 + \\dots + d_L$. Subtract.",
    ],
    mistakes=[
        Mistake(
            "equal ends",
            "Its errors on the single maps cancel in the total. Which widths survive the "
            "cancelling?",
            [1, 5, 3, 1],
        ),
        Mistake(
            "too many",
            "So you have exposed it, but it counts too many. Make it count too few.",
            [2, 3, 2, 1],
        ),
    ],
    takeaway="The error is always $d_0 - d_L$, so no scalar-to-scalar test could have found it.",
)


def _uniform_formula(d: int, w: int, H: int) -> int:
    return w * (d + 1) + (H - 1) * w * (w + 1) + w + 1


formula_out_of_range = Value(
    id="formula_out_of_range",
    title="A formula outside its range",
    points=1,
    answer="formula_says, true_slots",
    draw=lambda draw: {"d": draw.integer(4, 12), "w": draw.integer(2, 6)},
    truth=lambda d, w: (_uniform_formula(d, w, 0), Architecture([d, 1]).slots),
    hints=[
        "For the first number, put $H = 0$ into the formula and keep the sign of $H - 1$.",
        "For the second, forget the formula. What are the widths when there is no hidden layer?",
    ],
    mistakes=[
        Mistake(
            "formula trusted",
            "You trusted the formula. It counts a map into a hidden layer and a map out of one, "
            "and this model has neither. Count its one map directly.",
            lambda d, w: (_uniform_formula(d, w, 0), _uniform_formula(d, w, 0)),
        ),
        Mistake(
            "middle term dropped",
            "At $H = 0$ the middle term does not vanish: its factor $H - 1$ is $-1$.",
            lambda d, w: (_uniform_formula(d, w, 1), d + 1),
        ),
        Mistake(
            "weights only",
            "An affine function has a bias as well as its weights.",
            lambda d, w: (_uniform_formula(d, w, 0), d),
        ),
    ],
    takeaway="The formula's answer depends on the width of a layer that is not there.",
)

_RAMP_INTERVAL = (-10, 10)


def _two_hinges(first: int, second: int, sign: int) -> Network:
    return Network([[[1], [1]], [[1, sign]]], [[-first, -second], [0]])


def _judge_ramp(ramp: Any, start: int, end: int) -> str:
    net = network(ramp, "ramp")
    ours, target = (
        PiecewiseLinear.from_network(one, _RAMP_INTERVAL)
        for one in (net, _two_hinges(start, end, -1))
    )
    worst = max(ours.knots + target.knots, key=lambda x: abs(ours(x) - target(x)))
    if abs(ours(worst) - target(worst)) > 1e-9:
        known = {
            "hinges added": _two_hinges(start, end, 1),
            "bias sign": _two_hinges(-start, -end, -1),
        }
        mistake = next((k for k in known if not sup_distance(net, known[k], _RAMP_INTERVAL)), None)
        raise Wrong(
            f"At $x = {float(worst):.4g}$ your network gives {float(ours(worst)):.4g}, "
            f"and the ramp is {float(target(worst)):.4g}.",
            mistake,
        )
    slots = net.architecture.slots
    if slots > 7:
        raise Wrong(f"That is the ramp, but it takes {slots} slots. Units cost slots even at 0.")
    cheaper = " It can be done in 6, with a deeper network." if slots == 7 else ""
    return f"You used {slots} slots, and {net.nonzeros} of them are nonzero.{cheaper}"


build_ramp = Witness(
    id="build_ramp",
    title="Build a ramp",
    points=2,
    answer="ramp",
    draw=lambda draw: {"start": draw.integer(1, 4), "end": draw.integer(5, 9)},
    judge=_judge_ramp,
    hints=[
        "Sketch $\\sigma(x - a)$. Where does it bend, and by how much does its slope change?",
        "The ramp bends twice: its slope goes up by 1 at `start`, and down by 1 at `end`.",
        "Take widths 1-2-1, with one unit for each bend. The output weights are the changes in "
        "slope, and a unit that bends at $a$ has the bias $-a$.",
    ],
    mistakes=[
        Mistake(
            "hinges added",
            "Your second unit makes the slope steeper. It should cancel the first one's slope.",
            lambda start, end: _two_hinges(start, end, 1),
        ),
        Mistake(
            "bias sign",
            "Your bends are on the wrong side of 0: $\\sigma(x + b)$ bends where $x + b = 0$.",
            lambda start, end: _two_hinges(-start, -end, -1),
        ),
    ],
)

_CLAIMS = {"a": True, "b": False, "c": False, "d": True, "e": False}

judge_claims = Value(
    id="judge_claims",
    title="What follows from a count?",
    points=1,
    answer="claims",
    truth=_CLAIMS,
    hints=[
        "To reject a claim you need one counterexample. Look for it in this lesson's networks.",
        "A count is worked out from the widths. Can the widths be recovered from the count?",
    ],
    mistakes=[
        Mistake(
            "equal counts, equal architectures",
            "Look again at (b). A count is one number, and many lists of widths can share it.",
            _CLAIMS | {"b": True},
        ),
        Mistake(
            "more slots, more functions",
            "Look again at (c). Can a long chain of single units go down and then up?",
            _CLAIMS | {"c": True},
        ),
        Mistake(
            "activation ignored",
            "Look again at (e). Can a network of smooth activations have a corner?",
            _CLAIMS | {"e": True},
        ),
    ],
)

_QUESTION_WIDTHS = [3, 4, 2, 1]

three_maps = Value(
    id="three_maps",
    title="From a description to a count",
    points=1,
    answer="each_map, in_all",
    truth=_tally(_per_map)(_QUESTION_WIDTHS),
    hints=[
        "Write down all the widths first, input and output included.",
        "The widths are 3-4-2-1, so there are three affine maps.",
    ],
    mistakes=[
        Mistake(name, message, _tally(count)(_QUESTION_WIDTHS))
        for name, message, count in _MISCOUNTS
    ],
)

no_hidden_layer = Value(
    id="no_hidden_layer",
    title="The smallest network",
    points=1,
    answer="weight_slots, bias_slots",
    truth=(1, 1),
    hints=["Write down its widths. How many affine maps are there?", "Write out $W_1 x + b_1$."],
    mistakes=[
        Mistake(
            "nothing to count",
            "Without a hidden layer there is still an affine map from the input to the output.",
            (0, 0),
        ),
        Mistake("weights only", "The map to the output has a bias, like every other.", (1, 0)),
        Mistake(
            "hidden unit kept",
            "That is the count for 1-1-1, which has one hidden layer. This network has none.",
            (2, 2),
        ),
    ],
)


def _sparse_network(draw: Draw) -> dict[str, Any]:
    def entries(count: int) -> list[int]:
        return [draw.choice([-2, -1, 0, 0, 1, 3]) for _ in range(count)]

    first = {"W_1": [entries(2) for _ in range(3)], "b_1": entries(3)}
    return first | {"W_2": [entries(3)], "b_2": entries(1), "x": draw.integers(1, 3, count=2)}


def _both_counts(W_1: Any, b_1: Any, W_2: Any, b_2: Any, x: Any) -> tuple[int, int]:
    net = Network([W_1, W_2], [b_1, b_2])
    return net.architecture.slots, net.nonzeros


def _with_counts(change: Any) -> Any:
    return lambda **given: change(*_both_counts(**given), **given)


places_and_values = Value(
    id="places_and_values",
    title="Count both ways",
    points=1,
    answer="places, values",
    draw=_sparse_network,
    truth=_both_counts,
    hints=[
        "For the slots you need only the shapes. For the nonzeros you need only the entries.",
        "Neither count depends on the input.",
    ],
    mistakes=[
        Mistake(
            "zero biases are not slots",
            "You left out the biases that are 0. A slot is a place, whatever it holds.",
            _with_counts(lambda P, S, b_1, b_2, **_: (P - (b_1 + b_2).count(0), S)),
        ),
        Mistake(
            "active units",
            "That is how many hidden units are on at $x$. Nonzeros are weights and biases, and "
            "have nothing to do with the input.",
            _with_counts(lambda P, S, W_1, b_1, x, **_: (P, int(sum(np.dot(W_1, x) + b_1 > 0)))),
        ),
        Mistake(
            "nonzero weights only",
            "You counted the nonzero weights. Nonzero biases count too.",
            _with_counts(lambda P, S, b_1, b_2, **_: (P, S - sum(map(bool, b_1 + b_2)))),
        ),
    ],
)

slots_versus_nonzeros = Written(
    id="slots_versus_nonzeros",
    title="Slots and nonzeros, in your own words",
    points=3,
    companion="places_and_values",
    hints=[
        "Which count can you work out before you have seen any weights?",
        "Set one weight of a network to 0. What happens to each count?",
    ],
)


def _equal_slots(pair: Any) -> int:
    if len(pair) != 2 or not all(np.ndim(widths) == 1 for widths in pair):
        raise Wrong("Each pair should hold two lists of widths, as in `([1, 7, 1], [1, 2, 3, 1])`.")
    if any(len(widths) < 2 or widths[0] != 1 or widths[-1] != 1 for widths in pair):
        raise Wrong(mistake="hidden widths only")
    one, other = map(Architecture, pair)
    if one.hidden_layers == other.hidden_layers:
        raise Wrong(
            f"Both {one} and {other} have {one.hidden_layers} hidden layer(s).", "same depth"
        )
    if one.slots != other.slots:
        equal_units = sum(one.widths) == sum(other.widths)
        raise Wrong(
            f"{one} has {one.slots} slots, and {other} has {other.slots}.",
            "equal units" if equal_units else None,
        )
    return one.slots


def _judge_pairs(first_pair: Any, second_pair: Any) -> str:
    first, second = _equal_slots(first_pair), _equal_slots(second_pair)
    if first == second:
        raise Wrong(f"Both pairs are valid, with {first} slots. Find one with another count.")
    return f"Your pairs share {first} and {second} slots."


_WORKED_PAIR = ([1, 4, 1], [1, 2, 2, 1])

equal_slots = Witness(
    id="equal_slots",
    title="Same count, different depth",
    points=2,
    answer="first_pair, second_pair",
    judge=_judge_pairs,
    hints=[
        "How many slots has 1-$w$-1, as a formula in $w$? Which counts can it reach?",
        "Now count a few narrow, deep architectures, until you meet a count on that list.",
        "1-$w$-1 has $3w + 1$ slots. A chain of single units has 2 for each affine map.",
    ],
    mistakes=[
        Mistake(
            "equal units",
            "They have equally many units, but slots also count the connections between units.",
            (_WORKED_PAIR, ([1, 2, 1], [1, 1, 1, 1])),
        ),
        Mistake(
            "same depth",
            "The two architectures of a pair must differ in that.",
            (_WORKED_PAIR, ([1, 2, 3, 1], [1, 3, 2, 1])),
        ),
        Mistake(
            "hidden widths only",
            "List all the widths. From scalar to scalar, each list starts and ends with 1.",
            (([4], [2, 2]), _WORKED_PAIR),
        ),
    ],
)

lesson = Lesson(
    "01_counting_slots",
    "Counting slots",
    75,
    [
        forward_by_hand,
        mend_forward,
        slots_by_hand,
        count_slots,
        expose_formula,
        formula_out_of_range,
        build_ramp,
        judge_claims,
        three_maps,
        no_hidden_layer,
        places_and_values,
        slots_versus_nonzeros,
        equal_slots,
    ],
)
