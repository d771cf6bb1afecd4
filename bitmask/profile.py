"""Any pieces with short attacks, by a DP that takes one cell at a time.

Cells are numbered in reading order. The state is the *profile*: bit k is set if the pieces so far
attack the cell k places on. `ahead[i]` has bit k set if cell i attacks cell i + k.
"""

from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np

from bitmask.algebra import Algebra, Table, best

MOST_BITS = 63


def tables(ahead: list[int], weights: list[int], algebra: Algebra) -> Iterator[tuple[Table, Table]]:
    """Before the first cell and after each: the profiles that can arise, and their values."""
    profiles, values = np.zeros(1, dtype=np.int64), algebra.start
    yield profiles, values
    for attacks, weight in zip(ahead, weights, strict=True):
        safe = profiles & 1 == 0
        profiles = np.concatenate([profiles, profiles[safe] | attacks]) >> 1
        values = np.concatenate([values, algebra.place(values[safe], weight)])
        order = profiles.argsort(kind="stable")
        firsts = np.flatnonzero(np.diff(profiles[order], prepend=-1))
        profiles, values = profiles[order[firsts]], algebra.join.reduceat(values[order], firsts)
        yield profiles, values


def total(ahead: list[int], weights: list[int], algebra: Algebra) -> Any:
    """The join of all placements. After the last cell only the empty profile is left."""
    [(_, values)] = deque(tables(ahead, weights, algebra), maxlen=1)
    return values[0]


def solve(ahead: list[int], weights: list[int]) -> tuple[int, list[int]]:
    """The greatest weight, and the cells that make it.

    >>> solve([0b10, 0b10, 0], [2, 3, 2])
    (4, [0, 2])
    """
    *before, (_, last) = tables(ahead, weights, best(sum(weights)))
    placed, profile, value = [], 0, int(last[0])
    for cell, (profiles, values) in reversed(list(enumerate(before))):
        earlier = (profiles >> 1 == profile) & (values == value)
        if not earlier.any():  # then this cell holds a piece
            placed.append(cell)
            value -= weights[cell]
            leads_here = (profiles & 1 == 0) & ((profiles | ahead[cell]) >> 1 == profile)
            earlier = leads_here & (values == value)
        profile = int(profiles[earlier.argmax()])
    return int(last[0]), placed[::-1]
