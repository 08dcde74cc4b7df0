"""The ops that a consumer is tried on, and forms of them as models have them."""

import re
from dataclasses import replace
from typing import Any

import tensorflow as tf
from tensorflow.python.framework import op_def_registry

from ..check.form import Form, Operand
from ..check.forms import Search
from ..check.pins import Pin, Pins
from ..check.values import Drawer
from ..examples import parse_example
from ..signatures import Signatures
from .examples import EXAMPLES

RANKS = (4, 2, 3, 4, 1, 2, 4, 3, 5, 0)
# Operands that mean nothing below 0.
ARE_POSITIVE = re.compile(r"Adjust\w+\.images|\w+Shift\.y|\w+\.variance")
# They talk to other programs or devices, or have state that their signature does not show.
NOT_FOR_MODELS = re.compile(
    r"_|Debug|Collective|Xla|TPU|Nccl|Boosted|Sdca|Copy|Inplace|DeepCopy|Ref|Placeholder"
    r"|(Enter|Exit|Merge|Switch|NextIteration|LoopCond|Batch|Unbatch|UnbatchGrad|FakeParam)$"
    # Their kernels abort, and in other threads, on most operands.
    r"|LSTMBlock|BlockLSTM|GRUBlock|Fractional|RaggedGather"
)


def is_drawable(op: Any) -> bool:
    """Whether it is a function of numbers. A string could be taken for the name of a file."""
    opaque = {dtype.as_datatype_enum for dtype in (tf.resource, tf.variant, tf.string)}
    arguments = [*op.input_arg, *op.output_arg]
    return (
        bool(op.input_arg and op.output_arg)
        and not (op.is_stateful or NOT_FOR_MODELS.match(op.name))
        and not 0 < op.deprecation.version <= tf.version.GRAPH_DEF_VERSION
        and not any(arg.type in opaque or arg.is_ref or arg.type_list_attr for arg in arguments)
        and not any("func" in attr.type for attr in op.attr)
    )


def drawable_ops() -> list[str]:
    found = (op_def_registry.get(name) for name in sorted(Signatures().names))
    return [op.name for op in found if op and is_drawable(op)]


def is_empty(form: Form) -> bool:
    data = [operand.shape for operand in form.operands if operand.argument != "weights"]
    return any(0 in shape for shape in [*data, *(result.shape for result in form.results)])


def find_form(search: Search, dtype: tf.DType, rank: int, pins: Pins | None = None) -> Form | None:
    """One whose tensors have elements. A rank that the op does not take gives way to others."""
    if examples := EXAMPLES.get(search.signature.op.name):
        values = parse_example(search.rng.choice(examples)).items()
        pins = Pins([Pin(name, "value", value) for name, value in values]) | (pins or Pins())
    for other in (rank, rank, rank, *RANKS[:5]):
        form = search.find(dtype, other, 12, pins or Pins())
        if form and not (form.needs_xla or is_empty(form)):
            return form
    return None


def with_sources(search: Search, form: Form, computed: set[str]) -> Form:
    """The operands of these names are inputs, and the others constants."""
    drawer = Drawer(form, None, search.rng)

    def place(position: int, operand: Operand) -> Operand:
        if operand.name in computed:
            return replace(operand, source="argument")
        style = (
            "positive" if ARE_POSITIVE.fullmatch(f"{form.op.name}.{operand.argument}") else "signed"
        )
        value = drawer.draw_operand(position, style)
        return replace(operand, source="constant", fixed=value, is_weight=operand.is_data)

    return replace(form, operands=[place(*pair) for pair in enumerate(form.operands)])


def first_input(form: Form) -> str:
    return next(
        (one for one in form.operands if one.is_data and one.name != "filter"), form.operands[0]
    ).name


def vary(search: Search, form: Form) -> Form:
    """Weights are often constants and indices mostly, and the batch size may be open."""
    rng = search.rng
    computed = {
        operand.name
        for operand in form.operands
        if rng.random()
        < (0.85 if operand.name == first_input(form) else 0.2 + 0.2 * operand.is_data)
    }
    varied = with_sources(search, form, computed or {first_input(form)})
    return replace(varied, typing=rng.choice(["static", "static", "dynamic"]))
