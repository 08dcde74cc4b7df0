# REQUIRES: tensorflow, slow
# RUN: %python %s %root/docs/pure-functions.md
"""Ten pure training steps in IREE give TensorFlow's losses, by the route of the manual."""

import re
import sys
import tempfile
from pathlib import Path

import iree.compiler
import iree.runtime
import numpy as np
import steps
import tfx
from models import RNG, layers, random
from tfx import tf

page = Path(sys.argv[1]).read_text()
PASSES = ",".join(re.findall(r'"(.+)"', re.search(r"(?s)passes = \[(.*?)\]", page)[1]))
ALIASING = re.search(r're\.sub\(r"(.+?)"', page)[1]
FLAGS = re.findall(r"--iree-\S+", page)
optimizers = tf.keras.optimizers
BATCH = 8


def keras_step(stack, optimizer, x):
    model = tf.keras.Sequential(
        [layers.Input(x.shape[1:], dtype=x.dtype.name), *stack, layers.Dense(3)]
    )
    optimizer.build(model.trainable_variables)

    def train(x, y):
        with tf.GradientTape() as tape:
            logits = model(x, training=True)
            loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(y, logits))
        optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
        return loss

    return train, [variable.value for variable in model.variables + optimizer.variables], x


def mlp():
    return keras_step([layers.Dense(16, "relu")], optimizers.Adam(0.01), random(BATCH, 5))


def cnn():
    stack = [layers.Conv2D(4, 3), layers.BatchNormalization(), layers.ReLU(), layers.Flatten()]
    return keras_step(stack, optimizers.SGD(0.01, momentum=0.9), random(BATCH, 6, 6, 2))


def embedding(optimizer):
    # The ids repeat, as in real batches.
    ids = RNG.integers(0, 10, [BATCH, 3], dtype=np.int32)
    return keras_step([layers.Embedding(10, 4), layers.Flatten()], optimizer, ids)


def embedding_sgd():
    return embedding(optimizers.SGD(0.1))


def sparse_adagrad():
    """The fused kernel, on ids that do not repeat."""
    table, squares = tf.Variable(random(10, 3)), tf.Variable(tf.fill([10, 3], 0.1))

    def train(x, y):
        errors = tf.gather(table, x) - y
        tf.raw_ops.ResourceSparseApplyAdagrad(
            var=table.handle, accum=squares.handle, lr=0.1, grad=errors, indices=x
        )
        return tf.reduce_mean(tf.square(errors))

    return train, [table, squares], RNG.permutation(10)[:BATCH].astype(np.int32)


def unrolled_lstm():
    return keras_step([layers.LSTM(4, unroll=True)], optimizers.RMSprop(0.01), random(BATCH, 3, 2))


def control_flow():
    """Fused and sparse kernels, in a branch and in a loop."""
    table, weights, velocity = (tf.Variable(random(*s)) for s in [(10, 4), (4, 3), (4, 3)])
    count = tf.Variable(0)

    def train(x, y):
        for _ in tf.range(2):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(tf.gather(table, x) @ weights - y))
            rows, dense = tape.gradient(loss, [table, weights])
            if count.assign_add(1) % 3 == 0:
                table.scatter_sub(tf.IndexedSlices(0.05 * rows.values, rows.indices))
            else:
                tf.raw_ops.ResourceApplyMomentum(
                    var=weights.handle, accum=velocity.handle, lr=0.05, grad=dense, momentum=0.5
                )
        return tf.reduce_mean(tf.square(tf.gather(table, x) @ weights - y))

    return train, [table, weights, velocity, count], RNG.integers(0, 10, BATCH, dtype=np.int32)


def lower(train, variables, x, options=""):
    """The step as TensorFlow runs it, and as TensorFlow's passes lower our output."""
    saved = tf.Module()
    saved.state = variables
    specs = [tf.TensorSpec([None, *x.shape[1:]], x.dtype), tf.TensorSpec([None, 3])]
    saved.train = tf.function(train, input_signature=specs)
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(saved, folder)
        text = tf.mlir.experimental.convert_saved_model(folder, "train")
    shapes = f"-tfx-set-input-shapes=shapes=x:{'x'.join(map(str, x.shape))},y:{BATCH}x3"
    pure = tfx.opt(text, shapes, f"-tfx-pure-function-pipeline{options}")
    steps.assert_no_resource(pure)
    return saved.train, tf.mlir.experimental.run_pass_pipeline(re.sub(ALIASING, "", pure), PASSES)


def ops_left(lowered):
    return set(re.findall(r'"(tf\.\w+)"\(', lowered))


def check(make, options=""):
    train, variables, x = make()
    original, lowered = lower(train, variables, x, options)
    assert not ops_left(lowered), (make.__name__, ops_left(lowered))
    compiled = iree.compiler.compile_str(lowered, extra_args=FLAGS)
    module = iree.runtime.load_vm_flatbuffer(compiled, driver="local-sync")

    y = np.eye(3, dtype=np.float32)[RNG.integers(0, 3, BATCH)]
    state, actual = module.train_initial_state(), []
    for _ in range(10):
        loss, *state = module.train(x, y, *state)
        actual.append(float(loss.to_host()))
    expected = [float(original(x, y)) for _ in range(10)]
    assert expected[0] - expected[-1] > 0.01, expected
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-4, err_msg=make.__name__)
    print(f"{make.__name__}: {np.abs(np.subtract(actual, expected)).max():.1e}")


for make in (mlp, cnn, embedding_sgd, unrolled_lstm, control_flow):
    check(make)
check(sparse_adagrad, "=assume-unique-indices=true")

# The manual names what TensorFlow does not lower.
for step in (
    embedding(optimizers.Adagrad(0.1)),
    keras_step([layers.Dropout(0.5)], optimizers.SGD(), random(BATCH, 5)),
):
    left = ops_left(lower(*step)[1])
    assert left and all(f"`{name}`" in page for name in left), left
