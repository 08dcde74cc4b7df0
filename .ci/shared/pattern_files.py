"""Runs the check on the shared patterns."""

import re
import shutil
import subprocess
import sys


def check(*arguments: object) -> str:
    command = [sys.executable, str(shutil.which("tfx-check")), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 1, done.stdout
    return done.stdout + done.stderr


def refused_at_its_line(path):
    assert re.search(rf"{re.escape(str(path))}:4:\d+: error: .* is a list of tensors", check(path))


def only_right_ones_pass(folder):
    files = sorted(path for path in folder.glob("*/*.td") if path.stem != "WrongVariadic")
    right = [path for path in files if path.name.startswith("Right")]
    assert right and len(files) > len(right)
    report = check(*files)
    assert report.count("PASS") == len(right), report
    for path in files:
        is_wrong = re.search(rf"{re.escape(str(path))}:\d+: \w+ is wrong", report)
        assert bool(is_wrong) != (path in right), report
