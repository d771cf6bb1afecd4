"""Every orientation mask again, scored by one table look-up for each row and column."""

from collections.abc import Iterator

import numpy as np

from bitmask.algebra import Table
from bitmask.paper import Digits

MOST_CELLS, MOST_SIDE = 30, 20
# Masks are scored 2^13 at a time. Larger arrays would each be fresh pages from the system, which
# takes longer than the scoring.
_CHUNK_BITS = 13


def line_table(line: list[int]) -> Table:
    """The sum of a line's strips, for each mask of the cells that point along it.

    >>> line_table([1, 2]).tolist()
    [0, 1, 2, 12]
    """
    total = open_strip = np.zeros(1, dtype=np.int64 if len(line) < 18 else object)
    for digit in line:
        longer = 10 * open_strip + digit
        total = np.concatenate([total, total - open_strip + longer])
        open_strip = np.concatenate([0 * open_strip, longer])
    return total


def scores(digits: Digits) -> Iterator[tuple[int, Table]]:
    """The score of every mask, in chunks, each with its first mask."""
    rows, columns = len(digits), len(digits[0])
    if rows * columns > MOST_CELLS or max(rows, columns) > MOST_SIDE:
        raise ValueError(
            f"{rows}×{columns} is beyond the reach of {MOST_CELLS} cells, {MOST_SIDE} a side"
        )
    bits = np.arange(rows * columns).reshape(rows, columns)
    tables = [line_table(row) for row in digits]
    # A column reads the cells whose bits are clear, so its table is reversed.
    tables += [line_table(list(column))[::-1] for column in zip(*digits, strict=True)]
    lines = [*bits.tolist(), *bits.T.tolist()]

    # Within a chunk only the low bits vary, so each line's share of them is worked out once.
    low_bits = min(rows * columns, _CHUNK_BITS)
    lows = [_line_masks(line, low_bits) for line in lines]
    dtype = np.result_type(*tables)
    for first in range(0, 1 << rows * columns, 1 << low_bits):
        total = np.zeros(1 << low_bits, dtype=dtype)
        for table, line, low in zip(tables, lines, lows, strict=True):
            high = sum((first >> bit & 1) << place for place, bit in enumerate(line))
            by_period = total.reshape(-1, len(low))
            by_period += table[high:].take(low)
        yield first, total


def solve(digits: Digits) -> tuple[int, int]:
    """The largest sum, and the mask that cuts it.

    >>> solve([[1, 2], [3, 4]])
    (46, 15)
    """
    return max((int(chunk.max()), first + int(chunk.argmax())) for first, chunk in scores(digits))


def _line_masks(line: list[int], low_bits: int) -> Table:
    """The line's own mask in each mask of the low bits, up to where that starts to repeat."""
    places = {bit: 1 << place for place, bit in enumerate(line) if bit < low_bits}
    masks = np.zeros(1 << (max(places, default=-1) + 1), dtype=np.intp)
    for bit in range(len(masks).bit_length() - 1):
        np.add(masks[: 1 << bit], places.get(bit, 0), out=masks[1 << bit : 2 << bit])
    return masks
