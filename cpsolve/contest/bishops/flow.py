"""The diagonal matching, as in `graph`, on arrays."""

from functools import partial

import numpy as np

from cpsolve.contest.bishops import legends
from cpsolve.contest.grid.cells import Board
from cpsolve.models.answer import Answer, Reformulation
from cpsolve.solvers.arrays import Bipartite
from cpsolve.solvers.flow import matching_and_cover


def diagonal_matching(board: Board) -> Reformulation:
    """A maximum matching of diagonals to anti-diagonals, certified by a vertex cover."""
    lines, offset = sum(board.shape) - 1, board.shape[1] - 1
    row, column = np.divmod(np.flatnonzero(board).astype(np.int32), board.shape[1])
    graph = Bipartite(2 * lines, row - column + offset, lines + row + column)

    def solve(seconds: float | None) -> Answer:
        matched, cover = matching_and_cover(graph)
        placed = np.zeros(board.shape, dtype=bool)
        placed[row[matched], column[matched]] = True
        diagonals, antidiagonals = np.flatnonzero(cover[:lines]), np.flatnonzero(cover[lines:])
        return Answer(placed, {"diagonals": diagonals - offset, "antidiagonals": antidiagonals})

    vertices = sum(int(np.count_nonzero(np.bincount(side))) for side in graph[1:])
    size = {"vertices": vertices, "edges": len(row)}
    return Reformulation(size, solve, partial(legends.of_graph, row, column))
