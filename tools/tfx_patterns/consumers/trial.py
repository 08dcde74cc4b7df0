"""Runs a frozen form in a consumer, and compares it with the kernel."""

import enum
import random
import signal
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tfx_compare.programs import open_program
from tfx_compare.programs.program import RefusedError, blame

from ..check.compare import is_exact, limits, nudged, widen
from ..check.form import Array, Form
from ..check.runner import Runner
from ..check.values import Drawer
from ..records import Pattern
from .drawing import ARE_POSITIVE
from .graphs import Frozen, count_outputs, freeze

# No NaN, infinity or extreme number: each consumer passes those on in its own way.
STYLES = ("signed", "ties", "wide", "positive")
# But these are there to find or to drop such values.
TESTS_OF_SPECIALS = {"IsFinite", "IsInf", "IsNan", "Select", "SelectV2"}
# These exist for the digits of small results, so only a relative error is allowed.
HAVE_TAILS = {"Erfc", "Expm1", "Log1p", "Softplus"}
# In epsilons of f32, or of a narrower type: of the element, and of the largest element or 1.
RELATIVE, ABSOLUTE = 256, 16
HALF_EPSILONS = 8
# Near the end of the range, a step on the way may overflow.
LARGEST = 1e37
MOST_SECONDS = 30


class Finding(enum.Enum):
    RIGHT = enum.auto()
    WRONG = enum.auto()
    REFUSED = enum.auto()


@dataclass(frozen=True)
class Call:
    inputs: list[Array]
    outputs: list[Array]


class Trial:
    def __init__(self, runner: Runner, consumer: str, folder: Path, seed: int) -> None:
        self.runner, self.consumer, self.folder = runner, consumer, folder
        self.rng = random.Random(seed)

    def freeze(self, form: Form, *flags: str) -> Frozen:
        return freeze(self.runner.toolchain, form, self.folder, list(flags))

    def draw_calls(self, form: Form, pattern: Pattern | None = None) -> list[Call]:
        """Those that the kernel takes, and whose results have elements."""
        drawer, name = Drawer(form, pattern, self.rng), form.op.name
        # A quantizer may round a tie either way.
        styles = [style for style in STYLES if style != "ties" or "Quant" not in name]
        styles += ["special"] * (name in TESTS_OF_SPECIALS)

        def draw(position: int, style: str) -> Array:
            operand = form.operands[position]
            if ARE_POSITIVE.fullmatch(f"{name}.{operand.argument}"):
                style = "positive"
            elif style == "wide" and (operand.dtype.is_integer or operand.dtype.size < 4):
                style = "signed"
            values = drawer.draw_operand(position, style)
            if name == "FloorDiv" and operand.argument == "y" and operand.fixed is None:
                values = np.asarray(values + (values == 0), values.dtype)
            # This takes the sign from a zero.
            return np.asarray(values + 0, values.dtype) if operand.dtype.is_floating else values

        drawn = [[draw(at, style) for at in range(len(form.operands))] for style in styles]
        if name in HAVE_TAILS and len(form.operands) == 1:
            drawn += [[np.asarray(drawn[0][0] * by, drawn[0][0].dtype)] for by in (1e-6, 3, 40)]
        if name == "Cast" and form.dtype.is_floating and form.results[0].dtype.is_integer:
            # Out of the range of the result, the kernel's value is the compiler's choice.
            drawn = [[np.asarray(abs(values[0]) % 100, values[0].dtype)] for values in drawn]
        outcomes = [(inputs, self.runner.kernel(form, inputs)) for inputs in drawn]
        return [
            Call(i, o.values[: count_outputs(form)])
            for i, o in outcomes
            if not o.error and all(value.size for value in o.values[: count_outputs(form)])
        ]

    def find_slack(self, form: Form, call: Call, position: int) -> Array:
        """How far the kernel moves on both sides when the operands move by rounding."""
        expected, slack = call.outputs[position], np.zeros(call.outputs[position].shape)
        for attempt in range(8):
            sides = [[nudged(v, attempt, side) for v in call.inputs] for side in (1, -1)]
            outcomes = [self.runner.kernel(form, values) for values in sides]
            if all(not o.error and o.values[position].shape == expected.shape for o in outcomes):
                moves = (np.abs(widen(o.values[position]) - widen(expected)) for o in outcomes)
                slack = np.fmax(slack, 4 * np.fmin(*moves))
        return slack

    def find_wrong(self, form: Form, call: Call, position: int, actual: Array) -> Array:
        expected = call.outputs[position]
        if is_exact(expected):
            return np.asarray(expected != actual)
        epsilon, floor, _ = limits(expected.dtype)
        single, _, _ = limits(np.dtype(np.float32))
        relative = max(RELATIVE * single, HALF_EPSILONS * epsilon)
        sizes = np.abs(widen(expected))
        is_elementwise = len(form.operands) == 1 and form.operands[0].shape == expected.shape
        counts = sizes < (LARGEST if is_elementwise else np.inf)
        scale = 1 if is_elementwise else sizes[sizes < LARGEST].max(initial=1)
        allowed = relative * (sizes + max(floor, 1e-30))
        if form.op.name not in HAVE_TAILS:
            allowed += ABSOLUTE * max(single, epsilon / 4) * scale
        gaps = np.abs(widen(expected) - widen(actual))
        if (counts & ~(gaps <= allowed)).any():
            allowed += self.find_slack(form, call, position)
        return np.asarray(counts & ~(gaps <= allowed))

    def find_mismatch(self, form: Form, call: Call, outputs: list[Array]) -> str:
        for position, (expected, actual) in enumerate(zip(call.outputs, outputs, strict=True)):
            if actual.shape != expected.shape:
                return f"y{position} has the shape {list(actual.shape)}"
            if actual.dtype != expected.dtype and expected.dtype != object:
                return f"y{position} is {actual.dtype}"
            if (wrong := self.find_wrong(form, call, position, actual)).any():
                at = tuple(map(int, np.argwhere(wrong)[0]))
                given = [str(value[at]) for value in call.inputs if value.shape == wrong.shape]
                text = f"y{position}{list(at)} is {actual[at]!s}, not {expected[at]!s}"
                return f"{text} (from {', '.join(given)})" if given else text
        return ""

    def call_consumer(self, form: Form, frozen: Frozen, calls: list[Call]) -> list[list[Array]]:
        program = open_program({**frozen.description, "kind": self.consumer}, "")
        found = []
        for call in calls:
            pairs = zip(form.operands, call.inputs, strict=True)
            feed = {one.name: value for one, value in pairs if one.name in program.inputs}
            with blame(program.title):
                outputs = program.call(feed)
            found.append([np.asarray(outputs[f"y{at}"]) for at in range(len(call.outputs))])
        return found

    def run(self, form: Form, frozen: Frozen, calls: list[Call]) -> tuple[Finding, str]:
        """A consumer that crashes or hangs ends this process, and the next run knows of it."""
        guard = self.runner.guard
        try:
            if not guard.may_run():
                return Finding.REFUSED, "it crashes"
            signal.alarm(MOST_SECONDS)
            found = self.call_consumer(form, frozen, calls)
        except RefusedError as error:
            return Finding.REFUSED, " ".join(str(error).split())[:400]
        finally:
            signal.alarm(0)
            guard.survived()
        pairs = zip(calls, found, strict=True)
        mismatch = next(filter(None, (self.find_mismatch(form, *pair) for pair in pairs)), "")
        return Finding.WRONG if mismatch else Finding.RIGHT, mismatch
