"""CP-SAT as an engine. Like every engine, it answers with the variables' values."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from cpsolve.core import activity, scheduling
from cpsolve.core.alarm import Overtime
from cpsolve.core.errors import ReachError
from cpsolve.core.linearise import whole_objective
from cpsolve.core.method import Answer, Reformulation, Search
from cpsolve.core.model import Model
from cpsolve.core.model_data import BOOLEAN, ModelData, Values
from cpsolve.core.question import Question
from cpsolve.core.reach import at_most, require
from cpsolve.derive import legend
from cpsolve.derive.dp import Dp
from cpsolve.engines import enumeration
from cpsolve.engines.parameters import TUNED, Parameters, for_listing
from cpsolve.engines.proto import cp_of
from cpsolve.engines.rewriting import for_cpsat

_UNEXPANDED = {"bool_or", "bool_and", "at_most_one", "exactly_one", "linear"}
_BRIEF = 3_000_000  # states
_SMALL = 200  # variables
MOST_LISTED = 500_000
_BOXES = "no_overlap_2d"


def by_cpsat(
    model: Model,
    question: Question,
    most_unsized: int | None = None,
    parameters: Parameters = TUNED,
) -> Reformulation:
    """The model on CP-SAT, which finds the best solution, or counts by listing them all.

    `most_unsized` bounds the choices of a count whose size the DP cannot foretell.
    """
    require(_blind_spot(model.data, question.counts))
    objective, sense, rewritten = model.data.objective, model.data.sense, for_cpsat(model)

    def solve(seconds: float | None) -> Answer:
        if question.counts:
            return _count(model, question, most_unsized, seconds, parameters)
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
    if narrowed := _narrowed(model, optimal, seconds, parameters):
        outputs, domains = list(model.decisions.values()), model.data.domains
        cp = for_cpsat(narrowed).cp
        listing = _for_listing(model, parameters)
        yield from enumeration.distinct(cp, outputs, domains, seconds, first, listing, tell)


def _for_listing(model: Model, parameters: Parameters) -> Parameters:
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


def _narrowed(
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


def _count(
    model: Model,
    question: Question,
    most_unsized: int | None,
    seconds: float | None,
    parameters: Parameters,
) -> Answer:
    """The number of solutions by listing them, or no answer if time runs out."""
    outputs, start = list(model.decisions.values()), time.monotonic()
    try:  # only to decline at once; the count itself owes the DP nothing
        sizing = Dp(model.data, outputs, question.uses_scores, _BRIEF)
        expected, _ = sizing.count(question.optimal_only)
        skip_reason = at_most(MOST_LISTED, expected, "solutions to list")
    except ReachError:
        skip_reason = at_most(most_unsized, len(outputs), "free cells") if most_unsized else None
    require(skip_reason)
    seconds = seconds and seconds - (time.monotonic() - start)
    tell, listing = activity.record_listed, _for_listing(model, parameters)
    try:
        if not _has_no_repeats(model):
            found = listed(model, question.optimal_only, seconds, MOST_LISTED + 1, parameters, tell)
            ways = sum(1 for _ in islice(found, MOST_LISTED + 1))
        elif narrowed := _narrowed(model, question.optimal_only, seconds, parameters):
            ways = enumeration.tally(cp_of(narrowed), seconds, MOST_LISTED, listing, tell)
        else:
            ways = 0
    except Overtime:
        return Answer(None, search=Search(parameters=listing))
    if ways > MOST_LISTED:
        raise ReachError(f"there are more solutions to list; its reach is {MOST_LISTED:,}")
    return Answer(None, claimed=question.reduced(ways), search=Search(parameters=listing))


def _has_no_repeats(model: Model) -> bool:
    """CP-SAT lists a solution again for each value of an auxiliary, even of one that it adds."""
    data = model.data
    told_apart = {
        choice.terms[0][1] for choice in model.decisions.values() if len(choice.terms) == 1
    }
    return (
        len(told_apart) == len(data.domains) == data.domains.count(BOOLEAN)
        and all(constraint.kind in _UNEXPANDED for constraint in data.constraints)
        and all(
            len(constraint.data) == 1
            for constraint in data.constraints
            if constraint.kind == "linear"
        )
    )
