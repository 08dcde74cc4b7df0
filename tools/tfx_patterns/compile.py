"""Turns a `.td` file of patterns into C++, or reports its mistakes at their lines."""

import argparse
import codecs
import json
import os
import re
import sys
from pathlib import Path

from .limits import find_limit_mistakes, register_limits
from .mistakes import find_mistakes, find_unknown_words
from .records import Pattern, Record, Records
from .signatures import TABLE
from .toolchain import UNDECLARED_OPS, VOCABULARY, TableGen, ToolError

TEMPLATE = """\
#include "tfx/Transforms/Decompose.h"
{includes}
namespace {{
namespace of_{function} {{
using namespace mlir;
namespace undeclared {{
using namespace mlir::tfx::drr;
{classes}}}
// `Decompose` binds this name. A plain `Pat` need not.
constexpr Operation *matched = nullptr;
{rewriters}{targets}
void addAll(RewritePatternSet &patterns) {{
{additions}}}
}}
}}
void {function}(mlir::RewritePatternSet &patterns) {{ of_{function}::addAll(patterns); }}
"""


def read_checked(tablegen: TableGen, file: Path) -> Records:
    """Raises ToolError with a located message for each mistake."""
    if file.read_bytes().startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ToolError(
            f"{file}:1:1: error: the file starts with a byte order mark, which TableGen cannot "
            "read; save it as UTF-8 without one"
        )
    if b"include" not in file.read_bytes():
        raise ToolError(f'{file}:1:1: error: the file is empty or lacks include "{VOCABULARY}"')
    try:
        records = Records(tablegen, file)
    except ToolError as error:
        raise ToolError("\n".join(find_unknown_words(tablegen, file)) or str(error)) from None
    if mistakes := [*find_mistakes(records), *find_limit_mistakes(records)]:
        raise ToolError("\n".join(mistakes))
    return records


def match_first_results(rewriters: str) -> str:
    """DRR would match an inner op whichever of its results the outer one uses."""
    operand = r"(?m)^(\s*auto \*?\w+ = )(\(\*.*\.begin\(\)\))\.getDefiningOp\(\);$"
    return re.sub(operand, r"\1::mlir::tfx::drr::getProducer(\2);", rewriters)


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def addition(pattern: Pattern, file_label: str) -> str:
    """lib/Transforms/Decompose/PatternInfo.h reads these labels."""
    labels = [f"family={pattern.family}", f"line={pattern.line}", *["plain"] * pattern.is_plain]
    labels += ["built-in"] * pattern.is_built_in + ["opt-in"] * pattern.is_opt_in
    labels += ["even-if-allowed"] * pattern.applies_to_allowed + ["lowers"] * pattern.lowers
    labels += [f"overrides={name}" for name in pattern.overrides]
    labels += [f"inner=tf.{dag.made_op}" for dag in pattern.matched_ops[:-1]]
    texts = ", ".join([file_label, *map(literal, labels)])
    return f"  patterns.addWithLabel<struct {pattern.name}>({{{texts}}}, patterns.getContext());\n"


def registration(target: Record, family: str) -> str:
    ops = " ".join(name.removeprefix("tf.") for name in target["ops"])
    names = "allowsOps", "dropsAsserts", "sharesIntegers", "knowsDefaults", "foldsConstants"
    flags = [*(str(target[name]) for name in names), target["finish"] or "nullptr"]
    fields = ", ".join([*map(literal, [target["!name"], family, ops]), *flags])
    return f"const bool has_{target['!name']} = (tfx::registerTarget({{{fields}}}), true);\n"


def to_cpp(
    records: Records, patterns: list[Pattern], rewriters: str, function: str, file_label: str
) -> str:
    """Defines `function` to add the patterns, which mlir-tblgen has made `rewriters` of.

    `file_label` is C++ for the text `file=PATH`.
    """
    # Only the families of ops that the code names, since each takes seconds to compile.
    ops = (records.all.get(f"TF_{name}") for name in re.findall(r"\bTF::(\w+Op)\b", rewriters))
    places = " ".join(place for op in ops if op for place in op["!locs"])
    families = sorted(set(re.findall(r"\b(TF\w+Ops)\.td", places)))
    lowered = sorted({pattern.op for pattern in patterns if pattern.lowers})
    words = "LoweringWords" if records.instances("Builds") else "Vocabulary"
    headers = [f"tfx/Transforms/{words}.h", *(f"tfx/Dialect/{name}.h" for name in families)]
    headers += ["tfx/Transforms/TargetWords.h"] * bool(records.instances("Target"))
    registrations = [registration(one, records.family) for one in records.instances("Target")]
    registrations += [register_limits(records)] * bool(records.instances("Limit"))
    registrations += [
        f'const bool lowers_{op} = (tfx::registerLoweredOp("tf.{op}"), true);\n' for op in lowered
    ]
    return TEMPLATE.format(
        includes="\n".join(f'#include "{header}"' for header in headers),
        classes="".join(op["cppClass"] for op in records.instances("TF_UndeclaredOp")),
        rewriters=rewriters,
        targets="".join(registrations),
        function=function,
        additions="".join(addition(pattern, file_label) for pattern in patterns),
    )


def write_if_changed(path: Path, text: str) -> None:
    """An untouched file is not rebuilt."""
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("output", type=Path, help="the .h file; a .inc and a .d file go beside it")
    parser.add_argument("--function", required=True, help="the C++ function that adds the patterns")
    parser.add_argument("--root", type=Path, required=True, help="messages name files from here")
    parser.add_argument("--llvm-tblgen", type=Path, required=True)
    parser.add_argument("--mlir-tblgen", type=Path, required=True)
    parser.add_argument("-I", dest="includes", type=Path, action="append")
    options = parser.parse_args()
    tablegen = TableGen(options.llvm_tblgen, options.mlir_tblgen, options.includes)
    depfile, raw = Path(f"{options.output}.d"), options.output.with_suffix(".inc")

    try:
        records = read_checked(tablegen, options.source)
        records.tablegen.generate(options.source, "-gen-rewriters", f"-o={raw}", f"-d={depfile}")
    except ToolError as error:
        sys.exit(str(error))
    # The stand-in for the undeclared ops is gone; the table of signatures is what it came from.
    table = str(TABLE).replace(" ", "\\ ")
    needs = depfile.read_text().replace(str(raw), str(options.output), 1)
    depfile.write_text(re.sub(rf" \S*/{UNDECLARED_OPS}", lambda _: f" {table}", needs))
    label = literal(f"file={os.path.relpath(options.source, options.root)}")
    code = match_first_results(raw.read_text())
    text = to_cpp(records, records.patterns(), code, options.function, label)
    write_if_changed(options.output, f"#pragma GCC system_header\n{text}")


if __name__ == "__main__":
    main()
