"""Compares GraphDefs by meaning: order, default attributes and tensor encodings aside."""

from tensorflow.python.framework import op_def_registry
from tfx import tf


def canonical_value(value):
    if value.HasField("tensor") and not tf.as_dtype(value.tensor.dtype).is_quantized:
        array = tf.make_ndarray(value.tensor)
        content = array.tolist() if array.dtype == object else array.tobytes()
        return value.tensor.dtype, array.shape, content
    return value.SerializeToString(deterministic=True)


def canonical_node(node):
    signature = op_def_registry.get(node.op)
    attrs = {
        attr.name: canonical_value(attr.default_value)
        for attr in (signature.attr if signature else [])
        if attr.HasField("default_value")
    }
    attrs.update({key: canonical_value(value) for key, value in node.attr.items()})
    data = [name.removesuffix(":0") for name in node.input if not name.startswith("^")]
    controls = {name for name in node.input if name.startswith("^")}
    return node.op, node.device, data, controls, attrs, node.experimental_type


def assert_same_nodes(actual, expected):
    actual, expected = (
        {node.name: canonical_node(node) for node in ns} for ns in (actual, expected)
    )
    assert actual.keys() == expected.keys(), actual.keys() ^ expected.keys()
    for name, node in expected.items():
        assert actual[name] == node, f"{name}:\n{actual[name]}\n{node}"


def assert_same_graph(actual, expected):
    assert_same_nodes(actual.node, expected.node)
    assert actual.versions == expected.versions
    assert list(actual.library.gradient) == list(expected.library.gradient)
    functions = {function.signature.name: function for function in actual.library.function}
    assert len(functions) == len(expected.library.function)
    for function in expected.library.function:
        ours = functions[function.signature.name]
        assert_same_nodes(ours.node_def, function.node_def)
        for field in (
            "signature",
            "attr",
            "ret",
            "control_ret",
            "arg_attr",
            "resource_arg_unique_id",
        ):
            assert getattr(ours, field) == getattr(function, field), (
                function.signature.name,
                field,
            )
