"""Says each pattern of a file again, in a form that mlir-tblgen compiles rightly.

It shares one matcher among equal subtrees and then mixes up their names, compares only the first
members of two lists, and refuses a second use of the name of an op or an attribute. So here no two
subtrees are equal, no name is bound twice, and conditions say which values are the same.
"""

import copy
import json
import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from .records import Dag, Leaf, Name, Pattern, Record, Records, Term
from .toolchain import RESTATED, ToolError

PATTERN_BASE = "mlir/IR/PatternBase.td"
# Follows each name of the N-th pattern, as TfxMatchN.
MARK = "TfxMatch"
# The variables of mlir-tblgen's code, from which a user's name must stay apart.
GENERATED_NAME = r"v\d+|op\d+|castedOp\d+|local_op_\d+|either\w+|variadic_operand_range|arg\d+_\d+"
# The patterns as they were written become this op's, and their code is dropped.
SKIPPED = """\
include "mlir/IR/OpBase.td"
def TfxSkippedDialect : Dialect { let name = "skipped"; }
def TfxSkipped : Op<TfxSkippedDialect, "op">;
"""
NEUTRAL_FIELDS = {
    "sourcePattern": "(TfxSkipped)",
    "resultPatterns": "[]",
    "constraints": "[]",
    "supplementalPatterns": "[]",
}
WORDS = """\
def TfxSame : Constraint<CPred<"::mlir::tfx::drr::areSame($0, $1)">>;
class TfxHasUses<int n> : Requires<
    "::mlir::tfx::drr::isOnlyUsedIn($0, tblgen_ops, " # n # ")", HasOneUse.summary>;
"""


def needs_restating(pattern: Pattern) -> bool:
    names = [name for name in pattern.source.names if name != "_"]
    is_flat = len(pattern.source.names) == len(pattern.source.arguments)
    return not is_flat or len(set(names)) < len(names)


@dataclass(frozen=True)
class Repeat:
    """A place in the match, now called `stand_in`, that must hold the value `name`."""

    name: str
    stand_in: str


class Restatement:
    def __init__(self, pattern: Pattern, number: int) -> None:
        self.pattern, self.mark = pattern, f"{MARK}{number}"
        self.ops = {dag.name: dag for dag in reversed(pattern.matched_ops) if dag.name}
        self.repeats: list[Repeat] = []
        self.bound: set[str] = set()
        self.unnamed = 0
        self.source = self.untie(pattern.source)

    def as_value(self, name: str) -> str:
        """An op of the match stands for its first result."""
        has_several = name in self.ops and len(self.ops[name].operator["results"]["args"]) > 1
        return f"{name}__0" if has_several else name

    def untie(self, term: Term) -> Term:
        name, is_op = term.name, isinstance(term, Dag) and term.is_a("Op")
        if name and name != "_":
            op = self.ops.get(re.sub(r"__\d+$", "", name))
            if name in self.bound or (op and op is not term):
                name = f"tblgen_same{len(self.repeats)}"
                if isinstance(term, Dag) and is_op:
                    self.ops[name] = term
                self.repeats.append(Repeat(str(term.name), name))
            self.bound.add(name)
        elif is_op:
            name = f"tblgen_unnamed{self.unnamed}"
            self.unnamed += 1
        if isinstance(term, Dag):
            return Dag(term.operator, [self.untie(one) for one in term.arguments], name)
        return Name(name or "_") if isinstance(term, Name) else replace(term, name=name)

    def write_name(self, name: str | None) -> str:
        if name in (None, "_"):
            return "$_"
        return "$" + re.sub(r"(__\d+)?$", rf"{self.mark}\1", str(name), count=1)

    def write(self, term: Term, operator: str = "") -> str:
        if isinstance(term, Name):
            return self.write_name(term.name)
        name = f":{self.write_name(term.name)}" if term.name else ""
        if isinstance(term, Leaf):
            return term.text + name
        arguments = ", ".join(map(self.write, term.arguments))
        return f"({operator or term.operator['!name']}{name} {arguments})"

    def write_constraint(self, dag: Dag) -> str:
        if dag.word == "HasOneUse":
            repeats = Counter(self.as_value(repeat.name) for repeat in self.repeats)
            if more := repeats[self.as_value(dag.names[0])]:
                return self.write(dag, f"TfxHasUses<{more + 1}>")
        return self.write(dag)

    def write_def(self, records: Records, record: Record) -> str:
        def listed(field: str) -> str:
            return ", ".join(self.write(records.dag(one)) for one in record[field])

        constraints = [
            f"(TfxSame {self.write_name(self.as_value(repeat.name))}, "
            f"{self.write_name(self.as_value(repeat.stand_in))})"
            for repeat in self.repeats
        ]
        constraints += [self.write_constraint(records.dag(one)) for one in record["constraints"]]
        return (
            f"def {self.pattern.name}{self.mark} : Pattern<(TfxSkipped), []> {{ "
            f"let sourcePattern = {self.write(self.source)}; "
            f"let resultPatterns = [{listed('resultPatterns')}]; "
            f"let constraints = [{', '.join(constraints)}]; "
            f"let supplementalPatterns = [{listed('supplementalPatterns')}]; "
            f"let benefitDelta = {self.write(records.dag(record['benefitDelta']))}; }}\n"
        )


def neutral_pattern_base(records: Records) -> str:
    text = records.tablegen.find(PATTERN_BASE).read_text()
    for field, value in NEUTRAL_FIELDS.items():
        text = re.sub(
            rf"(\S+) {field} = (\w+);", rf"\1 {field} = {value}; \1 {field}AsWritten = \2;", text
        )
    return text.replace("\nclass Pattern<", f"\n{SKIPPED}class Pattern<", 1)


def read_for_restating(records: Records) -> Records:
    """The records again, since the numbers of anonymous ones depend on all that TableGen reads."""
    again = copy.copy(records)
    stand_ins = {PATTERN_BASE: neutral_pattern_base(records)}
    again.all = json.loads(records.tablegen.dump_json(records.file, stand_ins))
    for record in again.instances("Pattern"):
        record.update({field: record[f"{field}AsWritten"] for field in NEUTRAL_FIELDS})
    return again


def include_of(file: Path) -> str:
    escapes = {ord("\\"): "\\\\", ord('"'): '\\"', ord("\n"): "\\n"}
    return f'include "{str(file.absolute()).translate(escapes)}"\n'


def generate_restated(records: Records, restatements: list[Restatement]) -> str:
    """The code of mlir-tblgen, in which the names are marked."""
    defs = zip(restatements, records.instances("Pattern"), strict=True)
    head = include_of(records.file) + WORDS
    text = head + "".join(one.write_def(records, record) for one, record in defs)
    try:
        stand_ins = {RESTATED: text, PATTERN_BASE: neutral_pattern_base(records)}
        return records.tablegen.generate(records.file, "-gen-rewriters", stand_ins)
    except ToolError as error:
        found = re.search(rf"{RESTATED}:(\d+):\d+: error: (.*)", str(error))
        if not found or (position := int(found[1]) - head.count("\n") - 1) < 0:
            raise
        line, message = restatements[position].pattern.line, re.sub(rf"{MARK}\d+", "", found[2])
        raise ToolError(records.source.error(records.source.offset_of(line), message)) from None


def unmark(code: str) -> str:
    return re.sub(rf"\b(?!(?:{GENERATED_NAME}){MARK})(\w+?){MARK}\d+", r"\1", code)
