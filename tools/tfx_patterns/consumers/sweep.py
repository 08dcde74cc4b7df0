"""`tfx-check --for`: what tfx-freeze says of a graph must be what the consumer does with it."""

import argparse
import difflib
import multiprocessing
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from tfx_compare.plan import NotDone
from tfx_compare.programs import find_program

from ..check.form import Form
from ..check.forms import Search
from ..check.isolation import CrashError, Guard
from ..check.pins import pins_of_conditions
from ..check.runner import Runner
from ..check.trees import search_for
from ..check.verdict import Verdict
from ..records import Pattern, Records
from ..toolchain import VOCABULARY, Toolchain, ToolError
from .drawing import RANKS, drawable_ops, find_form, is_empty, vary
from .graphs import describe, is_importable
from .trial import Finding, Trial
from .workers import run_each

# For each unit of effort: forms of the op's usual type, and of others.
USUAL_FORMS, OTHER_FORMS = 10, 4
# Of an op that the target does not list.
UNLISTED_FORMS = 2
PATTERN_FORMS = 4
INDEX_TYPES = ("int32", "int64")
JOBS_OF_A_WORKER = 40


@dataclass(frozen=True)
class Job:
    toolchain: Toolchain
    consumer: str
    # An op, or a pattern on several.
    subject: str | Pattern
    is_listed: bool
    effort: float
    seed: int

    @property
    def name(self) -> str:
        return self.subject if isinstance(self.subject, str) else self.subject.name

    def count(self, forms: int) -> int:
        return max(round(forms * self.effort), 1)


def draw_for_op(job: Job, search: Search) -> list[Form]:
    if search.find_obstacle():
        return []
    for name, dtypes in search.signature.types.items():
        if name != search.signature.main_type and all(dtype.is_integer for dtype in dtypes):
            dtypes[:] = [dtype for dtype in dtypes if dtype.name in INDEX_TYPES] or dtypes
    usual, *others = search.signature.main_dtypes
    dtypes = [usual] * job.count(USUAL_FORMS if job.is_listed else UNLISTED_FORMS)
    # Of the others, integers are the most likely, and the most often wrong.
    others = [*others, *(dtype for dtype in others * 3 if dtype.name in INDEX_TYPES)]
    dtypes += (
        search.rng.choices(others, k=job.count(OTHER_FORMS)) if others and job.is_listed else []
    )
    forms: list[Form] = []
    for at, dtype in enumerate(dtypes):
        if form := find_form(search, dtype, RANKS[(at + job.seed) % len(RANKS)]):
            forms.append(vary(search, form))
        elif not forms and at > 0:
            break
    return forms


def draw_for_pattern(job: Job, search: Search, pattern: Pattern) -> list[Form]:
    usual = search.signature.main_dtypes[0]
    forms = [one for one in search.forms_of_examples() if one.dtype == usual and not is_empty(one)]
    for rank in RANKS[: job.count(PATTERN_FORMS)] if not forms else []:
        forms += filter(
            None, [find_form(search, usual, rank, pins_of_conditions(pattern, search.rng))]
        )
    has_input = (form for form in forms if any(one.source != "constant" for one in form.operands))
    return list(has_input)[: job.count(PATTERN_FORMS)]


def judge(job: Job, trial: Trial, form: Form) -> tuple[str, str]:
    """What became of the form, and what is amiss with that."""
    calls = trial.draw_calls(form, None if isinstance(job.subject, str) else job.subject)
    if not calls:
        return "", ""
    frozen = trial.freeze(form, f"--for={job.consumer}")
    if not frozen.description:
        if "may give wrong values" in frozen.messages:
            return "errors", ""
        is_valid = bool(trial.freeze(form).description)
        return "", f"tfx-freeze fails: {frozen.messages.strip()}" * is_valid
    if not frozen.has_work:
        return "", ""
    finding, text = trial.run(form, frozen, calls)
    if finding is Finding.WRONG:
        return "wrong", f"is wrong: {text}"
    if frozen.is_warned_of:
        warning = frozen.messages.partition("\n")[0].partition("warning: ")[2]
        return "warned of", f"is taken, against the warning: {warning}" * (finding is Finding.RIGHT)
    return (
        ("right", "")
        if finding is Finding.RIGHT
        else ("refused", f"is refused unannounced: {text}")
    )


def check(job: Job, guard: Guard) -> Verdict:
    runner, verdict = Runner(job.toolchain, guard), Verdict(job.name)
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, np.errstate(all="ignore"):
        if isinstance(job.subject, str):
            forms = draw_for_op(job, Search(runner, job.subject, job.seed))
        else:
            forms = draw_for_pattern(job, search_for(runner, [job.subject], job.seed), job.subject)
        trial = Trial(runner, job.consumer, Path(folder), job.seed)
        for form in forms:
            outcome, problem = judge(job, trial, form)
            if problem and not is_importable(form, guard):
                continue
            outcomes.update([outcome] * bool(outcome))
            verdict.problems += [f"{job.name} {problem}\n  for {describe(form)}"] * bool(problem)
    verdict.cases = outcomes.total()
    if outcomes:
        counts = ", ".join(f"{count} {outcome}" for outcome, count in sorted(outcomes.items()))
        verdict.details.append(f"{job.name} in {job.consumer}: {counts}")
    return verdict


def check_some(jobs: list[Job]) -> list[Verdict]:
    found = zip(jobs, run_each([partial(check, job) for job in jobs]), strict=True)
    return [
        Verdict(job.name, problems=[str(one)]) if isinstance(one, CrashError) else one
        for job, one in found
    ]


def read_target(toolchain: Toolchain, name: str) -> tuple[set[str], list[Pattern]]:
    """The ops that it lists or rewrites, and its patterns on several ops."""
    folder = toolchain.tablegen.find(VOCABULARY).parents[1] / "Targets"
    files = {file.stem.lower(): file for file in folder.glob("*.td")}
    if name not in files:
        raise ToolError(f"there is no target {name}; choose from: {', '.join(sorted(files))}")
    records = Records(toolchain.tablegen, files[name])
    ops = {*records.all[name]["ops"], *(pattern.op for pattern in records.patterns())}
    return ops, [pattern for pattern in records.patterns() if pattern.matched_ops[1:]]


def choose(subjects: dict[str, str | Pattern], names: list[str]) -> list[str | Pattern]:
    for name in names:
        if name.removeprefix("tf.") not in subjects:
            near = ", ".join(difflib.get_close_matches(name, sorted(subjects))) or "none"
            raise ToolError(f"the sweep has no op or pattern named {name}; nearest: {near}")
    return [subjects[name.removeprefix("tf.")] for name in names] or list(subjects.values())


def sweep(toolchain: Toolchain, options: argparse.Namespace) -> bool:
    listed, patterns = read_target(toolchain, options.consumer)
    try:
        find_program(options.consumer)
    except NotDone as cause:
        raise ToolError(str(cause)) from None
    subjects: dict[str, str | Pattern] = {op: op for op in drawable_ops()}
    subjects |= {pattern.name: pattern for pattern in patterns}
    effort = options.effort or (4 if len(options.names) == 1 else 1)
    jobs = [
        Job(
            toolchain,
            options.consumer,
            one,
            bool(options.names) or not isinstance(one, str) or one in listed,
            effort,
            options.seed,
        )
        for one in choose(subjects, options.names)[options.part]
    ]
    batches = [jobs[at : at + JOBS_OF_A_WORKER] for at in range(0, len(jobs), JOBS_OF_A_WORKER)]
    passed, unserved = True, []
    workers = max(min(options.jobs, len(batches)), 1)
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        for verdict in (one for batch in pool.map(check_some, batches) for one in batch):
            if verdict.cases or verdict.problems:
                print(verdict, flush=True)
            else:
                unserved += [verdict.op] * (verdict.op in listed or bool(options.names))
            passed &= not verdict.problems
    if unserved:
        print(f"found no input for: {', '.join(unserved)}")
    return passed
