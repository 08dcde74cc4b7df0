"""Runs the tools, and runs IR on TensorFlow. All IR is executed through the GraphDef exporter."""

import itertools
import os
import subprocess

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# oneDNN would replace the kernels that define the ops, and prints a banner.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")

import numpy as np
import tensorflow as tf
from tensorflow.python.eager import context, execute

# Grappler would rewrite the ops that are under test.
tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})


class ToolError(Exception):
    pass


def run(tool, data, *flags):
    """Returns the tool's stdout as bytes, and its stderr."""
    data = data.encode() if isinstance(data, str) else data
    done = subprocess.run([tool, *flags], input=data, capture_output=True, check=False)
    messages = done.stderr.decode(errors="replace")
    assert done.returncode in (0, 1), f"{tool} crashed:\n{messages}"
    if done.returncode:
        raise ToolError(messages)
    return done.stdout, messages


def opt(text, *flags):
    return run("tfx-opt", text, *flags)[0].decode()


def to_mlir(graph, *flags):
    return run("tfx-translate", graph.SerializeToString(), "-graphdef-to-mlir", *flags)[0].decode()


def to_graph(text, *flags):
    data, _ = run("tfx-translate", text, "-mlir-to-graphdef", "--binary", *flags)
    return tf.compat.v1.GraphDef.FromString(data)


def read_by_tensorflow(text):
    """The text as TensorFlow prints it after parsing and verifying it."""
    return tf.mlir.experimental.run_pass_pipeline(text, "")


def session(graph_def):
    """A session on the graph, after its `init` node, if it has one."""
    graph = tf.Graph()
    with graph.as_default():
        tf.import_graph_def(graph_def, name="")
    config = tf.compat.v1.ConfigProto()
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    opened = tf.compat.v1.Session(graph=graph, config=config)
    if any(node.name == "init" for node in graph_def.node):
        opened.run("init")
    return opened


class Library:
    """The functions of a module, to be called eagerly. They must not call one another."""

    _serial = itertools.count()

    def __init__(self, text):
        self.suffix = f"_{next(self._serial)}"
        self.functions = {f.signature.name: f for f in to_graph(text).library.function}

    def call(self, name, inputs):
        function = self.functions[name]
        function.signature.name = name + self.suffix
        context.ensure_initialized()
        eager = context.context()
        if not eager.has_function(function.signature.name):
            eager.add_function_def(function)
        count = len(function.signature.output_arg)
        results = execute.quick_execute(function.signature.name, count, inputs, None, eager)
        return [result.numpy() for result in results or []]


def mlir_dtype(dtype):
    dtype = tf.as_dtype(dtype)
    special = {
        "bool": "i1",
        "bfloat16": "bf16",
        "complex64": "complex<f32>",
        "complex128": "complex<f64>",
        "string": "!tf_type.string",
    }
    prefix = "f" if dtype.is_floating else "ui" if dtype.is_unsigned else "i"
    return special.get(dtype.name) or f"{prefix}{dtype.size * 8}"


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-6)
