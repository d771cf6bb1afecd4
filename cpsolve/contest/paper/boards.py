"""The judge's papers, and families of them aimed at the ways that solutions go wrong.

Baekjoon 14391 sends `rows columns`, then the rows as digits with no spaces.

Uniform digits almost never need a mixed cutting. It pays when zeros push the leading digits down
and to the right, to where some have more room across and others more room down.
"""

import numpy as np

from cpsolve.contest.generating import Family, Judge, Random, Site
from cpsolve.contest.grid import patterns
from cpsolve.contest.grid.cells import Board
from cpsolve.contest.grid.format import Format
from cpsolve.contest.grid.patterns import CORNERS
from cpsolve.core.types import Shape

TOPCODER = Site("TopCoder", "CutTheNumbers", "maximumSum", (4, 4), by_cell=False, counted=False)
JUDGE = Judge((4, 4), seconds=2, site=TOPCODER)
FORMAT = Format({str(digit): digit for digit in range(10)}, np.uint8, max_side=100)

# All rows, or all columns, give only 112.
EXAMPLE = ("001", "001", "110")


def digits(rng: Random, shape: Shape) -> Board:
    """Random digits from 1 to 9."""
    return rng.randint(1, 10, shape).astype(np.uint8)


def nines(rng: Random, shape: Shape) -> Board:
    """A 9 in every cell."""
    return np.full(shape, 9, dtype=np.uint8)


def zeros(rng: Random, shape: Shape) -> Board:
    """A 0 in every cell."""
    return np.zeros(shape, dtype=np.uint8)


def mixed(rng: Random, shape: Shape) -> Board:
    """Zeros fill the top left, so the last rows want to go across and the last columns down."""
    board = digits(rng, shape)
    rows, columns = (max(side - rng.choice([1, 1, 2]), 1) for side in shape)
    board[:rows, :columns] = 0
    return board


def staircase(rng: Random, shape: Shape) -> Board:
    """Random digits, with a triangle of zeros at the top left."""
    row, column = np.indices(shape)
    board = digits(rng, shape)
    board[row + column < rng.randint(1, min(shape) + 1)] = 0
    return board


def zero_border(rng: Random, shape: Shape) -> Board:
    """Random digits, where each of the four edges may be all zeros."""
    board = digits(rng, shape)
    for edge in (board[0], board[-1], board[:, 0], board[:, -1]):
        if rng.random_sample() >= 0.6:
            edge[:] = 0
    return board


def ties(rng: Random, shape: Shape) -> Board:
    """A paper whose top-left square part is symmetric, before one random cell is redrawn."""
    board, side = digits(rng, shape) * (rng.random_sample(shape) < 0.6), min(shape)
    corner = board[:side, :side]
    corner[:] = np.triu(corner) + np.triu(corner, 1).T
    board[rng.randint(shape[0]), rng.randint(shape[1])] = rng.randint(10)
    return board


def lopsided(rng: Random, shape: Shape) -> Board:
    """Mostly zeros and ones, with a few nines."""
    return rng.choice(np.array([0, 0, 0, 1, 1, 9], dtype=np.uint8), shape)


def short_side(rng: Random, shape: Shape) -> Board:
    """Within its zero border the paper is one cell longer one way, and the other way is better."""
    board = zeros(rng, shape)
    turned = shape[0] > shape[1] or (shape[0] == shape[1] and rng.randint(2))
    wide = board.T if turned else board
    rows = max(min(len(wide), wide.shape[1] - 1), 1)
    inner = wide[-rows:, -rows - 1 :]
    inner[:] = np.triu(rng.randint(6, 10, inner.shape), 2)
    inner[rng.randint(rows), 0] = 1
    return board


def corners(rng: Random, shape: Shape) -> Board:
    """Zeros, but for two or three digits in the corners or on the edges."""
    return digits(rng, shape) * patterns.corners(rng, shape)


def families() -> tuple[Family, ...]:
    """The kinds of paper that tests of a solver are drawn from."""
    return (
        Family("random", "a bit of everything", digits, (0.9, 0.7)),
        Family("sparse", "leading and trailing zeros", digits, (0.2, 0.35, 0.5)),
        Family("nines", "the largest answer", nines),
        Family("zeros", "an answer that no step of the search sets", zeros),
        Family("mixed", "cuttings that need both directions", mixed, (1.0, 0.8)),
        Family(
            "staircase", "leading digits that compete for the same cells", staircase, (0.9, 0.6)
        ),
        Family("zero-border", "trimming, and trusting the longer side", zero_border, (1.0, 0.7)),
        Family("ties", "nearly symmetric boards, where the last digits decide", ties),
        Family("lopsided", "digits of very different sizes", lopsided),
        Family("short-side", "short strips of large digits against a long one", short_side),
        CORNERS._replace(pattern=corners),
    )


def simpler(digit: int) -> list[int]:
    """The lower digits that this one may shrink to, simplest first."""
    return [lower for lower in dict.fromkeys((0, 1, digit // 2, digit - 1)) if 0 <= lower < digit]
