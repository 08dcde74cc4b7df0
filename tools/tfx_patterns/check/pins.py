"""What a pattern asks of its inputs, so that the search need not hit on it by chance."""

import math
import random
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..examples import DrawnShape, parse_example
from ..records import Pattern
from .form import Operand


@dataclass(frozen=True)
class Pin:
    name: str
    # "value"; "integers"; "rank"; "size", of axis `at`; "each" integer, or the one `at`; "count";
    # or "constant".
    kind: str
    value: Any = None
    at: int | None = None

    def adjust(self, values: Any) -> Any:
        """An attribute's or an operand's value, as the pin wants it."""
        if self.kind == "value":
            return self.value
        if self.kind == "integers":
            # The conditions list an operand's integers flat.
            rows = np.shape(values)[1:]
            fits = rows and math.prod(rows) and len(self.value) % math.prod(rows) == 0
            return np.reshape(self.value, (-1, *rows)) if fits else self.value
        if self.kind != "each" or not np.ndim(values):
            return values
        flat = [
            self.value if self.at in (None, at) else old for at, old in enumerate(np.ravel(values))
        ]
        return np.reshape(flat, np.shape(values)).tolist()


@dataclass(frozen=True)
class Pins:
    pins: list[Pin] = field(default_factory=list)
    # The operands that an earlier op of a tree has settled, by their position.
    given: dict[int, Operand] = field(default_factory=dict)

    def __or__(self, other: "Pins") -> "Pins":
        return Pins(self.pins + other.pins, self.given | other.given)

    def about(self, name: str) -> list[Pin]:
        """`name` is the registry's."""
        return [p for p in self.pins if p.name in (name, name.lower(), f"{name.lower()}_value")]

    def renamed(self, names: list[tuple[str, str]]) -> "Pins":
        return Pins(
            [replace(p, name=new) for p in self.pins for old, new in names if p.name == old]
        )

    def apply(self, operand: Operand, member: int) -> Operand:
        """`member` is its place in a list of operands."""
        for pin in self.about(operand.argument):
            value = pin.value
            if isinstance(value, list) and value and isinstance(value[0], DrawnShape):
                value = value[member % len(value)]
            if isinstance(value, DrawnShape):
                operand = replace(operand, shape=tuple(value), fixed=None, source="argument")
            elif pin.kind in ("value", "integers") or (
                pin.kind == "each" and operand.fixed is not None
            ):
                fixed = np.array(pin.adjust(operand.fixed)).astype(operand.dtype.as_numpy_dtype)
                operand = replace(operand, shape=fixed.shape, fixed=fixed, source="constant")
            elif pin.kind == "constant" and not operand.is_variable:
                operand = replace(operand, source="constant", is_weight=operand.fixed is None)
            elif pin.kind == "rank" and operand.fixed is None and not operand.is_variable:
                # The last axes are those that broadcast.
                operand = replace(operand, shape=operand.shape[::-1][: pin.value][::-1])
            elif pin.kind == "size" and operand.fixed is None and pin.at is not None:
                rank = len(operand.shape)
                sizes = (
                    value if pin.at in (at, at - rank) else n for at, n in enumerate(operand.shape)
                )
                operand = replace(operand, shape=tuple(sizes))
        return operand


def pins_of_conditions(pattern: Pattern, rng: random.Random) -> Pins:
    """Now and then one is left out, since a kernel may not take what a condition asks for."""
    pins = []
    for condition in pattern.conditions:
        record, word, name = condition.operator, condition.word, "".join(condition.names[:1])
        if word in ("IsConstant", "IsKnown"):
            pins.append(Pin(name, "constant"))
        elif word == "Is":
            pins.append(Pin(name, "value", bool(record["isAffirmed"])))
        elif not record.get("isAffirmed") or rng.random() < 0.05:
            continue
        elif word == "IntsAre":
            pins.append(Pin(name, "integers", record["compared"]))
        elif word in ("StringIs", "IntIs"):
            pins.append(Pin(name, "value", record["compared"]))
        elif word == "FloatIs":
            pins.append(Pin(name, "value", float(record["numbers"][0])))
        elif word in ("AllIntsAre", "IntAtIs"):
            pins.append(Pin(name, "each", record["each"], record.get("at")))
        elif word == "RankIs":
            pins.append(Pin(name, "rank", int(record["shown"].split()[-1])))
        elif word == "SizeIs":
            pins.append(Pin(name, "size", record["size"], record["at"]))
        elif word == "CountIs":
            pins.append(Pin(name, "count", record["compared"]))
    return Pins(pins)


def pins_of_examples(patterns: list[Pattern]) -> dict[str, Pins]:
    """By the text of each `Example`."""
    statements = (
        s.operator for pattern in patterns for s in pattern.statements if s.is_a("Example")
    )
    examples = {}
    for text in (statement["reason"] for statement in statements):
        values = parse_example(text).items()
        lists = [
            (n, v) for n, v in values if isinstance(v, list) and v and isinstance(v[0], DrawnShape)
        ]
        pins = [Pin(name, "value", value) for name, value in values]
        examples[text] = Pins(pins + [Pin(name, "count", len(value)) for name, value in lists])
    return examples
