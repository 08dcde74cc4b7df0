"""savedmodel_seeds.py FOLDER: writes small models as inputs of fuzz-savedmodel."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from saved_models import editing, random, save, save_v1, v1
from tfx import tf


def tables(path):
    words = Path(path).with_name("words.txt")
    words.write_text("red\n")
    source = tf.lookup.TextFileInitializer(str(words), tf.string, -2, tf.int64, -1)
    static = tf.lookup.StaticHashTable(source, 0)
    mutable = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, 0)
    mutable.insert(["red", "blue"], np.int64([1, 0]))
    w = tf.Variable(random(2, 2))

    def run(x):
        return {"y": tf.gather(w, static.lookup(x) + mutable.lookup(x))}

    save(path, run, [tf.TensorSpec([None], tf.string, name="x")], state=[static, mutable, w])


def partitioned():
    parts = [
        v1.get_variable(
            dtype.name, [2, 3], dtype, v1.zeros_initializer(), partitioner=lambda **_: [1, 2]
        )
        for dtype in (tf.int16, tf.string)
    ]
    x = v1.placeholder(tf.int16)
    return {"x": x}, {"y": x + parts[0], "z": tf.identity(parts[1])}


def conditions():
    x, w = v1.placeholder(tf.float32, []), v1.Variable(1.0)
    training = v1.placeholder_with_default(False, [])
    y = tf.cond(training, lambda: v1.assign_add(w, x), lambda: w)
    return {"x": x}, {"y": tf.cond(x > 0, lambda: v1.assign(w, y), lambda: w) + x}


def loop():
    x, w = v1.placeholder(tf.int32, []), v1.Variable([1, 2], use_resource=True)
    return {"x": x}, {"y": tf.while_loop(lambda i: i < 3, lambda i: i + tf.gather(w, 0), [x])[0]}


def write_seeds(name, path):
    from google.protobuf import text_format

    # What the reader never looks at would only dilute the changes.
    with editing(path) as meta:
        meta.ClearField("object_graph_def")
        meta.meta_info_def.ClearField("stripped_op_list")
        functions = meta.graph_def.library.function
        for function in [f for f in functions if "traced_save" in f.signature.name]:
            functions.remove(function)
        text = f"meta_graphs {{{text_format.MessageToString(meta, as_one_line=True)}}}"
    checkpoint = [
        Path(path, "variables/variables" + suffix).read_bytes()
        for suffix in (".index", ".data-00000-of-00001")
    ]
    for form, graph in [("pb", Path(path, "saved_model.pb").read_bytes()), ("txt", text.encode())]:
        Path(sys.argv[1], f"{name}.{form}").write_bytes(b"<FILE>".join([graph, *checkpoint]))


with tempfile.TemporaryDirectory() as folder:
    tables(f"{folder}/tables")
    write_seeds("tables", f"{folder}/tables")
    for build in (partitioned, conditions, loop):
        path = save_v1(f"{folder}/{build.__name__}", build, strip_default_attrs=True)
        write_seeds(build.__name__, path)
