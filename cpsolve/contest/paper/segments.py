"""The rewards that make paper's objective linear.

A digit d followed by k more cells of its strip is worth d·10^k = d·(1 + 9 + 90 + … + 9·10^(k−1)).
So each straight segment that starts at d earns one of those terms when all its cells point its way.
"""

from collections.abc import Iterator
from typing import NamedTuple

from cpsolve.contest.grid.cells import Board
from cpsolve.contest.paper.rules import Strip, lines
from cpsolve.core.types import Cell

REWARD = (
    "a run of 2 or more cells that starts on a digit d other than 0; if all read across it earns "
    "9·d·10^(length − 2), what its last cell adds to that digit's worth (d, 10d, 100d, …)"
)


class Segment(NamedTuple):
    """Two or more cells in line. A single cell earns its digit whichever way it points."""

    across: bool
    first: Cell
    last: Cell
    reward: int


def segments(board: Board) -> Iterator[tuple[Segment, Segment | None]]:
    """Each segment that earns something, with its one-shorter prefix unless that is a cell."""
    for across, line in lines(board.shape):
        for start, first in enumerate(line):
            if digit := int(board[first]):
                prefix = None
                for extra, last in enumerate(line[start + 1 :]):
                    segment = Segment(across, first, last, 9 * digit * 10**extra)
                    yield segment, prefix
                    prefix = segment


def total_reward(board: Board) -> int:
    """The sum of all rewards, both ways: each digit at its place in its whole row and column."""
    return sum(int("".join(map(str, line))) for line in (*board.tolist(), *board.T.tolist()))


def possible_strips(board: Board) -> Iterator[Strip]:
    """Every strip that could be cut; a single cell is listed once, as across."""
    for across, line in lines(board.shape):
        for start, first in enumerate(line):
            number = 0
            for last in line[start:]:
                number = 10 * number + int(board[last])
                if across or last != first:
                    yield Strip(across, first, last, number)
