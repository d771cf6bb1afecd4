"""The steps of a DP, and what each does to the bits of a state. Every kind of plan is made of them.

A step has *choices*, such as the values of one variable, or the members of an exactly-one group.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpsolve.core.types import Integers

Table = NDArray[Any]  # int64 while that is enough, and then Python's integers
WORD = 63  # the bits of an int64, less its sign
DEAD = -1  # in place of a node or of bits to flip: no solution goes on from here

# The bits tested, wanted, cleared and flipped. It applies where `state & tested == wanted`, and
# leads to `state & ~cleared ^ flipped`.
Move = tuple[int, int, int, int]
STAY: Move = (0, 0, 0, 0)

Nodes = tuple[tuple[int, ...], ...]  # by node and by choice: the next node, or `DEAD`
# The variables of a step that do not keep their first value: each one's index in the step, and the
# place of its value.
Choice = tuple[tuple[int, int], ...]


@dataclass(frozen=True, eq=False)
class Lookup:
    """A change that depends on several bits at once, and so is read from a table."""

    shift: int  # of the bit from which the reads and the flips are counted
    reads: tuple[tuple[int, int], ...]  # each run of bits: its shift and its length
    flips: Table  # by those runs side by side, the first one highest: the bits to flip, or `DEAD`


class Transition(NamedTuple):
    """What each choice does to a state: its move's test, then its lookups, then its move."""

    moves: tuple[Move | None, ...]  # None for a choice that is never allowed
    lookups: tuple[tuple[Lookup, ...], ...]  # by choice; empty if no choice has any
    width: int  # no state before or after it has a higher bit
    lead: int | None = None  # every move tests all the bits from this one up


@dataclass(frozen=True, eq=False)
class Join:
    """How the states of two branches combine. A bit that is named nowhere here is set by either."""

    agreed: int  # the bits that must be the same in both
    added: tuple[tuple[int, int, Integers], ...]  # a tally's shift and mask, and its table of sums
    width: int
    lead: None = None  # as a transition's: it needs its states in no order


class Step(NamedTuple):
    """One step of a plan."""

    variables: Sequence[int]
    choices: Sequence[Choice]
    transition: Transition | Join
    open_bits: int  # how many are in use after it
    opens: bool = False  # it starts a branch, while the table so far waits for a join
    decides: bool = True  # or else it only tries or reads values that a later step decides

    @property
    def joins(self) -> bool:
        """Whether it joins the branch that has just ended to the table that waited for it."""
        return isinstance(self.transition, Join)


class Effect(NamedTuple):
    """What a step's choices do to one run of bits, which holds the number of a node."""

    shift: int
    bits: int
    nodes: Nodes


def combined(moves: Sequence[Move | None], effects: Sequence[Effect], width: int) -> Transition:
    """These moves together with these effects, each of which is on bits of its own."""
    tables = []
    for shift, bits, nodes in effects:
        if bits > 1:
            tables.append(_as_lookups(shift, bits, nodes))
        else:
            moves = list(map(_both, moves, _as_moves(shift, bits, nodes)))
    return Transition(tuple(moves), tuple(zip(*tables, strict=True)), width)


@lru_cache(maxsize=64)
def each_value(count: int) -> tuple[Choice, ...]:
    """The choices of a step that decides one variable, which has this many values."""
    return ((), *(((0, place),) for place in range(1, count)))


def lowest_run(used: int, bits: int) -> int:
    """The shift of the lowest run of this many bits that has none of those `used`."""
    free = ~used
    for offset in range(1, bits):
        free &= ~used >> offset
    return (free & -free).bit_length() - 1


def mask_of(shift: int, bits: int) -> int:
    """This many set bits, from this one up."""
    return (1 << bits) - 1 << shift


def _both(one: Move | None, other: Move | None) -> Move | None:
    """Two moves on bits of their own, as one."""
    if one is None or other is None:
        return None
    return one[0] | other[0], one[1] | other[1], one[2] | other[2], one[3] | other[3]


def _as_lookups(shift: int, bits: int, nodes: Nodes) -> list[Lookup]:
    """For each choice, the table that takes a run of bits from each node to the next."""
    onward = np.array(nodes).T
    flips = np.where(onward == DEAD, DEAD, onward ^ np.arange(len(nodes)))
    return [Lookup(shift, ((0, bits),), own) for own in flips]


@lru_cache(maxsize=4096)
def _as_moves(shift: int, bits: int, nodes: Nodes) -> list[Move | None]:
    """One bit needs no table: it is tested, then kept, set, cleared or flipped."""
    moves: list[Move | None] = []
    bit = mask_of(shift, bits)
    for onward in zip(*nodes, strict=True):
        alive = [(node, target) for node, target in enumerate(onward) if target != DEAD]
        if not alive:
            moves.append(None)
            continue
        node, target = alive[0]
        tested, wanted = (bit, node << shift) if len(alive) < len(onward) else (0, 0)
        cleared = bit if all(other == target for _, other in alive) else 0
        moves.append((tested, wanted, cleared, target << shift))
    return moves
