"""CP-SAT as an engine. Like every engine, it answers with the variables' values."""

from collections.abc import Callable, Iterator
from functools import partial

from cpsolve.core import activity, evaluate
from cpsolve.core.alarm import Overtime
from cpsolve.core.errors import ReachError
from cpsolve.core.exact import ratio
from cpsolve.core.linearise import whole_objective
from cpsolve.core.method import Answer, InModel, Reformulation
from cpsolve.core.model import Model
from cpsolve.core.model_data import Values
from cpsolve.core.question import Question
from cpsolve.core.text import decimal
from cpsolve.derive import legend, second_opinion
from cpsolve.derive.assignment import Assignment
from cpsolve.engines import enumeration
from cpsolve.engines.parameters import TUNED, Parameters, for_listing
from cpsolve.engines.rewriting import for_cpsat, require_no_blind_spot

_SMALL = 200  # variables


def by_cpsat(
    model: Model, question: Question, parameters: Parameters = TUNED, watched: bool = False
) -> Reformulation:
    """The model on CP-SAT, which finds the best solution or lists them. `by_listing` counts.

    If it is `watched`, a hang ends the worker, so that another method can have its turn.
    """
    require_no_blind_spot(model.data, question.counts)
    rewritten = for_cpsat(model)

    def solve(seconds: float | None) -> Answer:
        assert not question.counts  # `by_listing` replaces this function
        tell = partial(_report, model) if model.is_bare else None
        return rewritten.solve(seconds, parameters, watched, tell)

    def solutions(optimal: bool) -> Iterator[Answer]:
        try:
            if wanted := narrowed_model(model, optimal, None, parameters, watched):
                found = listed(wanted, None, 1, parameters, watched=watched)
                yield from map(Answer, with_any_missed(wanted, found))
        except Overtime:
            raise ReachError("its parameters stopped the search") from None

    return Reformulation(
        model.size, solve, partial(legend.of_answer, model, question), solutions=solutions
    )


def _report(model: Model, so_far: Answer) -> None:
    """Pass on the best solution so far of a whole model, which then outlasts a stop."""
    values, denominator = so_far.solution, model.data.denominator
    worth = whole_objective(model.data).value(values)
    assert so_far.search.bound is not None
    best, bound = (decimal(ratio(each, denominator)) for each in (worth, so_far.search.bound))
    in_model = InModel(Assignment(values, values), worth, denominator)
    activity.report(f"its best is {best}, bound {bound}", so_far._replace(in_model=in_model))


def listed(
    model: Model,
    seconds: float | None,
    first: int,
    parameters: Parameters,
    tell: Callable[[int], None] = lambda listed: None,
    watched: bool = False,
) -> Iterator[Values]:
    """An assignment for each solution, in batches from `first` up. Raises `Overtime`."""
    outputs, data = list(model.decisions.values()), model.data
    cp, listing = for_cpsat(model).cp, listing_parameters(model, parameters)
    parts = data.parts if watched else None
    return enumeration.distinct(cp, outputs, data.domains, seconds, first, listing, tell, parts)


def with_any_missed(
    model: Model,
    found: Iterator[Values],
    on_end: Callable[[str | None], None] = lambda route: None,
) -> Iterator[Values]:
    """These solutions, and then any others that a second route has. `on_end` gets its name."""

    def decided(values: Values) -> tuple[int, ...]:
        return tuple(decision.value(values) for decision in model.decisions.values())

    seen = set()
    for values in found:
        if not evaluate.violation(model.data, values):  # CP-SAT also lists some that are none
            seen.add(decided(values))
            yield values
    if (again := second_opinion.recount(model, len(seen))) and again.ways > len(seen):
        yield from (values for values in again.solutions if decided(values) not in seen)
    on_end(again.route if again else None)


def listing_parameters(model: Model, parameters: Parameters) -> Parameters:
    """Our own tuning drops the LP on a small model, where it only slows each of many solutions."""
    if parameters == TUNED and model.size["variables"] <= _SMALL:
        parameters = {**parameters, "linearization_level": 0}
    return for_listing(parameters)


def narrowed_model(
    model: Model, optimal: bool, seconds: float | None, parameters: Parameters, watched: bool
) -> Model | None:
    """The model of the solutions that are wanted, or None if it is seen to have none."""
    if not optimal:
        return model
    varying = whole_objective(model.data)._replace(constant=0)
    best = for_cpsat(model).solve(seconds, parameters, watched)
    if best.is_decided:
        best = second_opinion.settled(model, best)
    if not best.is_decided:
        raise Overtime(seconds)
    if best.impossible:
        return None
    optimum = varying.value(best.solution)
    return model.requiring(varying, ((optimum, optimum),), "optimal")
