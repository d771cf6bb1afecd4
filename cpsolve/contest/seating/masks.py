"""Seating on the `bitmask` solvers."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from bitmask import seating, seating_fast
from bitmask.algebra import best
from cpsolve.contest.grid.cells import Board, from_mask, to_mask
from cpsolve.contest.packing import packing
from cpsolve.contest.seating import legends
from cpsolve.core.legend import Legend
from cpsolve.core.reach import at_most
from cpsolve.models.answer import Answer, Reformulation, solution_of
from cpsolve.models.model import Model


def row_dp(board: Board) -> Reformulation:
    """The best seating, by the classic DP that tries each mask against each in the row in front."""

    def tables(usable: list[int], columns: int) -> Iterator[legends.Table]:
        yield from (table.items() for table in seating.tables(usable, columns))

    return _by_rows(board, seating.solve, tables, "found by trying each mask that it allows")


def subset_dp(board: Board) -> Reformulation:
    """The best seating, by the row DP that looks up the row in front in a table over subsets."""

    def tables(usable: list[int], columns: int) -> Iterator[legends.Table]:
        masks = seating_fast.spaced_masks(columns)
        for values in seating_fast.tables(usable, masks, best(board.size)):
            yield zip(masks[values >= 0].tolist(), values[values >= 0].tolist(), strict=True)

    return _by_rows(board, seating_fast.solve, tables, "looked up in a table of bests over subsets")


def _by_rows(
    board: Board,
    solver: Callable[[list[int], int], tuple[int, list[int]]],
    tables: Callable[[list[int], int], Iterator[legends.Table]],
    how: str,
) -> Reformulation:
    usable, columns = [to_mask(row) for row in board], board.shape[1]

    def solve(seconds: float | None) -> Answer:
        students, masks = solver(usable, columns)
        return Answer(np.array([from_mask(mask, (columns,)) for mask in masks]), claimed=students)

    def legend(answer: Answer | None) -> Legend:
        return legends.of_masks(board, solution_of(answer), tables(usable, columns), states, how)

    states = _states_by_row(board)
    return Reformulation({"states": sum(states)}, solve, legend)


def row_dp_skip_reason(board: Board) -> str | None:
    """Why the room is too large for `row_dp`, or None if it is not."""
    rows, columns = board.shape
    if reason := at_most(22, columns, "columns") or at_most(200_000, rows, "rows"):
        return reason
    pairs = sum(front * behind for front, behind in pairwise([1, *_states_by_row(board)]))
    return at_most(200_000_000, pairs + (rows << columns), "masks and pairs of masks to try")


def subset_dp_skip_reason(board: Board) -> str | None:
    """Why the room is too large for `subset_dp`, or None if it is not."""
    rows, columns = board.shape
    return (
        at_most(seating_fast.MOST_COLUMNS, columns, "columns")
        or at_most(200_000, rows, "rows")
        or at_most(seating_fast.MOST_ENTRIES, rows << columns, "table entries")
    )


def _states_by_row(board: Board) -> list[int]:
    """How many masks each row allows: the Fibonacci recurrence, along its usable seats."""
    last_taken = np.zeros(len(board), dtype=np.int64)
    last_empty = last_taken + 1
    for usable in board.T:
        last_empty, last_taken = last_empty + last_taken, last_empty * usable
    states: list[int] = (last_empty + last_taken).tolist()
    return states


_COPYING = ((0, 1), (1, 1), (1, -1))


def packing_model(board: Board) -> Model:
    """A boolean for each usable seat, with no two true where one could copy.

    This is the `cpsat` model as plain data, so that a count need not wait for CP-SAT to load.
    """
    way_back = "students sit on the seats whose variables are true"
    return packing("seated", board, board.astype(int), _COPYING, (), way_back)
