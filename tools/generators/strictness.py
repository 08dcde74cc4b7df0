"""Which of the registry's rules TensorFlow's verifier enforces, found by asking it.

TensorFlow's own IR often bends the registry's rules, and all of it must open here. So a rule counts
only if the verifier takes a valid use of the op, and refuses the same use with that rule broken.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from op_registry import (
    DTYPES,
    OpDef,
    derivable_attributes,
    dialect_form,
    is_public,
    is_variadic,
    reprint,
    tf,
)

FLOAT, INT32 = tf.float32.as_datatype_enum, tf.int32.as_datatype_enum
PLAIN_KINDS = ("bool", "float", "int", "string", "list")
LIST_LENGTH = 2
# Results count from here, so that one number names an operand or a result.
RESULTS = 1000


@dataclass
class Rules:
    """Operands and results are named by their position in the signature."""

    counts: bool = False
    dtypes: dict[int, frozenset[int]] = field(default_factory=dict)
    tied: set[int] = field(default_factory=set)
    required: set[str] = field(default_factory=set)
    kinds: set[str] = field(default_factory=set)
    choices: set[str] = field(default_factory=set)
    minimums: set[str] = field(default_factory=set)
    broadcasts: bool = False
    keeps_shape: bool = False


def arguments(op: OpDef) -> dict[int, OpDef.ArgDef]:
    return dict([*enumerate(op.input_arg), *enumerate(op.output_arg, RESULTS)])


def registry_dtypes(op: OpDef, arg: OpDef.ArgDef) -> list[int]:
    if arg.type:
        return [arg.type]
    (attr,) = (a for a in op.attr if a.name in (arg.type_attr, arg.type_list_attr))
    return [dtype for dtype in attr.allowed_values.list.type if dtype in DTYPES] or list(DTYPES)


def dtype_groups(op: OpDef) -> list[list[int]]:
    groups: dict[object, list[int]] = {}
    for position, arg in arguments(op).items():
        groups.setdefault(arg.type_attr or position, []).append(position)
    return list(groups.values())


def plain_attributes(op: OpDef) -> list[OpDef.AttrDef]:
    derived = derivable_attributes(op)
    return [a for a in op.attr if a.name not in derived and a.type.startswith(PLAIN_KINDS)]


def registry_rules(op: OpDef) -> Rules:
    """Missing attributes aside: TensorFlow's hand-written IR mostly leaves them out."""
    plain = plain_attributes(op)
    return Rules(
        counts=True,
        dtypes={at: frozenset(registry_dtypes(op, arg)) for at, arg in arguments(op).items()},
        tied={at for at, arg in arguments(op).items() if arg.type_attr},
        kinds={attr.name for attr in plain},
        choices={a.name for a in plain if a.type == "string" and a.allowed_values.list.s},
        minimums={attr.name for attr in plain if attr.has_minimum and attr.type != "string"},
    )


def plausible_value(attr: OpDef.AttrDef, length: int | None = None) -> str:
    kind = attr.type.removeprefix("list(").removesuffix(")")
    text = (attr.allowed_values.list.s or [attr.default_value.s])[0].decode()
    number = max(attr.minimum, attr.default_value.i if attr.HasField("default_value") else 1)
    value = {
        "bool": str(attr.default_value.b).lower(),
        "float": "1.0 : f32",
        "func": "@callee",
        "int": str(number if kind == attr.type else 1),
        "shape": "#tf_type.shape<*>",
        "string": f'"{attr.default_value.s.decode() or text}"',
        "tensor": "dense<1.0> : tensor<f32>",
        "type": "f32",
    }[kind]
    if kind == attr.type:
        return value
    if length is None:
        usual = len(attr.default_value.list.i) if attr.HasField("default_value") else 4
        length = max(attr.minimum, usual if kind == "int" else 0)
    return f"[{', '.join([value] * length)}]"


@dataclass(frozen=True)
class Use:
    """One use of an op. Values have an unknown shape unless `shapes` has theirs."""

    op: OpDef
    dtypes: dict[int, int]
    attributes: dict[str, str]
    shapes: tuple[str, ...] = ()

    def text(self, name: str) -> str:
        shapes = iter(self.shapes)
        types: list[list[str]] = [[], []]
        for position, arg in arguments(self.op).items():
            tensor = f"tensor<{next(shapes, '*x')}{DTYPES[self.dtypes[position]]}>"
            types[position >= RESULTS].extend([tensor] * (LIST_LENGTH if is_variadic(arg) else 1))
        operands, results = types
        names = [f"%{index}" for index in range(len(operands))]
        parameters = ", ".join(map(": ".join, zip(names, operands, strict=True)))
        attributes = ", ".join(f"{key} = {value}" for key, value in self.attributes.items())
        return (
            f'func.func @{name}({parameters}) {{ "tf.{self.op.name}"({", ".join(names)}) '
            f"{{{attributes}}} : ({', '.join(operands)}) -> ({', '.join(results)}) return }}"
        )

    def with_dtype(self, positions: Iterable[int], dtype: int) -> "Use":
        return replace(self, dtypes=self.dtypes | dict.fromkeys(positions, dtype))

    def with_attribute(self, name: str, value: str | None) -> "Use":
        others = {key: text for key, text in self.attributes.items() if key != name}
        return replace(self, attributes=others | ({name: value} if value else {}))


def refused(uses: list[Use]) -> list[bool]:
    """The verifier reports each function, and each stands on a line of its own."""
    report = reprint("\n".join(use.text(f"f{line}") for line, use in enumerate(uses)))
    lines = {int(line) for line in re.findall(r"(?m)^-:(\d+):\d+: error", report)}
    return [line + 1 in lines for line in range(len(uses))]


def is_refused(use: Use) -> bool:
    return refused([use])[0]


def valid_use(op: OpDef) -> Use | None:
    derived = derivable_attributes(op) - dialect_form(op).properties
    attributes = {a.name: plausible_value(a) for a in op.attr if a.name not in derived}
    for name, args in (("operand", op.input_arg), ("result", op.output_arg)):
        if f"{name}SegmentSizes" in dialect_form(op).properties:
            sizes = ", ".join(str(LIST_LENGTH if is_variadic(arg) else 1) for arg in args)
            attributes[f"{name}SegmentSizes"] = f"array<i32: {sizes}>"
    allowed = {at: registry_dtypes(op, arg) for at, arg in arguments(op).items()}
    dtypes = {at: next(d for d in (FLOAT, INT32, *ds) if d in ds) for at, ds in allowed.items()}
    lacking = {a.name for a in op.attr if a.HasField("default_value")}
    candidates = [attributes, {k: v for k, v in attributes.items() if k not in lacking}]
    uses = (Use(op, dtypes, candidate) for candidate in candidates)
    return next((use for use in uses if not is_refused(use)), None)


def find_dtype_rules(use: Use, rules: Rules) -> None:
    args = arguments(use.op)
    for group in dtype_groups(use.op):
        allowed = registry_dtypes(use.op, args[group[0]])
        others = [dtype for dtype in DTYPES if dtype not in allowed]
        verdicts = refused([use.with_dtype(group, dtype) for dtype in others])
        taken = {*allowed, *(d for d, is_bad in zip(others, verdicts, strict=True) if not is_bad)}
        rules.dtypes |= dict.fromkeys(group, frozenset(taken))
        if len(group) == 1:
            continue
        seconds = (d for d in allowed if d != use.dtypes[group[0]])
        second = next((d for d in seconds if not is_refused(use.with_dtype(group, d))), None)
        if second:
            verdicts = refused([use.with_dtype([at], second) for at in group])
            rules.tied |= {at for at, is_bad in zip(group, verdicts, strict=True) if is_bad}


def find_attribute_rules(use: Use, rules: Rules) -> None:
    def enforced(attr: OpDef.AttrDef, value: str | None) -> bool:
        return is_refused(use.with_attribute(attr.name, value))

    registry = registry_rules(use.op)
    for attr in use.op.attr:
        if attr.name in use.attributes and not attr.HasField("default_value"):
            rules.required |= {attr.name} if enforced(attr, None) else set()
        if attr.name in registry.kinds and enforced(attr, "affine_map<() -> ()>"):
            rules.kinds.add(attr.name)
        if attr.name in registry.choices and enforced(attr, '"?"'):
            rules.choices.add(attr.name)
        if attr.name in registry.minimums:
            below = attr.minimum - 1
            value = str(below) if attr.type == "int" else plausible_value(attr, below)
            if (attr.type == "int" or below >= 0) and enforced(attr, value):
                rules.minimums.add(attr.name)


def find_shape_rules(use: Use, rules: Rules) -> None:
    def refuses(*cases: tuple[str, ...]) -> list[bool]:
        return refused([replace(use, shapes=shapes) for shapes in cases])

    inputs, outputs = use.op.input_arg, use.op.output_arg
    if len(outputs) != 1 or any(map(is_variadic, [*inputs, *outputs])):
        return
    if len(inputs) == 1 and inputs[0].type_attr == outputs[0].type_attr != "":
        cases = ("2x3x", "2x3x"), ("4x", "4x"), ("2x3x", "3x2x"), ("2x", "3x")
        rules.keeps_shape = refuses(*cases) == [False, False, True, True]
    elif len(inputs) in (2, 3):
        rest = ("",) * (len(inputs) - 2)
        rules.broadcasts = refuses(
            (*rest, "5x2x1x", "1x3x", "5x2x3x"),
            (*rest, "1x3x", "5x2x1x", "5x2x3x"),
            (*rest, "2x", "3x", "*x"),
        ) == [False, False, True]


def rules_of(op: OpDef) -> Rules:
    """An op that TensorFlow's dialect lacks has the registry's rules."""
    if not dialect_form(op).known:
        return registry_rules(op) if is_public(op) else Rules()
    rules = Rules()
    if use := valid_use(op):
        rules.counts = True
        for find in (find_dtype_rules, find_attribute_rules, find_shape_rules):
            find(use, rules)
    return rules
