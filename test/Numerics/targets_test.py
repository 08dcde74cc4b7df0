# REQUIRES: tensorflow, slow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""After `--for`, the consumer itself gives the model's values, or the tool has said why not."""

from pathlib import Path

import consumers
import numpy as np
from saved_models import call, random, refused, run_cases, save
from tfx import tf

IMAGES = tf.TensorSpec([None, 6, 6, 3], name="x")
KERNEL = random(1, 1, 3, 4)


def mix(x):
    return tf.nn.conv2d(x, KERNEL, 1, "SAME")


def freeze(path, target):
    result = Path(f"{path}.{target}.pb")
    status, _, messages = call(path, "--for", target, "-o", result)
    assert status == 0, messages
    return result, messages


def compare(path, function, *targets, inputs=None):
    save(path, function, [IMAGES])
    for target in targets:
        result, messages = freeze(path, target)
        assert "warning" not in messages, messages
        for x in inputs or [random(2, 6, 6, 3)]:
            found = getattr(consumers, target)(result, {"x": x}, "output_0")
            np.testing.assert_allclose(found, function(x), rtol=1e-4, atol=1e-5, err_msg=target)


def test_error_functions(path):
    def serve(x):
        y = mix(x)
        return tf.nn.gelu(y) + tf.math.erfc(y) * tf.math.erf(y)

    compare(path, serve, "opencv", "onnx", "lite")


def test_gelu_stays_whole_for_lite(path):
    compare(path, lambda x: tf.nn.gelu(mix(x)), "lite")
    assert b"Erfc" in freeze(path, "lite")[0].read_bytes()


def test_arithmetic_that_opencv_lacks(path):
    def serve(x):
        y = tf.tanh(mix(x))
        return tf.nn.softmax(2 / (3 - y) + tf.math.rsqrt(tf.maximum(-y, 0.1)) + tf.minimum(y, 0.2))

    compare(path, serve, "opencv")


def test_upsampling(path):
    layer = tf.keras.layers.UpSampling2D((2, 3))
    compare(path, lambda x: layer(mix(x)), "opencv")


def test_shapes_that_two_ops_share(path):
    def gate(y):
        mean = tf.reduce_mean(y, [1, 2])
        return y * tf.sigmoid(tf.reshape(mean, [tf.shape(mean)[0], 1, 1, 4]))

    compare(path, lambda x: tf.nn.leaky_relu(gate(gate(mix(x)))), "opencv")


def test_asserts(path):
    def serve(x):
        tf.debugging.assert_less(x, 100.0)
        return tf.debugging.check_numerics(mix(x), "mixed")

    compare(path, serve, "opencv", "onnx", "lite")


def test_case(path):
    def serve(x):
        branches = [lambda: tf.sin(x), lambda: x * x, lambda: tf.exp(x)]
        return tf.switch_case(tf.cast(x[0, 0, 0, 0], tf.int32), branches)

    inputs = [np.full([1, 6, 6, 3], index + 0.1, np.float32) for index in (-2, 0, 1, 2, 3)]
    compare(path, serve, "onnx", "lite", inputs=inputs)


def test_what_is_left_is_named(path):
    save(path, lambda x: tf.math.special.dawsn(mix(x)), [IMAGES])
    for target in "opencv", "onnx", "lite":
        result, messages = freeze(path, target)
        assert messages.count(f"'tf.Dawsn' is not allowed for {target}") == 1, messages
        with np.testing.assert_raises(Exception):
            getattr(consumers, target)(result, {"x": random(1, 6, 6, 3)}, "output_0")
    refused("choose from: lite, onnx, opencv", path, "--for=caffe")


run_cases(globals())
