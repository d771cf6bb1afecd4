"""A failing input made small and plain, through inputs that the judge could send."""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

import numpy as np

from cpsolve.core.grid import Board
from cpsolve.core.problem import Problem
from cpsolve.core.testing import Judge
from cpsolve.jobs.generate import make_board, seeded
from cpsolve.jobs.stress.trials import Trial, Trials

_SMALLER_TRIES, _SMALLER_SECONDS = 400, 3.0


def shrink(trials: Trials, judge: Judge, failure: Trial, seed: int) -> Trial:
    """Steps end at a local minimum, so fresh boards that are smaller still are tried as well."""
    deadline = None
    while True:
        failure = _descend(trials, judge, failure)
        deadline = deadline or time.monotonic() + _SMALLER_SECONDS
        for boards in _smaller_inputs(trials.problem, judge, failure, seed):
            if time.monotonic() > deadline:
                return failure
            if (trial := trials.of_boards(boards)).verdict == failure.verdict:
                failure = trial
                break
        else:
            return failure


def steps(problem: Problem, judge: Judge, boards: Sequence[Board]) -> Iterator[list[Board]]:
    """Every input that is one step simpler, the biggest steps first."""
    boards = list(boards)
    if len(boards) > 1:
        yield from ([board] for board in boards)
        yield from (boards[:i] + boards[i + 1 :] for i in range(len(boards)))
    for change in (partial(_smaller, judge=judge), partial(_plainer, problem=problem)):
        for i, board in enumerate(boards):
            yield from ([*boards[:i], new, *boards[i + 1 :]] for new in change(board))


def _descend(trials: Trials, judge: Judge, failure: Trial) -> Trial:
    """Take steps that keep the verdict until none does."""
    resume = 0  # after a success, go on from that place rather than retry all before it
    while True:
        for place, boards in enumerate(steps(trials.problem, judge, failure.case.boards)):
            if place >= resume and (trial := trials.of_boards(boards)).verdict == failure.verdict:
                failure, resume = trial, place if trial.cells == failure.cells else 0
                break
        else:
            if resume == 0:
                return failure
            resume = 0


def _smaller(board: Board, judge: Judge) -> Iterator[Board]:
    """The board less a band of rows or of columns; less one of each, if it must stay square."""
    rows, columns = board.shape
    for width in sorted(
        {max(rows, columns) // 2, max(rows, columns) // 4, 2, 1} - {0}, reverse=True
    ):
        row_bands, column_bands = (_bands(side, width) for side in board.shape)
        if judge.square:
            cuts = list(product(row_bands, column_bands))
        else:
            cuts = [*product(row_bands, [range(0)]), *product([range(0)], column_bands)]
        for row_band, column_band in cuts:
            if judge.allows((rows - len(row_band), columns - len(column_band))):
                yield np.delete(np.delete(board, row_band, axis=0), column_band, axis=1)


def _bands(side: int, width: int) -> list[range]:
    starts = {*range(0, side - width + 1, width), side - width} if width < side else set()
    return [range(start, start + width) for start in sorted(starts, reverse=True)]


def _plainer(board: Board, problem: Problem) -> Iterator[Board]:
    for cell, value in np.ndenumerate(board):
        for simpler in problem.simpler(int(value)):
            plainer = board.copy()
            plainer[cell] = simpler
            yield plainer


def _smaller_inputs(
    problem: Problem, judge: Judge, failure: Trial, seed: int
) -> Iterator[list[Board]]:
    if len(failure.case.boards) > 1:
        return
    sides = (range(1, min(side, 10) + 1) for side in judge.largest)
    shapes = [it for it in product(*sides) if judge.allows(it) and it[0] * it[1] < failure.cells]
    # Thin boards are many and seldom fail, so a shape's share grows with its shorter side.
    shapes = [shape for shape in shapes for _ in range(min(shape) ** 2)]
    rng, families = seeded(seed, failure.cells), problem.families()
    for attempt in range(_SMALLER_TRIES if shapes else 0):
        shape = shapes[rng.randint(len(shapes))]
        yield [make_board(problem, families[attempt % len(families)], rng, shape)]
