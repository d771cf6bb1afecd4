"""Steps by which group is next: the whole group of the lowest item that is left."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np

from cpsolve.core.types import Integers
from cpsolve.derive.dp.schemes.scheme import Moves, Path, Scheme, Stage, States, bits_of
from cpsolve.models.data import Values

MOST_ITEMS = 24  # of which every subset is looked at
_BATCH = 1 << 18  # moves


class Writing(Protocol):
    """How a model writes down some groups."""

    def solutions(
        self, chosen: Sequence[Path], labels: Sequence[Path], value: int | None
    ) -> Iterator[Values]:
        """As `Scheme.solutions`, from the places of each one's groups, and any labels of theirs."""

    def partial(self, chosen: Path) -> dict[int, int]:
        """As `Scheme.partial`."""


@dataclass(eq=False)
class Groups(Scheme):
    """A key is the mask of the items that are in a group, and if it matters, how many groups.

    A choice is the place of a group, from 1; or 0 if the step's item needs none.
    """

    names: Sequence[str] = field()
    masks: Integers  # of the groups that are allowed
    worth: Integers
    by_number: dict[int, int]  # what each number of groups that is allowed adds in the end
    writing: Writing
    is_bottleneck: bool = False  # the value is the least worth, and not their sum
    optional: int = 0  # the items that may be in no group
    reusable: int = 0  # those that may be in several
    labels: int = 0  # if not 0, later steps give each group its own one of so many labels

    def __post_init__(self) -> None:
        self.items = items = len(self.names)
        self.full = (1 << items) - 1
        # No answer rests on the number if each is allowed and none adds more than another.
        is_any = self.by_number.keys() >= set(range(0 if self.optional else 1, items + 1))
        self.counts_groups = (
            bool(self.labels) or not is_any or len(set(self.by_number.values())) > 1
        )
        self.most = min(max(self.by_number, default=0), items)
        self.bits = items + (self.most.bit_length() if self.counts_groups else 0)
        self.steps = items + 1 + (self.most if self.labels else 0)
        if self.is_bottleneck:
            self.start = int(self.worth.max(initial=0))
        if len(self.masks) > self.full // 2 and self.most > 2:
            self.least_moves = 3 ** (items - 1) // 2

    def kept(self, step: int) -> int:
        """The mask, until every item has had its step."""
        return self.full if step < self.items else 0

    def stage(self, step: int, table: States) -> Stage:
        """A step for each item, one for the number of groups, and any for their labels."""
        if step < self.items:
            return Stage(1 << self.bits, self._grouping(step, table))
        if step == self.items:
            return Stage(self.most + 1, self._ending(table))
        return Stage(self.most + 1, self._labelling(step - self.items - 1, table))

    def stage_into(self, step: int, table: States, key: int) -> Stage:
        """A state has just one group that leads there."""
        if step >= self.items or self._place_of is None:
            return self.stage(step, table)
        return Stage(1 << self.bits, self._grouping(step, table, key))

    def solutions(self, paths: Sequence[Path], value: int | None) -> Iterator[Values]:
        """As the model writes them."""
        chosen = [[choice - 1 for choice in path[: self.items] if choice] for path in paths]
        return self.writing.solutions(chosen, [path[self.items + 1 :] for path in paths], value)

    def partial(self, path: Path) -> dict[int, int]:
        """The groups so far."""
        return self.writing.partial([choice - 1 for choice in path[: self.items] if choice])

    def _grouping(self, item: int, table: States, target: int | None = None) -> Iterator[Moves]:
        is_done = table.keys >> item & 1 == 1
        done, waiting = np.flatnonzero(is_done), np.flatnonzero(~is_done)
        yield Moves(done, 0, table.at(done))
        if self.optional >> item & 1:
            passed = table.at(waiting)
            yield Moves(waiting, 0, passed._replace(keys=passed.keys | 1 << item))
        if self.counts_groups:
            waiting = waiting[table.keys[waiting] >> self.items < self.most]
        for sources, groups in self._fitting(item, table.keys[waiting], target):
            sources = waiting[sources]
            keys, values, _ = table.at(sources)
            keys |= self.masks[groups]
            if self.counts_groups:
                keys += 1 << self.items
            combine = np.minimum if self.is_bottleneck else np.add
            yield Moves(sources, groups + 1, States(keys, combine(values, self.worth[groups])))

    def _fitting(
        self, item: int, keys: Integers, target: int | None
    ) -> Iterator[tuple[Integers, Integers]]:
        """Each state with each group of this item that it has room for, by the shorter way."""
        if target is not None and self._place_of is not None:
            groups = self._place_of[target & ~keys & self.full]
            yield np.flatnonzero(groups >= 0), groups[groups >= 0]
            return
        earlier = (1 << item) - 1 & ~self.reusable
        groups = np.flatnonzero(self.masks & (earlier | 1 << item) == 1 << item)
        subsets = 1 << np.bitwise_count(~keys & self.full).astype(np.int64) - 1
        if subsets.sum() < len(groups) * len(keys) and self._place_of is not None:
            ends = subsets.cumsum() // _BATCH
            for sources in np.split(np.arange(len(keys)), np.flatnonzero(np.diff(ends)) + 1):
                yield self._subsets(item, sources, ~keys[sources] & self.full, self._place_of)
            return
        once = self.masks[groups] & ~self.reusable
        at_a_time = max(_BATCH // max(len(groups), 1), 1)
        for first in range(0, len(keys), at_a_time):
            sources, places = np.nonzero(keys[first : first + at_a_time, None] & once == 0)
            yield first + sources, groups[places]

    def _subsets(
        self, item: int, sources: Integers, left: Integers, place_of: Integers
    ) -> tuple[Integers, Integers]:
        """States with equally many items left have their subsets made together, by doubling."""
        sizes, every_source, every_group = np.bitwise_count(left), [], []
        for size in np.unique(sizes).tolist():
            rest = left[sizes == size] ^ 1 << item
            subsets = np.full((1, len(rest)), 1 << item)
            for _ in range(size - 1):
                lowest = rest & -rest
                subsets, rest = np.concatenate([subsets, subsets | lowest]), rest ^ lowest
            every_source.append(np.tile(sources[sizes == size], len(subsets)))
            every_group.append(place_of[subsets.ravel()])
        sources, groups = np.concatenate(every_source), np.concatenate(every_group)
        if len(self.masks) == self.full:
            return sources, groups
        return sources[groups >= 0], groups[groups >= 0]

    @cached_property
    def _place_of(self) -> Integers | None:
        """The place of each mask's group, or −1. None if a mask does not tell its group."""
        if self.reusable or self.items > MOST_ITEMS:
            return None
        places = np.full(self.full + 1, -1)
        places[self.masks] = np.arange(len(self.masks))
        return places if np.count_nonzero(places >= 0) == len(self.masks) else None

    def _ending(self, table: States) -> Iterator[Moves]:
        for number, gain in self.by_number.items():
            sources = np.flatnonzero(
                table.keys >> self.items == (number if self.counts_groups else 0)
            )
            values = table.values[sources]
            values = np.minimum(values, gain) if self.is_bottleneck else values + gain
            yield Moves(
                sources, 0, States(np.full(len(sources), number if self.labels else 0), values)
            )
            if not self.counts_groups:
                return

    def _labelling(self, group: int, table: States) -> Iterator[Moves]:
        """The key is the number of groups. A choice is the place of a label among those left."""
        for choice in range(self.labels - group):
            sources = np.flatnonzero(table.keys > group if choice else table.keys >= 0)
            keys, values, _ = table.at(sources)
            yield Moves(
                sources, choice, States(keys if group + 1 < self.most else keys * 0, values)
            )


@dataclass(eq=False)
class Rides(Scheme):
    """Groups that have only a capacity are filled item by item.

    A key is the mask of the items placed, and a choice is an item. The value holds the number of
    groups so far and the load of the last: fewer groups are better, and then a lighter load.
    """

    names: Sequence[str] = field()
    weights: Sequence[int]
    capacity: int
    by_number: dict[int, int]  # in which more groups are never better
    writing: Writing  # that takes each group by its mask

    def __post_init__(self) -> None:
        self.items = self.bits = len(self.names)
        self.steps, self.least_moves = self.items + 1, self.items << self.items - 1
        self.start = -(self.capacity + 1)

    def groups_and_load(self, value: int) -> tuple[int, int]:
        """What a value holds, before the last step."""
        return divmod(-value, self.capacity + 1)

    def kept(self, step: int) -> int:
        """The mask, until the last step."""
        return -1 if step < self.items else 0

    def stage(self, step: int, table: States) -> Stage:
        """A step for each item, and one for the number of groups."""
        return Stage(
            1 << self.items, self._placing(table) if step < self.items else self._ending(table)
        )

    def solutions(self, paths: Sequence[Path], value: int | None) -> Iterator[Values]:
        """As the model writes them."""
        return self.writing.solutions([self._groups(path) for path in paths], [], value)

    def partial(self, path: Path) -> dict[int, int]:
        """The groups so far."""
        return self.writing.partial(self._groups(path))

    def _placing(self, table: States) -> Iterator[Moves]:
        loads = -table.values % (self.capacity + 1)
        for item, weight in enumerate(self.weights):
            sources = np.flatnonzero(table.keys & 1 << item == 0)
            keys, values, _ = table.at(sources)
            room = self.capacity - loads[sources]
            values -= np.where(room < weight, room + 1 + weight, weight)
            yield Moves(sources, item, States(keys | 1 << item, values))

    def _ending(self, table: States) -> Iterator[Moves]:
        groups, _ = self.groups_and_load(int(table.values[0]))
        if groups in self.by_number:
            only = np.zeros(1, dtype=np.int64)
            yield Moves(only, 0, States(only, np.array([self.by_number[groups]])))

    def _groups(self, path: Path) -> list[int]:
        masks = [0]
        for item in path[: self.items]:
            if sum(self.weights[own] for own in bits_of(masks[-1] | 1 << item)) > self.capacity:
                masks.append(0)
            masks[-1] |= 1 << item
        return masks
