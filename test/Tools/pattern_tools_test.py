# UNSUPPORTED: sanitize
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""What surrounds the compiling of patterns: finding an op and MLIR, and being stopped."""

import importlib.util
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from tfx_patterns.compile import read_checked
from tfx_patterns.llvm_root import find_llvm_root
from tfx_patterns.toolchain import Toolchain

INCLUDE = 'include "Decompositions/Vocabulary.td"\n'
LLVM = Path(os.environ["TFX_LLVM_ROOT"])
CHECK = [sys.executable, shutil.which("tfx-check")]
Path("own.td").write_text(INCLUDE + "def Own : Decompose<TF_SquareOp, [(Mul $x, $x)]>;")
Path("ops.pbtxt").write_text(
    'op { name: "Mine" input_arg { name: "X" type: DT_FLOAT }'
    ' output_arg { name: "y" type: DT_FLOAT }'
    ' attr { name: "scale" type: "float" default_value { f: 2 } } }'
)


def run(*command, **variables):
    environment = {**os.environ, **variables}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def describe(op, *flags):
    return run("tfx-opt", f"--describe={op}", *flags).stdout


def test_description():
    text = describe("tf.Conv2D")
    assert re.search(r"\$filter +tensor of T: DT_FLOAT, DT_DOUBLE", text), text
    assert re.search(r'\$data_format +string, one of NHWC\|NCHW; default s: "NHWC"', text), text
    assert re.search(r"lowers it \(td/Lowering/Convolutions.td:\d+\)", text), text
    assert "decomposes it, with=activations" in describe("Elu")
    text = describe("Mine", "--extra-ops=ops.pbtxt")
    assert "(TF_MineOp $x, $scale)" in text and "It has no pattern" in text, text
    wrong = run("tfx-opt", "--describe=MatMull")
    assert wrong.returncode == 1 and re.search(r"no op 'MatMull'.* MatMul\b", wrong.stderr), wrong


def test_skeletons_compile_and_have_the_names_of_patterns():
    tablegen = Toolchain.in_source_tree().tablegen
    ops = [*sorted(tablegen.signatures.names)[::25], "NoOp", "Split", "Cast", "SparseToDense"]
    texts = {op: describe(op) for op in ops}
    # Only one op can give the results that follow a list.
    texts = {op: text for op, text in texts.items() if not re.search(r"\(List .*\), //", text)}
    Path("all.td").write_text(INCLUDE + "".join(t.replace(INCLUDE, "") for t in texts.values()))
    patterns = read_checked(tablegen, Path("all.td")).patterns()
    assert len(patterns) == len(texts) > 50
    for pattern in patterns:
        tree = re.search(r"it is \((.*)\)", texts[pattern.op])[1]
        assert re.findall(r"\$(\w+)", tree) == pattern.source.names, pattern.op


def test_typo_is_reported_before_tensorflow_loads():
    Path("mock/tensorflow").mkdir(parents=True)
    Path("mock/tensorflow/__init__.py").write_text("import os; os.abort()")
    Path("typo.td").write_text(INCLUDE + "def Own : Decompose<TF_MineOp, [(Neg $scales)]>;")
    done = run(*CHECK, "typo.td", "--extra-ops=ops.pbtxt", PYTHONPATH="mock")
    assert done.returncode == 1 and "did you mean $scale?" in done.stderr, done


def test_mlir_is_found_in_conda_or_where_a_variable_says():
    conda = Path("conda env").absolute()
    conda.mkdir()
    done = run(*CHECK, "own.td", TFX_LLVM_ROOT=str(conda))
    assert done.returncode == 1 and "conda env, which has no bin/llvm-tblgen" in done.stderr, done
    for part in "bin", "include":
        (conda / part).symlink_to(LLVM / part)
    before = dict(os.environ)
    try:
        os.environ["TFX_LLVM_ROOT"] = str(conda)
        assert find_llvm_root(Path("bin"), LLVM, [LLVM / "include"]) == conda
        os.environ["CONDA_PREFIX"] = os.environ.pop("TFX_LLVM_ROOT")
        assert find_llvm_root(Path("bin"), Path("gone"), []) == conda
        del os.environ["CONDA_PREFIX"]
        assert find_llvm_root(conda / "bin", Path("gone"), []) == conda
    finally:
        os.environ.update(before)


def test_signal_leaves_nothing():
    """The compiler here makes a temporary file, says who it is, and waits."""
    Path("compiler").write_text(
        "#!/bin/sh\nmktemp\necho $$ > id && mv id started\nexec sleep 100\n"
    )
    Path("compiler").chmod(0o755)
    temporary, started = Path("tmp").absolute(), Path("started")
    temporary.mkdir()
    variables = {"CXX": "./compiler", "TMPDIR": str(temporary), "XDG_CACHE_HOME": os.getcwd()}
    opt = ["tfx-opt", "--patterns=own.td", os.devnull]
    cases = [(opt, os.killpg, signal.SIGINT), (opt, os.kill, signal.SIGTERM)]
    if importlib.util.find_spec("tensorflow"):
        cases.append(([*CHECK, "own.td"], os.killpg, signal.SIGINT))
    for command, send, number in cases:
        started.unlink(missing_ok=True)
        process = subprocess.Popen(
            command,
            env={**os.environ, **variables},
            stderr=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        while not started.exists():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.05)
        send(process.pid, number)
        assert process.communicate()[1] == b"", command
        assert process.returncode == -number
        # The script may outlive the tool by a moment.
        for _ in range(200):
            if any(temporary.iterdir()):
                time.sleep(0.05)
        assert not list(temporary.iterdir()), command


for name, test in list(globals().items()):
    if name.startswith("test_"):
        test()
