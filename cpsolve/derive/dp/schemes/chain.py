"""Constraints that are worked out place by place along an order, such as a running remainder."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.core.types import Integers
from cpsolve.derive.dp.schemes.columns import Cases
from cpsolve.derive.dp.schemes.plain import Gadget, Plain
from cpsolve.derive.dp.schemes.scheme import MisfitError, Moves, Path, States
from cpsolve.derive.dp.schemes.sides import Side
from cpsolve.derive.dp.transitions import WORD
from cpsolve.models.constraints import equal, minus
from cpsolve.models.data import Constraint, Sum, Values, single

_MOST_CARRIED = 4  # variables, from one place to the next
_MOST_CASES = 2_000_000  # of one place


class Link(NamedTuple):
    """One place's constraints, and the variables that it hands on."""

    gadget: Gadget
    handed: list[int]


class Passage(NamedTuple):
    """A link as tables, by the item placed and by the kind that came in."""

    incoming: Integers  # the kinds that do
    onward: Integers  # the next kind, or −1
    gain: Integers
    values: Integers  # of the variables that are handed on, with a row for each next kind


class Chain:
    """What is carried from place to place. Each set of its values has a number: its *kind*."""

    links_neighbours = False

    def __init__(
        self, plain: Plain, items: Side, places: Side, constraints: list[Constraint]
    ) -> None:
        self.plain, self.items, self.places, self.is_empty = plain, items, places, not constraints
        self.links: list[Link] = []
        self.passages: list[Passage] = []  # made as a run gets there
        self.sums: dict[int, Sum] = {}  # the variables that stand for the first terms of a row
        self._known, self._open = set[int](), constraints
        for views in places.views:
            self._known.update(views)
            gadget = self._ready()
            gadget.constraints.extend(self._running_sums())
            handed = sorted(self._known & {v for own in self._open for v in own.variables})
            if len(handed) > _MOST_CARRIED:
                raise MisfitError
            self.links.append(Link(gadget, handed))
        if self._open:
            raise MisfitError

    def kinds(self, step: int, table: States, shift: int) -> int:
        """The place is worked out once, for each item after each kind that is reached."""
        if self.is_empty:
            return 1
        if step == len(self.passages):
            self.passages.append(self._passage(step, np.unique(table.keys >> shift)))
        if (count := len(self.passages[step].values)).bit_length() + shift > WORD:
            raise ReachError("what it carries along its order takes too many values")
        return count

    def moved(self, step: int, item: int, moves: Moves, before: States, shift: int) -> Moves:
        """By the tables that `kinds` made."""
        if self.is_empty:
            return moves
        (incoming, onward, gain, _), kinds = self.passages[step], before.keys >> shift
        if incoming[-1] >= len(incoming):  # or else each is its own place
            kinds = incoming.searchsorted(kinds)
        later, (keys, values, _) = onward[item][kinds], moves.reached
        moves = moves._replace(reached=States(keys | later << shift, values + gain[item][kinds]))
        return moves if onward[item].min() >= 0 else moves.at(later >= 0)

    def solutions(self, orders: Sequence[Path], value: int | None) -> Iterator[Values]:
        """Both sides' views, and then the rest."""
        who = np.array(orders)
        columns = self.items.columns(who.argsort(axis=1)) | self.places.columns(who)
        return self.plain.solutions(Cases(len(who), columns), value)

    def partial(self, order: Path) -> dict[int, int]:
        """The views of the places that are filled, and of their items."""
        views = [(self.places.views[place], item) for place, item in enumerate(order)]
        views += ((self.items.views[item], place) for place, item in enumerate(order))
        return {variable: int(view[at]) for own, at in views for variable, view in own.items()}

    def _passage(self, step: int, incoming: Integers) -> Passage:
        (gadget, handed), shape = self.links[step], (self.items.count, len(incoming))
        if shape[0] * shape[1] > _MOST_CASES:
            raise ReachError("what it carries along its order takes too many values")
        item, kind = np.indices(shape).reshape(2, -1)
        columns = {variable: view[item] for variable, view in self.places.views[step].items()}
        if step:
            earlier = self.passages[step - 1].values[incoming[kind]]
            columns |= zip(self.links[step - 1].handed, earlier.T, strict=False)
        found = self.plain.solved(gadget, Cases(len(item), columns))
        if not found.loose.isdisjoint(handed):
            raise ReachError("what it carries along its order is not decided by the order")
        columns |= found.values
        rows = np.stack([columns[variable] for variable in handed] or [item * 0], axis=1)
        onward = np.full(len(item), -1)
        values, onward[found.allowed] = np.unique(rows[found.allowed], axis=0, return_inverse=True)
        return Passage(incoming, onward.reshape(shape), found.gain.reshape(shape), values)

    def _ready(self) -> Gadget:
        """Take the constraints that each lack no more than one variable, which is then known."""
        gadget, known = Gadget([], set(), set()), self._known
        while True:
            lacking = [set(own.variables) - known for own in self._open if len(own.variables) > 1]
            fresh = {v for own in lacking if len(own) == 1 for v in own} - self.places.owner.keys()
            if not fresh:
                break
            known |= fresh
            gadget.own.update(fresh)
        gadget.constraints.extend(own for own in self._open if known.issuperset(own.variables))
        self._open = [own for own in self._open if not known.issuperset(own.variables)]
        return gadget

    def _running_sums(self) -> list[Constraint]:
        """Of a row that is partly known, only the sum so far need be carried. These define them."""
        totals: dict[Sum, int] = {}
        for place, own in enumerate(self._open):
            terms, constant = own.arguments[0] if own.kind == "linear" else Sum()
            so_far = Sum(tuple(sorted(term for term in terms if term[1] in self._known)))
            if len(so_far.terms) > 1:
                if so_far not in totals:
                    totals[so_far] = self.plain.variable(
                        (so_far.span(self.plain.domains),), "a running sum"
                    )
                rest = [term for term in terms if term[1] not in self._known]
                self._open[place] = own._replace(
                    arguments=[Sum((*rest, (1, totals[so_far])), constant)]
                )
        self._known.update(totals.values())
        self.sums |= {variable: so_far for so_far, variable in totals.items()}
        return [equal(minus(so_far, single(variable))) for so_far, variable in totals.items()]
