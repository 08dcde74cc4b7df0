"""The models of the shared defaults.py give what their docstrings state."""

import shutil

import numpy as np
import tfx
from inputs import SHARED, imported, script
from saved_models import Frozen, check, random, refused, v1
from tfx import tf

WORDS = {"words": ["red", "blue", "pink"]}
X = random(2, 4)
ROW = np.float32([[1, 2, 3, 4]])


def check_vocabulary_saved_again(name: str) -> None:
    shutil.copytree(name, folder := "copy")
    graph = Frozen(folder).graph
    assert b"words.txt" not in graph.SerializeToString()
    script("defaults.py")["vocabulary_saved_again"](folder, "blue\ngreen\nred\n")
    assert list(tfx.session(graph).run("output_0:0", {"words:0": WORDS["words"]})) == [0, 2, -1]


def check_table_in_two_models(name: str) -> None:
    graphs = {prefix: Frozen(f"{name}/{prefix}").graph for prefix in "ab"}
    with tf.Graph().as_default(), v1.Session() as session:
        for prefix, graph in graphs.items():
            tf.import_graph_def(graph, name=prefix)
            session.run(f"{prefix}/init")
        for prefix, ids in ("a", [1, 2, -1]), ("b", [30, 40, -1]):
            assert (
                list(session.run(f"{prefix}/ids:0", {f"{prefix}/words:0": WORDS["words"]})) == ids
            )


def check_table_without_init(name: str) -> None:
    frozen = check(name, WORDS)
    with tf.Graph().as_default(), v1.Session() as session:
        tf.import_graph_def(frozen.graph, name="")
        with np.testing.assert_raises(tf.errors.FailedPreconditionError):
            session.run("output_0:0", {"words:0": ["red"]})


def check_loaded_anonymous_table(name: str) -> None:
    assert list(Frozen(name)(WORDS)["output_0"]) == [1, 2, -1]
    table = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, -1)
    script("defaults.py")["save_loaded_table"](named := "loaded_named_table", table)
    assert list(Frozen(named)(WORDS)["output_0"]) == [1, 2, -1]


def check_v1_one_shot_iterator(name: str) -> None:
    frozen = Frozen(name)
    assert [frozen({})["y"] for _ in range(3)] == [0, 1, 2]


def check_signature_default(name: str) -> None:
    frozen = Frozen(name)
    tfx.assert_close(frozen({"x": X})["output_0"], X * 6)
    tfx.assert_close(frozen({"x": X, "scale": 5})["output_0"], X * 10)


def check_training_by_default(name: str) -> None:
    frozen = Frozen(name, "--outputs=y")
    tfx.assert_close(frozen({"x": X, "is_training": False})["y"], X - 1)
    tfx.assert_close(frozen({"x": X})["y"], X - X.mean(0))


def check_input_with_two_keys(name: str) -> None:
    frozen = check(name, {"x": X}, {"x_again": X})
    assert [node.op for node in frozen.graph.node].count("Placeholder") == 1


def check_stale_checkpoint(name: str) -> None:
    refused("model-2.index: the file is missing", name, "--outputs=y")


def check_graph_saved_once(name: str) -> None:
    tfx.assert_close(Frozen(name, "--outputs=y")({"x": X})["y"], X * 5)
    summary = Frozen(f"{name}/model.meta", "--outputs=y").summary
    assert f"checkpoint {name}/model\n" in summary and "model-100" in summary, summary


def check_v1_ref_grows(name: str) -> None:
    frozen = Frozen(name, "--allow-mutable-tensors")
    sums = [frozen({"x": np.full([size, 3], size)})["y"] for size in (1, 2, 3)]
    assert sums == [0, 3, 15], sums


def check_training_flag_in_variable(name: str) -> None:
    check(name, {"x": X})


def check_reshaping_saver(name: str) -> None:
    check(name, {"x": X})


def each_route(path):
    """A function from feeds to outputs, by key: after tfx-freeze, and after MLIR's own passes."""
    frozen = Frozen(path)
    yield frozen
    stock = ["-inline", "-cse", "-canonicalize", "-tfx-prepare-for-inference"]
    text = tfx.opt(imported(path), "-tfx-freeze-pipeline", *stock[:-1], "-mlir-print-debuginfo")
    session = tfx.session(tfx.to_graph(tfx.opt(text, stock[-1], "-mlir-print-debuginfo")))
    yield lambda feeds: session.run(frozen.outputs, {f"{k}:0": v for k, v in feeds.items()})


def check_random_in_switch_case(name):
    for run in each_route(name):
        assert not run({"x": ROW, "policy": 1})["equal"]


def check_seeded_in_cond_called_twice(name):
    frozen = Frozen(name)
    for found in (frozen({"x": ROW[:, :3]}) for _ in range(3)):
        assert found["a"].all() and (found["a"] == found["b"]).all()


def check_output_that_writes(name):
    run, feeds = Frozen(name).session.run, {"words:0": ["new"]}
    assert [run("ids:0", feeds)[0] for _ in range(2)] == [-1, -1]
    assert run("learn:0", feeds) == 1 and run("ids:0", feeds) == [1]


def check_defun_assert(name):
    for run in each_route(name):
        tfx.assert_close(run({"x": ROW})["y"], np.log(ROW))
        with np.testing.assert_raises(tf.errors.InvalidArgumentError):
            run({"x": -ROW})


def check_v1_queue(name):
    frozen, patience = Frozen(name), v1.RunOptions(timeout_in_ms=60_000)
    assert frozen.session.run(frozen.outputs, {"x:0": ROW[:, :3]}, options=patience)["y"] == 6


def check_in_place_on_weight(name):
    for run in each_route(name):
        for _ in range(3):
            tfx.assert_close(run({"x": ROW})["output_0"], 3 * ROW)


def check_custom_gradient(name):
    for run in each_route(name):
        tfx.assert_close(run({"x": ROW})["saliency"], [[1, -1, 2, -2]])


def check_keys_that_collide(name):
    text, x = imported(name), ROW[:, :3]
    for flag in "-tfx-inference-pipeline", "-tfx-pure-function-pipeline":
        session = tfx.session(tfx.to_graph(tfx.opt(text, flag)))
        tfx.assert_close(session.run("a_b:0", {"x:0": x}), x + 2)


def check_equal_constants(name):
    for arguments in [name, "--input-shape=x=1x4"], [SHARED / "published/guesslang"]:
        assert "converge" not in Frozen(*arguments).summary


def only_output(name, x, *flags):
    (y,) = Frozen(name, *flags)({"x": x}).values()
    return y


def check_rebatched_function(name):
    square = np.float32([[1, 2], [3, 4]])
    for flags in [], ["--input-shape", "x=2x2"]:
        np.testing.assert_array_equal(only_output(name, square, *flags), 2 * square, strict=True)


def check_branch_for_another_shape(name):
    rows = np.ones([2, 3], np.float32)
    tfx.opt(imported(name, "serving_default"), "-tfx-set-input-shapes=shapes=x:2x3")
    np.testing.assert_array_equal(only_output(name, rows, "--input-shape", "x=2x3"), rows)


check_v1_branch_for_another_shape = check_branch_for_another_shape


def check_dense_mixed_precision(name):
    """Its cost is a benchmark's matter."""
    constants = [node for node in Frozen(name).graph.node if node.op == "Const"]
    assert max(constants, key=lambda node: node.ByteSize()).attr["dtype"].type == tf.float16
