"""A second route to what one solver only claims: that nothing is better, or that it has seen all.

A solution checks itself, but such a claim does not, and CP-SAT's is now and then false. So the
question is put again: to a brief DP, and to CP-SAT without its presolve, where most of its faults
begin. Work is measured in CP-SAT's deterministic time, so every machine gives the same opinion.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from cpsolve.core.alarm import Overtime
from cpsolve.core.errors import ReachError
from cpsolve.core.reach import at_most, require
from cpsolve.derive.dp import Dp
from cpsolve.models import evaluate
from cpsolve.models.answer import IMPOSSIBLE, Answer, Search
from cpsolve.models.data import ENDLESS, Values
from cpsolve.models.linearise import whole_objective
from cpsolve.models.model import Model
from cpsolve.solvers import enumeration
from cpsolve.solvers.parameters import NO_PRESOLVE, TUNED, WITHOUT_PRESOLVE
from cpsolve.solvers.rewriting import for_cpsat, require_no_blind_spot

BY_DP = "bitmask"
ROUTES = (BY_DP, WITHOUT_PRESOLVE)  # each by the name of its method, the more independent first
LEAST_WORK = 0.3  # about a second

# What one unit of work buys.
_STATES = 10_000_000
_PARTS = {BY_DP: 100_000, WITHOUT_PRESOLVE: 1_000_000}  # of a model that is taken in
_LISTED = 50_000  # solutions


class Recount(NamedTuple):
    """A model's solutions, as a second route finds them."""

    route: str
    ways: int
    solutions: Iterator[Values]
    is_whole: bool = True  # or else there are more still


def work_after(search: Search) -> float:
    """The work that a second opinion may take: half that of the first search, or a second's."""
    workers = (search.parameters or TUNED).get("num_workers") or os.cpu_count() or 1
    spent = search.solver_time / int(workers) + search.statistics.get("states", 0) / _STATES
    return max(spent / 2, LEAST_WORK)


def of_best(
    model: Model, answer: Answer, routes: Sequence[str] = ROUTES, stronger: Model | None = None
) -> Iterator[Answer]:
    """The answer as each route leaves it: confirmed, or beaten by a solution that was checked.

    Each replaces the one before. There are none if no route ends within its work. CP-SAT is
    given the `stronger` model, if the first search needed one.
    """
    work = work_after(answer.search)
    for route in routes:
        try:
            asked = model if route == BY_DP else stronger or model
            rival = best_by(route, asked, work, answer.solution)
        except ReachError:
            continue
        rival = rival._replace(
            solution=rival.solution and rival.solution[: len(model.data.domains)]
        )
        if _beats(model, rival, answer):
            model.check(rival.solution, route)
            answer = rival._replace(found_by=route, notes=answer.notes)
            yield answer
        elif rival.is_decided and not _beats(model, answer, rival):
            yield answer._replace(confirmed_by=route, finished=True)
            return


def settled(model: Model, answer: Answer, routes: Sequence[str] = ROUTES) -> Answer:
    """The answer once all of `of_best` have had their say."""
    return [answer, *of_best(model, answer, routes)][-1]


def best_by(route: str, model: Model, work: float, incumbent: Values | None = None) -> Answer:
    """One route's best solution. Raises `ReachError` if the model is past it, at this work."""
    _require_small(model, route, work)
    if route == BY_DP:
        values, _ = Dp(model.data, None, True, _states(work)).best()
        return IMPOSSIBLE if values is None else Answer(values)
    require_no_blind_spot(model.data, listing=False)
    asked = model
    if incumbent is not None:  # it is far quicker to rule out anything better than to start afresh
        gain = whole_objective(model.data).times(model.data.sense)._replace(constant=0)
        asked = model.requiring(gain, ((gain.value(incumbent) + 1, ENDLESS),), "better")
    bounded = {**NO_PRESOLVE, "max_deterministic_time": work}
    answer = for_cpsat(asked).solve(None, bounded, watched=True)
    if answer.impossible and incumbent is not None:
        return Answer(incumbent)
    return answer


def recount(model: Model, listed: int) -> Recount | None:
    """The solutions by the first route that can afford them, where CP-SAT has `listed` so many."""
    outputs, data = list(model.decisions.values()), model.data
    with suppress(ReachError):
        _require_small(model, BY_DP, LEAST_WORK)
        dp = Dp(data, outputs, False, _states(LEAST_WORK))
        return Recount(BY_DP, dp.count(optimal=False)[0], _lazily(dp))
    most = int(LEAST_WORK * _LISTED)
    with suppress(ReachError, Overtime):
        require(at_most(most, listed, "solutions"))
        _require_small(model, WITHOUT_PRESOLVE, LEAST_WORK)
        require_no_blind_spot(data, listing=True)
        bounded = {**NO_PRESOLVE, "linearization_level": 0, "max_deterministic_time": LEAST_WORK}
        cp = for_cpsat(model).cp
        again = enumeration.distinct(
            cp, outputs, data.domains, None, most + 1, bounded, watched_parts=data.parts
        )
        found = list(islice(again, most + 1))
        valid = [values for values in found if not evaluate.violation(data, values)]
        return Recount(WITHOUT_PRESOLVE, len(valid), iter(valid), is_whole=len(found) <= most)
    return None


def _lazily(dp: Dp) -> Iterator[Values]:
    yield from dp.solutions(optimal=False)


def _states(work: float) -> int:
    return int(work * _STATES)


def _require_small(model: Model, route: str, work: float) -> None:
    require(at_most(int(work * _PARTS[route]), model.data.parts, "terms"))


def _beats(model: Model, one: Answer, other: Answer) -> bool:
    """Whether one answer has a solution, and the other has a worse one or none."""
    if one.solution is None or other.solution is None:
        return one.solution is not None
    gain = whole_objective(model.data).times(model.data.sense)
    return gain.value(one.solution) > gain.value(other.solution)
