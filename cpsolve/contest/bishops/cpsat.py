"""Bishops in CP-SAT: two models with the same solutions and very different relaxations."""

from collections import defaultdict
from itertools import combinations

from ortools.sat.python import cp_model

from cpsolve.contest.grid.cells import Board, cells, name
from cpsolve.core.types import Cell
from cpsolve.models.model import Model
from cpsolve.solvers.proto import model_of

Bishops = dict[Cell, cp_model.IntVar]

REASONS = {
    "bishop": "true where a bishop stands on that allowed square",
    "diagonal": "a line of equal r − c holds at most one bishop; a lone square needs no constraint",
    "antidiagonal": "a line of equal r + c holds at most one bishop",
    "diagonal_pair": "of two squares with equal r − c, at most one has a bishop",
    "antidiagonal_pair": "of two squares with equal r + c, at most one has a bishop",
    "solution": "bishops stand on the squares whose variables are true",
}


def one_per_diagonal(board: Board) -> Model:
    """A boolean for each allowed square, with at most one true on each line."""
    model = cp_model.CpModel()
    bishop = {square: model.new_bool_var(name("bishop", square)) for square in cells(board)}
    for family, line in _lines(bishop):
        model.add_at_most_one(line).with_name(family)
    return _most_bishops(model, bishop)


def pairwise(board: Board) -> Model:
    """A constraint for each attacking pair. Its LP is weak: half a bishop fits on every square."""
    model = cp_model.CpModel()
    bishop = {square: model.new_bool_var(name("bishop", square)) for square in cells(board)}
    for family, line in _lines(bishop):
        for pair in combinations(line, 2):
            model.add_at_most_one(pair).with_name(f"{family}_pair")
    return _most_bishops(model, bishop)


def _lines(bishop: Bishops) -> list[tuple[str, list[cp_model.IntVar]]]:
    """The variables of each diagonal and anti-diagonal that has more than one."""
    lines = defaultdict(list)
    for (row, column), variable in bishop.items():
        lines["diagonal", row - column].append(variable)
        lines["antidiagonal", row + column].append(variable)
    return [(family, line) for (family, _), line in lines.items() if len(line) > 1]


def _most_bishops(model: cp_model.CpModel, bishop: Bishops) -> Model:
    model.maximize(sum(bishop.values()))
    return model_of(model, bishop, REASONS)
