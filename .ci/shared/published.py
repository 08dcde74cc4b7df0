"""Each shared model that others published keeps its values."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import tfx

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


def keeps_its_values(model: Path) -> None:
    path = model / "frozen.pb" if model.name.startswith("pb_") else model
    flags = (
        ["--allow-mutable-tensors", "-o", "frozen/"] if model.name in WHOLE else ["-o", "frozen.pb"]
    )
    if model.name in SAMPLES:
        np.savez("sample.npz", **SAMPLES[model.name])
        flags.append("--sample=sample.npz")
    summary, _ = tfx.run("tfx-freeze", "", path, "--check", "--json", *flags)
    assert "largest_difference" in json.loads(summary)["check"], summary
