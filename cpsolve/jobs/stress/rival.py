"""Sizes that our own methods do not reach, where a second program gives the answers."""

import time
from collections.abc import Sequence
from contextlib import suppress

from cpsolve.contest.subjects import Outcome
from cpsolve.core.errors import NoVerdictError
from cpsolve.core.types import Instance
from cpsolve.jobs.descent import descend
from cpsolve.jobs.generate import Case, seeded
from cpsolve.jobs.stress.trials import Trial, Trials

_LEAST_RUNS, _MOST_RUNS, _SECONDS = 12, 200, 5.0
_THOROUGH = 2  # of those, get a longer run of the build that checks bounds
_SHRINK_SECONDS, _DECIDING_SECONDS = 10.0, 20.0
_STREAM = 3 * 10**6  # of random numbers, apart from those of the other runs


def failure_beside_rival(trials: Trials, seed: int) -> Trial | None:
    """Run both programs on large inputs. Gives the first where this one fails, or differs."""
    generator, judge, deadline = trials.generator, trials.judge, time.monotonic() + _SECONDS
    families = [family for family in generator.families() if not family.every_size]
    for run in range(_MOST_RUNS):
        if run >= _LEAST_RUNS and time.monotonic() > deadline:
            break
        rng, family = seeded(seed, _STREAM + run), families[run // 2 % len(families)]
        sides = (rng.randint(side // 3, side + 1) if run % 2 else side for side in judge.largest)
        boards = [generator.make(family, rng, judge.nearest(tuple(sides)))]
        answers = trials.rivals_answers(boards)
        case = Case(boards, answers, family.name, by_rival=True, words=answers)
        trial = trials.record(case, thorough=run < _THOROUGH)
        if trial.outcome.failure:
            return trial._replace(case=case._replace(expected=None, by_rival=False))
        if trial.verdict != "passed":
            return _decided(trials, trial)
    return None


def _decided(trials: Trials, trial: Trial) -> Trial:
    """The difference, made small enough for us to tell who is right, if it can be."""
    deadline, [*boards] = time.monotonic() + _SHRINK_SECONDS, trial.case.boards

    def differ(smaller: Sequence[Instance]) -> bool:
        theirs, ours = trials.rivals_answers(smaller), trials.of_boards(smaller).outcome.answers
        return theirs is not None and ours is not None and theirs != ours

    generator, judge = trials.generator, trials.judge
    [board] = descend(generator, judge, boards, differ, lambda: time.monotonic() < deadline)
    trial = trials.of_boards([board])
    with suppress(NoVerdictError):
        return trials.answered(trial, _DECIDING_SECONDS)  # which raises if the rival is wrong
    theirs = trials.rivals_outcome([board])
    if _shows_better(trials, trial.outcome, theirs):
        raise trials.wrong_rival([board], "the program shows a valid solution that is better")
    is_beaten = _shows_better(trials, theirs, trial.outcome)
    answers = list(theirs.answers or ())
    case = Case([board], answers, by_rival=True, is_disputed=not is_beaten, words=answers)
    return trial._replace(case=case)


def _shows_better(trials: Trials, one: Outcome, other: Outcome) -> bool:
    """Whether the first shows a solution, which the rules have scored, that beats the other."""
    return one.shows_solutions and trials.problem.question.better(*one.values, *other.values)
