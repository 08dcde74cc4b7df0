"""Starts the tool of tfx-opt that the command is named after."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    tool = Path(__file__).parent / "prefix/bin" / Path(sys.argv[0]).name
    # The tools run their scripts with the first python3, which must be the one with TensorFlow.
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    # Python ignores these, and the tool would inherit that.
    for ignored in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored, signal.SIG_DFL)
    os.execve(tool, [str(tool), *sys.argv[1:]], os.environ | {"PATH": path})
