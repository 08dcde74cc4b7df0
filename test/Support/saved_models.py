"""Saves models with TensorFlow, freezes them with tfx-freeze, and runs both."""

import contextlib
import re
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
import tfx
from tfx import tf

v1 = tf.compat.v1
tf.get_logger().setLevel("ERROR")
RNG = np.random.default_rng(0)


def random(*shape):
    return RNG.normal(size=shape).astype(np.float32)


def save(path, function, specs, options=None, **state):
    """A TF2 model whose one signature is `function`."""
    root = tf.Module()
    for name, value in state.items():
        setattr(root, name, value)
    signature = tf.function(function, autograph=False).get_concrete_function(*specs)
    tf.saved_model.save(root, path, signatures=signature, options=options)
    return path


@contextlib.contextmanager
def old_graph():
    """A session on a graph with TF1's variables, loops and conditions."""
    v1.disable_control_flow_v2()
    v1.disable_resource_variables()
    try:
        config = v1.ConfigProto(device_count={"CPU": 2})
        with tf.Graph().as_default(), v1.Session(config=config) as session:
            yield session
    finally:
        v1.enable_control_flow_v2()
        v1.enable_resource_variables()


def save_v1(path, build, as_text=False, key="serving_default", **options):
    """`build` returns the signature's inputs and outputs."""
    with old_graph() as session:
        signature = v1.saved_model.predict_signature_def(*build())
        session.run(v1.global_variables_initializer())
        builder = v1.saved_model.Builder(path)
        builder.add_meta_graph_and_variables(
            session,
            ["serve"],
            {key: signature},
            assets_collection=v1.get_collection(v1.GraphKeys.ASSET_FILEPATHS),
            main_op=v1.tables_initializer(),
            **options,
        )
        builder.save(as_text)
    return path


@contextlib.contextmanager
def editing(path, whole=False):
    """The model or its first MetaGraph, which is then written back."""
    from tensorflow.core.protobuf import saved_model_pb2

    file = Path(path, "saved_model.pb")
    model = saved_model_pb2.SavedModel.FromString(file.read_bytes())
    yield model if whole else model.meta_graphs[0]
    file.write_bytes(model.SerializeToString())


def size_of_entries(index):
    """Of a small checkpoint index, whose footer starts with the offset of what follows them."""
    low, high = index[-48:-46]
    return (low & 127 | high << 7 if low > 127 else low) - 5


def seal(index):
    """Makes the checksum of the index's entries right again."""
    end, crc = size_of_entries(index) + 1, 0xFFFFFFFF
    for byte in index[:end]:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    crc ^= 0xFFFFFFFF
    masked = ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF
    return index[:end] + masked.to_bytes(4, "little") + index[end + 4 :]


def call(*arguments):
    done = subprocess.run(["tfx-freeze", *arguments], capture_output=True, check=False)
    messages = done.stderr.decode(errors="replace")
    assert done.returncode in (0, 1), f"tfx-freeze {arguments} crashed:\n{messages}"
    return done.returncode, done.stdout, messages


def refused(pattern, *arguments):
    status, _, messages = call(*arguments, "-o", "/dev/null")
    assert status == 1 and re.search(pattern, messages, re.S), (pattern, messages)


class Frozen:
    def __init__(self, *arguments):
        status, data, self.summary = call(*arguments, "-o", "-")
        assert status == 0, self.summary
        self.graph = v1.GraphDef.FromString(data)
        bodies = [self.graph.node, *(f.node_def for f in self.graph.library.function)]
        self.ops = {node.op for nodes in bodies for node in nodes}
        self.inputs, self.outputs = (
            dict(re.findall(rf"^{role} +(.*): tensor (\S+),", self.summary, re.M))
            for role in ("input", "output")
        )
        # An import adds the default attributes to the message that it is given.
        self.session = tfx.session(v1.GraphDef.FromString(data))

    def __call__(self, feeds):
        return self.session.run(self.outputs, {self.inputs[k]: v for k, v in feeds.items()})


def assert_same(actual, expected):
    assert actual.keys() == expected.keys(), (actual.keys(), expected.keys())
    for key, value in expected.items():
        ours, theirs = np.asarray(actual[key]), np.asarray(value)
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), key
        if theirs.dtype == np.float32:
            tfx.assert_close(ours, theirs)
        else:
            np.testing.assert_array_equal(ours, theirs, key)


def check(path, *calls, kept=0, key="serving_default", flags=()):
    """The result gives the original's values over three calls, and keeps so many variables."""
    frozen = Frozen(path, *(["--allow-mutable-tensors"] if kept else []), *flags)
    assert frozen.summary.count("\nkept ") == kept, frozen.summary
    assert ("VarHandleOp" in frozen.ops) == bool(kept) and "VariableV2" not in frozen.ops
    config = v1.ConfigProto(allow_soft_placement=True)
    # Grappler changes what the reads of a reference variable see.
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    with v1.Session(graph=tf.Graph(), config=config) as session:
        signature = v1.saved_model.load(session, ["serve"], path, clear_devices=True)
        signature = signature.signature_def[key]
        fetches = {name: info.name for name, info in signature.outputs.items()}
        for feeds in (calls * 3)[: max(3, len(calls))]:
            given = {signature.inputs[name].name: value for name, value in feeds.items()}
            assert_same(frozen(feeds), session.run(fetches, given))
    return frozen


def run_cases(namespace):
    """Calls each `test_` function with a path of its own."""
    names = sys.argv[1:] or [name for name in namespace if name.startswith("test_")]
    cases = [
        unittest.FunctionTestCase(lambda name=name: namespace[name](name), description=name)
        for name in names
    ]
    sys.exit(not unittest.TextTestRunner().run(unittest.TestSuite(cases)).wasSuccessful())
