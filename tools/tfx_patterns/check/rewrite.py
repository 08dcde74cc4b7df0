"""Runs the pass that decomposes or lowers on forms, and tells what it did with each."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from ..records import BackEnd, Pattern
from ..spelling import spell_conditions
from ..toolchain import CrashedToolError, Toolchain, ToolError
from .form import Form

PASS = "-tf-device-decompose-resource-ops"
# What an error about an op that stays may add to the reason.
NEXT_STEP = r"; [^;]* with --[\w-]+$"


@dataclass
class Trace:
    applied: str | None = None
    # For each pattern that was passed over, the number of the condition that failed.
    refusals: dict[str, int] = field(default_factory=dict)
    reason: str = ""
    is_valid: bool = True


@dataclass(frozen=True)
class Rewriter:
    toolchain: Toolchain
    plugins: list[Path]
    noun: ClassVar[str] = "decomposition"
    verb: ClassVar[str] = "decomposed"

    def opt(self, text: str, *flags: str) -> tuple[str, str]:
        plugins = [f"--load-pass-plugin={plugin}" for plugin in self.plugins]
        output, messages = self.toolchain.run("tfx-opt", text, *plugins, *flags)
        return output.decode(), messages

    def pass_with(self, patterns: list[Pattern], options: str = "") -> str:
        """The flag of the pass, with only these patterns, or else with its defaults."""
        names = ",".join(f"{{{pattern.family}/{pattern.name}}}" for pattern in patterns)
        return f"{PASS}={options} {f'only={names}' if names else ''}".strip()

    def show(self, form: Form, patterns: list[Pattern]) -> tuple[str, str]:
        """The form before and after the pass, with its operands' names."""
        text = form.to_mlir("example").replace(' loc("example")', "")
        printing = "-mlir-use-nameloc-as-prefix", "-no-implicit-module"
        before, after = (self.opt(text, *printing, *f)[0] for f in ([], [self.pass_with(patterns)]))
        return before.strip(), after.strip()

    def find_invalid(self, functions: dict[int, str]) -> set[int]:
        """Like TensorFlow's, our verifier rejects some forms that a kernel takes."""
        try:
            self.opt("// -----\n".join(functions.values()), "-split-input-file")
        except ToolError as error:
            return {int(number) for number in re.findall(r'loc\("form_(\d+)"\)', str(error))}
        return set()

    def find_failed_conditions(self, forms: list[Form], pattern: Pattern) -> set[int]:
        """Tries the pattern alone, so that no other hides it. Some of the forms may be invalid."""
        text = "// -----\n".join(form.to_mlir("form") for form in forms)
        try:
            _, messages = self.opt(
                text, "-split-input-file", self.pass_with([pattern], "explain=true")
            )
        except ToolError as error:
            messages = str(error)
        spellings = spell_conditions(pattern)
        texts = set(re.findall(r"passed over \w+ at (.*)", messages))
        return {number for text in texts if (number := read_refusal(text, spellings)[0])}

    def blame_crash(self, functions: list[str], flag: str) -> CrashedToolError:
        """Halves the functions until one is left that crashes the pass."""
        while len(functions) > 1:
            first, rest = functions[: len(functions) // 2], functions[len(functions) // 2 :]
            functions = rest
            try:
                self.opt("".join(first), flag)
            except ToolError as error:
                functions = first if isinstance(error, CrashedToolError) else rest
        return CrashedToolError(re.sub(r' loc\("\w+"\)', "", functions[0]))

    def rewrite(self, forms: list[Form], patterns: list[Pattern]) -> tuple[str, list[Trace]]:
        """The module, in which form N is the function `form_N`."""
        functions = {at: form.to_mlir(f"form_{at}") for at, form in enumerate(forms)}
        traces = [Trace() for _ in forms]
        flag = self.pass_with(patterns, "trace=true explain=true")
        try:
            module, messages = self.opt("".join(functions.values()), flag)
        except CrashedToolError:
            raise self.blame_crash(list(functions.values()), flag) from None
        except ToolError:
            for number in self.find_invalid(functions):
                traces[number].is_valid = False
                del functions[number]
            module, messages = self.opt("".join(functions.values()), flag)

        read_traces(messages, traces, patterns)
        return module, traces


def read_refusal(text: str, spellings: list[str]) -> tuple[int, str]:
    """The number of the condition that `text` names, or 0 if it is none of these; and why."""
    for number, spelling in enumerate(spellings, 1):
        if text == spelling or text.startswith(f"{spelling}: "):
            return number, text.removeprefix(spelling).removeprefix(": ")
    return 0, text.partition("): ")[2]


def read_traces(messages: str, traces: list[Trace], patterns: list[Pattern]) -> None:
    spellings = {pattern.name: spell_conditions(pattern) for pattern in patterns}
    # The messages about the ops that a pattern makes come later, and are passed over.
    for number, text in re.findall(r'loc\("form_(\d+)"\): (.*)', messages):
        trace = traces[int(number)]
        if found := re.match(r"applied (\w+)", text):
            trace.applied = trace.applied or found[1]
        elif found := re.match(r"passed over (\w+) at (.*)", text):
            condition, reason = read_refusal(found[2], spellings.get(found[1], []))
            if condition:
                trace.refusals.setdefault(found[1], condition)
            trace.reason = trace.reason or reason
        elif found := re.match(r"'\S+' is not decomposed: (.*)", text):
            trace.reason = found[1]


@dataclass(frozen=True)
class Lowerer(Rewriter):
    """A form that is not lowered fails the pass, so each is a module of its own."""

    back_end: BackEnd
    noun: ClassVar[str] = "lowering"
    verb: ClassVar[str] = "lowered"

    def pass_with(self, patterns: list[Pattern], options: str = "") -> str:
        """The ops that a lowering makes need the others, unless only its conditions matter."""
        names = ",".join(f"{{{pattern.family}/{pattern.name}}}" for pattern in patterns)
        only = f" only={names}" if options == "explain=true" else ""
        if own_pass := self.back_end.own_pass:
            return f"{own_pass}={options}{only}".removesuffix("=")
        # The back end's plugin may have the same patterns, or others for the op.
        choice = f"name={self.back_end.name} prefer={{{patterns[0].family}}}"
        return f"-tfx-lower-to-back-end={choice} {options}{only}".strip()

    def rewrite(self, forms: list[Form], patterns: list[Pattern]) -> tuple[str, list[Trace]]:
        functions = [form.to_mlir(f"form_{at}") for at, form in enumerate(forms)]
        flag = self.pass_with(patterns, "trace=true explain=true")
        try:
            output, messages = self.opt("// -----\n".join(functions), "-split-input-file", flag)
        except CrashedToolError:
            raise self.blame_crash(functions, flag) from None
        except ToolError as error:
            output, messages = error.output.decode(), str(error)
        traces = [Trace() for _ in forms]
        read_traces(messages, traces, patterns)
        for number, text in re.findall(r'error: loc\("form_(\d+)"\): (.*)', messages):
            if not text.startswith("'tf."):
                raise ToolError(f"error: {text}\n{functions[int(number)]}")
            traces[int(number)].is_valid = False
        for number, text in re.findall(r'"form_(\d+)"\): \S+ stays, since (.*)', messages):
            traces[int(number)].reason = re.sub(NEXT_STEP, "", text)
        for number, trace in enumerate(traces):
            if trace.applied and f"@form_{number}(" not in output:
                trace.applied = None
        # Each module has its own aliases, and so they are written out.
        bodies = re.findall(r"(?ms)^  func\.func .*?^  \}$", output)
        return "\n".join(["module {", *bodies, "}"]), traces

    def opt(self, text: str, *flags: str) -> tuple[str, str]:
        return super().opt(text, *flags, "-mlir-print-local-scope")
