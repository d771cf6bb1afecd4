"""A placement's matching or cut, by OR-Tools' flows."""

from cpsolve.contest.grid.cells import Board
from cpsolve.contest.placement.network import found_model
from cpsolve.contest.placement.rules import Piece
from cpsolve.models.answer import Reformulation
from cpsolve.solvers import flow


def solved(piece: Piece, board: Board) -> Reformulation:
    """The best placement. Raises `ReachError` if neither applies."""
    return found_model(piece, flow, board)
