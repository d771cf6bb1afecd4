"""The checker of a model's certificate. No solver is in reach of it.

A certificate prices inequalities that every solution meets. Adding them up at those prices, and
giving each variable whichever of its bounds suits what is left of its worth, bounds the objective.
Any prices give a true bound, so nothing about how they were found needs to be trusted.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

from cpsolve.core.certificates import part, price
from cpsolve.core.errors import RuleError
from cpsolve.core.types import Certificate
from cpsolve.models.data import Terms
from cpsolve.models.linear import Linear

Literal = int  # a boolean's index, or ~index for its negation


def bound(linear: Linear, certificate: Certificate) -> int | None:
    """The objective that no solution beats, or None if the prices show that there is none."""
    denominator = price(
        certificate.get("denominator", 1) if isinstance(certificate, Mapping) else 0
    )
    if denominator < 1:
        raise RuleError("its denominator is not positive")
    scale = 0 if certificate.get("impossible") else denominator * linear.sense
    priced, worth = leftover(linear, certificate, scale)
    total = scale * linear.objective.constant + priced
    for variable, left in worth.items():
        total += max(left * end for end in linear.bounds[variable])
    if scale == 0 and total >= 0:
        raise RuleError("its prices show no contradiction")
    return linear.sense * (total // denominator) if scale else None


def leftover(linear: Linear, certificate: Certificate, scale: int) -> tuple[int, Counter[int]]:
    """What the priced limits come to, and what is left of `scale` times each variable's worth."""
    total, worth = 0, Counter({variable: scale * a for a, variable in linear.objective.terms})
    for cost, terms, limit in inequalities(linear, certificate):
        total += cost * limit
        for coefficient, variable in terms:
            worth[variable] -= cost * coefficient
    return total, worth


def inequalities(linear: Linear, certificate: Certificate) -> Iterator[tuple[int, Terms, int]]:
    """Each price, with the `terms ≤ limit` that it is put on."""
    rows = dict(zip(row_keys(linear), linear.rows, strict=True))
    for entry in part(certificate, "rows"):
        key = tuple(price(_field(entry, name)) for name in ("constraint", "row"))
        if (row := rows.get((key[0], key[1]))) is None:
            raise RuleError(f"constraint {key[0]} has no row {key[1]}")
        if (cost := price(_field(entry, "price"))) < 0 and row.relation != "=":
            raise RuleError(f"the price of an inequality of constraint {key[0]} is negative")
        yield cost, *row.upper_bounds()[0][1:]
    cliques = part(certificate, "cliques")
    conflicts = Conflicts(linear) if cliques else None
    for entry in cliques:
        literals, cost = list(map(price, part(entry, "literals"))), price(_field(entry, "price"))
        if cost < 0 or not conflicts or not conflicts.is_clique(literals):
            raise RuleError("a clique has a negative price, or two literals that can both be true")
        yield cost, *at_most_one(literals)


def row_keys(linear: Linear) -> Iterator[tuple[int, int]]:
    """Each row's constraint, and which of that constraint's rows it is."""
    seen = Counter[int]()
    for row in linear.rows:
        yield row.source, seen[row.source]
        seen[row.source] += 1


def at_most_one(literals: Sequence[Literal]) -> tuple[Terms, int]:
    """The `terms ≤ limit` which says that at most one of these literals is true."""
    terms = [(1, literal) if literal >= 0 else (-1, ~literal) for literal in literals]
    return terms, 1 - sum(literal < 0 for literal in literals)


class Conflicts:
    """Two literals conflict if they break a row together, whatever the other variables are."""

    def __init__(self, linear: Linear) -> None:
        self.bounds, self.room = linear.bounds, list[int]()
        self.weights: defaultdict[Literal, dict[int, int]] = defaultdict(dict)  # by inequality
        for row in linear.rows:
            for _, terms, limit in row.upper_bounds():
                for a, variable in terms:
                    limit -= min(a * end for end in self.bounds[variable])
                    if self.bounds[variable] == (0, 1):
                        self.weights[variable if a > 0 else ~variable][len(self.room)] = abs(a)
                self.room.append(limit)

    def is_clique(self, literals: Sequence[Literal]) -> bool:
        """Whether these are two or more different literals, of which every two conflict."""
        return (
            len(set(literals)) == len(literals) > 1
            and all(literal in self.weights for literal in literals)
            and all(self._clash(*pair) for pair in combinations(literals, 2))
        )

    def _clash(self, one: Literal, other: Literal) -> bool:
        ones, others = self.weights[one], self.weights[other]
        shared = ones.keys() & others.keys()
        return one == ~other or any(ones[row] + others[row] > self.room[row] for row in shared)


def _field(entry: Any, key: str) -> Any:
    return entry.get(key) if isinstance(entry, Mapping) else None
