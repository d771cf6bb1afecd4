"""A placement's matching or cut, by networkx."""

import numpy as np

from cpsolve.contest.grid.cells import Board
from cpsolve.contest.placement.network import found_model
from cpsolve.contest.placement.rules import Piece
from cpsolve.models.answer import Reformulation
from cpsolve.solvers.graphs import OnArrays


def solved(piece: Piece, board: Board) -> Reformulation:
    """The best placement. Raises `ReachError` if neither applies."""
    return found_model(piece, OnArrays(np.flatnonzero(board >= 0).tolist()), board)
