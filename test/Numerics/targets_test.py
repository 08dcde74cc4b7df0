# REQUIRES: tensorflow, slow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""After `--for`, the consumer itself gives the model's values, or the tool has said why not."""

from pathlib import Path

import consumers
import numpy as np
from saved_models import Frozen, call, random, refused, run_cases, save, save_v1, v1
from tfx import tf

IMAGES = tf.TensorSpec([None, 6, 6, 3], name="x")
KERNEL = random(1, 1, 3, 4)


def mix(x):
    return tf.nn.conv2d(x, KERNEL, 1, "SAME")


def ops_of(file):
    return {node.op for node in v1.GraphDef.FromString(file.read_bytes()).node}


def freeze(path, target, *flags):
    result = Path(f"{path}.{target}.pb")
    status, _, messages = call(path, "--for", target, *flags, "-o", result)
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
    assert "dropped 2 checks" in freeze(path, "onnx")[1]


def test_case(path):
    def serve(x):
        branches = [lambda: tf.sin(x), lambda: x * x, lambda: tf.exp(x)]
        return tf.switch_case(tf.cast(x[0, 0, 0, 0], tf.int32), branches)

    inputs = [np.full([1, 6, 6, 3], index + 0.1, np.float32) for index in (-2, 0, 1, 2, 3)]
    compare(path, serve, "onnx", "lite", inputs=inputs)


def test_tails_keep_their_digits(path):
    def serve(x):
        small = tf.math.erfc(x) * tf.nn.softplus(-4 * x) * tf.math.expm1(x * 1e-7)
        return tf.math.log(small)

    x = np.linspace(0.5, 5, 108, dtype=np.float32).reshape(1, 6, 6, 3)
    compare(path, serve, "opencv", "lite", inputs=[x])
    compare(
        path,
        lambda x: tf.math.log(tf.math.erfc(x) * tf.math.log1p(x * 1e-7)),
        "onnx",
        "lite",
        inputs=[x],
    )


def test_erf_outside_a_gelu(path):
    compare(path, lambda x: 0.5 * (1 + tf.math.erf(x / 2**0.5)), "lite")


def test_floor_division(path):
    def serve(x):
        whole = tf.cast(x * 9, tf.int32)
        return tf.stack([whole // 2, whole % 2, whole // -3, whole % -3])

    compare(path, serve, "onnx")


def test_resize_by_a_rounded_factor(path):
    compare(path, lambda x: tf.image.resize(mix(x), [7, 7]), "onnx")


def test_rest_from_a_computed_place(path):
    def serve(x):
        return tf.slice(x, [0, tf.shape(x)[0], 0, 0], [-1, -1, 4, -1])

    compare(path, serve, "onnx")


def test_windows_that_leave_pixels(path):
    kernel = random(2, 2, 3, 4)
    compare(path, lambda x: tf.nn.conv2d(x, kernel, 3, "SAME"), "lite")


def test_select_drops_nan(path):
    compare(path, lambda x: tf.where(x > 0, tf.math.log(x), 0.0), "onnx", "lite")


def test_prelu_stays_whole_for_opencv(path):
    slopes = random(1, 1, 4)
    compare(path, lambda x: tf.nn.relu(mix(x)) + slopes * tf.nn.relu(-mix(x)), "opencv")
    assert "Neg" in ops_of(freeze(path, "opencv")[0])


def test_open_sides_for_opencv(path):
    def serve(x):
        y = tf.nn.depth_to_space(mix(x[..., ::-1]), 2)[:, 1:-1, :, :]
        y = tf.image.resize(y, tf.shape(y)[1:3] * np.int32([2, 3]), "nearest")
        return tf.argmax(tf.nn.softmax(tf.concat([y, -y, y * y], -1)), -1)

    save(path, serve, [tf.TensorSpec([None, None, None, 3], name="x")])
    result, messages = freeze(path, "opencv")
    assert "warning" not in messages, messages
    x = random(2, 5, 4, 3)
    np.testing.assert_array_equal(consumers.opencv(result, {"x": x}, None), serve(x))


def test_stated_size_is_no_value(path):
    def build():
        x = v1.placeholder(tf.float32, [None, None], "x")
        rows = tf.reshape(x * v1.Variable(2.0), [tf.shape(x)[0], -1])
        rows.set_shape([1, None])
        return {"x": x}, {"y": tf.nn.softmax(rows)}

    frozen = Frozen(save_v1(path, build), "--for=opencv")
    assert frozen({"x": np.ones([2, 2])})["y"].shape == (2, 2)


def test_wrong_values_are_an_error(path):
    save(path, lambda x: tf.image.resize(x, [4, 4], "area"), [IMAGES])
    refused("'tf.ResizeArea' may give wrong values in onnx", path, "--for=onnx")


def test_recurrent_layers(path):
    for name, layer in {"LSTM": tf.keras.layers.LSTM(5), "GRU": tf.keras.layers.GRU(5)}.items():
        layer.build([None, 6, 4])
        save(
            path,
            layer,
            [tf.TensorSpec([None, 6, 4], name="x")],
            weights=[w.value for w in layer.weights],
        )
        x = random(1, 6, 4)
        for target, flags in ("onnx", []), ("lite", ["--input-shape=x=1x6x4"]):
            result, messages = freeze(path, target, *flags)
            assert "warning" not in messages, messages
            found = getattr(consumers, target)(result, {"x": x}, "output_0")
            np.testing.assert_allclose(found, layer(x), atol=1e-5, err_msg=f"{name} in {target}")
        if name == "LSTM":
            model = consumers.to_onnx(freeze(path, "onnx")[0], ["x:0"], "output_0")
            ops = {node.op_type for node in model.graph.node}
            assert "LSTM" in ops and "Loop" not in ops, ops


def test_check_runs_the_consumer(path):
    save(path, mix, [IMAGES])
    for target, title in (
        ("opencv", "OpenCV"),
        ("onnx", "ONNX Runtime"),
        ("lite", "TensorFlow Lite"),
    ):
        assert f"in TensorFlow and {title}" in freeze(path, target, "--check")[1]
    save(path, lambda x: tf.math.special.dawsn(mix(x)), [IMAGES])
    refused("--check: error: OpenCV says", path, "--for=opencv", "--check")


def test_what_is_left_is_named(path):
    save(path, lambda x: tf.math.special.dawsn(mix(x)), [IMAGES])
    for target in "opencv", "onnx", "lite":
        result, messages = freeze(path, target)
        assert messages.count(f"'tf.Dawsn' is not allowed for {target}") == 1, messages
        with np.testing.assert_raises(Exception):
            getattr(consumers, target)(result, {"x": random(1, 6, 6, 3)}, "output_0")
    refused("choose from: lite, onnx, opencv", path, "--for=caffe")


run_cases(globals())
