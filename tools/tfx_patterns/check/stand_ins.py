"""What runs in the place of a kernel that the CPU lacks.

That is a user's function for a custom op, and the kernel between two transposes for an image whose
channels come first.
"""

import copy
import runpy
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import op_def_registry

from ..toolchain import ToolError
from .layouts import has_channels_first, orders_of, with_channels_last

# From an op's operands, flat, to its results.
StandIn = Callable[..., list[Any]]

# By the name of the op: its OpDef, and the user's function.
_references: dict[str, tuple[Any, Callable[..., Any]]] = {}
_traced: list[Any] = []


def load_references(files: list[Path], ops: Iterable[Any]) -> None:
    """Each function that has the name of one of these OpDefs stands for its kernel."""
    by_name = {op.name: op for op in ops}
    for file in files:
        try:
            defined = runpy.run_path(str(file))
        except Exception as error:
            raise ToolError(f"{file}: error: cannot run it: {error!r}") from None
        if not (names := by_name.keys() & defined.keys()):
            raise ToolError(f"{file}: error: no function has the name of an op of --extra-ops")
        _references.update({name: (by_name[name], defined[name]) for name in names})


def find_op(name: str) -> Any:
    return _references[name][0] if name in _references else op_def_registry.get(name)


def plain(value: Any, kind: str) -> Any:
    """An AttrValue as a Python value, or None for a kind that the check does not vary."""
    lists = {"list(int)": list(value.list.i), "list(float)": list(value.list.f)}
    if kind == "type":
        return tf.as_dtype(value.type)
    scalars = {"bool": value.b, "int": value.i, "float": value.f, "string": value.s.decode()}
    return (scalars | lists).get(kind)


def counts_of(arguments: Any, attributes: dict[str, Any]) -> list[int]:
    return [attributes[arg.number_attr] if arg.number_attr else 1 for arg in arguments]


def dtypes_of(arguments: Any, attributes: dict[str, Any]) -> list[tf.DType]:
    return [
        tf.as_dtype(arg.type or attributes[arg.type_attr])
        for arg, count in zip(arguments, counts_of(arguments, attributes), strict=True)
        for _ in range(count)
    ]


def own_attributes(op: Any, attributes: dict[str, Any]) -> dict[str, Any]:
    """Without those that follow from the operands."""
    derived = {name for arg in op.input_arg for name in (arg.type_attr, arg.number_attr)}
    return {name: value for name, value in attributes.items() if name not in derived}


def by_reference(op: Any, attributes: dict[str, Any]) -> StandIn:
    kinds = dtypes_of(op.output_arg, attributes)
    # A kernel sees a float attribute in 32 bits.
    stated = {
        name: float(np.float32(value)) if isinstance(value, float) else value
        for name, value in own_attributes(op, attributes).items()
    }

    def compute(*flat: Any) -> list[Any]:
        values = map(np.asarray, flat)
        operands = [
            [next(values) for _ in range(count)] if arg.number_attr else next(values)
            for arg, count in zip(op.input_arg, counts_of(op.input_arg, attributes), strict=True)
        ]
        with np.errstate(all="ignore"):
            results = tf.nest.flatten(_references[op.name][1](*operands, **stated))
        return [np.asarray(r, kind.as_numpy_dtype) for r, kind in zip(results, kinds, strict=True)]

    return lambda *operands: list(tf.nest.flatten(tf.numpy_function(compute, operands, kinds)))


def between_transposes(op: Any, attributes: dict[str, Any]) -> StandIn:
    there, back = orders_of(len(attributes["data_format"]))
    stated = own_attributes(op, with_channels_last(attributes))

    def run(image: Any, *others: Any) -> list[Any]:
        names = (arg.name for arg in op.input_arg)
        operands = dict(zip(names, [tf.transpose(image, there), *others], strict=True))
        return [tf.transpose(getattr(tf.raw_ops, op.name)(**operands, **stated), back)]

    return run


def defaults_of(op: Any) -> dict[str, Any]:
    return {a.name: plain(a.default_value, a.type) for a in op.attr if a.HasField("default_value")}


def find_stand_in(op: Any, stated: dict[str, Any]) -> StandIn | None:
    if op.name not in _references and not has_channels_first(op.name, stated):
        return None
    make = by_reference if op.name in _references else between_transposes
    return make(op, defaults_of(op) | stated)


def with_stand_ins(original: Any) -> Any:
    """A copy of a FunctionDef, in which each node that needs one calls its stand-in."""
    function = copy.deepcopy(original)
    renamed: dict[str, str] = {}
    for node in function.node_def:
        if node.op not in _references and "data_format" not in node.attr:
            continue
        if not (op := find_op(node.op)):
            continue
        given = {a.name: plain(node.attr[a.name], a.type) for a in op.attr if a.name in node.attr}
        if not (stand_in := find_stand_in(op, given)):
            continue
        attributes = defaults_of(op) | given
        specs = [tf.TensorSpec(None, kind) for kind in dtypes_of(op.input_arg, attributes)]
        traced = tf.function(stand_in, autograph=False).get_concrete_function(*specs)
        # The context forgets a function, and its Python, with the object.
        _traced.append(traced)
        signature = traced.function_def.signature
        counts = zip(op.output_arg, counts_of(op.output_arg, attributes), strict=True)
        old = (f"{node.name}:{arg.name}:{at}" for arg, count in counts for at in range(count))
        new = (f"{node.name}:{arg.name}:0" for arg in signature.output_arg)
        renamed |= dict(zip(old, new, strict=True))
        node.op = signature.name
        node.ClearField("attr")
    for node in function.node_def:
        node.input[:] = [renamed.get(edge, edge) for edge in node.input]
    function.ret.update({name: renamed.get(edge, edge) for name, edge in function.ret.items()})
    return function
