# REQUIRES: tensorflow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""Each kind of model comes through tfx-freeze with the values that TensorFlow computes."""

import shutil
from pathlib import Path

import numpy as np
import tfx
from google.protobuf import descriptor_pool, text_format
from saved_models import (
    RNG,
    Frozen,
    assert_same,
    check,
    editing,
    old_graph,
    random,
    refused,
    run_cases,
    save,
    save_v1,
    v1,
)
from tensorflow.core.protobuf import saved_model_pb2
from tfx import tf

X = tf.TensorSpec([None, 4], name="x")
WORDS = tf.TensorSpec([None], tf.string, name="words")
FEED = {"x": random(3, 4)}
COLOURS = {"words": ["blue", "pink", "red"]}
LINES = (tf.string, tf.lookup.TextFileIndex.WHOLE_LINE, tf.int64, -1)
Path("words.txt").write_text("red\ngreen\nblue\n")


def placeholder():
    return v1.placeholder(tf.float32, [None, 4], name="x")


def linear():
    x = placeholder()
    return {"x": x}, {"y": x @ v1.Variable(random(4, 2), name="w")}


def to_mlir(path, *flags):
    return tfx.run("tfx-translate", "", "-savedmodel-signaturedefs-to-mlir", path, *flags)[
        0
    ].decode()


# Checkpoints


def test_dtypes(path):
    """Small and large tensors, which odd sizes before them leave unaligned."""
    names = "bool int8 uint8 float16 bfloat16 int16 uint16 float32 int32 uint32 float64 int64"
    values = {}
    for name in [*names.split(), "uint64", "complex64", "complex128"]:
        for shape in ([], [0, 2], [3], [17001]):
            numbers = RNG.integers(2 if name == "bool" else 100, size=shape)
            values[f"{name}_{len(values)}"] = numbers.astype(tf.as_dtype(name).as_numpy_dtype)
    values["strings"] = np.array([[b"", b"\0\xff"], [b"a" * 300, "naïve".encode()]], object)
    values["string"] = np.array(b"one", object)
    values["quantized"] = np.array([1, 2, 255], tf.quint8.as_numpy_dtype)
    state = {key: tf.Variable(value) for key, value in values.items()}
    save(path, lambda: {key: v.read_value() for key, v in state.items()}, [], state=state)
    check(path, {})
    tfx.read_by_tensorflow(to_mlir(path))


def test_shards_and_slices(path):
    """TensorFlow cuts each tensor into pieces, along several dimensions."""
    policy = tf.train.experimental.MaxShardSizePolicy(max_shard_size=9000)
    options = tf.saved_model.SaveOptions(experimental_sharding_callback=policy)
    state = [tf.Variable(random(*shape)) for shape in ([70, 4, 33], [3, 9000], [5])]
    save(path, lambda: [v.read_value() for v in state], [], options, state=state)
    assert len(list(Path(path).glob("variables/*.data-*"))) > 10
    check(path, {})


def test_partitioned_variables(path):
    def build():
        outputs = {}
        for axis, resource in [(0, False), (1, True)]:
            whole = v1.get_variable(
                f"w{axis}",
                [200, 9001 if axis else 3],
                partitioner=v1.fixed_size_partitioner(3, axis),
                use_resource=resource,
            )
            outputs[f"y{axis}"] = tf.identity(whole)
        return {"x": placeholder()}, outputs

    check(save_v1(path, build), FEED)


def test_partitioned_otherwise(path):
    """The checkpoint has rows, and the graph asks for columns."""
    words = np.array([[f"{row}.{column}" for column in range(6)] for row in range(5)], object)
    numbers = random(5, 6)
    for axis in (0, 1):
        with old_graph() as session:
            for name, value in [("words", words), ("numbers", numbers)]:
                whole = v1.get_variable(
                    name,
                    value.shape,
                    tf.as_dtype(value.dtype),
                    v1.zeros_initializer(),
                    partitioner=v1.fixed_size_partitioner(2, axis),
                )
                tf.identity(whole, name=f"all_{name}")
                for part, values in zip(whole, np.array_split(value, 2, axis), strict=True):
                    session.run(part.assign(values))
            v1.train.Saver().save(session, f"{path}/{axis}")
    shutil.copy(f"{path}/1.meta", f"{path}/0.meta")
    frozen = Frozen(f"{path}/0", "--outputs=all_words,all_numbers")
    expected = {"all_words": tf.constant(words).numpy(), "all_numbers": numbers}
    assert_same(frozen({}), expected)


def test_meta_graph(path):
    with old_graph() as session:
        inputs, outputs = linear()
        total = v1.Variable(3.0, name="local", collections=[v1.GraphKeys.LOCAL_VARIABLES])
        y = tf.multiply(outputs["y"], total, name="y")
        v1.train.AdamOptimizer().minimize(tf.reduce_sum(y))
        session.run(v1.local_variables_initializer())
        saver = v1.train.Saver()
        for step in (9, 10):
            session.run(v1.global_variables_initializer())
            session.run(v1.trainable_variables()[0].assign(random(4, 2)))
            saver.save(session, f"{path}/model", step)
        expected = {"y": session.run(y, {inputs["x"]: FEED["x"]})}
        v1.train.export_meta_graph(f"{path}/bare.meta")
    for suffix in (".index", ".data-00000-of-00001"):
        shutil.copy(f"{path}/model-10{suffix}", f"{path}/bare{suffix}")
    for name in ("", "model-10", "model-10.meta", "model-10.index", "bare.meta"):
        assert_same(Frozen(f"{path}/{name}", "--outputs=y")(FEED), expected)
    refused("--outputs", path)
    refused("there is no node 'z'", path, "--outputs=z")


# Tables and assets


def test_mutable_tables(path):
    tables = [
        tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, -1),
        tf.lookup.experimental.DenseHashTable(tf.string, tf.int64, -1, "", "gone"),
        tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["red"], np.int64([4])), -1),
    ]
    for table in tables[:2]:
        table.insert(["red", "blue"], np.int64([5, 7]))
    save(path, lambda words: [table.lookup(words) for table in tables], [WORDS], tables=tables)
    frozen = check(path, COLOURS)
    assert list(frozen(COLOURS)["output_1"]) == [7, -1, 5]
    assert "run init once" in frozen.summary
    tfx.read_by_tensorflow(to_mlir(path))


def test_assets(path):
    table = tf.lookup.StaticHashTable(tf.lookup.TextFileInitializer("words.txt", *LINES), -1)
    asset = tf.saved_model.Asset("words.txt")
    run = lambda words: [table.lookup(words), tf.strings.length(tf.io.read_file(asset))]  # noqa: E731
    frozen = check(save(path, run, [WORDS], table=table, asset=asset), COLOURS)
    assert f"asset   {Path(path).resolve()}/assets/words.txt" in frozen.summary
    tfx.read_by_tensorflow(to_mlir(path))

    file = Path(path, "assets/words.txt")
    file.write_text("version https://git-lfs.github.com/spec/v1\n")
    refused("assets/words.txt: this is a Git LFS pointer", path)
    file.unlink()
    refused("assets/words.txt: the file is missing", path)
    for name in ("../../words.txt", str(Path("words.txt").resolve()), "a/../../x", "..\\x"):
        with editing(path) as meta:
            meta.asset_file_def[0].filename = name
        refused("leads outside", path)


def test_text_with_old_assets(path):
    """The text form, with assets in a collection, and without default attributes."""

    def build():
        words = v1.placeholder(tf.string, [None])
        table = v1.lookup.StaticHashTable(tf.lookup.TextFileInitializer("words.txt", *LINES), 0)
        return {"words": words}, {"y": tf.gather(v1.Variable(random(3, 2)), table.lookup(words))}

    check(save_v1(path, build, as_text=True, strip_default_attrs=True), COLOURS)
    file = Path(path, "saved_model.pbtxt")
    # Protobuf prints the asset's entry as bytes or as a message, depending on its version.
    model = text_format.Parse(file.read_text(), saved_model_pb2.SavedModel())
    text = text_format.MessageToString(model, descriptor_pool=descriptor_pool.Default())
    assert "tensorflow.AssetFileDef]" in text
    file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert Frozen(path)(COLOURS)["y"].shape == (3, 2)


# TF1 variables and control flow


def test_reads_in_loops_and_conditions(path):
    def build():
        x, outputs = placeholder(), {}
        for resource in (False, True):
            w = v1.Variable(random(4, 4), use_resource=resource)

            def step(i, h, w=w):
                row = tf.cond(i > 0, lambda: tf.gather(w, i), lambda: tf.gather_nd(w, [0]))
                return i + 1, tf.tanh(h @ w + row)

            outputs[f"y{resource}"] = tf.while_loop(lambda i, _: i < 3, step, [0, x])[1]
        return {"x": x}, outputs

    assert "Enter" in check(save_v1(path, build), FEED).ops
    tfx.read_by_tensorflow(to_mlir(path))


def test_training_branch(path):
    def build():
        x, outputs = placeholder(), {}
        training = v1.placeholder_with_default(False, [])
        for resource in (False, True):
            mean = v1.Variable(random(4), use_resource=resource)

            def normalize(mean=mean):
                return tf.cond(training, lambda: v1.assign_sub(mean, x[0]), lambda: mean * 2)

            outputs[f"y{resource}"] = x - normalize()
            outputs[f"nested{resource}"] = tf.cond(x[0, 0] > 0, normalize, lambda: x[1])
        return {"x": x}, outputs

    check(save_v1(path, build), {"x": np.ones([2, 4])}, {"x": -np.ones([2, 4])})


def test_write_that_only_the_dead_branch_uses(path):
    """TensorFlow still runs it."""

    def build():
        x, count = placeholder(), v1.Variable(0.0)
        counted = v1.assign_add(count, 1.0)
        y = tf.cond(v1.placeholder_with_default(False, []), lambda: x * counted, lambda: x)
        return {"x": x}, {"y": y + count}

    refused("not immutable", save_v1(path, build))


def test_written_references(path):
    def build():
        x = placeholder()
        total, rows, last, flips, looped = (
            v1.Variable(random(*shape)) for shape in ([], [5, 4], [4], [], [])
        )
        with tf.control_dependencies([v1.assign_add(total, tf.reduce_sum(x))]):
            after = total * 2

        def body(i):
            with tf.control_dependencies([v1.assign_sub(looped, 1.0)]):
                return i + 1

        with tf.control_dependencies(tf.while_loop(lambda i: i < 3, body, [0])):
            after_loop = looped * 2
        return {"x": x}, {
            "after": after,
            "after_loop": after_loop,
            "scattered": v1.scatter_add(rows, [0, 3, 0], x),
            "stepped": tf.raw_ops.ApplyGradientDescent(var=last, alpha=0.5, delta=x[0]),
            "chosen": tf.cond(x[0, 0] > 0, lambda: v1.assign_add(flips, 1.0), lambda: flips) + 0,
            "counted": v1.count_up_to(v1.Variable(0), 10),
        }

    check(save_v1(path, build), FEED, {"x": -FEED["x"]}, kept=6)


def test_set_at_load(path):
    def build():
        x = placeholder()
        note, scale = v1.Variable(""), v1.Variable(1.0)
        for variable, value in [(note, tf.strings.as_string(1)), (scale, 3.0)]:
            v1.add_to_collection(v1.GraphKeys.TABLE_INITIALIZERS, variable.assign(value).op)
        return {"x": x}, {"y": x * scale}

    assert "not needed" in check(save_v1(path, build), FEED).summary


# Signatures


def test_odd_signature(path):
    """It has a variable's name, feeds an inner tensor, and returns an input and a variable."""

    def build():
        w = v1.Variable(random(4), name="w")
        second = tf.split(placeholder() * 2, 2, axis=1)[1]
        with tf.device("/device:CPU:1"):
            y = second * w[:2]
        return {"half": second}, {"y": y, "same": second, "w": w}

    check(save_v1(path, build, key="w"), {"half": random(3, 2)}, key="w")
    tfx.read_by_tensorflow(to_mlir(path))


def test_sparse_input_on_gpu(path):
    weights = random(4, 2)

    def build():
        x = v1.sparse_placeholder(tf.float32)
        return {"x": x}, {"y": tf.sparse.sparse_dense_matmul(x, v1.Variable(weights))}

    with editing(save_v1(path, build)) as meta:
        for node in meta.graph_def.node:
            node.device = "/job:worker/device:GPU:0"
    feeds = {"x/indices": [[0, 2]], "x/values": [2], "x/dense_shape": [1, 4]}
    assert_same(Frozen(path)(feeds), {"y": 2 * weights[2:3]})


def test_keras(path):
    layers = tf.keras.layers
    stack = [layers.Conv2D(3, 3), layers.BatchNormalization(), layers.Reshape([6, 18])]
    model = tf.keras.Sequential([layers.Input([8, 8, 2], name="x"), *stack, layers.LSTM(40)])
    for weight in model.weights:
        weight.assign(np.abs(random(*weight.shape)) / 20)
    model.export(path, verbose=False)
    check(path, {"x": random(2, 8, 8, 2)})
    tfx.read_by_tensorflow(to_mlir(path))


def test_custom_op(path):
    """Its signature is in the model."""
    with editing(save_v1(path, linear)) as meta:
        for item in [*meta.graph_def.node, *meta.meta_info_def.stripped_op_list.op]:
            field = "op" if hasattr(item, "op") else "name"
            if getattr(item, field) == "MatMul":
                setattr(item, field, "OurMatMul")
    assert '"tf.OurMatMul"' in to_mlir(path)


def test_restore_ops_that_are_not_understood(path):
    def edited(name, change):
        with editing(save_v1(f"{path}/{name}", linear)) as meta:
            change(meta, {node.op: node for node in meta.graph_def.node if "save" in node.name})
        return f"{path}/{name}"

    def negate(meta, nodes):
        node = meta.graph_def.node.add(name="neg", op="Neg", input=[nodes["Assign"].input[1]])
        node.attr["T"].type = 1
        nodes["Assign"].input[1] = "neg"

    refused("cannot restore 'w'.*'neg', a Neg", edited("negated", negate))
    add = lambda _, nodes: setattr(nodes["Assign"], "op", "AssignAdd")  # noqa: E731
    refused("cannot restore 'w'.*AssignAdd", edited("added", add))
    skip = lambda _, nodes: nodes["NoOp"].ClearField("input")  # noqa: E731
    refused("'w' has no value", edited("skipped", skip))


run_cases(globals())
