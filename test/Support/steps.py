"""Runs a function with variables, and its pure form, step by step on TensorFlow."""

import re

import numpy as np
import tfx
from tfx import tf

v1 = tf.compat.v1


def assert_no_resource(text):
    assert not re.search(r"tf_type\.resource|tf_saved_model|tf_executor", text), text


def _header(text, name):
    """The line that starts the function; by default the first public one."""
    return re.search(rf"func\.func @{name or ''}.*", text)[0]


def _names(header, key):
    listed = re.search(rf'\b{key} = "([^"]*)"', header)[1]
    return [name for name in listed.split(",") if name]


def _tensor(name):
    return name if ":" in name else f"{name}:0"


def _open(graph):
    config = v1.ConfigProto(inter_op_parallelism_threads=1)
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    return v1.Session(graph=graph, config=config)


class Stateful:
    """`state` has a first value for each handle argument, by its name in `tf.entry_function`, and
    for each variable that an op names."""

    def __init__(self, text, state):
        header, graph_def = _header(text, None), tfx.to_graph(text)
        inputs = _names(header, "inputs")
        with tf.Graph().as_default() as graph:
            handles, assigns, self.reads = {}, [], {}
            for name, value in state.items():
                dtype = tf.as_dtype(value.dtype)
                handle = tf.raw_ops.VarHandleOp(dtype=dtype, shape=value.shape, shared_name=name)
                assigns.append(tf.raw_ops.AssignVariableOp(resource=handle, value=value))
                self.reads[name] = tf.raw_ops.ReadVariableOp(resource=handle, dtype=dtype)
                if name in inputs:
                    handles[_tensor(name)] = handle
            tf.import_graph_def(graph_def, handles, name="step")
        self.feeds = [f"step/{_tensor(name)}" for name in inputs if name not in state]
        self.fetches = [f"step/{_tensor(name)}" for name in _names(header, "outputs")]
        self.targets = [f"step/{name}" for name in _names(header, "control_outputs")]
        self.session = _open(graph)
        self.session.run(assigns)

    def __call__(self, *inputs):
        feeds = dict(zip(self.feeds, inputs, strict=True))
        return self.session.run([self.fetches, self.targets], feeds)[0]

    @property
    def state(self):
        return self.session.run(self.reads)


class Pure:
    """Feeds each result that `tf.aliasing_output` names back into its argument."""

    def __init__(self, text, state, name=None):
        header = _header(text, name)
        name = re.search(r"@(\w+)", header)[1]
        arguments = re.split(r"%arg\d+:", header.split(") ->")[0])[1:]
        inputs = _names(header, "inputs")
        self.state, self.feeds, self.variables, self.aliases = dict(state), [], {}, {}
        for argument, feed in zip(arguments, inputs, strict=True):
            named = re.search(r'tf\.resource_name = "([^"]*)"', argument)
            variable = named[1] if named else feed
            if variable not in state:
                self.feeds.append(_tensor(feed))
                continue
            self.variables[variable] = _tensor(feed)
            if alias := re.search(r"tf\.aliasing_output = (\d+)", argument):
                self.aliases[variable] = int(alias[1])
        self.fetches = [_tensor(output) for output in _names(header, "outputs")]
        with tf.Graph().as_default() as graph:
            tf.import_graph_def(tfx.to_graph(text, f"--entry={name}"), name="")
        self.session = _open(graph)

    def __call__(self, *inputs):
        feeds = dict(zip(self.feeds, inputs, strict=True))
        feeds |= {feed: self.state[variable] for variable, feed in self.variables.items()}
        results = self.session.run(self.fetches, feeds)
        self.state |= {variable: results[index] for variable, index in self.aliases.items()}
        return results[: len(results) - len(self.aliases)]


def assert_same_steps(original, pure, calls, label=""):
    """Compares the results and all variables after each call. Integers must be equal."""
    for inputs in calls:
        pairs = list(zip(pure(*inputs), original(*inputs), strict=True))
        pairs += [(pure.state[name], value) for name, value in original.state.items()]
        for actual, expected in pairs:
            assert np.shape(actual) == np.shape(expected), label
            if np.issubdtype(expected.dtype, np.inexact):
                assert np.isfinite(expected).all(), label
                np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-5, err_msg=label)
            else:
                np.testing.assert_array_equal(actual, expected, err_msg=label)
