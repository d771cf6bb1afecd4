"""CP-SAT's search for the best solution, or for all of them."""

from collections.abc import Iterator
from functools import partial

from cpsolve.core import activity
from cpsolve.core.alarm import Overtime
from cpsolve.core.errors import ReachError
from cpsolve.core.exact import ratio
from cpsolve.core.question import Question
from cpsolve.core.text import decimal
from cpsolve.derive import legend
from cpsolve.derive.listing import listed, narrowed_model, with_any_missed
from cpsolve.engines.cpsat import Cpsat
from cpsolve.models.answer import Answer, InModel, Reformulation
from cpsolve.models.linearise import whole_objective
from cpsolve.models.model import Model
from cpsolve.solvers.rewriting import for_cpsat, require_no_blind_spot


def prepare(options: Cpsat, model: Model, question: Question) -> Reformulation:
    """The model on CP-SAT, which finds the best solution or lists them."""
    parameters, watched = options.parameters, options.is_watched
    require_no_blind_spot(model.data, question.counts)
    rewritten = for_cpsat(model)

    def solve(seconds: float | None) -> Answer:
        tell = partial(report, model) if model.is_bare else None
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


def report(model: Model, so_far: Answer) -> None:
    """Pass on the best solution so far of a whole model, which then outlasts a stop."""
    values, denominator = so_far.solution, model.data.denominator
    worth = whole_objective(model.data).value(values)
    assert so_far.search.bound is not None
    best, bound = (decimal(ratio(each, denominator)) for each in (worth, so_far.search.bound))
    in_model = InModel(values, worth, denominator)
    activity.report(f"its best is {best}, bound {bound}", so_far._replace(in_model=in_model))
