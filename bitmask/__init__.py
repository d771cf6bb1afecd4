"""Three classic bitmask problems. Each module's `solve` also returns the solution."""

from bitmask import bishops, boards, paper, seating

__all__ = ["max_bishops", "max_paper_sum", "max_students"]


def max_students(rows: boards.Rows) -> int:
    """The most students that can sit on the usable seats with nobody able to copy."""
    grid = boards.read(rows, boards.SEATS)
    return seating.solve(boards.row_masks(grid), len(grid[0]))[0]


def max_bishops(rows: boards.Rows) -> int:
    """The most bishops that can stand on the allowed squares with no two on a diagonal."""
    grid = boards.read(rows, boards.SQUARES)
    return bishops.solve(boards.squares(grid), max(len(grid), len(grid[0])))[0]


def max_paper_sum(rows: boards.Rows) -> int:
    """The largest sum of strips that a grid of digits can be cut into."""
    return paper.solve(boards.read(rows, boards.DIGITS))[0]
