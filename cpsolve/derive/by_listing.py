"""CP-SAT as a counter: it lists every solution, unless the DP foretells that there are too many.

It is apart from `by_cpsat` so that a worker which only solves need not import the DP.
"""

import time
from itertools import islice

from cpsolve.core import activity
from cpsolve.core.alarm import Overtime
from cpsolve.core.errors import ReachError
from cpsolve.core.method import Answer, Reformulation, Search
from cpsolve.core.model import Model
from cpsolve.core.model_data import BOOLEAN
from cpsolve.core.question import Question
from cpsolve.core.reach import at_most, require
from cpsolve.derive.by_cpsat import by_cpsat, listed, listing_parameters, narrowed_model
from cpsolve.derive.dp import Dp
from cpsolve.engines import enumeration
from cpsolve.engines.parameters import TUNED, Parameters
from cpsolve.engines.proto import cp_of

MOST_LISTED = 500_000
_BRIEF = 3_000_000  # states
_UNEXPANDED = {"bool_or", "bool_and", "at_most_one", "exactly_one", "linear"}


def by_listing(
    model: Model,
    question: Question,
    most_unsized: int | None = None,
    parameters: Parameters = TUNED,
) -> Reformulation:
    """The model on CP-SAT, for a question that counts.

    `most_unsized` bounds the choices of a count whose size the DP cannot foretell.
    """

    def count(seconds: float | None) -> Answer:
        return _count(model, question, most_unsized, seconds, parameters)

    return by_cpsat(model, question, parameters)._replace(solve=count)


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
    tell, listing = activity.record_listed, listing_parameters(model, parameters)
    try:
        if not _has_no_repeats(model):
            found = listed(model, question.optimal_only, seconds, MOST_LISTED + 1, parameters, tell)
            ways = sum(1 for _ in islice(found, MOST_LISTED + 1))
        elif narrowed := narrowed_model(model, question.optimal_only, seconds, parameters):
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
