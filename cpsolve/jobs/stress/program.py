"""A user's program under stress: how it is built, how long it gets, and how it is checked."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from cpsolve.contest.outside import OutsideGenerator
from cpsolve.contest.problem import Problem
from cpsolve.contest.programs.building import Program, Submission, built
from cpsolve.contest.programs.tools import Typed, built_tools
from cpsolve.contest.subjects import run_and_inspect, run_program
from cpsolve.core.errors import Exit
from cpsolve.core.types import Extent, Instance
from cpsolve.jobs import stress
from cpsolve.jobs.generate import generate, resized
from cpsolve.jobs.stress.report import StressReport
from cpsolve.jobs.stress.search import Progress
from cpsolve.jobs.stress.shrink import SHRINK_SECONDS
from cpsolve.running.limits import REFERENCE_SECONDS, Limits

# Seconds for the build that checks bounds. A search has a hundred runs to make, or more.
CHECKED_IN_SEARCH, _CHECKED_AT_LARGEST, CHECKED_ONCE = 1, 8, 30
_MARGIN = 1.5  # on the judge's limit, before a program is blamed: its machine is not this one


class Asked(NamedTuple):
    """What a user asks of a stress test."""

    limits: Limits = Limits()  # of the program; with no seconds, the judge's
    runs: int | None = None
    seed: int = 1
    jobs: int = 1
    max_size: Extent | None = None
    reference_seconds: float | None = None
    shrink_seconds: float = SHRINK_SECONDS
    reference: str | None = None  # a second program, which is trusted
    tools: Typed = Typed()
    checks_bounds: bool = True  # which a judge does not


class Listeners(NamedTuple):
    """Who is told how a stress test goes."""

    warn: Callable[[Sequence[str]], None] = lambda warnings: None
    progress: Progress = lambda done, total: None
    on_failure: Callable[[StressReport], None] = lambda so_far: None  # and of each smaller one


def limits_for(program: Program, given: Limits, judges_seconds: float) -> tuple[Limits, Limits]:
    """Those of a run; and those of a second run, which must pass them too to be a time-out."""
    seconds = given.seconds or program.recipe.extra_time.of(judges_seconds)
    limits = Limits(seconds, given.megabytes)
    return limits, limits if given.seconds else Limits(seconds * _MARGIN, given.megabytes)


def stress_program(
    problem: Problem,
    submission: Submission,
    asked: Asked,
    listeners: Listeners = Listeners(),
    boards: Sequence[Instance] | None = None,
) -> StressReport:
    """Build the program, and search for an input on which it fails; or run it on these boards."""
    patience = asked.reference_seconds or REFERENCE_SECONDS
    with ExitStack() as stack:
        if asked.tools.generator and not boards:
            tools = stack.enter_context(built_tools(asked.tools))
            problem = replace(problem, generator=OutsideGenerator(problem, tools))
            submission = submission._replace(sample=submission.sample or _sample(problem))
        judge = resized(problem, asked.max_size, patience)
        program, rival = stack.enter_context(built(submission)), None
        if asked.reference is not None:  # the judge's time limit is not for it
            other = Submission.of_text(asked.reference)._replace(
                sample=submission.sample, site=submission.site
            )
            rival = partial(
                run_program, problem, stack.enter_context(built(other)), Limits(patience)
            )
        listeners.warn(program.warnings)
        if program.site and not (asked.max_size or asked.tools.generator):
            judge = replace(judge, largest=program.site.largest)
        limits, with_margin = limits_for(program, asked.limits, judge.seconds)
        subject = partial(
            run_and_inspect, problem, program.with_checks() if asked.checks_bounds else program
        )
        if boards:
            once, again = (partial(subject, own, CHECKED_ONCE) for own in (limits, with_margin))
            report = stress.replay(problem, once, judge, boards, asked.seed, again)
        else:
            report = stress.stress(
                problem,
                partial(subject, limits, CHECKED_IN_SEARCH),
                judge,
                runs=asked.runs,
                seed=asked.seed,
                jobs=asked.jobs,
                shrink_seconds=asked.shrink_seconds,
                thorough=partial(subject, with_margin, _CHECKED_AT_LARGEST),
                rival=rival,
                unchecked=partial(run_program, problem, program, limits)
                if program.recipe.checkable
                else None,
                progress=listeners.progress,
                on_failure=listeners.on_failure,
            )
    return with_remarks(report, program, limits)


def with_remarks(report: StressReport, program: Program, limits: Limits) -> StressReport:
    """The report with the compiler's warnings if it failed, or with any run that was close."""
    if report.exit_code is Exit.WRONG:
        return replace(report, notes=[*program.suspicions, *report.notes])
    slowest, seconds = report.coverage.slowest_seconds if report.coverage else 0, limits.seconds
    if report and seconds and slowest > seconds:
        close = f"a run took {slowest:.1f} s here, so it may not keep to the judge's {seconds:g} s"
        return replace(report, unchecked=[*report.unchecked, close])
    return report


def _sample(problem: Problem) -> str:
    made = generate(problem, "random", None, 1, None)
    return problem.reader.write([made])
