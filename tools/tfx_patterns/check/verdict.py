"""Checks the patterns that one file has for one op."""

import random
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..records import Pattern
from ..toolchain import ToolError
from .compare import Comparison
from .coverage import Coverage, conditions_to_vary, unvaried_attributes
from .form import Array, Form
from .forms import Search
from .isolation import CrashError, Guard, run_isolated
from .rewrite import Rewriter, Trace
from .runner import Runner
from .shrink import Failure, shrink
from .values import Drawer, domains_of, is_in_domain

# For each unit of effort.
FORMS = 64
DRAWS = 10
ENOUGH_FAILURES = 5
TOP_UPS = 3


@dataclass(frozen=True)
class Job:
    patterns: list[Pattern]
    rewriter: Rewriter
    effort: float = 1
    seed: int = 0
    shows_example: bool = False
    # Whether other patterns for the op are on by default, and so may come first.
    has_rivals: bool = False


@dataclass
class Verdict:
    op: str
    details: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    cases: int = 0
    # Whether a value, a shape or an error differs, as opposed to a gap in what was covered.
    differs: bool = False

    def __str__(self) -> str:
        summary = f"{'FAIL' if self.problems else 'PASS'} {self.op}: {self.cases} cases"
        return "\n".join([*self.details, *self.problems, summary])


class Checker:
    def __init__(self, job: Job, guard: Guard) -> None:
        self.job = job
        self.runner = Runner(job.rewriter.toolchain, guard)
        self.search = Search(self.runner, job.patterns, job.seed)
        self.rng = random.Random(job.seed)
        self.verdict = Verdict(job.patterns[0].op)
        self.loaded: dict[str, tuple[str | None, Any]] = {}

    def try_case(self, comparison: Comparison, values: list[Array]) -> Failure | bool:
        """A failure, or else whether the kernel took the values."""
        form = comparison.form
        kernel = self.runner.kernel(form, values)
        if bool(kernel.error) != form.raises:
            return False
        # The shape of a result may depend on the values, and the form states one.
        pairs = zip(kernel.values, [] if form.raises else form.results, strict=False)
        if form.typing == "static" and any(value.shape != result.shape for value, result in pairs):
            return False
        ours = self.runner.function(comparison.function, form, values)
        mismatch = comparison.compare(values, kernel, ours)
        return Failure(form, values, mismatch) if mismatch else True

    def retry(self, pattern: Pattern, sketch: Form, values: list[Array]) -> Failure | None:
        unique = (o.fixed for o in sketch.operands if o.source == "unique" and o.fixed is not None)
        if any(np.unique(indices).size < indices.size for indices in unique):
            return None
        form = self.search.complete(sketch)
        is_inside = form and all(
            domain.contains(value).all()
            for operand, value in zip(form.operands, values, strict=True)
            for domain in domains_of(pattern, operand)
        )
        if not (form and is_inside and is_in_domain(pattern, form)):
            return None
        if (text := form.to_mlir("form")) not in self.loaded:
            module, (trace,) = self.job.rewriter.rewrite([form], self.job.patterns)
            self.loaded[text] = trace.applied, trace.applied and self.runner.load(module)["form_0"]
        applied, function = self.loaded[text]
        if applied != pattern.name:
            return None
        outcome = self.try_case(Comparison(self.runner, pattern, form, function), values)
        return outcome if isinstance(outcome, Failure) else None

    def try_form(self, coverage: Coverage, form: Form, function: Any) -> Failure | None:
        drawer = Drawer(form, coverage.pattern, self.rng)
        comparison = Comparison(self.runner, coverage.pattern, form, function)
        varies = any(o.fixed is None and 0 not in o.shape for o in form.operands)
        draws = round(DRAWS * max(self.job.effort, 1) ** 0.5) if varies else 1
        before = coverage.cases
        for draw in range(draws):
            values = drawer.draw(draw) if draw else drawer.ordinary()
            outcome = self.try_case(comparison, values)
            if outcome:
                coverage.add_case(values)
            if isinstance(outcome, Failure):
                return outcome
        coverage.forms += [form] if coverage.cases > before else []
        coverage.elements += comparison.elements
        coverage.ill_conditioned += comparison.ill_conditioned
        return None

    def check_pattern(
        self, pattern: Pattern, forms: list[Form], traces: list[Trace], functions: dict[str, Any]
    ) -> None:
        coverage, failures = Coverage(pattern, self.search.signature), []
        for number, (form, trace) in enumerate(zip(forms, traces, strict=False)):
            if trace.applied == pattern.name and is_in_domain(pattern, form):
                failure = self.try_form(coverage, form, functions[f"form_{number}"])
                failures += [failure] if failure else []
            if len(failures) == ENOUGH_FAILURES:
                break

        verdict, place = self.verdict, f"{pattern.file}:{pattern.line}: {pattern.name}"
        verdict.cases += coverage.cases
        if failures:
            # f32 is the easiest to read.
            first = min(failures, key=lambda f: (f.form.dtype.name != "float32", f.form.size))
            smallest = shrink(first, lambda form, values: self.retry(pattern, form, values))
            verdict.problems.append(f"{place} is wrong. The smallest case found has\n{smallest}")
            verdict.differs = True
        elif not coverage.cases:
            verdict.problems.append(f"{place}: no case that the kernel takes reaches the pattern")
        else:
            verdict.details.append(f"{pattern.name}: {coverage.cases} cases")
            verdict.details += [f"  {line}" for line in coverage.lines()]
            failed = {t.refusals[pattern.name] for t in traces if pattern.name in t.refusals}
            if set(conditions_to_vary(pattern)) - failed:
                others = [form for form in forms if not any(form is f for f in coverage.forms)]
                probes = [*self.search.neighbours(coverage.forms[0]), *others[:FORMS]]
                failed |= self.job.rewriter.find_failed_conditions(probes, pattern)
            verdict.problems += [f"{place}: {gap}" for gap in coverage.gaps(failed)]

    def top_up(self, forms: list[Form], traces: list[Trace], count: int) -> list[Form]:
        """More forms for the patterns that too few have reached."""
        more, search, share = [], self.search, max(count // (2 * len(self.job.patterns)), 4)
        for pattern in self.job.patterns:
            pairs = zip(forms, traces, strict=True)
            own = [f for f, t in pairs if t.applied == pattern.name and is_in_domain(pattern, f)]
            tested = {name for condition in pattern.conditions for name in condition.names}
            if not own:
                more += search.forms(max(count, FORMS))
            elif len(own) < share or unvaried_attributes(pattern, search.signature, own):
                more += search.forms_like(own, tested, share)
        return more

    def check_precedence(self, forms: list[Form], alone: list[Trace]) -> None:
        _, together = self.job.rewriter.rewrite(forms, [])
        for pattern in self.job.patterns:
            pairs = zip(alone, together, strict=False)
            winners = {ours.applied for own, ours in pairs if own.applied == pattern.name}
            if winners and pattern.name not in winners:
                names = ", ".join(f'"{name}"' for name in sorted(filter(None, winners)))
                self.verdict.problems.append(
                    f"{pattern.file}:{pattern.line}: {pattern.name} is never used, since another "
                    f"pattern comes first; write `Overrides<[{names}]>` after its Decompose<...>"
                )

    def run(self) -> Verdict:
        job, verdict = self.job, self.verdict
        count = FORMS * min(job.effort, job.effort**0.5) * max(len(job.patterns) / 2, 1) ** 0.5
        forms = self.search.forms(round(count))
        if not forms:
            verdict.problems.append(
                f"found no input that the kernel takes: {self.search.last_error}"
            )
            return verdict
        module, traces = job.rewriter.rewrite(forms, job.patterns)
        for _ in range(TOP_UPS):
            if not (more := self.top_up(forms, traces, round(count))):
                break
            forms += more
            module, traces = job.rewriter.rewrite(forms, job.patterns)
        functions = self.runner.load(module)
        if job.shows_example and (example := pick_example(forms, traces)):
            before, after = job.rewriter.show(example, job.patterns)
            verdict.details.append(f"// Before\n{before}\n// After\n{after}\n")
        for pattern in job.patterns:
            self.check_pattern(pattern, forms, traces, functions)
        if job.has_rivals:
            self.check_precedence(forms, traces)
        reasons = Counter(t.reason for t in traces if t.is_valid and not t.applied)
        verdict.details += [
            f"not decomposed in {n} of {len(forms)} uses: {why}" for why, n in reasons.items()
        ]
        return verdict


def pick_example(forms: list[Form], traces: list[Trace], pattern: str = "") -> Form | None:
    """The plainest form that the pattern, or any, applies to."""

    def oddness(form: Form) -> tuple[Any, ...]:
        sizes = [size for operand in form.operands for size in operand.shape]
        rank = max(len(operand.shape) for operand in form.operands)
        is_f32 = form.dtype.name == "float32"
        is_long = any(o.source == "unique" for o in form.operands) or max(sizes, default=0) > 5
        faults = form.typing != "static", 0 in sizes, not is_f32, is_long
        return *faults, abs(rank - 2), 1 in sizes, form.size

    pairs = zip(forms, traces, strict=False)
    applied = [form for form, trace in pairs if trace.applied and pattern in ("", trace.applied)]
    return min(applied, key=oddness, default=None)


def describe_error(job: Job, error: ToolError) -> str:
    """The first error of a tool and its notes, without the remarks that were asked for."""
    lines = [line for line in str(error).strip().splitlines() if ": remark: " not in line]
    starts = [at for at, line in enumerate(lines) if "error: " in line] or [0]
    first = "\n  ".join(lines[starts[0] : [*starts, starts[0] + 12][1]])
    pattern = job.patterns[0]
    text = re.sub(r'<unknown>:0: |loc\("form_\d+"\): ', "", first)
    return (
        f"{pattern.file}:{pattern.line}: the decomposition of tf.{pattern.op} is not valid for an "
        f"input that the kernel takes; correct it, or add a condition:\n  {text}"
    )


def check(job: Job) -> Verdict:
    def run(guard: Guard) -> Verdict:
        checker = Checker(job, guard)
        try:
            with np.errstate(all="ignore"):
                return checker.run()
        except ToolError as error:
            return replace(checker.verdict, problems=[describe_error(job, error)], differs=True)

    try:
        return run_isolated(run)
    except CrashError as error:
        return Verdict(job.patterns[0].op, problems=[str(error)])
