"""The inputs of the calls: those that the user gives, and invented ones."""

import json
import zipfile
from typing import Any

import numpy as np
import tensorflow as tf

from .plan import CheckError, Values


def read_fixed(text: str, shape: list[int], tensor: Any) -> Any:
    """The value that `--input-value` gives the tensor."""
    if tensor.dtype == tf.string:
        value = json.loads(text) if text.startswith("[") and tensor.shape.rank != 0 else text
    else:
        words = np.array(json.loads(text) if text.startswith("[") else text.split(","), str)
        value = np.char.lower(np.char.strip(words if "," in text or "[" in text else words[0]))
        if tensor.dtype == tf.bool:
            value = np.isin(value, ["true", "1"])
        else:
            value = value.astype(float if tensor.dtype.is_floating else tensor.dtype.as_numpy_dtype)
    return np.broadcast_to(value, shape)


def read_sample(path: str, inputs: dict[str, set[str]]) -> Values:
    """Takes the names that each key may have in the file."""
    try:
        arrays = dict(np.load(path).items())
    except (OSError, ValueError, EOFError, AttributeError, zipfile.BadZipFile) as error:
        raise CheckError(f"{path} is not an .npz file of plain arrays: {error}") from None
    if list(arrays) == ["arr_0"] and len(inputs) == 1:
        return dict.fromkeys(inputs, arrays["arr_0"])
    values = {key: arrays[name] for key in inputs for name in sorted(inputs[key] & arrays.keys())}
    if inputs and not values:
        raise CheckError(f"{path} has {', '.join(arrays)}, but the inputs are {', '.join(inputs)}")
    return values


def find_words(graph: Any) -> list[bytes]:
    """Strings that the model's tables are likely to know, and one that they are not."""
    words: list[bytes] = []
    for nodes in [graph.node, *(function.node_def for function in graph.library.function)]:
        for node in nodes:
            words += node.attr["value"].tensor.string_val[:20] if node.op == "Const" else []
    return [*words, b"unheard"]


def make_inputs(
    tensors: dict[str, tf.TensorSpec], words: list[bytes], size: int, bound: int, seed: int
) -> dict[str, Any]:
    random = np.random.default_rng(seed)
    values: dict[str, Any] = {}
    for key, tensor in tensors.items():
        known = [None] if tensor.shape.rank is None else tensor.shape.as_list()
        shape = [min(size, 3) if dim is None else dim for dim in known[:1]]
        shape += [size if dim is None else dim for dim in known[1:]]
        if tensor.dtype == tf.string:
            # An empty string is also a valid tf.Example.
            choices = np.array(words if bound > 1 else [b""], object)
            values[key] = choices[random.integers(len(choices), size=shape)]
        elif tensor.dtype.is_floating or tensor.dtype.is_complex:
            values[key] = random.normal(size=shape).astype(tensor.dtype.as_numpy_dtype)
        else:
            values[key] = random.integers(bound, size=shape).astype(tensor.dtype.as_numpy_dtype)
    return values


def fit_sparse_inputs(values: dict[str, Any], extent: list[int]) -> None:
    """Makes the three parts of each sparse input agree, with one value in each row."""
    for key in [key.removesuffix("/indices") for key in values if key.endswith("/indices")]:
        if f"{key}/dense_shape" in values and f"{key}/values" in values:
            rows = len(values[f"{key}/values"])
            rank = values[f"{key}/indices"].shape[1] if values[f"{key}/indices"].ndim == 2 else 2
            shape = [rows, *extent * (rank - 1)]
            values[f"{key}/indices"] = np.arange(rows)[:, None] % np.array(shape)
            values[f"{key}/dense_shape"] = np.array(shape)
