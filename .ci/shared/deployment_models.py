"""The models of the shared deployment.py run in the real consumers, as their docstrings state."""

import sys
from pathlib import Path
from typing import Any

import consumers
import inference
import numpy as np
import onnxruntime
import tf2onnx
import tfx
from inputs import run_tool
from saved_models import RNG, Frozen, call, random, refused
from tfx import tf

FIXED = "--input-shape=x=1x8x8x3"


def assert_close(actual: Any, expected: Any) -> None:
    np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-4)


def run_original(name: str, **feeds: Any) -> Any:
    model = tf.saved_model.load(name)
    return model.signatures["serving_default"](**{k: tf.constant(v) for k, v in feeds.items()})[
        "output_0"
    ]


def in_opencv(frozen: Frozen, x: Any) -> Any:
    Path("cut.pb").write_bytes(frozen.graph.SerializeToString())
    return consumers.opencv(Path("cut.pb"), {"x": x}, None)


def run_in(target, name, feeds, *flags, output="output_0"):
    status, _, messages = call(name, "--for", target, *flags, "-o", "frozen.pb")
    assert status == 0 and "not allowed" not in messages, messages
    return getattr(consumers, target)(Path("frozen.pb"), feeds, output)


def compare(name, targets, x, *flags, key="x"):
    model = tf.saved_model.load(name)
    (expected,) = model.signatures["serving_default"](**{key: tf.constant(x)}).values()
    for target in targets:
        found = run_in(target, name, {key: x}, *flags)
        np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-4, err_msg=target)


def to_onnx(frozen: Frozen) -> Any:
    names = {"input_names": [*frozen.inputs.values()], "output_names": [*frozen.outputs.values()]}
    model, _ = tf2onnx.convert.from_graph_def(frozen.graph, **names)
    return onnxruntime.InferenceSession(model.SerializeToString())


def check_conv_batch_norm(name: str) -> None:
    # The two halves of a cut give the whole.
    names = [line.split() for line in call(name, "--list-nodes")[1].decode().splitlines()]
    (inner,) = (row[0] for row in names if row[1] == "Relu")
    x = random(1, 8, 8, 3)
    front, back = Frozen(name, f"--outputs={inner}"), Frozen(name, f"--inputs={inner}")
    (y,) = to_onnx(back).run(None, {f"{inner}:0": in_opencv(front, x)})
    assert_close(y, run_original(name, x=x))

    assert not Frozen(name).ops & {"Mul", "AddV2", "FusedBatchNormV3"}
    compare(name, ["opencv", "onnx", "lite"], random(2, 8, 8, 3))


def check_weight_norm(name: str) -> None:
    frozen, x = Frozen(name), random(1, 8, 8, 3)
    assert not frozen.ops & {"If", "VarHandleOp"}
    assert_close(to_onnx(frozen).run(None, {"x:0": x})[0], run_original(name, x=x))

    compare(name, ["opencv"], random(2, 8, 8, 3))


def check_checked_embedding(name: str) -> None:
    frozen, ids = Frozen(name, "--drop-asserts"), np.int32([[1, 9], [0, 3]])
    assert "Assert" in Frozen(name).ops and frozen.ops <= {
        "Placeholder",
        "Const",
        "GatherV2",
        "Identity",
    }
    assert_close(to_onnx(frozen).run(None, {"ids:0": ids})[0], run_original(name, ids=ids))

    compare(name, ["onnx", "lite"], RNG.integers(10, size=[2, 3], dtype=np.int32), key="ids")


def check_keras2_string_lookup(name: str) -> None:
    folder, words = "lookup", np.array(["blue", "pink", "red"], object)
    assert call(name, "-o", f"{folder}/")[0] == 0
    expected = tf.saved_model.load(name).signatures["serving_default"](words=tf.constant(words))
    done = run_tool(
        sys.executable,
        "-m",
        "tf2onnx.convert",
        "--saved-model",
        folder,
        "--output",
        f"{folder}.onnx",
    )
    assert done.returncode == 0, done.stderr
    assert_close(
        onnxruntime.InferenceSession(f"{folder}.onnx").run(None, {"words": words})[0],
        *expected.values(),
    )
    lite = tf.lite.Interpreter(
        model_content=tf.lite.TFLiteConverter.from_saved_model(folder).convert()
    )
    assert_close(
        *lite.get_signature_runner()(words=words.astype(bytes)).values(), *expected.values()
    )


def check_streaming_conv(name: str) -> None:
    refused("@past is not immutable.*--state-as-io", name)
    file = "state.npz"
    stream = to_onnx(Frozen(name, "--state-as-io", f"--initial-state={file}"))
    past, original = np.load(file)["past"], tf.saved_model.load(name)
    for x in random(4, 1, 1, 4):
        y, past = stream.run(["output_0:0", "past_new:0"], {"x:0": x, "past:0": past})
        assert_close(y, original.signatures["serving_default"](x=tf.constant(x))["output_0"])


def check_hub_call(name: str) -> None:
    done = run_tool("tfx-import", name)
    assert done.returncode == 1 and "trace 2: x=float32 ?x4, training=False" in done.stderr, done
    graph = inference.freeze(run_tool("tfx-import", name, "--trace=training=False").stdout)
    x, model = random(2, 4), tf.saved_model.load(name)
    assert_close(tfx.session(graph).run("output_0:0", {"x:0": x}), model(x, False))


def check_keras2_h5_file(name: str) -> None:
    assert (
        "tf_keras, which reads those, is not installed"
        in run_tool("tfx-import", f"{name}.h5").stderr
    )
    folder, x = "from_h5", random(1, 8, 8, 3)
    done = run_tool("tfx-import", f"{name}.h5", "-o", f"{folder}/", with_keras2=True)
    assert done.returncode == 0, done.stderr
    import tf_keras

    expected = tf_keras.models.load_model(f"{name}.h5", compile=False)(x)
    assert_close(to_onnx(Frozen(folder)).run(None, {"x:0": x})[0], expected)


def check_v1_iterator(name: str) -> None:
    whole, sample = Frozen(name, "--outputs=y"), np.load(f"{name}/expected.npz")
    assert whole({})["y"].shape == (8, 2) and "`--inputs x`" in whole.summary
    frozen = Frozen(name, "--inputs=x", "--outputs=y", f"--sample={name}/expected.npz")
    assert_close(in_opencv(frozen, sample["x"]), sample["y"])


def check_v1_is_training(name: str) -> None:
    flags = ["--input-value=is_training=False", "--input-value=keep_prob=1"]
    sample = np.load(f"{name}/expected.npz")
    assert_close(in_opencv(Frozen(name, "--outputs=y", *flags), sample["x"]), sample["y"])

    sample = np.load(f"{name}/expected.npz")
    flags = ["--outputs=y", "--input-value=is_training=false", "--input-value=keep_prob=1"]
    found = run_in("opencv", name, {"x": sample["x"]}, *flags, output="y")
    np.testing.assert_allclose(found, sample["y"], rtol=1e-4, atol=1e-4)


def check_v1_graph_pbtxt(name: str) -> None:
    frozen = Frozen(f"{name}/graph.pbtxt", f"--checkpoint={name}/model.ckpt-3", "--outputs=y")
    sample = np.load(f"{name}/expected.npz")
    assert_close(in_opencv(frozen, sample["x"]), sample["y"])


def check_grouped_conv(name):
    assert not any("Call" in op for op in Frozen(name).ops)
    compare(name, ["onnx", "lite"], random(2, 8, 8, 4))


def check_two_gates(name):
    assert "Shape" not in Frozen(name, FIXED).ops
    compare(name, ["opencv"], random(2, 8, 8, 3))
    compare(name, ["opencv"], random(1, 8, 8, 3), FIXED)


def check_gelu(name):
    compare(name, ["onnx", "lite"], random(2, 4))


def check_deconvolution(name):
    assert "Shape" not in Frozen(name, FIXED).ops
    compare(name, ["opencv"], random(1, 8, 8, 3), FIXED)


def check_upsampling_unet(name):
    compare(name, ["opencv"], random(2, 8, 8, 3))
    compare(name, ["opencv"], random(1, 8, 8, 3), FIXED)


def check_shape_asserts(name):
    compare(name, ["opencv"], random(1, 8, 8, 3), FIXED)


def check_old_runtime(name):
    (product,) = (node for node in Frozen(name).graph.node if node.op == "MatMul")
    assert not {"grad_a", "grad_b"} & set(product.attr)
