"""A boolean for each two items and rows for each three, restated with a number for each item.

That is how an order or a grouping is written for a MIP. With the numbers, it is read as any other.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import combinations, permutations, product
from operator import eq, lt

import numpy as np

from cpsolve.derive.dp.schemes.columns import FAR, Cases, solved
from cpsolve.derive.dp.schemes.plain import Plain
from cpsolve.derive.dp.schemes.sides import FEWEST_THINGS, MOST_THINGS
from cpsolve.models.constraints import minus
from cpsolve.models.data import BOOLEAN, Constraint, Domain, negated, single

Pairs = dict[tuple[int, int], int]  # the boolean of each
Relation = Callable[[int, int], bool]

# For each relation, the differences of two numbers that have it, and those that do not.
_DIFFERENCES: dict[Relation, tuple[Domain, Domain]] = {
    lt: (((-FAR, -1),), ((0, FAR),)),
    eq: (((0, 0),), ((-FAR, -1), (1, FAR))),
}


def restate(plain: Plain) -> None:
    """Do so if it is such a model, with its booleans declared row by row. It is for an optimum."""
    triples = [own for own in plain.constraints if len(own.variables) == 3]
    flags = sorted({variable for own in triples for variable in own.variables})
    if plain.is_exact or any(plain.domains[variable] != BOOLEAN for variable in flags):
        return
    for items, listing in product(
        range(FEWEST_THINGS + 1, MOST_THINGS), (combinations, permutations)
    ):
        if len(flags) * (2 if listing is combinations else 1) == items * (items - 1):
            pairs = dict(zip(listing(range(items), 2), flags, strict=True))
            for relation in _DIFFERENCES:
                if (rows := _transitive(plain, items, pairs, relation)) is not None:
                    plain.constraints = [own for own in plain.constraints if id(own) not in rows]
                    _add_numbers(plain, items, pairs, relation, triples[0])
                    return


def _transitive(plain: Plain, items: int, pairs: Pairs, relation: Relation) -> set[int] | None:
    """The ids of the rows by which each three items' booleans can only compare three numbers."""
    ends, among = {flag: pair for pair, flag in pairs.items()}, defaultdict(list)
    for own in plain.constraints:
        if len(own.variables) > 1 and all(variable in ends for variable in own.variables):
            among[frozenset(item for variable in own.variables for item in ends[variable])].append(
                own
            )
    sides = [pair for pair in permutations(range(3), 2) if pair in pairs]
    numbers = permutations(range(3)) if relation is lt else product(range(3), repeat=3)
    meant = {tuple(relation(own[i], own[j]) for i, j in sides) for own in numbers}
    others = np.array([row for row in product((0, 1), repeat=len(sides)) if row not in meant])
    for triple in combinations(range(items), 3):
        rows = [
            row for part in (triple, *combinations(triple, 2)) for row in among[frozenset(part)]
        ]
        columns = {
            pairs[triple[i], triple[j]]: own for (i, j), own in zip(sides, others.T, strict=True)
        }
        if solved(rows, Cases(len(others), columns), plain.domains, {}).allowed.any():
            return None
    return {id(row) for part, rows in among.items() if len(part) <= 3 for row in rows}


def _add_numbers(
    plain: Plain, items: int, pairs: Pairs, relation: Relation, said: Constraint
) -> None:
    numbers = [single(plain.variable(((0, items - 1),), f"item {item}")) for item in range(items)]
    if relation is lt:
        plain.constraints.append(Constraint("all_diff", numbers))
    for (i, j), flag in pairs.items():
        for domain, literal in zip(
            _DIFFERENCES[relation], (single(flag), negated(single(flag))), strict=True
        ):
            difference = minus(numbers[i], numbers[j])
            plain.constraints.append(
                Constraint("linear", [difference], domain, [literal], origin=said.origin)
            )
