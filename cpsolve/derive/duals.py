"""Prices for a certificate, from the duals of the relaxation. They count only once checked."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from cpsolve.core.alarm import Overtime, alarm
from cpsolve.core.errors import ReachError, RuleError
from cpsolve.core.reach import at_most, require
from cpsolve.core.types import Certificate
from cpsolve.derive import cliques, proof
from cpsolve.models.answer import Answer
from cpsolve.models.linear import Linear, Row
from cpsolve.models.linearise import size_to_encode
from cpsolve.models.model import Model

MOST_VARIABLES = 20_000
_MOST_ENCODED = 2000  # new booleans; with more, the LP is slow and hardly ever tight
_NO_PRICES = {"rows": [], "cliques": [], "denominator": "1", "impossible": False}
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
        "cliques": [
            {"literals": sorted(clique), "price": str(cost)} for clique, cost in priced if cost
        ],
        "denominator": str(denominator),
        "impossible": impossible,
    }


def with_lines(model: Model, checked: Certificate) -> Certificate:
    """The certificate with the file and the line of each priced constraint that has them."""

    def located(entry: dict[str, Any]) -> dict[str, Any]:
        index = entry["constraint"]
        origin = model.data.constraints[index].origin if index >= 0 else None
        return entry | {"file": origin.file, "line": origin.line} if origin else entry

    return {**checked, "rows": list(map(located, checked["rows"]))}


def checked(model: Model, answer: Answer) -> Answer:
    """The answer with its own certificate if that holds, and else with none."""
    given, answer = answer.certificate, answer._replace(certificate=None)
    return answer if given is None else _with_proof(model, answer, given)


def proved(model: Model, answer: Answer, seconds: float | None) -> Answer:
    """The answer with a certificate that holds, or else with the best bound found in time."""
    answer = checked(model, answer)
    if (answer.solution is None and not answer.impossible) or model.data.objective is None:
        return answer
    is_late = seconds is not None and seconds <= 0
    if answer.certificate or is_late or model.size["variables"] > MOST_VARIABLES:
        return answer
    if answer.solution is not None and not model.data.has_objective:
        # Nothing is to be bounded, so no prices are needed, and no encoding is worth its time.
        if size_to_encode(model.data):
            return answer
        return _with_proof(model, answer, _NO_PRICES)
    if size_to_encode(model.data) > _MOST_ENCODED:
        return answer
    import cpsolve.solvers.mip  # noqa: F401 (now, since an alarm must not cut an import in two)

    deadline = _deadline(seconds, 2 * _SECONDS)
    with suppress(ReachError, Overtime), alarm(deadline - time.monotonic()):
        for offered in _offers(model, answer.impossible, deadline):
            answer = _with_proof(model, answer, offered)
            if answer.certificate:
                break
    return answer


def relaxation(model: Model, seconds: float | None) -> float | None:
    """The optimum of its LP, if found in time. Raises `ReachError` if it is not worth trying."""
    require(at_most(MOST_VARIABLES, model.size["variables"], "variables"))
    if seconds is not None and seconds <= 0:
        return None
    from cpsolve.solvers import mip  # late: it is not part of any method's memory or time

    deadline = _deadline(seconds, _SECONDS)
    with suppress(Overtime), alarm(deadline - time.monotonic()):
        optimum = mip.relaxation(model.linear, deadline)
        return None if optimum is None else optimum / model.data.denominator
    return None


def _deadline(seconds: float | None, most: float) -> float:
    return time.monotonic() + (most if seconds is None else min(seconds, most))


def _with_proof(model: Model, answer: Answer, offered: Certificate) -> Answer:
    """The answer with this certificate if it proves it, and else with any better bound it gives."""
    try:
        bound = proof.bound(model.linear, offered)
    except (RuleError, ReachError):
        return answer
    value = None if answer.solution is None else model.linear.objective.value(answer.solution)
    if bound == value:
        return answer._replace(certificate=offered, finished=True).with_bound(bound)
    if bound is None or answer.finished:
        return answer
    bounds = (known for known in (bound, answer.search.bound) if known is not None)
    tightest = min(bounds, key=lambda known: model.data.sense * known)
    return answer.with_bound(tightest)


def _offers(model: Model, impossible: bool, deadline: float) -> Iterator[Certificate]:
    """The LP's prices, rounded ever more finely; and then the same with conflicts as cliques."""
    from cpsolve.solvers import mip  # late: a flow's own prices need no LP

    linear = model.linear
    for merging in (False, True):
        extra = cliques.merged(_conflicts(linear)) if merging else []
        if merging and not extra:
            return
        added = [Row("", terms, "<=", limit) for terms, limit in map(proof.at_most_one, extra)]
        with_cliques = linear._replace(rows=[*linear.rows, *added])
        duals = mip.prices(with_cliques, impossible, min(deadline, time.monotonic() + _SECONDS))
        if duals is None:
            continue
        for denominator in _DENOMINATORS:
            costs = [round(dual * denominator) for dual in duals]
            own = dict(enumerate(costs[: len(linear.rows)]))
            priced = zip(extra, costs[len(linear.rows) :], strict=True)
            yield certificate(linear, own, priced, denominator, impossible)


def _conflicts(linear: Linear) -> list[list[int]]:
    """Groups of literals of which the rows on booleans allow at most one."""
    boolean = (
        row for row in linear.rows if all(linear.bounds[index] == (0, 1) for _, index in row.terms)
    )
    sides = (side for row in boolean for side in row.upper_bounds())
    return [clique for _, terms, limit in sides for clique in cliques.of_row(terms, limit) or ()]
