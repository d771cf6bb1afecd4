"""Any placement problem in CP-SAT: at most one piece in each clique."""

from ortools.sat.python import cp_model

from cpsolve.contest.grid.cells import Board, cells, name
from cpsolve.contest.placement.cliques import REASONS, covering
from cpsolve.contest.placement.rules import Piece
from cpsolve.models.model import Model
from cpsolve.solvers.proto import model_of


def one_per_clique(piece: Piece, board: Board) -> Model:
    """A boolean for each free cell, with at most one true in each clique."""
    model = cp_model.CpModel()
    placed = {cell: model.new_bool_var(name("piece", cell)) for cell in cells(board >= 0)}
    for family, clique in covering(piece, board):
        model.add_at_most_one(placed[cell] for cell in clique).with_name(family)
    model.maximize(sum(int(board[cell]) * variable for cell, variable in placed.items()))
    return model_of(model, placed, REASONS)
