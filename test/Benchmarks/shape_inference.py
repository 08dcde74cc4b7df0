"""`-tf-shape-inference` against TensorFlow's pass, and its growth."""

from tfx import tf

FLAG = "tf-shape-inference"
ANY = "tensor<*xf32>"
INTEGERS = "tensor<*xi32>"


def constant(name, value, kind):
    return f'%{name} = "tf.Const"() {{value = dense<{value}> : {kind}}} : () -> {kind}\n'


def dense_layers(count):
    """10 ops for each layer. Each reshapes by its operand's shape, as Keras layers do."""
    body = ""
    for i in range(count):
        weight, index = "tensor<8x8xf32>", "tensor<i32>"
        body += constant(f"w{i}", f"{i}.5", weight) + constant(f"b{i}", "1.0", "tensor<8xf32>")
        body += constant(f"rest{i}", -1, index)
        body += f"""\
%shape{i} = "tf.Shape"(%x{i}) : ({ANY}) -> {INTEGERS}
%size{i}:2 = "tf.Unpack"(%shape{i}) : ({INTEGERS}) -> ({INTEGERS}, {INTEGERS})
%new{i} = "tf.Pack"(%size{i}#0, %rest{i}) : ({INTEGERS}, {index}) -> {INTEGERS}
%flat{i} = "tf.Reshape"(%x{i}, %new{i}) : ({ANY}, {INTEGERS}) -> {ANY}
%product{i} = "tf.MatMul"(%flat{i}, %w{i}) {{transpose_a = false, transpose_b = false}}
  : ({ANY}, {weight}) -> {ANY}
%sum{i} = "tf.BiasAdd"(%product{i}, %b{i}) {{data_format = "NHWC"}}
  : ({ANY}, tensor<8xf32>) -> {ANY}
%x{i + 1} = "tf.Relu"(%sum{i}) : ({ANY}) -> {ANY}
"""
    return module(body, count)


def conditions(count):
    """Each condition depends on the size of what the last one gave."""
    body = constant("limit", 100, "tensor<i32>")
    functions = ""
    for i in range(count):
        branches = f"then_branch = @small{i}, else_branch = @large{i}, is_stateless = true"
        body += f"""\
%size{i} = "tf.Size"(%x{i}) : ({ANY}) -> tensor<i32>
%fits{i} = "tf.Less"(%size{i}, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
%x{i + 1} = "tf.If"(%fits{i}, %x{i}) {{{branches}}} : (tensor<i1>, {ANY}) -> {ANY}
"""
        for name, op in (("small", "Tanh"), ("large", "L2Loss")):
            functions += f"""\
func.func private @{name}{i}(%x: {ANY}) -> {ANY} {{
%y = "tf.{op}"(%x) : ({ANY}) -> {ANY}
return %y : {ANY}
}}
"""
    return module(body, count, functions)


def module(body, count, functions=""):
    return f"""\
module attributes {{tf.versions = {{producer = 1000 : i32}}}} {{
func.func @main(%x: tensor<2x8xf32>) -> {ANY} {{
%x0 = "tf.Identity"(%x) : (tensor<2x8xf32>) -> {ANY}
{body}return %x{count} : {ANY}
}}
{functions}}}
"""


def shape_inference(bench):
    text = dense_layers(1000)
    command = ["tfx-opt", bench.save(text), f"-{FLAG}"]
    for printed in (
        bench.output_of(*command).read_text(),
        tf.mlir.experimental.run_pass_pipeline(text, FLAG),
    ):
        assert "(%arg0: tensor<2x8xf32>) -> tensor<2x8xf32>" in printed
    theirs, their_floor, ours, floor = bench.best(
        lambda: tf.mlir.experimental.run_pass_pipeline(text, FLAG),
        lambda: tf.mlir.experimental.run_pass_pipeline(text, ""),
        bench.tool(*command),
        bench.tool(*command[:2]),
    )
    # MLIR's parser is over half of our run, so each side's run with no pass is taken off.
    bench.report(
        "infer 10,000 nodes, speed-up of the pass alone",
        (theirs - their_floor) / (ours - floor),
        at_least=3,
        details=f"TensorFlow {theirs:.3f} s, floor {their_floor:.3f} s; ours {ours:.3f} s, "
        f"floor {floor:.3f} s; with the floors {theirs / ours:.1f}",
    )
    bench.report_growth(dense_layers, 1000, ["tfx-opt", f"-{FLAG}"])
    for count in 30, 300:
        bench.report_growth(conditions, count, ["tfx-opt", "-tfx-inference-pipeline"])
