"""The answer to one board."""

from cpsolve.core.grid import Board
from cpsolve.core.problem import Problem
from cpsolve.core.result import Result
from cpsolve.running.limits import Limits
from cpsolve.running.methods import run


def solve(problem: Problem, board: Board, method: str | None, limits: Limits) -> Result:
    chosen = problem.default_method(board) if method is None else problem.method(method)
    return run(problem, chosen, board, limits)
