"""The answer to one board."""

from cpsolve.core.count import Count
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
    method = next((it for it in problem.referees if not it.beyond(board)), None)
    result = run(problem, method or problem.default_method(board), board, limits or Limits())
    if not result.final:
        error = CpsolveError if result.at_fault else NoVerdictError
        size = "×".join(map(str, board.shape))
        raise error(f"no reference answer for a {size} board: {result.method}: {result.reason}")
    return result


def counting(problem: Problem, pieces: int | None, maximum: bool, modulus: int | None) -> Problem:
    """The problem as a count. What is left unsaid comes from its own task, if it has one."""
    own = problem.count or Count()
    if pieces is None and not maximum:
        pieces, maximum = own.pieces, own.maximum
    return problem.counting(Count(pieces, maximum, own.modulus if modulus is None else modulus))
