"""Each shared model that others published keeps its values."""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

PUBLISHED = Path(sys.argv[1], "published")
# These have several signatures and no default one, so they become SavedModels with all of them.
WHOLE = {"java_python", "rust_regression", "serving_counter"}
RANDOM = np.random.default_rng(0)
# These refuse the inputs that the check invents.
SAMPLES: dict[str, dict[str, Any]] = {
    "pb_espcn": {"IteratorGetNext": RANDOM.random([1, 9, 9, 1])},
    "pb_fsrcnn": {"IteratorGetNext": RANDOM.random([1, 9, 9, 1])},
    "pb_onnx_gru": {"X": RANDOM.random([3, 784]), "keep_prob": 1.0},
    "pb_triton_string": {
        key: RANDOM.integers(99, size=[2, 16]).astype(str) for key in ("INPUT0", "INPUT1")
    },
    "serving_counter": {"delta": 2.5},
}


def check(model: Path) -> bool:
    path = model / "frozen.pb" if model.name.startswith("pb_") else model
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-o", f"{folder}/frozen.pb"]
        if model.name in WHOLE:
            flags = ["--allow-mutable-tensors", "-o", f"{folder}/frozen/"]
        if model.name in SAMPLES:
            np.savez(f"{folder}/sample.npz", **SAMPLES[model.name])
            flags.append(f"--sample={folder}/sample.npz")
        command = ["tfx-freeze", str(path), "--check", "--json", *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    verdict = json.loads(done.stdout)["check"] if done.returncode == 0 else {}
    print(model.name, verdict or done.stderr, flush=True)
    return "largest_difference" in verdict


names = sys.argv[2:] or sorted(path.name for path in PUBLISHED.iterdir() if path.is_dir())
with ThreadPoolExecutor(2) as pool:
    verdicts = list(pool.map(check, (PUBLISHED / name for name in names)))
assert all(verdicts)
print(f"the {len(names)} published models keep their values")
