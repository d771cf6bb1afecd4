"""Seating as a maximum independent set."""

from ortools.sat.python import cp_model

from cpsolve.contest.grid.cells import Board, cells, name
from cpsolve.contest.seating.rules import conflicts
from cpsolve.models.model import Model
from cpsolve.solvers.proto import model_of

REASONS = {
    "seated": "true where a student sits on that usable seat",
    "beside": "of two neighbours in a row, at most one is seated",
    "diagonal": "of a seat and one diagonally in front of it, at most one is seated",
    "solution": "students sit on the seats whose variables are true",
}


def independent_set(board: Board) -> Model:
    """A boolean for each usable seat, with at most one true in each conflicting pair."""
    model = cp_model.CpModel()
    seated = {seat: model.new_bool_var(name("seated", seat)) for seat in cells(board)}
    for left, right in conflicts(board):
        family = "beside" if left[0] == right[0] else "diagonal"
        model.add_at_most_one(seated[left], seated[right]).with_name(family)
    model.maximize(sum(seated.values()))
    return model_of(model, seated, REASONS)
