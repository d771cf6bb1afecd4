"""CP-SAT, whose word is taken only as far as its exact integers bear it out."""

import time
from collections.abc import Callable
from math import ceil, floor, inf
from typing import Any, NamedTuple

from ortools.sat.python import cp_model

from cpsolve.core import alarm
from cpsolve.core.errors import CpsolveError
from cpsolve.models.answer import Answer, Search
from cpsolve.solvers.parameters import TUNED, Parameters, written

# Seconds of computing after which CP-SAT has hung: many times what a sound presolve takes.
_PATIENCE, _PATIENCE_PER_PART, _PATIENCE_PER_WORK = 0.5, 0.002, 20
_AFTER_PRESOLVE = "Preloading model"
_TELL_SECONDS = 0.5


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


def run(
    solver: cp_model.CpSolver,
    model: cp_model.CpModel,
    callback: cp_model.CpSolverSolutionCallback | None = None,
    watched_parts: int | None = None,
) -> Any:
    """The status of one search. Given the model's size, it ends the worker if CP-SAT hangs.

    Presolve can loop for ever, and heeds no limit as it does, so it is watched until the log says
    that it is over. A search that is bounded by work is watched to its end.
    """
    if watched_parts is None:
        return solver.solve(model, callback)
    own = solver.parameters
    for_presolve = _PATIENCE + _PATIENCE_PER_PART * watched_parts
    for_all = for_presolve + _PATIENCE_PER_WORK * own.max_deterministic_time

    def on_log(line: str) -> None:
        if line.startswith(_AFTER_PRESOLVE):
            alarm.end_process_after(for_all)

    if is_logged := own.cp_model_presolve and for_all > 2 * for_presolve:
        own.log_search_progress, own.log_to_stdout, solver.log_callback = True, False, on_log
    alarm.end_process_after(for_presolve if is_logged else for_all)
    try:
        return solver.solve(model, callback)
    finally:
        alarm.end_process_after(inf)


class _Follower(cp_model.CpSolverSolutionCallback):
    """Passes on each better solution, and a few times a second, each better bound."""

    def __init__(self, model: cp_model.CpModel, tell: Callable[[Found], None]) -> None:
        super().__init__()
        self.model, self.tell, self.due = model, tell, 0.0
        self.values: list[int] | None = None

    def on_solution_callback(self) -> None:
        response = self.response_proto
        self.values = list(response.solution)
        self._tell(self.values, response.inner_objective_lower_bound)

    def on_bound(self, bound: float) -> None:
        """CP-SAT gives this bound as a double, in its author's terms."""
        goal = self.model.proto.objective
        if self.values and abs(bound) < 2**52 and time.monotonic() >= self.due:
            self._tell(self.values, floor(bound / (goal.scaling_factor or 1) - goal.offset))

    def _tell(self, values: list[int], inner_bound: int) -> None:
        self.tell(Found(Answer(values, finished=False), _gap(self.model, values, inner_bound)))
        self.due = time.monotonic() + _TELL_SECONDS


def solve(
    model: cp_model.CpModel,
    seconds: float | None,
    parameters: Parameters = TUNED,
    watched_parts: int | None = None,
    tell: Callable[[Found], None] | None = None,
) -> Found:
    """One search for the best solution. `tell` hears of the best so far, as it moves."""
    solver, follower = tuned_solver(seconds, parameters), None
    if tell and model.proto.has_objective():
        follower = _Follower(model, tell)
        solver.best_bound_callback = follower.on_bound
    status = run(solver, model, follower, watched_parts)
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
        gap = _gap(model, values, solver.response_proto.inner_objective_lower_bound)
    # Within a gap limit CP-SAT says OPTIMAL of what is not.
    finished = status == cp_model.OPTIMAL and not gap
    return Found(Answer(values, finished=finished, search=search), gap)


def _gap(model: cp_model.CpModel, values: list[int], inner_bound: int) -> int:
    """How far the values are from a bound on the sum that CP-SAT minimises, in the objective."""
    goal = model.proto.objective
    terms = zip(goal.coeffs, goal.vars, strict=True)
    inner = sum(
        weight * (values[index] if index >= 0 else -values[~index]) for weight, index in terms
    )
    return int(max(inner - inner_bound, 0) * (ceil(abs(goal.scaling_factor)) or 1))


def out_of_time(model: cp_model.CpModel, status: object, seconds: float | None) -> bool:
    """When time runs out in presolve, CP-SAT may call a valid model invalid."""
    if status == cp_model.MODEL_INVALID and (model.validate() or seconds is None):
        raise CpsolveError(f"CP-SAT calls the model invalid: {model.validate()}")
    return status in (cp_model.UNKNOWN, cp_model.MODEL_INVALID)
