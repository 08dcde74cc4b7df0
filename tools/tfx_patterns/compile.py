"""Turns a `.td` file of patterns into C++, or reports its mistakes at their lines."""

import argparse
import codecs
import json
import os
import sys
from pathlib import Path

from .mistakes import find_mistakes, find_unknown_words
from .records import Pattern, Records
from .toolchain import VOCABULARY, TableGen, ToolError

TEMPLATE = """\
{includes}
namespace {{
using namespace mlir;
// `Decompose` binds this name. A plain `Pat` need not.
constexpr Operation *matched = nullptr;
{rewriters}}}
void {function}(mlir::RewritePatternSet &patterns) {{
{additions}}}
"""


def read_checked(tablegen: TableGen, file: Path) -> list[Pattern]:
    """The patterns of `file`. Raises ToolError with a located message for each mistake."""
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
    if mistakes := find_mistakes(records):
        raise ToolError("\n".join(mistakes))
    return records.patterns()


def addition(pattern: Pattern, shown_file: str) -> str:
    """lib/Transforms/Decompose/PatternInfo.h reads these labels."""
    labels = [f"family={pattern.family}", f"file={shown_file}", f"line={pattern.line}"]
    labels += ["built-in"] * pattern.is_built_in + ["opt-in"] * pattern.is_opt_in
    labels += [f"overrides={name}" for name in pattern.overrides]
    texts = ", ".join(json.dumps(label, ensure_ascii=False) for label in labels)
    return f"  patterns.addWithLabel<struct {pattern.name}>({{{texts}}}, patterns.getContext());\n"


def to_cpp(patterns: list[Pattern], rewriters: str, function: str, shown_file: str) -> str:
    """Defines `function` to add the patterns, which mlir-tblgen has made `rewriters` of."""
    headers = ["tfx/Transforms/Vocabulary.h"]
    # So that `add-op` recompiles only the files that use such an op.
    places = {place for p in patterns for dag in p.dags for place in dag.operator["!locs"]}
    if any("TFAddedOps.td" in place for place in places):
        headers.append("tfx/Dialect/TFAddedOps.h")
    return TEMPLATE.format(
        includes="\n".join(f'#include "{header}"' for header in headers),
        rewriters=rewriters,
        function=function,
        additions="".join(addition(pattern, shown_file) for pattern in patterns),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument(
        "output", type=Path, help="the .cpp file; a .inc and a .d file go beside it"
    )
    parser.add_argument("--function", required=True, help="the C++ function that adds the patterns")
    parser.add_argument("--root", type=Path, required=True, help="messages name files from here")
    parser.add_argument("--llvm-tblgen", type=Path, required=True)
    parser.add_argument("--mlir-tblgen", type=Path, required=True)
    parser.add_argument("-I", dest="includes", type=Path, action="append")
    options = parser.parse_args()
    tablegen = TableGen(options.llvm_tblgen, options.mlir_tblgen, options.includes)
    rewriters = options.output.with_suffix(".inc")

    try:
        patterns = read_checked(tablegen, options.source)
        flags = ["-gen-rewriters", f"-o={rewriters}", f"-d={rewriters}.d", "--write-if-changed"]
        tablegen.generate(options.source, *flags)
    except ToolError as error:
        sys.exit(str(error))
    shown = os.path.relpath(options.source, options.root)
    text = to_cpp(patterns, f'#include "{rewriters.name}"\n', options.function, shown)
    # An untouched file is not rebuilt.
    if not options.output.exists() or options.output.read_text() != text:
        options.output.write_text(text)


if __name__ == "__main__":
    main()
