"""Wrong seating solvers, as people publish them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import accumulate

import numpy as np

from bitmask.algebra import best
from bitmask.seating_fast import over_subsets
from cpsolve.contest.generating import Mistake, each_board
from cpsolve.contest.grid.cells import Board, cells, to_mask
from cpsolve.contest.seating.rules import conflicts
from cpsolve.core.errors import NoVerdictError
from cpsolve.core.types import Cell, Integers

_MOST_COLUMNS = 14
_ALGEBRA = best(2**30)


def _row_step(front: Integers, seats: Board, beside: bool, sees: Sequence[int]) -> Integers:
    """One row of the DP, where a student sees the front row at these column offsets."""
    masks = np.arange(len(front))
    seen = np.zeros_like(masks)
    for offset in sees:
        seen |= masks << 1 >> (1 - offset)
    values = over_subsets(front.copy(), _ALGEBRA)[masks[-1] & ~seen] + np.bitwise_count(masks)
    illegal = masks & ~to_mask(seats) | (masks & masks << 1 if beside else 0)
    return np.where(illegal, _ALGEBRA.nothing, values)


def _empty_row(board: Board) -> Integers:
    if board.shape[1] > _MOST_COLUMNS:
        raise NoVerdictError(f"the catalogued mistakes reach {_MOST_COLUMNS} columns")
    return np.concatenate([_ALGEBRA.start, _ALGEBRA.nothing.repeat((1 << board.shape[1]) - 1)])


def _row_dp(board: Board, beside: bool = True, sees: Sequence[int] = (-1, 1)) -> int:
    values = _empty_row(board)
    for seats in board:
        values = _row_step(values, seats, beside, sees)
    return int(values.max())


def _better_parity(seats: list[Cell]) -> int:
    odd = sum(column % 2 for _, column in seats)
    return max(odd, len(seats) - odd)


def _parity_by_component(board: Board) -> int:
    component = {seat: [seat] for seat in cells(board)}
    for one, other in conflicts(board):
        large, small = sorted((component[one], component[other]), key=len, reverse=True)
        if large is not small:
            large += small
            component.update(dict.fromkeys(small, large))
    return sum(_better_parity(seats) for seat, seats in component.items() if seats[0] == seat)


def _first_fit(board: Board, by_columns: bool) -> int:
    seated: set[Cell] = set()
    for row, column in sorted(cells(board), key=lambda seat: seat[::-1] if by_columns else seat):
        if seated.isdisjoint((row + dr, column + dc) for dr in (-1, 0, 1) for dc in (-1, 1)):
            seated.add((row, column))
    return len(seated)


def _stale_table(boards: Sequence[Board], in_front: bool, at_end: bool) -> list[int]:
    """best[row][mask] only ever rises. The flags say where masks that are now illegal are read."""
    table: defaultdict[int, Integers] = defaultdict(lambda: np.full(1 << _MOST_COLUMNS, -(2**30)))
    answers = []
    for board in boards:
        front = _empty_row(board)
        for row, seats in enumerate(board):
            fresh = _row_step(front, seats, True, (-1, 1))
            kept = np.maximum(table[row][: len(fresh)], fresh, out=table[row][: len(fresh)])
            legal = np.where(fresh < 0, fresh, kept)
            front = kept if in_front else legal
        answers.append(int((kept if at_end else legal).max()))
    return answers


def _stale_memo(boards: Sequence[Board]) -> list[int]:
    """A memoised search finds its very first call already answered."""
    return [_row_dp(boards[0])] * len(boards)


def _stale_best(boards: Sequence[Board]) -> list[int]:
    return list(accumulate(map(_row_dp, boards), max))


def _stale_broken_seats(boards: Sequence[Board]) -> list[int]:
    usable = np.ones(np.max([board.shape for board in boards], axis=0), dtype=bool)
    answers = []
    for board in boards:
        corner = usable[: board.shape[0], : board.shape[1]]
        corner &= board
        answers.append(_row_dp(corner))
    return answers


def mistakes() -> tuple[Mistake, ...]:
    """The known wrong solvers, by which a wrong answer's cause can be named."""
    reads = ((True, True), (True, False), (False, True), (False, False))
    stale_tables = [partial(_stale_table, in_front=front, at_end=end) for front, end in reads]
    return (
        Mistake(
            "row-neighbours",
            "neighbours in a row are not checked",
            each_board(partial(_row_dp, beside=False)),
        ),
        Mistake(
            "front-forbidden",
            "the seat directly in front is forbidden too, though it is allowed",
            each_board(partial(_row_dp, sees=(-1, 0, 1))),
        ),
        Mistake(
            "front-for-diagonals",
            "the seat directly in front is checked in place of the diagonal ones",
            each_board(partial(_row_dp, sees=(0,))),
        ),
        Mistake(
            "one-diagonal",
            "only one of the two front diagonals is checked",
            each_board(partial(_row_dp, sees=(-1,)), partial(_row_dp, sees=(1,))),
        ),
        Mistake(
            "no-diagonals", "the row in front is not checked", each_board(partial(_row_dp, sees=()))
        ),
        Mistake(
            "broken-ignored",
            "broken seats are used",
            each_board(lambda board: _row_dp(board | True)),
        ),
        Mistake(
            "column-parity",
            "it takes the better of the even columns and the odd columns",
            each_board(lambda board: _better_parity(cells(board))),
        ),
        Mistake(
            "component-parity",
            "it takes the better of even and odd columns in each connected component",
            each_board(_parity_by_component),
        ),
        Mistake(
            "first-fit",
            "it greedily takes the first seat that fits",
            each_board(partial(_first_fit, by_columns=False), partial(_first_fit, by_columns=True)),
        ),
        Mistake(
            "stale-tables",
            "tables are not cleared between boards",
            [*stale_tables, _stale_memo, _stale_best, _stale_broken_seats],
        ),
    )
