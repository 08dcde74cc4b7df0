# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %root/test/Examples/dense
"""How tfx-freeze puts its result in place, and what it leaves when it is stopped."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MODEL = sys.argv[1]
NOBODY = 65534


def freeze(output, tool="tfx-freeze", model=MODEL, **options):
    command = [tool, model, "-o", output]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def list_tree(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*"))


def test_working_folder_stays():
    os.mkdir("here")
    before = os.stat("here").st_ino
    for _ in range(2):
        assert freeze("./", cwd="here").returncode == 0
        assert os.stat("here").st_ino == before
        assert list_tree("here") == ["saved_model.pb", "variables"]
        # What a run that was killed leaves is no obstacle.
        os.makedirs("here/.tfx-0/new")
        Path("here/.tfx-0/new/saved_model.pb").touch()


def test_limit_on_file_size():
    os.mkdir("limited")
    for output in "limited/frozen.pb", "limited/frozen/":
        done = freeze(output, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9)))
        assert done.returncode == 1 and "File too large" in done.stderr, done
        assert "bug" not in done.stderr and not list_tree("limited")


def test_read_only_parent():
    """Root may write anywhere, so it runs copies as another user, who cannot enter lit's folder."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        parent = Path(name)
        tool = shutil.copy(shutil.which("tfx-freeze"), parent)
        model = shutil.copytree(MODEL, parent / "model")
        (parent / "folder").mkdir()
        (parent / "file.pb").touch()
        for path in parent.rglob("*"):
            path.chmod(0o777)
        parent.chmod(0o555)
        user = {"user": NOBODY} if os.getuid() == 0 else {}
        for output in "folder/", "folder/", "file.pb", "new.pb":
            done = freeze(
                f"{parent}/{output}", tool, model, env=os.environ | {"TMPDIR": "/tmp"}, **user
            )
            assert done.returncode == (output == "new.pb"), done
        assert list_tree(parent / "folder") == ["saved_model.pb", "variables"]
        assert freeze("plain.pb").returncode == 0
        assert (parent / "file.pb").read_bytes() == Path("plain.pb").read_bytes()


def test_signal_leaves_nothing():
    """A stand-in for Python holds the check, whose folder has a SavedModel in it."""
    os.makedirs("signals/bin")
    os.mkdir("scratch")
    started = Path("signals/started").resolve()
    python = Path("signals/bin/python3").resolve()
    python.write_text(f"#!/bin/sh\ntouch '{started}'\nexec sleep 60\n")
    python.chmod(0o755)
    paths = {"PATH": f"{python.parent}:{os.environ['PATH']}", "TMPDIR": os.path.abspath("scratch")}
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        started.unlink(missing_ok=True)
        # The tool would inherit that lit ignores it.
        signal.signal(number, signal.SIG_DFL)
        command = ["tfx-freeze", MODEL, "--check", "-o", "scratch/frozen/"]
        with subprocess.Popen(command, env=os.environ | paths, start_new_session=True) as tool:
            while not started.exists():
                assert tool.poll() is None
                time.sleep(0.01)
            assert list_tree("scratch")
            os.killpg(tool.pid, number)
        assert tool.returncode == -number and not list_tree("scratch")


for name, test in list(globals().items()):
    if name.startswith("test_"):
        test()
