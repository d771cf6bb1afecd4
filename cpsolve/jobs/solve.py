"""The answer to one board."""

from cpsolve.core.errors import CpsolveError, NoVerdictError
from cpsolve.core.problem import Problem
from cpsolve.core.result import Result
from cpsolve.core.testing import REFERENCE_SECONDS
from cpsolve.core.types import Instance
from cpsolve.problems.methods import named
from cpsolve.running.limits import Limits
from cpsolve.running.methods import run_first


def solve(problem: Problem, board: Instance, method: str | None, limits: Limits) -> Result:
    methods = problem.defaults if method is None else [named(problem, method)]
    return run_first(problem, methods, board, limits)


def reference(
    problem: Problem, board: Instance, seconds: float | None = REFERENCE_SECONDS
) -> Result:
    """The answer that others are judged by. Having none is our failure, never the user's."""
    problem = problem.trusted
    result = run_first(problem, problem.referees or problem.defaults, board, Limits(seconds))
    if not result.final:
        error = CpsolveError if result.at_fault else NoVerdictError
        cause = f"{result.method}: {result.reason}"
        if result.status in ("timeout", "feasible"):
            cause = f"none was proved within the reference limit of {seconds:g} s"
        raise error(f"no reference answer for this input ({problem.size(board)}): {cause}")
    return result
