# REQUIRES: tensorflow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""What tfx-freeze rewrites by default keeps the model's values."""

import numpy as np
from saved_models import Frozen, editing, random, run_cases, save, save_v1, v1
from tfx import tf

SCALES = {"Mul", "AddV2", "Sub", "RealDiv", "FusedBatchNormV3"}


def compare(path, function, *shape):
    x = random(2, *shape)
    frozen = Frozen(save(path, function, [tf.TensorSpec([None, *shape], name="x")]))
    found, expected = frozen({"x": x}), tf.function(function, autograph=False)(x)
    for key, value in expected.items():
        np.testing.assert_allclose(found[key], value, rtol=1e-4, atol=1e-4, err_msg=key)
    return frozen


def test_each_layer_takes_batch_norm(path):
    kernel, volume, matrix = random(3, 3, 3, 4), random(1, 2, 2, 3, 4), random(3, 4)
    depthwise, transposed = random(3, 3, 3, 2), random(2, 2, 4, 3)
    layers = {
        "conv": lambda x: tf.nn.conv2d(x, kernel, 2, "SAME"),
        "dilated": lambda x: tf.nn.atrous_conv2d(x, kernel + 1, 2, "SAME"),
        "line": lambda x: tf.nn.conv1d(x[:, 0], kernel[0], 1, "VALID"),
        "volume": lambda x: tf.nn.conv3d(x[:, None], volume, [1] * 5, "SAME"),
        "depthwise": lambda x: tf.nn.depthwise_conv2d(x, depthwise, [1] * 4, "SAME"),
        "transposed": lambda x: tf.nn.conv2d_transpose(x, transposed, [2, 12, 12, 4], 2),
        "dense": lambda x: x[:, 0, 0] @ matrix,
        "flipped": lambda x: tf.matmul(x[:, 0, 0], matrix.T + 1, transpose_b=True),
        "batched": lambda x: x @ (matrix + 2),
    }
    bias, gamma, beta, mean = random(4, 6)
    variance = np.abs(random(6)) + 0.5

    def serve(x):
        outputs = {}
        for name, layer in layers.items():
            y = layer(x)
            b, g, o, m, v = (each[: y.shape[-1]] for each in (bias, gamma, beta, mean, variance))
            if y.shape.rank == 4 and name != "batched":
                y = v1.nn.fused_batch_norm(y + b, g, o, m, v, is_training=False)[0]
            outputs[name] = 1 - tf.nn.batch_normalization(y, m, v, o, g, 1e-3) / 3
        return outputs

    frozen = compare(path, serve, 6, 6, 3)
    assert not frozen.ops & SCALES, frozen.ops


def test_no_call_stays(path):
    kernel = random(3, 3, 2, 4)
    grouped = tf.function(lambda x: tf.nn.conv2d(x, kernel, 1, "SAME"), jit_compile=True)
    marked = tf.function(tf.tanh, experimental_attributes={"_noinline": True})
    frozen = compare(path, lambda x: {"y": marked(tf.stop_gradient(grouped(x)))}, 5, 5, 4)
    assert frozen.ops == {"Placeholder", "Const", "Conv2D", "Tanh", "Identity"}, frozen.ops


def test_call_that_needs_xla_stays(path):
    def noise(x):
        return x + tf.random.stateless_normal([3], [1, 2])

    noise = tf.function(noise, jit_compile=True)
    assert "needs XLA" in compare(path, lambda x: {"y": noise(x)}, 3).summary


def test_no_node_gains_an_attribute(path):
    def build():
        x = v1.placeholder(tf.float32, [None, 4], "x")
        scaled = tf.matmul(x, v1.Variable(random(4, 4)), name="scaled") * 2
        y = tf.nn.leaky_relu(tf.matmul(scaled, v1.Variable(random(4, 2)), name="plain"))
        return {"x": x}, {"y": y, "best": tf.nn.top_k(y).indices}

    with editing(save_v1(path, build)) as meta:
        for node in meta.graph_def.node:
            for name in {"grad_a", "grad_b", "Tk", "index_type"} & set(node.attr):
                del node.attr[name]
        stated = {(node.op, name) for node in meta.graph_def.node for name in node.attr}
    nodes = Frozen(path).graph.node
    written = {(node.op, name) for node in nodes for name in node.attr if name[0] != "_"}
    assert written <= stated, written - stated
    assert {("LeakyRelu", "alpha"), ("MatMul", "transpose_a"), ("TopKV2", "T")} <= written


def test_large_shift_keeps_its_digits(path):
    big, ones = np.float32(1.7e9), np.ones(2, np.float32)

    def norm(y):
        return v1.nn.fused_batch_norm(y, ones, 0 * ones, big * ones, 9e4 * ones, is_training=False)

    chains = {
        "divided": lambda y: (y - big) / 300,
        "tiny": lambda y: (y - big) * 3e-12,
        "shifted": lambda y: y - big + 0.25,
        "normed": lambda y: norm(tf.reshape(y, [-1, 1, 1, 2]))[0],
    }
    x = np.float32([[big, big + 128]])
    for name, chain in chains.items():
        serve = lambda x, chain=chain: {"y": chain(x @ np.eye(2, dtype=np.float32))}  # noqa: E731
        frozen = Frozen(save(f"{path}/{name}", serve, [tf.TensorSpec([1, 2], name="x")]))
        np.testing.assert_allclose(
            frozen({"x": x})["y"], serve(tf.constant(x))["y"], 1e-5, err_msg=name
        )


def test_dropout_keeps_a_broadcast(path):
    keep = lambda x, filler: tf.where(tf.random.uniform(tf.shape(x)) >= 0.0, x, filler)  # noqa: E731

    def wide(x):
        return {
            "constant": keep(x, random(3)),
            "computed": keep(x, tf.zeros_like(x @ random(1, 3))),
        }

    frozen = Frozen(save(f"{path}/wide", wide, [tf.TensorSpec([None, 1], name="x")]))
    assert [y.tolist() for y in frozen({"x": [[2]]}).values()] == [[[2, 2, 2]]] * 2
    plain = lambda x: {"w": keep(x, 0.0), "y": keep(x, random(3)), "z": keep(x, tf.zeros_like(x))}  # noqa: E731
    assert "RandomUniform" not in compare(f"{path}/plain", plain, 3).ops


run_cases(globals())
