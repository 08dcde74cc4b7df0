"""Generated modules whose size is a parameter."""

TENSOR = "tensor<64xf32>"
HANDLE = f"tensor<!tf_type.resource<{TENSOR}>>"
CALL = 'config = "", config_proto = "", executor_type = ""'


def adam(count):
    """One function that updates `count` variables."""
    scalars = ["b1p", "b2p", "lr", "b1", "b2", "eps"]
    parameters = [f"%{name}: tensor<f32>" for name in scalars] + [f"%grad: {TENSOR}"]
    parameters += [f"%{name}: {HANDLE}" for name in ("var", "m", "v")]
    operands = ", ".join(f"%{name}" for name in ["var", "m", "v", *scalars, "grad"])
    types = ", ".join([HANDLE] * 3 + ["tensor<f32>"] * 6 + [TENSOR])
    flags = "use_locking = false, use_nesterov = false"
    step = f'"tf.ResourceApplyAdam"({operands}) {{{flags}}} : ({types}) -> ()\n'
    return f"func.func @main({', '.join(parameters)}) {{\n{step * count}return\n}}\n"


def call(result, callee, operand, kind):
    return (
        f'{result} = "tf.StatefulPartitionedCall"({operand}) {{{CALL}, f = @{callee}}}'
        f" : ({kind}) -> {TENSOR}\n"
    )


def saved_model(count, body, functions):
    tensors = "".join(
        f'"tf_saved_model.global_tensor"() {{sym_name = "w{i}", type = {TENSOR}, '
        f"value = dense<{i}.5> : {TENSOR}}} : () -> ()\n"
        for i in range(count)
    )
    bound = ", ".join(
        f"%w{i}: {HANDLE} {{tf_saved_model.bound_input = @w{i}}}" for i in range(count)
    )
    return (
        f"module attributes {{tf_saved_model.semantics}} {{\n{tensors}"
        f"func.func @serve({bound}) -> ({TENSOR} {{tf_saved_model.index_path = []}}) "
        f'attributes {{tf_saved_model.exported_names = ["serve"]}} {{\n{body}}}\n{functions}}}\n'
    )


def reader(name, body=None):
    body = body or f'%r = "tf.ReadVariableOp"(%h) : ({HANDLE}) -> {TENSOR}\n'
    return (
        f"func.func private @{name}(%h: {HANDLE}) -> {TENSOR} {{\n{body}return %r : {TENSOR}\n}}\n"
    )


def freeze_wide(count):
    """`count` tensors, each read in a callee of its own."""
    body = "".join(call(f"%r{i}", f"read{i}", f"%w{i}", HANDLE) for i in range(count))
    readers = "".join(reader(f"read{i}") for i in range(count))
    return saved_model(count, f"{body}return %r0 : {TENSOR}\n", readers)


def freeze_deep(count):
    """One tensor, read at the end of a chain of `count` calls."""
    chain = "".join(reader(f"f{i}", call("%r", f"f{i + 1}", "%h", HANDLE)) for i in range(count))
    body = call("%r", "f0", "%w0", HANDLE) + f"return %r : {TENSOR}\n"
    return saved_model(1, body, chain + reader(f"f{count}"))


def freeze_exponential(levels):
    """Each level calls the next with a pair of handles as it is and swapped."""
    count = 2 * levels
    names = [f"%w{i}" for i in range(count)]
    kinds = ", ".join([HANDLE] * count)
    header = ", ".join(f"{name}: {HANDLE}" for name in names)
    functions = ""
    for level in range(levels + 1):
        swapped = (
            names[: 2 * level] + names[2 * level : 2 * level + 2][::-1] + names[2 * level + 2 :]
        )
        body = f'%r = "tf.ReadVariableOp"(%w0) : ({HANDLE}) -> {TENSOR}\n'
        if level < levels:
            body = call("%s", f"f{level + 1}", ", ".join(names), kinds)
            body += call("%r", f"f{level + 1}", ", ".join(swapped), kinds)
        functions += f"func.func private @f{level}({header}) -> {TENSOR} {{\n"
        functions += f"{body}return %r : {TENSOR}\n}}\n"
    body = call("%r", "f0", ", ".join(names), kinds) + f"return %r : {TENSOR}\n"
    return saved_model(count, body, functions)


def layers_deep(count):
    """A chain of `count` calls, each of which also does some work."""
    work = f'%r = "tf.Tanh"(%s) : ({TENSOR}) -> {TENSOR}\n'
    chain = "".join(
        reader(f"f{i}", call("%s", f"f{i + 1}", "%h", HANDLE) + work) for i in range(count)
    )
    body = call("%r", "f0", "%w0", HANDLE) + f"return %r : {TENSOR}\n"
    return saved_model(1, body, chain + reader(f"f{count}"))


def layers_wide(count):
    """`count` layers in a row, each with a weight of its own."""
    body = call("%y0", "read", "%w0", HANDLE)
    for i in range(count):
        body += call(f"%r{i}", "read", f"%w{i}", HANDLE)
        body += f'%p{i} = "tf.Mul"(%y{i}, %r{i}) : ({TENSOR}, {TENSOR}) -> {TENSOR}\n'
        body += f'%y{i + 1} = "tf.Tanh"(%p{i}) : ({TENSOR}) -> {TENSOR}\n'
    return saved_model(count, f"{body}return %y{count} : {TENSOR}\n", reader("read"))


def doubling(levels):
    """Each level calls the next twice."""
    text = ""
    for level in range(levels + 1):
        body = f'%r = "tf.Tanh"(%x) : ({TENSOR}) -> {TENSOR}\n'
        if level < levels:
            body = call("%s", f"f{level + 1}", "%x", TENSOR)
            body += call("%r", f"f{level + 1}", "%s", TENSOR)
        name = f"private @f{level}" if level else "@main"
        text += f"func.func {name}(%x: {TENSOR}) -> {TENSOR} {{\n{body}return %r : {TENSOR}\n}}\n"
    return text


def doubling_branches(levels):
    """Like `doubling`, but each call shows only once a branch on a constant is taken."""
    types = f"tensor<i1>, tensor<i1>, {TENSOR}"
    text = f"func.func private @never(tensor<i1>, {TENSOR}) -> {TENSOR}\n"
    for level in range(levels + 1):
        body = f'%r = "tf.Tanh"(%x) : ({TENSOR}) -> {TENSOR}\n'
        if level < levels:
            branches = f"then_branch = @f{level + 1}, else_branch = @never, is_stateless = false"
            body = "".join(
                f'{to} = "tf.If"(%p, %p, {x}) {{{branches}}} : ({types}) -> {TENSOR}\n'
                for x, to in (("%x", "%s"), ("%s", "%r"))
            )
        head = f"private @f{level}(%p: tensor<i1>, " if level else "@main("
        if not level:
            body = (
                '%p = "tf.Const"() {value = dense<true> : tensor<i1>} : () -> tensor<i1>\n' + body
            )
        text += f"func.func {head}%x: {TENSOR}) -> {TENSOR} {{\n{body}return %r : {TENSOR}\n}}\n"
    return text


def prune(count):
    """`count` / 10 clusters that share a chain of `count` functions."""
    cluster = (
        f'"tf_device.cluster"() ({{\n{call("%r", "f0", "%x", TENSOR)}'
        "tf_device.return\n}) : () -> ()\n"
    )
    text = f"func.func @main(%x: {TENSOR}) {{\n{cluster * (count // 10)}return\n}}\n"
    for i in range(count):
        text += f"func.func private @f{i}(%x: {TENSOR}) -> {TENSOR} {{\n"
        text += f'%y = "tf.Identity"(%x) : ({TENSOR}) -> {TENSOR}\n'
        text += call("%z", f"f{i + 1}", "%y", TENSOR) if i + 1 < count else ""
        text += f"return {'%z' if i + 1 < count else '%y'} : {TENSOR}\n}}\n"
    return text


def node_chain(count):
    """A text GraphDef in which each node needs the one after it."""
    dtype = "{ type: DT_FLOAT } }"
    nodes = "".join(
        f'node {{ name: "n{i}" op: "Neg" input: "n{i + 1}" attr {{ key: "T" value {dtype} }}\n'
        for i in range(count)
    )
    return (
        f'{nodes}node {{ name: "n{count}" op: "Placeholder" attr {{ key: "dtype" value {dtype} }}\n'
    )


if __name__ == "__main__":
    import sys

    print(globals()[sys.argv[1]](int(sys.argv[2])))
