"""Counting bishops, by the DP over diagonals in another algebra."""

from dataclasses import replace
from functools import partial

from bitmask import bishops_fast
from cpsolve.core.count import Count
from cpsolve.core.grid import Board, cells
from cpsolve.core.lazy import Lazy
from cpsolve.core.method import Answer, Method, Reformulation
from cpsolve.problems.bishops import masks
from cpsolve.problems.placement import counting
from cpsolve.problems.placement.rules import Piece
from cpsolve.problems.reach import at_most


def counters(cpsat_model: Lazy, count: Count) -> list[Method]:
    by_search, enumeration = counting.counters(Piece(rays=((1, -1), (1, 1))), cpsat_model, count)
    build, beyond = Lazy(f"{__name__}:diagonal_dp", count), partial(_beyond, count)
    return [
        replace(by_search, summary="DP over diagonals", build=build, beyond=beyond),
        enumeration,
    ]


def diagonal_dp(count: Count, board: Board) -> Reformulation:
    squares = cells(board)

    def solve(seconds: float | None) -> Answer:
        ways = counting.by_algebra(partial(bishops_fast.total, squares), count, len(squares))
        return Answer(None, claimed=count.reduced(ways))

    return Reformulation({"states": sum(masks.entries(squares))}, solve)


def _beyond(count: Count, board: Board) -> str | None:
    if reason := masks.beyond_diagonal_dp(board):
        return reason
    most = 12_000_000 // counting.entry_cost(count, int(board.sum()))
    return at_most(most, sum(masks.entries(cells(board))), "table entries")
