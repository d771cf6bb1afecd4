"""Constraints that add something up: sums, clauses, one-of groups and parities.

What two parts of such a constraint have counted can be added, so it may span a tree's branches.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, lru_cache
from math import gcd

import numpy as np

from cpsolve.core.types import Integers
from cpsolve.derive.dp.diagrams import Diagram, Lists
from cpsolve.derive.dp.transitions import DEAD, Nodes
from cpsolve.models.data import Constraint, Domain, negated, total, within
from cpsolve.models.linearise import COUNTED

_MOST_TOTALS = 1024

Amounts = tuple[int, ...]  # what each value of one variable adds


class Overflow(Enum):
    """What becomes of a total that passes the highest one."""

    FAILS = "the constraint is broken"
    STAYS = "it stays at the highest"
    WRAPS = "it starts again from 0"


@dataclass(frozen=True, eq=False)
class Tally:
    """A constraint as a total that starts at 0, and to which each variable adds an amount."""

    amounts: tuple[Amounts, ...]  # in the order of the constraint's variables
    accepted: tuple[bool, ...]  # by final total
    overflow: Overflow
    # The constraint's sum over some of its variables is the least that they could come to, plus
    # this times their total. If it is negative, it is the most, and the tally counts downwards.
    unit: int = 1

    @cached_property
    def bits(self) -> int:
        """How many bits its total takes."""
        return (len(self.accepted) - 1).bit_length()

    @cached_property
    def is_exactly_one(self) -> bool:
        """Whether it says that exactly one of some literals is true."""
        return (self.accepted, self.overflow) == ((False, True), Overflow.FAILS) and all(
            own in ((0, 1), (1, 0)) for own in self.amounts
        )

    def adding(self, amounts: Amounts, last: bool = False) -> Nodes:
        """By total and by value, the next total. The `last` leaves 0 if the constraint is met."""
        return _adding(self.accepted, self.overflow, amounts, last)

    def diagram(self, amounts: tuple[Amounts, ...]) -> Diagram:
        """The diagram whose nodes are its totals, with its variables' amounts in this order."""
        return _diagram(self.accepted, self.overflow, amounts)


@lru_cache(maxsize=64)
def sums_of(totals: int, overflow: Overflow) -> Integers:
    """For any two totals of a tally, what they come to together, or `DEAD`."""
    return np.array(
        [[_capped(a + b, totals, overflow) for a in range(totals)] for b in range(totals)]
    )


def tally_of(constraint: Constraint, variables: Sequence[int], values: Lists) -> Tally | None:
    """The constraint as a tally, if it is one with few enough totals.

    `variables` are its own, and `values` are theirs.
    """
    kind, arguments = constraint.kind, constraint.arguments
    if kind == "bool_or":
        arguments = [*arguments, *map(negated, constraint.when)]
    elif constraint.when or kind not in ("linear", "bool_xor", *COUNTED):
        return None
    terms, constant = total(arguments)
    weight = {variable: a for a, variable in terms}
    weights = tuple([weight.get(variable, 0) for variable in variables])
    if kind == "bool_xor":
        return _parity(weights, constant, values)
    return _smaller_way(weights, constant, values, COUNTED.get(kind) or constraint.domain)


def at_most_one(hits: tuple[Amounts, ...]) -> Tally:
    """The tally that lets at most one variable take a value that is marked with a 1."""
    return Tally(hits, (True, True), Overflow.FAILS)


@lru_cache(maxsize=4096)
def _parity(weights: tuple[int, ...], constant: int, values: Lists) -> Tally:
    amounts = [
        tuple(a * value % 2 for value in own) for a, own in zip(weights, values, strict=True)
    ]
    return Tally(tuple(amounts), (constant % 2 == 1, constant % 2 == 0), Overflow.WRAPS)


@lru_cache(maxsize=4096)
def _smaller_way(
    weights: tuple[int, ...], constant: int, values: Lists, domain: Domain
) -> Tally | None:
    """A sum counted up from its least or down from its most, whichever has fewer totals."""
    terms = [[a * value for value in own] for a, own in zip(weights, values, strict=True)]
    unit = gcd(*(term - own[0] for own in terms for term in own)) or 1
    ways = filter(None, (_counted(terms, constant, domain, way) for way in (unit, -unit)))
    return min(ways, key=lambda tally: len(tally.accepted), default=None)


def _counted(terms: list[list[int]], constant: int, domain: Domain, unit: int) -> Tally | None:
    """The sum in steps of `unit`, as far as its outcome can still change."""
    starts = [min(own) if unit > 0 else max(own) for own in terms]
    amounts = [
        tuple((term - start) // unit for term in own)
        for own, start in zip(terms, starts, strict=True)
    ]
    base, most = constant + sum(starts), sum(map(max, amounts))
    # The part of each of the domain's intervals that the sum can reach, as totals rounded inwards.
    least, greatest = sorted((base, base + unit * most))
    reached = [(max(low, least), min(high, greatest)) for low, high in domain]
    ends = reached if unit > 0 else [(high, low) for low, high in reached]
    spans = [(-((base - first) // unit), (last - base) // unit) for first, last in ends]
    low, high = max(((low, high) for low, high in spans if low <= high), default=(0, -1))
    highest, overflow = (low, Overflow.STAYS) if high == most else (max(high, 0), Overflow.FAILS)
    if highest >= _MOST_TOTALS:
        return None
    accepted = tuple(within(domain, base + unit * count) for count in range(highest + 1))
    return Tally(tuple(amounts), accepted, overflow, unit)


@lru_cache(maxsize=4096)
def _diagram(
    accepted: tuple[bool, ...], overflow: Overflow, amounts: tuple[Amounts, ...]
) -> Diagram:
    first, *rest = (
        _adding(accepted, overflow, own, place == len(amounts))
        for place, own in enumerate(amounts, 1)
    )
    return first[:1], *rest


def _capped(count: int, totals: int, overflow: Overflow) -> int:
    if count < totals or overflow is Overflow.WRAPS:
        return count % totals
    return totals - 1 if overflow is Overflow.STAYS else DEAD


@lru_cache(maxsize=4096)
def _adding(accepted: tuple[bool, ...], overflow: Overflow, amounts: Amounts, last: bool) -> Nodes:
    def after(count: int) -> int:
        count = _capped(count, len(accepted), overflow)
        if last and count != DEAD:
            return 0 if accepted[count] else DEAD
        return count

    return tuple(tuple(after(count + more) for more in amounts) for count in range(len(accepted)))
