"""Builds numerical cases for an op from its signature and its CPU kernels."""

import itertools
import json
from dataclasses import dataclass

import hints
import numpy as np
from tensorflow.python.framework import kernels, op_def_registry
from tfx import mlir_dtype, tf

DTYPES = [
    *(tf.float32, tf.float64, tf.float16, tf.bfloat16, tf.complex64, tf.complex128),
    *(tf.int8, tf.int16, tf.int32, tf.int64, tf.uint8, tf.uint16, tf.uint32, tf.uint64),
    *(tf.bool, tf.string),
]
# What the types in the IR tell: everything, the ranks, or not even the handles' subtypes.
TYPINGS = ("static", "dynamic", "unranked")


def is_handle(arg):
    return arg.type == tf.resource.as_datatype_enum


def kernel_dtypes(op):
    """The dtypes that the signature allows and that have a CPU kernel."""
    attr = next((attr for attr in op.attr if attr.name in ("T", "dtype")), None)
    if attr is None:
        return [tf.int64 if op.name.startswith("Rng") else tf.float32]
    registered = {
        dtype
        for kernel in kernels.get_registered_kernels_for_op(op.name).kernel
        for constraint in kernel.constraint
        if kernel.device_type == "CPU" and constraint.name == attr.name
        for dtype in constraint.allowed_values.list.type
    }
    allowed = set(attr.allowed_values.list.type) or registered
    return [dtype for dtype in DTYPES if dtype.as_datatype_enum in registered & allowed]


def random_tensor(rng, dtype, shape, low, high):
    if dtype == tf.string:
        return rng.integers(0, 99, shape).astype(bytes).astype(object)
    if dtype.is_bool:
        return rng.random(shape) < 0.5
    if dtype.is_integer:
        signs = 1 if dtype.is_unsigned or low > 0 else rng.choice([-1, 1], shape)
        return rng.integers(1, 5 * high + 2, shape) * signs
    values = rng.uniform(low, high, shape)
    return values + 0.1j * rng.uniform(low, high, shape) if dtype.is_complex else values


@dataclass
class Case:
    op: object
    scenario: hints.Scenario
    dtype: tf.DType
    index_dtype: tf.DType
    typing: str
    attributes: dict
    inputs: dict

    def __str__(self):
        kinds = f"{self.dtype.name}, {self.index_dtype.name} indices, {self.typing} types"
        return f"{self.scenario.name}; {kinds}; {self.attributes}"

    @property
    def stays(self):
        """Whether the pass should leave the op."""
        tells_dtype = any(attr.name in ("T", "dtype") for attr in self.op.attr)
        is_blind = self.typing == "unranked" and not tells_dtype
        return self.scenario.stays or (is_blind and not self.op.name.startswith("Rng"))

    def dtype_of(self, arg):
        if is_handle(arg) or arg.type_attr in ("T", "dtype"):
            return self.dtype
        return self.index_dtype if arg.type_attr else tf.as_dtype(arg.type)

    def draw_inputs(self, rng):
        has_variables = any(map(is_handle, self.op.input_arg))
        for arg in self.op.input_arg:
            dtype = self.dtype_of(arg)
            is_full = is_handle(arg) or arg.name in hints.VARIABLE_SHAPED or not has_variables
            value = self.scenario.operands.get(arg.name, self.scenario.shape if is_full else ())
            if isinstance(value, tuple):
                is_data = is_full or arg.name == "updates"
                low, high = hints.RANGES.get(arg.name, (-1.5, 1.5) if is_data else (0.2, 0.8))
                high = 20 if is_handle(arg) and dtype.is_integer else high
                value = random_tensor(rng, dtype, value, low, high)
            self.inputs[arg.name] = np.array(value, dtype.as_numpy_dtype)

    def type_of(self, arg, typing=None):
        typing = typing or self.typing
        sizes = [f"{n if typing == 'static' else '?'}x" for n in self.inputs[arg.name].shape]
        shape = "*x" if typing == "unranked" else "".join(sizes)
        tensor = f"tensor<{shape}{mlir_dtype(self.dtype_of(arg))}>"
        if not is_handle(arg):
            return tensor
        if typing == "unranked":
            return "tensor<*x!tf_type.resource>"
        return f"tensor<!tf_type.resource<{tensor}>>"

    def parameters(self):
        return [a for a in self.op.input_arg if self.scenario.sources.get(a.name) != "constant"]

    def to_mlir(self, name):
        body, operands, types = [], [], []
        for arg in self.op.input_arg:
            source = self.scenario.sources.get(arg.name)
            value, kind = (
                f"%{arg.name}",
                self.type_of(arg, "static" if source == "constant" else None),
            )
            if source == "constant":
                elements = self.inputs[arg.name].tolist() if self.inputs[arg.name].size else ""
                body.append(
                    f'{value} = "tf.Const"() {{value = dense<{elements}> : {kind}}} : () -> {kind}'
                )
            elif source == "unique":
                results = f"{kind}, tensor<?xi32>"
                body.append(f'%unique:2 = "tf.Unique"({value}) : ({kind}) -> ({results})')
                value = "%unique#0"
            operands.append(value)
            types.append(kind)

        results = ", ".join(f"tensor<*x{mlir_dtype(self.dtype_of(a))}>" for a in self.op.output_arg)
        names = ", ".join(f"%{arg.name}_out" for arg in self.op.output_arg)
        attributes = ", ".join(f"{key} = {json.dumps(v)}" for key, v in self.attributes.items())
        body.append(
            f'{names}{" = " if names else ""}"tf.{self.op.name}"({", ".join(operands)}) '
            f'{{{attributes}}} : ({", ".join(types)}) -> ({results}) loc("{name}")'
        )
        body.append(f"return {names} : {results}" if names else "return")
        parameters = ", ".join(f"%{arg.name}: {self.type_of(arg)}" for arg in self.parameters())
        lines = "".join(f"  {line}\n" for line in body)
        return f"func.func @{name}({parameters}) -> ({results}) {{\n{lines}}}\n"


def cases_for(op_name, seed=0):
    """Every scenario, flag and dtype. The first dtype meets every typing and index type too."""
    op = op_def_registry.get(op_name)
    rng = np.random.default_rng(seed)
    flags = [attr.name for attr in op.attr if attr.type == "bool"]
    has_indices = any(
        arg.type_attr not in ("", "T", "dtype") for arg in [*op.input_arg, *op.output_arg]
    )
    forms = list(itertools.product(TYPINGS, (tf.int32, tf.int64)[: 1 + has_indices]))
    turn = itertools.cycle(forms)
    cases = []
    for position, dtype in enumerate(kernel_dtypes(op)):
        for scenario in hints.scenarios(op, dtype):
            for values in itertools.product((False, True), repeat=len(flags)):
                attributes = {**dict(zip(flags, values, strict=True)), **scenario.attributes}
                is_main = position == 0 and not attributes.get("use_locking")
                for typing, index_dtype in forms if is_main else [next(turn)]:
                    cases.append(Case(op, scenario, dtype, index_dtype, typing, attributes, {}))
                    cases[-1].draw_inputs(rng)
    return cases
