# REQUIRES: tensorflow
# RUN: %python %s %t
"""Saved, imported, frozen and exported models give the results of the models themselves."""

import sys

import models
import tfx
from tfx import tf

for build in [
    *(models.mlp, models.cnn, models.lstm),
    *(models.switch_case, models.shared_weights, models.counter),
]:
    model, folder = build(), f"{sys.argv[1]}/{build.__name__}"
    model.save(folder)
    imported = tf.mlir.experimental.convert_saved_model(folder, "serve")
    frozen = tfx.opt(imported, "-tfx-freeze-pipeline=allow-mutable-tensors=true")
    tfx.read_by_tensorflow(frozen)
    if build is models.counter:
        assert frozen.count("global_tensor") == 1
    else:
        assert "global_tensor" not in frozen and "tf_type.resource" not in frozen, frozen

    graph = tfx.to_graph(frozen)
    inputs = [f"{node.name}:0" for node in graph.node if node.op == "Placeholder"]
    session = tfx.session(graph)
    for arguments in model.calls:
        actual = session.run("output_0:0", dict(zip(inputs, arguments, strict=True)))
        tfx.assert_close(actual, model.serve(*arguments))
