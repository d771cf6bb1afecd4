"""Inputs of the judge's largest size, where tables overflow, even if we cannot answer them."""

import time
from contextlib import suppress

from cpsolve.core.errors import NoVerdictError
from cpsolve.jobs.generate import Case, seeded
from cpsolve.jobs.stress.trials import Trial, Trials

_ENOUGH = 5  # runs at that size, with their answers checked, to need no more
_INPUTS = 8
_THOROUGH = 2  # of those, get a longer run of the build that checks bounds
# Nobody can tell which inputs are cheap to solve. So each gets a brief try, and one a long one.
_BRIEF_SECONDS, _ALL_BRIEF_SECONDS, _LONG_SECONDS = 1.5, 3.0, 10.0
_STREAM = 2 * 10**6  # of random numbers, apart from those of the planned runs


def failure_at_largest(trials: Trials, seed: int) -> Trial | None:
    """Run some inputs of the largest size, unless the search has. Gives the first that fails."""
    generator, judge, history = trials.generator, trials.judge, trials.history
    shape = judge.nearest(judge.largest)
    at_largest = [trial for trial in history if shape in map(generator.shape_of, trial.case.boards)]
    if len(at_largest) >= _ENOUGH:
        return None

    families = [family for family in generator.families() if not family.every_size]
    first = len(history)
    for index in range(_INPUTS):
        family = families[index % len(families)]
        board = generator.make(family, seeded(seed, _STREAM + index), shape)
        trial = trials.record(Case([board], None, family.name), thorough=index < _THOROUGH)
        if trial.verdict != "passed":
            return trial

    def answer(place: int, seconds: float) -> None:
        with suppress(NoVerdictError):
            history[place] = trials.answered(history[place], seconds)

    places, deadline = range(first, len(history)), time.monotonic() + _ALL_BRIEF_SECONDS
    for place in places:
        if time.monotonic() < deadline:
            answer(place, _BRIEF_SECONDS)
        if history[place].verdict != "passed":
            return history[place]
    unanswered = [place for place in places if history[place].case.expected is None]
    if unanswered and not any(trial.case.is_telling for trial in history[first:]):
        answer(unanswered[0], _LONG_SECONDS)
    return next((trial for trial in history[first:] if trial.verdict != "passed"), None)
