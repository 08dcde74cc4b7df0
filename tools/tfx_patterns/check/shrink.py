"""Makes a failing case as small and plain as it can be while it still fails."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from .compare import Mismatch, is_exact
from .form import Array, Form

MAX_ATTEMPTS = 60


@dataclass(frozen=True)
class Failure:
    form: Form
    values: list[Array]
    mismatch: Mismatch

    def __str__(self) -> str:
        lines = [f"{self.form.typing} types"]
        lines += [f"{name} = {getattr(v, 'name', v)}" for name, v in self.form.attributes.items()]
        for operand, value in zip(self.form.operands, self.values, strict=True):
            text = np.array2string(value, separator=", ", formatter={"all": str}, threshold=64)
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


def smaller_shapes(failure: Failure) -> Iterator[tuple[Form, list[Array]]]:
    form, values = failure.form, failure.values
    is_fixed = [operand.fixed is not None for operand in form.operands]
    for size in sorted({n for value in values for n in value.shape if n > 1}, reverse=True):
        likely = [index for index in failure.mismatch.index if index < size]
        for index in dict.fromkeys([*likely, *range(min(size, 5))]):
            parts = [cut(value, size, index) for value in values]
            if any(is_fixed):
                # Indices into what is cut must become 0.
                pairs = zip(parts, is_fixed, strict=True)
                yield with_values(form, [np.zeros_like(v) if f and v.ndim else v for v, f in pairs])
            yield with_values(form, parts)
    rank = max(value.ndim for value in values)
    for axis in range(rank):
        fewer = [v.squeeze(axis) if v.ndim == rank and v.shape[axis] == 1 else v for v in values]
        if any(value.ndim != old.ndim for value, old in zip(fewer, values, strict=True)):
            yield with_values(form, fewer)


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
        if operand.fixed is not None or failure.values[position].dtype == object:
            continue
        for value in plainer_values(failure.values[position]):
            values = [*failure.values[:position], value, *failure.values[position + 1 :]]
            if plainer := retry(failure.form, values):
                failure = plainer
                break
    return failure
