"""A model's solutions, listed by CP-SAT. Those that differ only in auxiliaries are one."""

import time
from collections.abc import Iterator, Sequence
from math import inf

from ortools.sat.python import cp_model

from cpsolve.core.alarm import Overtime
from cpsolve.core.system import Domain, Sum
from cpsolve.engines.cpsat import out_of_time, tuned_solver
from cpsolve.engines.parameters import TUNED, Parameters
from cpsolve.engines.proto import expression

_MOST_REPEATS = 20  # for each new solution; past that it is quicker to rule out those seen


class _Collector(cp_model.CpSolverSolutionCallback):
    def __init__(self, outputs: Sequence[Sum], wanted: int) -> None:
        super().__init__()
        self.outputs, self.wanted, self.calls, self.stopped = outputs, wanted, 0, False
        self.found: dict[tuple[int, ...], list[int]] = {}

    def on_solution_callback(self) -> None:
        values = list(self.response_proto.solution)
        self.found.setdefault(tuple([it.value(values) for it in self.outputs]), values)
        self.calls += 1
        if len(self.found) >= self.wanted or self.calls > _MOST_REPEATS * (len(self.found) + 10):
            self.stopped = True
            self.stop_search()


class _Tally(cp_model.CpSolverSolutionCallback):
    def __init__(self, most: int) -> None:
        super().__init__()
        self.ways, self.most = 0, most

    def on_solution_callback(self) -> None:
        self.ways += 1
        if self.ways > self.most:
            self.stop_search()


def distinct(
    model: cp_model.CpModel,
    outputs: Sequence[Sum],
    domains: Sequence[Domain],
    seconds: float | None,
    first: int = 1,
    parameters: Parameters = TUNED,
) -> Iterator[list[int]]:
    """An assignment for each value of the outputs, in growing batches. Raises `Overtime`."""
    deadline = time.monotonic() + (inf if seconds is None else seconds)
    model, wanted, columns = _without_objective(model), first, list[cp_model.IntVar]()
    while True:
        collector = _Collector(outputs, wanted)
        complete = _run(model, collector, deadline - time.monotonic(), parameters)
        yield from (values[: len(domains)] for values in collector.found.values())
        if not (complete or collector.stopped):
            raise Overtime(seconds)
        if not (collector.stopped and outputs):
            return
        for output in outputs[len(columns) :]:
            columns.append(model.new_int_var(*output.span(domains), ""))
            model.add(columns[-1] == expression(model, output))
        model.add_forbidden_assignments(columns, list(collector.found))
        wanted *= 8


def tally(
    model: cp_model.CpModel, seconds: float | None, most: int, parameters: Parameters = TUNED
) -> int:
    """How many assignments there are, up to one more than `most`. Raises `Overtime`."""
    counter = _Tally(most)
    complete = _run(
        _without_objective(model), counter, inf if seconds is None else seconds, parameters
    )
    if not complete and counter.ways <= most:
        raise Overtime(seconds)
    return counter.ways


def _without_objective(model: cp_model.CpModel) -> cp_model.CpModel:
    model = model.clone()
    model.clear_objective()
    return model


def _run(
    model: cp_model.CpModel,
    callback: cp_model.CpSolverSolutionCallback,
    left: float,
    parameters: Parameters,
) -> bool:
    """Whether the search came to its end."""
    seconds = None if left == inf else left
    solver = tuned_solver(seconds, parameters)
    solver.parameters.num_workers = 1  # more would list a solution twice
    solver.parameters.num_search_workers = 0
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.keep_all_feasible_solutions_in_presolve = True  # whatever a user has set
    solver.parameters.instantiate_all_variables = True
    if len(model.proto.variables) <= 200 and parameters == TUNED:
        # There an LP only slows each of the many solutions.
        solver.parameters.linearization_level = 0
    status = solver.solve(model, callback)
    return not out_of_time(model, status, seconds) and status != cp_model.FEASIBLE
