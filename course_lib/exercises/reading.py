"""For judges: read a learner's construction, or say plainly why it cannot be read."""

from typing import Any

from course_lib import Architecture, Network, PiecewiseLinear, relu
from course_lib.checking import Wrong
from course_lib.checking.compare import kind, plain
from course_lib.numbers import ROUNDING


def network(answer: Any, name: str) -> Network:
    """The ReLU network that the learner put in the variable `name`."""
    if not isinstance(answer, Network):
        raise Wrong(
            f"`{name}` should be a `Network(weights=..., biases=...)`, but is {kind(answer)}."
        )
    if answer.architecture.activation is not relu:
        raise Wrong(f"`{name}` should use ReLU, the activation that a `Network` has by default.")
    return answer


def scalar_network(answer: Any, name: str, most_slots: int, allowed: int | None = None) -> Network:
    """A network with one input and one output, small enough to trace exactly.

    Where the exercise has a tighter budget, which its judge comes to later, name it as `allowed`.
    """
    net = network(answer, name)
    shape = net.architecture
    if shape.widths[0] != 1 or shape.widths[-1] != 1:
        raise Wrong(
            f"`{name}` is {shape}, but should have one input and one output. "
            "Each inner list of a matrix holds the weights of one unit."
        )
    if shape.slots > most_slots:
        limit = allowed or most_slots
        raise Wrong(f"`{name}` has {shape.slots:,} slots, and at most {limit} are allowed.")
    return net


def widths_of(answer: Any) -> Any:
    """Where a list of widths is asked for, an `Architecture` will do as well."""
    return answer.widths if isinstance(answer, Architecture) else answer


def as_list(answer: Any) -> Any:
    """Where the order does not matter, a set will do as well as any sequence."""
    return plain(list(answer) if isinstance(answer, set | frozenset) else answer)


def require_match(
    graph: PiecewiseLinear, target: PiecewiseLinear, called: str, mistake: str | None = None
) -> None:
    """Report the input at which a network's graph is furthest from the target, if they differ."""
    worst = max(graph.knots + target.knots, key=lambda x: abs(graph(x) - target(x)))
    if abs(graph(worst) - target(worst)) > ROUNDING:
        # Twelve digits, so that a near miss does not print as two equal numbers.
        raise Wrong(
            f"At $x = {float(worst):.6g}$ your network gives {float(graph(worst)):.12g}, "
            f"and {called} is {float(target(worst)):.12g}.",
            mistake,
        )
