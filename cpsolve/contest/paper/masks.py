"""Paper on the `bitmask` solvers."""

from collections.abc import Callable

from bitmask import paper, paper_fast
from cpsolve.contest.grid.cells import Board, Solution, from_mask
from cpsolve.contest.paper import mask_legends
from cpsolve.core.legend import Legend
from cpsolve.core.reach import at_most
from cpsolve.models.answer import Answer, Reformulation, solution_of


def every_mask(board: Board) -> Reformulation:
    """The best cutting, by scoring each mask of directions in turn."""
    return _enumeration(board, paper.solve, mask_legends.of_enumeration)


def by_tables(board: Board) -> Reformulation:
    """The best cutting, by scoring each mask from a table for each row and each column."""
    return _enumeration(board, paper_fast.solve, mask_legends.of_tables)


def _enumeration(
    board: Board,
    solver: Callable[[paper.Digits], tuple[int, int]],
    legend: Callable[[Board, Solution], Legend],
) -> Reformulation:
    digits = board.tolist()

    def solve(seconds: float | None) -> Answer:
        total, mask = solver(digits)
        return Answer(from_mask(mask, board.shape), claimed=total)

    return Reformulation(
        {"masks": 1 << board.size}, solve, lambda answer: legend(board, solution_of(answer))
    )


def every_mask_skip_reason(board: Board) -> str | None:
    """Why the paper is too large for `every_mask`, or None if it is not."""
    return at_most(20, board.size, "cells")


def tables_skip_reason(board: Board) -> str | None:
    """Why the paper is too large for `by_tables`, or None if it is not."""
    return at_most(paper_fast.MOST_CELLS, board.size, "cells") or at_most(
        paper_fast.MOST_SIDE, max(board.shape), "cells a side"
    )
