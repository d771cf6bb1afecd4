"""Bounds for integer variables that a file leaves open, worked out from its rows."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from cpsolve.core.exact import Number

Bounds = list[int | None]  # by variable; None is no bound


class Row(NamedTuple):
    """`low ≤ terms ≤ high`, where None is no bound."""

    name: str
    terms: Sequence[tuple[Number, int]]  # (coefficient, index of the variable)
    low: Number | None
    high: Number | None


def close(lows: Bounds, highs: Bounds, rows: Sequence[Row]) -> None:
    """Fill in each missing bound that follows from one row and the bounds known so far."""
    limits = [(row.terms, row.high) for row in rows if row.high is not None]
    limits += [
        ([(-weight, variable) for weight, variable in row.terms], -row.low)
        for row in rows
        if row.low is not None
    ]
    mentions = defaultdict(list)
    for place, (terms, _) in enumerate(limits):
        for _, variable in terms:
            if lows[variable] is None or highs[variable] is None:
                mentions[variable].append(place)
    pending = {place for places in mentions.values() for place in places}
    while pending:
        # A whole round is looked at before any bound is set, so that each gets its tightest.
        found = [
            bound for place in sorted(pending) for bound in _implied(*limits[place], lows, highs)
        ]
        for variable, is_upper, value in found:
            side, tighter = (highs, min) if is_upper else (lows, max)
            known = side[variable]
            side[variable] = value if known is None else tighter(known, value)
        pending = {place for variable, _, _ in found for place in mentions[variable]}


def _implied(
    terms: Sequence[tuple[Number, int]], limit: Number, lows: Bounds, highs: Bounds
) -> list[tuple[int, bool, int]]:
    """The missing bounds that `terms ≤ limit` gives: the variable, whether upper, and the value."""
    ends = [lows[variable] if weight > 0 else highs[variable] for weight, variable in terms]
    unknown = ends.count(None)
    least = sum(weight * (end or 0) for (weight, _), end in zip(terms, ends, strict=True))
    found = []
    for (weight, variable), end in zip(terms, ends, strict=True):
        others_are_bounded = unknown == 0 or (unknown == 1 and end is None)
        if others_are_bounded and (highs if weight > 0 else lows)[variable] is None:
            edge = Fraction(limit - least + weight * (end or 0), weight)
            found.append((variable, weight > 0, floor(edge) if weight > 0 else ceil(edge)))
    return found
