"""For judges: read a learner's construction, or say plainly why it cannot be read."""

from typing import Any

from course_lib import Network, relu
from course_lib.checking import Wrong
from course_lib.checking.compare import kind


def network(answer: Any, name: str) -> Network:
    """The ReLU network that the learner put in the variable `name`."""
    if not isinstance(answer, Network):
        raise Wrong(
            f"`{name}` should be a `Network(weights=..., biases=...)`, but is {kind(answer)}."
        )
    if answer.architecture.activation is not relu:
        raise Wrong(f"`{name}` should use ReLU, the activation that a `Network` has by default.")
    return answer
