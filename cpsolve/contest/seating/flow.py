"""Kőnig's theorem, as in `graph`, on arrays."""

import numpy as np

from cpsolve.contest.grid.cells import Board
from cpsolve.contest.seating import legends
from cpsolve.core.legend import Legend
from cpsolve.core.types import Integers
from cpsolve.models.answer import Answer, Reformulation
from cpsolve.solvers import relabel
from cpsolve.solvers.arrays import Bipartite
from cpsolve.solvers.flow import matching_and_cover

_LEAST_RELABELLED_SIDE = 120  # on a narrower room, NumPy's rounds are too short to pay


def konig(board: Board) -> Reformulation:
    """The best seating and its pairs: by relabelling in a wide room, or else by maximum flow."""

    def solve(seconds: float | None) -> Answer:
        wide = min(board.shape) >= _LEAST_RELABELLED_SIDE
        return (_by_relabelling(board) if wide else None) or _by_max_flow(board)

    def legend(answer: Answer | None) -> Legend:
        graph = _conflict_graph(board)
        return legends.of_graph(
            np.argwhere(board), _seats(graph.left, graph.right, len(board)), answer
        )

    left, right = board[:, :-1], board[:, 1:]
    conflicts = (left & right, left[1:] & right[:-1], left[:-1] & right[1:])
    size = {
        "vertices": int(np.count_nonzero(board)),
        "edges": int(sum(map(np.count_nonzero, conflicts))),
    }
    return Reformulation(size, solve, legend)


def _by_max_flow(board: Board) -> Answer:
    graph = _conflict_graph(board)
    matched, cover = matching_and_cover(graph)
    pairs = _seats(graph.left[matched], graph.right[matched], len(board))
    return Answer(board & ~cover.reshape(board.shape[::-1]).T, {"pairs": pairs})


def _by_relabelling(board: Board) -> Answer | None:
    """In a room with a margin of broken seats, each seat has six neighbours at fixed offsets."""
    seats = np.pad(board.T, 1)
    # The margin moves each column on by one, so the room's even columns have odd indices here.
    height, even = seats.shape[1], np.arange(len(seats))[:, None] % 2 == 1
    offsets = np.array([side * height + down for side in (1, -1) for down in (0, -1, 1)])
    left = (seats & even).ravel()
    if (found := relabel.matching(left, (seats & ~even).ravel(), offsets)) is None:
        return None
    mate, seated = found
    paired = np.flatnonzero(left & (mate >= 0))
    pairs = _seats(paired, mate[paired], height) - 1
    return Answer(seated.reshape(seats.shape)[1:-1, 1:-1].T, {"pairs": pairs})


def _seats(left: Integers, right: Integers, rows: int) -> Integers:
    """Pairs of seats that are numbered down each column in turn, as (row, column)."""
    seats = np.empty((len(left), 2, 2), dtype=np.int64)
    seats[:, 0, 1], seats[:, 0, 0] = np.divmod(left, rows)
    seats[:, 1, 1], seats[:, 1, 0] = np.divmod(right, rows)
    return seats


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
