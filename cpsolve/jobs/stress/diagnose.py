"""The catalogued mistake that reproduces every answer of a wrong solution, if there is one."""

from collections.abc import Sequence
from dataclasses import replace

from cpsolve.contest.generating import FileSolver, Mistake
from cpsolve.core.errors import NoVerdictError
from cpsolve.jobs.generate import Case, Scope, planned_case
from cpsolve.jobs.stress.trials import Trial, Trials

_PROBE_SIDE = 7  # small enough for a slow solution to answer
_POOL = 300
_PROBES_WHERE_WRONG, _PROBES_WHERE_RIGHT = 30, 10

Suspects = list[tuple[Mistake, FileSolver]]


def diagnose(trials: Trials, judge: Scope, seed: int) -> Mistake | None:
    """The one known mistake that answers as the solution does, found by more runs, or None."""
    everyone = [
        (mistake, way) for mistake in trials.problem.known_mistakes() for way in mistake.ways
    ]
    suspects = _consistent(everyone, trials.history)
    if not suspects:
        return None
    modest = replace(judge, largest=judge.nearest((_PROBE_SIDE, _PROBE_SIDE)))
    pool = [planned_case(trials.problem, modest, seed, 10**6 + run) for run in range(_POOL)]
    probed: list[FileSolver] = []
    while unprobed := [way for _, way in suspects if way not in probed]:
        probed.append(unprobed[0])
        for case in _probes(unprobed[0], [way for _, way in everyone], pool):
            suspects = _consistent(suspects, [trials.of_boards(case.boards)])
            if not any(way is unprobed[0] for _, way in suspects):
                break
    named = {mistake.name: mistake for mistake, _ in suspects}
    return named.popitem()[1] if len(named) == 1 else None


def _probes(way: FileSolver, rivals: list[FileSolver], pool: list[Case]) -> list[Case]:
    """Cases that part `way` from each rival, then those where a subtler mistake would differ."""
    answers = [(case, way(case.boards)) for case in pool]
    parting = [
        next((case for case, answer in answers if rival(case.boards) != answer), pool[0])
        for rival in rivals
        if rival is not way
    ]
    wrong = [case for case, answer in answers if answer != case.expected]
    right = [case for case, answer in answers if answer == case.expected]
    return parting + wrong[:_PROBES_WHERE_WRONG] + right[:_PROBES_WHERE_RIGHT]


def _consistent(suspects: Suspects, history: Sequence[Trial]) -> Suspects:
    """The suspects that give the same answers as the solution did in all these trials."""

    def reproduces(way: FileSolver, trial: Trial) -> bool:
        try:
            return way(trial.case.boards) == trial.outcome.answers
        except NoVerdictError:
            return False

    # The latest trials are the small failing ones, which rule most suspects out at once.
    return [
        (mistake, way)
        for mistake, way in suspects
        if all(reproduces(way, trial) for trial in reversed(history))
    ]
