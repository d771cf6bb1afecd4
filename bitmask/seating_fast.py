"""The row DP with no loop over pairs of masks: rows · columns · 2^columns steps, in NumPy.

A row seated as `mask` may follow any subset of the seats that it does not overlook. So one pass
that joins each mask's value with those of all its subsets replaces the classic's inner loop.
"""

from collections.abc import Iterator

import numpy as np

from bitmask.algebra import Algebra, Table, best

MOST_COLUMNS = 25
MOST_ENTRIES = 2_000_000_000  # rows · 2^columns


def spaced_masks(columns: int) -> Table:
    """The masks with no two bits side by side.

    >>> spaced_masks(3).tolist()
    [0, 1, 2, 4, 5]
    """
    shorter = masks = np.zeros(1, dtype=np.int64)
    for column in range(columns):
        shorter, masks = masks, np.concatenate([masks, shorter | 1 << column])
    return masks


def over_subsets(table: Table, algebra: Algebra) -> Table:
    """For each mask, the join of the values of its subsets."""
    half, spare = len(table) // 2, np.empty_like(table)
    for _ in range(half.bit_length()):
        # Each pass handles the lowest bit and moves it to the top, so all have the same stride.
        spare[:half] = table[::2]
        algebra.join(spare[:half], table[1::2], out=spare[half:])
        table, spare = spare, table
    return table


def tables(usable: list[int], masks: Table, algebra: Algebra) -> Iterator[Table]:
    """For each row, the value of the rows so far with this one seated as each of `masks`."""
    every = (1 << int(masks[-1]).bit_length()) - 1
    unseen, students = every & ~(masks << 1 | masks >> 1), np.bitwise_count(masks).astype(np.int8)
    values = np.where(masks == 0, algebra.start, algebra.nothing)  # an empty row in front
    for seats in usable:
        front = algebra.nothing.repeat(every + 1)
        front[masks] = values
        values = algebra.place(over_subsets(front, algebra)[unseen], students)
        values[(masks & ~seats) != 0] = algebra.nothing
        yield values


def solve(usable: list[int], columns: int) -> tuple[int, list[int]]:
    """The most students, and the mask of each row that seats them.

    >>> solve([0b111, 0b111], 3)
    (4, [5, 5])
    """
    if columns > MOST_COLUMNS or len(usable) << columns > MOST_ENTRIES:
        raise ValueError(f"a {len(usable)}×{columns} room is beyond the reach of the row DP")
    masks = spaced_masks(columns)
    rows = list(tables(usable, masks, best(len(usable) * ((columns + 1) // 2))))
    chosen, behind = [], 0
    for values in reversed(rows):
        behind = int(masks[np.where(masks & (behind << 1 | behind >> 1), -1, values).argmax()])
        chosen.append(behind)
    return int(rows[-1].max()), chosen[::-1]
