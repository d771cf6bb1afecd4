"""The default board: `rows columns`, then rows of `.`, `x`, `#` and weights."""

import numpy as np

from cpsolve.core.format import Format
from cpsolve.core.grid import Board, Solution, text_rows
from cpsolve.problems.placement.rules import HOLE, WALL

MOST_CELLS = 1_000_000
MOST_WEIGHT = 10**12  # so that a whole board's weight stays inside int64

FORMAT = Format(
    {".": 1, "x": HOLE, "#": WALL}, np.int64, weights=range(MOST_WEIGHT + 1), max_cells=MOST_CELLS
)


def is_weighted(board: Board) -> bool:
    return bool(((board == 0) | (board > 1)).any())


def draw(board: Board, placed: Solution) -> list[str]:
    return text_rows(np.select([placed, board == WALL, board == HOLE], ["O", "#", "x"], "."))
