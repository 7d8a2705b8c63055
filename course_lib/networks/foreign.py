"""Read the arrays of a dense ReLU network that was trained with another library."""

import math
import re
import zlib
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from course_lib.networks.network import Network
from course_lib.numbers import Floats, finite_array

MOST_NUMBERS = 50_000_000
_BYTES_A_NUMBER, _BYTES_FOR_HEADERS = 8, 2**20
_LIBRARIES = {
    "pytorch": "PyTorch",
    "torch": "PyTorch",
    "keras": "Keras",
    "tensorflow": "Keras",
    "scikitlearn": "scikit-learn",
    "sklearn": "scikit-learn",
}
_RECIPES = {
    "PyTorch": 'np.savez("mine.npz", **model.cpu().state_dict())',
    "Keras": 'np.savez("mine.npz", *model.get_weights())',
    "scikit-learn": 'np.savez("mine.npz", *model.coefs_, *model.intercepts_)',
}
_DENSE_NDIM = {"weight": 2, "bias": 1}  # PyTorch's names for the two parts of a layer
_NOT_COVERED = "The theorem does not cover convolution, normalisation or learnt activations"


class TooLarge(ValueError):
    def __init__(self) -> None:
        super().__init__(f"read_network takes at most {MOST_NUMBERS:,} weights and biases")


def read_network(arrays: Any, library: str) -> Network:
    """The network with these arrays: a list, a dictionary, (name, array) pairs or an .npz file.

    The library must be named, since a square matrix does not show whether it is transposed.
    """
    name = _LIBRARIES.get("".join(filter(str.isalpha, str(library).casefold())))
    if name is None:
        raise ValueError(f"library must be one of {', '.join(_RECIPES)}, not {library!r}")
    try:
        labelled = _labelled(arrays)
        _require_few(labelled.values())  # before any is copied
        parts = {label: _array(part, label) for label, part in labelled.items()}
        _require_few(parts.values())  # nested lists had no shape until now
        if any(label.endswith((".weight", ".bias")) for label in parts):
            parts = _in_layer_order(parts)
        return Network(*_paired(parts, name))
    except TooLarge:
        raise
    except ValueError as error:
        raise ValueError(
            f"this cannot be read as a {name} network: {str(error).rstrip('.')}\n"
            f"Where the model is loaded, {_RECIPES[name]} saves its arrays"
        ) from None


def _require_few(parts: Iterable[Any]) -> None:
    if sum(math.prod(getattr(part, "shape", ())) for part in parts) > MOST_NUMBERS:
        raise TooLarge


def _labelled(arrays: Any) -> dict[str, Any]:
    if isinstance(arrays, str | PathLike):
        return _from_file(Path(arrays).expanduser())
    if not isinstance(arrays, Iterable) or callable(arrays):
        raise ValueError(f"expected its arrays, not a {type(arrays).__name__}")
    labelled = {}
    for i, entry in enumerate(arrays.items() if isinstance(arrays, Mapping) else arrays, start=1):
        named = isinstance(arrays, Mapping) or _is_named(entry)
        label, part = entry if named else (f"array {i}", entry)
        labelled[str(label)] = part
    return labelled


def _is_named(entry: Any) -> bool:
    return isinstance(entry, tuple) and len(entry) == 2 and isinstance(entry[0], str)


def _from_file(path: Path) -> dict[str, Any]:
    try:
        with ZipFile(path) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
        if unpacked > _BYTES_A_NUMBER * MOST_NUMBERS + _BYTES_FOR_HEADERS:
            raise TooLarge
        with path.open("rb") as file:
            arrays = dict(np.lib.npyio.NpzFile(file))
    except (BadZipFile, zlib.error):
        arrays = {}
    except TooLarge:
        raise
    except ValueError:  # a pickle, which could run code if it were loaded
        raise ValueError(f"{path.name} holds Python objects. Was a * left out?") from None
    if not arrays or not all(isinstance(part, np.ndarray) for part in arrays.values()):
        raise ValueError(f"{path.name} is not a complete .npz file of arrays")
    return arrays


def _array(part: Any, label: str) -> Floats:
    # A tensor's tolist() works on any device, in any precision, and while it has a gradient.
    array = finite_array(part.tolist() if hasattr(part, "detach") else part, label)
    if array.ndim not in (1, 2):
        raise ValueError(
            f"{label} has shape {array.shape}, but a dense layer has just a matrix and a vector. "
            f"{_NOT_COVERED}"
        )
    return array


def _in_layer_order(parts: dict[str, Floats]) -> dict[str, Floats]:
    """Go by PyTorch's names, since some formats sort them: 0.bias, 0.weight, 10.bias, ..."""
    layers: dict[str, list[str]] = {}
    for label, part in parts.items():
        layer, _, role = label.rpartition(".")
        if f"{layer}.weight_mask" in parts:
            raise ValueError(f"layer {layer} still has a pruning mask. Call prune.remove on it")
        if part.ndim != _DENSE_NDIM.get(role) or f"{layer}.weight" not in parts:
            raise ValueError(f"{label} is not part of a plain dense layer. {_NOT_COVERED}")
        layers[layer] = [f"{layer}.{role}" for role in _DENSE_NDIM]
    order = list(layers)
    if len({re.sub(r"\d+", "", layer) for layer in order}) == 1:
        order.sort(key=lambda layer: [int(digits) for digits in re.findall(r"\d+", layer)])
    return {label: parts[label] for layer in order for label in layers[layer] if label in parts}


def _paired(parts: dict[str, Floats], name: str) -> tuple[list[Floats], list[Floats]]:
    if name == "scikit-learn":
        weights, biases = ([one for one in parts.values() if one.ndim == ndim] for ndim in (2, 1))
        return [W.T for W in weights], biases
    weights, biases, after_matrix = [], [], False
    for label, part in parts.items():
        if part.ndim == 2:
            weights.append(part if name == "PyTorch" else part.T)
            biases.append(np.zeros(len(weights[-1])))  # stays if the layer was built with no bias
        elif after_matrix:
            biases[-1] = part
        else:
            raise ValueError(
                f"{label} is a vector that follows no matrix. Either the order is wrong, or its "
                f"layer is not dense. {_NOT_COVERED}"
            )
        after_matrix = part.ndim == 2
    return weights, biases
