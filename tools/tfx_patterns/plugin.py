"""Compiles a `.td` file that is not part of tfx-opt into a plugin for it."""

import os
from dataclasses import replace
from pathlib import Path

from .compile import read_checked, to_cpp
from .records import Pattern
from .toolchain import Toolchain, run

ENTRY = """
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "tfx/Transforms/Decompose.h"
extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Patterns", "1", [] { mlir::tfx::registerDecompositions(add); }};
}
"""


def build_plugin(toolchain: Toolchain, file: Path, plugin: Path) -> list[Pattern]:
    """Returns the patterns. Their family is the plugin's stem, to set them apart from others."""
    patterns = [replace(p, family=plugin.stem) for p in read_checked(toolchain.tablegen, file)]
    rewriters = toolchain.tablegen.generate(file, "-gen-rewriters")
    # Each plugin has its own `add`.
    source = "static void add(mlir::RewritePatternSet &);\n"
    source = "namespace mlir { class RewritePatternSet; }\n" + source
    source += to_cpp(patterns, rewriters, "add", str(file)) + ENTRY
    flags = ["-std=c++20", "-DNDEBUG", "-w", "-shared", "-fPIC", "-fno-exceptions"]
    flags += [f"-I{folder}" for folder in toolchain.headers]
    compiler = os.environ.get("CXX", toolchain.compiler)
    run([compiler, *flags, "-x", "c++", "-", "-o", str(plugin)], source.encode())
    return patterns
