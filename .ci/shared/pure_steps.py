"""Each training step of the shared corpus, made pure, keeps its results and variables."""

import re

import numpy as np
import steps
import tfx
from saved_models import RNG
from tfx import tf


def positive(*shape):
    """Fits weights and accumulators alike."""
    return RNG.uniform(0.1, 0.6, shape).astype(np.float32)


def by_argument(text, values):
    names = re.search(r'\binputs = "([^"]*)"', text)[1].split(",")
    return dict(zip(names[-len(values) :], values, strict=True))


def keras_adam(path):
    text = path.read_text()
    first, bias, last, last_bias = (5, 6), (6,), (6, 3), (3,)
    weights = [positive(*shape) for shape in (first, *[bias] * 5)]
    weights += [np.array([7, 0]), positive(*last), positive(*last_bias)]
    slots = [positive(*s) for s in (first, bias, bias, bias, last, last_bias) for _ in "mv"]
    state = by_argument(text, [*weights, positive(), np.array(0), *slots])
    return text, state, [positive(8, 5), RNG.integers(0, 3, 8, dtype=np.int32)]


def mlp_dense(path):
    text = path.read_text()
    values = [positive(*shape) for shape in [(4, 4)] * 7 + [()] * 2 + [(4, 4)] * 11]
    # Centered RMSProp needs a mean square above its squared mean.
    values[13] += 1
    return text, by_argument(text, [*values, np.array(0)]), [positive(8, 4), positive(8, 4)]


def langevin(path):
    text = path.read_text()
    return text, by_argument(text, [positive(6), np.array([1, 2, 3])]), [positive()]


def wide_and_deep(path):
    graph = tf.compat.v1.GraphDef.FromString(path.with_suffix(".pb").read_bytes())
    feeds = ["-tf-input-arrays=ids,clicks", "-tf-output-arrays=Mean"]
    text = tfx.to_mlir(graph, *feeds, "-tf-control-output-arrays=train")
    state = {
        node.name: positive(*tf.TensorShape(node.attr["shape"].shape))
        for node in graph.node
        if node.op == "VarHandleOp"
    }
    return text, state, [RNG.integers(0, 4, [6, 4], dtype=np.int32), positive(6)]


CASES = {
    "train_keras_adam_functional": keras_adam,
    "train_langevin_generator_debug": langevin,
    "train_mlp_dense_functional": mlp_dense,
    "train_wide_and_deep_sparse_executor": wide_and_deep,
}


def same_when_pure(path):
    text, state, inputs = CASES[path.stem](path)
    pure = tfx.opt(text, "-tfx-pure-function-pipeline")
    steps.assert_no_resource(pure)
    tfx.read_by_tensorflow(pure)
    assert tfx.opt(pure, "-tfx-pure-function-pipeline") == pure, path
    step = steps.Pure(pure, state)
    steps.assert_same_steps(steps.Stateful(text, state), step, [inputs] * 3, path.stem)
    assert all(np.any(step.state[name] != state[name]) for name in step.aliases), path
    assert len(step.aliases) >= len(state) - 1, path
