"""Draws random programs. Each step takes f32 tensors of a pool, and adds one."""

import numpy as np
from tfx import tf

MOST_ELEMENTS = 600
STEPS = []
# To call tf.Variable itself would have the function traced again.
VARIABLE = type(tf.Variable(0))


def step(weight=1, rank=None, least_rank=0, has_gradient=True):
    def add(function):
        STEPS.append((function, weight, rank, least_rank, has_gradient))
        return function

    return add


class Program:
    """All that it draws is drawn while TensorFlow traces `serve`, which it does once."""

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.variables, self.trace, self.depth, self.needs_gradient = [], [], 0, False
        image = [self.pick(1, 2), self.number(2, 7), self.number(2, 7), self.number(1, 4)]
        self.specs = [
            tf.TensorSpec(self.shape(self.number(1, 3)), name="a"),
            tf.TensorSpec(image if self.chance() else self.shape(self.number(0, 3)), name="b"),
            tf.TensorSpec([self.number(1, 4)], tf.int32, "ids"),
        ]

    def draw_inputs(self):
        values = {spec.name: self.normal(spec.shape) for spec in self.specs[:2]}
        return values | {"ids": self.rng.integers(0, 40, self.specs[2].shape, np.int32)}

    def serve(self, a, b, ids):
        self.ids = ids
        pool = self.grow([a, b], self.number(4, 9))
        # An early value is then still needed when later ones are computed from it.
        results = [*pool[-2:], self.pick(*pool), self.pick(*pool[2:])]
        return {f"y{n}": y for n, y in enumerate(results)}

    def grow(self, pool, count):
        pool, goal = list(pool), len(pool) + count
        weights = np.array([entry[1] for entry in STEPS])
        while len(pool) < goal:
            function, _, rank, least, has_gradient = STEPS[
                self.rng.choice(len(STEPS), p=weights / weights.sum())
            ]
            fit = [x for x in pool if x.shape.rank >= least and rank in (None, x.shape.rank)]
            if not fit or (self.needs_gradient and not has_gradient):
                continue
            self.pool = pool
            y = function(self, fit[-1] if self.chance(0.6) else self.pick(*fit))
            if y is not None and 0 < y.shape.num_elements() <= MOST_ELEMENTS and y.shape.rank < 6:
                self.trace.append(function.__name__)
                pool.append(y)
        return pool

    def inner(self, *values):
        """A few more steps, which end in the shape of the first value."""
        self.depth += 1
        y = self.fitted(self.grow(values[::-1], self.number(1, 2))[-1], values[0].shape)
        self.depth -= 1
        return y

    def fitted(self, x, shape):
        if x.shape == shape:
            return x
        count = tf.TensorShape(shape).num_elements()
        repeats = -(-count // x.shape.num_elements())
        return tf.reshape(tf.tile(tf.reshape(x, [-1]), [repeats])[:count], shape)

    def partner(self, shape):
        """Another operand."""
        same = [x for x in self.pool if x.shape == shape]
        if same and self.chance(0.6):
            return self.pick(*same)
        return (
            self.weights(shape) if self.chance(0.6) else self.fitted(self.pick(*self.pool), shape)
        )

    def variable(self, shape):
        values = np.full(shape, self.pick(0, 0, 1, 0.5)) if self.chance(0.4) else self.normal(shape)
        with tf.init_scope():
            self.variables.append(VARIABLE(values, dtype=tf.float32))
        return self.variables[-1]

    def weights(self, shape):
        return self.variable(shape).read_value()

    def normal(self, shape):
        return np.asarray(self.rng.normal(size=tuple(shape)), np.float32)

    def number(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def pick(self, *choices):
        return choices[self.number(0, len(choices) - 1)]

    def chance(self, share=0.5):
        return self.rng.random() < share

    def shape(self, rank):
        return [self.pick(1, 2, 3, 3, 4, 5, 9, 17 if rank < 3 else 2) for _ in range(rank)]

    def axis(self, x):
        return self.number(0, x.shape.rank - 1)

    def part(self, x):
        """Subscripts that leave some elements."""

        def subscript(size):
            begin = self.number(0, size - 1)
            bounded = slice(begin, self.number(begin + 1, size), self.pick(1, 1, 2))
            return self.pick(slice(None), slice(None, None, -1), bounded, bounded, begin - size)

        return tuple(map(subscript, x.shape))


def coarse(x):
    """So that rounding does not decide which of two elements is larger."""
    return tf.round(x * 3 + 0.137)


@step(4)
def unary(p, x):
    functions = [tf.tanh, tf.sigmoid, tf.sin, tf.cos, tf.negative, tf.math.erf, tf.nn.softplus]
    return p.pick(*functions, tf.nn.gelu, lambda x: tf.exp(tf.tanh(x)), tf.identity)(x)


@step(has_gradient=False)
def kinked(p, x):
    return p.pick(tf.nn.relu, tf.abs, tf.nn.relu6, lambda x: tf.maximum(x, p.partner(x.shape)))(x)


@step(4)
def binary(p, x):
    y = p.partner([p.pick(size, size, 1) for size in x.shape[p.number(0, x.shape.rank) :]])
    return p.pick(lambda: x + y, lambda: y - x, lambda: x * tf.tanh(y), lambda: x / (1 + y * y))()


@step(2)
def equal_numbers(p, x):
    shape = p.pick(x.shape, p.shape(p.number(1, 4)))
    return p.pick(
        lambda: tf.ones_like(x),
        lambda: tf.fill(shape, tf.reshape(x, [-1])[0]),
        lambda: tf.broadcast_to(tf.reduce_mean(x), shape),
        lambda: p.weights(shape),
    )()


@step(3, least_rank=1)
def reduction(p, x):
    def product(x, *how):
        return tf.reduce_prod(tf.tanh(x), *how)

    smooth = [tf.reduce_sum, tf.reduce_mean, tf.reduce_logsumexp]
    function = p.pick(*smooth, *[] if p.needs_gradient else [tf.reduce_max, product])
    return function(x, p.pick(None, p.axis(x), -1), p.chance())


@step(2, least_rank=1)
def along(p, x):
    return p.pick(tf.nn.softmax, tf.nn.log_softmax, tf.cumsum)(x, p.axis(x))


@step(3, least_rank=1)
def slicing(p, x):
    channel = p.number(0, x.shape[-1] - 1)
    return x[p.part(x)] if p.chance(0.6) else x[..., channel : channel + 1]


@step(2, least_rank=1)
def row(p, x):
    axis = p.axis(x)
    return x[(*[slice(None)] * axis, p.ids[0] % x.shape[axis])]


@step(3, least_rank=1)
def joins(p, x):
    join, axis = p.pick(tf.concat, tf.stack), p.axis(x)
    first = join([x, p.partner(x.shape)], axis)
    return first if p.chance() else first - 2 * tf.tanh(join([x, p.partner(x.shape)], axis))


@step(2, least_rank=1)
def padding(p, x):
    margins = [[p.number(0, min(size - 1, 2)) for _ in "ab"] for size in x.shape]
    return tf.pad(x, margins, "CONSTANT" if p.needs_gradient else p.pick("CONSTANT", "REFLECT"))


@step(2, least_rank=1)
def layout(p, x):
    return p.pick(
        lambda: tf.transpose(x, p.rng.permutation(x.shape.rank).tolist()),
        lambda: tf.reshape(x, p.pick([-1], [x.shape[-1], -1], [1, -1, x.shape[-1], 1])),
        lambda: tf.tile(x, [p.pick(1, 1, 2) for _ in x.shape]),
        lambda: tf.reverse(x, [p.axis(x)]),
    )()


@step(2, least_rank=1, has_gradient=False)
def gather(p, x):
    axis = p.axis(x)
    ids = p.pick(p.ids, tf.zeros([3], tf.int32), tf.range(4)) % x.shape[axis]
    return tf.gather(x, ids, axis=axis)


@step(2, least_rank=1, has_gradient=False)
def scatter(p, x):
    ids = p.ids % x.shape[0]
    rows = p.partner([*ids.shape, *x.shape[1:]])
    return p.pick(
        lambda: tf.tensor_scatter_nd_add(x, ids[:, None], rows),
        lambda: tf.tensor_scatter_nd_update(x, ids[:1, None], rows[:1]),
        lambda: tf.math.unsorted_segment_sum(rows, ids, x.shape[0]),
    )()


@step(2, least_rank=1, has_gradient=False)
def search(p, x):
    if p.chance():
        values, indices = tf.math.top_k(coarse(x), p.number(1, min(x.shape[-1], 3)))
        return values + tf.cast(indices, tf.float32)
    return tf.one_hot(p.pick(tf.argmax, tf.argmin)(coarse(x), -1), x.shape[-1])


@step(has_gradient=False)
def choice(p, x):
    return tf.where(coarse(p.partner(x.shape)) > 0, x, p.pick(0.0, p.partner(x.shape)))


@step(2, has_gradient=False)
def other_type(p, x):
    whole = tf.cast(coarse(tf.tanh(x) * 9), tf.int32)
    y = p.pick(
        lambda: p.pick(tf.tanh, tf.sin, tf.math.erf, tf.math.expm1)(
            tf.cast(tf.tanh(x), tf.float64)
        ),
        lambda: tf.cast(whole + 100, tf.uint8) // 50,
        lambda: whole % (p.ids[0] + 1),
        lambda: tf.cast(whole, tf.float16) * 0.125,
        lambda: tf.sin(tf.cast(whole, tf.float32) * 2.0**30),
        lambda: tf.math.count_nonzero(whole, -1 if x.shape.rank else None),
    )()
    return tf.cast(y, tf.float32)


@step(2, least_rank=2)
def product(p, x):
    return x @ p.partner([x.shape[-1], p.pick(1, 3, x.shape[-1])]) / x.shape[-1] ** 0.5


@step(4, rank=4)
def window(p, x):
    size = [p.number(1, min(length, 3)) for length in x.shape[1:3]]
    stride, margin = p.pick(1, 2, 2, 3), p.pick("VALID", "VALID", "SAME")
    kernel = p.weights([*size, x.shape[3], p.number(1, 3)]) / 2
    pool = tf.nn.avg_pool2d if p.needs_gradient or p.chance() else tf.nn.max_pool2d
    return p.pick(
        lambda: tf.nn.conv2d(x, kernel, stride, margin),
        lambda: tf.nn.depthwise_conv2d(x, kernel, [1, stride, stride, 1], margin),
        lambda: pool(x, size, stride, margin),
    )()


@step(2, rank=4)
def resize(p, x):
    x = x[..., :1] if p.chance() else x
    return tf.image.resize(x, [p.pick(2, 4, 8), p.pick(1, 4, 8)], p.pick("bilinear", "nearest"))


@step(2, least_rank=1, has_gradient=False)
def state(p, x):
    if p.depth:
        return None
    memory, part = p.variable(x.shape), p.part(x)
    if p.chance():
        memory.assign_add(x)
    old = memory.read_value()
    memory[part].assign(p.pick(x[part], old[part] + x[part], tf.reverse(old, [0])[part]))
    return p.pick(old, memory.read_value(), old + memory.read_value())


@step(has_gradient=False)
def branch(p, x):
    if p.depth > 1:
        return None
    other = p.pick(*p.pool)
    return tf.cond(p.ids[0] % 2 == 0, lambda: p.inner(x, other), lambda: x)


@step(3, least_rank=1)
def loop(p, x):
    if p.depth > 1 or x.shape[axis := p.axis(x)] > 9:
        return None
    count, before = x.shape[axis], [slice(None)] * axis
    shape = x[(*before, 0)].shape
    first = p.pick(tf.zeros(shape), p.partner(shape))

    def body(t, carried, items):
        carried = tf.tanh(p.inner(carried + x[(*before, t)], carried))
        return t + 1, carried, items.write(t, carried)

    start = 0, first, tf.TensorArray(tf.float32, count, element_shape=shape)
    _, last, items = tf.while_loop(lambda t, *_: t < count, body, start)
    return last + first if p.chance() else tf.ensure_shape(items.stack(), [count, *shape])


@step(2, has_gradient=False)
def gradient(p, x):
    if p.depth:
        return None
    p.needs_gradient = True
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = tf.sin(p.inner(x))
    p.needs_gradient = False
    return tf.convert_to_tensor(tape.gradient(y, x, unconnected_gradients="zero"))
