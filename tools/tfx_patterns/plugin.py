"""Compiles a `.td` file that is not part of tfx-opt into a plugin for it."""

import argparse
import os
import re
import shutil
import struct
import sys
from dataclasses import replace
from pathlib import Path

from .compile import read_checked, to_cpp
from .matchers import literal
from .records import Pattern, Records
from .scratch import end_with_parent, scratch_folder
from .signatures import Signatures
from .source import Source
from .toolchain import Toolchain, ToolError, run

# Each plugin has its own `add`. lib/Tools/PatternFiles.cpp sets the name to the file's path.
START = """\
namespace mlir {{ class RewritePatternSet; }}
static void add(mlir::RewritePatternSet &);
extern "C" {{ __attribute__((visibility("protected"))) const char *tfxFileName = {file_name}; }}
"""
ENTRY = """
#include "mlir/Tools/Plugins/PassPlugin.h"
extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Patterns", "1", [] { mlir::tfx::registerDecompositions(add); }};
}
"""


def find_compiler(toolchain: Toolchain) -> str:
    """Raises ToolError with the next step if there is none."""
    chosen, beside = os.environ.get("CXX"), toolchain.tablegen.mlir_tblgen.with_name("clang++")
    names = [chosen] if chosen else [toolchain.compiler, str(beside), "clang++", "g++", "c++"]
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
    return compile_records(toolchain, read_checked(toolchain.tablegen, file), plugin, family)


def compile_records(
    toolchain: Toolchain, records: Records, plugin: Path, family: str | None = None
) -> list[Pattern]:
    """Returns the patterns. Another `family` sets them apart from those of a like-named file."""
    compiler, file = find_compiler(toolchain), records.file
    patterns = [replace(p, family=family or p.family) for p in records.patterns()]
    if not (patterns or records.instances("Target") or records.instances("BackEnd")):
        raise ToolError(f"{file}:1:1: error: the file has no pattern and no target")
    source = START.format(file_name=literal(str(file)))
    source += to_cpp(records, patterns, "add", "tfxFileName") + ENTRY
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
    """The files of tfx-opt and MLIR that `file` includes. The cache finds the others itself."""
    included = filter(toolchain.tablegen.has, toolchain.tablegen.files_read_by(file)[1:])
    return b"\0".join(os.fsencode(one.absolute()) for one in included)


def main(toolchain: Toolchain) -> int:
    parser = argparse.ArgumentParser(description="The step of `--patterns` that compiles a file.")
    parser.add_argument("source", type=Path)
    parser.add_argument("extra_ops", type=Path, help="an OpList as text")
    parser.add_argument("output", type=Path, help="the plugin, its inputs, and their length")
    options = parser.parse_args()
    signatures = Signatures(options.extra_ops.read_text())
    toolchain = replace(toolchain, tablegen=replace(toolchain.tablegen, signatures=signatures))
    end_with_parent()
    try:
        with scratch_folder():
            build_plugin(toolchain, options.source, options.output)
    except ToolError as error:
        print(str(error).rstrip(), file=sys.stderr)
        return 1
    inputs = list_inputs(toolchain, options.source)
    with options.output.open("ab") as plugin:
        plugin.write(inputs + struct.pack("<Q", len(inputs)))
    return 0
