"""Compiles a `.td` file that is not part of tfx-opt into a plugin for it."""

import argparse
import os
import re
import shutil
import struct
import sys
from dataclasses import replace
from pathlib import Path

from .compile import literal, match_first_results, read_checked, to_cpp
from .mistakes import Source
from .records import Pattern
from .signatures import Signatures
from .toolchain import Toolchain, ToolError, run

# Each plugin has its own `add`. lib/Tools/PatternFiles.cpp sets the label to the file's path.
START = """\
namespace mlir {{ class RewritePatternSet; }}
static void add(mlir::RewritePatternSet &);
extern "C" {{ __attribute__((visibility("protected"))) const char *tfxFileLabel = {label}; }}
"""
ENTRY = """
#include "mlir/Tools/Plugins/PassPlugin.h"
extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Patterns", "1", [] { mlir::tfx::registerDecompositions(add); }};
}
"""


def find_compiler(toolchain: Toolchain) -> str:
    """Raises ToolError with the next step if a program or a header is missing."""
    tablegen, chosen = toolchain.tablegen, os.environ.get("CXX")
    has_headers = any((folder / "mlir/IR/PatternMatch.h").exists() for folder in toolchain.headers)
    if not (has_headers and tablegen.llvm_tblgen.exists() and tablegen.mlir_tblgen.exists()):
        raise ToolError(
            "error: compiling patterns needs the headers and TableGen of MLIR 22, in "
            f"{tablegen.mlir_tblgen.parents[1]}; on Debian, "
            "`apt install libmlir-22-dev mlir-22-tools llvm-22-dev`"
        )
    names = [chosen] if chosen else [toolchain.compiler, "clang++", "g++"]
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    raise ToolError(
        f"error: compiling patterns needs a C++20 compiler, and there is no {names[0]}; install "
        "one, as with `apt install clang-22`, or name one in the variable CXX"
    )


def locate(error: ToolError, source: str, patterns: list[Pattern]) -> ToolError:
    """The compiler's first error, at the pattern whose code has it."""
    lines = re.findall(r"<stdin>:(\d+):", str(error))
    message = re.search(r"error: (.*)", str(error))
    before = "\n".join(source.split("\n")[: int(lines[0]) if lines else 0])
    names = re.findall(r"(?m)^struct (\w+) : public ::mlir::RewritePattern", before)
    pattern = next((pattern for pattern in patterns if [pattern.name] == names[-1:]), None)
    if not (pattern and message):
        return error
    file = Source(pattern.file)
    text = f"the C++ of {pattern.name} does not compile: {message[1]}"
    return ToolError(file.error(file.offset_of(pattern.line), text))


def build_plugin(
    toolchain: Toolchain, file: Path, plugin: Path, family: str | None = None
) -> list[Pattern]:
    """Returns the patterns. Another `family` sets them apart from those of a like-named file."""
    compiler = find_compiler(toolchain)
    records = read_checked(toolchain.tablegen, file)
    patterns = [replace(p, family=family or p.family) for p in records.patterns()]
    if not (patterns or records.instances("Target")):
        raise ToolError(f"{file}:1:1: error: the file has no pattern and no target")
    rewriters = match_first_results(records.tablegen.generate(file, "-gen-rewriters"))
    source = START.format(label=literal(f"file={file}"))
    source += to_cpp(records, patterns, rewriters, "add", "tfxFileLabel") + ENTRY
    flags = ["-std=c++20", "-DNDEBUG", "-w", "-shared", "-fPIC", "-fno-exceptions"]
    flags += [f"-I{folder}" for folder in toolchain.headers]
    try:
        run(
            [compiler, *flags, "-x", "c++", "-", "-o", str(plugin)], source.encode(errors="replace")
        )
    except ToolError as error:
        raise locate(error, source, patterns) from None
    return patterns


def list_inputs(toolchain: Toolchain, file: Path) -> bytes:
    """The files that `file` includes, for the cache to watch. Those beside it may move with it."""
    tablegen, folder = toolchain.tablegen, file.absolute().parent
    names = [
        one.relative_to(folder) if one.is_relative_to(folder) and not tablegen.has(one) else one
        for one in map(Path.absolute, tablegen.files_read_by(file)[1:])
    ]
    return b"\0".join(map(os.fsencode, names))


def main(toolchain: Toolchain) -> int:
    parser = argparse.ArgumentParser(description="The step of `--patterns` that compiles a file.")
    parser.add_argument("source", type=Path)
    parser.add_argument("extra_ops", type=Path, help="an OpList as text")
    parser.add_argument("output", type=Path, help="the plugin, its inputs, and their length")
    options = parser.parse_args()
    signatures = Signatures(options.extra_ops.read_text())
    toolchain = replace(toolchain, tablegen=replace(toolchain.tablegen, signatures=signatures))
    try:
        build_plugin(toolchain, options.source, options.output)
    except ToolError as error:
        print(str(error).rstrip(), file=sys.stderr)
        return 1
    inputs = list_inputs(toolchain, options.source)
    with options.output.open("ab") as plugin:
        plugin.write(inputs + struct.pack("<Q", len(inputs)))
    return 0
