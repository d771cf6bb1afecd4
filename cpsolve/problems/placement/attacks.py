"""A board as the masks that the `bitmask` solvers take, and how much work they will be."""

from typing import NamedTuple

import numpy as np

from bitmask import profile, search
from cpsolve.core.types import Cell
from cpsolve.grid.cells import Board, cells, to_mask
from cpsolve.problems.placement.rules import Piece, forward, lines, pairs

MOST_CELLS = 40_000
MOST_SEARCH_CELLS = 1_000
_DEEPEST = 500  # the search recurses once for each piece
_TRIFLING = 1_000_000


class Masks(NamedTuple):
    """The free cells in the order that they are taken. Bit k of ahead[i]: i attacks i + k."""

    cells: list[Cell]
    weights: list[int]
    ahead: list[int]

    @property
    def window(self) -> int:
        """The bits in a profile."""
        return max(map(int.bit_length, self.ahead), default=0)

    def attacks(self, start: int = 0, stop: int | None = None) -> list[int]:
        """Both ways and by absolute bits, among the cells from `start` to `stop`."""
        ahead = self.ahead[start:stop]
        found = [mask << cell & (1 << len(ahead)) - 1 for cell, mask in enumerate(ahead)]
        for cell, mask in enumerate(list(found)):
            while mask:
                found[(mask & -mask).bit_length() - 1] |= 1 << cell
                mask &= mask - 1
        return found


def masks(piece: Piece, board: Board) -> Masks:
    """Steps go by rows or by columns, whichever keeps the profile short."""
    rows, columns = board.shape
    by_rows = max((down * columns + abs(right) for down, right in piece.steps), default=0)
    by_columns = max((abs(right) * rows + down for down, right in piece.steps), default=0)
    if piece.rays or by_rows <= by_columns:
        return _in_reading_order(piece, board)
    turned = _in_reading_order(
        Piece(forward((right, down) for down, right in piece.steps)), board.T.copy()
    )
    return turned._replace(cells=[(row, column) for column, row in turned.cells])


def _in_reading_order(piece: Piece, board: Board) -> Masks:
    free = board >= 0
    number, ahead = np.cumsum(free) - 1, [0] * int(free.sum())
    for step in piece.steps:
        for one, other in zip(*(number[it].tolist() for it in pairs(free, step)), strict=True):
            ahead[one] |= 1 << other - one
    for ray in piece.rays:
        line = lines(board, ray)[free.ravel()]
        for cell in range(len(ahead)):
            ahead[cell] |= to_mask(line[cell:] == line[cell]) & ~1
    return Masks(cells(free), board[free].tolist(), ahead)


class Plan(NamedTuple):
    by_profile: bool
    work: int  # table entries or placements, by estimate


def plan(piece: Piece, found: Masks, pieces: int | None = None, cost: int = 1) -> Plan | None:
    """The profile DP for steps, unless a search for a few pieces is cheaper; else the search.

    `cost` is that of one table entry. None means that neither can be tried.
    """
    plans = []
    if not piece.rays and found.window <= profile.MOST_BITS:
        plans.append(Plan(True, cost * _profile_work(found)))
    can_search = len(found.cells) <= MOST_SEARCH_CELLS
    too_deep = pieces is not None and _DEEPEST < pieces <= len(found.cells)
    if (
        can_search
        and not too_deep
        and (not plans or (pieces is not None and plans[0].work > _TRIFLING))
    ):
        plans.append(Plan(False, int(search.estimate(found.attacks(), pieces))))
    return min(plans, key=lambda it: it.work, default=None)


def _profile_work(found: Masks) -> int:
    """About how many table entries the DP makes: a profile comes from the last window's pieces."""
    count, window = len(found.cells), min(found.window, len(found.cells))
    if window <= 10:
        return count << window
    starts = range(0, count - window + 1, max((count - window) // 8, 1))
    return count * int(max(search.estimate(found.attacks(it, it + window)) for it in starts))
