"""CP-SAT on a model of booleans."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from ortools.sat.python import cp_model

from cpsolve.core.errors import CpsolveError
from cpsolve.core.grid import Cell, Shape, Solution, mark
from cpsolve.core.method import Answer, Reformulation
from cpsolve.engines.cpsat_legend import legend, linear_form

Decode = Callable[[Callable[[cp_model.IntVar], bool]], Solution]


def reformulation(
    model: cp_model.CpModel, decode: Decode, reasons: Mapping[str, str]
) -> Reformulation:
    """`decode` is told which variables are true, and draws them on the board.

    `reasons` says what each family of variables and constraints is for, and under "solution" what
    `decode` does. A variable's family is the start of its name; a constraint's is its name.
    """

    def from_values(values: Sequence[int]) -> Solution:
        return decode(lambda variable: values[variable.index] == 1)

    return Reformulation(
        {"variables": len(model.proto.variables), "constraints": len(model.proto.constraints)},
        partial(_solve, model, from_values),
        lambda answer: legend(model, reasons, answer.witness if answer else None),
        partial(linear_form, model),
        from_values,
    )


def true_cells(shape: Shape, variables: Mapping[Cell, cp_model.IntVar]) -> Decode:
    """The `decode` of a model whose solution is the cells with a true variable."""
    return lambda true: mark(shape, (cell for cell, it in variables.items() if true(it)))


def _tuned_solver(seconds: float | None) -> cp_model.CpSolver:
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


def _solve(
    model: cp_model.CpModel, decode: Callable[[Sequence[int]], Solution], seconds: float | None
) -> Answer:
    solver = _tuned_solver(seconds)
    status = solver.solve(model)
    # When time runs out in presolve, CP-SAT may call a valid model invalid.
    cut_short = seconds is not None and status == cp_model.MODEL_INVALID and not model.validate()
    if status == cp_model.UNKNOWN or cut_short:  # the values would all read 0
        return Answer(None)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        raise CpsolveError(f"CP-SAT ended with {solver.status_name(status)}: {model.validate()}")
    # `objective_value` is a float and loses digits, so no value is claimed: the rules score it.
    values = list(solver.response_proto.solution)
    return Answer(decode(values), finished=status == cp_model.OPTIMAL, witness=values)
