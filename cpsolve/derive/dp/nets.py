"""Which variables share bits of the state, in arrays. A state is as wide as the nets that are open.

A *net* is some bits with the variables that set them. It closes at the last of them, or, if its
bits ban the values of one variable, at that variable.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from cpsolve.core.types import Integers
from cpsolve.derive.dp.memory import Memory
from cpsolve.derive.graphs.colouring import roots

NEARLY_ALL = 0.9  # of the variables


class Nets(NamedTuple):
    """All the nets. An *entry* says that one variable is a member of one net."""

    variables: int  # how many there are
    net: Integers  # of each entry
    member: Integers  # of each entry
    bits: Integers  # of each net
    closer: Integers  # of each net: the variable whose values it bans, or -1 for a constraint's

    @classmethod
    def of(cls, memory: Memory, scanned: int) -> "Nets":
        """The nets of a scan over `scanned` variables.

        Each variable's bans are the net with its number. Those of the constraints follow.
        """
        count, (one, other) = len(memory.values), memory.clashes
        atoms, banners = np.concatenate([one, other]), np.concatenate([other, one])
        banned = np.bincount(memory.variable_of[np.bincount(atoms).nonzero()], minlength=count)
        # A constraint on nearly everything is always open, and says nothing of what is near what.
        local = [each for each in memory.tracked if len(each.variables) < NEARLY_ALL * scanned]
        tracked = local if local or len(atoms) or memory.circuits else memory.tracked
        scopes = [constraint.variables for constraint in tracked]
        bits = list(map(memory.bits, tracked))
        for circuit in memory.circuits:
            # A node's seat is wider than this, but it only about doubles the states.
            scopes += circuit.at_each_node()
            bits += [2 if circuit.directed else 1] * (len(scopes) - len(bits))
        own = np.repeat(np.arange(len(scopes)), _integers(list(map(len, scopes))))
        members = _integers(list(chain.from_iterable(scopes)))
        return cls(
            count,
            np.concatenate([memory.variable_of[atoms], count + own]),
            np.concatenate([memory.variable_of[banners], members]),
            np.concatenate([banned, _integers(bits)]),
            np.concatenate([np.arange(count), np.full(len(scopes), -1)]),
        )

    def components(self) -> Integers:
        """For each variable, the first of its component."""
        # Each member is joined to its net's anchor: the closer, or else the last member.
        anchor = self.closer.copy()
        np.maximum.at(anchor, self.net, self.member * (self.closer[self.net] < 0))
        return roots(self.variables, anchor[self.net], self.member)

    def among(self, variables: Integers) -> "Nets":
        """The nets of one component, whose rising variables are renumbered from 0."""
        place = np.full(self.variables + 1, -1)
        place[variables] = np.arange(len(variables))
        inside = place[self.member] >= 0
        entries = np.unique(self.net[inside] * self.variables + self.member[inside])
        kept, net = np.unique(entries // self.variables, return_inverse=True)
        member = place[entries % self.variables]
        return Nets(len(variables), net, member, self.bits[kept], place[self.closer[kept]])

    def widths(self, order: Sequence[int] | Integers) -> Integers:
        """How many bits are open after each variable of this order."""
        when, count = np.zeros(self.variables, dtype=np.int64), len(order)
        when[_integers(order)] = np.arange(count)
        opens, last = np.full(len(self.bits), count), np.zeros(len(self.bits), dtype=np.int64)
        np.minimum.at(opens, self.net, met := when[self.member])
        np.maximum.at(last, self.net, met)
        closes = np.maximum(opens, np.where(self.closer < 0, last, when[self.closer]))
        opened, closed = (np.bincount(places, self.bits, count + 1) for places in (opens, closes))
        return np.cumsum(opened - closed)[:count].astype(np.int64)


def _integers(numbers: Sequence[int] | Integers) -> Integers:
    return np.asarray(numbers, dtype=np.int64)
