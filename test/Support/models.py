"""Real models and graphs, built with TensorFlow's own APIs."""

import inspect
from dataclasses import dataclass

import numpy as np
from tfx import tf

v1 = tf.compat.v1
layers = tf.keras.layers
tf.keras.utils.set_random_seed(0)
RNG = np.random.default_rng(0)


def random(*shape):
    return RNG.normal(size=shape).astype(np.float32)


@dataclass
class Model:
    """`serve` is the saved function, `calls` are arguments for it, and `keys` their names."""

    serve: object
    save: object
    calls: list
    keys: tuple = ("x",)


def from_keras(shape, *stack, batch=None):
    model = tf.keras.Sequential([layers.Input(shape, batch, name="x"), *stack])
    for weight in model.weights:
        weight.assign(np.abs(random(*weight.shape)) / 4)
    options = {"verbose": False, "input_signature": [tf.TensorSpec([batch, *shape], name="x")]}
    return Model(model, lambda path: model.export(path, **options), [[random(2, *shape)]])


def from_function(function, variables, calls):
    module = tf.Module()
    module.weights = variables
    specs = [tf.TensorSpec(np.shape(value), value.dtype) for value in calls[0]]
    module.serve = tf.function(function, input_signature=specs)
    keys = tuple(inspect.signature(function).parameters)
    return Model(module.serve, lambda path: tf.saved_model.save(module, path), calls, keys)


def mlp():
    return from_keras([4], layers.Dense(8, "relu"), layers.Dense(3, "softmax"))


def cnn():
    stack = [layers.Conv2D(4, 3), layers.BatchNormalization(), layers.MaxPool2D(), layers.Flatten()]
    return from_keras([8, 8, 2], *stack, layers.Dense(2))


def lstm():
    return from_keras([5, 3], layers.LSTM(4), layers.Dense(1))


def lstm_of_fixed_batch():
    return from_keras([5, 3], layers.LSTM(4), layers.Dense(1), batch=2)


def bidirectional():
    return from_keras([3, 2], layers.Bidirectional(layers.GRU(2)), batch=2)


def lstm_with_dropout():
    recurrent = layers.LSTM(2, dropout=0.2, recurrent_dropout=0.2)
    return from_keras([3, 3], recurrent, layers.Dropout(0.5))


def nested_conditions():
    w, b = tf.Variable(random(3, 3)), tf.Variable(random(3))

    def serve(x):
        def inner():
            return tf.cond(x[0, 1] > 0, lambda: x @ w, lambda: x @ w @ w + b)

        return tf.cond(x[0, 0] > 0, inner, lambda: tf.tanh(x @ w) * b)

    return from_function(
        serve, [w, b], [[np.float32([[p, q, 2]])] for p in (1, -1) for q in (1, -1)]
    )


def gather_in_a_loop():
    table = tf.Variable(random(5, 3))

    def serve(ids):
        def step(i, total):
            return i + 1, tf.tanh(total + tf.gather(table, ids[i]))

        return tf.while_loop(lambda i, _: i < tf.size(ids), step, [0, tf.gather(table, 1)])[1]

    return from_function(serve, [table], [[np.int32([4, 0, 2])]])


def unusual_reads():
    a, b = tf.Variable(random(3)), tf.Variable(random(3))

    def serve(x):
        tf.raw_ops.DisableCopyOnRead(resource=a.handle)
        graph = v1.get_default_graph()
        attrs = {"N": v1.AttrValue(i=2), "dtypes": v1.AttrValue(list={"type": [1, 1]})}
        reads = graph.create_op(
            "_ReadVariablesOp", [a.handle, b.handle], name="r", attrs=attrs
        ).outputs
        return tf.ensure_shape(x * reads[0] + reads[1], [3])

    return from_function(serve, [a, b], [[random(3)]])


def switch_case():
    experts = [tf.Variable(random(3, 3)) for _ in range(3)]

    def serve(k, x):
        return tf.switch_case(k, [lambda w=w: x @ w for w in experts])

    return from_function(serve, experts, [[np.int32(k), random(2, 3)] for k in range(3)])


def shared_weights():
    """One function gets different variables, and one variable goes to several places."""
    table, other = tf.Variable(random(5, 3)), tf.Variable(random(5, 3), shape=[None, 3])
    spec = [tf.TensorSpec([], tf.resource), tf.TensorSpec([None], tf.int32)]

    @tf.function(input_signature=spec)
    def look_up(handle, ids):
        return tf.raw_ops.ResourceGather(resource=handle, indices=ids, dtype=tf.float32)

    def serve(ids):
        rows = look_up(table.handle, ids) * look_up(other.handle, ids)
        return tf.matmul(rows, table, transpose_b=True)

    return from_function(serve, [table, other], [[np.array([4, 0], np.int32)]])


def counter():
    weights, count = tf.Variable(random(3)), tf.Variable(0.0)

    def serve(x):
        return x * weights + count.assign_add(1.0)

    return from_function(serve, [weights, count], [[random(3)] for _ in range(3)])


class Training:
    """A step with dense and sparse updates, through the fused optimizer kernels."""

    def __init__(self):
        self.table = tf.Variable(random(6, 3))
        self.weights = tf.Variable(random(3, 1))
        dense, sparse = self.optimizers = (
            v1.train.AdamOptimizer(0.1),
            v1.train.AdagradOptimizer(0.1),
        )

        @tf.function
        def step(ids):
            with tf.GradientTape() as tape:
                loss = tf.reduce_sum(tf.square(tf.gather(self.table, ids) @ self.weights - 1))
            for_table, for_weights = tape.gradient(loss, [self.table, self.weights])
            sparse.apply_gradients([(for_table, self.table)])
            dense.apply_gradients([(for_weights, self.weights)])
            return loss

        self.step = step.get_concrete_function(tf.TensorSpec([None], tf.int32))


def tf1_control_flow():
    """Switch, Merge, a loop and a reference variable."""
    v1.disable_control_flow_v2()
    with tf.Graph().as_default() as graph:
        x = v1.placeholder(tf.float32, [2], name="x")
        _, power = tf.while_loop(lambda i, _: i < 3, lambda i, y: (i + 1, y * x), [0, x])
        tf.identity(tf.cond(x[0] > 0, lambda: power + 1, lambda: -power), name="y")
        with tf.device("/device:CPU:0"):
            state = v1.Variable(0.0, use_resource=False, name="state")
        tf.cond(x[1] > 0, lambda: v1.assign_add(state, 1.0), lambda: state)
    v1.enable_control_flow_v2()
    return graph.as_graph_def()


def tf2_control_flow():
    """If, While, Case and a call, with their library."""
    with tf.Graph().as_default() as graph:
        x = v1.placeholder(tf.float32, [2], name="x")
        _, power = tf.while_loop(lambda i, _: i < 3, lambda i, y: (i + 1, y * x), [0, x])
        signed = tf.cond(x[0] > 0, lambda: power + 1, lambda: -power)
        picked = tf.switch_case(tf.cast(x[1], tf.int32), [lambda: signed, lambda: 2 * signed])
        tf.identity(tf.function(tf.tanh)(picked), name="y")
    return graph.as_graph_def()


def datasets():
    with tf.Graph().as_default() as graph:
        features = {"a": tf.io.FixedLenFeature([], tf.int64), "b": tf.io.VarLenFeature(tf.string)}
        records = tf.data.TFRecordDataset("records").batch(2)
        records = records.map(lambda batch: tf.io.parse_example(batch, features)["a"])
        v1.data.make_initializable_iterator(records.filter(lambda a: a[0] > 0)).get_next()
    return graph.as_graph_def()


def constants():
    """Every dtype that Python can make, as a splat and as a vector."""
    names = "float16 bfloat16 float32 float64 complex64 complex128 bool int8 int16 int32 int64"
    with tf.Graph().as_default() as graph:
        for name in [*names.split(), "uint8", "uint16", "uint32", "uint64"]:
            dtype = tf.as_dtype(name)
            for values in ([3, 3], [0, 1, 100], [], -np.ones(()) if not dtype.is_unsigned else 7):
                tf.constant(np.array(values).astype(dtype.as_numpy_dtype))
        tf.constant([-0.0, np.inf, np.nan])
        tf.constant(-0.0)
        tf.constant([b"", b"na\xc3\xafve", b"\x00\xff", b"tfdtype$DT_FLOAT"])
        tf.constant(np.array([1, 2, 255], tf.quint8.as_numpy_dtype))
    return graph.as_graph_def()


GRAPHS = [tf1_control_flow, tf2_control_flow, datasets, constants]
