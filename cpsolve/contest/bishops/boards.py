"""The judge's boards, and families of them aimed at the ways that solutions go wrong.

Baekjoon 1799 sends `N`, then N rows of N spaced values.
"""

import numpy as np

from cpsolve.contest.generating import Family, Judge, Random
from cpsolve.contest.grid.cells import Board, mark
from cpsolve.contest.grid.format import Format
from cpsolve.contest.grid.patterns import COMMON, CORNERS
from cpsolve.core.types import Shape

JUDGE = Judge((10, 10), seconds=10, square=True)
FORMAT = Format({"1": 1, "0": 0}, np.bool_, size="n", spaced=True)

EXAMPLE = ("11101", "01110", "11011", "01100", "10111")


def chain(rng: Random, shape: Shape) -> Board:
    """A path that turns at every square, so that one bad choice is mended only at its far end."""
    squares = [(rng.randint(shape[0]), rng.randint(shape[1]))]
    sign, used = -1, {(1, sum(squares[0])), (-1, squares[0][0] - squares[0][1])}
    while True:
        line = squares[-1][0] + sign * squares[-1][1]
        on_line = ((line - sign * column, column) for column in range(shape[1]))
        onward = [
            (r, c) for r, c in on_line if 0 <= r < shape[0] and (-sign, r - sign * c) not in used
        ]
        if not onward:
            return mark(shape, squares)
        row, column = onward[rng.randint(len(onward))]
        squares.append((row, column))
        sign = -sign
        used.add((sign, row + sign * column))


def crowded(rng: Random, shape: Shape) -> Board:
    """A few lines hold all the squares, so the answer is far below the lines in use."""
    row, column = np.indices(shape)
    diagonal, antidiagonal = rng.random_sample((2, sum(shape))) < 0.25
    board: Board = diagonal[row - column] | antidiagonal[row + column]
    return board


def mirrored(rng: Random, shape: Shape) -> Board:
    """A sparse board whose top-left square part is symmetric about the main diagonal."""
    board: Board = rng.random_sample(shape) < 0.2
    side = min(shape)
    board[:side, :side] |= board[:side, :side].T
    return board


def families() -> tuple[Family, ...]:
    """The kinds of board that tests of a bishops solver are drawn from."""
    return (
        *COMMON,
        Family("chain", "greedy choices, and long augmenting paths", chain),
        Family("crowded", "counting lines in place of matching them", crowded, (0.7, 1.0, 0.5)),
        Family("mirrored", "diagonals that are confused with their reflections", mirrored),
        CORNERS,
    )
