"""Closed tours of a grid by the plug DP, one cell at a time.

The profile is the line between the cells that are done and those that are not. It crosses
`columns + 1` edges, and each has two bits of the mask: no plug, or the left or the right end of a
path. Paths cannot cross, so their ends nest as brackets do.
"""

from collections import Counter
from collections.abc import Iterator

NONE, LEFT, RIGHT = 0, 1, 2


def plug(mask: int, place: int) -> int:
    """What crosses the profile at this place."""
    return mask >> 2 * place & 3


def partner(mask: int, place: int) -> int:
    """The place of the other end of the path that ends here.

    >>> partner(0b10_10_01_01, 0), partner(0b10_10_01_01, 2)
    (3, 1)
    """
    end, depth = plug(mask, place), 1
    while depth:
        place += 1 if end == LEFT else -1
        if plug(mask, place) != NONE:
            depth += 1 if plug(mask, place) == end else -1
    return place


def through(mask: int, column: int, is_last: bool) -> Iterator[int]:
    """The profiles after a free cell, which the tour must enter and leave.

    The plugs to its left and above it are replaced by those below it and to its right.
    """
    left, up, shift = plug(mask, column), plug(mask, column + 1), 2 * column
    rest = mask & ~(15 << shift)
    if left == up == NONE:  # a new path turns the corner
        yield rest | LEFT << shift | RIGHT << shift + 2
    elif NONE in (left, up):  # a path goes on, down or to the right
        yield rest | (left | up) << shift
        yield rest | (left | up) << shift + 2
    elif left == up:  # two paths merge, and the far end of the inner one changes sides
        inner = column + 1 if left == LEFT else column
        yield rest ^ (LEFT ^ RIGHT) << (2 * partner(mask, inner))
    elif left == RIGHT or is_last:  # two paths merge end to start, or the tour closes
        yield rest


def count(free: list[list[bool]]) -> int:
    """The number of closed tours through every free cell.

    >>> count([[True] * 4] * 4)
    6
    """
    cells = [(r, c) for r, row in enumerate(free) for c, is_free in enumerate(row) if is_free]
    if not cells:
        return 0
    ways, columns = Counter({0: 1}), len(free[0])
    for r, row in enumerate(free):
        for c, is_free in enumerate(row):
            onward = Counter[int]()
            for mask, number in ways.items():
                if is_free:
                    for after in through(mask, c, (r, c) == cells[-1]):
                        onward[after] += number
                elif plug(mask, c) == plug(mask, c + 1) == NONE:
                    onward[mask] += number
            ways = onward
        # No path may leave by the right edge, whose place becomes the next row's left edge.
        ways = Counter({mask << 2: n for mask, n in ways.items() if plug(mask, columns) == NONE})
    return ways[0]
