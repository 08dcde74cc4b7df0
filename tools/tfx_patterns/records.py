"""The patterns of a `.td` file, as TableGen sees them."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .toolchain import TableGen

Record = dict[str, Any]


@dataclass(frozen=True)
class Name:
    """`$name`."""

    name: str


@dataclass(frozen=True)
class Leaf:
    """Any other argument that is no dag: a record, or a number or string as it was written."""

    text: str
    record: Record | None
    name: str | None


@dataclass(frozen=True)
class Dag:
    operator: Record
    arguments: list["Term"]
    name: str | None

    def is_a(self, superclass: str) -> bool:
        return superclass in self.operator["!superclasses"]

    @property
    def word(self) -> str:
        """What the user calls the operator."""
        return str(self.operator.get("word") or self.operator["!name"])

    @property
    def made_op(self) -> str | None:
        """The name of the op that the operator is, or is said to make."""
        name: str | None = self.operator.get("makes", self.operator).get("opName")
        return name

    @property
    def names(self) -> list[str]:
        return [argument.name for argument in self.arguments if isinstance(argument, Name)]

    def walk(self) -> Iterator["Dag"]:
        for argument in self.arguments:
            if isinstance(argument, Dag):
                yield from argument.walk()
        yield self


Term = Dag | Name | Leaf


@dataclass(frozen=True)
class Pattern:
    # As the passes know it. An anonymous pattern has the name that mlir-tblgen gives it.
    name: str
    family: str
    file: Path
    line: int
    is_built_in: bool
    is_opt_in: bool
    overrides: list[str]
    source: Dag
    steps: list[Dag]
    conditions: list[Dag]
    statements: list[Dag]

    @property
    def op(self) -> str:
        return str(self.source.made_op)

    @property
    def dags(self) -> list[Dag]:
        tops = [self.source, *self.steps, *self.conditions, *self.statements]
        return [dag for top in tops for dag in top.walk()]


class Records:
    def __init__(self, tablegen: TableGen, file: Path) -> None:
        self.file = file
        self.all: dict[str, Any] = json.loads(tablegen.dump_json(file))
        # A `defvar` leaves no record, so only the text tells those words.
        self.vocabulary = tablegen.read_vocabulary()

    def instances(self, superclass: str) -> list[Record]:
        names = self.all["!instanceof"].get(superclass, [])
        in_order = sorted(names, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), name))
        return [self.all[name] for name in in_order]

    def record(self, reference: dict[str, Any]) -> Record:
        record: Record = self.all[reference["def"]]
        if "makes" in record:
            return {**record, "makes": self.all[record["makes"]["def"]]}
        return record

    def dag(self, value: dict[str, Any], name: str | None = None) -> Dag:
        arguments = [self.term(*argument) for argument in value["args"]]
        return Dag(self.record(value["operator"]), arguments, value.get("name") or name)

    def term(self, value: Any, name: str | None) -> Term:
        if value is None:
            return Name(name or "_")
        kind = value.get("kind") if isinstance(value, dict) else None
        if kind == "dag":
            return self.dag(value, name)
        if kind == "def":
            return Leaf(value["def"], self.record(value), name)
        return Leaf(json.dumps(value), None, name)

    def line_of(self, record: Record) -> int:
        places = (place.rpartition(":") for place in record["!locs"])
        return next((int(line) for file, _, line in places if Path(file).name == self.file.name), 1)

    def patterns(self) -> list[Pattern]:
        opt_in = self.instances("OptIn")
        found, anonymous = [], 0
        for record in self.instances("Pattern"):
            name = f"GeneratedConvert{anonymous}" if record["!anonymous"] else record["!name"]
            anonymous += record["!anonymous"]
            found.append(
                Pattern(
                    name=name,
                    family=opt_in[0]["family"] if opt_in else self.file.stem,
                    file=self.file,
                    line=self.line_of(record),
                    is_built_in=bool(self.instances("BuiltIn")),
                    is_opt_in=bool(opt_in),
                    overrides=record.get("overrides", []),
                    source=self.dag(record["sourcePattern"]),
                    steps=[self.dag(step) for step in record["resultPatterns"]],
                    conditions=[self.dag(condition) for condition in record["constraints"]],
                    statements=[self.dag(one) for one in record.get("statements", [])],
                )
            )
        return found


def read_patterns(tablegen: TableGen, files: list[Path]) -> list[Pattern]:
    return [pattern for file in files for pattern in Records(tablegen, file).patterns()]
