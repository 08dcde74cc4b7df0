"""Finds MLIR's headers and TableGen, which may be elsewhere than where the package was built."""

import os
import re
import shutil
import sys
from pathlib import Path

from .toolchain import ToolError

VERSION = 22
OVERRIDE = "TFX_LLVM_ROOT"
PARTS = "bin/llvm-tblgen", "bin/mlir-tblgen", "include/mlir/IR/PatternMatch.h"
CONFIG = "include/llvm/Config/llvm-config.h"


def find_lack(root: Path) -> str | None:
    if missing := next((part for part in (*PARTS, CONFIG) if not (root / part).exists()), None):
        return f"has no {missing}"
    found = re.search(r"#define LLVM_VERSION_MAJOR (\d+)", (root / CONFIG).read_text())
    return None if found and int(found[1]) == VERSION else f"is not of version {VERSION}"


def find_llvm_root(programs: Path, built_with: Path, its_includes: list[Path]) -> Path:
    """`programs` is the folder of tfx-opt, which may be in a conda environment itself."""
    if chosen := os.environ.get(OVERRIDE):
        if lack := find_lack(Path(chosen)):
            raise ToolError(f"error: {OVERRIDE} is {chosen}, which {lack}")
        return Path(chosen).absolute()
    # A build tree of LLVM has its headers in several places.
    has_headers = any((folder / "mlir/IR/PatternMatch.h").exists() for folder in its_includes)
    if has_headers and (built_with / "bin/mlir-tblgen").exists():
        return built_with
    tablegen = shutil.which("mlir-tblgen")
    places = [
        os.environ.get("CONDA_PREFIX"),
        programs.parent,
        sys.base_prefix,
        tablegen and Path(tablegen).resolve().parents[1],
        f"/usr/lib/llvm-{VERSION}",
    ]
    for root in map(Path, filter(None, places)):
        if not find_lack(root):
            return root
    raise ToolError(
        f"error: compiling patterns needs the headers and TableGen of MLIR {VERSION}: "
        f"`apt install libmlir-{VERSION}-dev mlir-{VERSION}-tools llvm-{VERSION}-dev`, or "
        f"`conda install -c conda-forge mlir={VERSION} llvmdev={VERSION}`, or set {OVERRIDE} to "
        "the folder that holds their bin and include"
    )
