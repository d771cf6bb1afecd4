"""A model's solutions as CP-SAT lists them, with any that a second route finds it has missed."""

from collections.abc import Callable, Iterator

from cpsolve.core.alarm import Overtime
from cpsolve.core.question import Question
from cpsolve.derive import second_opinion
from cpsolve.models import evaluate
from cpsolve.models.answer import Answer
from cpsolve.models.data import Values
from cpsolve.models.linearise import whole_objective
from cpsolve.models.model import Model
from cpsolve.solvers import enumeration
from cpsolve.solvers.parameters import TUNED, Parameters, for_listing
from cpsolve.solvers.rewriting import for_cpsat

_SMALL = 200  # variables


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
    model: Model, found: Iterator[Values], on_end: Callable[[str | None], None] = lambda route: None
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


def recounted(model: Model, question: Question, answer: Answer) -> Iterator[Answer]:
    """Another solver's count, as a second route leaves it. Ours wins where they differ."""
    if answer.claimed is None:
        return
    wanted = narrowed_model(model, question.optimal_only, None, TUNED, True)
    again = second_opinion.recount(wanted or model, int(answer.claimed))
    if again and again.is_whole and (ways := question.reduced(again.ways)) != answer.claimed:
        yield answer._replace(claimed=ways, found_by=again.route)
    elif again and again.is_whole:
        yield answer._replace(confirmed_by=again.route)
