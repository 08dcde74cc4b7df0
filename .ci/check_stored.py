"""What each release stored opens as its source does."""

import subprocess
import sys
from pathlib import Path


def printed(path):
    return subprocess.run(["tfx-opt", path], capture_output=True, check=True).stdout


shared = Path(sys.argv[1])
paths = sorted(shared.glob("stored/*/*.mlirbc"))
assert paths
for path in paths:
    assert printed(path) == printed(shared / "corpus" / f"{path.stem}.mlir"), path
print(f"{len(paths)} stored files open as their sources do")
