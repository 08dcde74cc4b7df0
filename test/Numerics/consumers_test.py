# REQUIRES: tensorflow, slow
# RUN: rm -rf %t && %python %s %t
"""OpenCV, ONNX and TensorFlow Lite take our frozen graphs, and give the models' values."""

import sys
from pathlib import Path

import inference
import models
import numpy as np
from consumers import lite, onnx, opencv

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
