"""Prices for a certificate, from the duals of the relaxation. They count only once checked."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from cpsolve.core.errors import ReachError, RuleError
from cpsolve.core.linear import Linear, Row
from cpsolve.core.method import Answer
from cpsolve.core.reach import at_most, require
from cpsolve.derive import cliques, proof
from cpsolve.derive.plain import Plain

MOST_VARIABLES = 20_000
_SECONDS = 5.0
_DENOMINATORS = (1, 2, 12, 2**30)  # the plainest prices that do are the ones to show


def certificate(
    linear: Linear,
    rows: Mapping[int, int],
    priced: Iterable[tuple[Sequence[int], int]],
    denominator: int = 1,
    impossible: bool = False,
) -> dict[str, Any]:
    """Prices of rows by their places, and of cliques. They outgrow a double, so they are text."""
    keys = list(proof.row_keys(linear))
    return {
        "rows": [
            {"constraint": keys[place][0], "row": keys[place][1], "price": str(cost)}
            for place, cost in sorted(rows.items())
            if cost
        ],
        "cliques": [{"literals": sorted(it), "price": str(cost)} for it, cost in priced if cost],
        "denominator": str(denominator),
        "impossible": impossible,
    }


def proved(model: Plain, answer: Answer, seconds: float | None) -> Answer:
    """The answer with a certificate that holds, or else with the best bound that was found."""
    given, answer = answer.certificate, answer._replace(certificate=None)
    if (answer.solution is None and not answer.impossible) or model.system.objective is None:
        return answer
    value = None if answer.solution is None else model.system.objective.value(answer.solution)
    with suppress(ReachError):
        for offered in _offers(model, given, answer.impossible, seconds):
            with suppress(RuleError):
                bound = proof.bound(model.linear, offered)
                if bound == value:
                    return answer._replace(certificate=offered, finished=True, bound=bound)
                if bound is not None and not answer.finished:
                    bounds = (it for it in (bound, answer.bound) if it is not None)
                    answer = answer._replace(bound=min(bounds, key=model.system.sense.__mul__))
    return answer


def relaxation(model: Plain) -> float | None:
    """The optimum of its LP. Raises `ReachError` if it has none that is worth the wait."""
    from cpsolve.engines import mip  # late: it is not part of any method's memory or time

    require(at_most(MOST_VARIABLES, model.size["variables"], "variables"))
    return mip.relaxation(model.linear, _SECONDS)


def _offers(model: Plain, given: Any, impossible: bool, seconds: float | None) -> Iterable[Any]:
    if given is not None:
        yield given
    if model.size["variables"] > MOST_VARIABLES:
        return
    from cpsolve.engines import mip  # late: a flow's own prices need no LP

    linear, seconds = (
        model.linear,
        _SECONDS if seconds is None else min(max(seconds, 0.5), _SECONDS),
    )
    for merging in (False, True):
        extra = cliques.merged(_conflicts(linear)) if merging else []
        if merging and not extra:
            return
        added = [Row("", terms, "<=", limit) for terms, limit in map(proof.at_most_one, extra)]
        duals = mip.prices(linear._replace(rows=[*linear.rows, *added]), impossible, seconds)
        for denominator in _DENOMINATORS if duals is not None else ():
            costs = [round(it * denominator) for it in duals or ()]
            own = dict(enumerate(costs[: len(linear.rows)]))
            priced = zip(extra, costs[len(linear.rows) :], strict=True)
            yield certificate(linear, own, priced, denominator, impossible)


def _conflicts(linear: Linear) -> list[list[int]]:
    boolean = (
        row for row in linear.rows if all(linear.bounds[it] == (0, 1) for _, it in row.terms)
    )
    sides = (side for row in boolean for side in row.upper_bounds())
    return [clique for _, terms, limit in sides for clique in cliques.of_row(terms, limit) or ()]
