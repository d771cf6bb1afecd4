"""The default board: `rows columns`, then rows of `.`, `x`, `#` and weights."""

from typing import Any

import numpy as np

from cpsolve.contest.grid.cells import Board, Solution, text_rows
from cpsolve.contest.grid.format import Format
from cpsolve.contest.placement.rules import HOLE, WALL
from cpsolve.core.types import Flags

MOST_CELLS = 1_000_000
MOST_WEIGHT = 10**12  # so that a whole board's weight stays inside int64

FORMAT = Format(
    {".": 1, "x": HOLE, "#": WALL}, np.int64, weights=range(MOST_WEIGHT + 1), max_cells=MOST_CELLS
)


def is_weighted(board: Board) -> bool:
    """Whether any free cell weighs other than 1."""
    return bool(((board == 0) | (board > 1)).any())


def draw(board: Board, placed: Solution) -> list[str]:
    """The board as rows of text: `O` for a piece, `#` a wall, `x` a hole and `.` a free cell."""
    return text_rows(np.select([placed, board == WALL, board == HOLE], ["O", "#", "x"], "."))


def stored(certificate: dict[str, Any]) -> dict[str, Any]:
    """Prices outgrow a double, so JSON holds them as decimal strings."""
    cliques = [clique | {"price": str(clique["price"])} for clique in certificate["cliques"]]
    return certificate | {"cliques": cliques}


def usable(board: Board) -> Flags:
    """True on the free cells, whatever they weigh."""
    return board >= 0


class Weights(np.ndarray[Any, Any]):
    """A board as a user's model gets it: each cell's weight, and 0 on a hole or a wall."""

    free: Flags  # true on a free cell, even one that is worth nothing
    walls: Flags


def for_model(board: Board) -> Weights:
    """A copy of the board for a user's model, which need not know HOLE and WALL."""
    weights = board.clip(min=0).view(Weights)
    weights.free, weights.walls = usable(board), board == WALL
    return weights
