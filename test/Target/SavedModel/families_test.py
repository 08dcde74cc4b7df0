# REQUIRES: tensorflow, slow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""Whole models, as the libraries that people use save them, give their values after tfx-freeze."""

from pathlib import Path

import numpy as np
from saved_models import (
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
from tfx import tf

keras, layers = tf.keras, tf.keras.layers
X = tf.TensorSpec([None, 4], name="x")
WORDS = tf.TensorSpec([None], tf.string, name="words")
FEED = {"x": random(3, 4)}
COLOURS = {"words": ["blue", "pink", "red"]}
LINES = (tf.string, tf.lookup.TextFileIndex.WHOLE_LINE, tf.int64, -1)
Path("words.txt").write_text("red\ngreen\nblue\n")


def placeholder():
    return v1.placeholder(tf.float32, [None, 4], name="x")


def example(colour, age):
    message = tf.train.Example()
    message.features.feature["colour"].bytes_list.value.extend(colour)
    message.features.feature["age"].float_list.value.append(age)
    return message.SerializeToString()


# TF1


def test_estimator(path):
    """Wide and deep, on parsed examples, with partitioned embeddings and an optimizer's slots."""
    columns = v1.feature_column
    for resource in (False, True):

        def build(resource=resource):
            age = columns.numeric_column("age")
            colour = columns.categorical_column_with_vocabulary_file(
                "colour", "words.txt", 3, num_oov_buckets=2
            )
            buckets = columns.bucketized_column(age, [1, 2])
            wide = [colour, columns.crossed_column(["colour", buckets], 9)]
            deep = [age, columns.embedding_column(colour, 3), columns.indicator_column(colour)]
            examples = v1.placeholder(tf.string, [None], name="input_example_tensor")
            features = tf.io.parse_example(examples, columns.make_parse_example_spec(wide + deep))
            step = v1.train.create_global_step()
            with v1.variable_scope(
                "head", partitioner=v1.fixed_size_partitioner(2), use_resource=resource
            ):
                logits = columns.input_layer(features, deep) @ v1.get_variable("w", [9, 3])
                logits += columns.linear_model(features, wide, 3)
            v1.train.AdagradOptimizer(0.1).minimize(tf.reduce_sum(logits), step)
            names = tf.lookup.KeyValueTensorInitializer(np.int64([0, 1, 2]), ["a", "b", "c"])
            classes = v1.lookup.StaticHashTable(names, "?").lookup(tf.argmax(logits, 1))
            return {"inputs": examples}, {"scores": tf.nn.softmax(logits), "classes": classes}

        model = save_v1(f"{path}/{resource}", build, strip_default_attrs=True)
        check(model, {"inputs": [example([b"red", b"pink"], 1.5), example([], 3)]})


def test_hub_module(path):
    """It has no tags, no restore op and no init op."""

    def build():
        words = v1.placeholder(tf.string, [None])
        table = v1.lookup.StaticHashTable(tf.lookup.TextFileInitializer("words.txt", *LINES), 3)
        rows = v1.get_variable("rows", [5, 2], partitioner=v1.fixed_size_partitioner(2))
        scale = v1.Variable(random(2), use_resource=True)
        return {"words": words}, {"y": tf.nn.embedding_lookup(rows, table.lookup(words)) * scale}

    with editing(save_v1(path, build, key="default"), whole=True) as model:
        meta = model.meta_graphs[0]
        meta.ClearField("saver_def")
        meta.meta_info_def.ClearField("tags")
        del meta.collection_def["saved_model_main_op"]
        model.meta_graphs.append(meta)
        model.meta_graphs[1].meta_info_def.tags.append("train")
    refused("--tags, from: '', 'train'", path)
    expected = tf.saved_model.load(path, tags=[])
    expected = expected.signatures["default"](tf.constant(COLOURS["words"]))
    assert_same(Frozen(path, "--tags=", "--check")(COLOURS), expected)


def test_moving_averages(path):
    """The restore op gives each variable the value that was saved under another's name."""
    with old_graph() as session:
        w = v1.Variable(random(4), name="w")
        average = v1.train.ExponentialMovingAverage(0.5)
        update = average.apply([w])
        tf.multiply(placeholder(), w, name="y")
        session.run(v1.global_variables_initializer())
        session.run(w.assign(random(4)))
        session.run(update)
        v1.train.Saver().save(session, f"{path}/model")
        v1.train.Saver(average.variables_to_restore()).export_meta_graph(f"{path}/model.meta")
        expected = {"y": FEED["x"] * session.run(average.average(w))}
    assert_same(Frozen(path, "--outputs=y")(FEED), expected)


def test_late_tf1(path):
    """Functional conditions on a learning phase, beside a TF1 loop."""

    def build():
        x, mean = placeholder(), v1.Variable(random(4), use_resource=True)
        scale = v1.Variable(0.5, use_resource=True)
        rows = tf.map_fn(lambda row: tf.scan(lambda a, b: a + b * scale, row), x)
        training = v1.placeholder_with_default(False, [], name="keras_learning_phase")
        v1.enable_control_flow_v2()
        y = tf.cond(training, lambda: rows - mean.assign_add(x[0]), lambda: rows - mean)
        return {"x": x}, {"y": y}

    check(save_v1(path, build), FEED)


def test_function_in_a_condition(path):
    def build():
        x, w = placeholder(), v1.Variable(random(4), use_resource=True)
        scale = tf.function(lambda x: x * w)
        inner = lambda: tf.cond(x[0, 1] > 0, lambda: scale(x), lambda: x + w)  # noqa: E731
        return {"x": x}, {"y": tf.cond(x[0, 0] > 0, inner, lambda: x)}

    calls = [{"x": np.float32([[a, b, 2, 3]])} for a, b in [(1, 1), (1, -1), (-1, 1)]]
    check(save_v1(path, build), *calls)


def test_training_flag_as_input(path):
    """The error names the write in the branch."""
    for resource in (False, True):

        def build(resource=resource):
            x, mean = placeholder(), v1.Variable(random(4), name="mean", use_resource=resource)
            training = v1.placeholder(tf.bool, [])
            y = tf.cond(training, lambda: v1.assign_sub(mean, x[0]), lambda: mean * 2)
            return {"x": x, "training": training}, {"y": y}

        model = save_v1(f"{path}/{resource}", build)
        refused("@mean is not immutable.*'cond/AssignSub.*written here", model)
        check(model, *({**FEED, "training": flag} for flag in (False, True, False)), kept=1)


def test_tf1_saved_again(path):
    def build():
        words = v1.placeholder(tf.string, [None])
        table = v1.lookup.StaticHashTable(tf.lookup.TextFileInitializer("words.txt", *LINES), 0)
        rows = v1.Variable(random(3, 2), use_resource=True)
        return {"words": words}, {"y": tf.gather(rows, table.lookup(words))}

    old = tf.saved_model.load(save_v1(f"{path}/old", build))
    run = old.signatures["serving_default"]
    check(save(f"{path}/new", lambda words: run(words), [WORDS], old=old), COLOURS)


# TF2


def test_reused_model(path):
    """A loaded model inside another, as with a Hub layer."""
    inner = tf.Module()
    inner.rows, inner.calls = tf.Variable(random(5, 2)), tf.Variable(0)
    source = tf.lookup.TextFileInitializer("words.txt", *LINES)
    inner.table = tf.lookup.StaticVocabularyTable(source, 2)

    def embed(words, training):
        tf.cond(training, lambda: inner.calls.assign_add(1), lambda: 0)
        return tf.gather(inner.rows, inner.table.lookup(words))

    inner.embed = tf.function(embed, [WORDS, tf.TensorSpec([], tf.bool)], autograph=False)
    tf.saved_model.save(inner, f"{path}/inner")
    parts = [tf.saved_model.load(f"{path}/inner") for _ in range(2)]
    parts[1].rows.assign(random(5, 2))

    def run(words):
        return [part.embed(words, False) for part in parts]

    check(save(f"{path}/outer", run, [WORDS], parts=parts), COLOURS)


def test_function_features(path):
    w, free = tf.Variable(random(4, 4)), tf.Variable(random(2, 4), shape=tf.TensorShape(None))

    @tf.custom_gradient
    def clipped(x):
        return tf.tanh(x), lambda gradient: gradient

    @tf.nondifferentiable_batch_function(1, 8, 10)
    def batched(x):
        return x @ w

    def run(x):
        tf.debugging.assert_all_finite(x, "x")
        tf.debugging.assert_rank(x, 2)
        rows = tf.data.Dataset.from_tensor_slices(x @ w).map(tf.square)
        branches = [lambda: x @ w, lambda: x + w[1], lambda: -x]
        return {
            "custom": clipped(x @ w),
            "compiled": tf.function(lambda x: x @ w, jit_compile=True)(x),
            "batched": batched(x),
            "case": tf.switch_case(tf.argmax(x[0, :3], output_type=tf.int32), branches),
            "map": tf.map_fn(lambda row: tf.linalg.matvec(w, row), x),
            "dataset": rows.reduce(tf.zeros([4]), lambda total, row: total + row),
            "free": tf.reshape(free, [-1]),
            "ragged": tf.RaggedTensor.from_tensor(x).to_tensor() * w[2],
        }

    check(save(path, run, [X], state=[w, free]), FEED, {"x": -FEED["x"]})


def test_generator(path):
    generator = tf.random.Generator.from_seed(1)
    check(save(path, lambda x: x + generator.normal([4]), [X], generator=generator), FEED, kept=1)


def test_mirrored_variable(path):
    with tf.distribute.MirroredStrategy(["CPU:0"]).scope():
        w = tf.Variable(random(4))
    check(save(path, lambda x: x * w, [X], w=w), FEED)


def test_anonymous_tables(path):
    """Only TF2's loader fills them."""
    pairs = tf.lookup.KeyValueTensorInitializer(["red"], np.int64([5]))
    anonymous, mutable = {"experimental_is_anonymous": True}, tf.lookup.experimental
    tables = [
        tf.lookup.StaticHashTable(pairs, -1, **anonymous),
        mutable.MutableHashTable(tf.string, tf.int64, -1, **anonymous),
        mutable.DenseHashTable(tf.string, tf.int64, -1, "", "gone", **anonymous),
    ]
    for table in tables[1:]:
        table.insert(["red"], np.int64([5]))
    save(path, lambda words: [table.lookup(words) for table in tables], [WORDS], tables=tables)
    assert [list(found) for found in Frozen(path)(COLOURS).values()] == [[-1, -1, 5]] * 3


def test_table_that_grows(path):
    table = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, 0)
    table.insert(["red"], np.int64([5]))

    def count(words):
        table.insert(words, table.lookup(words) + 1)
        return table.lookup(words)

    check(save(path, count, [WORDS], table=table), COLOURS)


# Keras 3


def test_keras_preprocessing(path):
    words, x = keras.Input([1], dtype="string", name="words"), keras.Input([4], name="x")
    text = layers.TextVectorization(output_mode="tf_idf", ngrams=2)
    text.adapt(["red green", "blue red"])
    scale = layers.Normalization()
    scale.adapt(random(9, 4))
    parts = [
        layers.Flatten()(text(words)),
        layers.StringLookup(vocabulary="words.txt", output_mode="multi_hot")(words),
        layers.Hashing(4, output_mode="multi_hot")(words),
        scale(x),
    ]
    y = layers.Dense(2)(layers.Concatenate()([keras.ops.cast(part, "float32") for part in parts]))
    keras.Model({"words": words, "x": x}, y).export(path, verbose=False)
    check(path, {"words": [["blue"], ["Red, green"], ["pink"]], **FEED})


def test_keras_sequences(path):
    ids = keras.Input([None], dtype="int32", name="ids")
    x = layers.Embedding(9, 4)(ids)
    x = layers.Bidirectional(layers.GRU(2, return_sequences=True, dropout=0.1))(x)
    x = layers.MultiHeadAttention(2, 2, dropout=0.1)(x, x, use_causal_mask=True)
    x = layers.GaussianNoise(1.0)(layers.LayerNormalization()(x))
    keras.Model(ids, layers.SimpleRNN(3)(x)).export(path, verbose=False)
    check(path, {"ids": [[1, 2, 0], [8, 3, 4]]}, {"ids": [[5]]})


def test_keras_quantized(path):
    model = keras.Sequential([keras.Input([4], name="x"), layers.Dense(300), layers.Dense(70)])
    model.quantize("int8")
    model.export(path, verbose=False)
    check(path, FEED)


run_cases(globals())
