"""Things that each take one of some values, however that is written, and what depends on them.

A *view* of a thing is a variable that is a function of its value: its one-hot booleans, its number,
or anything that those decide. So the style of a model ends here, and the rest works on tables.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.core.types import Flags, Integers
from cpsolve.derive.dp.schemes.columns import Cases, solved
from cpsolve.derive.dp.schemes.plain import Gadget, Plain
from cpsolve.derive.dp.schemes.scheme import MisfitError
from cpsolve.models.data import Constraint, within

FEWEST_THINGS = 3
MOST_THINGS = 56  # so that a mask of them, and a little more, fits a machine word
Pairs = dict[tuple[int, int], tuple[Flags, Integers]]  # by two values: if allowed, and the gain


class Side:
    """So many things, each with one of `width` values, which count from 0."""

    def __init__(self, plain: Plain, count: int, width: int) -> None:
        self.plain, self.count, self.width = plain, count, width
        self.views: list[dict[int, Integers]] = [{} for _ in range(count)]
        self.owner: dict[int, int] = {}  # of each view
        self.allowed = np.ones((count, width), dtype=bool)
        self.gain = np.zeros((count, width), dtype=np.int64)

    @classmethod
    def of_one_hots(cls, plain: Plain, rows: Sequence[Sequence[int]]) -> "Side":
        """Each row's booleans are in the order of their values. A short one lacks the last."""
        side = cls(plain, len(rows), max(map(len, rows)))
        for thing, row in enumerate(rows):
            for variable, view in zip(row, np.eye(side.width, dtype=np.int64), strict=False):
                side.add(thing, variable, view)
        return side

    @classmethod
    def of_integers(cls, plain: Plain, variables: Sequence[int]) -> "Side":
        """Their values are all that any of them can take, in rising order."""
        intervals = {interval for variable in variables for interval in plain.domains[variable]}
        if any(high - low >= MOST_THINGS for low, high in intervals):
            raise MisfitError
        values = np.array(sorted({v for low, high in intervals for v in range(low, high + 1)}))
        side = cls(plain, len(variables), len(values))
        for thing, variable in enumerate(variables):
            side.add(thing, variable, values)
        return side

    @property
    def names(self) -> list[str]:
        """Each thing by its number's name, or by what the names of its booleans share."""
        names = []
        for views in self.views:
            first = next(iter(views), 0)
            row = [self.plain.names[v] for v in views if self.plain.domains[v][-1][1] <= 1]
            is_number = self.plain.domains[first][-1][1] > 1 or len(row) < 2
            names.append(self.plain.names[first] if is_number else _pattern(row[: self.width]))
        if len(set(names)) < len(names):
            return [f"item {thing}" for thing in range(self.count)]
        return names

    def add(self, thing: int, variable: int, view: Integers) -> None:
        """Note that the variable is this function of the thing's value."""
        self.views[thing][variable], self.owner[variable] = view, thing
        domain = self.plain.domains[variable]
        self.allowed[thing] &= [within(domain, value) for value in view.tolist()]

    def absorb(self, constraints: Iterable[Constraint]) -> bool:
        """Add each variable that one thing's views decide. True if there was any."""
        near = defaultdict(list)
        for constraint in constraints:
            things = {self.owner[v] for v in constraint.variables if v in self.owner}
            others = [v for v in constraint.variables if v not in self.owner]
            if len(things) == len(others) == 1:
                near[things.pop(), others[0]].append(constraint)
        before = len(self.owner)
        for (thing, variable), own in near.items():
            with suppress(ReachError):
                found = solved(own, Cases(self.width, self.views[thing]), self.plain.domains, {})
                if not found.loose and variable not in self.owner and found.allowed.sum() > 1:
                    self.add(thing, variable, found.values[variable])
                    self.allowed[thing] &= found.allowed
        return len(self.owner) > before

    def things_of(self, variables: Iterable[int]) -> set[int] | None:
        """The things that these variables are views of, unless one is a view of none."""
        things = {self.owner.get(variable, -1) for variable in variables}
        return None if -1 in things else things

    def only_value(self, variable: int) -> int | None:
        """The one value at which a view differs from what it is at all the others, if so."""
        view = self.views[self.owner[variable]][variable]
        usual = np.sort(view)[(len(view) - 1) // 2]
        odd = np.flatnonzero(view != usual)
        return int(odd[0]) if len(odd) == 1 else None

    def take(self, gadget: Gadget, thing: int) -> None:
        """Add a gadget on one thing to what its values allow and earn."""
        found = self.plain.solved(gadget, Cases(self.width, self.views[thing]))
        self.allowed[thing] &= found.allowed
        self.gain[thing] += found.gain

    def earn(self, variables: Iterable[int]) -> None:
        """Add what the objective gives for these views."""
        for variable in self.plain.worth.keys() & variables:
            thing = self.owner[variable]
            self.gain[thing] += self.plain.worth[variable] * self.views[thing][variable]

    def pair_tables(self, gadgets: Iterable[Gadget]) -> Pairs:
        """What gadgets on two things allow and earn, for each two values."""
        by_pair = defaultdict(list)
        for gadget in gadgets:
            by_pair[tuple(sorted({self.owner[v] for v in gadget.shared}))].append(gadget)
        tables: Pairs = {}
        values = np.indices((self.width, self.width)).reshape(2, -1)
        for (one, other), own in by_pair.items():
            columns = {
                variable: view[at]
                for thing, at in zip((one, other), values, strict=True)
                for variable, view in self.views[thing].items()
            }
            found = [self.plain.solved(gadget, Cases(self.width**2, columns)) for gadget in own]
            allowed, gain = (
                np.all([f.allowed for f in found], 0),
                np.sum([f.gain for f in found], 0),
            )
            tables[one, other] = allowed.reshape(self.width, -1), gain.reshape(self.width, -1)
        return tables

    def columns(self, values: Integers) -> dict[int, Integers]:
        """Every view in each of some cases, from a row of the things' values for each."""
        return {
            variable: view[values[:, thing]]
            for thing, views in enumerate(self.views)
            for variable, view in views.items()
        }

    def is_told_by_outputs(self) -> bool:
        """Whether solutions that differ in any thing's value are counted as different."""
        shown = {own.terms[0][1] for own in self.plain.outputs if len(own.terms) == 1}
        for views, allowed in zip(self.views, self.allowed, strict=True):
            seen = [view[allowed].tolist() for variable, view in views.items() if variable in shown]
            if max(len(set(zip(*seen, strict=True))), 1) < allowed.sum():
                return False
        return True


def one_hot_rows(plain: Plain, exact: bool = True) -> Iterator[list[int]]:
    """The booleans of each constraint that makes exactly one true, or else at most one."""
    for own in plain.constraints:
        if own.kind == "linear" and not own.when and len(own.domain) == 1:
            (terms, constant), [(low, high)] = own.arguments[0], own.domain
            is_plain = all(
                a == 1 and 0 <= plain.domains[v][0][0] <= plain.domains[v][-1][1] <= 1
                for a, v in terms
            )
            if terms and is_plain and high - constant == 1 and (low == high or not exact):
                yield sorted(variable for _, variable in terms)


def disjoint(rows: Iterable[list[int]]) -> list[list[int]]:
    """Those that share no variable with an earlier one that is kept."""
    kept, used = [], set[int]()
    for row in rows:
        if used.isdisjoint(row):
            kept.append(row)
            used.update(row)
    return kept


def _pattern(names: Sequence[str]) -> str:
    """What the names share, with a star for each number in which they differ.

    >>> _pattern(["go[3,0]", "go[3,10]"])
    'go[3,*]'
    """
    pieces = zip(*(re.split(r"(\d+)", name) for name in names), strict=False)
    return "".join(own[0] if len(set(own)) == 1 else "*" for own in pieces)
