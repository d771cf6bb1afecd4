"""The planned runs of a stress test, from the tiniest input up, until one fails."""

import time
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import chain
from math import prod

from cpsolve.contest.problem import Problem
from cpsolve.core.errors import NoVerdictError
from cpsolve.jobs.generate import Case, Scope, stress_case, within_reach
from cpsolve.jobs.stress.trials import Trial, Trials
from cpsolve.running.asking import ask
from cpsolve.running.limits import Limits
from cpsolve.running.threads import map_ahead

Progress = Callable[[int, int | None], None]  # takes the runs done, and their number

_PATIENCE = 8.0  # seconds for a reference answer, where a smaller input would do as well
# By default: up to this many runs, but past the least only while this many seconds last.
MOST_RUNS, LEAST_RUNS, SECONDS = 2000, 100, 6.0


def first_failure(
    trials: Trials, runs: int | None, seed: int, jobs: int, progress: Progress
) -> Trial | None:
    """Run the planned cases, `jobs` at a time, up to the first that fails."""
    total, deadline = runs or MOST_RUNS, time.monotonic() + SECONDS
    with ExitStack() as stack:
        cases = stack.enter_context(closing(_cases(trials.problem, trials.judge, seed, total)))
        if jobs > 1:
            ran = stack.enter_context(closing(map_ahead(trials.run, cases, jobs)))
        else:
            ran = (trials.run(case) for case in cases)
        for done, trial in enumerate(map(trials.keep, ran), 1):
            if trial.verdict != "passed":
                return trial
            progress(done, total)
            if runs is None and done >= LEAST_RUNS and time.monotonic() > deadline:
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
        size = total
        seconds = min(judge.reference_seconds, _PATIENCE)
        # On the small inputs that come first, CP-SAT is done before a DP is planned.
        first = "" if problem.question.counts else "cpsat"
        judge = replace(judge, reference_seconds=seconds, favourite=first)

    def here(run: int) -> Case:
        nonlocal judge
        case = stress_case(problem, judge, seed, run)
        judge = within_reach(problem.generator, judge, case)
        return case

    def batch(start: int) -> tuple[list[Case], range]:
        runs = range(start, min(start + size, total))
        work = partial(planned_cases, problem, judge, seed, runs)
        made = ask("finding the right answers", work, Limits(), "cases")
        return made, runs[len(made) :]

    yield from map(here, range(min(size, total)))  # most failures come before a worker could start
    with closing(map_ahead(batch, range(size, total, size), 1)) as batches:
        for made, missing in batches:
            yield from chain(made, map(here, missing))
