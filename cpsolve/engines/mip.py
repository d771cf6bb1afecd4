"""A constraint model on the floating-point solvers in OR-Tools: SCIP, and GLOP for its LP bound."""

from collections.abc import Callable
from typing import Any

from ortools.linear_solver import pywraplp

from cpsolve.core.errors import CpsolveError
from cpsolve.core.grid import Board
from cpsolve.core.linear import LinearModel
from cpsolve.core.method import Answer, Reformulation


def on_mip(build: Callable[[Board], Reformulation], board: Board) -> Reformulation:
    """The very model that `build` makes for CP-SAT, with another solver behind it."""
    original = build(board)
    assert original.decode is not None
    assert original.linear is not None
    decode, linear = original.decode, original.linear()
    solver, variables = _load(linear, "SCIP")

    def solve(seconds: float | None) -> Answer:
        if seconds is not None:
            solver.SetTimeLimit(max(int(seconds * 1000), 1))
        # Presolve only delays these models, whose relaxations are mostly tight.
        solver.SetSolverSpecificParametersAsString("presolving/maxrounds = 0")
        parameters = pywraplp.MPSolverParameters()
        parameters.SetDoubleParam(parameters.RELATIVE_MIP_GAP, 0)  # the default stops at 0.01%
        status = solver.Solve(parameters)
        if status == solver.NOT_SOLVED:
            return Answer(None)
        if status not in (solver.OPTIMAL, solver.FEASIBLE):
            raise CpsolveError(f"SCIP ended with status {status}")
        values = [round(variable.solution_value()) for variable in variables]
        return Answer(decode(values), finished=status == solver.OPTIMAL, witness=values)

    return original._replace(solve=solve)


def relaxation_bound(linear: LinearModel) -> float | None:
    """The optimum when each variable may take any value from 0 to 1, if GLOP finds it."""
    scale = max((coefficient for coefficient, _ in linear.objective), default=1)
    solver, _ = _load(linear, "GLOP", scale)
    solver.SetSolverSpecificParametersAsString("use_dual_simplex: true")
    if solver.Solve() != solver.OPTIMAL:
        return None
    return float(solver.Objective().Value() * scale + linear.constant)


def _load(linear: LinearModel, engine: str, scale: int = 1) -> tuple[Any, list[Any]]:
    solver = pywraplp.Solver.CreateSolver(engine)
    variables = [solver.Var(0, 1, solver.IsMip(), name) for name in linear.variables]
    for row in linear.rows:
        constraint = solver.Constraint(
            row.bound if row.relation == "=" else -solver.infinity(), row.bound
        )
        for coefficient, index in row.terms:
            constraint.SetCoefficient(variables[index], coefficient)
    objective = solver.Objective()
    for coefficient, index in linear.objective:
        objective.SetCoefficient(variables[index], coefficient / scale)
    objective.SetMaximization()
    return solver, variables
