"""Facts about ops, read from the pinned TensorFlow wheel."""

import functools
import os
import re
from dataclasses import dataclass
from pathlib import Path

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import tensorflow as tf
from tensorflow.core.framework.op_def_pb2 import OpDef, OpList
from tensorflow.python.client import pywrap_tf_session

ROOT = Path(__file__).resolve().parents[2]
SEGMENT_SIZES = ("operandSegmentSizes", "resultSegmentSizes")

_SPELLINGS = """f32 f64 i32 ui8 i16 i8 !tf_type.string complex<f32> i64 i1 !tf_type.qint8
!tf_type.quint8 !tf_type.qint32 bf16 !tf_type.qint16 !tf_type.quint16 ui16 complex<f64> f16
!tf_type.resource !tf_type.variant ui32 ui64 f8E5M2 f8E4M3FN f8E4M3FNUZ f8E4M3B11FNUZ f8E5M2FNUZ
i4 ui4 i2 ui2 f4E2M1FN"""
# The element types by DataType number.
DTYPES = dict(enumerate(_SPELLINGS.split(), 1))


@functools.cache
def registered_ops() -> dict[str, OpDef]:
    """Every op of the registry, sorted by name."""
    pinned = re.findall(r"tensorflow-cpu==(\S+)", (ROOT / "tools/requirements.txt").read_text())
    if [tf.__version__] != pinned:
        raise SystemExit(f"needs TensorFlow {pinned[0]}, found {tf.__version__}")
    ops = OpList.FromString(pywrap_tf_session.TF_GetBuffer(pywrap_tf_session.TF_GetAllOpList()))
    return {op.name: op for op in sorted(ops.op, key=lambda op: op.name)}


@dataclass(frozen=True)
class DialectForm:
    """How TensorFlow's own `tf` dialect holds an op."""

    known: bool
    properties: frozenset[str]


def reprint(text: str) -> str:
    try:
        return str(tf.mlir.experimental.run_pass_pipeline(text, ""))
    except tf.errors.OpError as error:
        return str(error.message)


def dialect_form(op: OpDef) -> DialectForm:
    return _dialect_form(op.name)


@functools.cache
def _dialect_form(name: str) -> DialectForm:
    """Asks TensorFlow's parser, which prints the op whether or not it verifies."""
    op = registered_ops()[name]
    # No property can hold this value, so only the other attributes are printed with it.
    alien = "affine_map<() -> ()>"
    attributes = "".join(f", {attr.name} = {alien}" for attr in op.attr)
    printed = reprint(f'"tf.{op.name}"() <{{probe}}> {{other{attributes}}} : () -> ()')
    if "does not support properties" in printed:
        return DialectForm(known=True, properties=frozenset())
    if "<{probe}>" in printed:
        return DialectForm(known=False, properties=frozenset())
    dictionary = re.findall(r" \{([^{}]*\bother\b[^{}]*)\}", printed)[-1]
    outside = set(re.findall(r"(\w+) =", dictionary))
    properties = {attr.name for attr in op.attr} - outside
    properties.update(name for name in SEGMENT_SIZES if name in printed)
    return DialectForm(known=True, properties=frozenset(properties))


def is_public(op: OpDef) -> bool:
    """The wheel also registers ops for its own tests, such as `A`; IR uses those as made-up ops."""
    return hasattr(tf.raw_ops, op.name) or dialect_form(op).known


def is_variadic(arg: OpDef.ArgDef) -> bool:
    return bool(arg.number_attr or arg.type_list_attr)


def derivable_attributes(op: OpDef) -> set[str]:
    """The attributes that follow from operand and result types."""
    args = [*op.input_arg, *op.output_arg]
    return {name for a in args for name in (a.type_attr, a.number_attr, a.type_list_attr) if name}
