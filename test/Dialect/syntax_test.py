# RUN: %python %s %build/include/tfx/Dialect
"""Whatever an op's custom form prints is read back as the same op."""

import re
import subprocess
import sys
from pathlib import Path

import custom_syntax


def opt(text, *flags):
    command = ["tfx-opt", "-split-input-file", *flags]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


text = "\n// -----\n".join(custom_syntax.modules())
custom = opt(text)
assert opt(custom) == custom
# The custom form of Enter fills in its defaults.
DEFAULTS = re.compile(r", is_constant = false|, parallel_iterations = 10 : i64")
before, after = (DEFAULTS.sub("", opt(form, "-mlir-print-op-generic")) for form in (text, custom))
for one, other in zip(before.split("// -----"), after.split("// -----"), strict=True):
    assert one == other, f"{one}\n{other}"

with_syntax = [
    re.search(r'getOperationName\(\) \{\s+return ::llvm::StringLiteral\("(.+?)"', declaration)[1]
    for header in Path(sys.argv[1]).glob("*.op.h.inc")
    for declaration in header.read_text().split("\nclass ")
    if "ParseResult parse(" in declaration
]
assert len(with_syntax) >= 18, with_syntax
for name in with_syntax:
    assert re.search(rf"\s{re.escape(name)}\b", custom), f"no case prints {name} in custom form"
