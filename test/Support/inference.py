"""Takes models through the inference pipeline, and checks the form of what comes out."""

import tfx
from tfx import tf

CALLS = {"PartitionedCall", "StatefulPartitionedCall"}


def freeze(text, *flags, options=""):
    """The GraphDef of an imported model. A second run of the pipeline must change nothing."""
    pipeline = ["-tfx-inference-pipeline=" + options, "-mlir-print-debuginfo"]
    frozen = tfx.opt(text, *flags, *pipeline)
    assert tfx.opt(frozen, *pipeline) == tfx.opt(frozen, pipeline[1])
    tfx.read_by_tensorflow(frozen)
    return tfx.to_graph(frozen)


def import_both_ways(folder):
    """The function `serve` as TensorFlow imports it, and the signature as we do."""
    yield tf.mlir.experimental.convert_saved_model(str(folder), "serve", show_debug_info=True)
    flags = ["-savedmodel-signaturedefs-to-mlir", "-tf-savedmodel-exported-names=serving_default"]
    yield tfx.run("tfx-translate", "", *flags, str(folder))[0].decode()


def feed(model, arguments, suffix=""):
    return {key + suffix: value for key, value in zip(model.keys, arguments, strict=True)}


def all_nodes(graph):
    return [*graph.node, *(node for f in graph.library.function for node in f.node_def)]


def find_dead(nodes, roots):
    by_name = {node.name: node for node in nodes}
    pending = list(roots)
    while pending:
        if node := by_name.pop(pending.pop().lstrip("^").split(":")[0], None):
            pending += node.input
    return [name for name, node in by_name.items() if node.op != "Placeholder"]


def assert_tidy(graph, outputs, has_effects=False):
    nodes = all_nodes(graph)
    functions = {function.signature.name for function in graph.library.function}
    assert not {node.op for node in nodes} & (CALLS | functions)
    values = [value for node in nodes for value in node.attr.values()]
    assert functions == {f.name for value in values for f in (value.func, *value.list.func)} - {""}
    assert not find_dead(graph.node, [*outputs, "init"])
    for function in graph.library.function:
        roots = [*function.ret.values(), *function.control_ret.values()]
        assert not find_dead(function.node_def, roots)
    for node in nodes:
        assert "_lower_using_switch_merge" not in node.attr
        assert has_effects or not any(name.startswith("^") for name in node.input), node
        if node.op == "Const":
            tensor = node.attr["value"].tensor
            is_listed = tensor.dtype == tf.string or tf.make_ndarray(tensor).size <= 1
            assert is_listed or tensor.tensor_content, node
