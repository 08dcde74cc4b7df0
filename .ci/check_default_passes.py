"""The shared cases on effects, names and simplification give the results that they state."""

import os
import re
import runpy
import sys
import tempfile
from pathlib import Path

import numpy as np
import tfx
from saved_models import Frozen, run_cases, v1
from tfx import tf

SHARED = Path(sys.argv.pop(1)).resolve()
MAKERS = runpy.run_path(str(SHARED / "models/defaults.py"))["CASES"]
INFERENCE = "-tfx-inference-pipeline"
ROW = np.float32([[1, 2, 3, 4]])


def make(test):
    path = test.removeprefix("test_")
    MAKERS[path](path)
    return path


def case(test):
    return (SHARED / f"cases/defaults/{test.removeprefix('test_')}.mlir").read_text()


def imported(path):
    return tfx.run("tfx-translate", "", "-savedmodel-signaturedefs-to-mlir", path)[0].decode()


def each_route(path):
    """A function from feeds to outputs, by key: after tfx-freeze, and after MLIR's own passes."""
    frozen = Frozen(path)
    yield frozen
    stock = ["-inline", "-cse", "-canonicalize", "-tfx-prepare-for-inference"]
    text = tfx.opt(imported(path), "-tfx-freeze-pipeline", *stock[:-1], "-mlir-print-debuginfo")
    session = tfx.session(tfx.to_graph(tfx.opt(text, stock[-1], "-mlir-print-debuginfo")))
    yield lambda feeds: session.run(frozen.outputs, {f"{k}:0": v for k, v in feeds.items()})


def test_random_in_switch_case(test):
    for run in each_route(make(test)):
        assert not run({"x": ROW, "policy": 1})["equal"]


def test_seeded_in_cond_called_twice(test):
    frozen = Frozen(make(test))
    for found in (frozen({"x": ROW[:, :3]}) for _ in range(3)):
        assert found["a"].all() and (found["a"] == found["b"]).all()


def test_output_that_writes(test):
    run, feeds = Frozen(make(test)).session.run, {"words:0": ["new"]}
    assert [run("ids:0", feeds)[0] for _ in range(2)] == [-1, -1]
    assert run("learn:0", feeds) == 1 and run("ids:0", feeds) == [1]


def test_defun_assert(test):
    for run in each_route(make(test)):
        tfx.assert_close(run({"x": ROW})["y"], np.log(ROW))
        with np.testing.assert_raises(tf.errors.InvalidArgumentError):
            run({"x": -ROW})


def test_v1_queue(test):
    frozen, patience = Frozen(make(test)), v1.RunOptions(timeout_in_ms=60_000)
    assert frozen.session.run(frozen.outputs, {"x:0": ROW[:, :3]}, options=patience)["y"] == 6


def test_in_place_on_weight(test):
    for run in each_route(make(test)):
        for _ in range(3):
            tfx.assert_close(run({"x": ROW})["output_0"], 3 * ROW)


def test_custom_gradient(test):
    for run in each_route(make(test)):
        tfx.assert_close(run({"x": ROW})["saliency"], [[1, -1, 2, -2]])


def test_node_names(test):
    graph = tfx.to_graph(tfx.opt(case(test), "-tf-device-decompose-resource-ops"))
    assert "Softmax" not in [node.name for node in graph.node]
    graph = tfx.to_graph(tfx.opt(case(test), "-mlir-print-debuginfo"))
    np.testing.assert_allclose(tfx.session(graph).run("Softmax:0"), [[0.0097, 0.9903]], atol=1e-4)


def test_nested_keys(test):
    for flags in [], [INFERENCE], ["-tfx-pure-function-pipeline"]:
        session = tfx.session(tfx.to_graph(tfx.opt(case(test), *flags)))
        assert session.run(["a/score:0", "b/score:0"], {"x:0": 2}) == [-2, 2]


def test_keys_that_collide(test):
    text, x = imported(make(test)), ROW[:, :3]
    for flag in INFERENCE, "-tfx-pure-function-pipeline":
        session = tfx.session(tfx.to_graph(tfx.opt(text, flag)))
        tfx.assert_close(session.run("a_b:0", {"x:0": x}), x + 2)


def test_while_region_output_shapes(test):
    session = tfx.session(tfx.to_graph(case(test)))
    assert session.run("output_0:0", {"input_0:0": 3, "input_1:0": 2}) == 24


def test_equal_weights(test):
    text, messages = tfx.run("tfx-opt", case(test), INFERENCE)
    assert not messages and text.count(b"tf.Const") == 1


def test_equal_constants(test):
    for arguments in [make(test), "--input-shape=x=1x4"], [SHARED / "published/guesslang"]:
        assert "converge" not in Frozen(*arguments).summary


def test_doubling(test):
    count = lambda text: len(re.findall(r'"tf\.|call |return |func\.func', text))  # noqa: E731
    result, before = tfx.opt(case(test), INFERENCE), count(case(test))
    assert count(result) - before <= 50_000 + 20 * before and "Call" in result


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    run_cases(globals())
