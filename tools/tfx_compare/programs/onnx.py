"""A GraphDef or a SavedModel that tf2onnx converts, in ONNX Runtime."""

import logging
from typing import Any

import numpy as np
import onnxruntime
import tensorflow as tf
import tf2onnx

from ..plan import Description, Values
from .program import Program


def to_array(value: Any) -> Any:
    """Its strings are text, where those of TensorFlow are bytes."""
    array = np.asarray(value)
    if array.dtype.kind not in "OS":
        return array
    texts = [one.decode() if isinstance(one, bytes) else one for one in array.flat]
    return np.array(texts, object).reshape(array.shape)


def from_array(array: Any) -> Any:
    if array.dtype != object:
        return array
    return np.array([one.encode() for one in array.flat], object).reshape(array.shape)


class Onnx(Program):
    title = "ONNX Runtime"

    def __init__(self, description: Description, signature: str) -> None:
        super().__init__(description, signature)
        logging.getLogger("tf2onnx").setLevel(logging.CRITICAL)
        onnxruntime.set_default_logger_severity(4)
        inputs, outputs = list(self.inputs.values()), list(self.outputs.values())
        if self.is_saved_model:
            graph, inputs, outputs, tables, keys = tf2onnx.tf_loader.from_saved_model(
                str(self.path.parent),
                None,
                None,
                ",".join(description["tags"]),
                [signature],
                return_initialized_tables=True,
                return_tensors_to_rename=True,
            )
            self.inputs = {keys.get(name, name): name for name in inputs}
            self.outputs = {keys.get(name, name): name for name in outputs}
            with tf.Graph().as_default() as imported:
                tf.import_graph_def(graph, name="")
            converted = tf2onnx.tfonnx.process_tf_graph(
                imported, input_names=inputs, output_names=outputs, initialized_tables=tables
            )
            model = tf2onnx.optimizer.optimize_graph(converted).make_model(signature)
        else:
            graph = tf.compat.v1.GraphDef.FromString(self.path.read_bytes())
            model, _ = tf2onnx.convert.from_graph_def(
                graph, input_names=inputs, output_names=outputs
            )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(model.SerializeToString(), options)

    def call(self, inputs: Values) -> Values:
        used = {port.name for port in self.session.get_inputs()}
        feed = {self.inputs[key]: to_array(value) for key, value in inputs.items()}
        found = self.session.run(
            list(self.outputs.values()), {name: feed[name] for name in feed.keys() & used}
        )
        return dict(zip(self.outputs, map(from_array, found), strict=True))
