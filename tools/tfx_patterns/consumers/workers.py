"""Consumers and kernels crash on some graphs, so child processes do the work.

TensorFlow takes longer to warm up than most jobs take, so a child goes on until it crashes.
"""

import os
import pickle
import resource
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from ..check.isolation import MAX_CRASHES, CrashError, Guard

T = TypeVar("T")


def work(jobs: Sequence[Callable[[Guard], T]], guard: Guard, writer: int) -> None:
    try:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with os.fdopen(writer, "wb", buffering=0) as pipe:
            for job in jobs:
                try:
                    pickle.dump(job(guard), pipe)
                except Exception:
                    pickle.dump(CrashError(traceback.format_exc()), pipe)
                guard.calls, guard.fatal = 0, set()
    finally:
        os._exit(0)


def run_each(jobs: Sequence[Callable[[Guard], T]]) -> Iterator[T | CrashError]:
    """After a crash, the job runs again without that call. So each must be deterministic."""
    guard, done = Guard(), 0
    while done < len(jobs):
        guard.survived()
        reader, writer = os.pipe()
        sys.stdout.flush()
        if not (child := os.fork()):
            os.close(reader)
            work(jobs[done:], guard, writer)
        os.close(writer)
        with os.fdopen(reader, "rb") as pipe:
            while pipe.peek(1):
                done, guard.fatal = done + 1, set()
                yield pickle.load(pipe)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if guard.running[0] and len(guard.fatal) < MAX_CRASHES:
            guard.fatal.add(guard.running[0])
        elif done < len(jobs):
            done, guard.fatal = done + 1, set()
            yield CrashError(f"the check ended with {status}")
