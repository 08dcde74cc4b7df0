"""Searches for forms of an op that its kernel accepts: types, attributes and shapes."""

import itertools
import math
import random
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import tensorflow as tf

from ..records import Pattern
from .form import TYPINGS, Array, Form, Operand, Result, Shape
from .hints import Sketch, Wish, sketch_with_variables
from .runner import Runner
from .signature import DTYPES, Signature, is_handle
from .values import Drawer

RANKS = (2, 1, 3, 0, 4, 2, 1, 3, 2, 4, 5)
SIZES = (1, 2, 2, 3, 3, 4, 5)
LARGEST_RESULT = 10_000
# How an operand's shape follows from a shape that the form is built around.
DATA_ROLES = ("same", "scalar", "last", "second", "first", "broadcast", "matrix", "turned", "rest")
# What an operand of indices holds.
INDEX_ROLES = (
    "axis",
    "axes",
    "order",
    "shape",
    "rows",
    "labels",
    "count",
    "zeros",
    "ones",
    "pairs",
)


def draw_shape(rng: random.Random, rank: int) -> Shape:
    shape = [rng.choice(SIZES[: 4 if rank > 4 else None]) for _ in range(rank)]
    if shape and rng.random() < 0.25:
        # An empty axis, or one that is long enough for the kernels' vector loops.
        shape[rng.randrange(rank)] = rng.choice([0, 19 if rank < 4 else 0])
    return tuple(shape)


def data_shape(rng: random.Random, role: str, shape: Shape) -> Shape:
    if role == "broadcast":
        return tuple(rng.choice([1, size]) for size in shape[rng.randint(0, len(shape) // 2) :])
    return {
        "same": shape,
        "scalar": (),
        "last": shape[-1:],
        "second": shape[1:2],
        "first": shape[:1],
        "matrix": (*shape[:-2], *shape[-1:], rng.choice(SIZES)),
        "turned": (*shape[:-2], *shape[:-3:-1]),
        "rest": shape[1:],
        "filter": (*[rng.randint(1, 2) for _ in shape[2:]], *shape[-1:], rng.choice(SIZES)),
    }[role]


def index_value(rng: random.Random, role: str, shape: Shape) -> Any:
    rank, (rows, columns) = len(shape), (shape[0], shape[-1]) if shape else (1, 1)
    if role == "axes":
        axes = rng.sample(range(rank), rng.randint(0, rank))
        return [axis - rng.choice([0, rank]) for axis in axes]
    return {
        "axis": rng.randint(-rank, rank),
        "order": rng.sample(range(rank), rank),
        "shape": rng.choice([shape, rng.sample(shape, rank), [-1], [2, *shape]]),
        "rows": [rng.randrange(max(rows, 1)) for _ in range(rng.randint(0, 4))],
        "labels": sorted(rng.randrange(max(columns, 1)) for _ in range(rows)),
        "count": rng.choice([0, 1, 2, 5, columns]),
        "zeros": [rng.choice([0, 0, 1]) for _ in shape],
        "ones": [rng.choice([1, 1, 2]) for _ in shape],
        "pairs": np.reshape([rng.randint(0, 2) for _ in range(2 * rank)], (rank, 2)),
    }[role]


def ignores_shapes(form: Form, results: list[Array]) -> bool:
    """Some kernels take any shapes with equally many elements, which no program may count on."""
    shapes = list(dict.fromkeys(o.shape for o in form.operands if o.fixed is None))
    if len(shapes) < 2 or len(set(map(math.prod, shapes))) > 1 or not results:
        return False
    try:
        return results[0].shape in shapes and results[0].shape != np.broadcast_shapes(*shapes)
    except ValueError:
        return True


def mentioned_values(patterns: list[Pattern]) -> list[Any]:
    records = [condition.operator for pattern in patterns for condition in pattern.conditions]
    numbers = [float(number) for record in records for number in record.get("numbers", [])]
    return numbers + [record["compared"] for record in records if "compared" in record]


class Search:
    def __init__(self, runner: Runner, patterns: list[Pattern], seed: int = 0) -> None:
        self.runner = runner
        self.signature = Signature(patterns[0].op, mentioned_values(patterns))
        self.rng = random.Random(f"{patterns[0].op} {seed}")
        # The roles and attributes of accepted forms, from which most new ones are bred.
        self.accepted: list[tuple[dict[str, str], dict[str, Any]]] = []
        self.last_error = "it has no CPU kernel"

    def draw_attributes(self) -> dict[str, Any]:
        """An attribute that is left out has its default."""
        signature, rng = self.signature, self.rng
        return {
            name: rng.choice(values)
            for name, values in signature.candidates.items()
            if values and (name not in signature.defaults or rng.random() < 0.8)
        }

    def draw_roles(self, names: dict[str, bool]) -> dict[str, str]:
        """`names` tells for each operand whether it holds indices."""
        rng = self.rng
        data = [*DATA_ROLES, "filter"]
        inherited = rng.choice(self.accepted)[0] if self.accepted and rng.random() < 0.7 else None
        others = rng.choice(["same", "same", "broadcast", *data])
        changed = rng.choice([None, *names]) if rng.random() < 0.7 else None
        roles = {}
        for position, (name, is_index) in enumerate(names.items()):
            if inherited and name in inherited and name != changed:
                roles[name] = inherited[name]
            elif is_index:
                roles[name] = rng.choice(INDEX_ROLES)
            elif name == changed and len(names) > 1:
                roles[name] = rng.choice(["broadcast", "broadcast", *data])
            else:
                roles[name] = others if position else "same"
        return roles

    def propose(
        self, dtype: tf.DType, rank: int, pinned: dict[str, Any]
    ) -> tuple[Form, dict[str, str]] | None:
        signature, rng, op = self.signature, self.rng, self.signature.op
        derived = {
            name: dtype if name == signature.main_type else rng.choice(dtypes)
            for name, dtypes in signature.types.items()
        }
        derived |= {name: least + rng.randrange(4) for name, least in signature.counts.items()}
        members = [
            (arg, f"{arg.name}_{at}" if arg.number_attr else arg.name)
            for arg in op.input_arg
            for at in range(derived[arg.number_attr] if arg.number_attr else 1)
        ]
        attributes = self.draw_attributes()
        if self.accepted and attributes and rng.random() < 0.3:
            kept = rng.choice(list(attributes))
            attributes = rng.choice(self.accepted)[1] | {kept: attributes[kept]}
        attributes |= pinned

        shape, roles = draw_shape(rng, rank), {}
        sketch: Sketch | None = Sketch(shape)
        if signature.has_variables:
            sketch = sketch_with_variables(Wish(op, dtype, shape, rng))
        else:
            roles = self.draw_roles({name: signature.is_index(arg) for arg, name in members})
        if sketch is None:
            return None

        operands = []
        for arg, name in members:
            kind = dtype if is_handle(arg) else derived.get(arg.type_attr) or tf.as_dtype(arg.type)
            value, size = sketch.values.get(name), sketch.shapes.get(name, ())
            source = sketch.sources.get(name, "argument")
            if is_handle(arg):
                size = sketch.shape
            elif name in roles and signature.is_index(arg):
                value = index_value(rng, roles[name], shape)
                source = rng.choice(["constant", "constant", "argument"])
            elif name in roles:
                size = data_shape(rng, roles[name], shape)
            fixed = None if value is None else np.array(value).astype(kind.as_numpy_dtype)
            size = size if fixed is None else fixed.shape
            never = sketch.never.get(name)
            operands.append(
                Operand(arg.name, name, kind, size, is_handle(arg), fixed, source, never)
            )
        form = Form(op, operands, attributes | sketch.attributes, derived)
        return replace(form, raises=sketch.raises, needs_xla=sketch.needs_xla), roles

    def complete(self, form: Form) -> Form | None:
        """The form with the types of its results, if the kernel accepts it."""
        outcome = self.runner.kernel(form, Drawer(form, None, self.rng).ordinary())
        if bool(outcome.error) != form.raises:
            self.last_error = outcome.error or "it did not raise"
            return None
        if form.raises:
            return replace(
                form, results=[Result(a.name, form.dtype, ()) for a in form.op.output_arg]
            )
        if any(value.size > LARGEST_RESULT for value in outcome.values):
            return None
        if not self.signature.has_variables and ignores_shapes(form, outcome.values):
            return None
        counts = form.derived | form.attributes
        names = [
            f"{arg.name}_{at}" if arg.number_attr else arg.name
            for arg in form.op.output_arg
            for at in range(counts[arg.number_attr] if arg.number_attr else 1)
        ]
        pairs = zip(names, outcome.values, strict=False)
        return replace(form, results=[Result(n, tf.as_dtype(v.dtype), v.shape) for n, v in pairs])

    def find(
        self, dtype: tf.DType, rank: int, attempts: int, pinned: dict[str, Any]
    ) -> Form | None:
        for _ in range(attempts):
            proposal = self.propose(dtype, rank, pinned)
            if proposal and (form := self.complete(proposal[0])):
                self.accepted.append((proposal[1], form.attributes))
                return form
        return None

    def dtypes(self) -> Iterator[tf.DType]:
        """Each type in turn. The first, which is f32 if the op takes it, has every third place."""
        first, *others = self.signature.main_dtypes
        for position, dtype in enumerate(itertools.cycle(others or [first])):
            yield from [first, dtype] if position % 2 == 0 else [dtype]

    def forms(self, count: int) -> list[Form]:
        op = self.signature.op
        if any(arg.type_list_attr or arg.is_ref for arg in [*op.input_arg, *op.output_arg]):
            self.last_error = "the check draws no references and no lists of mixed types"
            return []
        if not (op.input_arg and all(self.signature.types.values())):
            return []
        found: list[Form] = []
        ranks, misses = itertools.cycle(RANKS), 0
        for dtype in itertools.islice(self.dtypes(), 2 * count):
            # A rank that the op does not take gives way to the next.
            attempts = 8 if found else 100
            tries = (self.find(dtype, rank, attempts, {}) for rank in itertools.islice(ranks, 4))
            if form := next(filter(None, tries), None):
                found.append(replace(form, typing=self.rng.choice(["static", *TYPINGS])))
            misses += not found
            if len(found) == count or misses > 12:
                break
        return found

    def forms_like(self, models: list[Form], tested: set[str], count: int) -> list[Form]:
        """More forms for a pattern that took `models`, and whose conditions test these names."""
        found, rng = [], self.rng
        for model in rng.choices(models, k=count):
            attributes = self.signature.defaults | model.attributes
            names = (name for name in self.signature.candidates if name in tested)
            pinned = {name: attributes[name] for name in names if attributes.get(name) is not None}
            tests_operands = bool(tested - set(self.signature.candidates))
            is_alike = tests_operands and rng.random() < 0.7
            dtype = model.dtype if is_alike else rng.choice(self.signature.main_dtypes)
            ranks = [*rng.sample(RANKS, 2), len(model.operands[0].shape)]
            if form := next(filter(None, (self.find(dtype, r, 6, pinned) for r in ranks)), None):
                found.append(
                    replace(form, typing=model.typing if is_alike else rng.choice(TYPINGS))
                )
        return found

    def neighbours(self, form: Form) -> Iterator[Form]:
        """`form` with one thing changed, for conditions to refuse. The kernel may reject these."""
        for name, values in self.signature.candidates.items():
            yield from (replace(form, attributes=form.attributes | {name: v}) for v in values)
        yield from (replace(form, typing=typing) for typing in TYPINGS)
        yield replace(form, operands=[replace(o, source="argument") for o in form.operands])
        for dtype in DTYPES:
            operands = [
                replace(o, dtype=dtype) if o.dtype == form.dtype and o.fixed is None else o
                for o in form.operands
            ]
            results = [
                replace(r, dtype=dtype) if r.dtype == form.dtype else r for r in form.results
            ]
            yield replace(form, operands=operands, results=results)
