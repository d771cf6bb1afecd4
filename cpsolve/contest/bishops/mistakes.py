"""Wrong bishops solvers, as people publish them."""

from collections.abc import Callable, Hashable
from functools import partial

import numpy as np

from cpsolve.contest.generating import Mistake, each_board
from cpsolve.contest.grid.cells import Board, cells
from cpsolve.core.types import Cell
from cpsolve.solvers.arrays import Bipartite

Key = Callable[[int, int], Hashable]


def _most(
    board: Board, diagonal: Key = lambda r, c: r - c, antidiagonal: Key = lambda r, c: r + c
) -> int:
    """The most bishops, if these keys are taken to name a square's two lines."""
    lines: dict[Hashable, int] = {}
    left, right = (
        np.array(
            [lines.setdefault((side, key(*square)), len(lines)) for square in cells(board)],
            dtype=int,
        )
        for side, key in enumerate((diagonal, antidiagonal))
    )
    from cpsolve.solvers.flow import matching_and_cover  # late: checking a proof needs no solver

    return int(matching_and_cover(Bipartite(len(lines), left, right))[0].sum())


def _first_fit(board: Board, order: Callable[[Cell], tuple[int, ...]] = tuple) -> int:
    diagonals, antidiagonals = set(), set()
    for row, column in sorted(cells(board), key=order):
        if row - column not in diagonals and row + column not in antidiagonals:
            diagonals.add(row - column)
            antidiagonals.add(row + column)
    return len(diagonals)


def _with_walls(board: Board) -> int:
    def start(row: int, column: int, step: int) -> Cell:
        while row and 0 <= column - step < board.shape[1] and board[row - 1, column - step]:
            row, column = row - 1, column - step
        return row, column

    return _most(board, partial(start, step=1), partial(start, step=-1))


def _flat_colours(board: Board) -> int:
    odd = np.arange(board.size).reshape(board.shape) % 2 == 1
    return _most(board & odd) + _most(board & ~odd)


def mistakes() -> tuple[Mistake, ...]:
    """The known wrong solvers, by which a wrong answer's cause can be named."""
    orders = (
        lambda square: square[::-1],
        lambda square: (-square[0], -square[1]),
        lambda square: (sum(square), square[0]),
        lambda square: (sum(square), square[1]),
    )
    return (
        Mistake(
            "absolute-diagonals",
            "diagonals are keyed by |row − column|, which merges each with its reflection",
            each_board(partial(_most, diagonal=lambda r, c: abs(r - c))),
        ),
        Mistake(
            "first-fit",
            "it greedily takes the first square that fits (first fit)",
            each_board(_first_fit, *(partial(_first_fit, order=order) for order in orders)),
        ),
        Mistake(
            "walls",
            "forbidden squares are treated as walls, though they block nothing",
            each_board(_with_walls),
        ),
        Mistake(
            "flat-colours",
            "colours are taken from the flat index row·N + column, which is wrong on even boards",
            each_board(_flat_colours),
        ),
        Mistake(
            "one-direction",
            "only one of the two diagonal directions is checked",
            each_board(
                partial(_most, diagonal=lambda r, c: (r, c)),
                partial(_most, antidiagonal=lambda r, c: (r, c)),
            ),
        ),
        Mistake(
            "forbidden-ignored",
            "forbidden squares are used",
            each_board(lambda board: _most(board | True)),
        ),
        Mistake(
            "inverted",
            "0 is read as allowed and 1 as forbidden",
            each_board(lambda board: _most(~board)),
        ),
    )
