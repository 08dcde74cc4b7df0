# REQUIRES: tensorflow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""A frozen graph has the effects of the model: no more, no fewer, and in no stricter order."""

import numpy as np
import tfx
from saved_models import Frozen, check, editing, random, run_cases, save, save_v1, v1
from tensorflow.python.framework.function import Defun
from tfx import tf

X = tf.TensorSpec([3], name="x")
FEED = {"x": np.float32([1, 2, 3])}


def vector(name="x"):
    return v1.placeholder(tf.float32, [3], name)


def raises(run):
    try:
        run()
    except tf.errors.InvalidArgumentError:
        return True
    return False


def test_random_op_in_a_stateless_case(path):
    def jitter(x):
        index = tf.cast(x[0], tf.int32)
        return tf.switch_case(index, [lambda: x, lambda: x * tf.random.uniform([3])])

    jitter = tf.function(jitter, autograph=False)
    found = Frozen(save(path, lambda x: {"a": jitter(x), "b": jitter(x)}, [X]))(FEED)
    assert (found["a"] != found["b"]).all()


def test_each_site_has_its_own_generator(path):
    def walk(x):
        step = lambda i, y: (i + 1, y + tf.random.normal([3], seed=5))  # noqa: E731
        return tf.while_loop(lambda i, _: i < tf.cast(x[1], tf.int32), step, (0, x))[1]

    walk = tf.function(walk, autograph=False)
    noise = tf.function(lambda: tf.random.uniform([3], seed=7), autograph=False)
    save(path, lambda x: {"a": walk(x), "b": walk(x), "c": noise(), "d": noise()}, [X])
    frozen, loaded = Frozen(path), tf.saved_model.load(path)
    assert not any("Call" in op for op in frozen.ops)
    first, second = frozen(FEED), frozen(FEED)
    for found in first, second:
        assert (found["a"] == found["b"]).all() and (found["c"] == found["d"]).all()
    assert (first["a"] != second["a"]).all()
    tfx.assert_close(first["c"], loaded.signatures["serving_default"](**FEED)["c"])


def test_output_waits_only_for_its_own_effects(path):
    def build():
        x, other, total = vector(), vector("other"), v1.Variable(tf.zeros(3), use_resource=True)
        with tf.control_dependencies([total.assign_add(other)]):
            added = total.read_value()
        outputs = {"y": x * (v1.Variable(2.0) + 1.0), "total": total * 1.0, "added": added}
        return {"x": x, "other": other}, outputs

    frozen = Frozen(save_v1(path, build), "--allow-mutable-tensors")
    assert "AddV2" not in frozen.ops, "the rest of the graph is folded"
    run, x = frozen.session.run, FEED["x"]
    tfx.assert_close(run("y:0", {"x:0": x}), 3 * x)
    tfx.assert_close(run("total:0", {"other:0": x}), 0 * x)
    tfx.assert_close(run("added:0", {"other:0": x}), x)
    tfx.assert_close(run("total:0"), x)


def test_output_does_not_run_the_training_op(path):
    with tf.Graph().as_default(), v1.Session() as session:
        x, weight = vector(), v1.Variable(1.0)
        info = v1.saved_model.build_tensor_info
        tf.group(weight.assign_add(1.0), name="step")
        signature = v1.saved_model.build_signature_def({"x": info(x)}, {"y": info(x * weight)})
        session.run(weight.initializer)
        builder = v1.saved_model.Builder(path)
        builder.add_meta_graph_and_variables(session, ["serve"], {"train": signature})
        builder.save()
    # Today's builder refuses an output that is an op.
    with editing(path) as meta:
        meta.signature_def["train"].outputs["step"].name = "step"
    frozen = Frozen(path, "--allow-mutable-tensors")
    for _ in range(2):
        tfx.assert_close(frozen(FEED)["y"], FEED["x"])
    frozen.session.run("step")
    tfx.assert_close(frozen(FEED)["y"], 2 * FEED["x"])


def test_defun_runs_what_nothing_waits_for(path):
    def build(guard):
        @Defun(tf.float32)
        def root(x):
            guard(tf.reduce_min(x) >= 0, [x])
            return tf.sqrt(x)

        x = vector()
        return {"x": x}, {"y": root(x)}

    plain = lambda condition, data: tf.raw_ops.Assert(condition=condition, data=data)  # noqa: E731
    # `tf.Assert` puts the op into a TF1 branch.
    for name, guard in ("plain", plain), ("branch", tf.Assert):
        frozen = check(save_v1(path + name, lambda guard=guard: build(guard)), FEED)
        assert raises(lambda frozen=frozen: frozen({"x": -FEED["x"]})), name


def test_unordered_ops_may_wait_for_each_other(path):
    def build():
        x, area = vector(), tf.queue.FIFOQueue(1, tf.float32)
        taken = area.dequeue()
        with tf.control_dependencies([area.enqueue(tf.square(x))]):
            put = tf.identity(x)
        return {"x": x}, {"y": taken + put}

    frozen = Frozen(save_v1(path, build))
    patience = v1.RunOptions(timeout_in_ms=60_000)
    found = frozen.session.run("y:0", {"x:0": FEED["x"]}, options=patience)
    tfx.assert_close(found, [2, 6, 12])


def test_in_place_ops_get_their_own_buffers(path):
    weight = tf.Variable(random(2, 3))

    def serve(x):
        update = {"i": [1], "v": x[None]}
        return {
            "folded": tf.raw_ops.InplaceSub(x=weight + 1, **update),
            "merged": tf.raw_ops.InplaceAdd(x=weight * x, **update),
            "equal": tf.raw_ops.InplaceUpdate(x=weight * x, **update),
        }

    check(save(path, serve, [X], weight=weight), FEED)


def test_gradient_of_a_nested_function(path):
    def build():
        halved = Defun(tf.float32, tf.float32, func_name="halved")(lambda x, dy: dy / 2)
        floor = Defun(tf.float32, func_name="step", grad_func=halved)(lambda x: tf.floor(x))
        outer = Defun(tf.float32, func_name="outer")(lambda x: floor(x) * tf.stop_gradient(x))
        x = vector()
        return {"x": x}, {"slope": tf.gradients(outer(x), x)[0]}

    tfx.assert_close(check(save_v1(path, build), FEED)(FEED)["slope"], FEED["x"] / 2)


run_cases(globals())
