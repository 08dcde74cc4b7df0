"""Inputs for ops whose signature does not say enough. An op without a hint gets `dense`."""

import re
from dataclasses import dataclass, field

import numpy as np

# The operands that have the variable's shape. Other operands of the variable's type are scalars.
VARIABLE_SHAPED = {"delta", "grad", "value"}

# Ranges that keep roots real and divisions well conditioned. Other scalars are within (0.2, 0.8).
RANGES = {
    "accum": (1, 2),
    "accum_update": (1, 2),
    "gradient_squared_accumulator": (1, 2),
    "lr_power": (-0.8, -0.2),
    "mg": (-0.3, 0.3),
    "ms": (2, 3),
    "v": (1, 2),
    "vhat": (1, 2),
}


@dataclass
class Scenario:
    name: str
    shape: tuple = (5, 3)
    # A tuple is the shape of a random operand; anything else is the operand's value.
    operands: dict = field(default_factory=dict)
    attributes: dict = field(default_factory=dict)
    # How operands reach the op: "constant", or "unique" for the result of tf.Unique.
    sources: dict = field(default_factory=dict)
    # The kernel must raise, and so must the decomposition.
    raises: bool = False
    # Some kernels reject these inputs; there is then nothing to compare.
    may_be_rejected: bool = False
    stays: bool = False


def edge_values(op, **base):
    names = {arg.name for arg in op.input_arg}
    edges = [("l1", 0), ("l1", -0.5), ("l1", 4), ("l2", 0), ("lr", 0), ("lr_power", -0.5)]
    edges += [("lr_power", 0), ("global_step", 0), ("global_step", -2)]
    for name, value in edges:
        if name in names:
            operands = {**base.get("operands", {}), name: value}
            yield Scenario(
                f"{name} = {value}", **{**base, "operands": operands}, may_be_rejected=True
            )


def dense(op, dtype):
    yield Scenario("matrix")
    yield Scenario("scalar", ())
    yield Scenario("empty", (0, 3))
    yield from edge_values(op)


def sparse(op, dtype):
    def rows(indices, inner=(3,), source="constant"):
        operands = {"indices": indices, "grad": (len(indices), *inner)}
        return {"shape": (5, *inner), "operands": operands, "sources": {"indices": source}}

    yield Scenario("constant indices", **rows([3, 0, 2]))
    yield Scenario("indices from Unique", **rows([4, 1], source="unique"))
    yield Scenario("vector", **rows([3, 0, 2], inner=()))
    yield Scenario("three axes", **rows([1, 2], inner=(2, 2)))
    yield Scenario("no indices", **rows([]))
    yield Scenario("repeated indices", **rows([1, 3, 1]), stays=True)
    yield Scenario("unknown indices", **rows([1, 3], source=None), stays=True)
    yield from edge_values(op, **rows([3, 0, 2]))
    # The kernels have a separate path for rows of one element.
    yield from edge_values(op, **rows([3, 0, 2], inner=()))


def scatter(op, dtype):
    for name, shape, indices, updates in [
        ("repeated indices", (5, 3), [3, 0, 3, 3], (4, 3)),
        ("scalar update", (5, 3), [1, 4, 1], ()),
        ("scalar index", (5, 3), 2, (3,)),
        ("scalar index and update", (5,), 2, ()),
        ("matrix indices", (5, 2, 2), [[0, 1], [4, 1]], (2, 2, 2, 2)),
        ("matrix indices, scalar update", (5, 3), [[0, 1], [4, 1]], ()),
        ("no indices", (5, 3), [], (0, 3)),
        ("no indices, scalar update", (5, 3), [], ()),
    ]:
        yield Scenario(name, shape, {"indices": indices, "updates": updates})
    if op.name.endswith("Div") and dtype.is_integer:
        large = {"resource": [dtype.max, dtype.min], "indices": [0, 0, 1, 1]}
        half = dtype.max // 2 + 1
        yield Scenario("product overflows", (2,), {**large, "updates": [half, 4, half, 2]})
        yield Scenario("exact quotient", (2,), {**large, "updates": [3, 7, 5, 1]})
    if op.name.endswith(("Mul", "Div")) and dtype.name == "float16":
        start = 0.01 if op.name.endswith("Mul") else 6e4
        operands = {"resource": [start], "indices": [0, 0], "updates": [300, 300]}
        yield Scenario("product overflows", (1,), operands)


def scatter_nd(op, dtype):
    stays = dtype.is_bool and not op.name.endswith("Update")
    for name, indices, updates in [
        ("rows, repeated", [[1], [3], [1]], (3, 3)),
        ("elements", [[1, 2], [0, 0], [1, 2]], (3,)),
        ("vector of indices", [4, 0], (2, 3)),
        ("three axes of indices", [[[1], [2]], [[0], [1]]], (2, 2, 3)),
        ("no indices", np.zeros((0, 1), int), (0, 3)),
    ]:
        yield Scenario(name, operands={"indices": indices, "updates": updates}, stays=stays)
    operands = {"indices": [[1], [9]], "updates": (2, 3)}
    yield Scenario(
        "bad index", operands=operands, attributes={"bad_indices_policy": "IGNORE"}, stays=stays
    )


def gather(op, dtype):
    for indices in ([3, 0, 3], 1, [[0, 1], [4, 2]], []):
        yield Scenario(f"indices {indices}", operands={"indices": indices})
    for dims, indices in ((1, [[2, 0], [1, 1]]), (1, [2, 0]), (2, [[[3], [0], [1]]] * 2)):
        yield Scenario(f"batch of {dims}", (2, 3, 4), {"indices": indices}, {"batch_dims": dims})


def gather_nd(op, dtype):
    for indices in ([[3], [0]], [[1, 2], [4, 0]], [2, 1], np.zeros((0, 2), int)):
        yield Scenario(f"indices {indices}", operands={"indices": indices})


def strided_slice(op, dtype):
    for name, begin, end, strides, value, masks in [
        ("block", [1, 0], [4, 2], [2, 1], (2, 2), {}),
        ("backwards", [0], [0], [-1], (5, 3), {"begin_mask": 1, "end_mask": 1}),
        ("one row", [2], [3], [1], (3,), {"shrink_axis_mask": 1}),
        ("ellipsis", [0, 1], [0, 3], [1, 1], (5, 2), {"ellipsis_mask": 1}),
        ("new axis", [0, 1], [0, 3], [1, 1], (1, 2, 3), {"new_axis_mask": 1}),
        ("broadcast", [1], [4], [1], (), {}),
    ]:
        operands = {"begin": begin, "end": end, "strides": strides, "value": value}
        yield Scenario(name, operands=operands, attributes=masks)


def count_up_to(op, dtype):
    for count in (4, -3, 5, 6):
        yield Scenario(f"from {count}", (), {"resource": count}, {"limit": 5}, raises=count >= 5)


def random_skip(op, dtype):
    algorithm, step = op.input_arg[1].name, op.input_arg[2]
    largest = -1 if op.name == "RngSkip" else 2**64 - 1
    for name, state, delta in [
        ("no carry", [7, 1, 42], 10),
        ("carry into the top half", [2**32 - 5, 1, 42], 1),
        ("carry into the high word", [-100, 1, 42], 1),
        ("both words wrap", [-1, -1, 42], 3),
        ("delta wraps", [5, 1, 42], 2**60 + 3),
        ("largest delta", [1000, 1, 42], largest),
        ("largest delta, from 0", [2**40, 1, 42], largest),
        ("no step", [7, 1, 42], 0),
    ]:
        for kind in (1, 3):
            operands = {"resource": state, algorithm: kind, step.name: delta}
            yield Scenario(name, (len(state),), operands, sources={algorithm: "constant"})
    # With a longer state, RngReadAndSkip's kernel writes past the end of its result.
    if op.name == "RngSkip":
        operands = {algorithm: 1, step.name: 3}
        yield Scenario("longer state", (4,), operands, sources={algorithm: "constant"})
    yield Scenario("unknown algorithm", (3,), {algorithm: 1, step.name: 1}, stays=True)


HINTS = {
    r"ResourceSparseApply\w+": sparse,
    r"ResourceScatterNd\w+": scatter_nd,
    r"ResourceScatter\w+": scatter,
    r"ResourceGather": gather,
    r"ResourceGatherNd": gather_nd,
    r"ResourceStridedSliceAssign": strided_slice,
    r"ResourceCountUpTo": count_up_to,
    r"Rng\w*Skip": random_skip,
}


def scenarios(op, dtype):
    hint = next((hint for names, hint in HINTS.items() if re.fullmatch(names, op.name)), dense)
    return list(hint(op, dtype))
