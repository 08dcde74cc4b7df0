"""Plants one fault in each of many copies of the built-in patterns, and runs the check on them."""

import argparse
import json
import multiprocessing
import random
import re
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from tfx_patterns.check.rewrite import Rewriter
from tfx_patterns.check.verdict import Job, check
from tfx_patterns.formulas import formula
from tfx_patterns.plugin import build_plugin
from tfx_patterns.records import Dag, Name, Records, read_patterns
from tfx_patterns.toolchain import Toolchain

# Each op may become another of its group.
GROUPS = [
    ["AddV2", "Sub", "Mul", "Div"],
    ["Maximum", "Minimum"],
    ["Less", "Greater", "LessEqual", "GreaterEqual"],
    ["Sqrt", "Rsqrt", "Square", "Neg", "Exp"],
    ["Abs", "Sign"],
    [f"TensorScatter{kind}" for kind in ("Add", "Sub", "Min", "Max", "Update")],
]
# The two operands whose order matters.
ORDERED = dict.fromkeys(["Sub", "Div", "Pow", "Less", "Greater"], (0, 1)) | {"SelectV2": (1, 2)}


def faults(dag, records):
    """Each copy of `dag` with one operator, pair of operands or constant changed."""
    op = dag.operator.get("opName")
    for other in next((group for group in GROUPS if op in group), []):
        if other != op:
            yield "operator", replace(dag, operator=records.all[f"TF_{other}Op"])
    if op in ORDERED:
        first, second = ORDERED[op]
        arguments = list(dag.arguments)
        arguments[first], arguments[second] = arguments[second], arguments[first]
        # The second may use a name that the first defines.
        if not (
            isinstance(arguments[second], Dag) and any(d.name for d in arguments[second].walk())
        ):
            yield "operands", replace(dag, arguments=arguments)
    if dag.is_a("Scalar") or dag.is_a("Float"):
        old = dag.operator["shown"]
        new = str(int(old) + 1 if dag.is_a("Scalar") else float(old) * 1.01)
        before, _, after = dag.operator["expression"].partition("$_loc")
        after = re.sub(rf"(?<!\w){re.escape(old)}", new, after, count=1)
        expression = f"{before}$_loc{after}"
        yield (
            "constant",
            replace(dag, operator=dag.operator | {"expression": expression, "shown": new}),
        )
    for at, argument in enumerate(dag.arguments):
        for kind, changed in faults(argument, records) if isinstance(argument, Dag) else []:
            arguments = [*dag.arguments[:at], changed, *dag.arguments[at + 1 :]]
            yield kind, replace(dag, arguments=arguments)


def to_tablegen(term):
    if isinstance(term, Name):
        return f"${term.name}"
    record = term.operator
    operator = record["!name"]
    if "expression" in record:
        operator = f"NativeCodeCall<{json.dumps(record['expression'])}, {record['numReturns']}>"
    name = f":${term.name}" if term.name else ""
    return f"({operator}{name} {', '.join(map(to_tablegen, term.arguments))})"


def draw_mutants(patterns, records, count, rng):
    """As many of each kind of fault."""
    by_kind = {}
    for pattern in patterns:
        for at, step in enumerate(pattern.steps):
            for kind, changed in faults(step, records):
                steps = [*pattern.steps[:at], changed, *pattern.steps[at + 1 :]]
                by_kind.setdefault(kind, []).append((pattern, replace(pattern, steps=steps)))
    share = -(-count // len(by_kind))
    return [
        pair for pairs in by_kind.values() for pair in rng.sample(pairs, min(share, len(pairs)))
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    tools = Toolchain.in_source_tree()
    patterns = [p for p in read_patterns(tools.tablegen, tools.pattern_files()) if p.is_built_in]
    records = Records(tools.tablegen, patterns[0].file)
    pairs = draw_mutants(patterns, records, options.count, random.Random(options.seed))
    lines = [f'include "{file}"' for file in sorted({original.file for original, _ in pairs})]
    for number, (original, mutant) in enumerate(pairs):
        steps = ", ".join(map(to_tablegen, mutant.steps))
        name = original.name
        lines.append(
            f"def Mutant{number} : Pattern<{name}.sourcePattern, [{steps}], {name}.constraints>;"
        )

    with tempfile.TemporaryDirectory() as folder:
        source, plugin = Path(folder, "Mutants.td"), Path(folder, "mutants.so")
        source.write_text("\n".join(lines))
        build_plugin(tools, source, plugin, plugin.stem)
        jobs = [
            Job([replace(mutant, name=f"Mutant{n}", family=plugin.stem)], Rewriter(tools, [plugin]))
            for n, (_, mutant) in enumerate(pairs)
        ]
        survivors = 0
        with ProcessPoolExecutor(mp_context=multiprocessing.get_context("fork")) as pool:
            for (original, mutant), verdict in zip(pairs, pool.map(check, jobs), strict=True):
                changed = [line for line in formula(mutant) if line not in formula(original)]
                fate = "found" if verdict.differs else "SURVIVED"
                if verdict.differs and " is wrong." not in str(verdict):
                    fate = "found, as invalid IR,"
                print(f"{fate} {original.name}: {'; '.join(changed[:1])}", flush=True)
                survivors += not verdict.differs
    print(f"{survivors} of {len(pairs)} mutants survived")
    return 1 if survivors else 0


if __name__ == "__main__":
    sys.exit(main())
