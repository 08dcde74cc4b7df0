"""A folder for all temporary files of a run, which also goes when a signal ends the run."""

import contextlib
import ctypes
import os
import shutil
import signal
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import FrameType

ENDING_SIGNALS = signal.SIGHUP, signal.SIGINT, signal.SIGTERM
PR_SET_PDEATHSIG = 1


def end_with_parent() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


def end_descendants(process: int) -> None:
    """They would otherwise write into the folder as it goes, or report that it is gone."""
    with contextlib.suppress(OSError):
        for listing in Path(f"/proc/{process}/task").glob("*/children"):
            for child in map(int, listing.read_text().split()):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(child, signal.SIGSTOP)
                    end_descendants(child)
                    os.kill(child, signal.SIGKILL)


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """An exception would not do for a signal: threads, workers and imports each mishandle it."""
    owner = os.getpid()
    with tempfile.TemporaryDirectory() as folder:

        def end(number: int, _: FrameType | None) -> None:
            if os.getpid() == owner:
                # Other threads would report the end of their programs.
                os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
                end_descendants(owner)
                shutil.rmtree(folder, ignore_errors=True)
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

        for number in ENDING_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, end)
        os.environ["TMPDIR"] = tempfile.tempdir = folder
        yield Path(folder)
