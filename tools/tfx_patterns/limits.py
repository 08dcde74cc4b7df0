"""Turns the `Limit` records of a target's file into C++, which DRR has no form for."""

import json
import re
from collections.abc import Iterator

from .mistakes import suggest
from .records import Dag, Record, Records
from .signatures import Signature

POSITIONAL = {"first", "second", "matched"}
ATTRIBUTE_CLASSES = {
    "bool": "BoolAttr",
    "float": "FloatAttr",
    "int": "IntegerAttr",
    "string": "StringAttr",
    "type": "TypeAttr",
}
TEMPLATE = """\
  tfx::registerLimit({{{family}, tfx::Limit::Kind::{kind}, {ops}, {reason}, [](Operation *op) {{
    OpBuilder builder(op);
{names}    return {test};
  }}}});
"""


def conditions_of(records: Records, limit: Record) -> list[Dag]:
    return [records.dag(condition) for condition in limit["conditions"]]


def signatures_of(records: Records, limit: Record) -> list[Signature]:
    return list(filter(None, map(records.tablegen.signatures.find, limit["ops"])))


def names_of_values(op: Signature) -> set[str]:
    types = (argument.type_attr for argument in [*op.inputs, *op.outputs])
    return {*POSITIONAL, *(argument.name for argument in op.inputs), *filter(None, types)}


def to_expression(records: Records, predicate: Record) -> str:
    """As mlir-tblgen combines predicates."""
    if "predExpr" in predicate:
        return str(predicate["predExpr"])
    parts = [f"({to_expression(records, records.record(one))})" for one in predicate["children"]]
    return {
        "PredCombinerAnd": " && ".join(parts) or "true",
        "PredCombinerOr": " || ".join(parts) or "false",
        "PredCombinerNot": "!" + "".join(parts),
        "PredCombinerConcat": "".join(
            [predicate.get("prefix", ""), *parts, predicate.get("suffix", "")]
        ),
    }[predicate["kind"]["def"]]


def to_test(records: Records, condition: Dag) -> str:
    def fill(found: re.Match[str]) -> str:
        known = {"$": "$", "_builder": "builder"}
        return known.get(found[1]) or f"the_{condition.names[int(found[1])]}"

    expression = to_expression(records, records.record(condition.operator["predicate"]))
    return "(" + re.sub(r"\$(\$|_builder|\d+)", fill, expression) + ")"


def declare(name: str, ops: list[Signature]) -> str:
    """The limit does not apply to an op that has nothing of this name."""
    lookup = f'tfx::drr::findValue(op, "{name}")'
    if ops and name not in names_of_values(ops[0]):
        kind = next(attribute.kind for attribute in ops[0].attributes if attribute.name == name)
        held = ATTRIBUTE_CLASSES.get(kind, "ArrayAttr")
        lookup = f'dyn_cast_or_null<{held}>(tfx::drr::findAttribute(op, "{name}"))'
    return f"    auto the_{name} = {lookup};\n    if (!the_{name})\n      return false;\n"


def register_limits(records: Records) -> str:
    calls = []
    for limit in records.instances("Limit"):
        conditions, ops = conditions_of(records, limit), signatures_of(records, limit)
        names = sorted({name for condition in conditions for name in condition.names})
        calls.append(
            TEMPLATE.format(
                family=json.dumps(records.family, ensure_ascii=False),
                kind=limit["kind"],
                ops=json.dumps(" ".join(limit["ops"])),
                reason=json.dumps(limit["reason"], ensure_ascii=False),
                names="".join(declare(name, ops) for name in names),
                test=" && ".join(to_test(records, one) for one in conditions) or "true",
            )
        )
    return f"const bool hasLimits = [] {{\n{''.join(calls)}  return true;\n}}();\n"


def find_limit_mistakes(records: Records) -> Iterator[str]:
    source, known = records.source, records.tablegen.signatures.names
    for limit in records.instances("Limit"):
        faults = [
            (name, f"there is no op {name}{suggest(name, known)}")
            for name in limit["ops"]
            if name not in known
        ]
        if not records.instances("Target"):
            faults.append(("def", "a limit belongs in the file of a Target"))
        ops = signatures_of(records, limit)
        has = [names_of_values(op) | {one.name for one in op.attributes} for op in ops]
        shared = set.intersection(*has) if has else POSITIONAL
        for condition in conditions_of(records, limit):
            if not condition.is_a("Condition") or len(condition.names) != len(condition.arguments):
                faults.append((condition.word, f"{condition.word} is no condition on names"))
            faults += [
                (f"${name}", f"not each op has a ${name}{suggest(name, shared, '$')}")
                for name in condition.names
                if name not in shared
            ]
        for token, message in faults:
            yield source.error(source.find(re.escape(token), records.line_of(limit)), message)
