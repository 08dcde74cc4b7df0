"""Runs the check on the shared patterns, and the pass on the shared decomposition cases."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import tfx

SHARED = Path(sys.argv[1])
DECOMPOSE = "-tf-device-decompose-resource-ops=strict=true"


def decomposed(name: str) -> str:
    text: str = tfx.opt((SHARED / f"cases/decompose/{name}.mlir").read_text(), DECOMPOSE)
    tfx.read_by_tensorflow(text)
    return text


def check(*arguments: object) -> str:
    command = [sys.executable, str(shutil.which("tfx-check")), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 1, done.stdout
    return done.stdout + done.stderr


refused = SHARED / "patterns/rewrites/WrongVariadic.td"
assert re.search(
    rf"{re.escape(str(refused))}:4:\d+: error: .* is a list of tensors", check(refused)
)
files = sorted(set(SHARED.glob("patterns/*/*.td")) - {refused})
right = [path for path in files if path.name.startswith("Right")]
assert right and len(files) > len(right)
report = check(*files)
assert report.count("PASS") == len(right), report
for path in files:
    is_wrong = re.search(rf"{re.escape(str(path))}:\d+: \w+ is wrong", report)
    assert bool(is_wrong) != (path in right), report

sharded = [line for line in decomposed("sharded_gather").splitlines() if "_XlaSharding" in line]
assert len(sharded) == 1 and "tf.GatherV2" in sharded[0], sharded

# tfx-check compares ThreeFry's values with XLA's.
assert "tf.RngReadAndSkip" not in decomposed("threefry")

ordered = decomposed("unordered_updates")
assert re.search(r"(?s)(%\w+) = tf_executor.island {.*tf_executor.island\(\1\) {", ordered), ordered
step = tfx.Library(ordered.replace("func.func @main", "func.func @main() { return }\nfunc.func @f"))
total = tfx.tf.Variable(0.0)
for _ in range(1500):
    step.call("f", [total.handle, tfx.tf.constant(1.0)])
assert total.numpy() == 3000, total.numpy()

loop = tfx.opt((SHARED / "cases/defaults/parallel_while.mlir").read_text(), DECOMPOSE)
loop = loop.replace(
    "@main() -> tensor<f32> {",
    '@main() -> tensor<f32> attributes {tf.entry_function = {outputs = "least"}} {',
)
with tfx.session(tfx.to_graph(loop)) as session:
    assert [session.run("least:0") for _ in range(3)] == [2000] * 3

noisy = (SHARED / "cases/defaults/stateful_random.mlir").read_text()
pure = tfx.opt(noisy, "-tfx-pure-function-pipeline")
assert "tf.RandomUniform" not in pure, pure
noise = tfx.Library(pure.replace("func.func @main", "func.func @main() { return }\nfunc.func @f"))
counter, masks = 0, set()
for _ in range(3):
    mask, counter = noise.call("f", [tfx.tf.ones(4), tfx.tf.constant(counter, tfx.tf.int64)])
    masks.add(mask.tobytes())
assert len(masks) == 3

print("the shared patterns and decomposition cases pass")
