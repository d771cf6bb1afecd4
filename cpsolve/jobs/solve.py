"""The answer to one board."""

from cpsolve.core.count import Count
from cpsolve.core.errors import CpsolveError, NoVerdictError
from cpsolve.core.grid import Board
from cpsolve.core.problem import Problem
from cpsolve.core.result import Result
from cpsolve.core.testing import REFERENCE_SECONDS
from cpsolve.running.limits import Limits
from cpsolve.running.methods import run_first


def solve(problem: Problem, board: Board, method: str | None, limits: Limits) -> Result:
    methods = problem.defaults if method is None else [problem.method(method)]
    return run_first(problem, methods, board, limits)


def reference(problem: Problem, board: Board, seconds: float | None = REFERENCE_SECONDS) -> Result:
    """The answer that others are judged by. Having none is our failure, never the user's."""
    result = run_first(problem, problem.referees or problem.defaults, board, Limits(seconds))
    if not result.final:
        error = CpsolveError if result.at_fault else NoVerdictError
        size = "×".join(map(str, board.shape))
        cause = f"{result.method}: {result.reason}"
        if result.status in ("timeout", "feasible"):
            cause = f"none was proved within the reference limit of {seconds:g} s"
        raise error(f"no reference answer for a {size} board: {cause}")
    return result


def counting(problem: Problem, pieces: int | None, maximum: bool, modulus: int | None) -> Problem:
    """The problem as a count. What is left unsaid comes from its own task, if it has one."""
    own = problem.count or Count()
    if pieces is None and not maximum:
        pieces, maximum = own.pieces, own.maximum
    return problem.counting(Count(pieces, maximum, own.modulus if modulus is None else modulus))
