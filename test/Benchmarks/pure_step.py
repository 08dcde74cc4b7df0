"""The benchmark of -tfx-pure-function-pipeline. bench.py passes itself in, for its helpers."""

import workloads
from tfx import tf

FLAG = "-tfx-pure-function-pipeline"
THEIRS = "func.func(tf-device-decompose-resource-ops),tf-promote-resources-to-args"


def many_variables(count):
    """One function with an Adam update of each of `count` variables."""
    scalars = [f"%{name}" for name in ("b1p", "b2p", "lr", "b1", "b2", "eps")]
    types = ", ".join([workloads.HANDLE] * 3 + ["tensor<f32>"] * 6 + [workloads.TENSOR])
    parameters = [f"{name}: tensor<f32>" for name in scalars]
    body = ""
    for i in range(count):
        handles = [f"%{name}{i}" for name in ("var", "m", "v")]
        parameters += [f"{name}: {workloads.HANDLE}" for name in handles]
        parameters.append(f"%grad{i}: {workloads.TENSOR}")
        operands = ", ".join([*handles, *scalars, f"%grad{i}"])
        flags = "use_locking = false, use_nesterov = false"
        body += f'"tf.ResourceApplyAdam"({operands}) {{{flags}}} : ({types}) -> ()\n'
    return f"func.func @main({', '.join(parameters)}) {{\n{body}return\n}}\n"


def pure(bench):
    # A step updates each variable once. With 3,000 updates of one variable, TensorFlow has nothing
    # to promote, and our parsing, decomposing and printing alone take a third of its time.
    for workload, target in ((many_variables, 3), (workloads.adam, 1)):
        text = workload(3000)

        def tensorflow(text=text):
            return tf.mlir.experimental.run_pass_pipeline(text, THEIRS)

        command = ["tfx-opt", bench.save(text), FLAG]
        assert "tf_type.resource" not in tensorflow() + bench.output_of(*command).read_text()
        theirs, ours = bench.best(tensorflow, bench.tool(*command), runs=5)
        bench.report(
            f"pure step, 3,000 updates ({workload.__name__}), speed-up",
            theirs / ours,
            at_least=target,
            details=f"TensorFlow {theirs:.3f} s, ours {ours:.3f} s",
        )

    for workload in (workloads.adam, many_variables):
        bench.report_growth(workload, 3000, ["tfx-opt", FLAG])
