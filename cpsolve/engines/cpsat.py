"""CP-SAT, whose word is taken only as far as its exact integers bear it out."""

from math import ceil
from typing import NamedTuple

from ortools.sat.python import cp_model

from cpsolve.core.errors import CpsolveError
from cpsolve.core.method import Answer, Search
from cpsolve.engines.parameters import TUNED, Parameters, written


class Found(NamedTuple):
    """How one search ended."""

    answer: Answer  # whose solution is the value of each variable
    gap: int = 0  # by how much another solution's objective may be better


def tuned_solver(seconds: float | None, parameters: Parameters = TUNED) -> cp_model.CpSolver:
    """A solver with these parameters, which stops after `seconds` or at their own limit."""
    solver = cp_model.CpSolver()
    own = solver.parameters
    own.merge_text_format(" ".join(written(parameters, ":")))
    # CP-SAT would swallow Ctrl-C. The runner stops a solve by ending its process.
    own.catch_sigint_signal = False
    if seconds is not None:
        own.max_time_in_seconds = min(max(seconds, 0), own.max_time_in_seconds)
    return solver


def solve(
    model: cp_model.CpModel,
    seconds: float | None,
    presolve: bool = True,
    parameters: Parameters = TUNED,
) -> Found:
    """One search for the best solution."""
    solver = tuned_solver(seconds, parameters)
    solver.parameters.cp_model_presolve &= presolve
    status = solver.solve(model)
    solver_time = 0.0 if status == cp_model.MODEL_INVALID else solver.deterministic_time
    if out_of_time(model, status, seconds):
        return Found(Answer(None, search=Search(solver_time=solver_time, parameters=parameters)))
    statistics = {"branches": solver.num_branches, "conflicts": solver.num_conflicts}
    search = Search(statistics=statistics, solver_time=solver_time, parameters=parameters)
    if status == cp_model.INFEASIBLE:
        return Found(Answer(None, impossible=True, search=search))
    # `objective_value` is a float and loses digits, so no value is claimed: the rules score it.
    values, gap = list(solver.response_proto.solution), 0
    tolerant = solver.parameters.absolute_gap_limit or solver.parameters.relative_gap_limit
    if (status != cp_model.OPTIMAL or tolerant) and model.proto.has_objective():
        terms = zip(model.proto.objective.coeffs, model.proto.objective.vars, strict=True)
        inner = sum(
            weight * (values[index] if index >= 0 else -values[~index]) for weight, index in terms
        )
        gap = max(inner - solver.response_proto.inner_objective_lower_bound, 0)
        gap *= ceil(abs(model.proto.objective.scaling_factor)) or 1
    # Within a gap limit CP-SAT says OPTIMAL of what is not.
    finished = status == cp_model.OPTIMAL and not gap
    return Found(Answer(values, finished=finished, search=search), gap)


def out_of_time(model: cp_model.CpModel, status: object, seconds: float | None) -> bool:
    """When time runs out in presolve, CP-SAT may call a valid model invalid."""
    if status == cp_model.MODEL_INVALID and (model.validate() or seconds is None):
        raise CpsolveError(f"CP-SAT calls the model invalid: {model.validate()}")
    return status in (cp_model.UNKNOWN, cp_model.MODEL_INVALID)
