"""Wrong paper solvers, as people publish them."""

from collections.abc import Callable
from functools import partial

import numpy as np

from cpsolve.contest.generating import Mistake, each_board
from cpsolve.contest.grid.cells import Board, span
from cpsolve.contest.paper.segments import possible_strips
from cpsolve.core.types import Cell


def _rows(board: Board) -> int:
    return sum(int("".join(map(str, row))) for row in board.tolist())


def _columns(board: Board) -> int:
    return _rows(board.T)


def _rows_or_columns(board: Board) -> int:
    return max(_rows(board), _columns(board))


def _longer_side(board: Board, if_square: Callable[[Board], int]) -> int:
    rows, columns = board.shape
    if rows == columns:
        return if_square(board)
    return _rows(board) if columns > rows else _columns(board)


def _trimmed(board: Board, then: Callable[[Board], int], all_sides: bool) -> int:
    row, column = np.nonzero(board)
    if len(row) == 0:
        return 0
    if all_sides:
        board = board[: row.max() + 1, : column.max() + 1]
    return then(board[row.min() :, column.min() :])


def _largest_first(board: Board) -> int:
    total = 0
    used: set[Cell] = set()
    for strip in sorted(possible_strips(board), key=lambda strip: -strip.number):
        if used.isdisjoint(run := span(strip.first, strip.last)):
            total += strip.number
            used.update(run)
    return total


def mistakes() -> tuple[Mistake, ...]:
    """The known wrong solvers, by which a wrong answer's cause can be named."""
    longer = [
        partial(_longer_side, if_square=tie_break)
        for tie_break in (_rows, _columns, _rows_or_columns)
    ]
    trimmed = [
        partial(_trimmed, then=solver, all_sides=all_sides)
        for solver in longer
        for all_sides in (False, True)
    ]
    return (
        Mistake(
            "rows-or-columns",
            "it takes the better of all rows and all columns, and never mixes them",
            each_board(_rows_or_columns),
        ),
        Mistake("longer-side", "it always cuts along the longer side", each_board(*longer)),
        Mistake(
            "trimmed-longer-side",
            "it trims the zero borders, then cuts along the longer side",
            each_board(*trimmed),
        ),
        Mistake("one-direction", "it cuts in one direction only", each_board(_rows, _columns)),
        Mistake(
            "largest-first", "it greedily cuts the largest strip first", each_board(_largest_first)
        ),
    )
