"""Paper on the `bitmask` solvers."""

from bitmask import paper
from cpsolve.core.grid import Board, from_mask
from cpsolve.core.method import Answer, Reformulation
from cpsolve.problems.reach import at_most


def every_mask(board: Board) -> Reformulation:
    digits = board.tolist()

    def solve(seconds: float | None) -> Answer:
        total, mask = paper.solve(digits)
        return Answer(from_mask(mask, board.shape), claimed=total)

    return Reformulation({"masks": 1 << board.size}, solve)


def beyond_every_mask(board: Board) -> str | None:
    return at_most(20, board.size, "cells")
