"""Runs the tools on the shared corpus and on TensorFlow's own invalid inputs."""

import re
import sys
from pathlib import Path

import tfx
from expected_errors import find_fault
from graphs import assert_same_graph
from tfx import tf

SHARED = Path(sys.argv[1])
COMPOSITE = re.compile(r'"tf\.(Resource\w+|Assign(?:Add|Sub)VariableOp|Rng\w+|VariableShape)"')
DECOMPOSE = "-tf-device-decompose-resource-ops"


def files(pattern):
    found = sorted(SHARED.glob(pattern))
    assert found, f"nothing matches {pattern}"
    return found


def refusal(text):
    try:
        tfx.opt(text, "-allow-unregistered-dialect")
    except tfx.ToolError as error:
        return str(error)
    return ""


for path in files("corpus/*.mlir"):
    text = path.read_text()
    for flags in ([], ["-mlir-print-op-generic", "-mlir-print-debuginfo"]):
        assert tfx.read_by_tensorflow(tfx.opt(text, *flags)) == tfx.read_by_tensorflow(text), path
    tfx.read_by_tensorflow(tfx.opt(text, "-tf-tpu-identity-pruning", "-canonicalize", "-cse"))

for path in files("corpus/train_*.mlir"):
    once = tfx.opt(path.read_text(), f"{DECOMPOSE}=strict=true", "-mlir-print-debuginfo")
    assert not COMPOSITE.search(once), path
    assert tfx.opt(once, DECOMPOSE) == tfx.opt(once), path
    tfx.read_by_tensorflow(once)
    tfx.session(tfx.to_graph(once))

for path in files("corpus/sm_*.mlir"):
    frozen = tfx.opt(path.read_text(), "-tfx-freeze-pipeline=allow-mutable-tensors=true")
    left = re.findall(r'global_tensor.*sym_name = "(\w+)"', frozen)
    assert left == (["__sm_node3__requests"] if path.stem == "sm_request_counter" else []), path
    tfx.read_by_tensorflow(frozen)
    if "table" in path.stem:
        assert "tfl.call_once" in tfx.opt(frozen, "-tfx-freeze-assets", "-tfl-insert-call-once-op")

for path in files("corpus/*.pb"):
    graph = tf.compat.v1.GraphDef.FromString(path.read_bytes())
    imported = tfx.to_mlir(graph)
    tfx.read_by_tensorflow(imported)
    assert_same_graph(tfx.to_graph(imported), graph)

faults = [
    f"{path.name}: {fault}"
    for path in files("upstream/inputs/*_invalid.mlir")
    for piece in path.read_text().split("// -----")
    if "expected-error" in piece and (fault := find_fault(piece, refusal(piece)))
]
assert not faults, "\n".join(faults)

for path in files("upstream/inputs/decompose_resource_ops.mlir"):
    for flag in (DECOMPOSE, f"{DECOMPOSE}-in-cluster"):
        ours = tfx.opt(path.read_text(), flag)
        theirs = tf.mlir.experimental.run_pass_pipeline(
            path.read_text(), flag[1:] if flag != DECOMPOSE else f"func.func({flag[1:]})"
        )
        tfx.read_by_tensorflow(ours)
        left, allowed = COMPOSITE.findall(ours), COMPOSITE.findall(theirs)
        assert all(left.count(op) <= allowed.count(op) for op in left), (flag, left, allowed)

print("the shared corpus passes")
