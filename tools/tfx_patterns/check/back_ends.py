"""Runs lowered functions in the way that the record of their back end names."""

import importlib
import re
from collections.abc import Callable
from typing import Any

from ..records import Pattern
from ..toolchain import ToolError
from .form import Form
from .isolation import Guard
from .rewrite import PASS, Lowerer, Rewriter
from .runner import Runner
from .shrink import Failure


class BackEndRunner(Runner):
    """A subclass has its own `load` for a lowered module, and `function` to call what that gave."""

    def __init__(self, lowerer: Lowerer, guard: Guard) -> None:
        super().__init__(lowerer.toolchain, guard)
        self.lowerer = lowerer

    def check_further(
        self,
        forms: list[tuple[Pattern, list[Form]]],
        try_function: Callable[[Pattern, Form, Any], Failure | None],
        effort: float,
        seed: int,
    ) -> tuple[list[str], list[str]]:
        """Once all forms have passed: the lines that say what else was run, and the problems."""
        return [], []


class MeaningsRunner(BackEndRunner):
    """`InTensorFlow`."""

    def load(self, module: str) -> dict[str, Any]:
        back_end = self.lowerer.back_end
        family = back_end.runner["meanings"]
        module, _ = self.lowerer.opt(module, f"{PASS}=only={{{family}}}")
        if op := re.search(rf"\b({'|'.join(back_end.dialects)})\.\w+", module):
            raise ToolError(f"error: no pattern of the family {family} says what {op[0]} means")
        return super().load(module)


def runner_for(rewriter: Rewriter, guard: Guard) -> Runner:
    if not isinstance(rewriter, Lowerer):
        return Runner(rewriter.toolchain, guard)
    path = rewriter.back_end.runner["pythonClass"]
    module, _, name = path.rpartition(".")
    try:
        runner: type[BackEndRunner] = getattr(importlib.import_module(module), name)
    except (ImportError, AttributeError, ValueError) as error:
        raise ToolError(
            f"error: cannot load {path}, the runner of {rewriter.back_end.name}: {error}"
        ) from None
    return runner(rewriter, guard)
