"""The signatures of TensorFlow's ops and of custom ones, read without TensorFlow."""

import ast
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The installed package has it in the same place.
TABLE = Path(__file__).resolve().parents[2] / "lib/Dialect/TF/OpSignatures.inc"
DTYPES = """INVALID FLOAT DOUBLE INT32 UINT8 INT16 INT8 STRING COMPLEX64 INT64 BOOL QINT8 QUINT8
QINT32 BFLOAT16 QINT16 QUINT16 UINT16 COMPLEX128 HALF RESOURCE VARIANT UINT32 UINT64"""

# A protobuf message: the values of each field.
Message = dict[str, list[Any]]


@dataclass(frozen=True)
class Argument:
    name: str
    type_attr: str
    number_attr: str
    type_list_attr: str
    # Such as FLOAT, or empty if an attribute tells it.
    dtype: str

    @property
    def count_attr(self) -> str:
        """Empty unless it is a list."""
        return self.number_attr or self.type_list_attr


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str
    default: Message | None
    # The IR must state it, also if the types tell it.
    is_required: bool = False


@dataclass(frozen=True)
class Signature:
    name: str
    inputs: list[Argument]
    outputs: list[Argument]
    attributes: list[Attribute]
    # As in include/tfx/Dialect/TFSignatures.h.
    flags: frozenset[str] = frozenset()


def parse_message(text: str) -> Message:
    """Reads the text form that protobuf itself prints. Only strings lose their quotes."""

    def fields(tokens: Iterator[str]) -> Message:
        message: Message = {}
        while (name := next(tokens, "}")) != "}":
            token = next(tokens)
            value: Any = fields(tokens) if token == "{" else token
            if token.startswith('"'):
                value = ast.literal_eval(f"b{token}").decode(errors="replace")
            message.setdefault(name, []).append(value)
        return message

    return fields(iter(re.findall(r'"(?:\\.|[^"\\])*"|[{}]|[^\s:{}]+', text)))


def first(message: Message, field: str, default: Any = "") -> Any:
    return message.get(field, [default])[0]


def parse_row(row: str) -> Signature:
    stack: list[list[Any]] = [[]]
    for raw, quoted, token in re.findall(r'R"op\((.*?)\)op"|"([^"]*)"|([{}]|\w[^,{}]*|-\d+)', row):
        if token == "{":
            stack.append([])
        else:
            item = stack.pop() if token == "}" else raw or quoted or token
            stack[-1].append(item)
    name, *head, inputs, outputs, attributes = stack[0][0]
    dtypes = dict(enumerate(DTYPES.split()[1:], 1))

    def arguments(rows: list[list[str]]) -> list[Argument]:
        return [Argument(a[0], a[1], a[2], a[3], dtypes.get(int(a[4]), "")) for a in rows]

    return Signature(
        name,
        arguments(inputs),
        arguments(outputs),
        [
            Attribute(
                a[0],
                a[1],
                parse_message(a[2]) if "HasDefault" in a[4] else None,
                "Required" in a[4],
            )
            for a in attributes
        ],
        frozenset(re.findall(r"\w+", " ".join(head[1:]))),
    )


def from_op_def(op: Message) -> Signature:
    def arguments(field: str) -> list[Argument]:
        names = "name", "type_attr", "number_attr", "type_list_attr", "type"
        rows = ([first(arg, name) for name in names] for arg in op.get(field, []))
        return [Argument(a[0], a[1], a[2], a[3], a[4].removeprefix("DT_")) for a in rows]

    attributes = [
        Attribute(first(attr, "name"), first(attr, "type"), first(attr, "default_value", None))
        for attr in op.get("attr", [])
    ]
    return Signature(first(op, "name"), arguments("input_arg"), arguments("output_arg"), attributes)


@functools.cache
def read_table() -> dict[str, str]:
    return {name: row for row, name in re.findall(r'(?m)^(\{"(\w+)".*)', TABLE.read_text())}


class Signatures:
    def __init__(self, extra_ops: str = "") -> None:
        """`extra_ops` is an OpList as text."""
        self.extra_ops = extra_ops
        self.extra = {first(op, "name"): op for op in parse_message(extra_ops).get("op", [])}

    @property
    def names(self) -> set[str]:
        return {*read_table(), *self.extra}

    def find(self, name: str) -> Signature | None:
        if name in read_table():
            return parse_row(read_table()[name])
        return from_op_def(self.extra[name]) if name in self.extra else None
