"""Each model of the shared make_models.py gives, through tfx-freeze, what its docstring states."""

import re
import subprocess
from pathlib import Path
from typing import Any

import consumers
import inference
import numpy as np
import tfx
from saved_models import RNG, Frozen, assert_same, check, random, refused, v1
from tfx import tf

# The variables that stay, in the models that are refused without --allow-mutable-tensors.
KEPT = {
    "keras2_training_backbone": ["moving_mean", "moving_variance"],
    "stateful_gru": ["state"],
    "embedding_sgd_step": ["Variable"],
    "scatter_family": ["Variable"] * 6,
    "v1_ref_counter": ["total"],
}
# These stay too, but are no reason to refuse the model.
ONLY_WRITTEN = {"embedding_sgd_step": ["sgd/iteration"]}
WITH_INIT = {"text_vectorization", "static_table", "asset_table", "mutable_table"}
WITH_TF1_LOOP = {"v1_rnn_ref"}
WORDS = ["red", "pink", "blue", "green"]


CONSUMERS = {
    "dense": [consumers.opencv],
    "cnn": [consumers.opencv, consumers.onnx],
    "lstm": [consumers.onnx],
}


def make_calls(name: str, key: str = "serving_default") -> list[dict[str, Any]]:
    def make(info: Any) -> Any:
        shape = [4 if dim.size < 0 else dim.size for dim in info.tensor_shape.dim]
        if info.dtype == tf.string:
            return RNG.permutation(WORDS).tolist()
        return RNG.integers(3, size=shape) if info.dtype == tf.int32 else random(*shape)

    with v1.Session(graph=tf.Graph()) as session:
        meta = v1.saved_model.load(session, ["serve"], name, clear_devices=True)
    inputs = meta.signature_def[key].inputs
    return [{key: make(inputs[key]) for key in sorted(inputs)} for _ in range(3)]


def through_tfx_import(path: str) -> Any:
    return inference.freeze(tfx.run("tfx-import", "", path)[0])


def check_signature(name: str) -> None:
    kept = KEPT.get(name, [])
    frozen = check(name, *(calls := make_calls(name)), kept=len(kept + ONLY_WRITTEN.get(name, [])))
    for variable in kept:
        refused(f"{variable}.*is not immutable", name)
        assert re.search(rf"^kept .*{variable}", frozen.summary, re.M), frozen.summary
    has_init = bool(kept) or name in WITH_INIT
    assert ("run init once" in frozen.summary) == has_init, frozen.summary
    for key, tensor in frozen.inputs.items():
        assert tensor == f"{key}:0"
    for key, tensor in frozen.outputs.items():
        assert tensor == (f"{key}_1:0" if key in frozen.inputs else f"{key}:0")
    inference.assert_tidy(frozen.graph, frozen.outputs.values(), has_init or name in WITH_TF1_LOOP)
    assert not any(node.device for node in inference.all_nodes(frozen.graph))

    for run in CONSUMERS.get(name, []):
        Path("frozen.pb").write_bytes(frozen.graph.SerializeToString())
        actual = run(Path("frozen.pb"), calls[0], "output_0")
        np.testing.assert_allclose(actual, frozen(calls[0])["output_0"], atol=1e-5)
    if name == "named_heads":
        assert (set(frozen.inputs), set(frozen.outputs)) == ({"left", "right"}, {"score", "box"})
    if name == "mutable_table":
        assert frozen({"words": ["red"]})["output_0"] == [5]
    if name == "tied_weights":
        assert frozen.graph.ByteSize() < 1.1 * 256 * 256 * 4
    if name in ("embedding_sgd_step", "scatter_family"):
        flag = "-tf-device-decompose-resource-ops=strict=true"
        kept_file = Path("kept.mlir")
        tfx.run("tfx-freeze", "", name, "--allow-mutable-tensors", "-o", kept_file)
        text = tfx.opt(kept_file.read_text(), flag)
        assert "ResourceScatter" not in text
        decomposed = tfx.session(tfx.to_graph(text))
        fresh = Frozen(name, "--allow-mutable-tensors")
        for call in calls:
            assert_same(decomposed.run(fresh.outputs, {"ids:0": call["ids"]}), fresh(call))


def check_two_signatures(name: str) -> None:
    refused("--signature, from: predict, train", name)
    check(name, *make_calls(name, "predict"), key="predict", flags=["--signature=predict"])


def check_v1_sparse_input(name: str) -> None:
    frozen = Frozen(name)
    assert sum(node.op == "Placeholder" for node in frozen.graph.node) == 3
    weights = tf.train.load_variable(f"{name}/variables/variables", "Variable")
    for row in range(3):
        feeds = {"x/indices": [[0, row]], "x/values": [2], "x/dense_shape": [1, 4]}
        assert_same(frozen(feeds), {"y": 2 * weights[row : row + 1]})


def check_v1_two_tag_sets(name: str) -> None:
    calls = make_calls(name)
    plain, on_gpu = check(name, *calls), Frozen(name, "--tags=serve,gpu")
    assert_same(on_gpu(calls[0]), {"y": -plain(calls[0])["y"]})


def check_v1_checkpoint(name: str) -> None:
    refused("--outputs", name)
    frozen, weights = Frozen(name, "--outputs=MatMul"), tf.train.load_variable(name + "/model", "w")
    for x in random(3, 2, 4):
        assert_same(frozen({"x": x}), {"MatMul": x @ weights})


def check_lookup_keras_file(name: str) -> None:
    path = f"{name}.keras"
    refused("tfx-import", path)
    actual = tfx.session(through_tfx_import(path)).run("output_0:0", {"words:0": WORDS})
    tfx.assert_close(actual, tf.keras.models.load_model(path)(tf.constant(WORDS)))


def check_nested_outputs(name: str) -> None:
    refused("no signature.*tfx-import", name)
    x, model = random(2, 4), tf.saved_model.load(name)
    session = tfx.session(through_tfx_import(name))
    for key, expected in model.serve(x).items():
        tfx.assert_close(session.run(f"{key}/score:0", {"x:0": x}), expected["score"])


def check_refused(name: str, message: str) -> None:
    refused("no signature", name)
    done = subprocess.run(["tfx-import", name], capture_output=True, text=True, check=False)
    assert done.returncode == 1 and message in done.stderr and not done.stdout, done


def check_table_without_signature(name: str) -> None:
    check_refused(name, "uses a table or an asset")


def check_no_entry_points(name: str) -> None:
    check_refused(name, "no function and no signature")
