"""Some kernels crash on inputs that they should reject, so a child process checks each op."""

import mmap
import os
import pickle
import resource
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
MAX_CRASHES = 30
# Drawn values can be sizes. A kernel that asks for more than this is refused, and so rejects them.
MAX_BYTES = 4 * 2**30


class CrashError(Exception):
    pass


class KernelCrashError(CrashError):
    pass


@contextmanager
def limited_memory() -> Iterator[None]:
    """For calls of TensorFlow alone: programs that the check starts would inherit the limit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY or soft > MAX_BYTES:
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


class Guard:
    """Numbers the calls of TensorFlow, so that a second run can leave out the one that crashed."""

    def __init__(self) -> None:
        self.calls = 0
        self.fatal: set[int] = set()
        self.running = memoryview(mmap.mmap(-1, 8)).cast("q")

    def may_run(self) -> bool:
        self.calls += 1
        self.running[0] = self.calls
        return self.calls not in self.fatal

    def survived(self) -> None:
        self.running[0] = 0


def run_isolated(job: Callable[[Guard], T], most_crashes: int = MAX_CRASHES) -> T:
    """Runs `job`, which must be deterministic, again after each crash."""
    guard = Guard()
    while len(guard.fatal) <= most_crashes:
        guard.survived()
        reader, writer = os.pipe()
        sys.stdout.flush()
        if not (child := os.fork()):
            run_child(job, guard, writer)
        os.close(writer)
        with os.fdopen(reader, "rb") as pipe:
            answer = pipe.read()
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if not status:
            result: T = pickle.loads(answer)
            return result
        if status > 0 or not guard.running[0]:
            raise CrashError(answer.decode(errors="replace") or f"the check ended with {status}")
        guard.fatal.add(guard.running[0])
    raise KernelCrashError(f"TensorFlow crashed on more than {most_crashes} inputs")


def run_child(job: Callable[[Guard], T], guard: Guard, writer: int) -> None:
    status = 1
    try:
        # A crash is expected, and leaves neither a core file nor a stack trace.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with os.fdopen(writer, "wb") as pipe:
            try:
                pipe.write(pickle.dumps(job(guard)))
                status = 0
            except Exception:
                pipe.write(traceback.format_exc().encode())
    finally:
        os._exit(status)
