"""How an instance becomes each model, read from the models themselves."""

from collections.abc import Callable, Sequence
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
from cpsolve.core.legend import Detail, Legend, Passage
from cpsolve.core.picture import Link
from cpsolve.core.text import plural
from cpsolve.core.types import Instance
from cpsolve.derive.duals import relaxation
from cpsolve.jobs import surveys
from cpsolve.jobs.solve import solve
from cpsolve.models.answer import Answer, Reformulation
from cpsolve.models.overview import Overview
from cpsolve.models.wording import is_constant
from cpsolve.running import serve
from cpsolve.running.asking import FOR_OURS, ask
from cpsolve.running.limits import LimitError, Limits
from cpsolve.solving.attempt import Attempt, model_of
from cpsolve.solving.method import Brute, Method
from cpsolve.solving.posed import Posed
from cpsolve.solving.result import Cost, Result, verify
from cpsolve.solving.run import ask_about, run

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
    overview: Overview = Overview()  # noqa: RUF009 (a tuple, which cannot change)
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


def explain_named(posed: Posed, name: str | None, limits: Limits, detail: Detail) -> Explanation:
    """One method's model, or else all side by side. Only some are worth solving and listing.

    Those are a named method's, and a model that the user wrote.
    """
    asked = [] if name is None else [posed.method(name)]
    is_users = posed.model.by_user or not posed.setting.is_board
    shown = detail if asked or is_users else None
    return explain(posed, asked or with_the_rest(posed), limits, shown, asked)


def explain_step(posed: Posed, name: str | None, limits: Limits, detail: Detail) -> Explanation:
    """One step of the named DP, or of the first. Raises `InputError` if it has no such step."""
    if type(detail.first_step) is not int or detail.first_step < 1:
        raise InputError("steps are counted from 1")
    by_masks = (method.name for method in with_the_rest(posed) if method.kind == "bitmask")
    made = explain_named(posed, name or next(by_masks), limits, detail)
    [(method, _, _, legend, *_)] = made.formulations
    if legend and not legend.steps:
        has = plural(legend.step_count, "step")
        raise InputError(f"there is no step {detail.first_step:,}: {method.name} has {has}")
    return made


def explain_all(posed: Posed, name: str | None, limits: Limits, detail: Detail) -> Explanation:
    """All that a page shows: every method's model, the named one among them, and the surveys."""
    asked = [] if name is None else [posed.method(name)]
    made = explain(posed, with_the_rest(posed, asked), limits, detail, asked)
    is_refused = posed.remarks.rounding or posed.remarks.has_weights
    sizes = (view.size.get("variables", 0) for view in made.formulations if view.size)
    if made.invalid or made.right or is_refused or max(sizes, default=0) > _MOST_SURVEYED:
        return made
    brief, question = replace(limits, seconds=_briefly(limits)), posed.question
    with suppress(NoVerdictError):
        if question.uses_scores and not question.any_will_do:
            made = replace(made, spectrum=surveys.spectrum(posed.counting(), brief, _BRIEF_STATES))
    with suppress(NoVerdictError):
        wanted = posed if question.counts else posed.counting(optimal_only=True)
        made = replace(made, marginals=surveys.marginals(wanted, brief, _BRIEF_STATES))
    return made


def explain(
    posed: Posed,
    methods: Sequence[Method],
    limits: Limits,
    detail: Detail | None,
    asked: Sequence[Method] = (),
) -> Explanation:
    """With a `detail`, each model is also solved, and that much of its legend is kept.

    Once the answer is known, a constraint solver searches only briefly, unless it was `asked` for.
    """
    reference = solve(posed, None, limits)
    _require_sound(reference)
    formulations = []
    for method in methods:
        search_seconds = limits.seconds and limits.seconds / 2
        if reference.final and method.kind == "constraints" and method not in asked:
            search_seconds = min(search_seconds or _BRIEF_SECONDS, _BRIEF_SECONDS)
        made = _formulate(posed, method, limits, detail, search_seconds)
        formulations.append(_with_cost_at_full_size(posed, made, limits))
    figure, notes = _figure(posed, limits)
    return Explanation(
        reference,
        formulations,
        _finding(posed, limits),
        figure=figure,
        overview=_overview(posed, limits),
        right=_contradiction(reference, limits),
        notes=[*reference.notes, *notes],
    )


def _with_cost_at_full_size(posed: Posed, made: Formulation, limits: Limits) -> Formulation:
    """A DP that is no classic may suit only small inputs, so it is tried on the largest."""
    editorial = made.legend and made.legend.editorial
    if not (made.legend and editorial and posed.setting.largest) or editorial.pattern:
        return made
    try:
        largest = replace(posed, instance=posed.setting.largest())
    except CpsolveError:  # its file has no generator, or one that fails
        return made
    result = run(largest, made.method, replace(limits, seconds=_briefly(limits)))
    if result.final:
        cost = f"it has {plural(result.statistics.get('states', 0), 'state')}"
    else:
        cost = f"it is too slow, so look for a better one: {result.reason}"
    passage = Passage("At the judge's size", f"on a random input of the largest size, {cost}")
    editorial = editorial._replace(passages=[*editorial.passages, passage])
    return made._replace(legend=made.legend._replace(editorial=editorial))


def with_the_rest(posed: Posed, asked: Sequence[Method] = ()) -> list[Method]:
    """The problem's methods that have a model to show, and any others that are asked for."""
    own = [method for method in posed.methods.listed if not isinstance(method.engine, Brute)]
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
    posed = reference.posed
    if posed.menu.replaced:
        right = solve(posed.without_users_model(), None, limits)
    elif posed.menu.oracle:
        right = run(posed, posed.menu.oracle, replace(limits, seconds=_briefly(limits)))
    else:
        return None
    is_settled = reference.final or reference.at_fault
    return right if right.final and is_settled and right.text != reference.text else None


def _briefly(limits: Limits) -> float:
    return min(limits.seconds or _BRIEF_SECONDS, _BRIEF_SECONDS)


def _finding(posed: Posed, limits: Limits) -> Link | None:
    structure = posed.setting.structure
    if structure is None or posed.menu.replaced or posed.question.counts:  # no graph counts
        return None
    work = partial(_found, structure, posed.instance, limits.seconds)
    try:
        return ask("looking for the board's structure", work, limits, FOR_OURS)
    except LimitError as error:
        return Link([], f"none was found: {error}")


def _found(structure: Callable[[Instance], Link], board: Instance, seconds: float | None) -> Link:
    """Run in a worker."""
    with serve.building(seconds):
        return structure(board)


def _overview(posed: Posed, limits: Limits) -> Overview:
    """Of a model that is no board's. An explanation can do without it."""
    if posed.setting.is_board or posed.model.skip_reason(posed.instance):
        return Overview()
    work = partial(_surveyed, posed, limits.seconds)
    try:
        return ask("looking for the model's structure", work, limits, by_user=posed.model.by_user)
    except (LimitError, ReachError):
        return Overview()


def _surveyed(posed: Posed, seconds: float | None) -> Overview:
    """Run in a worker."""
    from cpsolve.derive.structure.overview import overview_of  # late: few commands need it

    return overview_of(model_of(posed.model, posed.instance, seconds).data, posed.remarks.declared)


def _figure(posed: Posed, limits: Limits) -> tuple[Figure | None, list[str]]:
    if posed.setting.is_board:  # which is its own picture
        return None, []
    if not posed.model.by_user:
        return _drawn(posed, None)
    try:
        return ask(
            "drawing the input", partial(_drawn, posed, limits.seconds), limits, by_user=True
        )
    except LimitError as error:
        return None, [f"there is no picture: {error}"]


def _drawn(posed: Posed, seconds: float | None) -> tuple[Figure | None, list[str]]:
    return posed.setting.figure(posed.instance, model_of(posed.model, posed.instance, seconds))


def _describe(
    posed: Posed,
    method: Method,
    seconds: float | None,
    search_seconds: float | None,
    detail: Detail | None,
    relaxed: bool,
) -> tuple[Formulation, Answer | None]:
    """Run in a worker. The legend is that of the very model that was solved."""
    attempt = Attempt(method, posed.instance, posed.question, posed.rules, seconds)
    built = attempt.form
    serve.enter("solve")
    made, answer = Formulation(method, _shown_size(built)), None
    if relaxed and built.model:
        try:
            made = made._replace(lp_bound=relaxation(built.model, seconds and seconds / 5))
        except ReachError as error:
            made = made._replace(reason=f"no LP bound: {error}", refusal=str(error))
    if detail:
        try:
            answer = attempt.checked(attempt.solve(search_seconds), seconds and seconds / 4)
            made = made._replace(size=answer.search.size or made.size)
        except ReachError as error:
            if method.kind != "constraints":
                raise
            # A model is worth reading even if it has too many solutions to list.
            made = made._replace(reason=f"beyond reach: {error}", refusal=str(error))
        made = made._replace(legend=attempt.legend(answer).excerpt(detail))
    return made, answer and attempt.way_back(answer)


def _shown_size(built: Reformulation) -> dict[str, int]:
    """Its size, less the variables in which CP-SAT holds constants."""
    if built.model is None or built.size != built.model.size:
        return built.size
    data = built.model.data
    variables = [index for index in range(len(data.names)) if not is_constant(data, index)]
    return built.size | {"variables": len(variables)}


def _formulate(
    posed: Posed,
    method: Method,
    limits: Limits,
    detail: Detail | None,
    search_seconds: float | None,
) -> Formulation:
    relaxed = method.kind == "constraints" and posed.question.uses_scores
    work = partial(_describe, posed, method, limits.seconds, search_seconds, detail, relaxed)
    try:
        made, answer = ask_about(posed, method, f"explaining {method.name}", work, limits)
    except ReachError as error:
        return Formulation(method, reason=f"beyond reach: {error}", refusal=str(error))
    except LimitError as error:
        return Formulation(method, reason=str(error), refusal=str(error))
    result = answer and verify(posed, method, answer, Cost(size=made.size))
    shown = made.legend and made.legend.example
    example = verify(posed.optimising(), method, shown, Cost()) if shown else None
    for own in (result, example):
        _require_sound(own)
    if result and result.reason and not result.at_fault:
        made = made._replace(reason=result.reason, refusal=result.reason)
    return made._replace(method=method, result=result, example=example)
