"""A linear program on the floating-point solvers in OR-Tools: SCIP, HiGHS, and GLOP for LPs."""

import time
from collections.abc import Callable
from math import floor
from typing import Any

from ortools.linear_solver import pywraplp

from cpsolve.core.errors import ReachError
from cpsolve.models.answer import IMPOSSIBLE, Answer, Search
from cpsolve.models.data import Sum
from cpsolve.models.linear import Linear
from cpsolve.solvers.parameters import OF_MIP, written


def integer_solver(linear: Linear, library: str) -> Callable[[float | None], Answer]:
    """SCIP or HiGHS, ready to take the seconds left. A solution is the value of each variable."""
    solver = _load(linear, library)

    def solve(seconds: float | None) -> Answer:
        if seconds is not None:
            solver.SetTimeLimit(max(int(seconds * 1000), 1))
        solver.SetSolverSpecificParametersAsString("\n".join(written(OF_MIP[library], " = ")))
        parameters = pywraplp.MPSolverParameters()
        parameters.SetDoubleParam(parameters.RELATIVE_MIP_GAP, 0)  # or the wrapper sets its own
        start = time.monotonic()
        status = solver.Solve(parameters)
        if status == solver.INFEASIBLE:
            return IMPOSSIBLE
        if status not in (solver.OPTIMAL, solver.FEASIBLE):
            # The wrapper has no status for a HiGHS that is stopped by its time limit.
            is_late = seconds is not None and time.monotonic() - start >= 0.9 * seconds
            if status == solver.NOT_SOLVED or is_late:
                return Answer(None)
            raise ReachError(f"{library} gave up on it, with status {status}")
        values = [round(variable.solution_value()) for variable in solver.variables()]
        # Of HiGHS, the wrapper passes on neither a bound nor a count of nodes.
        search = _search_by_scip(solver, linear) if library == "SCIP" else Search()
        return Answer(values, finished=status == solver.OPTIMAL, search=search)

    return solve


def _search_by_scip(solver: Any, linear: Linear) -> Search:
    reach, bound = linear.sense * solver.Objective().BestBound(), None
    if abs(reach) < 2**53:  # rounded outwards, by more than SCIP's tolerance
        bound = linear.sense * floor(reach + 1e-6 * (1 + abs(reach))) + linear.objective.constant
    return Search(bound, statistics={"branches": solver.nodes()})


def relaxation(linear: Linear, deadline: float) -> float | None:
    """The optimum when each variable may be a fraction, if GLOP finds one by the deadline."""
    scale = max((abs(coefficient) for coefficient, _ in linear.objective.terms), default=1)
    solver = _load(linear, "GLOP", scale)
    if not _solved(solver, deadline):
        return None
    return float(solver.Objective().Value() * scale + linear.objective.constant)


def prices(linear: Linear, impossible: bool, deadline: float) -> list[float] | None:
    """The dual of each row, for the row written with ≤ and the objective maximised.

    If it is `impossible`, they are the duals of breaking the rows as little as can be.
    """
    objective = Sum() if impossible else linear.objective.times(linear.sense)
    solver = _load(linear._replace(objective=objective, sense=1), "GLOP")
    if impossible:
        for constraint in solver.constraints():
            for sign in (1, -1):
                breach = solver.NumVar(0, solver.infinity(), "")
                constraint.SetCoefficient(breach, sign)
                solver.Objective().SetCoefficient(breach, -1)
    # With breaches, any start is feasible, and the primal simplex was 15 times as quick on rosters.
    if not _solved(solver, deadline, dual=not impossible):
        return None
    duals = (constraint.dual_value() for constraint in solver.constraints())
    return [_price(row.relation, dual) for row, dual in zip(linear.rows, duals, strict=True)]


def _price(relation: str, dual: float) -> float:
    """The price of a row as written with ≤. Only an equation's may be negative."""
    if relation == "=":
        return dual
    return max(-dual if relation == ">=" else dual, 0)


def _solved(solver: Any, deadline: float, dual: bool = True) -> bool:
    """The deadline is by `time.monotonic`, so that loading the LP counts too."""
    solver.SetSolverSpecificParametersAsString(f"use_dual_simplex: {str(dual).lower()}")
    solver.SetTimeLimit(max(int((deadline - time.monotonic()) * 1000), 1))
    return bool(solver.Solve() == solver.OPTIMAL)


def _load(linear: Linear, library: str, scale: int = 1) -> Any:
    """A solver that holds the program. Its objective has no constant, and is divided by `scale`."""
    solver = pywraplp.Solver.CreateSolver(library.upper())
    whole, endless = solver.IsMip(), solver.infinity()
    variables = [solver.Var(low, high, whole, "") for low, high in linear.bounds]
    for row in linear.rows:
        constraint = solver.Constraint(
            -endless if row.relation == "<=" else row.bound,
            endless if row.relation == ">=" else row.bound,
        )
        for coefficient, index in row.terms:
            constraint.SetCoefficient(variables[index], coefficient)
    objective = solver.Objective()
    for coefficient, index in linear.objective.terms:
        objective.SetCoefficient(variables[index], coefficient / scale)
    objective.SetOptimizationDirection(linear.sense > 0)
    return solver
