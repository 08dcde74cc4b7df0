"""Runs the check on the shared wrong patterns, and the pass on the shared decomposition cases."""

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


wrong = sorted(SHARED.glob("patterns/wrong/*.td"))
assert wrong
command = [sys.executable, str(shutil.which("tfx-check")), *map(str, wrong)]
done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
assert done.returncode == 1 and "PASS" not in done.stdout, done.stdout
for path in wrong:
    assert re.search(rf"{re.escape(str(path))}:\d+: \w+ is wrong", done.stdout), done.stdout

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

print("the shared patterns and decomposition cases pass")
