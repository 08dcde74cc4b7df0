"""Writes td/Targets/Probed: the ops that a consumer has, and the types, ranks and computed operands
that it does not take. It varies one of those at a time in graphs of one op that the consumer takes.
"""

import argparse
import tempfile
import textwrap
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from tfx_compare.programs import find_program
from tfx_patterns.check.form import Form
from tfx_patterns.check.forms import Search
from tfx_patterns.check.isolation import CrashError, Guard
from tfx_patterns.check.runner import Runner
from tfx_patterns.consumers.drawing import RANKS, drawable_ops, find_form, first_input, with_sources
from tfx_patterns.consumers.trial import Finding, Trial
from tfx_patterns.consumers.workers import run_each
from tfx_patterns.toolchain import Toolchain

FILES = {"onnx": "ONNX.td", "lite": "Lite.td"}
FOLDER = Path(__file__).resolve().parents[2] / "td/Targets/Probed"
# Forms to try before a rank or an op counts as refused, and an op that the consumer had before.
ATTEMPTS, ATTEMPTS_IF_KNOWN = 2, 7
RARE_RANKS = (0, 5, 6)
USUAL_TYPES = ("float32", "int32", "int64", "bool", "complex64")


class Probe:
    def __init__(self, consumer: str, op: str, folder: Path, guard: Guard) -> None:
        runner = Runner(Toolchain.in_source_tree(), guard)
        self.search, self.trial = Search(runner, op), Trial(runner, consumer, folder, seed=0)
        self.signature = signature = self.search.signature
        self.types = dict(signature.types)
        # Until they are varied, the types of indices and results are the usual ones.
        for name, dtypes in self.types.items():
            if name != signature.main_type:
                usual = [one for word in USUAL_TYPES for one in dtypes if one.name == word]
                signature.types[name] = (usual or dtypes)[:1]

    def try_form(self, form: Form | None) -> Finding | None:
        calls = self.trial.draw_calls(form) if form else []
        frozen = self.trial.freeze(form) if form and calls else None
        if not (form and frozen and frozen.description):
            return None
        return self.trial.run(form, frozen, calls)[0]

    def draw(self, dtype: object, rank: int) -> Form | None:
        form = find_form(self.search, dtype, rank)
        return form and with_sources(self.search, form, {first_input(form)})

    def find_base(self, is_known: bool) -> Form | None:
        """A form that the consumer takes; if possible, one that does more than to copy."""
        dtypes = [t for word in USUAL_TYPES for t in self.signature.main_dtypes if t.name == word]
        for dtype in dtypes[: 3 if is_known else 1] or self.signature.main_dtypes[:1]:
            copying = None
            for rank in RANKS[: ATTEMPTS_IF_KNOWN if is_known else ATTEMPTS]:
                if not (form := self.draw(dtype, rank)):
                    break
                if self.try_form(form) in (Finding.RIGHT, Finding.WRONG):
                    if not self.only_copies(form):
                        return form
                    copying = copying or form
            if copying:
                return copying
        return None

    def only_copies(self, form: Form) -> bool:
        call = self.trial.draw_calls(form)[0]
        return any(np.array_equal(one.ravel(), call.outputs[0].ravel()) for one in call.inputs)

    def retype(self, form: Form, name: str, dtype: object) -> Form | None:
        typed = {arg.name for arg in form.op.input_arg if arg.type_attr == name}
        operands = [
            replace(one, dtype=dtype, fixed=None if one.is_data else one.fixed)
            if one.argument in typed
            else one
            for one in form.operands
        ]
        operands = [
            replace(one, fixed=np.asarray(one.fixed).astype(one.dtype.as_numpy_dtype))
            if one.fixed is not None
            else one
            for one in operands
        ]
        found = self.search.complete(
            replace(form, operands=operands, derived=form.derived | {name: dtype})
        )
        return found and with_sources(self.search, found, {first_input(found)})

    def refuses(self, form: Form | None) -> bool:
        return self.try_form(form) is Finding.REFUSED

    def always_refuses(self, form: Form) -> bool:
        """A flag may have the consumer ignore an operand."""
        flags = [attr.name for attr in form.op.attr if attr.type == "bool"]
        now = self.signature.defaults | form.attributes
        flipped = (
            replace(form, attributes=form.attributes | {name: not now.get(name)}) for name in flags
        )
        return self.refuses(form) and all(
            self.try_form(self.search.complete(one)) in (None, Finding.REFUSED) for one in flipped
        )

    def make_alike(self, form: Form, base: Form) -> Form:
        """With as much of the attributes and constants of `base` as the kernel takes."""
        pairs = zip(form.operands, base.operands, strict=False)
        operands = [ours if ours.is_data else theirs for ours, theirs in pairs]
        scalars = {name: v for name, v in base.attributes.items() if not isinstance(v, list)}
        changed = replace(form, attributes=form.attributes | scalars)
        tries = [replace(changed, operands=operands)] * (len(form.operands) == len(base.operands))
        return next(filter(None, map(self.search.complete, [*tries, changed])), form)

    def refuses_rank(self, base: Form, rank: int) -> bool:
        for _ in range(ATTEMPTS):
            form = self.draw(base.derived.get(self.signature.main_type, base.dtype), rank)
            if not form or len(form.operands[0].shape) != rank:
                return False
            if not self.refuses(self.make_alike(form, base)):
                return False
        return True

    def run(self, is_known: bool) -> list[str] | None:
        """The limits as TableGen, with `%` for the ops. None if the consumer lacks the op."""
        if self.search.find_obstacle() or not (base := self.find_base(is_known)):
            return None
        limits = []
        for name, dtypes in self.types.items():
            others = (dtype for dtype in dtypes if dtype != base.derived[name])
            if refused := [one for one in others if self.refuses(self.retype(base, name, one))]:
                words = ", ".join(f"DT_{dtype.name.upper()}" for dtype in refused)
                limits.append(f'RefusesTypes<%, "{name}", [{words}]>')
        for operand in base.operands:
            is_single = operand.source == "constant" and operand.name == operand.argument
            computed = {first_input(base), operand.name}
            if is_single and self.always_refuses(with_sources(self.search, base, computed)):
                limits.append(f'NeedsConstant<%, "{operand.name}">')
        ranks = (rank for rank in RARE_RANKS if self.refuses_rank(base, rank))
        return limits + [f"RefusesRank<%, {rank}>" for rank in ranks]


def probe(consumer: str, op: str, is_known: bool, guard: Guard) -> list[str] | None:
    with tempfile.TemporaryDirectory() as folder, np.errstate(all="ignore"):
        return Probe(consumer, op, Path(folder), guard).run(is_known)


def to_tablegen(consumer: str, found: dict[str, list[str]]) -> str:
    def listed(ops: list[str]) -> str:
        return "[" + ", ".join(f'"{op}"' for op in ops) + "]"

    groups = defaultdict(list)
    for op, limits in found.items():
        for limit in limits:
            groups[limit].append(op)
    records = [f"defvar ProbedOps = {listed(list(found))};"]
    records += [
        f"def : {limit.replace('%', listed(ops))};" for limit, ops in sorted(groups.items())
    ]
    lines = [textwrap.fill(record, 100, subsequent_indent="    ") for record in records]
    header = f"// Generated by `tools/dev probe {consumer}`, which runs the consumer. Do not edit."
    return "\n".join([header, "", lines[0], "", *lines[1:], ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("consumer", choices=FILES)
    consumer = parser.parse_args().consumer
    find_program(consumer)
    found, ops = {}, drawable_ops()
    before = (FOLDER / FILES[consumer]).read_text()
    jobs = [partial(probe, consumer, op, f'"{op}"' in before) for op in ops]
    for op, limits in zip(ops, run_each(jobs), strict=True):
        if isinstance(limits, CrashError):
            print(f"{op} is left out: {limits}")
        elif limits is not None:
            found[op] = limits
    (FOLDER / FILES[consumer]).write_text(to_tablegen(consumer, found))


if __name__ == "__main__":
    main()
