# REQUIRES: tensorflow, slow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""A seeded sample of `tfx-check --for`, and faults that it must find."""

import argparse
import contextlib
import io
import shlex
from dataclasses import replace
from pathlib import Path

from tfx_patterns.consumers.sweep import sweep
from tfx_patterns.toolchain import Toolchain

TOOLS = Toolchain.in_source_tree()
# Each has been wrong, or refused with no warning.
SAMPLES = {
    "opencv": "AddV2 ArgMax Conv2D DepthToSpace Mean MirrorPad Softplus StridedSlice Transpose",
    "onnx": "BitwiseAnd FloorMod MatrixDiag OneHot ResizeArea ScatterNd Slice UnsortedSegmentMax",
    "lite": "DynamicStitch Erf FakeQuantWithMinMaxArgs IsInf Log1p Softplus",
}


def run(consumer, names, tools=TOOLS, part=slice(None)):
    options = argparse.Namespace(
        consumer=consumer, names=names.split(), effort=0.4, seed=0, jobs=1, part=part
    )
    with contextlib.redirect_stdout(io.StringIO()) as text:
        return sweep(tools, options), text.getvalue()


def with_freeze(script):
    """Tools whose tfx-freeze is this script, in which `$freeze` is the real one."""
    file = Path("tfx-freeze").absolute()
    real = shlex.quote(str(TOOLS.programs / "tfx-freeze"))
    file.write_text(f"#!/bin/bash\nfreeze={real}\n{script}\n")
    file.chmod(0o755)
    return replace(TOOLS, programs=file.parent)


for consumer, names in SAMPLES.items():
    passed, text = run(consumer, names)
    assert passed and text.count("PASS") == len(names.split()), text
    passed, text = run(consumer, "", part=slice(0, None, 40))
    assert passed and "right" in text, text

passed, text = run("onnx", "OneHot BitwiseAnd", with_freeze('"$freeze" "${@/--for=*/--json}"'))
assert not passed and "OneHot is wrong" in text and "BitwiseAnd is refused unannounced" in text, (
    text
)
passed, text = run("onnx", "Sin", with_freeze('echo "is not allowed" >&2; "$freeze" "$@"'))
assert not passed and "Sin is taken, against the warning" in text, text
