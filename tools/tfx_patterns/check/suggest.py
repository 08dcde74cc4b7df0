"""Finds the statement that would cover a failure which is only one of rounding or of range."""

import math
from dataclasses import replace

import numpy as np

from ..records import Dag, Pattern
from .compare import is_exact, limits, widen
from .shrink import Failure
from .values import Domain

HALF_TYPES = ["float16", "bfloat16"]
# Beyond these numbers of epsilons, a difference is not put down to rounding.
MOST_RELATIVE = 1024
MOST_IN_HALF_TYPES = 64
MOST_ABSOLUTE = 64
WORDS = {
    "tolerance": "Tolerance",
    "absolute": "AbsoluteTolerance",
    "moderate": "Moderate",
    "finite": "Finite",
}


def statement(kind: str, amount: int = 0, dtypes: list[str] | None = None) -> Dag:
    record = {"kind": kind, "amount": amount, "dtypes": dtypes or [], "!superclasses": []}
    return Dag(record, [], None)


def spell(one: Dag) -> str:
    record = one.operator
    arguments = [str(record["amount"])] * bool(record["amount"]) + ['"reason"']
    arguments += ["HalfTypes"] * bool(record["dtypes"])
    return f"({WORDS[record['kind']]}<{', '.join(arguments)}>)"


def with_statement(pattern: Pattern, new: Dag) -> Pattern:
    """A suggestion takes the place of an earlier one of its kind, which it covers."""

    def is_covered(old: Dag) -> bool:
        same = all(old.operator[key] == new.operator[key] for key in ("kind", "dtypes"))
        return same and "reason" not in old.operator

    return replace(pattern, statements=[*(s for s in pattern.statements if not is_covered(s)), new])


def suggest(failure: Failure) -> Dag | None:
    if failure.mismatch.floats is None:
        return None
    dtype = failure.mismatch.floats[0].dtype
    epsilon, floor, _ = limits(dtype)
    expected, actual = map(widen, failure.mismatch.floats)
    error = np.abs(expected - actual)
    dtypes = HALF_TYPES if dtype.name in HALF_TYPES else None
    # NaN, where one side is not finite, passes neither test.
    relative = float(np.max(error / (epsilon * np.abs(expected) + floor)))
    if relative <= (MOST_IN_HALF_TYPES if dtypes else MOST_RELATIVE) and relative * epsilon < 0.25:
        return statement("tolerance", 2 ** math.ceil(math.log2(max(2 * relative, 16))), dtypes)

    inputs = [value for value in failure.values if not is_exact(value)]
    if not all(np.isfinite(widen(value)).all() for value in inputs):
        return statement("finite")
    absolute = float(np.max(error)) / epsilon
    if absolute <= MOST_ABSOLUTE and absolute * epsilon < 0.25:
        return statement("absolute", 2 ** math.ceil(math.log2(max(2 * absolute, 1))), dtypes)
    for factors in (2, 3, 4):
        if not all(Domain("moderate", (factors,)).contains(value).all() for value in inputs):
            return statement("moderate", factors)
    return None
