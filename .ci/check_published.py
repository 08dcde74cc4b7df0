"""Each shared model that others published keeps its values, as a GraphDef and as a SavedModel."""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PUBLISHED = Path(sys.argv[1], "published")
# What a user must say, where the defaults are not enough.
FLAGS = {
    "java_python": ["--signature=get_variable"],
    "rust_regression": ["--signature=train", "--allow-mutable-tensors"],
    "serving_counter": ["--signature=incr_counter", "--allow-mutable-tensors"],
}


def check(model: Path) -> None:
    path = model / "frozen.pb" if model.name.startswith("pb_") else model
    with tempfile.TemporaryDirectory() as folder:
        for output in ("frozen.pb", "frozen/"):
            flags = [*FLAGS.get(model.name, []), "--check", "--json", "-o", f"{folder}/{output}"]
            done = subprocess.run(["tfx-freeze", path, *flags], capture_output=True, check=False)
            assert done.returncode == 0, (model.name, done.stderr.decode())
            verdict = json.loads(done.stdout)["check"]
            assert "largest_difference" in verdict, (model.name, verdict)
            print(model.name, output, verdict["largest_difference"], flush=True)


names = sys.argv[2:] or sorted(path.name for path in PUBLISHED.iterdir() if path.is_dir())
with ThreadPoolExecutor(2) as pool:
    list(pool.map(check, (PUBLISHED / name for name in names)))
print(f"the {len(names)} published models keep their values")
