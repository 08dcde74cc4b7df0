# REQUIRES: tensorflow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""One line takes a .keras file, a TF2 SavedModel or a TF1 SavedModel to a frozen GraphDef."""

import contextlib
import importlib.util
import io
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import h5py
import inference
import models
import numpy as np
import tfx
from tfx import tf

v1 = tf.compat.v1
X = models.random(2, 4)


def freeze(model, passes="-tfx-freeze-pipeline"):
    export = "tfx-translate -mlir-to-graphdef --binary -o frozen.pb"
    line = f"tfx-import {model} | tfx-opt {passes} | {export}"
    subprocess.run(["bash", "-o", "pipefail", "-c", line], check=True)
    graph = v1.GraphDef.FromString(Path("frozen.pb").read_bytes())
    (placeholder,) = (node.name for node in graph.node if node.op == "Placeholder")
    return graph, f"{placeholder}:0"


def check(model, output, expected):
    graph, placeholder = freeze(model)
    assert "VarHandleOp" not in str(graph)
    tfx.assert_close(tfx.session(graph).run(output, {placeholder: X}), expected)


keras_model = models.mlp().serve
keras_model.save("model.keras")
check("model.keras", "output_0:0", keras_model(X))

module = tf.Module()
module.weights = tf.Variable(models.random(4, 3))
predict = tf.function(
    lambda x: {"y": x @ module.weights}, input_signature=[tf.TensorSpec([None, 4])]
)
tf.saved_model.save(module, "tf2", signatures=predict)
check("tf2", "StatefulPartitionedCall:0", predict(X)["y"])

with tf.Graph().as_default(), v1.Session() as session:
    x = v1.placeholder(tf.float32, [None, 4], name="x")
    y = tf.matmul(x, v1.Variable(models.random(4, 3)), name="y")
    session.run(v1.global_variables_initializer())
    expected = session.run(y, {x: X})
    v1.saved_model.simple_save(session, "tf1", {"x": x}, {"y": y})
check("tf1", "y:0", expected)

# A table that is filled from an asset. TensorFlow keeps the asset's path in a variable.
Path("words.txt").write_text("cat\ndog\n")
module = tf.Module()
columns = (
    tf.string,
    tf.lookup.TextFileIndex.WHOLE_LINE,
    tf.int64,
    tf.lookup.TextFileIndex.LINE_NUMBER,
)
module.table = tf.lookup.StaticHashTable(tf.lookup.TextFileInitializer("words.txt", *columns), -1)
module.rows = tf.Variable(models.random(2, 3))
embed = tf.function(
    lambda words: {"y": tf.gather(module.rows, module.table.lookup(words))},
    input_signature=[tf.TensorSpec([None], tf.string)],
)
tf.saved_model.save(module, "table", signatures=embed)
passes = "-tfx-freeze-pipeline=allow-mutable-tensors=true -tfx-freeze-assets=saved-model-dir=table"
graph, words = freeze("table", passes)
actual = tfx.session(graph).run("StatefulPartitionedCall:0", {words: ["dog"]})
np.testing.assert_array_equal(actual, module.rows[1:])


def outcome(*arguments, output="output.mlir"):
    """The IR and the notes, or the error. It runs in this process, which has TensorFlow loaded."""
    Path("output.mlir").unlink(missing_ok=True)
    sys.argv = ["tfx-import", *arguments, "-o", output]
    with contextlib.redirect_stderr(io.StringIO()) as notes:
        try:
            runpy.run_path(shutil.which("tfx-import"), run_name="__main__")
        except SystemExit as error:
            assert error.code and not Path("output.mlir").exists()
            return str(error.code)
    return notes.getvalue() + Path("output.mlir").read_text()


assert "neither a folder" in outcome("words.txt")
assert "has no 'other'" in outcome("tf2", "--exported-names=other")
assert "--tags, from: 'serve'" in outcome("tf1", "--tags=train")
tf.saved_model.save(tf.Module(), "empty")
assert "no function and no signature" in outcome("empty")

# `serve` is taken only if it is what the signature serves.
module = tf.Module()
module.serve = tf.function(lambda x: tf.sin(x), input_signature=[tf.TensorSpec([])])
tf.saved_model.save(module, "served")
assert 'exported_names = ["serve"]' in outcome("served")
other = tf.function(lambda x: tf.cos(x), input_signature=[tf.TensorSpec([])])
tf.saved_model.save(module, "unrelated", signatures=other)
text = outcome("unrelated")
assert "tf.Cos" in text and "tf.Sin" not in text and "--exported-names serve" in text
assert "tf.Sin" in outcome("unrelated", "--exported-names=serve")

# A table has its entries, or the model is refused.
module = tf.Module()
module.table = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, -1)
module.table.insert(["crimson"], np.int64([5]))
words = tf.TensorSpec([None], tf.string)
module.serve = tf.function(lambda words: module.table.lookup(words), input_signature=[words])
tf.saved_model.save(module, "mutable")
assert "crimson" in outcome("mutable")
tf.saved_model.save(module, "unsigned", signatures={})
assert "uses a table or an asset" in outcome("unsigned")

# One trace of a function is taken, with the table that it uses.
module.scale = tf.Variable(2)


def embed(words, training=False):
    found = tf.cast(module.table.lookup(words), tf.int32)
    return {"ids": found * (module.scale.assign_add(1) if training else module.scale)}


del module.serve
module.__call__ = tf.function(embed)
for training in (True, False):
    module.__call__.get_concrete_function(words, training)
tf.saved_model.save(module, "hub")
assert "trace 2: words=string ?, training=False" in outcome("hub")
assert "has no such traces" in outcome("hub", "--trace=3")
assert "AssignAddVariableOp" in outcome("hub", "--trace=1")
session = tfx.session(inference.freeze(outcome("hub", "--trace=training=false")))
assert list(session.run("ids:0", {"words:0": ["crimson"]})) == [10]

assert "would replace the model" in outcome("tf2", output="tf2/saved_model.pb")
assert "name a new folder" in outcome("model.keras", output="tf2/")

# This stands for a Keras 2 file that Keras 3 cannot read.
with h5py.File("old.h5", "w") as file:
    file.attrs["keras_version"] = "2.15.0"
if not importlib.util.find_spec("tf_keras"):
    assert "tf_keras, which reads those, is not installed" in outcome("old.h5")
