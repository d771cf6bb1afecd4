"""A solution run on board after board until it fails; the failure then shrunk and diagnosed."""

import time
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import chain
from math import prod

import numpy as np

from cpsolve.core.errors import CpsolveError, InputError, NoVerdictError
from cpsolve.core.problem import Problem
from cpsolve.core.result import Result
from cpsolve.core.testing import Judge
from cpsolve.core.types import Instance
from cpsolve.jobs.generate import Case, seeded, stress_case, within_reach
from cpsolve.jobs.stress.diagnose import diagnose
from cpsolve.jobs.stress.report import Coverage, StressReport
from cpsolve.jobs.stress.shrink import shrink
from cpsolve.jobs.stress.trials import Trial, Trials
from cpsolve.jobs.subjects import Subject
from cpsolve.running import workers
from cpsolve.running.limits import Limits, StoppedError
from cpsolve.running.threads import map_ahead

_PATIENCE = 8.0  # seconds for a reference answer, where a smaller input would do as well
# By default: up to this many runs, but past the least only while this many seconds last.
MOST_RUNS, LEAST_RUNS, SECONDS = 2000, 100, 6.0


def stress(
    problem: Problem,
    subject: Subject,
    judge: Judge,
    *,
    runs: int | None = None,
    seed: int = 1,
    jobs: int = 1,
    progress: Callable[[int, int | None], None] = lambda done, total: None,
) -> StressReport:
    seeded(seed)  # refuse a bad seed before anything runs
    if runs is not None and not (isinstance(runs, int | np.integer) and runs >= 1):
        raise InputError("the number of runs is a whole number, at least 1")
    trials = Trials(problem, subject, judge)
    first = _first_failure(trials, judge, runs, seed, jobs, progress)
    report = _report(trials, seed, first)
    if first is None or first.verdict == "time-limit":
        return report

    progress(0, None)
    if trials.run(first.case).verdict != first.verdict:
        unsteady = "A second run on this input ended differently, so it was not shrunk."
        return replace(report, notes=[f"{unsteady} Look for randomness or uninitialised memory."])
    failure = shrink(trials, judge, first, seed)
    mistake = diagnose(trials, judge, seed) if failure.verdict == "wrong-answer" else None
    references = trials.references(failure)
    notes = _doubts(failure, references)
    if len(failure.case.boards) > 1 and all(
        trials.of_boards([board]).verdict == "passed" for board in failure.case.boards
    ):
        notes.append("Each of these boards passes alone, so something carries over between them.")
    return replace(
        report,
        diagnosis=mistake.description if mistake else None,
        failure=failure,
        references=references,
        notes=notes,
    )


def replay(
    problem: Problem, subject: Subject, judge: Judge, boards: Sequence[Instance], seed: int
) -> StressReport:
    """One run on one given input."""
    trials = Trials(problem, subject, judge)
    trial = trials.of_boards(boards)
    return _report(trials, seed, None if trial.verdict == "passed" else trial)


def planned_cases(problem: Problem, judge: Judge, seed: int, runs: range) -> list[Case]:
    """Run in a worker. It ends early at a board with no reference, so the rest still count."""
    cases: list[Case] = []
    for run in runs:
        try:
            cases.append(stress_case(problem, judge, seed, run))
        except NoVerdictError:
            break
    return cases


def _first_failure(
    trials: Trials,
    judge: Judge,
    runs: int | None,
    seed: int,
    jobs: int,
    progress: Callable[[int, int | None], None],
) -> Trial | None:
    total, deadline = runs or MOST_RUNS, time.monotonic() + SECONDS
    with ExitStack() as stack:
        cases = stack.enter_context(closing(_cases(trials.problem, judge, seed, total)))
        if jobs > 1:
            ran = stack.enter_context(closing(map_ahead(trials.run, cases, jobs)))
        else:
            ran = (trials.run(case) for case in cases)
        for done, trial in enumerate(ran, 1):
            if trial.verdict == "time-limit":  # a busy machine must not convict a right program
                trial = trials.run(trial.case)
            trials.history.append(trial)
            if trial.verdict != "passed":
                return trial
            progress(done, total)
            if runs is None and done >= LEAST_RUNS and time.monotonic() > deadline:
                break
    return None


def _cases(problem: Problem, judge: Judge, seed: int, total: int) -> Generator[Case, None, None]:
    """The planned cases. A worker makes and solves the next batch while this one is being run."""
    size = 25 if prod(judge.largest) <= 400 else 1
    if judge.gives_way:  # a problem file: its answers come from a worker anyway
        size, judge = (
            total,
            replace(judge, reference_seconds=min(judge.reference_seconds, _PATIENCE)),
        )

    def here(run: int) -> Case:
        nonlocal judge
        case = stress_case(problem, judge, seed, run)
        judge = within_reach(judge, case)
        return case

    def batch(start: int) -> tuple[list[Case], range]:
        runs = range(start, min(start + size, total))
        task = partial(planned_cases, problem, judge, seed, runs)
        try:
            made: list[Case] = workers.call("cases", task, Limits()).value
        except StoppedError as stop:
            error = CpsolveError if stop.cause == "crash" else NoVerdictError
            raise error(f"no reference answer: {stop}") from None
        return made, runs[len(made) :]

    yield from map(here, range(min(size, total)))  # most failures come before a worker could start
    with closing(map_ahead(batch, range(size, total, size), 1)) as batches:
        for made, missing in batches:
            yield from chain(made, map(here, missing))


def _report(trials: Trials, seed: int, failure: Trial | None) -> StressReport:
    problem, history = trials.problem, trials.history
    shapes = [board.shape for trial in history for board in trial.case.boards]
    coverage = Coverage(
        Counter(trial.case.family for trial in history if trial.case.family),
        len(shapes),
        max(shapes, key=prod),
        max(trial.outcome.seconds for trial in history),
    )
    if failure is None:
        notes = list(dict.fromkeys(it.outcome.note for it in history if it.outcome.note))[:3]
        if unvouched := sum(it.case.unvouched for it in history):
            notes.append(f"only the model vouches for {unvouched:,} answers, too large for `brute`")
        if any(it.case.slow for it in history) and trials.judge.gives_way:
            largest = problem.inputs.describe(trials.judge.largest)
            notes.append(
                f"the reference grew slow, so inputs were kept smaller; the judge goes to {largest}"
            )
        return StressReport(problem, seed, "passed", len(history), None, coverage, notes=notes)
    references = trials.references(failure)
    return StressReport(
        problem,
        seed,
        failure.verdict,
        len(history),
        None,
        coverage,
        failure,
        failure,
        references,
        _doubts(failure, references),
    )


def _doubts(failure: Trial, references: Sequence[Result]) -> list[str]:
    doubt = "Only the model vouches for the expected answer: this input is too large for `brute`."
    notes = (note for it in references for note in it.notes)
    doubts = [*[doubt] * failure.case.unvouched, *(f"{it[0].upper()}{it[1:]}." for it in notes)]
    return list(dict.fromkeys(doubts)) if failure.verdict == "wrong-answer" else []
