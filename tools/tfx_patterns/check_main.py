"""Runs ops on TensorFlow before and after their decomposition, and compares the results."""

import argparse
import difflib
import importlib.util
import multiprocessing
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

from .plugin import build_plugin
from .records import Pattern, read_patterns
from .toolchain import Toolchain, ToolError


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tfx-check", description=__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="an op, a pattern or a family, or a .td file to compile (default: all of tfx-opt's)",
    )
    parser.add_argument("--show", action="store_true", help="print an example before and after")
    parser.add_argument(
        "--effort", type=float, help="how many cases to draw (default: 4 for one op, or else 1)"
    )
    parser.add_argument("--seed", type=int, default=0, help="another seed draws other cases")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--part", default="1/1", help="I/N checks the I-th of N parts of the ops")
    options = parser.parse_args()
    part, _, parts = options.part.partition("/")
    if not (part.isdigit() and parts.isdigit() and 1 <= int(part) <= int(parts)):
        parser.error("--part takes I/N, with I from 1 to N")
    options.part = slice(int(part) - 1, None, int(parts))
    if options.jobs < 1 or (options.effort is not None and not 0.1 <= options.effort <= 1000):
        parser.error("--jobs is at least 1, and --effort from 0.1 to 1000")
    return options


def names_of(pattern: Pattern) -> set[str]:
    return {pattern.name, pattern.family, pattern.op, f"tf.{pattern.op}"}


def select(known: list[Pattern], name: str) -> list[Pattern]:
    if found := [pattern for pattern in known if name in names_of(pattern)]:
        # A pattern is checked with its file's other variants, which decide what reaches it.
        groups = {(pattern.op, pattern.file) for pattern in found}
        return [pattern for pattern in known if (pattern.op, pattern.file) in groups]
    near = difflib.get_close_matches(name, sorted({n for p in known for n in names_of(p)}))
    raise ToolError(
        f"no pattern, op or family is named {name}; nearest: {', '.join(near) or 'none'}"
    )


def gather(
    toolchain: Toolchain, names: list[str], folder: Path
) -> tuple[list[Pattern], list[Pattern], dict[Path, Path]]:
    """The patterns to check, those that tfx-opt has, and the plugin of each other file."""
    known = read_patterns(toolchain.tablegen, toolchain.pattern_files())
    chosen: list[Pattern] = []
    plugins: dict[Path, Path] = {}
    for name in dict.fromkeys(names):
        file = Path(name)
        if file.suffix != ".td":
            chosen += select(known, name)
        elif not file.is_file():
            raise ToolError(f"there is no file {file}")
        else:
            plugins[file] = folder / f"checked{len(plugins)}.so"
            if not (found := build_plugin(toolchain, file, plugins[file], plugins[file].stem)):
                raise ToolError(f"{file} has no pattern")
            chosen += found
    return chosen if names else known, known, plugins


def check_all(toolchain: Toolchain, options: argparse.Namespace, folder: Path) -> bool:
    if not importlib.util.find_spec("tensorflow"):
        raise ToolError(
            f"tfx-check needs TensorFlow: {sys.executable} -m pip install tensorflow-cpu"
        )
    # The patterns are read and compiled while TensorFlow loads.
    with ThreadPoolExecutor() as background:
        gathered = background.submit(gather, toolchain, options.names, folder)
        from .check.rewrite import Rewriter
        from .check.verdict import Job, check
    chosen, known, plugins = gathered.result()

    groups: dict[tuple[str, Path], dict[str, Pattern]] = {}
    for pattern in chosen:
        groups.setdefault((pattern.op, pattern.file), {})[pattern.name] = pattern
    effort = options.effort or (4 if len({op for op, _ in groups}) == 1 else 1)
    jobs = []
    for (op, file), named in sorted(groups.items())[options.part]:
        patterns = list(named.values())
        files = {p.file.resolve() for p in known if p.op == op and not p.is_opt_in}
        has_rivals = bool(files - {file.resolve()}) and not patterns[0].is_opt_in
        rewriter = Rewriter(toolchain, [plugins[file]] if file in plugins else [])
        jobs.append(Job(patterns, rewriter, effort, options.seed, options.show, has_rivals))

    passed = True
    workers = max(min(options.jobs, len(jobs)), 1)
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        for verdict in pool.map(check, jobs):
            print(verdict, flush=True)
            passed &= not verdict.problems
    return passed


def main(toolchain: Toolchain) -> int:
    options = parse_arguments()
    try:
        with tempfile.TemporaryDirectory() as folder:
            return 0 if check_all(toolchain, options, Path(folder)) else 1
    except ToolError as error:
        print(error, file=sys.stderr)
        return 1
