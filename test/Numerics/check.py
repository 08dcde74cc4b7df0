"""Runs ops on TensorFlow before and after their decomposition, and compares the results."""

import argparse
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "tools/generators"))
from patterns import all_patterns

# TableGen reads the patterns while TensorFlow loads.
PATTERNS = ThreadPoolExecutor().submit(all_patterns)

import ml_dtypes  # noqa: E402
import numpy as np  # noqa: E402
import tfx  # noqa: E402
from cases import cases_for, is_handle  # noqa: E402
from tfx import tf  # noqa: E402

DECOMPOSE = "-tf-device-decompose-resource-ops"
# In units of the dtype's epsilon, relative to the largest value of the tensor or to 1.
TOLERANCE = 16
SHOWN_MISMATCHES = 3


def execute(library, name, case):
    """The op's results and variables by name, and the error that it raised."""
    variables, inputs = {}, []
    for arg in case.parameters():
        value = tf.constant(case.inputs[arg.name], case.dtype_of(arg))
        if is_handle(arg):
            variables[arg.name] = tf.Variable(value)
        inputs.append(variables[arg.name].handle if is_handle(arg) else value)
    results, raised = {}, None
    try:
        names = [f"result {arg.name}" for arg in case.op.output_arg]
        results = dict(zip(names, library.call(name, inputs), strict=True))
    except tf.errors.OpError as error:
        raised = error.message.strip()
    return results | {f"variable {key}": v.numpy() for key, v in variables.items()}, raised


def error_in_epsilons(expected, actual):
    expected, actual = np.asarray(expected), np.asarray(actual)
    if expected.shape != actual.shape or expected.dtype != actual.dtype:
        return np.inf
    if expected.dtype.kind in "biuOS":
        return 0 if np.array_equal(expected, actual) else np.inf
    epsilon = float(ml_dtypes.finfo(expected.dtype).eps)
    expected, actual = expected.astype(np.complex128), actual.astype(np.complex128)
    finite = np.isfinite(expected)
    if not np.array_equal(expected[~finite], actual[~finite], equal_nan=True):
        return np.inf
    difference = np.nan_to_num(np.abs(expected[finite] - actual[finite]), nan=np.inf)
    return difference.max(initial=0) / np.abs(expected[finite]).max(initial=1) / epsilon


def compare(case, before, after):
    """The largest error and a description of what is wrong; None if nothing can be compared."""
    (expected, kernel_raised), (actual, raised) = before, after
    if kernel_raised and case.scenario.may_be_rejected:
        return None
    if bool(kernel_raised) != case.scenario.raises:
        return 0, f"the case needs a hint in test/Numerics/hints.py; the kernel: {kernel_raised}"
    if bool(raised) != case.scenario.raises:
        return 0, f"the kernel raised {kernel_raised}, but the decomposition raised {raised}"
    errors = {key: error_in_epsilons(expected[key], actual[key]) for key in expected}
    wrong = [
        f"{key} differs\n    kernel:\n{expected[key]}\n    decomposition:\n{actual[key]}"
        for key, error in errors.items()
        if error > TOLERANCE
    ]
    return max(errors.values(), default=0), "\n  ".join(wrong)


def check_form(after):
    tfx.read_by_tensorflow(after)
    if tfx.opt(after, "-canonicalize").count('"tf.') != after.count('"tf.'):
        yield "the output has dead ops"


def check(op_name, patterns, show):
    cases = {f"case_{index}": case for index, case in enumerate(cases_for(op_name))}
    before = "func.func @main() { return }\n" + "".join(c.to_mlir(n) for n, c in cases.items())
    output, messages = tfx.run("tfx-opt", before, f"{DECOMPOSE}=trace=true")
    after = output.decode()
    applied = {}
    for name, pattern in re.findall(r"(case_\d+)\W+applied (\w+)", messages):
        applied.setdefault(name, pattern)
    if show and cases:
        example = next(iter(cases.values())).to_mlir("example")
        print(f"// Before\n{tfx.opt(example)}// After\n{tfx.opt(example, DECOMPOSE)}")

    problems = list(check_form(after))
    kernel, decomposition = tfx.Library(before), tfx.Library(after)
    bodies = dict(re.findall(r"func.func @(\w+)[^\n]*\n(.*?)\n  }", after, re.DOTALL))
    compared, covered, largest = 0, set(), 0
    for name, case in cases.items():
        outcome = compare(case, execute(kernel, name, case), execute(decomposition, name, case))
        if outcome is None:
            continue
        error, wrong = outcome
        users = set(re.findall(r'"tf\.(\w+)".*tf_type.resource', bodies[name]))
        if case.stays == (name in applied):
            wrong += f"the op was {'' if case.stays else 'not '}decomposed"
        elif not case.stays and not users <= {"ReadVariableOp", "AssignVariableOp"}:
            wrong += f"the variable is still used by {users}"
        if wrong:
            inputs = "".join(f"\n  {key} = {v.tolist()}" for key, v in case.inputs.items())
            problems.append(f"{case}{inputs}\n  {wrong}")
        compared, largest = compared + 1, max(largest, error)
        covered.add(applied.get(name))

    # The names of anonymous patterns are not known here, so count them.
    covered.discard(None)
    if len(covered) < len(patterns):
        missing = sorted({pattern.name for pattern in patterns} - covered)
        problems.append(f"no numerical case applies {', '.join(missing)}; add one to hints.py")
    for problem in problems[:SHOWN_MISMATCHES]:
        print(f"{op_name}: {problem}")
    verdict = f"FAIL ({len(problems)} problems)" if problems else "PASS"
    print(
        f"{verdict} {op_name}: {compared} cases, {len(covered)} patterns, "
        f"largest error {largest:.1f} epsilon (limit {TOLERANCE})"
    )
    return not problems


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ops", nargs="*", metavar="OP", help="default: every op with a pattern")
    parser.add_argument("--show", action="store_true", help="print an example before and after")
    parser.add_argument("--part", default="1/1", help="I/N checks the I-th of N parts of the ops")
    options = parser.parse_args()

    by_op = {}
    for pattern in PATTERNS.result():
        by_op.setdefault(pattern.op, []).append(pattern)
    part, parts = map(int, options.part.split("/"))
    names = [name.removeprefix("tf.") for name in options.ops] or sorted(by_op)[part - 1 :: parts]
    for name in names:
        if name not in by_op:
            parser.error(f"no pattern in td/Decompositions matches {name}")
    verdicts = [check(name, by_op[name], options.show and bool(options.ops)) for name in names]
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
