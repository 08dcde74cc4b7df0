"""A form as a GraphDef, and what tfx-freeze makes of that."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tensorflow as tf
from tensorflow.python.framework.op_def_library import value_to_attr_value

from ..check.form import Form, Node, Operand
from ..check.isolation import Guard
from ..toolchain import CrashedToolError, Toolchain, ToolError

# Only the first result of these has a value that a model may count on.
HAVE_SCRATCH_RESULTS = re.compile(r"FusedBatchNorm(V\d)?")


def count_outputs(form: Form) -> int:
    return 1 if HAVE_SCRATCH_RESULTS.fullmatch(form.op.name) else len(form.results)


def add_operand(graph: Any, form: Form, operand: Operand) -> None:
    is_constant = operand.source == "constant"
    node = graph.node.add(name=operand.name, op="Const" if is_constant else "Placeholder")
    node.attr["dtype"].type = operand.dtype.as_datatype_enum
    if is_constant:
        node.attr["value"].tensor.CopyFrom(tf.make_tensor_proto(operand.fixed, operand.dtype))
        return
    sizes: list[int | None] = list(operand.shape)
    # The batch is what such operands as the first one have at their front.
    first = next(
        one
        for one in form.operands
        if (one.source != "constant" and one.name != "filter") or one is operand
    )
    is_batched = operand.is_data and operand.name != "filter" and len(sizes) == len(first.shape) > 1
    if form.typing != "static" and is_batched and sizes[0] == first.shape[0]:
        sizes[0] = None
    node.attr["shape"].shape.CopyFrom(tf.TensorShape(sizes).as_proto())


def add_node(graph: Any, form: Form, node: Node, tensors: dict[str, str]) -> None:
    made = graph.node.add(name=f"op{len(graph.node)}", op=node.op.name)
    made.input.extend(tensors.get(name, name) for name in node.inputs)
    kinds = {attr.name: attr.type for attr in node.op.attr}
    for name, value in (node.derived | form.attributes_of(node)).items():
        made.attr[name].CopyFrom(value_to_attr_value(value, kinds[name], name))
    tensors |= {f"new_{one.name}": f"{made.name}:{at}" for at, one in enumerate(node.results)}


def to_graph(form: Form) -> Any:
    """Its outputs are y0, y1 and so on. Unless the form is static, its batch size is open."""
    graph = tf.compat.v1.GraphDef()
    graph.versions.producer = tf.version.GRAPH_DEF_VERSION
    tensors: dict[str, str] = {}
    for operand in form.operands:
        add_operand(graph, form, operand)
    for node in form.nodes:
        add_node(graph, form, node, tensors)
    for at, result in enumerate(form.results[: count_outputs(form)]):
        output = graph.node.add(name=f"y{at}", op="Identity", input=[tensors[f"new_{result.name}"]])
        output.attr["T"].type = result.dtype.as_datatype_enum
    return graph


def is_importable(form: Form, guard: Guard) -> bool:
    """An op's shape function may reject what its kernel takes, and then no model has the form."""
    try:
        if not guard.may_run():
            return False
        with tf.Graph().as_default():
            tf.import_graph_def(to_graph(form))
    except ValueError:
        return False
    finally:
        guard.survived()
    return True


def describe(form: Form) -> str:
    def spell(operand: Operand) -> str:
        is_short = not operand.is_data and operand.fixed is not None and operand.fixed.size <= 12
        value = f"={operand.fixed.tolist()}" if is_short and operand.fixed is not None else ""
        kind = "constant " if operand.source == "constant" else ""
        return f"{operand.name}: {kind}{operand.dtype.name}{list(operand.shape)}{value}"

    parts = [*map(spell, form.operands), *(f"{k}={v}" for k, v in form.attributes.items())]
    parts += [f"gives {result.dtype.name}{list(result.shape)}" for result in form.results[:2]]
    return ", ".join(parts + ["open batch"] * (form.typing != "static"))


@dataclass(frozen=True)
class Frozen:
    # As tfx_compare takes it, but for its `kind`. Empty after an error.
    description: dict[str, Any]
    messages: str
    # It has an op that computes.
    has_work: bool = False

    @property
    def is_warned_of(self) -> bool:
        return "is not allowed" in self.messages


def freeze(toolchain: Toolchain, form: Form, folder: Path, flags: list[str]) -> Frozen:
    source, result = folder / "graph.pb", folder / "frozen.pb"
    source.write_bytes(to_graph(form).SerializeToString())
    outputs = ",".join(f"y{at}" for at in range(count_outputs(form)))
    arguments = str(source), f"--outputs={outputs}", "--json", "-o", str(result), *flags
    try:
        text, messages = toolchain.run("tfx-freeze", "", *arguments)
    except CrashedToolError:
        raise
    except ToolError as error:
        return Frozen({}, str(error))
    summary = json.loads(text)
    roles = "inputs", "outputs"
    ports: dict[str, Any] = {r: {p["key"]: p["tensor"] for p in summary[r]} for r in roles}
    ports["types"] = {role: {port["key"]: port for port in summary[role]} for role in roles}
    ops = {node.op for node in tf.compat.v1.GraphDef.FromString(result.read_bytes()).node}
    description = {"path": str(result), "signatures": {"": ports}}
    return Frozen(description, messages, not ops <= {"Const", "Identity", "Placeholder"})
