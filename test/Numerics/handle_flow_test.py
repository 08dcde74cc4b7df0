# REQUIRES: tensorflow
# RUN: %python %s
"""Random programs that pass handles around give the same results after each pipeline."""

import itertools
import random
import sys

import tfx

HANDLE = "tensor<!tf_type.resource<tensor<i64>>>"
NUMBER = "tensor<i64>"
# Each function takes and returns a checksum and two handles.
TRIPLE = f"{NUMBER}, {HANDLE}, {HANDLE}"
TENSORS = 4


class Program:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.serial = itertools.count()
        self.functions = []
        # Some programs pick a handle at run time, which freezing may refuse.
        self.picks_handles = seed % 5 == 0
        self.writes_anywhere = seed % 2 == 1

    def name(self, prefix="%v"):
        return f"{prefix}{next(self.serial)}"

    def op(self, lines, name, operands, kinds, results, rest=""):
        values = [self.name() for _ in results]
        assigned = f"{', '.join(values)} = " if values else ""
        call = f'"{name}"({", ".join(operands)}) {rest} : ({kinds}) -> ({", ".join(results)})'
        lines.append(assigned + call)
        return values

    def constant(self, lines, value):
        return self.op(
            lines, "tf.Const", [], "", [NUMBER], f"{{value = dense<{value}> : {NUMBER}}}"
        )[0]

    def binary(self, lines, name, lhs, rhs, result=NUMBER):
        return self.op(lines, name, [lhs, rhs], f"{NUMBER}, {NUMBER}", [result])[0]

    def block(self, total, handles, depth, terminator, swaps):
        """Lines that end by passing on the checksum and the first two handles."""
        lines, pool = [], list(handles)
        for _ in range(self.rng.randint(1, 4)):
            total = self.statement(lines, total, pool, depth)
        passed = handles[1::-1] if swaps else handles[:2]
        self.op(lines, terminator, [total, *passed], TRIPLE, [])
        return "\n".join(lines)

    def function(self, depth, swaps):
        """A new function, or an old one, which then gets a second binding."""
        old = [name for name, s, d, _ in self.functions if s == swaps and d <= depth]
        if old and self.rng.random() < 0.5:
            return self.rng.choice(old)
        body, name = self.block("%x", ["%a", "%b"], depth, "func.return", swaps), self.name("@f")
        header = f"func.func private {name}(%x: {NUMBER}, %a: {HANDLE}, %b: {HANDLE}) -> ({TRIPLE})"
        self.functions.append((name, swaps, depth, f"{header} {{\n{body}\n}}"))
        return name

    def condition(self, lines, total):
        if self.rng.random() < 0.25:
            total = self.constant(lines, self.rng.randint(0, 1))
        odd = self.binary(lines, "tf.FloorMod", total, self.constant(lines, 2))
        return self.binary(lines, "tf.Less", odd, self.constant(lines, 1), "tensor<i1>")

    def statement(self, lines, total, pool, depth):
        rng = self.rng
        simple = ["read", "read", "copy", "island", "weight"] + ["write"] * self.writes_anywhere
        nested = ["call", "call", "if", "case", "if_region", "while", "while_region", "cluster"]
        kind = rng.choice(simple + (nested if depth else []))
        pair = [rng.choice(pool), rng.choice(pool)]
        swaps = rng.random() < 0.5
        other = rng.random() < 0.5 if self.picks_handles else swaps
        triple = TRIPLE.split(", ")

        if kind == "read":
            value = self.op(lines, "tf.ReadVariableOp", pair[:1], HANDLE, [NUMBER])[0]
            scaled = self.binary(lines, "tf.Mul", total, self.constant(lines, 31))
            total = self.binary(lines, "tf.AddV2", scaled, value)
            return self.binary(lines, "tf.FloorMod", total, self.constant(lines, 1000003))
        if kind == "weight":
            table = "tensor<9xi64>"
            content = f"{{value = dense<{[*range(8), rng.randint(8, 9)][::-1]}> : {table}}}"
            weight = self.op(lines, "tf.Const", [], "", [table], content)[0]
            index = self.binary(lines, "tf.FloorMod", total, self.constant(lines, 9))
            value = self.op(lines, "tf.Gather", [weight, index], f"{table}, {NUMBER}", [NUMBER])[0]
            return self.binary(lines, "tf.AddV2", total, value)
        if kind == "write":
            operands = [pair[0], rng.choice([total, self.constant(lines, 1)])]
            self.op(lines, "tf.AssignAddVariableOp", operands, f"{HANDLE}, {NUMBER}", [])
            return total
        if kind == "copy":
            bare = "tensor<*x!tf_type.resource>"
            hidden = self.op(lines, "tf.Cast", pair[:1], HANDLE, [bare])
            pool += self.op(
                lines, "tf.IdentityN", [pair[1], *hidden], f"{HANDLE}, {bare}", [HANDLE] * 2
            )
            return total
        if kind == "island":
            inner = self.block(total, pair, depth and depth - 1, "tf_executor.yield", swaps)
            values, control = [self.name() for _ in triple], self.name()
            body = (
                f"({{ {', '.join(values)}, {control} = tf_executor.island {{\n{inner}\n}}\n"
                f"tf_executor.fetch {', '.join(values)}, {control}"
                f" : {TRIPLE}, !tf_executor.control }})"
            )
            results = self.op(lines, "tf_executor.graph", [], "", triple, body)
        elif kind == "cluster":
            body = f"({{ {self.block(total, pair, depth - 1, 'tf_device.return', swaps)} }})"
            results = self.op(lines, "tf_device.cluster", [], "", triple, body)
        elif kind == "call":
            name, key = rng.choice(
                [
                    ("func.call", "callee"),
                    ("tf.StatefulPartitionedCall", "f"),
                    ("tf.LegacyCall", "f"),
                ]
            )
            callee = f"{{{key} = {self.function(depth - 1, swaps)}}}"
            results = self.op(lines, name, [total, *pair], TRIPLE, triple, callee)
        elif kind in ("if", "case"):
            first, second = self.function(depth - 1, swaps), self.function(depth - 1, other)
            choice, choice_type = self.condition(lines, total), "tensor<i1>"
            branches = f"then_branch = {first}, else_branch = {second}"
            if kind == "case":
                choice_type, branches = "tensor<i32>", f"branches = [{first}, {second}]"
                choice = self.op(lines, "tf.Cast", [choice], "tensor<i1>", [choice_type])[0]
            rest = f"{{{branches}, is_stateless = false}}"
            results = self.op(
                lines,
                f"tf.{kind.title()}",
                [choice, total, *pair],
                f"{choice_type}, {TRIPLE}",
                triple,
                rest,
            )
        elif kind == "if_region":
            blocks = [self.block(total, pair, depth - 1, "tf.Yield", s) for s in (swaps, other)]
            rest = f"({{ {blocks[0]} }}, {{ {blocks[1]} }}) {{is_stateless = false}}"
            results = self.op(
                lines, "tf.IfRegion", [self.condition(lines, total)], "tensor<i1>", triple, rest
            )
        else:
            results = self.loop(
                lines, total, pair, depth, swaps and self.picks_handles, kind == "while"
            )
        pool += results[1:]
        return results[0] if rng.random() < 0.8 else total

    def loop(self, lines, total, pair, depth, swaps, is_functional):
        count, *carried = (self.name() for _ in range(4))
        kinds = f"{NUMBER}, {TRIPLE}"
        header = ", ".join(
            f"{v}: {t}" for v, t in zip([count, *carried], kinds.split(", "), strict=True)
        )
        end = "func.return" if is_functional else "tf.Yield"
        cond, body = [], []
        more = self.binary(cond, "tf.Less", count, self.constant(cond, 2), "tensor<i1>")
        self.op(cond, end, [more], "tensor<i1>", [])
        callee = f"{{f = {self.function(depth - 1, swaps)}}}"
        stepped = self.op(
            body, "tf.StatefulPartitionedCall", carried, TRIPLE, TRIPLE.split(", "), callee
        )
        self.op(
            body,
            end,
            [self.binary(body, "tf.AddV2", count, self.constant(body, 1)), *stepped],
            kinds,
            [],
        )
        cond, body = "\n".join(cond), "\n".join(body)
        rest = f"({{ ^c({header}): {cond} }}, {{ ^b({header}): {body} }}) {{is_stateless = false}}"
        if is_functional:
            names = self.name("@cond"), self.name("@body")
            for name, result, text in zip(names, ("tensor<i1>", kinds), (cond, body), strict=True):
                self.functions.append(
                    (
                        name,
                        None,
                        0,
                        f"func.func private {name}({header}) -> ({result}) {{\n{text}\n}}",
                    )
                )
            rest = f"{{cond = {names[0]}, body = {names[1]}, is_stateless = false}}"
        name = "tf.While" if is_functional else "tf.WhileRegion"
        return self.op(
            lines, name, [self.constant(lines, 0), total, *pair], kinds, kinds.split(", "), rest
        )[1:]

    def module(self):
        lines, pool, total = [], [f"%w{i}" for i in range(TENSORS)], "%x"
        for _ in range(5):
            total = self.statement(lines, total, pool, 2)
            if self.rng.random() < 0.15:
                self.op(
                    lines,
                    "tf.AssignVariableOp",
                    [self.rng.choice(pool), total],
                    f"{HANDLE}, {NUMBER}",
                    [],
                )
        tensors = "\n".join(
            f'"tf_saved_model.global_tensor"() {{is_mutable, sym_name = "w{i}", type = {NUMBER}, '
            f"value = dense<{7 * i + 3}> : {NUMBER}}} : () -> ()"
            for i in range(TENSORS)
        )
        bound = ", ".join(
            f"%w{i}: {HANDLE} {{tf_saved_model.bound_input = @w{i}}}" for i in range(TENSORS)
        )
        serve = (
            f'func.func @serve(%x: {NUMBER} {{tf_saved_model.index_path = ["x"]}}, {bound}) -> '
            f'({NUMBER} {{tf_saved_model.index_path = ["y"]}}) '
            'attributes {tf_saved_model.exported_names = ["serve"]} {'
        )
        parts = [
            tensors,
            serve,
            *lines,
            f"return {total} : {NUMBER} }}",
            *(f[3] for f in self.functions),
        ]
        return "module attributes {tf_saved_model.semantics} {\n" + "\n".join(parts) + "\n}"


def results(text):
    with tfx.session(tfx.to_graph(text)) as session:
        return [session.run("y:0", {"x:0": x}) for x in (1, 2, 6)]


STOCK_PASSES = ["-sccp", "-inline", "-canonicalize", "-cse", "-remove-dead-values", "-symbol-dce"]
INFERENCE = "-tfx-inference-pipeline=allow-mutable-tensors=true"

compared = specialised = 0
seeds = range(int(sys.argv[1]) if len(sys.argv) > 1 else 30)
for seed in seeds:
    print("seed", seed)
    program = Program(seed)
    text = program.module()
    expected = results(text)
    assert results(tfx.opt(text, *random.Random(seed).sample(STOCK_PASSES, 4))) == expected
    try:
        frozen = tfx.opt(text, "-tfx-freeze-pipeline=allow-mutable-tensors=true")
        simplified = tfx.opt(text, INFERENCE)
    except tfx.ToolError as error:
        assert program.picks_handles and "chosen at run time" in str(error), error
        continue
    if not program.picks_handles and not program.writes_anywhere:
        assert frozen.count("global_tensor") <= text.count("tf.AssignVariableOp")
    assert results(frozen) == results(simplified) == expected
    assert tfx.opt(simplified, INFERENCE) == simplified
    compared += 1
    specialised += "_frozen_" in frozen
assert compared >= 0.8 * len(seeds) and specialised >= 0.1 * len(seeds), (compared, specialised)
