"""Counting placements: the bitmask DP with another algebra, and CP-SAT's enumeration beside it.

Seating and bishops count through this too, as the pieces that they are.
"""

from collections.abc import Callable
from functools import partial
from math import comb
from typing import Any

import numpy as np

from bitmask import algebra, profile, search
from cpsolve.core.method import Answer, Method, Reformulation
from cpsolve.core.question import Question
from cpsolve.grid.cells import Board
from cpsolve.problems.methods import ready
from cpsolve.problems.placement import attacks, masks
from cpsolve.problems.placement.rules import HOLE, Piece


def counter(piece: Piece, count: Question) -> Method:
    build = ready(partial(dp_or_search, piece, count))
    return Method("bitmask", "counting DP or search", build, partial(_beyond_masks, piece))


def dp_or_search(piece: Piece, count: Question, board: Board) -> Reformulation:
    found = attacks.masks(piece, _weights(board))
    cost = entry_cost(count, len(found.cells))
    by_profile = masks.planned(piece, found, masks.MOST_WORK, count.pieces, cost).by_profile

    def solve(seconds: float | None) -> Answer:
        if by_profile:
            ways = by_algebra(
                partial(profile.total, found.ahead, found.weights), count, len(found.cells)
            )
        elif count.pieces is not None:
            ways = search.count_with(found.attacks(), count.pieces)
        else:
            by_weight = search.count_by_weight(found.attacks(), found.weights)
            ways = by_weight[max(by_weight)] if count.optimal_only else sum(by_weight.values())
        return Answer(None, claimed=count.reduced(ways))

    return Reformulation({"bits": found.window if by_profile else len(found.cells)}, solve)


def by_algebra(total: Callable[[algebra.Algebra], Any], count: Question, cells: int) -> int:
    """Run a DP over this many cells in the algebra that answers the question."""
    if count.optimal_only:
        return int(total(algebra.counting_optima()).ways)
    if count.pieces is None:
        return int(total(algebra.counting(count.modulus)))
    if count.pieces > cells:
        return 0
    width = _width(cells, count.pieces)
    return int(total(algebra.counting_by_pieces(count.pieces, width)) >> width * count.pieces)


def entry_cost(count: Question, cells: int) -> int:
    """How many machine-sized table entries one entry of this count is worth, roughly."""
    if count.pieces is not None and count.pieces <= cells:
        return 1 + count.pieces * _width(cells, count.pieces) // 2000
    return 5 if count.optimal_only else 1 if count.modulus else 1 + cells // 2000


def _width(cells: int, pieces: int) -> int:
    """Enough bits for the count of any number of pieces up to this."""
    return comb(cells, min(pieces, cells // 2)).bit_length()


def _weights(board: Board) -> Board:
    return np.where(board, 1, HOLE) if board.dtype == np.bool_ else board


def _beyond_masks(piece: Piece, board: Board) -> str | None:
    return masks.beyond(piece, _weights(board))
