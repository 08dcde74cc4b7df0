"""Runs lowered functions in MLIR's own mlir-runner, which serves one call after another."""

import math
import re
import socket
import struct
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..records import Pattern
from ..toolchain import ToolError, run
from .back_ends import BackEndRunner
from .form import Array, Form
from .in_iree import check_in_iree, passes_to_finish
from .runner import Outcome
from .shrink import Failure

PIPELINE = (
    "builtin.module(convert-elementwise-to-linalg,"
    "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops"
    " function-boundary-type-conversion=identity-layout-map},convert-linalg-to-loops,"
    "expand-strided-metadata,lower-affine,convert-scf-to-cf,convert-math-to-llvm,"
    "convert-math-to-libm,convert-to-llvm,reconcile-unrealized-casts)"
)
SECONDS_FOR_A_CALL = 120
RAISED = "a check at run time fails"
# Standard input is a socket. A call is the function's number and the bytes of its arguments, and
# the answer is the bytes of its results, and then one that tells whether its checks held. A
# cf.assert itself would end the process.
SERVER = """
llvm.func @recv(i32, !llvm.ptr, i64, i32) -> i64
llvm.func @send(i32, !llvm.ptr, i64, i32) -> i64
llvm.mlir.global internal @held(1 : i8) : i8
func.func private @require(%test: i1) {{
  %held = llvm.mlir.addressof @held : !llvm.ptr
  %old = llvm.load %held : !llvm.ptr -> i8
  %byte = arith.extui %test : i1 to i8
  %new = arith.andi %old, %byte : i8
  llvm.store %new, %held : i8, !llvm.ptr
  return
}}
func.func @main() {{
  %held = llvm.mlir.addressof @held : !llvm.ptr
  %true = arith.constant 1 : i8
  %socket = arith.constant 0 : i32
  %all = arith.constant {wait_for_all} : i32
  %none = arith.constant 0 : i32
  %four = arith.constant 4 : i64
  %one = arith.constant 1 : i64
  %place = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
  scf.while : () -> () {{
    %read = llvm.call @recv(%socket, %place, %four, %all) : (i32, !llvm.ptr, i64, i32) -> i64
    %more = arith.cmpi eq, %read, %four : i64
    scf.condition(%more)
  }} do {{
    %word = llvm.load %place : !llvm.ptr -> i32
    %number = arith.index_cast %word : i32 to index
    scf.index_switch %number
    {cases}
    default {{}}
    %sent = llvm.call @send(%socket, %held, %one, %none) : (i32, !llvm.ptr, i64, i32) -> i64
    llvm.store %true, %held : i8, !llvm.ptr
    scf.yield
  }}
  return
}}
"""
TRANSFER = """
  %address{n} = memref.extract_aligned_pointer_as_index %buffer{n} : {memref} -> index
  %integer{n} = arith.index_cast %address{n} : index to i64
  %pointer{n} = llvm.inttoptr %integer{n} : i64 to !llvm.ptr
  %size{n} = arith.constant {size} : i64
  %done{n} = llvm.call @{call}(%socket, %pointer{n}, %size{n}, %{flags}) : (i32, !llvm.ptr, i64, i32) -> i64
"""  # noqa: E501


def transfer(number: int, tensor: str, call: str) -> str:
    *sizes, element = tensor.removeprefix("tensor<").removesuffix(">").split("x")
    size = math.prod(map(int, sizes)) * math.ceil(int(element.lstrip("bfi")) / 8)
    flags = "all" if call == "recv" else "none"
    memref = tensor.replace("tensor", "memref")
    return TRANSFER.format(n=number, memref=memref, size=size, call=call, flags=flags) * bool(size)


def serve(name: str, arguments: list[str], results: list[str]) -> str:
    """The block that reads a function's arguments, calls it, and writes its results."""
    text = ""
    for number, tensor in enumerate([*arguments, *results]):
        text += f"%buffer{number} = memref.alloc() : {tensor.replace('tensor', 'memref')}\n"
    for number, tensor in enumerate(arguments):
        text += transfer(number, tensor, "recv")
        text += f"%value{number} = bufferization.to_tensor %buffer{number} restrict writable"
        text += f" : {tensor.replace('tensor', 'memref')} to {tensor}\n"
    values = [f"%value{number}" for number in range(len(arguments) + len(results))]
    text += f"{', '.join(values[len(arguments) :])} = func.call @{name}"
    text += f"({', '.join(values[: len(arguments)])})"
    text += f" : ({', '.join(arguments)}) -> ({', '.join(results)})\n"
    for number, tensor in enumerate(results, len(arguments)):
        text += f"bufferization.materialize_in_destination %value{number} in writable"
        text += f" %buffer{number} : ({tensor}, {tensor.replace('tensor', 'memref')}) -> ()\n"
        text += transfer(number, tensor, "send")
    return f"{{\n{text}scf.yield\n}}\n"


class Server:
    """One mlir-runner, for the functions of a module of stock MLIR."""

    def __init__(self, llvm: Path, module: str) -> None:
        module = re.sub(r"cf\.assert (\S+), .*", r"func.call @require(\1) : (i1) -> ()", module)
        module = re.sub(r"iree\.abi\.encoding = tensor<[^>]*>", "iree.abi.encoding", module)
        heads = re.findall(r"func\.func @(\w+)\((.*?)\) -> (.*)", module)
        # The types of each function's arguments and of its results.
        self.types = {
            name: [re.findall(r"tensor<[^>]*>", side) for side in sides] for name, *sides in heads
        }
        cases = "".join(
            f"case {number} {serve(name, *sides)}"
            for number, (name, sides) in enumerate(self.types.items())
        )
        main = SERVER.format(cases=cases, wait_for_all=int(socket.MSG_WAITALL))
        whole = re.sub(r"(?m)^module .*\{$", lambda head: head[0] + main, module, count=1)
        tool = [str(llvm / "bin/mlir-opt"), f"--pass-pipeline={PIPELINE}"]
        self.program = tempfile.NamedTemporaryFile(suffix=".mlir")  # noqa: SIM115
        self.program.write(run(tool, whole.encode())[0])
        self.program.flush()
        libraries = (
            next(llvm.glob(f"lib/libmlir_{name}_utils.so*")) for name in ("c_runner", "float16")
        )
        self.command = [
            str(llvm / "bin/mlir-runner"),
            self.program.name,
            "-entry-point-result=void",
        ]
        self.command += [f"-shared-libs={library}" for library in libraries]
        self.channel: socket.socket | None = None

    def call(self, name: str, arguments: list[Array], results: list[Array]) -> str | None:
        """Fills `results`, or returns what went wrong."""
        if not self.channel:
            # The runner ends when the socket closes.
            self.channel, theirs = socket.socketpair()
            with theirs:
                self.process = subprocess.Popen(
                    self.command, stdin=theirs.fileno(), stderr=subprocess.PIPE
                )
            self.channel.settimeout(SECONDS_FOR_A_CALL)
        wanted = sum(result.nbytes for result in results) + 1
        try:
            self.channel.sendall(struct.pack("i", list(self.types).index(name)))
            self.channel.sendall(b"".join(argument.tobytes() for argument in arguments))
            with self.channel.makefile("rb") as reader:
                answer = reader.read(wanted)
        except OSError:
            answer = b""
        if len(answer) < wanted:
            self.channel = None
            self.process.kill()
            return f"mlir-runner gave no answer: {self.process.communicate()[1].decode()[:500]}"
        for result in results:
            data, answer = answer[: result.nbytes], answer[result.nbytes :]
            result[...] = np.frombuffer(data, result.dtype).reshape(result.shape)
        return None if answer[0] else RAISED


@dataclass(frozen=True)
class Function:
    server: Server
    name: str

    def call(self, arguments: list[Array], results: list[Array]) -> str | None:
        # Without a shape rule, the pattern itself gives the shapes.
        for at, tensor in enumerate(self.server.types[self.name][1]):
            sizes = tensor.removeprefix("tensor<").split("x")[:-1]
            results[at] = np.zeros([*map(int, sizes)], results[at].dtype)
        return self.server.call(self.name, arguments, results)


class LoweredRunner(BackEndRunner):
    """`InMlirRunner`."""

    def load(self, module: str) -> dict[str, Any]:
        llvm = self.toolchain.tablegen.mlir_tblgen.parents[1]
        if not (llvm / "bin/mlir-runner").exists():
            raise ToolError(f"error: checking a lowering needs mlir-runner, in {llvm / 'bin'}")
        if passes := passes_to_finish(self.lowerer):
            module, _ = self.lowerer.opt(module, *passes)
        server = Server(llvm, module)
        return {name: Function(server, name) for name in server.types}

    def function(self, function: Any, form: Form, values: list[Array]) -> Outcome:
        pairs = zip(form.operands, values, strict=True)
        arguments = [
            np.asarray(v, o.dtype.as_numpy_dtype) for o, v in pairs if o.source != "constant"
        ]
        results = [np.zeros(result.shape, result.dtype.as_numpy_dtype) for result in form.results]
        error = function.call(arguments, results)
        return Outcome([] if error else results, error)

    def check_further(
        self,
        forms: list[tuple[Pattern, list[Form]]],
        try_function: Callable[[Pattern, Form, Any], Failure | None],
        effort: float,
        seed: int,
    ) -> tuple[list[str], list[str]]:
        detail, problems = check_in_iree(self.lowerer, forms, try_function, effort, seed)
        return [detail], problems
