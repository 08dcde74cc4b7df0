# REQUIRES: tensorflow
# RUN: %python %s
"""Programs with loops, branches and lists keep their values, and get their shapes."""

import numpy as np
import tfx
from tfx import tf

v1, raw = tf.compat.v1, tf.raw_ops
X = np.arange(12, dtype=np.float32).reshape(4, 3) / 10
LIST = {"element_dtype": tf.float32}


def rows_in_a_loop(x):
    return tf.map_fn(lambda row: tf.concat([row, row], 0), x)


def growing(x):
    invariants = [tf.TensorShape([]), tf.TensorShape([None, None])]
    body = lambda i, y: (i + 1, tf.concat([y, y], 0))  # noqa: E731
    return tf.while_loop(lambda i, _: i < 2, body, [0, x], shape_invariants=invariants)[1]


def counter_as_a_size(x):
    invariants = [tf.TensorShape([]), tf.TensorShape([None])]
    body = lambda i, _: (i + 1, tf.fill([i], x[0, 0]))  # noqa: E731
    return tf.while_loop(lambda i, _: i < 4, body, [1, x[0, :1]], shape_invariants=invariants)[1]


def gradient_of_a_loop(x):
    body = lambda i, y: (i + 1, tf.tanh(y * x[i]))  # noqa: E731
    return tf.gradients(tf.while_loop(lambda i, _: i < 3, body, [0, x])[1], x)[0]


def branch_on_a_size(x):
    return tf.cond(tf.shape(x)[0] > 4, lambda: x + tf.ones([5, 3]), lambda: x[1:])


def branch_on_a_value(x):
    return tf.cond(x[0, 0] > 0, lambda: x[:1], lambda: x[:2])


def pushed_and_popped(x):
    items = raw.EmptyTensorList(element_shape=-1, max_num_elements=-1, **LIST)
    for item in x, x + 1, x[:1]:
        items = raw.TensorListPushBack(input_handle=items, tensor=item)
    items, _ = raw.TensorListPopBack(input_handle=items, element_shape=-1, **LIST)
    _, item = raw.TensorListPopBack(input_handle=items, element_shape=-1, **LIST)
    return tf.tile(item, [raw.TensorListLength(input_handle=items), 1])


def unset_items(x):
    items = raw.TensorListReserve(element_shape=[-1, 3], num_elements=2, **LIST)
    items = raw.TensorListSetItem(input_handle=items, index=0, item=x)
    shape = raw.TensorListElementShape(input_handle=items, shape_type=tf.int32)
    zeros = raw.TensorListGetItem(input_handle=items, index=1, element_shape=shape, **LIST)
    return raw.TensorListStack(input_handle=items, element_shape=-1, **LIST) + zeros


def reserve_and_maybe_set(x):
    """The list's own shape is whole when it runs, and the item is never put in."""
    rows = tf.cast(x[0, 0] + 5, tf.int32)
    empty = raw.TensorListReserve(element_shape=[rows, 3], num_elements=2, **LIST)
    put = lambda: raw.TensorListSetItem(input_handle=empty, index=0, item=x)  # noqa: E731
    return tf.cond(x[0, 0] > 0, put, lambda: empty)


def stack_that_stays_unset(x):
    items = reserve_and_maybe_set(x)
    return tf.ones(
        raw.Shape(input=raw.TensorListStack(input_handle=items, element_shape=-1, **LIST))
    )


def item_that_stays_unset(x):
    items = reserve_and_maybe_set(x)
    item = raw.TensorListGetItem(input_handle=items, index=1, element_shape=[-1, 3], **LIST)
    return tf.ones(raw.Shape(input=item))


def list_that_grows(x):
    items = raw.TensorListFromTensor(tensor=x, element_shape=-1)
    grows = {"resize_if_index_out_of_bounds": True}
    items = raw.TensorListSetItem(input_handle=items, index=5, item=x[0], **grows)
    return raw.TensorListStack(input_handle=items, element_shape=[3], **LIST)


def traced_for_one_row(x):
    flatten = tf.function(lambda y: tf.reshape(y + 1, [tf.shape(y)[0], -1]))
    traced = flatten.get_concrete_function(tf.TensorSpec([1, None]))
    traced.add_to_graph(x.graph)
    return raw.PartitionedCall(args=[x], Tout=[x.dtype], f=traced)[0]


def set_to_a_wrong_shape(x):
    unknown = raw.TensorListConcat(
        input_handle=raw.TensorListFromTensor(tensor=x[None], element_shape=-1), **LIST
    )[0]
    unknown.set_shape([2, 6])
    return tf.fill(raw.Shape(input=unknown), 1.0)


# Each program with the shape that holds for every run, and whether TF1 control flow gives it too.
PROGRAMS = [
    (rows_in_a_loop, [4, 6], False),
    (growing, [None, 3], True),
    (counter_as_a_size, [None], True),
    (gradient_of_a_loop, [4, 3], False),
    (branch_on_a_size, [3, 3], True),
    (branch_on_a_value, [None, 3], True),
    (pushed_and_popped, [None, 3], False),
    (unset_items, [2, 4, 3], False),
    (stack_that_stays_unset, [2, None, 3], False),
    (item_that_stays_unset, [None, 3], False),
    (list_that_grows, [6, 3], False),
    (traced_for_one_row, [4, 3], False),
    (set_to_a_wrong_shape, None, False),
]


def check(program, shape):
    with tf.Graph().as_default() as graph:
        tf.identity(program(v1.placeholder(tf.float32, [None, None], "x")), "y")
    original = graph.as_graph_def(add_shapes=True)
    expected = tfx.session(original).run("y:0", {"x:0": X})
    text = tfx.to_mlir(original, "-tf-input-arrays=x", "-tf-output-arrays=y")
    fixed = "-tfx-set-input-shapes=shapes=x:4x3"
    for flags in [fixed], ["-tfx-inference-pipeline"], [fixed, "-tfx-inference-pipeline"]:
        refined = tfx.opt(text, *flags, "-mlir-print-debuginfo")
        assert "_output_shapes" not in refined
        tfx.read_by_tensorflow(refined)
        exported = tfx.to_graph(refined)
        result = tfx.session(exported).run("y:0", {"x:0": X})
        np.testing.assert_allclose(result, expected, rtol=1e-6, strict=True)
        stated = next(node for node in exported.node if node.name == "y").attr["_output_shapes"]
        found = tf.TensorShape(stated.list.shape[0])
        if shape:
            assert found.is_compatible_with(result.shape), (flags, found)
            assert fixed not in flags or found.as_list() == shape, (flags, found)


for program, shape, _ in PROGRAMS:
    print(program.__name__, flush=True)
    check(program, shape)
v1.disable_control_flow_v2()
for program, shape, _ in filter(lambda row: row[2], PROGRAMS):
    print(program.__name__, "with TF1 control flow", flush=True)
    check(program, shape)
