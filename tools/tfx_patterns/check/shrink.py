"""Makes a failing case as small and plain as it can be while it still fails."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .compare import Mismatch, is_exact
from .form import Array, Form, Operand

MAX_ATTEMPTS = 80


@dataclass(frozen=True)
class Failure:
    form: Form
    values: list[Array]
    mismatch: Mismatch

    def __str__(self) -> str:
        lines = [f"{self.form.typing} types"]
        lines += [f"{name} = {getattr(v, 'name', v)}" for name, v in self.form.attributes.items()]
        for operand, value in zip(self.form.operands, self.values, strict=True):
            text = np.array2string(value, separator=", ", formatter={"all": str}, threshold=32)
            kind = f"{operand.dtype.name}{list(operand.shape)}"
            lines.append(f"{operand.name}: {kind} = {' '.join(text.split())}")
        return "".join(f"    {line}\n" for line in lines) + f"  {self.mismatch.text}"


def with_values(form: Form, values: list[Array]) -> tuple[Form, list[Array]]:
    operands = [
        replace(operand, shape=value.shape, fixed=None if operand.fixed is None else value)
        for operand, value in zip(form.operands, values, strict=True)
    ]
    return replace(form, operands=operands), values


def cut(value: Array, size: int, index: int) -> Array:
    """Keeps one element along each axis of this size."""
    return np.asarray(
        value[tuple(slice(index, index + 1) if n == size else slice(n) for n in value.shape)]
    )


def cut_axes(failure: Failure, axes: list[int]) -> list[Array]:
    """Keeps what broadcasts to the wrong element along these axes, which count from the end."""
    index, values = failure.mismatch.index, []
    for operand, value in zip(failure.form.operands, failure.values, strict=True):
        for axis in (a for a in axes if operand.is_data and -a <= min(value.ndim, len(index))):
            if value.shape[axis] > 1:
                value = value.take([min(index[axis], value.shape[axis] - 1)], axis)
        values.append(value)
    return values


def shorten(operand: Operand, value: Array, size: int, length: int) -> Array:
    """With `length` in place of each `size`, also where an index operand states it."""
    if not operand.is_data and value.shape == (size,) and np.unique(value).size == size:
        return np.asarray(value[value < length][:length])
    value = np.asarray(value[tuple(slice(length if n == size else n) for n in value.shape)])
    if operand.is_data or value.dtype.kind not in "iu":
        return value
    wide = value.astype(np.int64)
    return np.where(wide == size, length, np.minimum(wide, length - 1)).astype(value.dtype)


def smaller_values(failure: Failure) -> Iterator[list[Array]]:
    values, pairs = failure.values, list(zip(failure.form.operands, failure.values, strict=True))
    axes = list(range(-len(failure.mismatch.index), 0))
    yield cut_axes(failure, axes)
    tensors: list[Any] = [*values, *failure.form.results]
    sizes = sorted({n for tensor in tensors for n in tensor.shape if n > 1}, reverse=True)
    yield from (cut_axes(failure, [axis]) for axis in axes)
    for size in sizes:
        likely = [index for index in failure.mismatch.index if index < size]
        for index in dict.fromkeys([*likely, *range(size if size <= 5 else 1)]):
            parts = [cut(value, size, index) for value in values]
            # Indices into what is cut must become 0.
            yield [
                v if o.is_data or not v.ndim else np.zeros_like(v)
                for (o, _), v in zip(pairs, parts, strict=True)
            ]
            yield parts
        # A fault of size mostly starts just above a power of 2.
        powers = [n + 1 for n in (127, 128, 256, 2048) if n + 1 < size]
        for length in dict.fromkeys(
            [*powers[:1], size // 2, *powers[1:], size - 1 if size <= 20 else size * 7 // 8]
        ):
            yield [shorten(operand, value, size, length) for operand, value in pairs]
    for position, (operand, value) in enumerate(pairs):
        for axis in (axis for axis, size in enumerate(value.shape) if size > 1 and operand.is_data):
            for index in range(min(value.shape[axis], 3)):
                yield [*values[:position], value.take([index], axis), *values[position + 1 :]]


def smaller_shapes(failure: Failure) -> Iterator[tuple[Form, list[Array]]]:
    def key(values: list[Array]) -> list[tuple[Any, ...]]:
        return [(value.shape, value.tobytes()) for value in values]

    values, seen = failure.values, [key(failure.values)]
    rank = max(value.ndim for value in values)
    scalars = [
        v.reshape(()) if v.size == 1 and o.is_data else v
        for o, v in zip(failure.form.operands, values, strict=True)
    ]
    squeezed = (
        [v.squeeze(axis) if v.ndim == rank and v.shape[axis] == 1 else v for v in values]
        for axis in range(rank)
    )
    for smaller in itertools.chain(smaller_values(failure), [scalars], squeezed):
        if key(smaller) not in seen:
            seen.append(key(smaller))
            yield with_values(failure.form, smaller)


def plainer_values(value: Array) -> Iterator[Array]:
    yield np.ones_like(value)
    if not is_exact(value) and value.dtype.kind != "c":
        for digits in (1, 3):
            rounded = [float(f"{float(element):.{digits}g}") for element in value.flat]
            yield np.array(rounded).astype(value.dtype).reshape(value.shape)


def shrink(failure: Failure, retry: Callable[[Form, list[Array]], Failure | None]) -> Failure:
    """`retry` runs a case, and returns it if it is within the domain and fails."""
    attempts = iter(range(MAX_ATTEMPTS))
    while True:
        tries = (retry(*case) for case, _ in zip(smaller_shapes(failure), attempts, strict=False))
        if not (smaller := next(filter(None, tries), None)):
            break
        failure = smaller
    for position, operand in enumerate(failure.form.operands):
        if not operand.is_data or failure.values[position].dtype == object:
            continue
        for value in plainer_values(failure.values[position]):
            values = [*failure.values[:position], value, *failure.values[position + 1 :]]
            if plainer := retry(*with_values(failure.form, values)):
                failure = plainer
                break
    return failure
