"""The answer to one board."""

from cpsolve.core.errors import CpsolveError, NoVerdictError, ProblemFileError
from cpsolve.core.problem import Problem
from cpsolve.core.result import Result
from cpsolve.core.testing import REFERENCE_SECONDS
from cpsolve.core.text import shorten
from cpsolve.core.types import Instance
from cpsolve.problems.methods import named
from cpsolve.running.limits import Limits
from cpsolve.running.methods import run, run_first

_REFEREE_SECONDS = 3.0


def solve(
    problem: Problem, board: Instance, method: str | None, limits: Limits, relaxed: bool = False
) -> Result:
    methods = problem.defaults if method is None else [named(problem, method)]
    return run_first(problem, methods, board, limits, relaxed)


def reference(
    problem: Problem, board: Instance, seconds: float | None = REFERENCE_SECONDS
) -> Result:
    """The answer that others are judged by. Having none is never the fault of what is judged."""
    result = own_answer(problem := problem.trusted, board, seconds)
    if problem.referee is None:
        return result
    refereed = run(problem, problem.referee(problem.question), board, Limits(_REFEREE_SECONDS))
    if refereed.final and refereed.text != result.text:
        cause = f"its model gives {result.text}, but by `score` the candidates give {refereed.text}"
        raise _at_fault(result, "; ".join([cause, *result.notes]))
    return refereed if refereed.final else result


def own_answer(problem: Problem, board: Instance, seconds: float | None) -> Result:
    result = run_first(problem, problem.referees or problem.defaults, board, Limits(seconds))
    if result.at_fault and result.by_user:
        raise _at_fault(result, str(result.reason))
    if not result.final:
        error = CpsolveError if result.at_fault else NoVerdictError
        cause = f"{result.method}: {result.reason}"
        if result.status in ("timeout", "feasible"):
            cause = f"none was proved within the reference limit of {seconds:g} s"
        raise error(f"no reference answer for this input ({problem.size(board)}): {cause}")
    return result


def _at_fault(result: Result, cause: str) -> ProblemFileError:
    text = shorten(result.problem.inputs.write([result.board]).rstrip(), 2000)
    return ProblemFileError(
        f"the problem file {result.problem.name} is at fault, so nothing was judged: {cause}. "
        f"`cpsolve audit` shows why. The input was:\n{text}"
    )
