# REQUIRES: tensorflow
# RUN: %python %s
"""TensorFlow's graph passes change graphs, keep their results, and never crash tfx-opt."""

import models
import numpy as np
import tfx
from tfx import tf


def sums_and_constants():
    with tf.Graph().as_default() as graph:
        x = tf.compat.v1.placeholder(tf.float32, [2], name="x")
        folded = tf.sqrt(tf.constant([4.0, 9.0]))
        tf.identity(tf.raw_ops.AccumulateNV2(inputs=[x, folded, x], shape=[2]), name="y")
    return graph.as_graph_def()


def optimize(text, passes):
    return tfx.opt(
        text, f"-run-tf-graph-optimization=graph-passes={passes}", "-mlir-print-debuginfo"
    )


def results(text):
    with tfx.session(tfx.to_graph(text)) as session:
        return [session.run("y:0", {"x:0": x}) for x in ([0.5, 0.25], [-0.5, 1.0])]


def under_xla(text):
    """Makes @main a function that XLA compiles, which is where TensorFlow functionalizes."""
    launch = """
      func.func @main(%x: tensor<2xf32>) -> tensor<*xf32>
          attributes {tf.entry_function = {inputs = "x", outputs = "y"}} {
        %y = "tf.XlaLaunch"(%x) {function = @body, operandSegmentSizes = array<i32: 0, 1, 0>}
            : (tensor<2xf32>) -> tensor<*xf32>
        return %y : tensor<*xf32>
      }"""
    return text.replace("func.func @main", f"{launch} func.func private @body")


FEED = ["-tf-input-arrays=x", "-tf-output-arrays=y", "-tf-prune-unused-nodes"]
for passes, build, gone, made in [
    (
        "FunctionalizeControlFlowForXlaPass",
        models.tf1_control_flow,
        "tf_executor.Switch",
        '"tf.While"',
    ),
    ("LowerFunctionalOpsPass", models.tf2_control_flow, '"tf.While"', "tf_executor.Enter"),
    ("AccumulateNV2RemovePass", sums_and_constants, '"tf.AccumulateNV2"', '"tf.TemporaryVariable"'),
    ("grappler:constfold", sums_and_constants, '"tf.Sqrt"', "dense<[2.000000e+00, 3.000000e+00]>"),
]:
    before = tfx.to_mlir(build(), *FEED)
    before = under_xla(before) if "Xla" in passes else before
    after = optimize(before, passes)
    assert gone in before and made not in before, passes
    in_use = tfx.opt(after, "-symbol-dce")
    assert gone not in in_use and made in in_use, in_use
    tfx.read_by_tensorflow(after)
    np.testing.assert_allclose(results(after), results(before), rtol=1e-6)
    assert optimize(before, passes) == after, passes

# New nodes come back with inferred shapes.
accumulated = optimize(tfx.to_mlir(sums_and_constants(), *FEED), "AccumulateNV2RemovePass")
assert "-> tensor<2x!tf_type.f32ref>" in accumulated, accumulated

names = tfx.run("tfx-graph-runner", "", "--list")[0].decode().split()
assert len(names) > 30
text = tfx.to_mlir(models.tf2_control_flow(), *FEED)
expected = results(text)
for name in names:
    np.testing.assert_allclose(results(optimize(text, name)), expected, rtol=1e-6, err_msg=name)
