# REQUIRES: tensorflow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""The flags, the files and the messages of tfx-freeze."""

import os
import shutil
from pathlib import Path

import numpy as np
import tfx
from google.protobuf import text_format
from saved_models import (
    Frozen,
    call,
    editing,
    old_graph,
    random,
    refused,
    run_cases,
    save,
    seal,
    v1,
)
from tfx import tf

X = tf.TensorSpec([None, 64], name="x")
FEED = {"x": random(2, 64)}
W = random(64, 128)


def save_linear(path, scale=1):
    w = tf.Variable(scale * W, name="w")

    def run(x):
        # The weights are also needed inside a function.
        return {"y": x @ w, "z": tf.cond(x[0, 0] > 0, lambda: x @ w, lambda: -x @ w)}

    return save(path, run, [X], w=w)


save_linear("model")


def test_summary(_):
    assert Frozen("model", "--input-shape=x=2x64").summary.splitlines() == [
        "input   x: tensor x:0, float32 2x64",
        "output  y: tensor y:0, float32 2x128",
        "output  z: tensor z:0, float32 2x128",
        "frozen  1 variable, 32,768 bytes",
        "init    not needed",
    ]
    refused("is not like x=", "model", "--input-shape=2x64")
    refused("'nothing'", "model", "--input-shape=nothing=2x64")
    refused("cannot be", "model", "--input-shape=x=2x63")
    assert Frozen("model", "--outputs=z").outputs == {"z": "z:0"}
    refused("no node 'q'; the signature's outputs are: y, z", "model", "--outputs=q")
    assert Frozen("model", "--outputs=Greater")(FEED) == {"Greater": FEED["x"][0, 0] > 0}


def test_formats(_):
    """The binary form is written in a way of its own, to spare memory."""
    for suffix in ("pb", "pbtxt", "mlir", "mlirbc"):
        assert call("model", "-o", f"frozen.{suffix}")[0] == 0
    binary = v1.GraphDef.FromString(Path("frozen.pb").read_bytes())
    assert binary == text_format.Parse(Path("frozen.pbtxt").read_text(), v1.GraphDef())
    tfx.read_by_tensorflow(Path("frozen.mlir").read_text())
    for file in ("frozen.mlir", "frozen.mlirbc"):
        session = tfx.session(tfx.to_graph(Path(file).read_bytes()))
        np.testing.assert_allclose(session.run("y:0", {"x:0": FEED["x"]}), FEED["x"] @ W, atol=1e-4)
    for output, message in [
        ([], "name the result with -o"),
        (["-o", "frozen.onnx"], "must end in .pb"),
        (["-o", "model/saved_model.pb"], "would replace the model"),
    ]:
        status, _, messages = call("model", *output)
        assert status == 1 and message in messages, messages


def test_paths(path):
    for version, scale in [("9", 2), ("10", 1), ("notes", 3)]:
        save_linear(f"{path}/{version}", scale)
    shutil.copytree("model", "modèle à 模型")
    expected = Frozen("model")(FEED)["y"]
    for name in ("model/", "model/saved_model.pb", path, "modèle à 模型"):
        np.testing.assert_array_equal(Frozen(name)(FEED)["y"], expected)

    for name in ("model.keras", "model.h5"):
        Path(name).touch()
        refused(r"a Keras file.*export\(FOLDER\).*tfx-import", name)
    refused("no such file or folder", "missing")
    refused("name one of the models in it: .*model", ".")
    call("model", "-o", "plain.pb")
    np.testing.assert_array_equal(Frozen("plain.pb")(FEED)["y"], expected)


def test_choices(path):
    builder = v1.saved_model.Builder(path)
    for scale, (tags, keys) in enumerate(
        [(["serve", "gpu"], ["a", "b"]), (["serve"], ["a", "serving_default"]), (["train"], ["a"])]
    ):
        with old_graph() as session:
            x, w = v1.placeholder(tf.float32, []), v1.Variable(1.0)
            signatures = {
                key: v1.saved_model.predict_signature_def({"x": x}, {"y": w * (10 * scale + index)})
                for index, key in enumerate(keys)
            }
            session.run(w.initializer)
            if scale == 0:
                builder.add_meta_graph_and_variables(session, tags, signatures)
            else:
                builder.add_meta_graph(tags, signatures)
    builder.save()
    for flags, expected in [
        ([], 11),
        (["--signature=a"], 10),
        (["--tags=train"], 20),
        (["--tags=gpu,serve", "--signature=b"], 1),
    ]:
        assert Frozen(path, *flags)({"x": 0})["y"] == expected
    refused("no MetaGraph has the tags 'gpu'.*'gpu,serve', 'serve', 'train'", path, "--tags=gpu")
    refused("no signature 'c'; the model has: a, serving_default", path, "--signature=c")
    refused("--signature, from: a, b", path, "--tags=serve,gpu")

    status, listing, _ = call(path, "--list")
    assert status == 0 and listing.decode().splitlines()[:4] == [
        "tags gpu,serve",
        "  signature a",
        "    input x: float32 scalar",
        "    output y: float32 scalar",
    ]
    flags = ["-savedmodel-signaturedefs-to-mlir", path, "-tf-savedmodel-tags=serve,gpu"]
    text, _ = tfx.run("tfx-translate", "", *flags, "-tf-savedmodel-exported-names=a,b")
    assert b"@a(" in text and b"@b(" in text and text.count(b"global_tensor") == 1


def test_written_variable(path):
    count = tf.Variable(0.0, name="count")
    save(path, lambda x: x + count.assign_add(1.0, name="step"), [X], count=count)
    Path("old.pb").write_text("old")
    status, _, messages = call(path, "-o", "old.pb")
    assert status == 1 and Path("old.pb").read_text() == "old"
    for part in ("@count", "--allow-mutable-tensors", "node 'step", "AssignAddVariableOp"):
        assert part in messages, messages
    frozen = Frozen(path, "--allow-mutable-tensors")
    assert "kept    count\ninit    run init once" in frozen.summary
    assert [frozen({"x": np.zeros([1, 64])})["output_0"][0, 0] for _ in range(3)] == [1, 2, 3]


def test_too_large(path):
    """It is refused before any weight is read, so it is enough to change the shape."""
    shutil.copytree("model", path)
    index = Path(path, "variables/variables.index")
    shape = b"\x12\x02\x08\x40\x12\x03\x08\x80\x01"
    larger = b"\x12\x07\x08\x80\x80\x80\x80\x80\x01"
    assert shape in index.read_bytes()
    index.write_bytes(seal(index.read_bytes().replace(shape, larger)))
    refused("at most 2 GB; write MLIR bytecode instead, with `-o frozen.mlirbc`", path)


def test_check(path):
    table = tf.lookup.experimental.MutableHashTable(tf.string, tf.float32, 0)
    table.insert(["red"], [2.0])
    count = tf.Variable(0.0)
    words = tf.TensorSpec([None], tf.string, name="words")
    save(path, lambda words: table.lookup(words) + count.assign_add(1.0), [words], s=[table, count])
    status, _, messages = call(path, "--check", "--allow-mutable-tensors", "-o", "checked.pb")
    assert status == 0 and "largest difference 0, over 3 calls" in messages, messages

    # For TensorFlow, the model beside the file is the original.
    shutil.copytree("model", "changed")
    os.rename("changed/saved_model.pb", "changed/copy.pb")
    shutil.copy("model/saved_model.pb", "changed")
    with editing("changed") as meta:
        for function in meta.graph_def.library.function:
            for node in function.node_def:
                node.op = node.op.replace("Greater", "Less")
    status, _, messages = call("changed/copy.pb", "--check", "-o", "wrong.pb")
    assert status == 1 and "the result is not the model's: largest difference" in messages, messages
    assert not Path("wrong.pb").exists()


run_cases(globals())
