"""A fixed input shape reaches all of each shared model, which then lowers.

Stale shapes change no value.
"""

import re
import runpy
import sys
import tempfile
from pathlib import Path

import lowered
import numpy as np
import tfx
from tfx import tf

MODELS = Path(sys.argv[1], "models")
# IREE takes seconds to compile each, so the others run in mlir-runner.
IN_IREE = {"resnet", "gpt", "train_lstm", "train_cnn_momentum"}


def imported(folder, signature):
    flags = ["-savedmodel-signaturedefs-to-mlir", f"-tf-savedmodel-exported-names={signature}"]
    return tfx.run("tfx-translate", "", *flags, str(folder))[0].decode()


def count_unknown(types):
    return types.count("?") + 100 * len(re.findall(r"(?<![a-z]<)tensor<\*x(?!!)", types))


def find_what_tensorflow_adds(text):
    """Each op gets a number, by which it is found after TensorFlow's pass."""
    tags = iter(range(len(text)))
    text = re.sub(
        r'("tf\.\w+"\([^)]*\)(?: <\{.*?\}>)?) (?:\{(.*)\} )?: \(',
        lambda op: f"{op[1]} {{tag = {next(tags)}{', ' + op[2] if op[2] else ''}}} : (",
        text,
    )
    tagged = r"\btag = (\d+)\b.* -> (.*)"
    ours = dict(re.findall(tagged, text))
    theirs = re.findall(tagged, tf.mlir.experimental.run_pass_pipeline(text, "tf-shape-inference"))
    assert theirs
    return [
        (ours[at], types) for at, types in theirs if count_unknown(types) < count_unknown(ours[at])
    ]


def check_zoo_model(folder):
    sample = np.load(folder.with_suffix(".npz"))
    is_step = folder.name.startswith("train_")
    text = imported(folder, "train" if is_step else "serving_default")
    pipeline = "-tfx-pure-function-pipeline" if is_step else "-tfx-inference-pipeline"
    for flag in "-tf-shape-inference", pipeline:
        added = find_what_tensorflow_adds(tfx.opt(text, flag))
        assert not added, (folder.name, flag, added)

    keys = ["x", "y"] if is_step else ["x"]
    shapes = ",".join(f"{key}:{'x'.join(map(str, sample[key].shape))}" for key in keys)
    fixed = tfx.opt(
        text, f"-tfx-set-input-shapes=shapes={shapes}", pipeline, "-mlir-print-debuginfo"
    )
    left = [
        line[:300]
        for line in fixed.splitlines()
        if re.search(r'tensor<[\dx]*[?*]|"tf.ShapeN?"', line)
    ]
    assert not left, (folder.name, left)
    tfx.read_by_tensorflow(fixed)
    if not is_step:
        graph = tfx.to_graph(fixed)
        output = re.search(r'\boutputs = "([^"]*)"', fixed)[1]
        result = tfx.session(graph).run(output, {"x:0": sample["x"]})
        np.testing.assert_allclose(result, sample["result"], rtol=1e-3, atol=1e-4)


def check_lowered(folder):
    inputs = dict(np.load(folder.with_suffix(".npz")))
    expected = inputs.pop("result")
    load = lowered.in_iree if folder.name in IN_IREE else lowered.in_mlir_runner
    call = load(lowered.lower(folder, inputs)[0])
    if folder.name.startswith("train_"):
        actual = lowered.train(call, inputs.values(), len(expected))
    else:
        (actual,) = call("serving_default", inputs["x"])
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-3, err_msg=folder.name)


def run_frozen(folder, x, *flags):
    output = folder.with_suffix(".pb")
    tfx.run("tfx-freeze", "", str(folder), "-o", str(output), *flags)
    graph = tf.compat.v1.GraphDef.FromString(output.read_bytes())
    name = "y" if any(node.name == "y" for node in graph.node) else "output_0"
    return tfx.session(graph).run(f"{name}:0", {"x:0": x})


with tempfile.TemporaryDirectory() as scratch:
    out = Path(sys.argv[2] if sys.argv[2:] else scratch)
    zoo = runpy.run_path(MODELS / "zoo.py")["CASES"]
    defaults = runpy.run_path(MODELS / "defaults.py")["CASES"]
    stale = ["rebatched_function", "branch_for_another_shape", "v1_branch_for_another_shape"]
    for name, save in (zoo | {name: defaults[name] for name in stale}).items():
        if not (out / name).exists():
            tf.keras.utils.set_random_seed(1)
            save(str(out / name))

    square, rows = np.float32([[1, 2], [3, 4]]), np.ones([2, 3], np.float32)
    for flags in [], ["--input-shape", "x=2x2"]:
        np.testing.assert_array_equal(
            run_frozen(out / stale[0], square, *flags), 2 * square, strict=True
        )
    for name in stale[1:]:
        tfx.opt(imported(out / name, "serving_default"), "-tfx-set-input-shapes=shapes=x:2x3")
        np.testing.assert_array_equal(run_frozen(out / name, rows, "--input-shape", "x=2x3"), rows)
    for name in zoo:
        check_zoo_model(out / name)
        check_lowered(out / name)
print(f"{len(zoo)} models are static with fixed inputs, and give their values when lowered")
