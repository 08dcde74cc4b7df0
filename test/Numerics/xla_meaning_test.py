# REQUIRES: tensorflow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""A `jit_compile` function gives XLA's values once it is frozen or lowered."""

import numpy as np
from lowered_check import check
from saved_models import Frozen, random, run_cases
from tfx import tf

TABLE = random(3, 2)


def compiled(function):
    return tf.function(function, jit_compile=True, autograph=False)


def both(path, function, inputs, **state):
    check(path, function, inputs, **state)
    frozen = Frozen(path, "--allow-mutable-tensors")
    assert not any("Call" in op for op in frozen.ops), frozen.ops
    expected = function(*map(tf.constant, inputs.values()))
    for (key, ours), theirs in zip(sorted(frozen(inputs).items()), expected, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-6, err_msg=key)


def test_casts(path):
    types = [f"{sign}int{width}" for sign in ("", "u") for width in (8, 16, 32, 64)]

    @compiled
    def function(x, half):
        return [tf.cast(y, name) for y in (x, half) for name in types]

    x = np.float32([np.nan, np.inf, -np.inf, 3e9, -3e9, 2**63, -300, -0.5, 127.9, 255.5, 65504])
    with np.errstate(over="ignore"):
        both(path, function, {"x": x, "half": x.astype(np.float16)})


def test_integers(path):
    @compiled
    def function(x, y):
        small = [tf.cast(operand, tf.uint8) for operand in (x, y)]
        shifted = tf.bitwise.left_shift(x, y), tf.bitwise.right_shift(x, y)
        quotients = x // y, x % y, tf.raw_ops.Div(x=x, y=y), small[0] // small[1]
        return [*quotients, *shifted, tf.pow(x, tf.minimum(y, 5)), tf.bitwise.right_shift(*small)]

    x, y = np.int32([7, -7, 0, -1, -1, 1, 9, -9, 5]), np.int32([0, 0, 0, -3, -2, -1, 32, 40, 2])
    both(path, function, {"x": x, "y": y})


def test_indices(path):
    table = tf.Variable(TABLE)

    @compiled
    def function(x, ids):
        tf.debugging.assert_less(ids, 0)
        # XLA takes an argument for a constant where it can, and then refuses a bad one.
        late = tf.while_loop(
            lambda i: i < tf.cast(tf.abs(x[0, 0]), tf.int32) + 9, lambda i: [i + 1], [0]
        )[0]
        items = tf.TensorArray(tf.float32, 3).unstack(x)
        return [
            tf.gather(x, ids, axis=1),
            table.sparse_read(ids),
            tf.gather_nd(x, tf.stack([ids, ids[::-1]], 1)),
            tf.tensor_scatter_nd_add(x, ids[:, None], x),
            tf.scatter_nd(ids[:, None], x, [3, 2]),
            tf.math.unsorted_segment_sum(x, ids, 2),
            *tf.raw_ops.SparseSoftmaxCrossEntropyWithLogits(features=x, labels=ids),
            tf.debugging.check_numerics(x / 0, "ignored"),
            items.read(late),
            items.write(late, x[0]).stack(),
        ]

    both(path, function, {"x": TABLE, "ids": np.int32([-1, 1, 7])}, table=table)


def test_function_that_other_code_calls_too(path):
    narrow = tf.function(lambda x: tf.cast(x, tf.uint8))
    inside = compiled(lambda x: narrow(x))
    both(path, lambda x: [narrow(x), inside(x)], {"x": np.float32([300, 7])})


def test_function_that_freezing_leaves_to_xla(path):
    @compiled
    def function(x):
        return [tf.cast(x + tf.random.stateless_uniform([2], [1, 2]) / 2, tf.uint8)]

    check(path, function, {"x": np.float32([300, 7])})


run_cases(globals())
