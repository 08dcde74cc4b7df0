"""Where the programs and files are, in a source tree or in the installed package."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

VOCABULARY = "Decompositions/Vocabulary.td"


class ToolError(Exception):
    """A program failed. The text is what it reported."""


def run(command: list[str], data: bytes = b"") -> tuple[bytes, str]:
    """The program's stdout and stderr."""
    # TensorFlow sets variables as it loads in another thread, which would move them under `exec`.
    variables = os.environ.copy()
    try:
        done = subprocess.run(command, input=data, env=variables, capture_output=True, check=False)
    except OSError as error:
        raise ToolError(f"cannot run {command[0]}: {error.strerror}") from None
    messages = done.stderr.decode(errors="replace")
    if done.returncode:
        raise ToolError(messages or f"{command[0]} ended with status {done.returncode}")
    return done.stdout, messages


@dataclass(frozen=True)
class TableGen:
    llvm_tblgen: Path
    mlir_tblgen: Path
    includes: list[Path]

    def _run(self, tool: Path, source: Path, *flags: str) -> str:
        includes = [f"-I{folder}" for folder in [*self.includes, source.parent]]
        return run([str(tool), *flags, *includes, str(source)])[0].decode(errors="replace")

    def dump_json(self, source: Path) -> str:
        return self._run(self.llvm_tblgen, source, "--dump-json")

    def generate(self, source: Path, *flags: str) -> str:
        return self._run(self.mlir_tblgen, source, *flags)

    def find(self, name: str) -> Path:
        return next(folder / name for folder in self.includes if (folder / name).exists())

    def read_vocabulary(self) -> str:
        """The text of all its files."""
        names = re.findall(r'include "(.*)"', self.find(VOCABULARY).read_text())
        return "".join(self.find(name).read_text() for name in names)


@dataclass(frozen=True)
class Toolchain:
    tablegen: TableGen
    # The folder of tfx-opt and tfx-translate.
    programs: Path
    compiler: str
    headers: list[Path]

    @staticmethod
    def in_source_tree() -> "Toolchain":
        """For the project's own scripts, which have the built tools on the path."""
        root = Path(__file__).resolve().parents[2]
        llvm = Path(os.environ.get("TFX_LLVM_ROOT", "/usr/lib/llvm-22"))
        programs = Path(shutil.which("tfx-opt") or root / "build/bin/tfx-opt").parent
        tools = llvm / "bin/llvm-tblgen", llvm / "bin/mlir-tblgen"
        return Toolchain(
            TableGen(*tools, [root / "td", llvm / "include"]),
            programs,
            str(llvm / "bin/clang++"),
            [root / "include", programs.parent / "include", llvm / "include"],
        )

    def run(self, program: str, text: str, *flags: str) -> tuple[bytes, str]:
        return run([str(self.programs / program), *flags], text.encode())

    def pattern_files(self) -> list[Path]:
        vocabulary = self.tablegen.find(VOCABULARY)
        return sorted(set(vocabulary.parent.rglob("*.td")) - {vocabulary})
