"""Each of the small shared cases gives the result that its first line states."""

import re

import numpy as np
import tfx

DECOMPOSE = "-tf-device-decompose-resource-ops=strict=true"
INFERENCE = "-tfx-inference-pipeline"


def imported(text):
    return tfx.run("tfx-translate", text, "-graphdef-to-mlir")[0].decode()


def check_function_named_by_property(path):
    text = path.read_text()
    assert "func.func private @body" in tfx.opt(text, "-symbol-dce")


def check_gpu_device_metadata(path):
    text = path.read_text()
    assert tfx.opt(text).strip() == text.split("\n", 1)[1].strip()


def check_legacy_unknown_shape(path):
    text = path.read_text()
    assert "-> tensor<*xf32>" in imported(text)


def check_many_comparisons(path):
    text = path.read_text()
    assert tfx.opt(text).count(">= 0") == text.count("<=")


def check_scalar_without_versions(path):
    text = path.read_text()
    assert tfx.session(tfx.to_graph(text)).graph.get_tensor_by_name("x:0").shape == []


def check_surplus_values(path):
    text = path.read_text()
    with tfx.session(tfx.to_graph(imported(text))) as session:
        assert [value.tolist() for value in session.run(["empty:0", "pair:0"])] == [[], [1, 2]]


def check_trigger_without_operands(path):
    text = path.read_text()
    printed = tfx.opt(text)
    assert tfx.opt(printed) == printed
    assert "ControlTrigger" in tfx.read_by_tensorflow(printed)


def check_node_names(path):
    graph = tfx.to_graph(tfx.opt(path.read_text(), "-tf-device-decompose-resource-ops"))
    assert "Softmax" not in [node.name for node in graph.node]
    graph = tfx.to_graph(tfx.opt(path.read_text(), "-mlir-print-debuginfo"))
    np.testing.assert_allclose(tfx.session(graph).run("Softmax:0"), [[0.0097, 0.9903]], atol=1e-4)


def check_nested_keys(path):
    for flags in [], [INFERENCE], ["-tfx-pure-function-pipeline"]:
        session = tfx.session(tfx.to_graph(tfx.opt(path.read_text(), *flags)))
        assert session.run(["a/score:0", "b/score:0"], {"x:0": 2}) == [-2, 2]


def check_while_region_output_shapes(path):
    session = tfx.session(tfx.to_graph(path.read_text()))
    assert session.run("output_0:0", {"input_0:0": 3, "input_1:0": 2}) == 24


def check_equal_weights(path):
    text, messages = tfx.run("tfx-opt", path.read_text(), INFERENCE)
    assert not messages and text.count(b"tf.Const") == 1


def check_doubling(path):
    count = lambda text: len(re.findall(r'"tf\.|call |return |func\.func', text))  # noqa: E731
    result, before = tfx.opt(path.read_text(), INFERENCE), count(path.read_text())
    assert count(result) - before <= 50_000 + 20 * before and "Call" in result


def decomposed(path):
    text = tfx.opt(path.read_text(), DECOMPOSE)
    tfx.read_by_tensorflow(text)
    return text


def check_sharded_gather(path):
    sharded = [line for line in decomposed(path).splitlines() if "_XlaSharding" in line]
    assert len(sharded) == 1 and "tf.GatherV2" in sharded[0], sharded


def check_threefry(path):
    # tfx-check compares ThreeFry's values with XLA's.
    assert "tf.RngReadAndSkip" not in decomposed(path)


def check_unordered_updates(path):
    ordered = decomposed(path)
    assert re.search(r"(?s)(%\w+) = tf_executor.island {.*tf_executor.island\(\1\) {", ordered), (
        ordered
    )
    step = tfx.Library(
        ordered.replace("func.func @main", "func.func @main() { return }\nfunc.func @f")
    )
    total = tfx.tf.Variable(0.0)
    for _ in range(1500):
        step.call("f", [total.handle, tfx.tf.constant(1.0)])
    assert total.numpy() == 3000, total.numpy()


def check_parallel_while(path):
    loop = tfx.opt(path.read_text(), DECOMPOSE)
    loop = loop.replace(
        "@main() -> tensor<f32> {",
        '@main() -> tensor<f32> attributes {tf.entry_function = {outputs = "least"}} {',
    )
    with tfx.session(tfx.to_graph(loop)) as session:
        assert [session.run("least:0") for _ in range(3)] == [2000] * 3


def check_stateful_random(path):
    noisy = path.read_text()
    pure = tfx.opt(noisy, "-tfx-pure-function-pipeline")
    assert "tf.RandomUniform" not in pure, pure
    noise = tfx.Library(
        pure.replace("func.func @main", "func.func @main() { return }\nfunc.func @f")
    )
    counter, masks = 0, set()
    for _ in range(3):
        mask, counter = noise.call("f", [tfx.tf.ones(4), tfx.tf.constant(counter, tfx.tf.int64)])
        masks.add(mask.tobytes())
    assert len(masks) == 3
