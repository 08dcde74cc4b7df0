# REQUIRES: tensorflow, slow
# RUN: %python %s
"""Real training steps, made pure, give TensorFlow's losses and variables for several steps."""

import re
import tempfile

import numpy as np
import steps
import tfx
from models import layers, random, v1
from tfx import tf

PURE = "-tfx-pure-function-pipeline"
optimizers = tf.keras.optimizers
Y = random(4, 2)
IDS = np.array([[0, 1, 1], [3, 0, 2], [1, 4, 1], [4, 4, 0]], np.int32)


def keras_step(stack, optimizer, x):
    model = tf.keras.Sequential(
        [layers.Input(x.shape[1:], dtype=x.dtype.name), *stack, layers.Dense(2)]
    )
    optimizer.build(model.trainable_variables)
    mean = tf.keras.metrics.Mean()

    def train(x):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(model(x, training=True) - Y)) + sum(model.losses)
            scaled = optimizer.scale_loss(loss)
        optimizer.apply(tape.gradient(scaled, model.trainable_variables), model.trainable_variables)
        return mean(loss)

    state = [*model.variables, *optimizer.variables, *mean.variables]
    return train, [variable.value for variable in state], x


def dropout_and_schedule():
    rate = optimizers.schedules.PiecewiseConstantDecay([1], [0.1, 0.01])
    stack = [
        layers.Dense(3, kernel_regularizer="l2"),
        layers.Dropout(0.5),
        layers.LayerNormalization(),
    ]
    return keras_step(stack, optimizers.AdamW(rate, global_clipnorm=1.0), random(4, 3))


def accumulation_and_average():
    optimizer = optimizers.SGD(
        0.1, 0.5, gradient_accumulation_steps=2, use_ema=True, ema_overwrite_frequency=2
    )
    return keras_step([layers.BatchNormalization()], optimizer, random(4, 3))


def loss_scale():
    optimizer = optimizers.LossScaleOptimizer(optimizers.Nadam(0.1), dynamic_growth_steps=2)
    train, variables, x = keras_step([], optimizer, random(4, 3))
    # The wrapper does not list all that it captures.
    captured = tf.function(train).get_concrete_function(x).variables
    return train, list({id(v): v for v in [*variables, *captured]}.values()), x


def recurrent():
    return keras_step([layers.Embedding(5, 2), layers.GRU(2)], optimizers.Adagrad(0.1), IDS)


def nested_functions():
    """A loop of steps that gather, draw noise, and stop on a counter that the condition moves."""
    table, rate = tf.Variable(random(5, 2)), tf.Variable(0.05)
    count, noise = tf.Variable(0), tf.random.Generator.from_seed(1)

    @tf.function
    def loss_of(x):
        rows = tf.tanh(tf.gather(table, x))
        return tf.reduce_sum(tf.square(rows))

    def train(x):
        while count.assign_add(1) % 3 != 0:
            with tf.GradientTape() as tape:
                loss = loss_of(x)
            rows = tape.gradient(loss, table)
            table.assign_sub(rate * tf.convert_to_tensor(rows) + 0.01 * noise.normal([5, 2]))
        table[0].assign(tf.switch_case(count % 2, [lambda: table[1], lambda: -table[2]]))
        tf.debugging.assert_positive(rate)
        return loss_of(x)

    return train, [table, rate, count, noise.state], IDS


def gradient_of_loop():
    table, scale = tf.Variable(random(5, 2)), tf.Variable(0.5)

    def train(x):
        with tf.GradientTape() as tape:
            total = tf.zeros([3, 2])
            for row in x:
                total = total * scale if row[0] > 2 else total + tf.gather(table, row)
            loss = tf.reduce_sum(tf.square(total))
        gradients = tape.gradient(loss, [table, scale])
        for variable, gradient in zip([table, scale], gradients, strict=True):
            variable.assign_sub(0.01 * tf.convert_to_tensor(gradient))
        return loss

    return train, [table, scale], IDS


def growing_history():
    """A variable changes its shape, one is only written, and a part is to be compiled by XLA."""
    history, last = tf.Variable([1.0], shape=[None]), tf.Variable(0.0)

    @tf.function(jit_compile=True)
    def note(value):
        last.assign(value)

    def train(x):
        history.assign(tf.concat([history, x[0]], 0))
        note(tf.reduce_sum(history))
        return tf.cast(tf.size(history), tf.float32)

    return train, [history, last], random(1, 2)


def from_saved_model(function, variables):
    saved = tf.Module()
    saved.state, saved.train = variables, function
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(saved, folder)
        pure = tfx.opt(tf.mlir.experimental.convert_saved_model(folder, "train"), PURE)
    header = re.search(r"func.func @train_initial_state.*", pure)[0]
    names = re.findall(r'tf.resource_name = "(.*?)"', header)
    first = steps.Pure(pure, {}, "train_initial_state")()
    tracked = {name: variables[int(name.rpartition(".")[2])] for name in names}
    return pure, dict(zip(names, first, strict=True)), tracked


def from_function(function, variables):
    concrete = function.get_concrete_function()
    pure = tfx.opt(tf.mlir.experimental.convert_function(concrete, ""), PURE)
    names = re.search(r'\binputs = "(.*?)"', pure)[1].split(",")[1:]
    by_handle = {id(variable.handle): variable for variable in variables}
    tracked = {n: by_handle[id(h)] for n, h in zip(names, concrete.captured_inputs, strict=True)}
    return pure, {name: variable.numpy() for name, variable in tracked.items()}, tracked


class Eager:
    def __init__(self, function, tracked):
        self.function, self.tracked = function, tracked

    def __call__(self, x):
        return [self.function(x).numpy()]

    @property
    def state(self):
        return {name: variable.numpy() for name, variable in self.tracked.items()}


def check(make):
    train, variables, x = make()
    function = tf.function(train, input_signature=[tf.TensorSpec(x.shape, x.dtype)])
    for load in (from_saved_model, from_function):
        label = f"{make.__name__}, {load.__name__}"
        pure, state, tracked = load(function, variables)
        steps.assert_no_resource(pure)
        tfx.read_by_tensorflow(pure)
        assert tfx.opt(pure, PURE) == pure, label
        step = steps.Pure(pure, state)
        steps.assert_same_steps(Eager(function, tracked), step, [[x]] * 4, label)
        assert any(not np.array_equal(step.state[name], state[name]) for name in state), label


def tf1_graph():
    with tf.Graph().as_default() as graph:
        x, count = v1.placeholder(tf.int32, [4, 3], "x"), v1.train.get_or_create_global_step()
        table, bias = v1.get_variable("table", [5, 2]), v1.get_variable("bias", [2])
        logits = tf.cond(count > 1, lambda: tf.gather(table, x), lambda: tf.gather(table, x) + bias)
        loss = tf.reduce_mean(tf.square(logits), name="loss")
        rate = v1.train.exponential_decay(0.1, count, 2, 0.5)
        with tf.control_dependencies([v1.train.AdamOptimizer(rate).minimize(loss, count)]):
            tf.group(tf.train.ExponentialMovingAverage(0.9).apply([bias]), name="train")
        v1.train.Saver()
        with v1.Session() as session:
            session.run(v1.global_variables_initializer())
            state = session.run({v.op.name: v for v in v1.global_variables()})
    flags = "-tf-input-arrays=x", "-tf-output-arrays=loss", "-tf-control-output-arrays=train"
    text = tfx.to_mlir(graph.as_graph_def(), *flags)
    pure = tfx.opt(text, PURE)
    steps.assert_no_resource(pure)
    steps.assert_same_steps(steps.Stateful(text, state), steps.Pure(pure, state), [[IDS]] * 4)


KINDS = [
    dropout_and_schedule,
    accumulation_and_average,
    loss_scale,
    recurrent,
    nested_functions,
    gradient_of_loop,
    growing_history,
]
if __name__ == "__main__":
    for kind in KINDS:
        check(kind)
    tf1_graph()
