"""The patterns of td/Decompositions, as TableGen sees them, and their formulas."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
LLVM = Path(os.environ.get("TFX_LLVM_ROOT", "/usr/lib/llvm-22"))

INFIX = {
    "Less": ("<", 0),
    "Greater": (">", 0),
    "AddV2": ("+", 1),
    "Sub": ("-", 1),
    "Mul": ("*", 2),
    "Div": ("/", 2),
}
ATOM = 3


@dataclass(frozen=True)
class Pattern:
    name: str
    file: str
    op: str
    formula: list[str]
    variant: list[str]
    reasons_to_leave: list[str]


def tablegen(tool: str, source: Path, *flags: str) -> str:
    includes = [f"-I{ROOT / 'td'}", f"-I{LLVM / 'include'}"]
    command = [str(LLVM / "bin" / tool), *flags, *includes, str(source)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


class FormulaWriter:
    """Writes the steps of one pattern as lines of arithmetic."""

    def __init__(self, records: dict[str, Any]) -> None:
        self.records = records
        self.lines: list[str] = []

    def step(self, dag: dict[str, Any]) -> None:
        text, _ = self.term(dag, None)
        if text and not dag.get("name"):
            is_call = text.startswith("Assert(")
            self.lines.append(text if is_call else f"result = {text}")

    def term(self, value: Any, name: str | None) -> tuple[str, int]:
        """The text and its precedence. A value with a name gets a line of its own."""
        if value is None or value["kind"] != "dag":
            return name or value["printable"], ATOM
        text, precedence = self.expression(value)
        if not value.get("name"):
            return text, precedence
        self.lines.append(f"{value['name']} = {text}")
        return value["name"], ATOM

    def expression(self, dag: dict[str, Any]) -> tuple[str, int]:
        record = self.records[dag["operator"]["def"]]
        word = record.get("opName", record["!name"])
        terms = [self.term(*argument) for argument in dag["args"]]
        texts = [text for text, _ in terms if text]
        if "shown" in record:
            return record["shown"].format(*texts), ATOM
        if word in INFIX:
            sign, precedence = INFIX[word]
            (left, left_binds), (right, right_binds) = terms
            left = left if left_binds >= precedence else f"({left})"
            right = right if right_binds > precedence else f"({right})"
            return f"{left} {sign} {right}", precedence
        if word in ("Just", "Result", "Constant"):
            return terms[0]
        if word in ("AllRows", "NoPolicy"):
            return "", ATOM
        if word == "Read":
            return texts[0] + "".join(f"[{rows}]" for rows in texts[1:]), ATOM
        if word == "Store":
            rows = "".join(f"[{rows}]" for rows in texts[1:-1])
            self.lines.append(f"{texts[0]}{rows} <- {texts[-1]}")
            return "", ATOM
        return f"{word}({', '.join(texts)})", ATOM


def read_patterns(source: Path) -> list[Pattern]:
    records = json.loads(tablegen("llvm-tblgen", source, "--dump-json"))
    patterns = []
    for name in records["!instanceof"].get("Pattern", []):
        record = records[name]
        writer = FormulaWriter(records)
        for step in record["resultPatterns"]:
            writer.step(step)
        conditions = [(records[dag["operator"]["def"]], dag) for dag in record["constraints"]]
        patterns.append(
            Pattern(
                name=name,
                file=source.name,
                op=records[record["sourcePattern"]["operator"]["def"]]["opName"],
                formula=writer.lines,
                variant=[writer.expression(dag)[0] for c, dag in conditions if not c["summary"]],
                reasons_to_leave=[c["summary"] for c, _ in conditions if c["summary"]],
            )
        )
    return patterns


def all_patterns() -> list[Pattern]:
    sources = sorted((ROOT / "td/Decompositions").glob("*.td"))
    with ThreadPoolExecutor() as pool:
        return [pattern for found in pool.map(read_patterns, sources) for pattern in found]
