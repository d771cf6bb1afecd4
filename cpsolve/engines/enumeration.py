"""Counting a constraint model's solutions, by CP-SAT's enumeration."""

from collections.abc import Callable

from ortools.sat.python import cp_model

from cpsolve.core.count import Count
from cpsolve.core.grid import Board
from cpsolve.core.linear import Terms
from cpsolve.core.method import Answer, Reformulation


class _Tally(cp_model.CpSolverSolutionCallback):
    ways = 0

    def on_solution_callback(self) -> None:
        self.ways += 1


def enumerating(
    build: Callable[[Board], Reformulation], count: Count, board: Board
) -> Reformulation:
    """The model that `build` makes, which must have one variable for each free cell."""
    original = build(board)
    assert original.linear is not None
    linear, model = original.linear(), cp_model.CpModel()
    variables = [model.new_bool_var(name) for name in linear.variables]

    def total(terms: Terms) -> cp_model.LinearExpr:
        return cp_model.LinearExpr.weighted_sum(
            [variables[i] for _, i in terms], [a for a, _ in terms]
        )

    for row in linear.rows:
        model.add(total(row.terms) <= row.bound)
    if count.pieces is not None:
        model.add(sum(variables) == min(count.pieces, len(variables) + 1))

    def solve(seconds: float | None) -> Answer:
        if count.maximum:
            best = original.solve(seconds)
            if best.solution is None or not best.finished:
                return Answer(None)
            model.add(
                total(linear.objective) == sum(a * best.witness[i] for a, i in linear.objective)
            )
        solver, tally = cp_model.CpSolver(), _Tally()
        solver.parameters.enumerate_all_solutions = True
        solver.parameters.num_workers = 1
        solver.parameters.catch_sigint_signal = False
        if solver.solve(model, tally) not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            return Answer(None)
        return Answer(None, claimed=count.reduced(tally.ways))

    return Reformulation(original.size, solve)
