"""Our verifier beside TensorFlow's, on the shared inputs."""

import re
import sys
from pathlib import Path

import tfx
from tfx import tf

SHARED = Path(sys.argv[1])
OURS = {"arith", "builtin", "cf", "func", "tf", "tfl"}
OURS |= {"tf_device", "tf_executor", "tf_saved_model", "tf_type"}
DIALECT = re.compile(r'(?:[!#]|= "?|^\s*"?)([a-z_]+)\.\w', re.MULTILINE)


def refusal(text):
    try:
        tfx.opt(text, "-allow-unregistered-dialect")
    except tfx.ToolError as error:
        return str(error)
    return ""


def opens_in_tensorflow(text):
    try:
        tfx.read_by_tensorflow(text)
    except tf.errors.OpError:
        return False
    return True


for piece in (SHARED / "cases/verify/mistakes.mlir").read_text().split("// -----"):
    assert re.search(r"<stdin>:\d+:\d+: error: 'tf\.\w+' op", refusal(piece)), piece

opened, refused = 0, []
for path in sorted([*SHARED.glob("corpus/*.mlir"), *SHARED.glob("upstream/*/*.mlir")]):
    for piece in path.read_text().split("// -----"):
        dialects = set(DIALECT.findall(re.sub(r"//.*", "", piece)))
        message = refusal(piece)
        opened += not message
        if message and dialects <= OURS and opens_in_tensorflow(piece):
            refused.append(f"{path.name}: {message[:400]}")
assert not refused, "TensorFlow opens these:\n" + "\n".join(refused)
print(f"{opened} shared modules open, and each mistake is rejected")
