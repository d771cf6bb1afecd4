"""What the DP must remember between variables: banned values, and the state of each constraint."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.core.types import Integers
from cpsolve.derive.dp.allowance import Allowance
from cpsolve.derive.dp.diagrams import Diagram, Lists, diagram, forbidden_pairs, localised
from cpsolve.derive.dp.normal import Normal, Sourced
from cpsolve.derive.dp.tallies import Tally, at_most_one, tally_of
from cpsolve.models.data import Constraint

Made = TypeVar("Made")
_UNKNOWN_BITS = 24  # the guess for a constraint whose diagram is too large to build


class Tracked(NamedTuple):
    """A constraint that has bits of its own while it is open."""

    source: int
    constraint: Constraint
    variables: list[int]
    tally: Tally | None  # if it only adds something up
    value: int | None = None  # for all-different, which has one bit for each value

    @property
    def is_flag(self) -> bool:
        """Whether it is a tally of one bit at most, which needs no diagram to be built."""
        return self.tally is not None and self.tally.bits <= 1


class Memory:
    """A model's constraints, sorted into `clashes` of two atoms and those that are `tracked`.

    An *atom* is one value of one variable. Atoms are numbered through the variables in turn.
    """

    def __init__(
        self, normal: Normal, constraints: Sequence[Sourced], allowance: Allowance
    ) -> None:
        self.normal, self.values, self.allowance = normal, normal.values, allowance
        self._diagram = partial(diagram, share=allowance.share)
        self._paid_for: set[Hashable] = set()
        self.first_atom = first = list(accumulate(map(len, self.values), initial=0))
        self.variable_of = np.repeat(np.arange(len(self.values)), np.diff(first))
        self.tracked: list[Tracked] = []
        self.circuits = [circuit for circuit in normal.circuits if circuit not in normal.tours]
        clashes: list[int] = []
        for source, constraint in constraints:
            variables = constraint.variables
            lists, pairs = self._lists(variables), None
            if constraint.kind != "exactly_one" or constraint.when:  # which may become one step
                pairs = self._paying(forbidden_pairs, localised(constraint, variables), lists)
                allowance.spend(len(pairs or ()))
            for one, a, other, b in pairs or ():
                clashes += first[variables[one]] + a, first[variables[other]] + b, source
            if pairs is not None:
                continue
            if (
                constraint.kind == "all_diff"
                and not constraint.when
                and len(variables) == len(constraint.arguments)
            ):
                self.tracked += self._by_value(source, constraint)
            else:
                tally = tally_of(constraint, variables, lists)
                self.tracked.append(Tracked(source, constraint, variables, tally))
        # A constraint on two variables has no state. It bans later values, in bits that all share.
        rows: list[Integers] = [np.array(clashes, dtype=np.int64).reshape(-1, 3).T]
        rows += (self._in_bulk(*conflicts) for conflicts in normal.conflicts)
        table = np.hstack(rows)
        self.clashes, self._sources = table[:2], table[2]  # the one atom of each, and the other

    def atom(self, number: int) -> tuple[int, int]:
        """The variable and the value that an atom stands for."""
        variable = int(self.variable_of[number])
        return variable, self.values[variable][number - self.first_atom[variable]]

    def banning(self, atom: int) -> int:
        """The index of the first constraint that can ban this atom."""
        return int(self._sources[(self.clashes == atom).any(axis=0).argmax()])

    def diagram(self, tracked: Tracked, variables: Sequence[int]) -> Diagram:
        """The diagram of a tracked constraint, with its variables taken in this order.

        Raises `ReachError` if it is too large. A flag's node is its total.
        """
        if (tally := tracked.tally) and tracked.is_flag:
            amounts = dict(zip(tracked.variables, tally.amounts, strict=True))
            return tally.diagram(tuple([amounts[variable] for variable in variables]))
        local = localised(tracked.constraint, variables)
        if (made := self._paying(self._diagram, local, self._lists(variables))) is None:
            raise ReachError(f"{self.normal.source_name(tracked.source)} alone has too many states")
        return made

    def bits(self, tracked: Tracked) -> int:
        """About how many bits a tracked constraint takes, whatever the order."""
        if tracked.tally and tracked.is_flag:
            return tracked.tally.bits
        try:
            nodes = max(map(len, self.diagram(tracked, sorted(tracked.variables))))
        except ReachError:
            if self.allowance.share < 1:  # a brief run has no time to hope for a luckier order
                raise
            return _UNKNOWN_BITS
        return (nodes - 1).bit_length()

    def _paying(
        self, make: Callable[[Any, Lists], tuple[Made, int]], local: Constraint, lists: Lists
    ) -> Made:
        """What `make` gives. Its work is paid for once, whether or not its cache had the answer."""
        self.allowance.spend(0)  # a caller may have passed over an earlier refusal
        made, operations = make(local, lists)
        made_of: Any = make, local, lists
        if operations and made_of not in self._paid_for:
            self._paid_for.add(made_of)
            self.allowance.spend(operations)
        return made

    def _in_bulk(self, source: int, constraint: Constraint) -> Integers:
        """A "conflicts" constraint as three rows: one atom of each clash, the other, the source."""
        variables = [flag.terms[0][1] for flag in constraint.arguments]
        # The atom for each flag being true, or -1 if it is fixed as false and so never clashes.
        true = [self.first_atom[v + 1] - 1 if self.values[v][-1] else -1 for v in variables]
        one, other = np.array(true, dtype=np.int64)[constraint.pairs.T]
        return np.stack([one, other, np.full_like(one, source)])[:, (one >= 0) & (other >= 0)]

    def _lists(self, variables: Sequence[int]) -> tuple[tuple[int, ...], ...]:
        return tuple([self.values[variable] for variable in variables])

    def _by_value(self, source: int, constraint: Constraint) -> Iterator[Tracked]:
        """An all-different, split into one at-most-one for each value that two could take."""
        takers = defaultdict[int, dict[int, tuple[int, ...]]](dict)
        for ((coefficient, variable),), constant in constraint.arguments:
            own = self.values[variable]
            self.allowance.spend(4 * len(own))
            for place, value in enumerate(own):
                hit = (0,) * place + (1,) + (0,) * (len(own) - place - 1)
                takers[coefficient * value + constant][variable] = hit
        return (
            Tracked(source, constraint, list(hits), at_most_one(tuple(hits.values())), value)
            for value, hits in sorted(takers.items())
            if len(hits) > 1
        )
