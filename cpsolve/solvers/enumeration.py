"""A model's solutions, listed by CP-SAT. Those that differ only in auxiliaries are one."""

import time
from collections.abc import Callable, Iterator, Sequence
from math import inf

from ortools.sat.python import cp_model

from cpsolve.core.alarm import Overtime
from cpsolve.models.data import Domain, Sum
from cpsolve.solvers.cpsat import out_of_time, run, tuned_solver
from cpsolve.solvers.parameters import TUNED, Parameters, for_listing
from cpsolve.solvers.proto import expression

_MOST_REPEATS = 20  # for each new solution; past that it is quicker to rule out those seen


_TELL_SECONDS = 0.2


class _Listing(cp_model.CpSolverSolutionCallback):
    """A callback that tells, a few times a second, how many solutions have been listed."""

    def __init__(self, tell: Callable[[int], None]) -> None:
        super().__init__()
        self.tell, self.due = tell, 0.0

    def listed(self, count: int) -> None:
        if (now := time.monotonic()) >= self.due:
            self.tell(count)
            self.due = now + _TELL_SECONDS


class _Collector(_Listing):
    """Keeps an assignment for each value of the outputs, until it has enough or many repeat."""

    def __init__(self, outputs: Sequence[Sum], wanted: int, tell: Callable[[int], None]) -> None:
        super().__init__(tell)
        self.outputs, self.wanted, self.calls, self.stopped = outputs, wanted, 0, False
        self.found: dict[tuple[int, ...], list[int]] = {}

    def on_solution_callback(self) -> None:
        values = list(self.response_proto.solution)
        self.found.setdefault(tuple([output.value(values) for output in self.outputs]), values)
        self.calls += 1
        self.listed(len(self.found))
        if len(self.found) >= self.wanted or self.calls > _MOST_REPEATS * (len(self.found) + 10):
            self.stopped = True
            self.stop_search()


class _Tally(_Listing):
    """Counts assignments, and stops at one more than `most`."""

    def __init__(self, most: int, tell: Callable[[int], None]) -> None:
        super().__init__(tell)
        self.ways, self.most = 0, most

    def on_solution_callback(self) -> None:
        self.ways += 1
        self.listed(self.ways)
        if self.ways > self.most:
            self.stop_search()


def distinct(
    model: cp_model.CpModel,
    outputs: Sequence[Sum],
    domains: Sequence[Domain],
    seconds: float | None,
    first: int = 1,
    parameters: Parameters = TUNED,
    tell: Callable[[int], None] = lambda listed: None,
    watched_parts: int | None = None,
) -> Iterator[list[int]]:
    """An assignment for each value of the outputs, in growing batches. Raises `Overtime`.

    `tell` hears now and then how many have been found.
    """
    deadline = time.monotonic() + (inf if seconds is None else seconds)
    model, wanted, columns = _without_objective(model), first, list[cp_model.IntVar]()
    earlier = 0

    def tell_total(in_batch: int) -> None:
        tell(earlier + in_batch)

    while True:
        collector = _Collector(outputs, wanted, tell_total)
        complete = _run(model, collector, deadline - time.monotonic(), parameters, watched_parts)
        earlier += len(collector.found)
        tell(earlier)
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
    model: cp_model.CpModel,
    seconds: float | None,
    most: int,
    parameters: Parameters,
    tell: Callable[[int], None],
    watched_parts: int | None = None,
) -> int:
    """How many assignments there are, up to one more than `most`. Raises `Overtime`."""
    counter = _Tally(most, tell)
    left = inf if seconds is None else seconds
    complete = _run(_without_objective(model), counter, left, parameters, watched_parts)
    tell(counter.ways)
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
    watched_parts: int | None,
) -> bool:
    """Whether the search came to its end."""
    seconds = None if left == inf else left
    solver = tuned_solver(seconds, for_listing(parameters))
    status = run(solver, model, callback, watched_parts)
    return not out_of_time(model, status, seconds) and status != cp_model.FEASIBLE
