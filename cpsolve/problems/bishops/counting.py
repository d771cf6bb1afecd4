"""Counting bishops, by the DP over diagonals in another algebra."""

from functools import partial
from math import comb

from bitmask import algebra, bishops_fast
from cpsolve.core.late import ready
from cpsolve.core.legend import Legend
from cpsolve.core.method import Answer, Method, Reformulation
from cpsolve.core.question import Question
from cpsolve.core.reach import at_most
from cpsolve.grid.cells import Board, cells
from cpsolve.problems.bishops import legends, masks


def counter(question: Question) -> Method:
    """The method that answers a counting question about bishops."""
    build = ready(diagonal_dp, question)
    return Method("bitmask", "DP over diagonals", build, partial(_skip_reason, question))


def diagonal_dp(question: Question, board: Board) -> Reformulation:
    """The count that the question asks for, added up one diagonal at a time."""
    squares, pieces = cells(board), question.pieces
    total = partial(bishops_fast.total, squares)

    def solve(seconds: float | None) -> Answer:
        if question.optimal_only:
            ways = total(algebra.counting_optima()).ways
        elif pieces is None:
            ways = total(algebra.counting(question.modulus))
        elif pieces > len(squares):
            ways = 0
        else:
            width = _width(len(squares), pieces)
            ways = total(algebra.counting_by_pieces(pieces, width)) >> width * pieces
        return Answer(None, claimed=question.reduced(int(ways)))

    way = f"diagonal by diagonal, add up the ways to each mask of anti-diagonals, for {question}"
    back = "the two colours never interact, so their counts are multiplied"

    def legend(answer: Answer | None) -> Legend:
        return legends.of_dp(board, None)._replace(objective=way, way_back=back)

    return Reformulation({"states": sum(masks.entries(squares))}, solve, legend)


def _width(squares: int, pieces: int) -> int:
    """Enough bits for the count of any number of pieces up to this."""
    return comb(squares, min(pieces, squares // 2)).bit_length()


def _skip_reason(question: Question, board: Board) -> str | None:
    if reason := masks.diagonal_dp_skip_reason(board):
        return reason
    squares, pieces = int(board.sum()), question.pieces
    # How many machine-sized table entries one entry of this count is worth, roughly.
    if pieces is not None and pieces <= squares:
        cost = 1 + pieces * _width(squares, pieces) // 2000
    elif question.optimal_only:
        cost = 5
    elif question.modulus:
        cost = 1
    else:
        cost = 1 + squares // 2000
    return at_most(12_000_000 // cost, sum(masks.entries(cells(board))), "table entries")
