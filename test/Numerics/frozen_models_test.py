# REQUIRES: tensorflow
# RUN: rm -rf %t && %python %s %t
"""Saved models give their own results after freezing, stock passes and the inference pipeline."""

import re
import sys

import inference
import models
import numpy as np
import tfx
from tfx import tf

STOCK_PASSES = [
    ["-inline", "-canonicalize", "-cse", "-symbol-dce"],
    ["-sccp", "-remove-dead-values", "-control-flow-sink", "-loop-invariant-code-motion"],
]
WRITERS = {models.counter, models.lstm_with_dropout}


def assert_values(graph, model, expected, output="output_0:0"):
    inputs = [f"{node.name}:0" for node in graph.node if node.op == "Placeholder"]
    session = tfx.session(graph)
    for arguments, value in zip(model.calls, expected, strict=True):
        feeds = inference.feed(model, arguments, ":0")
        if set(feeds) != set(inputs):
            feeds = dict(zip(inputs, arguments, strict=True))
        tfx.assert_close(session.run(output, feeds), value)


def assert_weights_once(graph):
    tensors = [n.attr["value"].tensor for n in inference.all_nodes(graph) if n.op == "Const"]
    weights = [t.SerializeToString() for t in tensors if np.size(tf.make_ndarray(t)) > 8]
    assert len(weights) == len(set(weights))


for build in [
    *(models.mlp, models.cnn, models.lstm, models.lstm_with_dropout, models.nested_conditions),
    *(models.gather_in_a_loop, models.switch_case, models.shared_weights, models.unusual_reads),
    models.counter,
]:
    print(build.__name__)
    model, folder = build(), f"{sys.argv[1]}/{build.__name__}"
    model.save(folder)
    expected = [model.serve(*arguments) for arguments in model.calls]
    imports = list(inference.import_both_ways(folder))

    frozen = tfx.opt(imports[0], "-tfx-freeze-pipeline=allow-mutable-tensors=true")
    tfx.read_by_tensorflow(frozen)
    if build in WRITERS:
        assert frozen.count("global_tensor") == 1
    else:
        assert "global_tensor" not in frozen and "tf_type.resource" not in frozen, frozen
    assert_values(tfx.to_graph(frozen), model, expected)

    for imported in imports:
        for passes in STOCK_PASSES:
            optimized = tfx.opt(imported, *passes)
            tfx.read_by_tensorflow(optimized)
            outputs = re.findall(r'\boutputs = "([^"]+)"', optimized)
            assert_values(tfx.to_graph(optimized), model, expected, *outputs)

        counts = build is models.counter
        graph = inference.freeze(imported, options=f"allow-mutable-tensors={str(counts).lower()}")
        assert {node.name for node in graph.node if node.op == "Placeholder"} == set(model.keys)
        inference.assert_tidy(graph, ["output_0"], has_effects=counts)
        assert_weights_once(graph)
        assert_values(graph, model, expected)
        if build is models.cnn:
            assert not any(node.op == "Rsqrt" for node in graph.node), "batch norm is not folded"
            names = {node.op: node.name for node in graph.node}
            assert "batch_norm" in names["Conv2D"] and "max_pooling2d" in names["MaxPool"], names
