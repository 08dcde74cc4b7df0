"""Has mlir-tblgen write the C++ of a file's patterns, and completes the part that matches.

include/tfx/Rewrite/Matching.h has what the added code calls.
"""

import itertools
import json
import re
from collections.abc import Iterator

from .records import Dag, Pattern, Record, Records
from .restate import Restatement, generate_restated, needs_restating, read_for_restating, unmark
from .spelling import spell_conditions, spell_tree

DRR = "::mlir::tfx::drr::"
# These comments hold paths, which may hold the end of a comment.
BANNER = r"(?s)\A.*?\n\\\*===-+===\*/\n"
ORIGIN = r"(?s)/\* Generated from:\n.*?\n\*/\n(?=struct \w+ : public ::mlir::RewritePattern \{\n)"
TEXT = r'"(?:[^"\\]|\\.)*"'
FAILURE = re.compile(
    rf"return rewriter\.notifyMatchFailure\(\w+, \[&\]\(::mlir::Diagnostic &diag\) \{{\s*"
    rf"diag << (?P<message>{TEXT});\s*\}}\);"
    rf"|(?P<test>(?P<constraint>{TEXT})\)\)\) \{{\s*|if \(!tblgen_attr\) "
    r"|if \(variadic_operand_range\.size\(\) != (?P<count>\d+)\) )return ::mlir::failure\(\);"
)
PRODUCER = r"(?m)^(\s*auto \*?\w+ = )(\(\*.*\.begin\(\)\)|\w+\[\d+\])\.getDefiningOp\(\);$"
EITHER = r"if\(::mlir::failed\((eitherLambda\d+\(\w+, \w+\))\) && ::mlir::failed\((.*)\)\)\n"
SIGNATURE = r"matchAndRewrite(\(::mlir::Operation \*op0,\s*::mlir::PatternRewriter &rewriter)\) .*"
EACH_ORDER = rf"""matchAndRewrite\1) const override {{
    return {DRR}Orders().tryEach([&](auto &orders) {{ return inOrder(op0, rewriter, orders); }});
  }}
  ::llvm::LogicalResult inOrder\1, {DRR}Orders &tblgen_orders) const {{"""


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def describe_branches(dag: Dag, aliases: dict[str, str]) -> Iterator[str]:
    """What to say if an inner op is not there, for each in the order in which they are sought."""
    position = 0
    for argument in dag.arguments:
        word = argument.word if isinstance(argument, Dag) else ""
        groups = {"either": "no operand of {} is", "variadic": "a member of the list of {} is not"}
        place = groups.get(word, f"operand #{position} of {{}} is not")
        position += 2 if word == "either" else 1
        is_group = isinstance(argument, Dag) and word in groups
        for inner in argument.arguments if isinstance(argument, Dag) and is_group else [argument]:
            if isinstance(inner, Dag):
                yield f"{place.format(spell_tree(dag, aliases))} {spell_tree(inner, aliases)}"
                yield from describe_branches(inner, aliases)


class Matcher:
    """The code of one pattern."""

    def __init__(self, records: Records, pattern: Pattern, record: Record, repeats: list[str]):
        self.pattern = pattern
        self.branches = describe_branches(pattern.source, aliases_in(records))
        self.branch = ""
        self.steps = itertools.count()
        spellings = iter(spell_conditions(pattern, records.source))
        # Whether each test after the tree's is a condition, and its text.
        tests = [(False, f"${name} would stand for two different values") for name in repeats]
        for constraint in map(records.dag, record["constraints"]):
            tests.append((True, "" if constraint.is_a("Statement") else next(spellings)))
        self.tests = iter(tests)

    def explain(self, failure: re.Match[str]) -> str:
        message, is_condition = failure["message"] or failure["constraint"] or "", False
        if message.startswith("\"There's no operation"):
            message = self.branch = literal(next(self.branches))
        elif message.startswith('"castedOp'):
            message = self.branch or message
        elif message.startswith(("\"entities '", "\"value entity '")):
            is_condition, text = next(self.tests)
            message = literal(text)
        elif failure["count"]:
            message = literal(f"a list of operands does not have {failure['count']} members")
        elif not message:
            message = literal("an attribute that the match tests is absent")
        function = "stopAtCondition" if is_condition else "stopInTree"
        arguments = f"rewriter, op0, {next(self.steps)}, {message}"
        return f"{failure['test'] or ''}return {DRR}{function}({arguments});"

    def complete(self, code: str) -> str:
        match, marker, rewrite = code.partition("\n    // Rewrite\n")
        match = FAILURE.sub(self.explain, match)
        # DRR would match an inner op whichever of its results the outer one uses.
        match = re.sub(PRODUCER, rf"\1{DRR}getProducer(\2);", match)
        # It would also keep the first order that fits the tree, though a later test fails in it.
        match, choices = re.subn(
            EITHER, r"if (::mlir::failed(tblgen_orders.swapsNext() ? \2 : \1))\n", match
        )
        if choices:
            match = re.sub(SIGNATURE, EACH_ORDER, match, count=1)
        if self.pattern.matched_ops[1:]:
            match += f"    if (!{DRR}mayReplace(rewriter, tblgen_ops)) return ::mlir::failure();\n"
        return match + marker + rewrite


def aliases_in(records: Records) -> dict[str, str]:
    """The words that the file has for ops."""
    source = records.source
    used = set(re.findall(r"\w+", source.syntax))
    defined = re.findall(r"defvar (\w+) = (TF_\w+Op);", records.vocabulary + source.code)
    return {record: word for word, record in defined if word in used}


def generate_rewriters(records: Records) -> str:
    """A struct for each pattern, by its name."""
    is_restated = any(map(needs_restating, records.patterns()))
    records = read_for_restating(records) if is_restated else records
    restatements = [Restatement(one, number) for number, one in enumerate(records.patterns())]
    if is_restated:
        code = generate_restated(records, restatements)
    else:
        code = records.tablegen.generate(records.file, "-gen-rewriters")
    code = re.sub(BANNER, "", code, count=1).rpartition("[[maybe_unused]] void populateWith")[0]
    helpers, *structs = re.split(ORIGIN, code)
    by_name = {struct.split()[1]: struct for struct in structs}
    if is_restated:
        # Only the skipped patterns are alike, and so share a matcher.
        helpers = re.sub(r"(?ms)^static \S+ static_dag_matcher_\d+\(.*?^\}\n", "", helpers)
    parts = [helpers]
    for one, record in zip(restatements, records.instances("Pattern"), strict=True):
        struct = by_name[one.pattern.name + one.mark * is_restated]
        repeats = [repeat.name for repeat in one.repeats]
        parts.append(Matcher(records, one.pattern, record, repeats).complete(struct))
    return unmark("".join(parts)) if is_restated else "".join(parts)
