"""A model in which items take labels that are all alike, sorted into its parts.

Its constraints fall into gadgets on one item, on two, or on one label. Each is worked out for every
case, and its table must show that the labels do not matter. For an optimum, whatever spans several
labels is taken for symmetry breaking, and left out until the groups are given their labels.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from cpsolve.core.types import Integers
from cpsolve.derive.dp.schemes.columns import FAR
from cpsolve.derive.dp.schemes.plain import Gadget, Plain, scopes
from cpsolve.derive.dp.schemes.scheme import MisfitError
from cpsolve.derive.dp.schemes.sides import FEWEST_THINGS, MOST_THINGS, Side, disjoint, one_hot_rows
from cpsolve.models.constraints import minus
from cpsolve.models.data import Constraint
from cpsolve.models.families import family

_MOST_FAMILIES = 4  # of integers, that are tried as the labels


def candidates(plain: Plain) -> Iterator[Side]:
    """What may be the items: the one-hot rows, or a family of small integers."""
    rows = disjoint(one_hot_rows(plain))
    if FEWEST_THINGS <= len(rows) <= MOST_THINGS and 2 <= max(map(len, rows)) <= MOST_THINGS:
        if any(
            len(own) == len(rows) and own not in rows for own in one_hot_rows(plain, exact=False)
        ):
            return  # a label holds one item, so there are no groups
        yield Side.of_one_hots(plain, rows)
    families = defaultdict(list)
    for variable, domain in enumerate(plain.domains):
        if variable not in plain.worth and domain[-1][1] - domain[0][0] < MOST_THINGS:
            families[family(plain.names[variable]), domain[0][0]].append(variable)
    numbers = [own for own in families.values() if any(map(plain.is_number, own))]
    for own in numbers[:_MOST_FAMILIES]:
        if FEWEST_THINGS <= len(own) <= MOST_THINGS:
            yield Side.of_integers(plain, own)


class Labelled:
    """One reading of a model. Raises `MisfitError` if these are not its items."""

    def __init__(self, plain: Plain, side: Side) -> None:
        self.plain, self.side, self.items, self.labels = plain, side, side.count, side.width
        self.base = plain.gains.constant  # what is earned whatever the groups
        self.shared: int | None = None  # a variable that every label bears on, such as a makespan
        self.spanning: list[Constraint] = []  # that are on several labels and many items
        self.of_label = [Gadget([], set(), set()) for _ in range(self.labels)]
        self.of_items: list[tuple[Gadget, int]] = []  # on one item and the shared variable
        self.together: dict[tuple[int, int], int | None] = {}  # its gain, or None if forbidden
        self.inseparable: list[tuple[int, int]] = []

        constraints = [part for own in plain.constraints for part in _pair_by_pair(own)]
        while side.absorb(constraints):
            pass
        self._label_of = {variable: side.only_value(variable) for variable in side.owner}
        pairs = self._sorted(self._local_gadgets(constraints))
        side.earn(side.owner)
        self.base += sum(
            _the_same(gain[allowed]) for gain, allowed in zip(side.gain, side.allowed, strict=True)
        )
        self._read_pairs(pairs)
        if plain.is_exact and (
            self.spanning or not side.allowed.all() or not side.is_told_by_outputs()
        ):
            raise MisfitError

    def _local_gadgets(self, constraints: list[Constraint]) -> list[Gadget]:
        """Those left once the shared variable and the spanning constraints are set aside."""
        plain, owner, every = self.plain, self.side.owner, range(self.labels)
        items = scopes(constraints, {variable: [own] for variable, own in owner.items()})
        labels = scopes(
            constraints, {v: every if own is None else [own] for v, own in self._label_of.items()}
        )
        shared = [v for v in plain.worth if len(items.get(v, ())) > 2 and len(labels[v]) > 1]
        if len(shared) > 1 or (shared and plain.is_exact):
            raise MisfitError
        self.shared = shared[0] if shared else None
        local = list[Constraint]()
        for constraint in constraints:
            own = [v for v in constraint.variables if v in items and v != self.shared]
            is_of_labels = all(len(labels[v]) == 1 and v not in owner for v in own)
            is_wide = is_of_labels or len({item for v in own for item in items[v]}) > 2
            is_spanning = is_wide and len({label for v in own for label in labels[v]}) > 1
            (self.spanning if is_spanning else local).append(constraint)
        known = {*owner, *shared}
        gadgets = plain.gadgets(local, known)
        if not known.union(*(gadget.own for gadget in gadgets)) >= plain.worth.keys() & items:
            raise MisfitError  # something earns by a constraint that was left out
        return [*gadgets, plain.unconstrained(known)]

    def _sorted(self, gadgets: list[Gadget]) -> list[Gadget]:
        """Give each to its item or its label, and return those that are on two items."""
        pairs = []
        for gadget in gadgets:
            views, is_shared = gadget.shared - {self.shared}, self.shared in gadget.shared
            items = {self.side.owner[variable] for variable in views}
            label, *others = {self._label_of[variable] for variable in views} or [None]
            if label is not None and not others and (gadget.own or is_shared or len(items) > 2):
                whole = self.of_label[label]
                whole.constraints.extend(gadget.constraints)
                whole.own.update(gadget.own)
                whole.shared.update(views)
            elif is_shared and len(items) <= 1:  # with no item it is a limit, and is left out
                if not gadget.own.isdisjoint(self.plain.worth):
                    raise MisfitError
                self.of_items += ((gadget, item) for item in items)
            elif is_shared or len(items) > 2:
                raise MisfitError
            elif len(items) == 2:
                pairs.append(gadget)
            else:
                self.side.take(gadget, min(items, default=0))
        return pairs

    def _read_pairs(self, gadgets: list[Gadget]) -> None:
        same = np.eye(self.labels, dtype=bool)
        for (one, other), (allowed, gain) in self.side.pair_tables(gadgets).items():
            allowed &= self.side.allowed[one][:, None] & self.side.allowed[other]
            is_even = all(allowed[part].any() == allowed[part].all() for part in (same, ~same))
            if self.plain.is_exact and not is_even:
                raise MisfitError
            apart = _the_same(gain[allowed & ~same])
            self.base += apart
            if not allowed[same].any():
                self.together[one, other] = None
            elif more := _the_same(gain[allowed & same]) - apart:
                self.together[one, other] = more
            if not allowed[~same].any():
                self.inseparable.append((one, other))


def _pair_by_pair(constraint: Constraint) -> list[Constraint]:
    if constraint.kind != "all_diff" or len(constraint.arguments) > MOST_THINGS:
        return [constraint]
    differ = constraint._replace(kind="linear", data=((-FAR, -1), (1, FAR)))
    return [
        differ._replace(arguments=[minus(*pair)]) for pair in combinations(constraint.arguments, 2)
    ]


def _the_same(gains: Integers) -> int:
    """The one gain that these all are, whatever the labels."""
    if len(gains) and gains.min() != gains.max():
        raise MisfitError
    return int(gains[0]) if len(gains) else 0
