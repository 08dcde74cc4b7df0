"""random_programs.py [COUNT [FIRST-SEED]]: freezing and IREE give TensorFlow's values."""

import sys
import tempfile

import lowered
import numpy as np
import tfx
from programs import Program
from saved_models import Frozen
from tfx import tf
from tfx_patterns.check.in_iree import CompileError

CALLS = 2


def find_wrong(actual, expected):
    for call, (ours, theirs) in enumerate(zip(actual, expected, strict=True)):
        for key, value in theirs.items():
            margin = 2e-4 * np.abs(value).max(initial=1)
            if ours[key].shape != value.shape or not np.allclose(ours[key], value, 0, margin):
                return f"{key} of call {call} is\n{ours[key]}\nand not\n{value}"
    return None


def run_in_iree(text, calls, keys):
    call = lowered.in_iree(text)
    state = call("serving_default_initial_state") if "_initial_state" in text else []
    for inputs in calls:
        results = call("serving_default", *inputs.values(), *state)
        state = results[len(keys) :]
        yield dict(zip(keys, results, strict=False))


def try_program(seed, path):
    """Whether the program is lowered, and what is wrong."""
    program, root = Program(seed), tf.Module()
    serve = tf.function(program.serve, autograph=False).get_concrete_function(*program.specs)
    root.state = program.variables
    tf.saved_model.save(root, path, signatures=serve)
    calls = [program.draw_inputs() for _ in range(CALLS)]
    expected = [{key: y.numpy() for key, y in serve(**inputs).items()} for inputs in calls]
    steps = ", ".join(program.trace)

    frozen = Frozen(path, "--allow-mutable-tensors")
    with frozen.session:
        actual = [frozen({key: inputs[key] for key in frozen.inputs}) for inputs in calls]
    if wrong := find_wrong(actual, expected):
        return False, f"({steps}) is frozen wrongly: {wrong}"
    try:
        text, _ = lowered.lower(path, {})
    except tfx.ToolError as error:
        is_refusal = "cannot be lowered" in str(error)
        print(f"{seed} is not lowered: {str(error).splitlines()[is_refusal][-150:]}", flush=True)
        return False, None if is_refusal else f"({steps}) fails: {error}"
    try:
        wrong = find_wrong(list(run_in_iree(text, calls, sorted(expected[0]))), expected)
    except (CompileError, RuntimeError) as error:
        return True, f"({steps}) fails in IREE: {error}"
    return True, wrong and f"({steps}) is wrong in IREE: {wrong}"


def main(count=36, first=0):
    lowered_count = failed = 0
    for seed in range(first, first + count):
        with tempfile.TemporaryDirectory() as folder:
            is_lowered, wrong = try_program(seed, folder)
        lowered_count += is_lowered
        if wrong:
            failed += 1
            print(f"FAIL {seed} {wrong}", flush=True)
    print(f"{count} programs, {lowered_count} lowered, {failed} wrong")
    return failed > 0 or lowered_count < count * 0.8


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
