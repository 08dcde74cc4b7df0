# REQUIRES: tensorflow, slow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""tfx-lower's one command to a running module, and its check."""

import json
import shutil
import subprocess
from pathlib import Path

import iree.runtime
import numpy as np
import tfx
from saved_models import run_cases, save
from tfx import tf


def test_compiled_module(path):
    def function(x, y):
        seconds = tf.cast(tf.cast(x, tf.float64) - 1.7e9, tf.float32)
        return {"得点": seconds, "a, b": tf.cast(y * 255, tf.uint8)}

    specs = [tf.TensorSpec([2], tf.int64, "x"), tf.TensorSpec([2], name="y")]
    summary = tfx.run("tfx-lower", "", save(path, function, specs), "-o", "model.vmfb")[1]
    assert "result   0  a, b: uint8 2\n  result   1  得点: float32 2" in summary, summary
    call = iree.runtime.load_vm_flatbuffer_file("model.vmfb", driver="local-sync").serving_default
    declaration = call.vm_function.reflection["iree.abi.declaration"]
    assert all(f"%{key}: " in declaration for key in ("x", "y", "得点", "a, b")), declaration
    pixels, seconds = call(np.int64([1700000001, 1700000030]), np.float32([0.6, 1]))
    assert list(pixels.to_host()) == [153, 255] and list(seconds.to_host()) == [1, 30]

    command = [shutil.which("tfx-lower"), path, "-o", "other.vmfb"]
    done = subprocess.run(command, env={"PATH": ""}, capture_output=True, text=True, check=False)
    assert done.returncode == 1 and "pip install iree-base-compiler" in done.stderr, done.stderr


def test_check(path):
    total = tf.Variable([1.0, 2.0])

    def function(x, ids):
        return {"y": tf.gather(total.assign_add(tf.reduce_sum(x, 0)), ids - 100)}

    specs = [tf.TensorSpec([None, 2], name="x"), tf.TensorSpec([1], tf.int32, "ids")]
    flags = save(path, function, specs, total=total), "--input-shape=x=3x2", "--sample=sample.npz"
    np.savez("sample.npz", ids=np.int32([101]))
    found = json.loads(tfx.run("tfx-lower", "", *flags, "--json", "-o", "good.mlir")[0])["check"]
    assert found["ran_in"] == ["IREE"] and found["largest_difference"] < 1e-5, found

    wrong = "def Wrong : Lower<TF_AddV2Op, [(Minus $x, $y)]>;"
    Path("wrong.td").write_text(f'include "Lowering/Vocabulary.td"\n{wrong}\n')
    try:
        tfx.run("tfx-lower", "", *flags, "--patterns=wrong.td", "-o", "wrong.vmfb")
    except tfx.ToolError as error:
        assert "in IREE, the result is not the model's" in str(error), error
    assert not Path("wrong.vmfb").exists()


run_cases(globals())
