"""The check of a finding: that a few rows leave no way for it to be false.

It knows nothing of big Ms, aliases or machines. It supposes that some sums lie in some ranges,
tries every value of the booleans that are left, and sees a row fail each time.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cpsolve.derive.proof import Literal
from cpsolve.derive.structure.rows import Row, Rows, as_sum, variable_of
from cpsolve.models.data import Domain, Sum, total

FAR = 1 << 130  # past any sum of a model
_MOST_TRIED = 10  # booleans; any more are taken at whichever value suits each row

Range = tuple[Sum, int, int]  # a sum, with the least and the most that it is supposed to be


class _Remainder(NamedTuple):
    """What a row says of its booleans, once all else in it is known to lie from low to high."""

    when: Sequence[Literal]
    booleans: dict[int, int]  # the weight of each
    low: int
    high: int
    domain: Domain

    def may_hold(self, values: dict[int, int]) -> bool:
        for literal in self.when:
            if values.get(variable_of(literal)) != (1 if literal >= 0 else 0):
                return True
        low, high = self.low, self.high
        for variable, weight in self.booleans.items():
            if variable in values:
                low, high = low + weight * values[variable], high + weight * values[variable]
            else:
                low, high = low + min(weight, 0), high + max(weight, 0)
        return any(start <= high and low <= stop for start, stop in self.domain)


def refuted(
    model: Rows, rows: Iterable[Row], ranges: Sequence[Range] = (), true: Iterable[Literal] = ()
) -> bool:
    """Whether these rows cannot hold with each sum in its range and these literals true."""
    supposed = []
    for quantity, low, high in ranges:
        terms, constant = model.plain(quantity)
        least, most = model.span(Sum(terms, constant))
        if most < low or high < least:
            return True
        supposed.append((terms, max(low, least) - constant, min(high, most) - constant))
    values: dict[int, int] = {}
    for literal in true:
        terms, constant = model.plain(as_sum(literal))
        if not terms and not constant:
            return True
        for _, variable in terms:
            if values.setdefault(variable, 1 - constant) != 1 - constant:
                return True
    remainders = [_remainder(model, row, supposed) for row in rows]
    free = {v for each in remainders for v in (*map(variable_of, each.when), *each.booleans)}
    return not _is_possible(remainders, values, sorted(free - values.keys())[:_MOST_TRIED])


def has_exactly_one(model: Rows, rows: Sequence[Row], literals: Sequence[Literal]) -> bool:
    """Whether these rows make exactly one of the literals true."""
    none_is_true = [(total(map(as_sum, literals)), 0, 0)]
    return refuted(model, rows, none_is_true) and has_at_most_one(model, rows, literals)


def has_at_most_one(model: Rows, rows: Sequence[Row], literals: Sequence[Literal]) -> bool:
    """Whether these rows let at most one of the literals be true."""
    return refuted(model, rows, [(total(map(as_sum, literals)), 2, FAR)])


def _remainder(
    model: Rows, row: Row, supposed: Sequence[tuple[Sequence[tuple[int, int]], int, int]]
) -> _Remainder:
    """Take from the row a multiple of each supposed sum, which then brings only its range."""
    weights = {variable: weight for weight, variable in row.terms}
    low = high = 0
    for terms, least, most in supposed:
        if not terms or any(variable not in weights for _, variable in terms):
            continue
        factor = weights[terms[0][1]] // terms[0][0]
        for weight, variable in terms:
            weights[variable] -= factor * weight
        ends = factor * least, factor * most
        low, high = low + min(ends), high + max(ends)
    booleans = {}
    for variable, weight in weights.items():
        if weight and model.is_boolean[variable]:
            booleans[variable] = weight
        elif weight:
            least, most = model.span(Sum(((weight, variable),)))
            low, high = low + least, high + most
    return _Remainder(row.when, booleans, low, high, row.domain)


def _is_possible(rows: Sequence[_Remainder], values: dict[int, int], free: Sequence[int]) -> bool:
    if not all(row.may_hold(values) for row in rows):
        return False
    return not free or any(
        _is_possible(rows, {**values, free[0]: value}, free[1:]) for value in (0, 1)
    )
