"""CP-SAT as a counter: it lists every solution, unless the DP foretells that there are too many."""

import time
from collections.abc import Iterator
from itertools import islice

from cpsolve.core import activity
from cpsolve.core.alarm import Overtime
from cpsolve.core.errors import ReachError
from cpsolve.core.question import Question
from cpsolve.core.reach import at_most, require
from cpsolve.derive import second_opinion
from cpsolve.derive.dp import Dp
from cpsolve.derive.dp.run import BRIEF_STATES
from cpsolve.derive.listing import listed, listing_parameters, narrowed_model
from cpsolve.derive.second_opinion import Recount
from cpsolve.engines.cpsat import Cpsat, searching
from cpsolve.models import evaluate
from cpsolve.models.answer import Answer, Reformulation, Search
from cpsolve.models.data import BOOLEAN, Values
from cpsolve.models.model import Model
from cpsolve.solvers import enumeration
from cpsolve.solvers.parameters import Parameters
from cpsolve.solvers.proto import cp_of

MOST_LISTED = 500_000
_UNEXPANDED = {"bool_or", "bool_and", "at_most_one", "exactly_one", "linear"}


def prepare(options: Cpsat, model: Model, question: Question) -> Reformulation:
    """The model on CP-SAT, for a question that counts."""
    parameters, watched = options.parameters, options.is_watched
    search = Search(parameters=listing_parameters(model, parameters))
    wanted: Model | None = None  # the model of the solutions that are counted
    ways = 0

    def count(seconds: float | None) -> Answer:
        nonlocal wanted, ways
        start = time.monotonic()
        require(_too_many(model, question, options.most_unsized))
        try:
            left = seconds and seconds - (time.monotonic() - start)
            wanted = narrowed_model(model, question.optimal_only, left, parameters, watched)
            left = seconds and seconds - (time.monotonic() - start)
            ways = _ways(wanted, left, parameters, watched) if wanted else 0
        except Overtime:
            return Answer(None, search=search)
        return Answer(None, claimed=question.reduced(ways), search=search)

    def reconsider(answer: Answer) -> Iterator[Answer]:
        if answer.claimed is None or not (again := second_opinion.recount(wanted or model, ways)):
            return
        if again.ways == ways:
            yield answer._replace(confirmed_by=again.route)
        elif again.is_whole and _is_right(again, wanted or model, ways, parameters):
            claimed = question.reduced(again.ways)
            yield Answer(None, claimed=claimed, notes=answer.notes, found_by=again.route)
        else:
            raise ReachError(f"it lists {ways:,} solutions, but {again.route} finds another number")

    return searching.prepare(options, model, question)._replace(solve=count, reconsider=reconsider)


def _is_right(again: Recount, model: Model, ways: int, parameters: Parameters) -> bool:
    """Whether checked solutions side with the recount, against the `ways` that were listed."""

    def are_more(solutions: Iterator[Values], count: int) -> bool:
        valid = (own for own in solutions if not evaluate.violation(model.data, own))
        decided = (tuple(part.value(own) for part in model.decisions.values()) for own in valid)
        return len(set(decided)) > count

    if again.ways > ways:
        return are_more(islice(again.solutions, ways + 1), ways)
    is_by_dp = again.route == second_opinion.BY_DP
    return is_by_dp and not are_more(
        listed(model, None, ways, parameters, watched=True), again.ways
    )


def _too_many(model: Model, question: Question, most_unsized: int | None) -> str | None:
    """Why to decline at once. The count itself owes the DP nothing."""
    outputs = list(model.decisions.values())
    try:
        sizing = Dp(model.data, outputs, question.uses_scores, BRIEF_STATES)
        return at_most(MOST_LISTED, sizing.count(question.optimal_only)[0], "solutions to list")
    except ReachError:
        return at_most(most_unsized, len(outputs), "choices") if most_unsized else None


def _ways(model: Model, seconds: float | None, parameters: Parameters, watched: bool) -> int:
    """The number of solutions, by listing them. Raises `Overtime`."""
    if _has_no_repeats(model):
        listing = listing_parameters(model, parameters)
        parts = model.data.parts if watched else None
        ways = enumeration.tally(cp_of(model), seconds, MOST_LISTED, listing, _report, parts)
    else:
        found = listed(model, seconds, MOST_LISTED + 1, parameters, _report, watched)
        ways = sum(1 for _ in islice(found, MOST_LISTED + 1))
    if ways > MOST_LISTED:
        raise ReachError(f"there are more solutions to list; its reach is {MOST_LISTED:,}")
    return ways


def _report(listed: int) -> None:
    activity.report(activity.at_least(listed), listed)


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
            len(constraint.domain) == 1
            for constraint in data.constraints
            if constraint.kind == "linear"
        )
    )
