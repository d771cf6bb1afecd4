"""CP-SAT as an engine. Like every engine, it answers with the variables' values."""

from collections.abc import Callable, Iterator
from functools import partial

from cpsolve.core import scheduling
from cpsolve.core.alarm import Overtime
from cpsolve.core.errors import ReachError
from cpsolve.core.linearise import whole_objective
from cpsolve.core.method import Answer, Reformulation
from cpsolve.core.model import Model
from cpsolve.core.model_data import ModelData, Values
from cpsolve.core.question import Question
from cpsolve.core.reach import require
from cpsolve.derive import legend
from cpsolve.engines import enumeration
from cpsolve.engines.parameters import TUNED, Parameters, for_listing
from cpsolve.engines.rewriting import for_cpsat

_SMALL = 200  # variables
_BOXES = "no_overlap_2d"


def by_cpsat(model: Model, question: Question, parameters: Parameters = TUNED) -> Reformulation:
    """The model on CP-SAT, which finds the best solution or lists them. `by_listing` counts."""
    require(_blind_spot(model.data, question.counts))
    objective, sense, rewritten = model.data.objective, model.data.sense, for_cpsat(model)

    def solve(seconds: float | None) -> Answer:
        assert not question.counts  # `by_listing` replaces this function
        answer, gap = rewritten.solve(seconds, parameters)
        if answer.solution is None:
            return answer
        own_values = answer.solution[: model.size["variables"]]
        answer = answer._replace(solution=own_values)
        if objective is None or not model.data.has_objective:
            return answer
        return answer.with_bound(objective.value(answer.solution) + sense * gap)

    def solutions(optimal: bool) -> Iterator[Answer]:
        try:
            yield from map(Answer, listed(model, optimal, None, parameters=parameters))
        except Overtime:
            raise ReachError("its parameters stopped the search") from None

    return Reformulation(
        model.size, solve, partial(legend.of_answer, model, question), solutions=solutions
    )


def listed(
    model: Model,
    optimal: bool,
    seconds: float | None,
    first: int = 1,
    parameters: Parameters = TUNED,
    tell: Callable[[int], None] = lambda listed: None,
) -> Iterator[Values]:
    """An assignment for each solution. Raises `Overtime`."""
    if narrowed := narrowed_model(model, optimal, seconds, parameters):
        outputs, domains = list(model.decisions.values()), model.data.domains
        cp = for_cpsat(narrowed).cp
        listing = listing_parameters(model, parameters)
        yield from enumeration.distinct(cp, outputs, domains, seconds, first, listing, tell)


def listing_parameters(model: Model, parameters: Parameters) -> Parameters:
    """Our own tuning drops the LP on a small model, where it only slows each of many solutions."""
    if parameters == TUNED and model.size["variables"] <= _SMALL:
        parameters = {**parameters, "linearization_level": 0}
    return for_listing(parameters)


def _blind_spot(data: ModelData, listing: bool) -> str | None:
    """Why to decline, if it has boxes on which CP-SAT's search loses valid solutions."""
    for index, constraint in enumerate(data.constraints):
        if constraint.kind != _BOXES:
            continue
        boxes = scheduling.boxes(constraint)
        if any(x.absent != y.absent for x, y in boxes):
            cause = "a box's two intervals have different presence literals; give both the same"
            return f"CP-SAT loses solutions where, as in {data.constraint_name(index)}, {cause}"
        sizes = (side.length.span(data.domains)[0] for box in boxes for side in box)
        if listing and min(sizes, default=1) == 0:
            cause = "a box has no area"
            return f"CP-SAT loses solutions where, as in {data.constraint_name(index)}, {cause}"
    return None


def narrowed_model(
    model: Model, optimal: bool, seconds: float | None, parameters: Parameters
) -> Model | None:
    """The model of the solutions that are wanted, or None if it is seen to have none."""
    if not optimal:
        return model
    objective = whole_objective(model.data)
    best = for_cpsat(model).solve(seconds, parameters).answer
    if best.impossible:
        return None
    if best.solution is None or not best.finished:
        raise Overtime(seconds)
    varying = objective._replace(constant=0)
    return model.requiring(varying, varying.value(best.solution), "optimal")
