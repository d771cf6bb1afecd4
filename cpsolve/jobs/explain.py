"""How a board becomes each model, read from the models themselves."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from cpsolve.core.errors import CpsolveError, ModelError, ReachError
from cpsolve.core.late import ready
from cpsolve.core.legend import Legend
from cpsolve.core.method import Answer, Evidence, Method
from cpsolve.core.picture import Link
from cpsolve.core.reach import require
from cpsolve.core.result import Cost, Result, verify
from cpsolve.core.task import Task
from cpsolve.core.types import Instance
from cpsolve.jobs.solve import solve
from cpsolve.problems.methods import methods_of, named
from cpsolve.running import serve
from cpsolve.running.asking import ask, kind_for
from cpsolve.running.limits import LimitError, Limits
from cpsolve.running.serve import built_in_worker

DEFAULT_SECONDS = 20.0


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
    """One board's answer, beside what each method makes of the board."""

    reference: Result  # by the default method, whose certificate every formulation shares
    formulations: Sequence[Formulation]
    finding: Link | None  # which structure the board has, for a problem where that varies


def explain_named(
    task: Task, board: Instance, name: str | None, limits: Limits, members: int
) -> Explanation:
    """One method's model, or else all side by side. Only some are worth solving and listing.

    Those are a named method's, and a model that the user wrote.
    """
    methods = with_the_rest(task) if name is None else [named(task, name)]
    is_users = task.models[0].by_user or not task.problem.reader.are_boards
    return explain(task, board, methods, limits, members if name or is_users else 0)


def explain_all(
    task: Task, board: Instance, name: str | None, limits: Limits, members: int
) -> Explanation:
    """Every method's model in full, the named one among them, as a page shows them."""
    asked = [] if name is None else [named(task, name)]
    return explain(task, board, with_the_rest(task, asked), limits, members)


def explain(
    task: Task, board: Instance, methods: Sequence[Method], limits: Limits, members: int
) -> Explanation:
    """With `members`, each model is also solved, and that many of each family are kept."""
    reference = solve(task, board, None, limits)
    if reference.at_fault:
        raise (ModelError if reference.by_user else CpsolveError)(reference.reason)
    formulations = [_formulate(task, board, method, limits, members) for method in methods]
    return Explanation(reference, formulations, _finding(task, board, limits))


def _finding(task: Task, board: Instance, limits: Limits) -> Link | None:
    structure = task.problem.structure
    if structure is None or task.model or task.question.counts:  # no graph counts
        return None
    work = partial(built_in_worker, ready(structure), board, limits.seconds)
    try:
        return ask("looking for the board's structure", work, limits, "graph")[0]
    except LimitError as error:
        return Link([], f"none was found: {error}")


def _describe(
    method: Method, board: Instance, seconds: float | None, members: int, relaxed: bool
) -> tuple[Formulation, Answer | None]:
    """Run in a worker. The legend is that of the very model that was solved."""
    built, _ = built_in_worker(method.load, board, seconds)
    serve.enter("solve")
    made, answer = Formulation(method, built.size), None
    if relaxed and built.model:
        from cpsolve.derive.duals import relaxation

        try:
            made = made._replace(lp_bound=relaxation(built.model, seconds and seconds / 5))
        except ReachError as error:
            made = made._replace(reason=f"no LP bound: {error}")
    if members:
        answer = built.confirm(built.solve(seconds and seconds / 2), seconds and seconds / 4)
        legend = built.legend(answer).excerpt(members)
        made = made._replace(size=answer.search.size or built.size, legend=legend)
    return made, answer


def _formulate(
    task: Task, board: Instance, method: Method, limits: Limits, members: int
) -> Formulation:
    relaxed = method.kind == "constraints" and task.question.uses_scores
    work = partial(_describe, method, board, limits.seconds, members, relaxed)
    try:
        require(method.skip_reason(board))
        kind = kind_for(method, method.kind)
        made, answer = ask(f"explaining {method.name}", work, limits, kind, method.by_user)
    except ReachError as error:
        return Formulation(method, reason=f"beyond reach: {error}")
    except LimitError as error:
        return Formulation(method, reason=str(error))
    result = answer and verify(task, board, method, answer, Cost(size=made.size))
    if result and result.at_fault:
        raise (ModelError if result.by_user else CpsolveError)(f"{method.name}: {result.reason}")
    return made._replace(
        method=method, result=result, reason=(result and result.reason) or made.reason
    )


def with_the_rest(task: Task, asked: Sequence[Method] = ()) -> list[Method]:
    """The problem's methods that have a model to show, and any others that are asked for."""
    own = [method for method in methods_of(task) if method.evidence is not Evidence.ENUMERATION]
    return list({method.name: method for method in (*own, *asked)}.values())
