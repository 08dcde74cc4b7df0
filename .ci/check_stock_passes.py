"""MLIR's own passes change the corpus wherever TensorFlow's do, and none of them breaks it.

Nor do the two passes of ours that stand in for MLIR's under the same flags.
"""

import sys
from pathlib import Path

import tfx
from tfx import tf

FOUR = ["inline", "canonicalize", "cse", "symbol-dce"]
OTHERS = ["sccp", "control-flow-sink", "loop-invariant-code-motion"]
OTHERS += ["topological-sort", "mem2reg", "sroa", "strip-debuginfo"]
STAND_INS = ["remove-dead-values", "symbol-privatize"]

ours = theirs = 0
for path in sorted(Path(sys.argv[1]).glob("corpus/*.mlir")):
    text = path.read_text()
    for name in FOUR + OTHERS + STAND_INS:
        tfx.read_by_tensorflow(tfx.opt(text, f"-{name}"))
    result = tfx.opt(text, *(f"-{name}" for name in FOUR))
    tfx.read_by_tensorflow(result)
    we_change = result != tfx.opt(text)
    reference = tf.mlir.experimental.run_pass_pipeline(text, ",".join(FOUR))
    they_change = reference != tfx.read_by_tensorflow(text)
    assert we_change or not they_change, f"only TensorFlow changes {path.name}"
    ours, theirs = ours + we_change, theirs + they_change
assert theirs
print(f"the stock passes change {ours} corpus modules, and TensorFlow's {theirs}")
