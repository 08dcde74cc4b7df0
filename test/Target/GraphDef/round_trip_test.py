# REQUIRES: tensorflow
# RUN: %python %s
"""A GraphDef comes back from import and export as it was, and TensorFlow reads the IR between."""

import models
import tfx
from google.protobuf import text_format
from graphs import assert_same_graph
from tensorflow.python.framework import function
from tfx import tf


def legacy_function_with_gradient():
    @function.Defun(tf.float32, tf.float32)
    def gradient(x, dy):
        return 2 * x * dy

    @function.Defun(tf.float32, grad_func=gradient)
    def square(x):
        return x * x

    with tf.Graph().as_default() as graph:
        x = tf.compat.v1.placeholder(tf.float32)
        tf.gradients(square(x), x)
    return graph.as_graph_def()


def training_function():
    return models.Training().step.graph.as_graph_def(add_shapes=True)


for build in [*models.GRAPHS, legacy_function_with_gradient, training_function]:
    graph = build()
    imported = tfx.to_mlir(graph)
    tfx.read_by_tensorflow(imported)
    assert_same_graph(tfx.to_graph(imported), graph)

    as_text = text_format.MessageToString(graph)
    assert tfx.run("tfx-translate", as_text, "-graphdef-to-mlir")[0].decode() == imported
    exported = tfx.run("tfx-translate", imported, "-mlir-to-graphdef")[0]
    assert_same_graph(text_format.Parse(exported, tf.compat.v1.GraphDef()), graph)

    through_pass = tfx.opt(imported, "-run-tf-graph-optimization", "-mlir-print-debuginfo")
    assert_same_graph(tfx.to_graph(through_pass), graph)

# What TensorFlow's own importer wrote leaves out more attributes, and has no names.
for build in models.GRAPHS:
    tfx.session(tfx.to_graph(tf.mlir.experimental.convert_graph_def(build(), "")))
