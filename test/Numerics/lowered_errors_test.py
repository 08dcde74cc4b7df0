# REQUIRES: tensorflow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""Lowered programs raise where TensorFlow does, and only there."""

import re

import lowered
import numpy as np
from lowered_check import check, load, save_function
from saved_models import random, run_cases, save_v1
from tfx import tf

raw = tf.raw_ops
TABLE = random(5, 3)


def error_of(call, *arguments):
    try:
        call(*arguments)
    except (RuntimeError, tf.errors.OpError) as error:
        return str(error)
    return None


def raises(path, function, good, *bad, message):
    """The module can be called again after an error, and without its checks it never fails."""
    text = check(path, lambda x: [function(x)], {"x": good})
    assert re.search(f'cf.assert .*"{message}', text), re.findall("cf.assert .*", text)
    unchecked = lowered.lower(path, {"x": good}, "--drop-asserts")[0]
    assert "cf.assert" not in unchecked
    call, traced = load(text), tf.function(function, autograph=False)
    for value in bad:
        assert error_of(traced, value), value
        error = error_of(call, "serving_default", value)
        assert error and (load is lowered.in_mlir_runner or re.search(message, error)), (
            value,
            error,
        )
        assert not error_of(call, "serving_default", good)
    assert not error_of(lowered.in_mlir_runner(unchecked), "serving_default", bad[0])


def test_assert(path):
    def function(x):
        tf.debugging.assert_non_negative(x, 'a "price" is below 0')
        return tf.sqrt(x)

    message = "node 'assert_non_negative.*': assertion failed: a .*price.* is below 0"
    raises(path, function, np.float32([4, 0]), np.float32([4, -1]), message=message)


def test_assert_in_a_tf1_condition(path):
    def build():
        x = tf.compat.v1.placeholder(tf.float32, [2], name="x")
        small = tf.Assert(tf.reduce_all(x < 50), ["too large", x], name="small")
        with tf.control_dependencies([small, tf.debugging.assert_positive(x)]):
            return {"x": x}, {"y": x * 2}

    call = load(lowered.lower(save_v1(path, build), {})[0])
    assert call("serving_default", np.float32([1, 2]))[0].tolist() == [2, 4]
    for bad in [1, 99], [0, 2]:
        assert error_of(call, "serving_default", np.float32(bad))


def test_check_numerics(path):
    def function(x):
        return tf.debugging.check_numerics(1 / x, "inverse", name="watch")

    bad = np.float32([1, 0]), np.float32([np.nan, 1])
    raises(path, function, np.float32([1, 2]), *bad, message="node 'watch.*infinite: inverse")


def test_label(path):
    def function(x):
        return tf.nn.sparse_softmax_cross_entropy_with_logits(x, TABLE[:2])

    bad = np.int32([-1, 0]), np.int32([0, 3])
    raises(path, function, np.int32([0, 2]), *bad, message="node .*a label is out of range")


def test_axes(path):
    bad = np.int32([0, 2]), np.int32([-3, 1]), np.int32([1, -1])
    raises(
        path, lambda x: tf.reverse(TABLE, x), np.int32([-1, 0]), *bad, message="node .*an axis is"
    )


def test_index_in_a_loop(path):
    def function(x):
        def body(i, total):
            return i + 1, total + tf.gather(TABLE, i, name="row")

        return tf.while_loop(lambda i, _: i < x, body, (0, tf.zeros([3])))[1]

    raises(
        path, function, np.int32(5), np.int32(6), message="node '.*row.*an index is out of range"
    )


def test_error_of_a_branch_that_does_not_run(path):
    def function(x):
        return tf.cond(
            x < 10, lambda: 12 // x, lambda: tf.cond(x > 99, lambda: 7 % (x - x), lambda: x)
        )

    raises(path, function, np.int32(20), np.int32(0), np.int32(100), message="node .*by zero")


def test_item_beyond_the_length(path):
    def function(x):
        items = raw.TensorListFromTensor(tensor=TABLE, element_shape=[3])
        items = raw.TensorListPopBack(
            input_handle=items, element_shape=[3], element_dtype=tf.float32
        )[0]
        return raw.TensorListGetItem(
            input_handle=items, index=x, element_shape=[3], element_dtype=tf.float32
        )

    raises(path, function, np.int32(3), np.int32(4), message="node .*an index is out of range")


def test_proven_checks_go(path):
    def function(x, ids):
        def body(t, total):
            return t + 1, total + x[:, t] + tf.slice(x, [0, t], [5, 1])[:, 0]

        return [
            tf.while_loop(lambda t, _: t < 3, body, (0, x[:, 0]))[1],
            tf.scan(lambda a, b: a + b, x),
            tf.gather(x, tf.clip_by_value(ids, 0, 4)),
            tf.gather(x, tf.argmax(x, 0)),
            tf.gather(x, tf.math.top_k(x[:, 0], 2).indices),
            tf.gather(x, [4, 0]),
            ids // 3,
        ]

    text = check(path, function, {"x": TABLE, "ids": np.int32([-1, 2, 9])})
    assert "cf.assert" not in text, re.findall("cf.assert .*", text)
    save_function(path, lambda ids: [tf.gather(TABLE, tf.clip_by_value(ids, 0, 5))], {"ids": 0})
    assert "cf.assert" in lowered.lower(path, {})[0]


run_cases(globals())
