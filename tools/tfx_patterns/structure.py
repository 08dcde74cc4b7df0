"""Finds what is no pattern at all, on which mlir-tblgen and mistakes.py would fail."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .records import Dag, Leaf, Pattern, Record, Records
from .source import Source
from .spelling import word_of
from .toolchain import CrashedToolError, ToolError

GROUPS = "either", "variadic"
RESULT_DIRECTIVES = "returnType", "location", "replaceWithValue"
# A regular expression for the place, and the message.
Fault = tuple[str, str]


@contextlib.contextmanager
def locating_failures(file: Path) -> Iterator[None]:
    """TableGen lets any field be unset or of another form, which no list of checks would cover."""
    try:
        yield
    except (CrashedToolError, TypeError, LookupError, ValueError, AttributeError) as error:
        source = Source(file)
        if unset := re.search(r"[<\[,]\s*(\?)\s*[>\],]", source.syntax):
            message = "? leaves a value unset; give one"
            raise ToolError(source.error(unset.start(1), message)) from None
        cause = "TableGen crashes" if isinstance(error, CrashedToolError) else repr(error)
        message = f"a record of this file cannot be read ({cause}); take out one at a time"
        raise ToolError(source.error(0, message)) from None


def has_bad_operator(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(has_bad_operator, value))
    if not (isinstance(value, dict) and value.get("kind") == "dag"):
        return False
    is_record = isinstance(value["operator"], dict) and "def" in value["operator"]
    return not is_record or has_bad_operator(value["args"])


def review_record(records: Records, record: Record) -> Iterator[Fault]:
    if not re.fullmatch(r"[A-Za-z_]\w*", record["!name"], re.ASCII):
        yield "def", "a pattern's name has only letters, digits and _"
    fields = "sourcePattern", "resultPatterns", "constraints", "supplementalPatterns", "statements"
    if has_bad_operator([record.get(field) for field in fields]):
        text, line = records.vocabulary + records.source.code, records.line_of(record)
        values = re.findall(r"defvar (\w+) =(?!\s*\w+\s*[;<])", text)
        used = re.findall(r"\(\s*(\w+)", records.source.syntax[: records.source.span_of(line)[1]])
        if word := next((word for word in reversed(used) if word in values), None):
            yield rf"(?<=\(){word}", f"{word} is a value already; drop the parentheses around it"
        else:
            yield "def", "what follows a parenthesis must be an op or a word, not a value"


def review_match(dag: Dag, is_root: bool = False) -> Iterator[Fault]:
    word = word_of(dag)
    is_own_test = dag.is_a("NativeCodeCall") and not dag.is_a("Word")
    if not dag.is_a("Op") and (is_root or not (word in GROUPS or is_own_test)):
        yield word, f"{word} is no op, and so cannot be matched; write the op as TF_NameOp"
        return
    for argument in dag.arguments:
        if isinstance(argument, Dag):
            yield from review_match(argument)
        elif isinstance(argument, Leaf):
            classes = argument.record["!superclasses"] if argument.record else []
            if "Constraint" not in classes or "Condition" in classes:
                place = re.escape(argument.text) if not argument.record else "def"
                yield place, f"a match cannot hold {argument.text}; give a name, and a condition"


def review_pattern(pattern: Pattern) -> Iterator[Fault]:
    yield from review_match(pattern.source, is_root=True)
    for dag in (dag for step in pattern.steps for dag in step.walk()):
        is_known = any(map(dag.is_a, ["Op", "NativeCodeCall", "Constraint"]))
        if not is_known and dag.word not in RESULT_DIRECTIVES:
            yield word_of(dag), f"{word_of(dag)} is neither an op nor a word that makes a value"


def find_malformed(records: Records) -> list[str]:
    faults = [
        (records.line_of(record), fault)
        for record in records.instances("Pattern")
        for fault in review_record(records, record)
    ]
    if not faults:
        faults = [(one.line, fault) for one in records.patterns() for fault in review_pattern(one)]
    source = records.source
    return [source.error(source.find(place, line), message) for line, (place, message) in faults]
