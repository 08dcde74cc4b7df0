"""Searches for forms of the tree of ops that a plain `Pat` matches."""

import copy
import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import tensorflow as tf

from ..records import Dag, Leaf, Pattern, Term
from .form import Form, Node, Operand, Shape
from .forms import Search, mentioned_values
from .pins import Pin, Pins
from .runner import Runner
from .signature import Signature
from .values import Drawer

ATTEMPTS_FOR_EACH_OP = 6
MOST_ORDERS = 64


@dataclass
class Part:
    """One op of the match."""

    search: Search
    name: str
    # What stands at each operand: an inner op, or a name. A list has one entry for all its members.
    operands: list["Part | str"] = field(default_factory=list)
    # For each attribute, its key in the tree's form.
    keys: dict[str, str] = field(default_factory=dict)
    # The names in the pattern of the op's operands and attributes, with those of the registry.
    names: list[tuple[str, str]] = field(default_factory=list)
    # What the match itself says, by the registry's names.
    pins: list[Pin] = field(default_factory=list)
    # The list whose members are spelt out with `variadic`.
    spelt_out: str | None = None
    # The result that its user takes.
    result: int = 0

    @property
    def value(self) -> str:
        return f"{self.name}__{self.result}" if self.result else self.name


def is_constant(term: Term) -> bool:
    return isinstance(term, Dag) and (
        term.made_op == "Const" or "m_Constant" in term.operator.get("expression", "")
    )


def literal_of(leaf: Leaf) -> Any:
    """The value of a ConstantAttr such as ConstBoolAttrFalse; None for any other constraint."""
    try:
        return json.loads((leaf.record or {}).get("value", "").translate(str.maketrans("{}", "[]")))
    except ValueError:
        return None


def orders_of(dag: Dag) -> Iterator[Dag]:
    """The match without `either`: as it is written, and then in each other order."""

    def spellings(term: Term) -> list[list[Term]]:
        if not isinstance(term, Dag):
            return [[term]]
        if term.word != "either":
            return [[one] for one in orders_of(term)]
        return [one.arguments[::step] for one in orders_of(term) for step in (1, -1)]

    for parts in itertools.product(*map(spellings, dag.arguments)):
        yield replace(dag, arguments=[term for part in parts for term in part])


@dataclass
class Draft:
    """A form of the tree so far."""

    operands: dict[str, Operand] = field(default_factory=dict)
    attributes: dict[str, Any] = field(default_factory=dict)
    nodes: list[Node] = field(default_factory=list)
    # The results of each op, each as an operand of the next.
    values: dict[str, Operand] = field(default_factory=dict)


class TreeSearch(Search):
    def __init__(self, runner: Runner, pattern: Pattern, seed: int = 0) -> None:
        super().__init__(runner, [pattern], seed)
        self.defaults: dict[str, Any] = {}
        self.roots: list[Part] = []
        # The written order comes last, and so leaves its parts and the names of its attributes.
        for source in reversed(list(itertools.islice(orders_of(pattern.source), MOST_ORDERS))):
            self.numbers = itertools.count(1)
            self.parts: list[Part] = []
            self.candidates: dict[str, list[Any]] = {}
            self.named = {dag.name: dag for dag in source.walk() if dag.name and dag.is_a("Op")}
            self.root = self.add_part(source)
            self.roots.append(self.root)
        # The tree has the attributes of all its ops, and the types of its first.
        self.signature = copy.copy(self.parts[0].search.signature)
        self.signature.candidates, self.signature.defaults = self.candidates, self.defaults

    def add_part(self, dag: Dag) -> Part:
        if known := next((part for part in self.parts if part.name == dag.name), None):
            return known
        search = Search(self.runner, str(dag.made_op))
        search.signature = Signature(
            str(dag.made_op), mentioned_values(self.patterns), self.is_real
        )
        search.rng, op = self.rng, search.signature.op
        part = Part(search, dag.name or "")
        terms = dag.arguments
        for arg, operand in zip(op.input_arg, terms, strict=False):
            self.add_operand(part, arg.name, operand)
        declared = [name for _, name in dag.operator["arguments"]["args"]]
        bound = dict(list(zip(declared, terms, strict=False))[len(op.input_arg) :])
        for attribute, values in search.signature.candidates.items():
            term = bound.get(attribute)
            key = term.name if term and term.name and term.name != "_" else attribute
            if key in self.candidates and not (term and term.name == key):
                key = f"{attribute} of op {len(self.parts) + 1}"
            part.keys[attribute] = key
            part.names.append((key, attribute))
            if isinstance(term, Leaf) and (value := literal_of(term)) is not None:
                part.pins.append(Pin(attribute, "value", value))
                continue
            self.candidates[key] = values
            if attribute in search.signature.defaults:
                self.defaults[key] = search.signature.defaults[attribute]
        part.name = part.name or f"{op.name.lower()}{len(self.parts) + 1}"
        part.names.append((part.name, "matched"))
        self.parts.append(part)
        return part

    def add_operand(self, part: Part, argument: str, term: Term) -> None:
        op, _, result = (term.name or "").partition("__")
        if not isinstance(term, Dag) and op in self.named and not is_constant(self.named[op]):
            part.operands.append(replace(self.add_part(self.named[op]), result=int(result or 0)))
        elif isinstance(term, Dag) and term.word == "variadic":
            part.spelt_out = argument
            part.pins.append(Pin(argument, "count", len(term.arguments)))
            for member in term.arguments:
                self.add_operand(part, argument, member)
        elif isinstance(term, Dag) and term.is_a("Op") and not is_constant(term):
            part.operands.append(self.add_part(term))
        else:
            unnamed = f"{argument}_{next(self.numbers)}"
            name = term.name if term.name and term.name != "_" else unnamed
            part.operands.append(name)
            part.names.append((name, argument))
            part.pins += [Pin(argument, "constant")] * is_constant(term)

    def find_obstacle(self) -> str | None:
        return next(filter(None, (part.search.find_obstacle() for part in self.parts)), None)

    def list_inputs(self, part: Part, form: Form) -> list[tuple["Part | str", str]]:
        """For each operand of one op's form, what stands there, and the name of its value."""
        inputs, entries = [], iter(part.operands)
        for arg in form.op.input_arg:
            members = [operand for operand in form.operands if operand.argument == arg.name]
            is_whole_list = bool(arg.number_attr) and arg.name != part.spelt_out
            shared = next(entries) if is_whole_list else None
            for at in range(len(members)):
                entry = shared or next(entries)
                name = entry.value if isinstance(entry, Part) else entry
                inputs.append((entry, f"{name}_{at}" if is_whole_list else name))
        return inputs

    def build(self, part: Part, dtype: tf.DType, shape: Shape, pins: Pins, draft: Draft) -> bool:
        """Adds the op and those below it. Any of its forms tells which shapes those should give."""
        search, rng = part.search, self.rng
        if any(pin.kind == "constant" and pin.name == part.name for pin in pins.pins):
            names = (entry.name if isinstance(entry, Part) else entry for entry in part.operands)
            pins |= Pins([Pin(name, "constant") for name in names])
        settled = [Pin(key, "value", value) for key, value in draft.attributes.items()]
        own = (pins | Pins(settled)).renamed(part.names) | Pins(part.pins)
        own_dtype = (
            dtype
            if dtype in search.signature.main_dtypes
            else rng.choice(search.signature.main_dtypes)
        )
        pilot = next(filter(None, (search.attempt(own_dtype, shape, own) for _ in range(3))), None)
        sketch = pilot or next(iter(search.propose(own_dtype, shape, own) or []), None)
        if not isinstance(sketch, Form):
            return False

        inputs, given = self.list_inputs(part, sketch), {}
        for position, (entry, name) in enumerate(inputs):
            if isinstance(entry, Part) and name not in draft.values:
                wanted = pilot.operands[position].shape if pilot and rng.random() < 0.7 else shape
                if not self.build(entry, dtype, wanted, pins, draft):
                    return False
            if known := draft.values.get(name) or draft.operands.get(name):
                given[position] = known
        form = self.fit(search, own_dtype, pilot, own, given)
        if not form or len(form.operands) != len(inputs):
            self.last_error = search.last_error
            return False
        self.add_node(part, form, inputs, draft)
        return bool(form.results) or part is self.root

    def fit(
        self,
        search: Search,
        dtype: tf.DType,
        pilot: Form | None,
        pins: Pins,
        given: dict[int, Operand],
    ) -> Form | None:
        """A form of one op with the `given` operands."""

        def agrees(form: Form) -> bool:
            pairs = ((form.operands[at], wanted) for at, wanted in given.items())
            return all(
                (o.shape, o.dtype, o.fixed is None) == (w.shape, w.dtype, w.fixed is None)
                for o, w in pairs
            )

        if pilot and agrees(pilot) and all(operand.fixed is None for operand in given.values()):
            return pilot
        if not given:
            return None
        shape = given[min(given)].shape
        tries = (
            search.attempt(dtype, shape, pins | Pins([], given))
            for _ in range(ATTEMPTS_FOR_EACH_OP)
        )
        return next(filter(None, tries), None)

    def add_node(
        self, part: Part, form: Form, inputs: list[tuple["Part | str", str]], draft: Draft
    ) -> None:
        names = []
        for operand, (entry, name) in zip(form.operands, inputs, strict=True):
            if isinstance(entry, Part):
                name = f"new_{draft.values[name].name}"
            else:
                draft.operands.setdefault(name, replace(operand, argument=entry, name=name))
            names.append(name)
        draft.attributes |= {part.keys[name]: value for name, value in form.attributes.items()}
        prefix = "" if part is self.root else f"{part.name}_"
        results = [replace(result, name=prefix + result.name) for result in form.results]
        draft.nodes.append(Node(form.op, names, part.keys, form.derived, results))
        if results and part is not self.root:
            first = results[0]
            # Integers may be sizes or indices, so the next op must be tried on the real ones.
            fixed = None
            if (
                first.dtype.is_integer
                and form.op.name != "Cast"
                and (first.dtype != form.dtype or not any(o.is_data for o in form.operands))
            ):
                values = self.runner.kernel(form, Drawer(form, None, self.rng).ordinary()).values
                fixed = values[0] if values else None
            draft.values[part.name] = Operand("", first.name, first.dtype, first.shape, fixed=fixed)
            for at, other in enumerate(results[1:], 1):
                draft.values[f"{part.name}__{at}"] = Operand(
                    "", other.name, other.dtype, other.shape
                )

    def attempt(self, dtype: tf.DType, shape: Shape, pins: Pins) -> Form | None:
        draft = Draft()
        if self.roots[1:]:
            self.root = self.rng.choice(self.roots)
        if not self.build(self.root, dtype, shape, pins, draft) or not draft.operands:
            return None
        operands, last = list(draft.operands.values()), draft.nodes[-1]
        return self.complete(Form(last.op, operands, draft.attributes, {}, tree=draft.nodes))


def search_for(runner: Runner, patterns: list[Pattern], seed: int = 0) -> Search:
    """`patterns` are one group of `group_patterns`."""
    if patterns[0].is_plain:
        return TreeSearch(runner, patterns[0], seed)
    return Search(runner, patterns, seed)
