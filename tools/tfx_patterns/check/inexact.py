"""Copies of a decomposed function in which some ops round badly, for the statement `Inexact`."""

import copy
import itertools
from typing import Any

import ml_dtypes
import tensorflow as tf

from ..records import Pattern


def scale_output(function: Any, node: Any, epsilons: int) -> None:
    dtype = tf.as_dtype(node.attr["T"].type)
    factor = function.node_def.add(name=f"{node.name}_error", op="Const")
    factor.attr["dtype"].type = dtype.as_datatype_enum
    value = 1 + epsilons * float(ml_dtypes.finfo(dtype.as_numpy_dtype).eps)
    factor.attr["value"].tensor.CopyFrom(tf.make_tensor_proto(value, dtype))
    scaled = function.node_def.add(name=f"{node.name}_scaled", op="Mul")
    scaled.attr["T"].type = dtype.as_datatype_enum

    def redirect(edge: str) -> str:
        if not edge.startswith(f"{node.name}:"):
            return edge
        scaled.input[:] = [edge, f"{factor.name}:output:0"]
        return f"{scaled.name}:z:0"

    for user in function.node_def:
        if user.name != scaled.name:
            user.input[:] = map(redirect, list(user.input))
    function.ret.update({name: redirect(edge) for name, edge in function.ret.items()})


def inexact_copies(function: Any, pattern: Pattern) -> list[Any]:
    """In each, one op that the pattern calls inexact gives a little more, or a little less."""
    records = (statement.operator for statement in pattern.statements)
    amounts = {r["inexactOp"]: r["amount"] for r in records if r["kind"] == "inexact"}
    copies = []
    nodes = getattr(function, "node_def", []) if amounts else []
    for (position, node), sign in itertools.product(enumerate(nodes), (1, -1)):
        if node.op in amounts and not tf.as_dtype(node.attr["T"].type).is_integer:
            copies.append(changed := copy.deepcopy(function))
            changed.signature.name += f"_inexact_{len(copies)}"
            scale_output(changed, changed.node_def[position], sign * amounts[node.op])
    return copies
