"""A fixed input shape reaches all of each model of the shared zoo.py, which then lowers."""

import re
from pathlib import Path

import lowered
import numpy as np
import tfx
from inputs import imported
from tfx import tf

# IREE takes seconds to compile each, so the others run in mlir-runner.
IN_IREE = {"resnet", "gpt", "train_lstm", "train_cnn_momentum"}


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


def check_static(folder):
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


def static_and_lowered(name):
    check_static(Path(name))
    check_lowered(Path(name))
