"""How an instance becomes each model, read from the models themselves."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import NamedTuple

from cpsolve.core.errors import (
    CpsolveError,
    Exit,
    InputError,
    ModelError,
    NoVerdictError,
    ReachError,
)
from cpsolve.core.figure import Figure
from cpsolve.core.late import ready
from cpsolve.core.legend import Detail, Legend
from cpsolve.core.method import Answer, Evidence, Method, Reformulation
from cpsolve.core.picture import Link
from cpsolve.core.reach import require
from cpsolve.core.result import Cost, Result, verify
from cpsolve.core.task import Task
from cpsolve.core.text import plural
from cpsolve.core.types import Instance
from cpsolve.derive.wording import is_constant
from cpsolve.jobs import surveys
from cpsolve.jobs.figures import figure_of
from cpsolve.jobs.solve import solve
from cpsolve.problems.methods import methods_of, named
from cpsolve.running import serve
from cpsolve.running.asking import FOR_OURS, ask, kind_for
from cpsolve.running.limits import LimitError, Limits
from cpsolve.running.methods import run
from cpsolve.running.serve import built_in_worker

DEFAULT_SECONDS = 20.0
_BRIEF_SECONDS, _BRIEF_STATES = 3.0, 1_000_000  # for what an explanation can do without
_MOST_SURVEYED = 1000  # decisions


class Formulation(NamedTuple):
    """One method's view of the board. What could not be had is None, and `reason` says why."""

    method: Method
    size: dict[str, int] | None = None
    lp_bound: float | None = None
    legend: Legend | None = None
    result: Result | None = None
    reason: str | None = None
    example: Result | None = None  # of a count: the solution that its steps follow
    refusal: str | None = None  # the part of the reason that other methods may share


@dataclass(frozen=True, eq=False)
class Explanation:
    """One board's answer, beside what each method makes of the board."""

    reference: Result  # by the default method, whose certificate every formulation shares
    formulations: Sequence[Formulation]
    finding: Link | None  # which structure the board has, for a problem where that varies
    _: KW_ONLY
    figure: Figure | None = None  # of an instance that is no board
    right: Result | None = None  # the true answer, if a user's model gives another
    notes: Sequence[str] = ()
    spectrum: surveys.Spectrum | None = None
    marginals: surveys.Marginals | None = None  # of the solutions that are counted, or the best

    @property
    def invalid(self) -> Result | None:
        """A result whose solution the model allows and the rules do not, if there is one."""
        results = (own for view in self.formulations for own in (view.result, view.example))
        return next((own for own in (self.reference, *results) if own and own.at_fault), None)

    @property
    def exit_code(self) -> Exit:
        """The exit code of a command that ends with this explanation."""
        return (self.invalid or self.reference).exit_code


def explain_named(
    task: Task, board: Instance, name: str | None, limits: Limits, detail: Detail
) -> Explanation:
    """One method's model, or else all side by side. Only some are worth solving and listing.

    Those are a named method's, and a model that the user wrote.
    """
    asked = [] if name is None else [named(task, name)]
    is_users = task.models[0].by_user or not task.problem.reader.are_boards
    shown = detail if asked or is_users else None
    return explain(task, board, asked or with_the_rest(task), limits, shown, asked)


def explain_step(
    task: Task, board: Instance, name: str | None, limits: Limits, detail: Detail
) -> Explanation:
    """One step of the named DP, or of the first. Raises `InputError` if it has no such step."""
    if type(detail.first_step) is not int or detail.first_step < 1:
        raise InputError("steps are counted from 1")
    by_masks = (method.name for method in with_the_rest(task) if method.kind == "bitmask")
    made = explain_named(task, board, name or next(by_masks), limits, detail)
    [(method, _, _, legend, *_)] = made.formulations
    if legend and not legend.steps:
        has = plural(legend.step_count, "step")
        raise InputError(f"there is no step {detail.first_step:,}: {method.name} has {has}")
    return made


def explain_all(
    task: Task, board: Instance, name: str | None, limits: Limits, detail: Detail
) -> Explanation:
    """All that a page shows: every method's model, the named one among them, and the surveys."""
    asked = [] if name is None else [named(task, name)]
    made = explain(task, board, with_the_rest(task, asked), limits, detail, asked)
    sizes = (view.size.get("variables", 0) for view in made.formulations if view.size)
    if made.invalid or made.right or max(sizes, default=0) > _MOST_SURVEYED:
        return made
    brief, question = replace(limits, seconds=_briefly(limits)), task.question
    with suppress(NoVerdictError):
        if question.uses_scores and not question.any_will_do:
            every = task.counting(None, False, None)
            made = replace(
                made, spectrum=surveys.spectrum(every, board, brief, most_work=_BRIEF_STATES)
            )
    with suppress(NoVerdictError):
        wanted = task if question.counts else task.counting(None, True, None)
        made = replace(
            made, marginals=surveys.marginals(wanted, board, brief, most_work=_BRIEF_STATES)
        )
    return made


def explain(
    task: Task,
    board: Instance,
    methods: Sequence[Method],
    limits: Limits,
    detail: Detail | None,
    asked: Sequence[Method] = (),
) -> Explanation:
    """With a `detail`, each model is also solved, and that much of its legend is kept.

    Once the answer is known, a constraint solver searches only briefly, unless it was `asked` for.
    """
    reference = solve(task, board, None, limits)
    _require_sound(reference)
    formulations = []
    for method in methods:
        search_seconds = limits.seconds and limits.seconds / 2
        if reference.final and method.kind == "constraints" and method not in asked:
            search_seconds = min(search_seconds or _BRIEF_SECONDS, _BRIEF_SECONDS)
        formulations.append(_formulate(task, board, method, limits, detail, search_seconds))
    figure, notes = _figure(task, board, limits)
    return Explanation(
        reference,
        formulations,
        _finding(task, board, limits),
        figure=figure,
        right=_contradiction(reference, limits),
        notes=[*reference.notes, *notes],
    )


def with_the_rest(task: Task, asked: Sequence[Method] = ()) -> list[Method]:
    """The problem's methods that have a model to show, and any others that are asked for."""
    own = [method for method in methods_of(task) if method.evidence is not Evidence.ENUMERATION]
    return list({method.name: method for method in (*own, *asked)}.values())


def _require_sound(result: Result | None) -> None:
    """Raise at a fault, unless it is a user's model that allows a solution which can be shown."""
    if result is None or not result.at_fault:
        return
    if not result.by_user:
        raise CpsolveError(f"{result.method}: {result.reason}")
    if result.answer is None or result.answer.solution is None:
        raise ModelError(result.reason)


def _contradiction(reference: Result, limits: Limits) -> Result | None:
    """The answer by the problem's own methods or its rules, if the model's is not that."""
    task, board = reference.task, reference.board
    if task.model:
        right = solve(replace(task, model=None), board, None, limits)
    elif task.problem.oracle:
        brief = replace(limits, seconds=_briefly(limits))
        right = run(task, task.problem.oracle(task.question), board, brief)
    else:
        return None
    is_settled = reference.final or reference.at_fault
    return right if right.final and is_settled and right.text != reference.text else None


def _briefly(limits: Limits) -> float:
    return min(limits.seconds or _BRIEF_SECONDS, _BRIEF_SECONDS)


def _finding(task: Task, board: Instance, limits: Limits) -> Link | None:
    structure = task.problem.structure
    if structure is None or task.model or task.question.counts:  # no graph counts
        return None
    work = partial(built_in_worker, ready(structure), board, limits.seconds)
    try:
        return ask("looking for the board's structure", work, limits, FOR_OURS)[0]
    except LimitError as error:
        return Link([], f"none was found: {error}")


def _figure(task: Task, board: Instance, limits: Limits) -> tuple[Figure | None, list[str]]:
    if task.problem.reader.are_boards:
        return None, []
    if task.problem.is_of_models:
        return figure_of(task.problem, board, board.model)
    try:
        work = partial(_draw, task, board, limits.seconds)
        return ask("drawing the input", work, limits, by_user=True)
    except LimitError as error:
        return None, [f"there is no picture: {error}"]


def _draw(task: Task, board: Instance, seconds: float | None) -> tuple[Figure | None, list[str]]:
    """Run in a worker."""
    return figure_of(task.problem, board, built_in_worker(task.models[0].load, board, seconds)[0])


def _describe(
    method: Method,
    board: Instance,
    seconds: float | None,
    search_seconds: float | None,
    detail: Detail | None,
    relaxed: bool,
) -> tuple[Formulation, Answer | None]:
    """Run in a worker. The legend is that of the very model that was solved."""
    built, _ = built_in_worker(method.load, board, seconds)
    serve.enter("solve")
    made, answer = Formulation(method, _shown_size(built)), None
    if relaxed and built.model:
        from cpsolve.derive.duals import relaxation

        try:
            made = made._replace(lp_bound=relaxation(built.model, seconds and seconds / 5))
        except ReachError as error:
            made = made._replace(reason=f"no LP bound: {error}", refusal=str(error))
    if detail:
        try:
            answer = built.confirm(built.solve(search_seconds), seconds and seconds / 4)
            made = made._replace(size=answer.search.size or made.size)
        except ReachError as error:
            if method.kind != "constraints":
                raise
            # A model is worth reading even if it has too many solutions to list.
            made = made._replace(reason=f"beyond reach: {error}", refusal=str(error))
        made = made._replace(legend=built.legend(answer).excerpt(detail))
    return made, answer


def _shown_size(built: Reformulation) -> dict[str, int]:
    """Its size, less the variables in which CP-SAT holds constants."""
    if built.model is None or built.size != built.model.size:
        return built.size
    data = built.model.data
    variables = [index for index in range(len(data.names)) if not is_constant(data, index)]
    return built.size | {"variables": len(variables)}


def _formulate(
    task: Task,
    board: Instance,
    method: Method,
    limits: Limits,
    detail: Detail | None,
    search_seconds: float | None,
) -> Formulation:
    relaxed = method.kind == "constraints" and task.question.uses_scores
    work = partial(_describe, method, board, limits.seconds, search_seconds, detail, relaxed)
    try:
        require(method.skip_reason(board))
        made, answer = ask(
            f"explaining {method.name}", work, limits, kind_for(method), method.by_user
        )
    except ReachError as error:
        return Formulation(method, reason=f"beyond reach: {error}", refusal=str(error))
    except LimitError as error:
        return Formulation(method, reason=str(error), refusal=str(error))
    result = answer and verify(task, board, method, answer, Cost(size=made.size))
    shown = made.legend and made.legend.example
    example = verify(task.optimising(), board, method, shown, Cost()) if shown else None
    for own in (result, example):
        _require_sound(own)
    if result and result.reason and not result.at_fault:
        made = made._replace(reason=result.reason, refusal=result.reason)
    return made._replace(method=method, result=result, example=example)
