"""What each set of items is worth as a group, for all sets at once; and so the scheme."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from math import comb

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.core.types import Flags, Integers
from cpsolve.derive.dp.schemes import labels
from cpsolve.derive.dp.schemes.columns import FAR, Cases, Column
from cpsolve.derive.dp.schemes.groups import MOST_ITEMS, Groups, Rides
from cpsolve.derive.dp.schemes.labelling import Labelling
from cpsolve.derive.dp.schemes.labels import Labelled
from cpsolve.derive.dp.schemes.plain import Gadget, Plain, line_of
from cpsolve.derive.dp.schemes.scheme import MisfitError, Scheme, subset_sums
from cpsolve.models.constraints import with_renamed

_ALWAYS_DENSE, _SPARSE_LINKS = 8, 2  # items; and links for each, with which a scan does better
_MOST_TABLED = 22  # items
_MOST_SUMS = 3  # over a group, that are tried as its load
_NEVER = -(FAR >> 10)  # the gain of a label that can have no item


def read(plain: Plain) -> Scheme:
    """By the first way of picking out the model's items that fits."""
    for side in labels.candidates(plain):
        with suppress(MisfitError):
            return _scheme(Labelled(plain, side))
    raise MisfitError


def _scheme(model: Labelled) -> Scheme:
    said = [own for gadget in model.of_label for own in gadget.constraints]
    is_sparse = model.items > _ALWAYS_DENSE and len(model.together) <= _SPARSE_LINKS * model.items
    all_differ = list(model.together.values()).count(None) == comb(model.items, 2)
    if not said and (is_sparse or all_differ or not model.together):
        raise MisfitError
    where = line_of([*said, *model.plain.constraints])
    too_large = f"the DP must remember which of {model.items} items are in a group{where}"
    if model.items > _MOST_TABLED:
        raise ReachError(f"{too_large}; its reach is {_MOST_TABLED}")
    worths = _Worths(model)
    scheme = worths.as_rides() or worths.as_groups()
    scheme.base, scheme.too_large, scheme.about = worths.base, too_large, model.side.views
    return scheme


class _Subsets(Cases):
    """Each set of some items as a case, for views that tell only whether an item is in it."""

    def __init__(self, items: Sequence[int], views: Mapping[int, tuple[int, int, int]]) -> None:
        """A view has its item, its value if that is out, and its value if that is in."""
        super().__init__(1 << len(items), views)
        self.items, self._last_sum = items, dict[tuple[int, ...], Integers]()

    def weights(self, terms: Sequence[tuple[int, int]]) -> tuple[int, ...]:
        """What each item adds to a sum, by being in."""
        added = defaultdict[int, int](int)
        for weight, variable in terms:
            item, out, inside = self.columns.get(variable, (0, 0, 0))
            added[item] += weight * (inside - out)
        return tuple(added[item] for item in self.items)

    def total(self, terms: Sequence[tuple[int, int]]) -> Column:
        if not terms:
            return 0
        if (weights := self.weights(terms)) not in self._last_sum:
            self._last_sum = {weights: subset_sums(weights)}
        return self._last_sum[weights] + sum(a * self.columns[v][1] for a, v in terms)


@dataclass(eq=False)
class _Label:
    """What one label's gadget makes of each set of the items that may take it."""

    masks: Integers  # the first is of no item
    allowed: Flags
    if_empty: int  # its gain
    gain: Integers  # beyond that
    ceiling: Integers  # the most that it lets the shared variable earn

    def flat(self, column: Integers) -> int | None:
        """The one value that a column has with any items; None if the items matter."""
        values = column[1:][self.allowed[1:]]
        if not len(values):
            return _NEVER
        return int(values[0]) if values.min() == values.max() else None


class _Worths:
    """By mask, whether it is `allowed` as a group and its `worth`; and the gain `by_number`."""

    def __init__(self, model: Labelled) -> None:
        self.model, self.plain = model, model.plain
        self.sums: list[tuple[int, ...]] = []  # over a group's items, that its constraints have
        alike: dict[str, _Label] = {}  # labels that are written alike share a table
        self.tables = [self._table(label, alike) for label in range(model.labels)]
        self.sums = list(dict.fromkeys(self.sums))[:_MOST_SUMS]
        self.base = model.base + sum(own.if_empty for own in self.tables)
        self.allowed = self._agreed(lambda own: own.allowed, only_allowed=False).astype(bool)
        self.worth, self.is_bottleneck = self._of_pairs(), False

        must_be_used = len([own for own in self.tables if not own.allowed[0]])
        if self.plain.is_exact and 0 < must_be_used < model.labels:
            raise MisfitError
        prices = self._flat(lambda own: own.gain)
        if prices is None or (self.plain.is_exact and len(set(prices)) > 1):
            self.worth += self._agreed(lambda own: own.gain)
            prices = [0] * model.labels
        best_first = list(accumulate(sorted(prices, reverse=True), initial=0))
        numbers = range(max(must_be_used, 1), self._most_groups() + 1)
        self.by_number = {number: best_first[number] for number in numbers}
        if model.shared is not None:
            self._add_shared()

    def as_groups(self) -> Groups:
        """By submasks."""
        model, masks = self.model, np.flatnonzero(self.allowed)
        writing, picked = (
            Labelling(model, self.sums, masks),
            model.labels if self.plain.is_exact else 0,
        )
        worth = self.worth[masks]
        return Groups(
            model.side.names,
            masks,
            worth,
            self.by_number,
            writing,
            self.is_bottleneck,
            labels=picked,
        )

    def as_rides(self) -> Rides | None:
        """Item by item, if a group need only have a small load, and fewer are better."""
        gains = list(self.by_number.values())
        is_frugal = 1 in self.by_number and gains == sorted(gains, reverse=True)
        if (
            self.plain.is_exact
            or self.is_bottleneck
            or not is_frugal
            or self.worth[self.allowed].any()
        ):
            return None
        for weights in self.sums:
            loads = subset_sums(weights)
            capacity = int(loads[self.allowed].max(initial=-1))
            fits = max(weights) <= capacity < FAR // MOST_ITEMS
            if fits and (self.allowed[1:] == (loads[1:] <= capacity)).all():
                writing = Labelling(self.model, self.sums, None)
                return Rides(self.model.side.names, weights, capacity, self.by_number, writing)
        return None

    def _subsets(self, label: int) -> _Subsets:
        side, views = self.model.side, {}
        for variable in sorted(self.model.of_label[label].shared):
            view = side.views[item := side.owner[variable]][variable]
            views[variable] = item, int(view[label - 1]), int(view[label])
        return _Subsets(np.flatnonzero(side.allowed[:, label]).tolist(), views)

    def _table(self, label: int, alike: dict[str, _Label]) -> _Label:
        plain, gadget, cases = self.plain, self.model.of_label[label], self._subsets(label)
        own = sorted(gadget.own)
        places = {
            v: at for at, v in enumerate([*cases.columns, *own, self.model.shared]) if v is not None
        }
        kinds = [(plain.domains[v], plain.worth.get(v), v in plain.wanted) for v in own]
        renamed = [
            with_renamed(each, places)._replace(name="", origin=None) for each in gadget.constraints
        ]
        written = repr((cases.items, [*cases.columns.values()], kinds, renamed))
        if written not in alike:
            found = plain.solved(
                gadget, cases, {v: plain.worth[v] for v in plain.worth.keys() & own}
            )
            if_empty = int(found.gain[0]) if found.allowed[0] else 0
            masks, ceiling = (
                subset_sums(1 << item for item in cases.items),
                self._ceiling(gadget, cases),
            )
            alike[written] = _Label(masks, found.allowed, if_empty, found.gain - if_empty, ceiling)
            sums = (
                cases.weights(part.terms) for each in gadget.constraints for part in each.arguments
            )
            if len(cases.items) == self.model.items:
                self.sums += (tuple(map(abs, each)) for each in sums if np.count_nonzero(each) > 1)
        return alike[written]

    def _ceiling(self, gadget: Gadget, cases: Cases) -> Integers:
        if (shared := self.model.shared) is None:
            return np.zeros(0, dtype=np.int64)
        with_it = gadget._replace(own={*gadget.own, shared})
        return self.plain.solved(with_it, cases, {shared: self.plain.worth[shared]}).gain

    def _agreed(self, column_of: Callable[[_Label], Column], only_allowed: bool = True) -> Integers:
        """By mask, what every label that can have those items makes of them."""
        merged = np.zeros(1 << self.model.items, dtype=np.int64)
        is_known = np.zeros(len(merged), dtype=bool)
        for table in dict.fromkeys(self.tables):
            where = table.allowed[1:] if only_allowed else slice(None)
            masks, column = table.masks[1:][where], column_of(table)[1:][where]
            if ((merged[masks] != column) & is_known[masks]).any():
                raise MisfitError
            merged[masks], is_known[masks] = column, True
        return merged

    def _flat(self, column_of: Callable[[_Label], Integers]) -> list[int] | None:
        """For each label, the one value that it has with any items; None if the items matter."""
        values = {table: table.flat(column_of(table)) for table in set(self.tables)}
        each = [value for table in self.tables if (value := values[table]) is not None]
        return each if len(each) == len(self.tables) else None

    def _of_pairs(self) -> Integers:
        """By mask, what its pairs earn. Masks that a pair forbids are no longer allowed."""
        model = self.model
        if not (model.together or model.inseparable):
            return np.zeros(len(self.allowed), dtype=np.int64)
        worth, clashes = np.zeros((2, 1), dtype=np.int64)
        for item in range(model.items):
            gains = [model.together.get((other, item), 0) for other in range(item)]
            worth = np.concatenate([worth, worth + subset_sums(gain or 0 for gain in gains)])
            more = subset_sums(1 if gain is None else 0 for gain in gains)
            clashes = np.concatenate([clashes, clashes + more])
        self.allowed &= clashes == 0
        masks = np.arange(len(worth))
        for one, other in model.inseparable:
            self.allowed &= masks >> one & 1 == masks >> other & 1
        return worth

    def _add_shared(self) -> None:
        """It follows the highest label in use, or else the worst group."""
        if (by_label := self._flat(lambda own: own.ceiling)) is not None:
            by_item = np.where(self.model.side.allowed, FAR, -FAR)
            for gadget, item in self.model.of_items:
                cases = Cases(self.model.labels, self.model.side.views[item])
                by_item[item] = np.minimum(by_item[item], self._ceiling(gadget, cases))
            ranked = sorted(np.minimum(by_label, by_item.max(axis=0)).tolist(), reverse=True)
            self.by_number = {n: gain + ranked[n - 1] for n, gain in self.by_number.items()}
            return
        if self.worth[self.allowed].any() or any(self.by_number.values()):
            raise MisfitError  # a sum and a maximum do not combine
        self.worth, self.is_bottleneck = self._agreed(lambda own: own.ceiling), True
        top = int(self.worth[self.allowed].max(initial=0))
        if_empty = max((int(own.ceiling[0]) for own in self.tables if own.allowed[0]), default=top)
        self.by_number = {
            n: top if n == self.model.labels else min(if_empty, top) for n in self.by_number
        }

    def _most_groups(self) -> int:
        """By any row with a term for each label, which is at least so much if that is in use."""
        model = self.model
        label_of = {variable: at for at, own in enumerate(model.of_label) for variable in own.own}
        most = min(model.labels, model.items)
        for row in model.spanning:
            terms = row.arguments[0].terms if row.kind == "linear" and not row.when else ()
            if sorted(label_of.get(v, -1) for _, v in terms) == list(range(model.labels)):
                room = row.domain[-1][1] - row.arguments[0].span(self.plain.domains)[0]
                needs = sorted(self._need(label_of[v], weight, v) for weight, v in terms)
                most = min(most, len([need for need in accumulate(needs) if need <= room]))
        return most

    def _need(self, label: int, weight: int, variable: int) -> int:
        """By how much a term must pass its least, if its label has an item."""
        domain = self.plain.domains[variable]
        found = self.plain.solved(
            self.model.of_label[label], self._subsets(label), {variable: -weight}
        )
        used = int((-found.gain[1:][found.allowed[1:]]).min(initial=FAR))
        return used - min(weight * domain[0][0], weight * domain[-1][1])
