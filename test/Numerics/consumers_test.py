# REQUIRES: tensorflow, slow
# RUN: rm -rf %t && %python %s %t
"""OpenCV, ONNX and TensorFlow Lite take our frozen graphs, and give the models' values."""

import sys
from pathlib import Path

import cv2
import inference
import models
import numpy as np
import onnxruntime
import tf2onnx
from tfx import tf


def opencv(path, feeds, output):
    (value,) = feeds.values()
    net = cv2.dnn.readNetFromTensorflow(str(path))
    net.setInput(value.transpose(0, 3, 1, 2) if value.ndim == 4 else value)
    return net.forward()


def onnx(path, feeds, output):
    graph = tf.compat.v1.GraphDef.FromString(path.read_bytes())
    feeds = {f"{name}:0": np.asarray(value) for name, value in feeds.items()}
    model, _ = tf2onnx.convert.from_graph_def(
        graph, input_names=list(feeds), output_names=[f"{output}:0"]
    )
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


for build, consumers in {
    models.mlp: (opencv, onnx, lite),
    models.cnn: (opencv, onnx, lite),
    # Lite's builtin ops cannot hold a list of tensors of unknown shape.
    models.lstm: (onnx,),
    models.lstm_of_fixed_batch: (onnx, lite),
    models.bidirectional: (onnx, lite),
    models.nested_conditions: (onnx, lite),
    models.gather_in_a_loop: (onnx, lite),
}.items():
    model, folder = build(), Path(sys.argv[1], build.__name__)
    model.save(str(folder))
    for imported in inference.import_both_ways(folder):
        graph = inference.freeze(imported)
        path = folder / "frozen.pb"
        path.write_bytes(graph.SerializeToString())
        for consumer in consumers:
            for arguments in model.calls:
                actual = consumer(path, inference.feed(model, arguments), "output_0")
                expected, case = model.serve(*arguments), f"{build.__name__} in {consumer.__name__}"
                np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-5, err_msg=case)
