"""Counting bishops, by the DP over diagonals in another algebra."""

from functools import partial
from math import comb

from bitmask import algebra, bishops_fast
from cpsolve.contest.bishops import legends, masks
from cpsolve.contest.grid.cells import Board, cells
from cpsolve.core.legend import Legend
from cpsolve.core.question import Question
from cpsolve.core.reach import at_most, require
from cpsolve.models.answer import Answer, Reformulation


def diagonal_dp(board: Board, question: Question) -> Reformulation:
    """The count that the question asks for, added up one diagonal at a time."""
    require(_too_large(question, board))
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


def _too_large(question: Question, board: Board) -> str | None:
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
