"""Input after input, until the program fails or the time is spent."""

import time
from contextlib import closing

from cpsolve.jobs.generate import Case
from cpsolve.jobs.stress.duel.inputs import Inputs
from cpsolve.jobs.stress.duel.referee import Referee
from cpsolve.jobs.stress.program import CHECKED_IN_SEARCH, Asked
from cpsolve.jobs.stress.search import MOST_RUNS, Progress, each_run, is_enough
from cpsolve.jobs.stress.trials import Trial
from cpsolve.running.threads import map_ahead

_SLOW_SECONDS = 1.0  # for the reference; then sizes fall, if the generator takes one
_MOST_LATE = 3  # inputs in a row that the reference does not answer


def search(referee: Referee, inputs: Inputs, asked: Asked, progress: Progress) -> list[Trial]:
    """Every trial, up to the first that fails. The next input is made while one is being run."""
    total, start, history = asked.runs or MOST_RUNS, time.monotonic(), list[Trial]()

    def case_of(run: int) -> Case:
        size = inputs.size_of(run)
        case = referee.case(inputs.of_run(run, size))
        if case.seconds > _SLOW_SECONDS or case.output is None:
            inputs.keep_below(size)
        return case

    def trial_of(case: Case, checks_bounds: bool) -> Trial:
        return referee.trial(case, CHECKED_IN_SEARCH if checks_bounds else 0)

    with (
        closing(map_ahead(case_of, range(total), asked.jobs)) as cases,
        closing(each_run(trial_of, cases, asked.jobs)) as trials,
    ):
        for trial in trials:
            history.append(trial)
            progress(len(history), total)
            is_late = [own.case.output is None for own in history[-_MOST_LATE:]]
            if trial.verdict != "passed" or is_late.count(True) == _MOST_LATE:
                break
            if is_enough(len(history), asked.runs, start):
                break
    return history
