"""Modules in generic form with each op that has a custom one, its lists empty, short and long."""

import itertools

CONTROL, TOKEN = "!tf_executor.control", "!tf_executor.token"
SCALAR, UNRANKED, REF = "tensor<f32>", "tensor<*xf32>", "tensor<!tf_type.f32ref>"
BOOL, INDEX = "tensor<i1>", "tensor<i32>"
# A short form cannot tell this type from the signature of the op.
FUNCTION = "(i32) -> i32"
ARGUMENTS = [SCALAR, UNRANKED, REF, BOOL, "tensor<*xi1>", INDEX, FUNCTION]
VALUES = {type: f"%arg{i}" for i, type in enumerate(ARGUMENTS)} | {CONTROL: "%c", TOKEN: "%r#1"}
LENGTHS = (0, 1, 3)
ATTRIBUTES = ([], ['device = "CPU"'])


def op(name, operands=(), results=(), attributes=(), body=None, result="%r"):
    return (
        (f"{result}:{len(results)} = " if results else "")
        + f'"{name}"({", ".join(VALUES[type] for type in operands)})'
        + ("" if body is None else f" ({{\n{body}\n}})")
        + f" {{{', '.join(attributes)}}} : ({', '.join(operands)}) -> ({', '.join(results)})"
    )


def function(*ops):
    arguments = ", ".join(f"{VALUES[type]}: {type}" for type in ARGUMENTS)
    # An op's syntax must not run on into the results of the next.
    last = op("tf.Identity", [SCALAR], [SCALAR], result="%last")
    return "\n".join([f"func.func @main({arguments}) {{", *ops, last, "return", "}"])


def graph(*nodes, fetched=(), attributes=()):
    def island(result):
        return op("tf_executor.island", [], [CONTROL], [], op("tf_executor.yield"), result)

    fetch = op("tf_executor.fetch", fetched, [], attributes)
    body = "\n".join([island("%c"), *nodes, island("%next"), fetch])
    results = [type for type in fetched if type != CONTROL]
    return function(op("tf_executor.graph", [], results, attributes, body, "%graph"))


def executor_modules(pairs):
    for (data, output), count, extra in itertools.product(pairs, LENGTHS, ATTRIBUTES):
        controls = [CONTROL] * count

        def node(name, operands, results, *attributes, controls=controls, extra=extra):
            return graph(
                op(
                    f"tf_executor.{name}",
                    [*operands, *controls],
                    [*results, CONTROL],
                    [*attributes, *extra],
                )
            )

        yield node("ControlTrigger", [], [])
        yield node("Exit", [data], [output])
        yield node("Enter", [data], [output], 'frame_name = ""')
        options = ["is_constant = true", "parallel_iterations = 3"]
        yield node("Enter", [data], [output], r'frame_name = "a\22b"', *options)
        for predicate in (BOOL, "tensor<*xi1>"):
            yield node("Switch", [data, predicate], [output, output])
            yield node("LoopCond", [predicate], [BOOL])
        source = op("tf_executor.NextIteration.Source", [], [output, TOKEN, CONTROL], extra)
        sink = op("tf_executor.NextIteration.Sink", [TOKEN, data, *controls], [], extra)
        yield graph(source, sink)
        for length in LENGTHS:
            values = [data] * length
            yield graph(fetched=[*values, *controls], attributes=extra)
            body = op("tf_executor.yield", values, [], extra)
            yield graph(op("tf_executor.island", controls, [*values, CONTROL], extra, body))
            if data != FUNCTION:
                yield node("Merge", [data, *values[:2]], [output, INDEX])
                yield node("_SwitchN", [data, INDEX], [output] * length, f"num_outs = {length}")


def device_modules(pairs):
    for (data, output), length, extra in itertools.product(pairs, LENGTHS, ATTRIBUTES):
        values = [data] * length
        end = op("tf_device.return", values, [], extra)
        yield function(op("tf_device.cluster", [], values, extra, end))
        yield function(op("tf_device.send", [data], [], ['key = ""', 'dst_host = "h"', *extra]))
        yield function(op("tf_device.receive", [], [data], ['key = ""', 'src_host = "h"', *extra]))
        callee = ['host = "h"', "callee = @main", *extra]
        yield function(op("tf_device.remote_run", values, [output] * length, callee))
        for replicated, packed in itertools.product((0, 1, 2), repeat=2):
            names = ", ".join(f"%in{i}: {output}" for i in range(replicated + packed))
            sizes = f"operandSegmentSizes = array<i32: {2 * replicated}, {packed}>"
            yield function(
                op(
                    "tf_device.replicate",
                    [data] * (2 * replicated + packed),
                    [output] * (2 * length),
                    ["n = 2 : i32", sizes, *extra],
                    f"^entry({names}):\n{end}",
                )
            )


def modules(only_tensors=False):
    pairs = [(SCALAR, SCALAR), (SCALAR, UNRANKED), (REF, REF), (REF, SCALAR)]
    pairs += [] if only_tensors else [(FUNCTION, FUNCTION)]
    return list(dict.fromkeys([*executor_modules(pairs), *device_modules(pairs)]))
