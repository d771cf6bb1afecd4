"""Three classic bitmask problems.

`seating`, `bishops` and `paper` are the textbook solvers. The functions here use their `_fast`
twins, and raise ValueError for a board that is malformed or beyond their reach. `profile` and
`search` take any piece, and `algebra` turns a DP for the maximum into one that counts.
`tours` is the travelling salesman's DP, and `plugs` counts the closed tours of a grid. `rides`,
`groups` and `halves` are the lift rides, the submask DP and the meet in the middle.
"""

from bitmask import bishops_fast, boards, paper_fast, seating_fast

__all__ = ["max_bishops", "max_paper_sum", "max_students"]


def max_students(rows: boards.Rows) -> int:
    """The most students that can sit on the usable seats with nobody able to copy."""
    grid = boards.read(rows, boards.SEATS)
    return seating_fast.solve(boards.row_masks(grid), len(grid[0]))[0]


def max_bishops(rows: boards.Rows) -> int:
    """The most bishops that can stand on the allowed squares with no two on a diagonal."""
    grid = boards.read(rows, boards.SQUARES)
    return bishops_fast.solve(boards.squares(grid))[0]


def max_paper_sum(rows: boards.Rows) -> int:
    """The largest sum of strips that a grid of digits can be cut into."""
    return paper_fast.solve(boards.read(rows, boards.DIGITS))[0]
