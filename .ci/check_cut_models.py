"""The cases of the shared deployment.py on cutting, fixing and results run in the real consumers.

A second argument names a folder that holds the models already, and further ones name cases.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import cv2
import inference
import numpy as np
import onnxruntime
import tf2onnx
import tfx
from saved_models import Frozen, call, random, refused
from tfx import tf

MAKER = Path(sys.argv[1], "models/deployment.py").resolve()
SCRATCH = tempfile.TemporaryDirectory()
KERAS2 = f"{SCRATCH.name}/keras2"


def assert_close(actual: Any, expected: Any) -> None:
    np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-4)


def run_original(name: str, **feeds: Any) -> Any:
    model = tf.saved_model.load(name)
    return model.signatures["serving_default"](**{k: tf.constant(v) for k, v in feeds.items()})[
        "output_0"
    ]


def in_opencv(frozen: Frozen, x: Any) -> Any:
    net = cv2.dnn.readNetFromTensorflow(np.frombuffer(frozen.graph.SerializeToString(), np.uint8))
    net.setInput(x.transpose(0, 3, 1, 2) if x.ndim == 4 else x)
    y = net.forward()
    return y.transpose(0, 2, 3, 1) if y.ndim == 4 else y


def to_onnx(frozen: Frozen) -> Any:
    names = {"input_names": [*frozen.inputs.values()], "output_names": [*frozen.outputs.values()]}
    model, _ = tf2onnx.convert.from_graph_def(frozen.graph, **names)
    return onnxruntime.InferenceSession(model.SerializeToString())


def run_tool(*command: str, with_keras2: bool = False) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "PYTHONPATH": KERAS2 if with_keras2 else ""}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def check_conv_batch_norm(name: str) -> None:
    """The two halves of a cut give the whole."""
    names = [line.split() for line in call(name, "--list-nodes")[1].decode().splitlines()]
    (inner,) = (row[0] for row in names if row[1] == "Relu")
    x = random(1, 8, 8, 3)
    front, back = Frozen(name, f"--outputs={inner}"), Frozen(name, f"--inputs={inner}")
    (y,) = to_onnx(back).run(None, {f"{inner}:0": in_opencv(front, x)})
    assert_close(y, run_original(name, x=x))


def check_weight_norm(name: str) -> None:
    frozen, x = Frozen(name), random(1, 8, 8, 3)
    assert not frozen.ops & {"If", "VarHandleOp"}
    assert_close(to_onnx(frozen).run(None, {"x:0": x})[0], run_original(name, x=x))


def check_checked_embedding(name: str) -> None:
    frozen, ids = Frozen(name, "--drop-asserts"), np.int32([[1, 9], [0, 3]])
    assert "Assert" in Frozen(name).ops and frozen.ops <= {
        "Placeholder",
        "Const",
        "GatherV2",
        "Identity",
    }
    assert_close(to_onnx(frozen).run(None, {"ids:0": ids})[0], run_original(name, ids=ids))


def check_keras2_string_lookup(name: str) -> None:
    folder, words = f"{SCRATCH.name}/lookup", np.array(["blue", "pink", "red"], object)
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
    file = f"{SCRATCH.name}/state.npz"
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
    folder, x = f"{SCRATCH.name}/from_h5", random(1, 8, 8, 3)
    done = run_tool("tfx-import", f"{name}.h5", "-o", f"{folder}/", with_keras2=True)
    assert done.returncode == 0, done.stderr
    sys.path.append(KERAS2)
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


def check_v1_graph_pbtxt(name: str) -> None:
    frozen = Frozen(f"{name}/graph.pbtxt", f"--checkpoint={name}/model.ckpt-3", "--outputs=y")
    sample = np.load(f"{name}/expected.npz")
    assert_close(in_opencv(frozen, sample["x"]), sample["y"])


cases = sys.argv[3:] or [
    name.removeprefix("check_") for name in globals() if name.startswith("check_")
]
# Its dependency is `tensorflow`, which would overwrite the files of `tensorflow-cpu`.
install = ["install", "--quiet", "--no-deps", "--target", KERAS2, f"tf_keras=={tf.__version__}"]
subprocess.run([sys.executable, "-m", "pip", *install], check=True)
if len(sys.argv) <= 2:
    made = run_tool(sys.executable, str(MAKER), SCRATCH.name, *cases, with_keras2=True)
    assert made.returncode == 0, made.stderr
os.chdir(sys.argv[2] if len(sys.argv) > 2 else SCRATCH.name)
for case in cases:
    print(case, flush=True)
    globals()[f"check_{case}"](case)
print(f"the {len(cases)} shared models pass")
