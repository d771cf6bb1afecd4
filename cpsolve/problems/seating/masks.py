"""Seating on the `bitmask` solvers."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from bitmask import seating, seating_fast
from cpsolve.core.grid import Board, from_mask, to_mask
from cpsolve.core.method import Answer, Reformulation
from cpsolve.problems.reach import at_most


def row_dp(board: Board) -> Reformulation:
    return _by_rows(board, seating.solve)


def subset_dp(board: Board) -> Reformulation:
    return _by_rows(board, seating_fast.solve)


def _by_rows(
    board: Board, solver: Callable[[list[int], int], tuple[int, list[int]]]
) -> Reformulation:
    usable, columns = [to_mask(row) for row in board], board.shape[1]

    def solve(seconds: float | None) -> Answer:
        students, masks = solver(usable, columns)
        return Answer(np.array([from_mask(mask, (columns,)) for mask in masks]), claimed=students)

    return Reformulation({"states": sum(_states_by_row(board))}, solve)


def beyond_row_dp(board: Board) -> str | None:
    rows, columns = board.shape
    if reason := at_most(22, columns, "columns") or at_most(200_000, rows, "rows"):
        return reason
    pairs = sum(front * behind for front, behind in pairwise([1, *_states_by_row(board)]))
    return at_most(200_000_000, pairs + (rows << columns), "masks and pairs of masks to try")


def beyond_subset_dp(board: Board) -> str | None:
    rows, columns = board.shape
    return (
        at_most(seating_fast.MOST_COLUMNS, columns, "columns")
        or at_most(200_000, rows, "rows")
        or at_most(seating_fast.MOST_ENTRIES, rows << columns, "table entries")
    )


def _states_by_row(board: Board) -> list[int]:
    """How many masks each row allows: the Fibonacci recurrence, along its usable seats."""
    last_empty, last_taken = (
        np.ones(len(board), dtype=np.int64),
        np.zeros(len(board), dtype=np.int64),
    )
    for usable in board.T:
        last_empty, last_taken = last_empty + last_taken, last_empty * usable
    states: list[int] = (last_empty + last_taken).tolist()
    return states
