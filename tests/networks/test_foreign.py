import numpy as np
import pytest

from course_lib.networks.foreign import read_network

# Square matrices, whose shapes do not show a missing transpose. One column a unit.
_rng = np.random.default_rng(0)
W1, b1, W2, b2, W3, b3, X = (
    _rng.normal(size=size).astype("float32") for size in [(3, 3), 3, (3, 3), 3, (3, 1), 1, (20, 3)]
)
EXPECTED = np.maximum(np.maximum(X @ W1 + b1, 0) @ W2 + b2, 0) @ W3 + b3
LAYOUTS = {
    "PyTorch": [W1.T, b1, W2.T, b2, W3.T, b3],
    "keras": [W1, b1, W2, b2, W3, b3],
    " Scikit Learn": [W1, W2, W3, b1, b2, b3],
}


@pytest.mark.parametrize("library", LAYOUTS)
def test_a_list_a_dictionary_and_a_file_give_the_same_function(library, tmp_path):
    arrays, file = LAYOUTS[library], tmp_path / "mine.npz"
    np.savez(file, *arrays)
    named = {f"{9 - i}.part": part for i, part in enumerate(arrays)}
    for given in arrays, named, file, str(file):
        assert read_network(given, library)(X) == pytest.approx(EXPECTED, abs=1e-5)


def test_a_layer_without_biases_gets_zeros():
    net = read_network([W1, W3, b3], "Keras")
    assert net(X) == pytest.approx(np.maximum(X @ W1, 0) @ W3 + b3, abs=1e-5)


@pytest.mark.parametrize(
    ("arrays", "library", "cause"),
    [
        (LAYOUTS["keras"], "jax", "must be one of PyTorch"),
        (LAYOUTS["keras"], "PyTorch", "read as PyTorch's.*transposed"),
        (LAYOUTS["PyTorch"], "Keras", "read as Keras's.*transposed"),
        ([W1, W2, W3], "sklearn", "intercepts_.*biases has 0"),
        ([W1, b1, b1, b1, W3, b3], "Keras", "normalisation"),
        ([np.ones((3, 3, 1, 8)), np.ones(8)], "Keras", "convolution"),
        ([W1 * np.nan, b1], "Keras", "NaN"),
        (object(), "PyTorch", "state_dict"),
        (__file__, "PyTorch", "np.savez"),
    ],
)
def test_bad_input_names_its_cause(arrays, library, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        read_network(arrays, library)
