"""CP-SAT, with the parameters that make it quick and exact on these models."""

from ortools.sat.python import cp_model

from cpsolve.core.errors import CpsolveError
from cpsolve.core.method import Answer


def tuned_solver(seconds: float | None) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    parameters = solver.parameters
    # One worker is deterministic. These models are proved by their LP relaxation, so it gets
    # every constraint at the root; with the defaults a 20×20 seating stays unproved.
    parameters.num_workers = 1
    parameters.linearization_level = 2
    parameters.add_lp_constraints_lazily = False
    parameters.root_lp_iterations = 100_000
    # Paper's rewards span 17 orders of magnitude, and the default tolerance loses the small ones:
    # a 16×16 of nines then stays unproved.
    parameters.lp_dual_tolerance = 1e-18
    # On these models both cost more than the search that they save.
    parameters.cp_model_probing_level = 0
    parameters.symmetry_level = 0
    # The gap is compared in doubles, so any tolerance gives a false OPTIMAL above 2^53.
    parameters.absolute_gap_limit = 0
    # CP-SAT would swallow Ctrl-C. The runner stops a solve by ending its process.
    parameters.catch_sigint_signal = False
    if seconds is not None:
        parameters.max_time_in_seconds = max(seconds, 0)
    return solver


def solve(model: cp_model.CpModel, seconds: float | None, presolve: bool = True) -> Answer:
    """Its solution is the value of each variable."""
    solver = tuned_solver(seconds)
    solver.parameters.cp_model_presolve = presolve
    status = solver.solve(model)
    if out_of_time(model, status, seconds):
        return Answer(None)
    statistics = {"branches": solver.num_branches, "conflicts": solver.num_conflicts}
    if status == cp_model.INFEASIBLE:
        return Answer(None, impossible=True, statistics=statistics)
    # `objective_value` is a float and loses digits, so no value is claimed: the rules score it.
    values, bound = list(solver.response_proto.solution), solver.best_objective_bound
    return Answer(
        values,
        finished=status == cp_model.OPTIMAL,
        bound=int(bound) if abs(bound) < 2**53 and bound.is_integer() else None,
        statistics=statistics,
    )


def out_of_time(model: cp_model.CpModel, status: object, seconds: float | None) -> bool:
    """When time runs out in presolve, CP-SAT may call a valid model invalid."""
    if status == cp_model.MODEL_INVALID and (model.validate() or seconds is None):
        raise CpsolveError(f"CP-SAT calls the model invalid: {model.validate()}")
    return status in (cp_model.UNKNOWN, cp_model.MODEL_INVALID)
