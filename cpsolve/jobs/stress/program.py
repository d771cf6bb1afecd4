"""A user's program under stress: how it is built, how long it gets, and how it is checked."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from cpsolve.contest.problem import Problem
from cpsolve.contest.programs.building import Submission, built
from cpsolve.contest.subjects import Subject, run_and_inspect, run_program
from cpsolve.core.types import Extent, Instance
from cpsolve.jobs import stress
from cpsolve.jobs.generate import resized
from cpsolve.jobs.stress.report import StressReport
from cpsolve.jobs.stress.search import Progress
from cpsolve.running.limits import Limits

# Seconds for the build that checks bounds. A search has a hundred runs to make, or more.
_CHECKED_IN_SEARCH, _CHECKED_AT_LARGEST, _CHECKED_ONCE = 1, 8, 30
_MARGIN = 1.5  # on the judge's limit, before a program is blamed: its machine is not this one


class Asked(NamedTuple):
    """What a user asks of a stress test."""

    limits: Limits  # of the program; with no seconds, the judge's
    runs: int | None
    seed: int
    jobs: int
    max_size: Extent | None
    reference_seconds: float
    shrink_seconds: float
    rival: str | None  # a second program, to answer what is too large for us
    boards: Sequence[Instance] | None  # one input to run, in place of a search


def stress_program(
    problem: Problem,
    submission: Submission,
    asked: Asked,
    warn: Callable[[Sequence[str]], None],
    progress: Progress,
    on_failure: Callable[[StressReport], None],
) -> StressReport:
    """Build the program, and search for an input on which it fails, or run the given one."""
    judge, given = resized(problem, asked.max_size, asked.reference_seconds), asked.limits
    with built(submission) as program, _rival(problem, asked) as rival:
        warn(program.warnings)
        if program.site and not asked.max_size:
            judge = replace(judge, largest=program.site.largest)
        seconds = given.seconds or program.recipe.extra_time.of(judge.seconds)
        limits = Limits(seconds, given.megabytes)
        with_margin = limits if given.seconds else Limits(seconds * _MARGIN, given.megabytes)
        subject = partial(run_and_inspect, problem, program.with_checks())
        if asked.boards:
            once, again = (partial(subject, own, _CHECKED_ONCE) for own in (limits, with_margin))
            report = stress.replay(problem, once, judge, asked.boards, asked.seed, again)
        else:
            report = stress.stress(
                problem,
                partial(subject, limits, _CHECKED_IN_SEARCH),
                judge,
                runs=asked.runs,
                seed=asked.seed,
                jobs=asked.jobs,
                shrink_seconds=asked.shrink_seconds,
                thorough=partial(subject, with_margin, _CHECKED_AT_LARGEST),
                rival=rival,
                progress=progress,
                on_failure=on_failure,
            )
    if report and report.coverage and (slowest := report.coverage.slowest_seconds) > seconds:
        close = f"a run took {slowest:.1f} s here, so it may not keep to the judge's {seconds:g} s"
        return replace(report, unchecked=[*report.unchecked, close])
    return report


@contextmanager
def _rival(problem: Problem, asked: Asked) -> Iterator[Subject | None]:
    """The reference program, built, if there is one. The judge's time limit is not for it."""
    if asked.rival is None:
        yield None
        return
    with built(Submission.of_text(asked.rival).for_problem(problem)) as program:
        yield partial(run_program, problem, program, Limits(asked.reference_seconds))
