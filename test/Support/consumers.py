"""Runs a frozen graph in the programs that users give it to. Feeds are by the inputs' names."""

import cv2
import numpy as np
import onnxruntime
import tf2onnx
from tfx import tf


def opencv(path, feeds, output):
    """Images go in and come out with their channels last."""
    (value,) = feeds.values()
    net = cv2.dnn.readNetFromTensorflow(str(path))
    net.setInput(value.transpose(0, 3, 1, 2) if value.ndim == 4 else value)
    found = net.forward()
    return found.transpose(0, 2, 3, 1) if found.ndim == 4 else found


def to_onnx(path, inputs, output):
    graph = tf.compat.v1.GraphDef.FromString(path.read_bytes())
    return tf2onnx.convert.from_graph_def(graph, input_names=inputs, output_names=[f"{output}:0"])[
        0
    ]


def onnx(path, feeds, output):
    feeds = {f"{name}:0": np.asarray(value) for name, value in feeds.items()}
    model = to_onnx(path, list(feeds), output)
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, feeds)[0]


def lite(path, feeds, output):
    shapes = {name: np.shape(value) for name, value in feeds.items()}
    converter = tf.compat.v1.lite.TFLiteConverter.from_frozen_graph(
        str(path), list(feeds), [output], shapes
    )
    interpreter = tf.lite.Interpreter(model_content=converter.convert())
    interpreter.allocate_tensors()
    for detail in interpreter.get_input_details():
        interpreter.set_tensor(detail["index"], feeds[detail["name"]])
    interpreter.invoke()
    return interpreter.get_tensor(interpreter.get_output_details()[0]["index"])
