"""Counting bishops, by the DP over diagonals in another algebra."""

from functools import partial

from bitmask import bishops_fast
from cpsolve.core.method import Answer, Method, Reformulation
from cpsolve.core.question import Question
from cpsolve.core.reach import at_most
from cpsolve.grid.cells import Board, cells
from cpsolve.problems.bishops import masks
from cpsolve.problems.methods import ready
from cpsolve.problems.placement import counting


def counter(count: Question) -> Method:
    build = ready(partial(diagonal_dp, count))
    return Method("bitmask", "DP over diagonals", build, partial(_beyond, count))


def diagonal_dp(count: Question, board: Board) -> Reformulation:
    squares = cells(board)

    def solve(seconds: float | None) -> Answer:
        ways = counting.by_algebra(partial(bishops_fast.total, squares), count, len(squares))
        return Answer(None, claimed=count.reduced(ways))

    return Reformulation({"states": sum(masks.entries(squares))}, solve)


def _beyond(count: Question, board: Board) -> str | None:
    if reason := masks.beyond_diagonal_dp(board):
        return reason
    most = 12_000_000 // counting.entry_cost(count, int(board.sum()))
    return at_most(most, sum(masks.entries(cells(board))), "table entries")
