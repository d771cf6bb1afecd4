"""A model with a boolean for each set that may be chosen, and a row for each item."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cpsolve.derive.dp.schemes.columns import FAR
from cpsolve.derive.dp.schemes.groups import MOST_ITEMS, Groups
from cpsolve.derive.dp.schemes.plain import Plain, line_of
from cpsolve.derive.dp.schemes.scheme import MisfitError, Path
from cpsolve.models.data import BOOLEAN, Values, within


class _Chosen(NamedTuple):
    """Each set's boolean."""

    variables: Sequence[int]
    others: Values  # the assignment in which none is chosen
    plain: Plain

    def solutions(
        self, chosen: Sequence[Path], labels: Sequence[Path], value: int | None
    ) -> Iterator[Values]:
        for places in chosen:
            values = list(self.others)
            for place in places:
                values[self.variables[place]] = 1
            yield from self.plain.borne_out([values], value)

    def partial(self, chosen: Path) -> dict[int, int]:
        return {self.variables[place]: 1 for place in chosen}


def read(plain: Plain) -> Groups:
    """An exact cover, a cover or a packing, with any limit on how many sets are chosen."""
    defined = {variable for variable, _ in plain.definitions}
    variables = [v for v, own in enumerate(plain.domains) if own != ((0, 0),) and v not in defined]
    rows = [own for own in plain.constraints if own.variables or not plain.is_true(own)]
    if len(variables) <= 2 * len(rows) or any(plain.domains[v] != BOOLEAN for v in variables):
        raise MisfitError  # a scan does as well with few sets
    masks, names = np.zeros(len(plain.domains), dtype=np.int64), list[str]()
    numbers, optional, reusable = set(range(MOST_ITEMS + 1)), 0, 0
    for row in rows:
        if row.kind != "linear" or row.when or any(a != 1 for a, _ in row.arguments[0].terms):
            raise MisfitError
        members, constant = [v for _, v in row.arguments[0].terms], row.arguments[0].constant
        ends = [
            (low - constant if low > -FAR else 0, min(high - constant, len(members)))
            for low, high in row.domain
        ]
        if ends in ([(1, 1)], [(0, 1)], [(1, len(members))]) and len(names) < MOST_ITEMS:
            bit = 1 << len(names)
            optional |= bit if ends == [(0, 1)] else 0
            reusable |= bit if ends[0][1] > 1 else 0
            masks[members] |= bit
            names.append(row.name or f"row {len(names)}")
        elif set(members) >= set(variables):
            numbers = {number for number in numbers if within(row.domain, number + constant)}
        else:
            raise MisfitError
    masks, worth = masks[variables], np.array([plain.worth.get(v, 0) for v in variables])
    if not masks.all() or np.bitwise_count(masks).max() < 3:
        raise MisfitError  # pairs are a matching, which has a better DP
    # Steps by the lowest item never take a set that adds no item, so that must not help.
    is_frugal = worth.max() <= 0 and numbers == set(range(len(numbers)))
    if reusable and (plain.is_exact or not is_frugal):
        raise MisfitError
    shown = {own.terms[0][1] for own in plain.outputs if len(own.terms) == 1}
    if plain.is_exact and not shown.issuperset(variables):
        raise MisfitError
    writing = _Chosen(variables, [0] * len(plain.domains), plain)
    by_number = dict.fromkeys(sorted(numbers & set(range(len(names) + 1))), 0)
    scheme = Groups(names, masks, worth, by_number, writing, optional=optional, reusable=reusable)
    scheme.base, scheme.about = (
        plain.gains.constant,
        [[variables[at] for at in np.flatnonzero(masks >> item & 1)] for item in range(len(names))],
    )
    scheme.too_large = f"the DP must remember which of {len(names)} rows are met{line_of(rows)}"
    return scheme
