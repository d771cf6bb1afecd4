"""Seating as a maximum independent set."""

from ortools.sat.python import cp_model

from cpsolve.core.grid import Board, cells, mark
from cpsolve.core.method import Reformulation
from cpsolve.engines.cpsat import name, reformulation
from cpsolve.problems.seating.rules import conflicts


def independent_set(board: Board) -> Reformulation:
    model = cp_model.CpModel()
    seated = {seat: model.new_bool_var(name("seated", seat)) for seat in cells(board)}
    for left, right in conflicts(board):
        family = "beside" if left[0] == right[0] else "diagonal"
        model.add_at_most_one(seated[left], seated[right]).with_name(family)
    model.maximize(sum(seated.values()))
    return reformulation(
        model, lambda true: mark(board.shape, (seat for seat in seated if true(seated[seat])))
    )
