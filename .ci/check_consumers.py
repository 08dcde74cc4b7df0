"""The shared cases on folding and on consumers give the results that they state."""

import os
import runpy
import sys
import tempfile
from pathlib import Path

import consumers
import numpy as np
from saved_models import RNG, Frozen, call, random, run_cases
from tfx import tf

MAKERS = runpy.run_path(str(Path(sys.argv.pop(1), "models/deployment.py")))["CASES"]
FIXED = "--input-shape=x=1x8x8x3"


def make(test):
    path = test.removeprefix("test_")
    MAKERS[path](path)
    return path


def run_in(target, path, feeds, *flags, output="output_0"):
    status, _, messages = call(path, "--for", target, *flags, "-o", "frozen.pb")
    assert status == 0 and "not allowed" not in messages, messages
    return getattr(consumers, target)(Path("frozen.pb"), feeds, output)


def compare(path, targets, x, *flags, key="x"):
    model = tf.saved_model.load(path)
    (expected,) = model.signatures["serving_default"](**{key: tf.constant(x)}).values()
    for target in targets:
        found = run_in(target, path, {key: x}, *flags)
        np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-4, err_msg=target)


def test_conv_batch_norm(test):
    path = make(test)
    assert not Frozen(path).ops & {"Mul", "AddV2", "FusedBatchNormV3"}
    compare(path, ["opencv", "onnx", "lite"], random(2, 8, 8, 3))


def test_grouped_conv(test):
    path = make(test)
    assert not any("Call" in op for op in Frozen(path).ops)
    compare(path, ["onnx", "lite"], random(2, 8, 8, 4))


def test_two_gates(test):
    path = make(test)
    assert "Shape" not in Frozen(path, FIXED).ops
    compare(path, ["opencv"], random(2, 8, 8, 3))
    compare(path, ["opencv"], random(1, 8, 8, 3), FIXED)


def test_gelu(test):
    compare(make(test), ["onnx", "lite"], random(2, 4))


def test_deconvolution(test):
    path = make(test)
    assert "Shape" not in Frozen(path, FIXED).ops
    compare(path, ["opencv"], random(1, 8, 8, 3), FIXED)


def test_upsampling_unet(test):
    path = make(test)
    compare(path, ["opencv"], random(2, 8, 8, 3))
    compare(path, ["opencv"], random(1, 8, 8, 3), FIXED)


def test_weight_norm(test):
    compare(make(test), ["opencv"], random(2, 8, 8, 3))


def test_shape_asserts(test):
    compare(make(test), ["opencv"], random(1, 8, 8, 3), FIXED)


def test_checked_embedding(test):
    compare(make(test), ["onnx", "lite"], RNG.integers(10, size=[2, 3], dtype=np.int32), key="ids")


def test_old_runtime(test):
    (product,) = (node for node in Frozen(make(test)).graph.node if node.op == "MatMul")
    assert not {"grad_a", "grad_b"} & set(product.attr)


def test_v1_is_training(test):
    path = make(test)
    sample = np.load(f"{path}/expected.npz")
    flags = ["--outputs=y", "--input-value=is_training=false", "--input-value=keep_prob=1"]
    found = run_in("opencv", path, {"x": sample["x"]}, *flags, output="y")
    np.testing.assert_allclose(found, sample["y"], rtol=1e-4, atol=1e-4)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    run_cases(globals())
