"""A model as rows: sums that lie in a domain, whichever kind of constraint said so.

A variable that is fixed gives way to its value, and one that only restates another, as an end
restates a start, gives way to that. Each row follows from the model, but a constraint may say
more than its rows do.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from cpsolve.derive.proof import Literal
from cpsolve.models.constraints import complement, minus
from cpsolve.models.data import (
    ENDLESS,
    Constraint,
    Domain,
    ModelData,
    Sum,
    Terms,
    negated,
    single,
    total,
)

_ZERO: Domain = ((0, 0),)
_NOT_NEGATIVE: Domain = ((0, ENDLESS),)
_COUNTS: dict[str, Domain] = {
    "bool_or": ((1, ENDLESS),),
    "at_most_one": ((-ENDLESS, 1),),
    "exactly_one": ((1, 1),),
}
SAID_BY_ROWS = {"linear", "bool_and", "interval", *_COUNTS}  # in full
_MOST_PAIRED = 64  # arguments of an `all_diff`


class Row(NamedTuple):
    """If all the literals `when` are true, the terms add up to a value in the domain."""

    when: tuple[Literal, ...]
    terms: Terms
    domain: Domain
    source: int  # the constraint that says so


def as_sum(literal: Literal) -> Sum:
    """The literal as x, or as 1 − x."""
    return single(literal) if literal >= 0 else negated(single(~literal))


def variable_of(literal: Literal) -> int:
    """The boolean that a literal is about."""
    return literal if literal >= 0 else ~literal


class Rows:
    """The rows of a model, on the variables that are left."""

    def __init__(self, data: ModelData) -> None:
        self.data = data
        self.bounds = [(domain[0][0], domain[-1][1]) for domain in data.domains]
        self.is_boolean = [bounds == (0, 1) for bounds in self.bounds]
        self.replaced: dict[int, Sum] = {
            variable: Sum((), low)
            for variable, (low, high) in enumerate(self.bounds)
            if low == high
        }
        said = [
            (source, constraint.when, quantity, domain)
            for source, constraint in enumerate(data.constraints)
            for quantity, domain in _ranges(constraint)
        ]
        for _, when, quantity, domain in said:
            if not when and len(quantity.terms) <= 2 and domain:
                self._learn(quantity, domain[0][0], domain[-1][1])
        self.rows = [row for each in said if (row := self._row(*each))]

    def plain(self, quantity: Sum) -> Sum:
        """The sum on the variables that are left."""
        replaced = self.replaced
        for _, variable in quantity.terms:
            if variable in replaced:
                break
        else:
            return quantity
        parts = (self._meaning(variable).times(weight) for weight, variable in quantity.terms)
        return total([Sum((), quantity.constant), *parts])

    def span(self, quantity: Sum) -> tuple[int, int]:
        """The least and the greatest value that the bounds allow a sum."""
        least = most = quantity.constant
        for weight, variable in quantity.terms:
            low, high = self.bounds[variable]
            if weight < 0:
                low, high = high, low
            least, most = least + weight * low, most + weight * high
        return least, most

    def _meaning(self, variable: int) -> Sum:
        """What is left in a variable's place. A chain of replacements is walked only once."""
        chain = []
        while (step := self.replaced.get(variable)) and step.terms:
            chain.append(variable)
            variable = step.terms[0][1]
        meaning = step or single(variable)
        for link in reversed(chain):
            [(sign, _)], offset = self.replaced[link]
            meaning = self.replaced[link] = meaning.times(sign, offset)
        return meaning

    def _learn(self, quantity: Sum, low: int, high: int) -> None:
        """Take any bound or replacement from a short sum that always lies between these."""
        if low != high and len(quantity.terms) != 1:
            return
        terms, constant = self.plain(quantity)
        low, high = low - constant, high - constant
        match terms:
            case [(1, variable)]:
                self._bound(variable, low, high)
            case [(-1, variable)]:
                self._bound(variable, -high, -low)
            case [(1 | -1 as weight, one), (1 | -1 as other_weight, other)] if low == high:
                self._restate(one, other, sign=-weight * other_weight, offset=weight * low)

    def _bound(self, variable: int, low: int, high: int) -> None:
        low, high = max(low, self.bounds[variable][0]), min(high, self.bounds[variable][1])
        if low <= high:  # or else there is no solution, which is for a solver to find
            self.bounds[variable] = low, high
        if low == high:
            self.replaced[variable] = Sum((), low)

    def _restate(self, one: int, other: int, sign: int, offset: int) -> None:
        """Use that `one` is `sign · other + offset`. Of two times, the earlier is kept."""
        if self.is_boolean[one] and self.is_boolean[other]:
            if (sign, offset) in ((1, 0), (-1, 1)):
                self.replaced[max(one, other)] = single(min(one, other)).times(sign, offset)
        elif sign == 1 and not (self.is_boolean[one] or self.is_boolean[other]):
            if (offset, one) < (0, other):
                one, other, offset = other, one, -offset
            self.replaced[one] = single(other).times(1, offset)
            self._bound(other, *(end - offset for end in self.bounds[one]))

    def _row(self, source: int, when: Sequence[Sum], quantity: Sum, domain: Domain) -> Row | None:
        """None if it is never enforced."""
        literals = []
        for condition in when:
            terms, constant = self.plain(condition)
            if terms:
                literals.append(~terms[0][1] if constant else terms[0][1])
            elif not constant:
                return None
        terms, constant = self.plain(quantity)
        if constant:
            domain = tuple([(low - constant, high - constant) for low, high in domain])
        return Row(tuple(literals), terms, domain, source)


def _ranges(constraint: Constraint) -> Iterator[tuple[Sum, Domain]]:
    """Sums that the constraint keeps in a domain."""
    kind, arguments = constraint.kind, constraint.arguments
    if kind == "linear":
        yield arguments[0], constraint.domain
    elif kind in _COUNTS:
        yield total(arguments), _COUNTS[kind]
    elif kind == "bool_and":
        yield from ((literal, ((1, 1),)) for literal in arguments)
    elif kind == "interval":
        start, size, end = arguments
        yield minus(total([start, size]), end), _ZERO
        yield size, _NOT_NEGATIVE
    elif kind == "lin_max":
        yield from ((minus(arguments[0], each), _NOT_NEGATIVE) for each in arguments[1:])
    elif kind == "all_diff" and len(arguments) <= _MOST_PAIRED:
        not_zero = complement(_ZERO)
        yield from ((minus(one, other), not_zero) for one, other in combinations(arguments, 2))
