"""Bishops on the `bitmask` solvers."""

from collections import Counter

from bitmask import bishops, bishops_fast
from cpsolve.contest.bishops import legends
from cpsolve.contest.grid.cells import Board, cells, mark
from cpsolve.core.reach import at_most
from cpsolve.core.types import Cell
from cpsolve.models.answer import Answer, Reformulation, solution_of


def backtracking(board: Board) -> Reformulation:
    """The best placement, by trying every placement on each colour of square."""
    squares, side = cells(board), max(board.shape)

    def solve(seconds: float | None) -> Answer:
        count, placed = bishops.solve(squares, side)
        return Answer(mark(board.shape, placed), claimed=count)

    size = {"placements at most": _most_placements(squares)}
    return Reformulation(size, solve, lambda answer: legends.of_search(board, solution_of(answer)))


def diagonal_dp(board: Board) -> Reformulation:
    """The best placement, by a DP over the diagonals whose mask is the anti-diagonals taken."""
    squares = cells(board)

    def solve(seconds: float | None) -> Answer:
        count, placed = bishops_fast.solve(squares)
        return Answer(mark(board.shape, placed), claimed=count)

    size = {"states": sum(entries(squares))}
    return Reformulation(size, solve, lambda answer: legends.of_dp(board, solution_of(answer)))


def diagonal_dp_skip_reason(board: Board) -> str | None:
    """Why the board is too large for the DP, or None if it is not."""
    return at_most(20_000, int(board.sum()), "allowed squares") or at_most(
        bishops_fast.MOST_ENTRIES, max(entries(cells(board))), "table entries for one colour"
    )


def backtracking_skip_reason(board: Board) -> str | None:
    """Why the board is too large for backtracking, or None if it is not."""
    return at_most(500, int(board.sum()), "allowed squares") or at_most(
        50_000_000, _most_placements(cells(board)), "placements to visit at worst"
    )


def entries(squares: list[Cell]) -> list[int]:
    """How many table entries the DP needs for each of the two colours."""
    return [
        bishops_fast.entries(bishops_fast.diagonals(colour))
        for colour in bishops.by_colour(squares)
    ]


def _most_placements(squares: list[Cell]) -> int:
    """An upper bound on the placements that the search visits."""
    total = 0
    for colour in bishops.by_colour(squares):
        antidiagonals = len({row + column for row, column in colour})
        ways = [1]  # by the number of bishops, each of which uses up an anti-diagonal
        for length in sorted(Counter(row - column for row, column in colour).values()):
            added = [count * min(length, antidiagonals - k) for k, count in enumerate(ways)]
            ways = [old + new for old, new in zip([*ways, 0], [0, *added], strict=True)]
        total += sum(ways)
    return total
