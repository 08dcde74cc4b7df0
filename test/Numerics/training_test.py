# REQUIRES: tensorflow
# RUN: %python %s
"""After 10 decomposed training steps, the weights are those of the fused kernels."""

import re

import models
import numpy as np
import tfx
from tfx import tf

v1 = tf.compat.v1
DECOMPOSE = "-tf-device-decompose-resource-ops=strict=true"
IDS = np.array([1, 4, 1, 0], np.int32)


def tf1_training_graph(in_loop):
    with tf.Graph().as_default() as graph:
        table = v1.Variable(models.random(6, 3), use_resource=True, name="table")
        weights = v1.Variable(models.random(3, 1), use_resource=True, name="weights")

        def step():
            loss = tf.reduce_sum(tf.square(tf.gather(table, IDS) @ weights - 1))
            return tf.group(
                v1.train.FtrlOptimizer(0.1, l1_regularization_strength=0.01).minimize(
                    loss, var_list=[table]
                ),
                v1.train.AdamOptimizer(0.1).minimize(loss, var_list=[weights]),
            )

        def count(i):
            with tf.control_dependencies(
                [weights.assign_add(tf.ones([3, 1]) * tf.cast(i, tf.float32))]
            ):
                return i + 1

        v1.disable_control_flow_v2()
        tf.group(
            tf.while_loop(lambda i: i < 3, count, [0], parallel_iterations=1)
            if in_loop
            else step(),
            name="train",
        )
        v1.enable_control_flow_v2()
        v1.global_variables_initializer()
    return graph.as_graph_def()


def train(graph):
    with tfx.session(graph) as session:
        for _ in range(10):
            session.run("train")
        return session.run([f"{name}/Read/ReadVariableOp:0" for name in ("table", "weights")])


def assert_no_composite(text):
    assert not re.search(r'"tf\.(Resource|AssignAdd|VariableShape)', text), text


# In executor form, also inside a TF1 loop.
for in_loop in (False, True):
    fused = tf1_training_graph(in_loop)
    decomposed = tfx.opt(tfx.to_mlir(fused), DECOMPOSE, "-mlir-print-debuginfo")
    assert_no_composite(decomposed)
    for actual, expected in zip(train(tfx.to_graph(decomposed)), train(fused), strict=True):
        np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-5)

# In functional form, where the handles are arguments.
model = models.Training()
variables = [model.table, model.weights, *(v for o in model.optimizers for v in o.variables())]
start = [variable.numpy() for variable in variables]
text = tf.mlir.experimental.convert_function(model.step, "tf-standard-pipeline")
decomposed = tfx.opt(text + "\n", DECOMPOSE)
assert_no_composite(decomposed)
library = tfx.Library(decomposed.replace("func.func", "func.func @main() { return } func.func", 1))
(name,) = library.functions

weights = []
for step in (model.step, lambda ids: library.call(name, [ids, *model.step.captured_inputs])):
    for variable, value in zip(variables, start, strict=True):
        variable.assign(value)
    for _ in range(10):
        step(tf.constant(IDS))
    weights.append([variable.numpy() for variable in variables])
for expected, actual, initial in zip(*weights, start, strict=True):
    assert not np.array_equal(expected, initial)
    np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-5)
