"""The answer to one board."""

from cpsolve.core.errors import CpsolveError, NoVerdictError
from cpsolve.core.grid import Board
from cpsolve.core.problem import Problem
from cpsolve.core.result import Result
from cpsolve.running.limits import Limits
from cpsolve.running.methods import run


def solve(problem: Problem, board: Board, method: str | None, limits: Limits) -> Result:
    chosen = problem.default_method(board) if method is None else problem.method(method)
    return run(problem, chosen, board, limits)


def reference(problem: Problem, board: Board, limits: Limits | None = None) -> Result:
    """The answer that others are judged by. Having none is our failure, never the user's."""
    result = solve(problem, board, None, limits or Limits())
    if not result.final:
        error = CpsolveError if result.at_fault else NoVerdictError
        size = "×".join(map(str, board.shape))
        raise error(f"no reference answer for a {size} board: {result.method}: {result.reason}")
    return result
