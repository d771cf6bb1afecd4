"""The planned runs of a stress test, from the tiniest input up, until one fails."""

import time
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import chain
from math import prod

from cpsolve.contest.problem import Problem
from cpsolve.core.errors import NoVerdictError
from cpsolve.jobs.generate import Case, Scope, hasty, stress_case, within_reach
from cpsolve.jobs.stress.trials import Trial, Trials
from cpsolve.running.asking import ask
from cpsolve.running.limits import Limits
from cpsolve.running.threads import map_ahead

Progress = Callable[[int, int | None], None]  # takes the runs done, and their number

_PATIENCE = 8.0  # seconds for a reference answer, where a smaller input would do as well
_CHECKED_SHARE = 0.3  # of the time, for the build that checks bounds
_FIRST_RUNS = 40  # among which most failures come, before a second worker could start
# By default: up to this many runs, but past the least only while this many seconds last.
MOST_RUNS, LEAST_RUNS, SECONDS = 5000, 100, 13.0
_WANTED_RUNS = 750  # which catch a fault on 1 input in 250, 19 times in 20


def is_enough(done: int, runs: int | None, start: float) -> bool:
    """Whether a search that began at this `time.monotonic` has made its runs, or spent its time."""
    spent = time.monotonic() - start
    if runs is None and done >= LEAST_RUNS and spent > SECONDS:
        is_within_reach = done / spent * 2 * SECONDS >= _WANTED_RUNS  # as on a busy machine
        return done >= _WANTED_RUNS or not is_within_reach
    return done >= (runs or MOST_RUNS)


class _Rationing:
    """The build that checks bounds is slow to start, so later runs get it only now and then."""

    def __init__(self, run: Callable[[Case, bool], Trial]) -> None:
        """`run` is told whether to check bounds."""
        self._run, self._start = run, time.monotonic()
        self._runs, self._spent = 0, 0.0

    def __call__(self, case: Case) -> Trial:
        """The case's trial. One that fails always has its bounds checked."""
        self._runs += 1
        began = time.monotonic()
        if self._runs <= LEAST_RUNS or self._spent <= _CHECKED_SHARE * (began - self._start):
            trial = self._run(case, True)
            self._spent += time.monotonic() - began - trial.outcome.seconds
            return trial
        trial = self._run(case, False)
        if trial.verdict in ("passed", "time-limit"):
            return trial
        checked = self._run(case, True)
        return trial if checked.verdict == "passed" else checked


def each_run(
    run: Callable[[Case, bool], Trial], cases: Iterable[Case], jobs: int
) -> Generator[Trial, None, None]:
    """The cases' trials in order, `jobs` at a time. Close it when done."""
    rationed = _Rationing(run)
    yield from map_ahead(rationed, cases, jobs) if jobs > 1 else map(rationed, cases)


def first_failure(
    trials: Trials, runs: int | None, seed: int, jobs: int, progress: Progress
) -> Trial | None:
    """Run the planned cases, `jobs` at a time, up to the first that fails."""
    total, start = runs or MOST_RUNS, time.monotonic()
    with ExitStack() as stack:
        cases = stack.enter_context(closing(_cases(trials.problem, trials.judge, seed, total)))
        ran = stack.enter_context(closing(each_run(trials.run, cases, jobs)))
        for done, trial in enumerate(map(trials.keep, ran), 1):
            if trial.verdict != "passed":
                return trial
            progress(done, total)
            if is_enough(done, runs, start):
                break
    return None


def model_has_solutions(problem: Problem, judge: Scope, seed: int) -> bool:
    """Whether any case of a default search has a valid solution."""
    with closing(_cases(problem, judge, seed, LEAST_RUNS)) as cases:
        return any(case.has_solution for case in cases)


def planned_cases(problem: Problem, judge: Scope, seed: int, runs: range) -> list[Case]:
    """Run in a worker. It ends early at a board with no reference, so the rest still count."""
    cases: list[Case] = []
    for run in runs:
        try:
            cases.append(stress_case(problem, judge, seed, run))
        except NoVerdictError:
            break
    return cases


def _cases(problem: Problem, judge: Scope, seed: int, total: int) -> Generator[Case, None, None]:
    """The planned cases. A worker makes and solves the next batch while this one is being run."""
    size = 25 if prod(judge.largest) <= 400 else 1
    if judge.gives_way:  # a problem file: its answers come from a worker anyway
        size = _FIRST_RUNS
        seconds = min(judge.reference_seconds, _PATIENCE)
        # On the small inputs that come first, CP-SAT is done before a DP is planned.
        first = "" if problem.question.counts else "cpsat"
        judge = replace(judge, reference_seconds=seconds, favourite=first)

    def here(run: int) -> Case:
        nonlocal judge
        if run == LEAST_RUNS:  # the model has been tried; from here on the program bears it out
            judge = hasty(problem, judge)
        case = stress_case(problem, judge, seed, run)
        judge = within_reach(problem.generator, judge, case)
        return case

    def batch(start: int) -> tuple[list[Case], range]:
        runs = range(start, min(start + size, total))
        work = partial(planned_cases, problem, judge, seed, runs)
        made = ask("finding the right answers", work, Limits(), "cases")
        return made, runs[len(made) :]

    yield from map(here, range(min(size, total)))  # most failures come before a worker could start
    if judge.gives_way:
        yield from map_ahead(here, range(size, total), 1)
        return
    with closing(map_ahead(batch, range(size, total, size), 1)) as batches:
        for made, missing in batches:
            yield from chain(made, map(here, missing))
