# REQUIRES: tensorflow, slow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""Random chains of layers in OpenCV, which reads an op by the ops around it.

The arguments are the first seed and the end of the seeds.
"""

import sys
from pathlib import Path

import consumers
import numpy as np
from saved_models import call, v1
from tfx import tf

LENGTH = 6


class Chain:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.batch = self.pick([None, 1, 2])
        self.sizes = self.pick([[6, 5, 3], [4, 4, 4], [5, 4], [12]])
        self.values = [v1.placeholder(tf.float32, [self.batch, *self.sizes], "x")]
        self.steps = []
        while len(self.steps) < LENGTH:
            layers = self.layers(self.values[-1])
            name = self.pick(sorted(layers))
            y = layers[name]()
            if 0 < np.prod(y.shape[1:]) < 2000:
                self.values.append(y)
                self.steps.append(f"{name} {y.shape}")

    def pick(self, choices):
        return choices[self.rng.integers(len(choices))]

    def weights(self, *shape):
        return self.rng.normal(size=shape).astype(np.float32) / 2

    def refold(self, x):
        count, sizes = int(np.prod(x.shape[1:])), []
        for _ in range(self.pick([0, 1, 2])):
            sizes.append(self.pick([n for n in range(1, 7) if count % n == 0]))
            count //= sizes[-1]
        return tf.reshape(x, [tf.shape(x)[0], *sizes, count])

    def layers(self, x):
        pick, weights, rank, channels = self.pick, self.weights, len(x.shape), x.shape[-1]
        axis = pick(range(1, rank))
        earlier = pick([value for value in self.values if value.shape[1:] == x.shape[1:]])
        combine = pick([tf.add, tf.subtract, tf.multiply])
        reduce = pick([tf.reduce_mean, tf.reduce_max, tf.reduce_sum])
        layers = {
            "tanh": lambda: tf.tanh(x),
            "softmax": lambda: tf.nn.softmax(x),
            "bias": lambda: tf.nn.bias_add(x, weights(channels)),
            "by channel": lambda: combine(x, weights(channels)),
            "by constant": lambda: combine(weights(*(pick([1, n]) for n in x.shape[1:])), x),
            "residual": lambda: combine(x, earlier),
            "centre": lambda: combine(x, reduce(x, axis, keepdims=True)),
            "dense": lambda: tf.matmul(x, weights(channels, pick([2, 4]))),
            "prelu": lambda: tf.nn.relu(x) + weights(channels) * tf.nn.relu(-x),
            "leaky": lambda: tf.maximum(0.1 * x, x),
            "reshape": lambda: self.refold(x),
            "transpose": lambda: tf.transpose(x, [0, *self.rng.permutation(range(1, rank))]),
            "concat": lambda: tf.concat([x, earlier], pick([axis, axis - rank])),
            "split": lambda: tf.split(tf.concat([x, x], axis), [1, -1], axis)[1],
            "slice": lambda: x[(slice(None),) * axis + (slice(None, None, pick([-1, 2])),)],
            "pad": lambda: tf.pad(x, [[0, 0]] + [[pick([0, 1])] * 2 for _ in range(rank - 1)]),
        }
        if rank > 2:
            layers["reduce"] = lambda: reduce(x, axis)
            padding = pick(["SAME", "VALID"] if min(x.shape[1:-1]) > 4 else ["SAME"])
            stride, dilation = pick([(1, 1), (2, 1), (1, 2)])
            kernel = weights(*[pick([1, 2, 3])] * (rank - 2), channels, pick([2, 4]))

            def convolve():
                return tf.nn.convolution(x, kernel, stride, padding, dilations=dilation)

            layers |= dict.fromkeys(["convolve", "convolve again", "convolve more"], convolve)
            layers["pool"] = lambda: pick([tf.nn.max_pool, tf.nn.avg_pool])(x, 2, stride, padding)
        return layers


def run(seed):
    """What is amiss, if anything."""
    with tf.Graph().as_default() as graph, v1.Session() as session:
        chain = Chain(seed)
        x = chain.weights(chain.batch or 3, *chain.sizes)
        expected = session.run(tf.identity(chain.values[-1], "y"), {"x:0": x})
    Path("graph.pb").write_bytes(graph.as_graph_def().SerializeToString())
    status, _, messages = call("graph.pb", "--outputs=y", "--for=opencv", "-o", "frozen.pb")
    try:
        assert status == 0 and "warning" not in messages, messages
        found = consumers.opencv(Path("frozen.pb"), {"x": x}, "y")
        np.testing.assert_allclose(
            found, expected, atol=1e-4 * max(abs(expected).max(), 1), strict=True
        )
    except Exception as error:
        cause = " ".join(str(error).split())[:300]
        return f"seed {seed}: {x.shape}, {', '.join(chain.steps)}\n  {cause}"
    return None


faults = list(filter(None, map(run, range(*map(int, sys.argv[1:] or [0, 100])))))
sys.exit("\n".join(faults) or None)
