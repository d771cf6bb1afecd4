"""How a board becomes each model, read from the models themselves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cpsolve.core.errors import CpsolveError, ReachError
from cpsolve.core.grid import Board
from cpsolve.core.lazy import Lazy
from cpsolve.core.legend import Legend
from cpsolve.core.method import Answer, Method, Reformulation
from cpsolve.core.picture import Link
from cpsolve.core.problem import Problem
from cpsolve.core.result import Cost, Result, verify
from cpsolve.jobs.solve import solve
from cpsolve.running import workers
from cpsolve.running.limits import Limits, StoppedError

DEFAULT_SECONDS = 20.0
_MOST_RELAXED_VARIABLES = 20_000  # past this an LP takes longer than anyone waits for a table


class Formulation(NamedTuple):
    """One method's view of the board. What could not be had is None, and `reason` says why."""

    method: Method
    size: dict[str, int] | None = None
    lp_bound: float | None = None
    legend: Legend | None = None
    result: Result | None = None
    reason: str | None = None


@dataclass(frozen=True, eq=False)
class Explanation:
    reference: Result  # by the default method, whose certificate every formulation shares
    formulations: Sequence[Formulation]
    finding: Link | None  # which structure the board has, for a problem where that varies


def explain(
    problem: Problem, board: Board, methods: Sequence[Method], limits: Limits, members: int
) -> Explanation:
    """With `members`, each model is also solved, and that many of each family are kept."""
    reference = solve(problem, board, None, limits)
    formulations = [_formulate(problem, board, it, limits, members) for it in methods]
    return Explanation(reference, formulations, _finding(problem, board, limits))


def _finding(problem: Problem, board: Board, limits: Limits) -> Link | None:
    if problem.finding is None:
        return None
    try:
        found: Link = workers.call(
            "graph", Lazy("operator:call", problem.finding, board), limits
        ).value
    except StoppedError as stop:
        return Link([], f"none was found: {stop}")
    return found


def describe(
    build: Callable[[Board], Reformulation],
    relax: Callable[..., float | None] | None,
    board: Board,
    seconds: float | None,
    members: int,
) -> tuple[dict[str, int], float | None, Answer | None, Legend | None]:
    """Run in a worker. The legend is that of the very model that was solved."""
    model, bound, answer, legend = build(board), None, None, None
    if relax and model.linear and model.size["variables"] <= _MOST_RELAXED_VARIABLES:
        bound = relax(model.linear())
    if members:
        answer = model.solve(seconds and seconds / 2)
        legend = model.legend(answer).excerpt(members)
        answer = answer._replace(witness=None)
    return model.size, bound, answer, legend


def _formulate(
    problem: Problem, board: Board, method: Method, limits: Limits, members: int
) -> Formulation:
    if reason := method.beyond(board):
        return Formulation(method, reason=f"beyond reach: {reason}")
    relax = Lazy("cpsolve.engines.mip:relaxation_bound") if method.kind == "constraints" else None
    task = Lazy(f"{__name__}:describe", method.build, relax, board, limits.seconds, members)
    try:
        size, bound, answer, legend = workers.call(method.kind, task, limits).value
    except ReachError as error:
        return Formulation(method, reason=f"beyond reach: {error}")
    except StoppedError as stop:
        if stop.cause == "crash":
            raise CpsolveError(f"{method.name} {stop}") from None
        return Formulation(method, reason=str(stop))
    result = answer and verify(problem, board, method.name, answer, Cost(size=size))
    if result and result.at_fault:
        raise CpsolveError(f"{method.name} is wrong: {result.reason}")
    return Formulation(method, size, bound, legend, result, result.reason if result else None)
