"""One use of an op, with all but its values fixed, and its text as IR."""

import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

Array = NDArray[Any]
Shape = tuple[int, ...]

# What the types in the IR tell: everything, the ranks, or not even the handles' subtypes.
TYPINGS = ("static", "dynamic", "unranked")
SPELLINGS = {
    "bool": "i1",
    "bfloat16": "bf16",
    "complex64": "complex<f32>",
    "complex128": "complex<f64>",
    "string": "!tf_type.string",
}


@dataclass(frozen=True)
class Operand:
    # The signature's name, which the members of a variadic operand share.
    argument: str
    name: str
    dtype: tf.DType
    shape: Shape
    is_variable: bool = False
    # Indices, axes and the like keep one value, so that it can be a constant.
    fixed: Array | None = None
    # How it reaches the op: as an "argument", a "constant", or the result of tf.Unique, "unique".
    source: str = "argument"
    # A value on which the kernel would crash.
    never: int | None = None


@dataclass(frozen=True)
class Result:
    name: str
    dtype: tf.DType
    shape: Shape


@dataclass(frozen=True)
class Form:
    # An OpDef.
    op: Any
    operands: list[Operand]
    # The attributes that the IR states, and those that follow from its types.
    attributes: dict[str, Any]
    derived: dict[str, Any]
    results: list[Result] = field(default_factory=list)
    typing: str = "static"
    # The kernel raises on purpose, and the decomposition must do so too.
    raises: bool = False
    # Only XLA implements it on the CPU.
    needs_xla: bool = False

    @property
    def dtype(self) -> tf.DType:
        data = (operand for operand in self.operands if operand.fixed is None)
        return next(data, self.operands[0]).dtype

    @property
    def size(self) -> int:
        return sum(int(np.prod(operand.shape)) + len(operand.shape) for operand in self.operands)

    def type_of(self, value: Operand | Result) -> str:
        is_constant = isinstance(value, Operand) and value.source == "constant"
        typing = "static" if is_constant else self.typing
        sizes = "".join(f"{size if typing == 'static' else '?'}x" for size in value.shape)
        tensor = f"tensor<{'*x' if typing == 'unranked' else sizes}{mlir_dtype(value.dtype)}>"
        if isinstance(value, Result) or not value.is_variable:
            return tensor
        if typing == "unranked":
            return "tensor<*x!tf_type.resource>"
        return f"tensor<!tf_type.resource<{tensor}>>"

    def to_mlir(self, name: str) -> str:
        """A function whose op has the location `name`."""
        body, values, parameters = [], [], []
        for operand in self.operands:
            value, kind = f"%{operand.name}", self.type_of(operand)
            if operand.fixed is not None and operand.source == "constant":
                elements = operand.fixed.tolist() if operand.fixed.size else ""
                attribute = f"value = dense<{elements}> : {kind}"
                body.append(
                    f'{value} = "tf.Const"() <{{{attribute}}}> : () -> {kind} loc("{operand.name}")'
                )
            else:
                parameters.append(f'{value}: {kind} loc("{operand.name}")')
            if operand.source == "unique":
                outputs = f"{kind}, tensor<?xi32>"
                body.append(f'%unique:2 = "tf.Unique"({value}) : ({kind}) -> ({outputs})')
                value = "%unique#0"
            values.append(value)

        types = ", ".join(map(self.type_of, self.operands))
        results = ", ".join(map(self.type_of, self.results))
        names = ", ".join(f"%new_{result.name}" for result in self.results)
        stated = ", ".join(f"{key} = {mlir_attribute(v)}" for key, v in self.attributes.items())
        body.append(
            f'{names}{" = " if names else ""}"tf.{self.op.name}"({", ".join(values)}) '
            f'{{{stated}}} : ({types}) -> ({results}) loc("{name}")'
        )
        body.append(f"return {names} : {results}" if names else "return")
        lines = "".join(f"  {line}\n" for line in body)
        return f"func.func @{name}({', '.join(parameters)}) -> ({results}) {{\n{lines}}}\n"


def mlir_dtype(dtype: tf.DType) -> str:
    prefix = "f" if dtype.is_floating else "ui" if dtype.is_unsigned else "i"
    return SPELLINGS.get(dtype.name) or f"{prefix}{dtype.size * 8}"


def mlir_attribute(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(mlir_attribute, value))}]"
    if isinstance(value, float):
        return f"0x{np.float32(value).view(np.uint32):08X} : f32"
    return mlir_dtype(value) if isinstance(value, tf.DType) else json.dumps(value)
