"""What an op's signature and CPU kernels allow: its types, and the values of its attributes."""

from typing import Any

import tensorflow as tf
from tensorflow.python.framework import kernels

from ..toolchain import ToolError
from . import hints
from .stand_ins import defaults_of, find_op, plain

DTYPES = [
    *(tf.float32, tf.float64, tf.float16, tf.bfloat16, tf.complex64, tf.complex128),
    *(tf.int32, tf.int64, tf.int8, tf.int16, tf.uint8, tf.uint16, tf.uint32, tf.uint64),
    *(tf.bool, tf.string),
]
CANDIDATES: dict[str, list[Any]] = {
    "bool": [False, True],
    "int": [0, 1, 2, 3, 5, -1, -2],
    "float": [0.0, 0.001, 0.3, 0.5, 1.0, 1.5, 6.0, -0.75, -3.0],
    "list(float)": [[], [0.5], [-1.0, 0.0, 2.0], [0.25, 1.5]],
    "list(int)": [
        *([], [0], [1], [2], [-1], [0, 1], [1, 1], [2, 1], [0, 2], [1, 1, 1], [1, 2, 1]),
        *([1, 1, 1, 1], [1, 2, 2, 1], [1, 2, 1, 1], [1, 1, 2, 2], [1, 3, 2, 1], [1, 1, 1, 1, 1]),
        [1, 2, 2, 2, 1],
    ],
}


def is_handle(arg: Any) -> bool:
    return bool(arg.type == tf.resource.as_datatype_enum)


class Signature:
    def __init__(self, name: str, mentioned: list[Any], is_real: bool = False) -> None:
        """`mentioned` are the values that patterns compare attributes with.

        With `is_real`, it has no complex numbers and no strings.
        """
        self.dtypes = [t for t in DTYPES if not (is_real and (t.is_complex or t == tf.string))]
        self.op = op = find_op(name)
        if op is None:
            raise ToolError(
                f"TensorFlow has no kernel for {name}; give its library with --op-library, "
                "or a function in Python with --reference"
            )
        self.kernels = [
            kernel
            for kernel in kernels.get_registered_kernels_for_op(name).kernel
            if kernel.device_type == "CPU" and not kernel.label
        ]
        self.has_variables = any(map(is_handle, op.input_arg))
        attributes = {attr.name: attr for attr in op.attr}
        arguments = [*op.input_arg, *op.output_arg]
        typed = {name for arg in arguments for name in (arg.type_attr, arg.type_list_attr)}
        counted = {arg.number_attr for arg in op.input_arg}
        self.types = {n: self.dtypes_of(a) for n, a in attributes.items() if n in typed}
        self.counts = {n: max(a.minimum, 1) for n, a in attributes.items() if n in counted}
        self.candidates = {
            name: self.candidates_of(attr, mentioned)
            for name, attr in attributes.items()
            if name not in typed | counted
        }
        self.defaults = defaults_of(op)
        # The type attribute of the data, as opposed to those of indices.
        data = (arg.type_attr for arg in op.input_arg if arg.type_attr and not self.is_index(arg))
        self.main_type = next((n for n in ("T", "dtype") if n in self.types), next(data, ""))

    @property
    def main_dtypes(self) -> list[tf.DType]:
        fallback = [tf.int64] if self.op.name.startswith("Rng") else [tf.float32, tf.int32]
        return self.types.get(self.main_type, fallback)

    def dtypes_of(self, attr: Any) -> list[tf.DType]:
        every = {dtype.as_datatype_enum for dtype in DTYPES}
        registered: set[int] = set()
        for kernel in self.kernels:
            limits = (c.allowed_values.list.type for c in kernel.constraint if c.name == attr.name)
            registered.update(next(limits, every))
        allowed = set(attr.allowed_values.list.type or every) & (registered or every)
        if self.op.name in ("ArgMax", "ArgMin") and attr.name == "Tidx":
            # The kernel reads past an axis of 16 bits, and so takes or refuses it by chance.
            allowed.discard(tf.int16.as_datatype_enum)
        return [dtype for dtype in self.dtypes if dtype.as_datatype_enum in allowed]

    def candidates_of(self, attr: Any, mentioned: list[Any]) -> list[Any]:
        default = plain(attr.default_value, attr.type) if attr.HasField("default_value") else None
        values = [default, *CANDIDATES.get(attr.type, [])]
        if attr.type == "type":
            values += self.dtypes_of(attr)
        elif attr.type == "string":
            allowed = [text.decode() for text in attr.allowed_values.list.s]
            named = [value for value in mentioned if isinstance(value, str)]
            values += allowed or hints.STRINGS.get(attr.name) or [*named, "", "other"]
        elif attr.type == "list(int)":
            values += [value for value in mentioned if isinstance(value, list)]
        elif attr.type in ("int", "float"):
            kind = int if attr.type == "int" else float
            values += [n + step for n in mentioned if type(n) is kind for step in (0, 1)]
            values = [v for v in values if v is None or not attr.has_minimum or v >= attr.minimum]
        return list({repr(value): value for value in values if value is not None}.values())

    def is_index(self, arg: Any) -> bool:
        """Whether the operand holds indices, axes or sizes, for which only small values do."""
        if not arg.type_attr:
            return arg.type in (tf.int32.as_datatype_enum, tf.int64.as_datatype_enum)
        attr = next(attr for attr in self.op.attr if attr.name == arg.type_attr)
        allowed = [tf.as_dtype(dtype) for dtype in attr.allowed_values.list.type]
        is_integer = bool(allowed) and all(dtype.is_integer for dtype in allowed)
        return is_integer and (attr.name != "T" or len(allowed) <= 2) and attr.name != "dtype"
