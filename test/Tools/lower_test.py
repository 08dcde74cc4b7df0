# REQUIRES: tensorflow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""The interface that tfx-lower gives a model, its options, and its errors."""

import re
from pathlib import Path

import lowered
import numpy as np
import tfx
from saved_models import random, run_cases, save
from tfx import tf

X = tf.TensorSpec([None, 2], name="x")
FEED = {"x": random(3, 2)}


def refused(*arguments):
    try:
        tfx.run("tfx-lower", "", *arguments)
    except tfx.ToolError as error:
        return str(error)
    raise AssertionError(f"{arguments} did not fail")


def save_counter(path):
    total, rate = tf.Variable([1.0, 2.0], name="total"), tf.Variable(0.5, name="rate")
    calls = tf.Variable(0, name="calls")

    def step(x, unused, bias):
        calls.assign_add(1)
        return {"y": total.assign_add(rate * tf.reduce_sum(x, 0)) + bias}

    specs = [X, tf.TensorSpec([], tf.uint8, "unused"), tf.TensorSpec([], name="bias")]
    return save(path, step, specs, total=total, rate=rate, calls=calls)


def test_state_and_kept_variables(path):
    text, summary = lowered.lower(save_counter(path), FEED, "--keep-variables=rate")
    assert summary.splitlines() == [
        "function serving_default",
        "  argument 0  bias: float32 scalar",
        "  argument 1  unused: uint8 scalar",
        "  argument 2  x: float32 3x2",
        "  argument 3  calls: int32 scalar, state",
        "  argument 4  rate: float32 scalar, variable",
        "  argument 5  total: float32 2, state",
        "  result   0  y: float32 2",
        "  result   1  calls: int32 scalar, the next call's argument 3",
        "  result   2  total: float32 2, the next call's argument 5",
        "function serving_default_initial_state, which gives the variables for the first call",
    ], summary
    call = lowered.in_mlir_runner(text)
    calls, rate, total = call("serving_default_initial_state")
    assert (calls, rate, list(total)) == (0, 0.5, [1, 2])
    inputs = np.float32(10), np.uint8(0), FEED["x"]
    y, calls, total = call("serving_default", *inputs, calls, np.float32(3), total)
    tfx.assert_close(total, [1, 2] + 3 * FEED["x"].sum(0))
    tfx.assert_close(y, total + 10)
    assert calls == 1

    assert "rate" not in lowered.lower(path, FEED)[1]
    message = refused(path, "-o", "-", "--keep-variables=speed")
    assert re.search("no variable 'speed' to keep; the model uses .*rate", message), message


def test_one_error_lists_each_op(path):
    def function(x):
        tf.debugging.assert_positive(x)
        return {"a": tf.atan(x), "b": tf.where(x > 0) + 1, "c": tf.strings.as_string(x)}

    save(path, function, [X])
    Path("old.mlir").write_text("old")
    message = refused(path, "-o", "old.mlir", "--input-shape=x=3x2")
    assert message.count("error:") == 1 and Path("old.mlir").read_text() == "old"
    for line in (
        "node 'Atan.*'tf.Atan' has no lowering; write a pattern",
        "'tf.Assert' may fail.*--drop-asserts",
        "node 'Where.*'tf.Where' gives a size that is open",
        "'tf.AsString' has elements of type !tf_type.string",
        "1 more op stays only for the open sizes",
    ):
        assert re.search(line, message), (line, message)
    assert "tf.Assert" not in refused(path, "-o", "-", "--input-shape=x=3x2", "--drop-asserts")
    assert re.search("the input x .* fix its shape with --input-shape", refused(path, "-o", "-"))


def test_cutting_and_fixing(path):
    def function(x, flag):
        hidden = tf.tanh(tf.atan(x, name="front"), name="hidden")
        return {"y": tf.cond(flag, lambda: tf.atan(hidden), lambda: -hidden)}

    save(path, function, [X, tf.TensorSpec([], tf.bool, "flag")])
    flags = "--inputs=front", "--input-value=flag=false"
    text, summary = lowered.lower(path, {"front": FEED["x"]}, *flags)
    assert "fixed   flag: false" in summary
    (y,) = lowered.in_mlir_runner(text)("serving_default", FEED["x"])
    tfx.assert_close(y, -np.tanh(FEED["x"]))


def test_output(path):
    save(path, lambda x: {"y": x}, [X])
    assert "name the result with -o" in refused(path)
    assert "the result is text" in refused(path, "-o", "a.mlirbc")
    before = Path(path, "saved_model.pb").read_bytes()
    refused(path, "--input-shape=x=1x2", "-o", f"{path}/saved_model.pb")
    assert Path(path, "saved_model.pb").read_bytes() == before


run_cases(globals())
