"""A failing input made small and plain, through inputs that the judge could send."""

import time
from collections.abc import Iterator, Sequence
from math import prod

from cpsolve.core.problem import Problem
from cpsolve.core.testing import Judge
from cpsolve.core.types import Instance
from cpsolve.jobs.descent import descend
from cpsolve.jobs.generate import seeded
from cpsolve.jobs.stress.trials import Trial, Trials

_SMALLER_TRIES, _SMALLER_SECONDS = 400, 3.0


def shrink(trials: Trials, judge: Judge, failure: Trial, seed: int) -> Trial:
    """Steps end at a local minimum, so fresh boards that are smaller still are tried as well."""

    def fails(boards: Sequence[Instance]) -> bool:
        return trials.of_boards(boards).verdict == failure.verdict

    deadline = None
    while True:
        boards = descend(trials.problem.inputs, judge, failure.case.boards, fails)
        failure = failure if boards is failure.case.boards else trials.of_boards(boards)
        deadline = deadline or time.monotonic() + _SMALLER_SECONDS
        for boards in _smaller_inputs(trials.problem, judge, failure, seed):
            if time.monotonic() > deadline:
                return failure
            if fails(boards):
                failure = trials.of_boards(boards)
                break
        else:
            return failure


def _smaller_inputs(
    problem: Problem, judge: Judge, failure: Trial, seed: int
) -> Iterator[list[Instance]]:
    if len(failure.case.boards) > 1:
        return
    [board] = failure.case.boards
    # An input that is no board has no cells to go by; there, its text must be shorter.
    shapes = [it for it in judge.shapes(10) if prod(it) < (prod(board.shape) or 101)]
    # Thin boards are many and seldom fail, so a shape's share grows with its shorter side.
    shapes = [shape for shape in shapes for _ in range(min(shape) ** 2)]
    rng, families = seeded(seed, failure.cells), problem.inputs.families()
    for attempt in range(_SMALLER_TRIES if shapes else 0):
        shape = shapes[rng.randint(len(shapes))]
        made = problem.inputs.make(families[attempt % len(families)], rng, shape)
        if made.size < board.size:
            yield [made]
