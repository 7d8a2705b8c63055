"""Read the arrays of a dense ReLU network that was trained with another library."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from course_lib.networks.network import Network
from course_lib.numbers import Floats, finite_array

_LIBRARIES = {
    "pytorch": "PyTorch",
    "torch": "PyTorch",
    "keras": "Keras",
    "tensorflow": "Keras",
    "scikitlearn": "scikit-learn",
    "sklearn": "scikit-learn",
}
_RECIPES = {
    "PyTorch": "model.state_dict()",
    "Keras": "model.get_weights()",
    "scikit-learn": "model.coefs_ + model.intercepts_",
}


def read_network(arrays: Any, library: str) -> Network:
    """The network with these arrays, given as a list, a dictionary or the name of an .npz file.

    The library must be named, since a square matrix does not show whether it is transposed.
    """
    name = _LIBRARIES.get("".join(filter(str.isalpha, str(library).casefold())))
    if name is None:
        raise ValueError(f"library must be one of {', '.join(_RECIPES)}, not {library!r}")
    parts = _listed(arrays, _RECIPES[name])
    try:
        return Network(*_paired(parts, name))
    except ValueError as error:
        raise ValueError(
            f"read as {name}'s {_RECIPES[name]}, these arrays make no network: {error}"
        ) from None


def _paired(parts: list[Floats], name: str) -> tuple[list[Floats], list[Floats]]:
    if name == "scikit-learn":
        weights, biases = ([part for part in parts if part.ndim == ndim] for ndim in (2, 1))
        return [W.T for W in weights], biases
    weights, biases = [], []
    for i, part in enumerate(parts):
        if part.ndim == 2:
            weights.append(part if name == "PyTorch" else part.T)
            biases.append(np.zeros(len(weights[-1])))  # stays if the layer was built with no bias
        elif i and parts[i - 1].ndim == 2:
            biases[-1] = part
        else:
            raise ValueError(
                f"array {i + 1} is a vector that follows no matrix. Either the order is wrong, or "
                "it belongs to a normalisation layer, which the theorem does not cover"
            )
    return weights, biases


def _listed(arrays: Any, recipe: str) -> list[Floats]:
    if isinstance(arrays, str | PathLike):
        with Path(arrays).open("rb") as file:
            try:
                arrays = dict(np.lib.npyio.NpzFile(file))
            except (BadZipFile, ValueError):
                arrays = None
        if not arrays or not all(isinstance(part, np.ndarray) for part in arrays.values()):
            raise ValueError(f"this is not a file of arrays. Save {recipe} with np.savez")
    if not isinstance(arrays, Iterable) or callable(arrays):
        raise TypeError(f"expected the arrays {recipe}, not a {type(arrays).__name__}")
    parts = []
    for i, part in enumerate(arrays.values() if isinstance(arrays, Mapping) else arrays, start=1):
        # A tensor's tolist() works on any device, in any precision, and while it has a gradient.
        array = finite_array(part.tolist() if hasattr(part, "detach") else part, f"array {i}")
        if array.ndim not in (1, 2):
            raise ValueError(
                f"array {i} has shape {array.shape}, but a dense layer has just a matrix and a "
                "vector. The theorem does not cover convolution or normalisation layers"
            )
        parts.append(array)
    return parts
