"""Steps by who is next. A key is the mask of the items placed, with the last if that matters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from cpsolve.core.types import Flags, Integers
from cpsolve.derive.dp.schemes.scheme import MaskSums, Moves, Path, Scheme, Stage, States
from cpsolve.models.data import Values


@dataclass(eq=False)
class Placing:
    """What it takes to put an item in a place, and what that earns. Arrays go by place first."""

    needs: list[int]  # for each item, the mask of those that must be before it
    allowed: Flags  # by place and item
    gain: Integers
    after: Integers  # by place, item and another: what it gains if that one is before it
    may_follow: Flags  # by place, item, and the item just before it
    following: Integers  # what it then gains

    @classmethod
    def free(cls, items: int) -> "Placing":
        """Any order, for nothing."""
        square, cube = (items,) * 2, (items,) * 3
        return cls(
            [0] * items,
            np.ones(square, dtype=bool),
            np.zeros(square, dtype=np.int64),
            np.zeros(cube, dtype=np.int64),
            np.ones(cube, dtype=bool),
            np.zeros(cube, dtype=np.int64),
        )

    @property
    def links_neighbours(self) -> bool:
        """Whether anything depends on who is just before."""
        others = ~np.eye(len(self.needs), dtype=bool)
        return bool((~self.may_follow | (self.following != 0))[1:, others].any())


class Carried(Protocol):
    """Whatever else goes along an order, such as a remainder or the time; and its model."""

    links_neighbours: bool

    def kinds(self, step: int, table: States, shift: int) -> int:
        """How many values it may have after this step. They are in a key's bits from `shift` up."""

    def moved(self, step: int, item: int, moves: Moves, before: States, shift: int) -> Moves:
        """These moves with their effect on it, less any that it forbids.

        `before` has the state that each leaves.
        """

    def solutions(self, orders: Sequence[Path], value: int | None) -> Iterator[Values]:
        """As `Scheme.solutions`."""

    def partial(self, order: Path) -> dict[int, int]:
        """As `Scheme.partial`."""


@dataclass(eq=False)
class Orders(Scheme):
    """A step for each place, whose choice is an item."""

    names: Sequence[str] = field()
    placing: Placing
    carried: Carried

    def __post_init__(self) -> None:
        self.items = self.steps = items = len(self.names)
        self.full = (1 << items) - 1
        self.has_last = self.placing.links_neighbours or self.carried.links_neighbours
        self.last_bits = (items - 1).bit_length() if self.has_last else 0
        self.bits = items + self.last_bits

    def last(self, keys: Integers) -> Integers:
        """The item that each state placed last."""
        return keys >> self.items & (1 << self.last_bits) - 1

    def kept(self, step: int) -> int:
        """The mask, until the last step."""
        return self.full if step + 1 < self.steps else 0

    def stage(self, step: int, table: States) -> Stage:
        """Each item that may be next."""
        size = self.carried.kinds(step, table, self.bits) << self.bits
        return Stage(
            size,
            (
                self._placed(step, item, table)
                for item in np.flatnonzero(self.placing.allowed[step]).tolist()
            ),
        )

    def solutions(self, paths: Sequence[Path], value: int | None) -> Iterator[Values]:
        """As the model writes them."""
        return self.carried.solutions(paths, value)

    def partial(self, path: Path) -> dict[int, int]:
        """The order so far."""
        return self.carried.partial(path)

    def _placed(self, step: int, item: int, table: States) -> Moves:
        placing, bit = self.placing, 1 << item
        fits = table.keys & (bit | placing.needs[item]) == placing.needs[item] & ~bit
        if step and not placing.may_follow[step, item].all():
            fits &= placing.may_follow[step, item][self.last(table.keys)] if self.has_last else True
        sources = np.flatnonzero(fits)
        before = table.at(sources)
        gains = placing.gain[step, item] + MaskSums(placing.after[step, item].tolist()).of(
            before.keys
        )
        keys = before.keys & self.full | bit
        if self.has_last:
            keys |= item << self.items
            if step and placing.following[step, item].any():
                gains = gains + placing.following[step, item][self.last(before.keys)]
        moves = Moves(sources, item, States(keys, before.values + gains))
        moves = self.carried.moved(step, item, moves, before, self.bits)
        if step + 1 == self.steps:
            return moves._replace(reached=States(moves.reached.keys * 0, moves.reached.values))
        return moves
