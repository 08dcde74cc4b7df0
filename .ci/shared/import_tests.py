"""Runs tfx-translate on the RUN lines of TensorFlow's import tests, as they are written."""

import re
import shlex
import subprocess

import tfx

# Printed without locations, the output passes TensorFlow's own CHECK lines. These files have
# another check, since we differ on purpose.
CHECKED_OTHERWISE = {
    # We keep the names of functions, and TensorFlow adds a number.
    "graph-custom-operation": "f = @foo}>",
    "graph-function-name-bug": "f = @foo11}>",
    "graph-gradient-def": "tf.gradient = @foo_grad",
    "graph-library": "_disable_call_shape_inference = true, f = @foo}>",
    # An input without a given shape keeps its node's, and TensorFlow makes it a scalar.
    "feed-control-dep": "@main(%arg0: tensor<1xf32>)",
    # A location is the node's name alone.
    "functional-while-ops": 'tensor<*xf32>) loc("WhileWithOutputShapes")',
    # Nodes keep the order of the file, and TensorFlow groups them by device.
    "node-order": '"/device:TPU:1"',
    # The op has no ODS, so its attributes are no properties.
    "mlir_passthrough_op": 'mlir_module = "\\0Afunc @main(',
}
ERRORS = {
    # The shared half lacks the file that this test names.
    "error-message-with-source-info": "pbtxt.debug: error: cannot read the file",
    "graph-undefined-output": "there is no node 'NotANodeInTheGraph'",
}


def bash(command, path, text=None):
    command = command.replace("%s", shlex.quote(str(path)))
    return subprocess.run(
        ["bash", "-c", command], input=text, capture_output=True, text=True, check=False
    )


def run_lines_pass(path):
    faults, lines = [], re.findall(r"RUN: (.*)", path.read_text())
    for line in lines:
        command, _, check = line.replace("tf-mlir-translate", "tfx-translate").partition("|")
        done = bash(command.removeprefix("not "), path)
        if command.startswith("not "):
            if done.returncode != 1 or ERRORS[path.stem] not in done.stdout + done.stderr:
                faults.append(f"{path.name}: not the right error: {done.stdout}{done.stderr}")
        elif done.returncode or done.stderr:
            faults.append(f"{path.name}: {line}\n{done.stderr}")
        else:
            tfx.read_by_tensorflow(done.stdout)
            if "-mlir-print-debuginfo" not in command:
                done = bash(f"{command} -mlir-print-debuginfo=false", path)
            if path.stem in CHECKED_OTHERWISE:
                check = f"grep -F -e {shlex.quote(CHECKED_OTHERWISE[path.stem])}"
            checked = bash(check or "grep @main", path, done.stdout)
            if checked.returncode:
                faults.append(f"{path.name}: {check}\n{checked.stderr[:600]}")
    assert lines and not faults, "\n".join(faults)
