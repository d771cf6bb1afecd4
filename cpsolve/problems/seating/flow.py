"""Kőnig's theorem, as in `graph`, on arrays."""

import numpy as np

from cpsolve.core.method import Answer, Reformulation
from cpsolve.core.types import Flags, Integers
from cpsolve.engines.arrays import Bipartite
from cpsolve.engines.flow import matching_and_cover
from cpsolve.grid.cells import Board
from cpsolve.problems.seating import legends


def konig(board: Board) -> Reformulation:
    rows, columns = board.shape
    graph = _conflict_graph(board)

    def pairs(edges: Flags | slice) -> Integers:
        left, right = graph.left[edges], graph.right[edges]
        seats = np.empty((len(left), 2, 2), dtype=np.int64)
        seats[:, 0, 1], seats[:, 0, 0] = np.divmod(left, rows)
        seats[:, 1, 1], seats[:, 1, 0] = np.divmod(right, rows)
        return seats

    def solve(seconds: float | None) -> Answer:
        matched, cover = matching_and_cover(graph)
        return Answer(board & ~cover.reshape(columns, rows).T, {"pairs": pairs(matched)})

    size = {"vertices": int(np.count_nonzero(board)), "edges": len(graph.left)}
    return Reformulation(
        size, solve, lambda answer: legends.of_graph(np.argwhere(board), pairs(slice(None)), answer)
    )


def _conflict_graph(board: Board) -> Bipartite:
    """Seat `column·rows + row` is on the left side if its column is even.

    Edges run down each column in turn. Taken greedily in that order they match each column to the
    next as fully as can be, which on most boards leaves the flow little to do.
    """
    rows, columns = board.shape
    seats = board.T
    conflict = np.zeros((columns - 1, rows, 3), dtype=bool)  # with the row above, this, and below
    conflict[:, 1:, 0] = seats[:-1, 1:] & seats[1:, :-1]
    conflict[:, :, 1] = seats[:-1] & seats[1:]
    conflict[:, :-1, 2] = seats[:-1, :-1] & seats[1:, 1:]
    seat, way = np.divmod(np.flatnonzero(conflict).astype(np.int32), 3)
    other = seat + way + (rows - 1)
    even = seat // rows % 2 == 0
    return Bipartite(board.size, np.where(even, seat, other), np.where(even, other, seat))
