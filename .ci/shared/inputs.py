"""Where the shared cases are, and the models that their scripts make."""

import functools
import os
import runpy
import subprocess
import sys
from pathlib import Path

import tfx
from tfx import tf

SHARED = Path(__file__).resolve().parents[3] / "shared"
KERAS2 = Path(sys.prefix, f"tf_keras-{tf.__version__}")


def install_keras2():
    """Apart from the other packages, so that the tools are also seen without it."""
    if not KERAS2.exists():
        # Its dependency is `tensorflow`, which would overwrite the files of `tensorflow-cpu`.
        flags = ["--quiet", "--no-deps", "--target", KERAS2, f"tf_keras=={tf.__version__}"]
        subprocess.run([sys.executable, "-m", "pip", "install", *flags], check=True)


@functools.cache
def script(name):
    sys.path += [str(KERAS2), str(SHARED / "models")]
    return runpy.run_path(str(SHARED / "models" / name))


def run_tool(*command, with_keras2=False):
    environment = {**os.environ, "PYTHONPATH": str(KERAS2) if with_keras2 else ""}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def imported(folder, signature=None):
    flags = [f"-tf-savedmodel-exported-names={signature}"] if signature else []
    text, _ = tfx.run("tfx-translate", "", "-savedmodel-signaturedefs-to-mlir", *flags, folder)
    return text.decode()
