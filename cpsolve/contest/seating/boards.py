"""The judge's classrooms, and families of them aimed at the ways that solutions go wrong.

Baekjoon 1014 sends the number of boards, then `rows columns` and the rows of each.
"""

import numpy as np

from cpsolve.contest.generating import Family, Judge, Random, Site
from cpsolve.contest.grid.cells import Board
from cpsolve.contest.grid.format import Format
from cpsolve.contest.grid.patterns import COMMON, CORNERS
from cpsolve.core.types import Cell, Shape

LEETCODE = Site("LeetCode", "Solution", "maxStudents", (8, 8), by_cell=True, counted=True)
JUDGE = Judge((10, 10), seconds=2, boards=20, site=LEETCODE)
FORMAT = Format({".": 1, "x": 0, "X": 0, "#": 0}, np.bool_, boards="count")

# Neither the even nor the odd columns alone are best here.
EXAMPLE = ("x.x..", "x....", "..xx.", "x.x..")


def parity(rng: Random, shape: Shape) -> Board:
    """Even columns are better on one side of a line and odd ones on the other, yet they touch."""
    row, column = np.indices(shape)
    down, right = rng.normal(size=2)
    side = down * (row - (shape[0] - 1) / 2) + right * (column - (shape[1] - 1) / 2) > 0
    board: Board = (column % 2 == side) | (rng.random_sample(shape) < rng.uniform(0.2, 0.6))
    return board


def corridors(rng: Random, shape: Shape) -> Board:
    """A tree of conflicts, grown depth first so that its paths are long."""
    board = np.zeros(shape, dtype=bool)

    def neighbours(seat: Cell) -> list[Cell]:
        near = ((seat[0] + dr, seat[1] + dc) for dr in (-1, 0, 1) for dc in (-1, 1))
        return [(r, c) for r, c in near if 0 <= r < shape[0] and 0 <= c < shape[1]]

    path = [(rng.randint(shape[0]), rng.randint(shape[1]))]
    while path:
        board[path[-1]] = True
        unused = (seat for seat in neighbours(path[-1]) if not board[seat])
        onward = [seat for seat in unused if sum(map(board.item, neighbours(seat))) == 1]
        if onward:
            path.append(onward[rng.randint(len(onward))])
        else:
            path.pop()
    return board


def families() -> tuple[Family, ...]:
    """The kinds of classroom that tests of a seating solver are drawn from."""
    return (
        *COMMON,
        Family("parity", "choosing even or odd columns for a whole region", parity, (1.0, 0.9)),
        Family("corridors", "greedy choices, and long augmenting paths", corridors),
        CORNERS,
    )
