"""The layers of states that a plan's steps lead through. A whole layer is stepped at once.

A layer has an edge for each way into each of its states. What is carried along the edges, be it a
value or a count, is left to `algebras`.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from cpsolve.core.types import Flags, Integers
from cpsolve.derive.dp.transitions import WORD, Join, Lookup, Step, Table, Transition

MOST_EDGES = 20_000_000  # in one layer
WIDE_COST = 20  # of a state that does not fit a machine word
_FEW, _MANY = 500, 2000  # states
_MOST_KNOWN = 2000  # layers

Carried = TypeVar("Carried")


class TooManyEdgesError(Exception):
    """The next layer would not fit."""


class Layer(NamedTuple):
    """The states after one step, or a few. Edges are sorted by the state that they lead to."""

    states: Table
    tags: Integers  # of each edge: its choices, the last one highest, above the state it leaves
    sources: Integers
    source_bits: int
    tag_bits: int
    firsts: Integers  # the first edge into each state
    is_first: Flags
    steps: int = 1
    opens: bool = False  # its edges leave the one state of a new branch
    joins: bool = False  # in place of a choice, each edge has a state of the table that waited

    @classmethod
    def merged(cls, keys: Table, sources: Integers, moves: Integers, **role: bool) -> "Layer":
        """The layer whose edges lead to these states, from these, by these moves."""
        source_bits = int(sources.max(initial=0)).bit_length()
        tag_bits = source_bits + int(moves.max(initial=0)).bit_length()
        order = keys.argsort(kind="stable")
        tags = (moves << source_bits | sources)[order]
        return cls.of_sorted(keys[order], tags, source_bits, tag_bits, **role)

    @classmethod
    def of_sorted(
        cls, keys: Table, tags: Integers, source_bits: int, tag_bits: int, **more: Any
    ) -> "Layer":
        """The layer of edges that are sorted by their keys, which are the states they lead to."""
        is_first = np.empty(len(keys), dtype=bool)
        is_first[:1] = True
        np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
        firsts, sources = is_first.nonzero()[0], tags & (1 << source_bits) - 1
        return cls(keys[firsts], tags, sources, source_bits, tag_bits, firsts, is_first, **more)

    @property
    def moves(self) -> Integers:
        """For each edge, the place of its choice."""
        return self.tags >> self.source_bits

    @property
    def targets(self) -> Integers:
        """For each edge, the index of the state that it leads to."""
        targets: Integers = self.is_first.cumsum() - 1
        return targets

    def gathered(self, how: np.ufunc, edges: Table) -> Table:
        """For each state, what the edges into it come to, such as their sum or their maximum."""
        if len(edges) < _MANY or edges.dtype == object or len(edges) > 3 * len(self.firsts):
            return how.reduceat(edges, self.firsts)
        # Most states have one edge, and `reduceat` would pay for each as for a long run.
        gathered, others = edges[self.firsts], (~self.is_first).nonzero()[0]
        how.at(gathered, others - np.arange(1, len(others) + 1), edges[others])
        return gathered


class Branching(Protocol):
    """A step's or a layer's place in a tree."""

    @property
    def opens(self) -> bool:
        """Whether it starts a branch."""

    @property
    def joins(self) -> bool:
        """Whether it joins the branch that has just ended to the table that waited for it."""


class Stack(Generic[Carried]):
    """The tables of a DP on its way forward. A scan has only `top`; a tree has some that wait."""

    def __init__(self, start: Carried) -> None:
        self.start = self.top = start
        self.waiting: list[Carried] = []

    def inputs(self, layer: Branching) -> tuple[Carried, Carried | None]:
        """The table that a layer's edges leave, and the other one if it joins two."""
        if layer.opens:
            self.waiting.append(self.top)
            return self.start, None
        return self.top, self.waiting.pop() if layer.joins else None


def layers(steps: Iterable[Step], stride: int = 1) -> Iterator[Layer]:
    """The layers of states that the steps lead through, ending at an empty one if none is valid.

    A small layer costs what NumPy's calls cost. So with a `stride`, which only a scan may have,
    that many booleans are taken before equal states are merged.
    """
    stack = Stack[Table](np.zeros(1, dtype=np.int64))
    known: dict[Any, Layer] = {}  # on a long, narrow board the same few layers come round again
    pending = iter(steps)
    while run := list(islice(pending, stride)):
        together = stride > 1 and len(stack.top) <= _FEW and all(map(_is_plain_boolean, run))
        for taken in [run] if together else [[step] for step in run]:
            first = taken[0]
            states, others = stack.inputs(first)
            if _is_small(states) and (others is None or _is_small(others)):
                theirs = None if others is None else others.tobytes()
                key = (states.tobytes(), theirs, first.opens, *[step.transition for step in taken])
                if (layer := known.get(key)) is None:
                    if len(known) == _MOST_KNOWN:
                        known.clear()
                    layer = known[key] = _next_layer(states, others, taken)
            else:
                layer = _next_layer(states, others, taken)
            yield layer
            stack.top = layer.states
            if not len(layer.states):
                return


def _is_small(states: Table) -> bool:
    return len(states) <= _FEW and states.dtype != object


def _is_plain_boolean(step: Step) -> bool:
    """Whether the step has two choices, no lookups, and room beside its states for long tags."""
    transition = step.transition
    return (
        isinstance(transition, Transition)
        and len(transition.moves) == 2
        and not transition.lookups
        and transition.lead is None
        and transition.width + 2 * _FEW.bit_length() <= WORD
    )


def _next_layer(states: Table, others: Table | None, steps: Sequence[Step]) -> Layer:
    if isinstance(join := steps[0].transition, Join):
        assert others is not None
        return _joined(states, others, join)
    transitions = [step.transition for step in steps if isinstance(step.transition, Transition)]
    return _advanced(states, transitions, steps[0].opens)


def _advanced(states: Table, run: list[Transition], opens: bool) -> Layer:
    """The layer that these transitions lead to from these states, with equal states merged."""
    source_bits, width = (len(states) - 1).bit_length(), run[-1].width
    tag_bits = source_bits + (len(run[0].moves) - 1).bit_length() * len(run)
    if width + tag_bits <= WORD:  # each state carries its tag, so one sort does it all
        keys = states << tag_bits | np.arange(len(states))
        for bit, transition in enumerate(run, source_bits):
            keys = np.concatenate(
                [reached for reached, _ in moved(keys, transition, tag_bits, bit)]
            )
        keys.sort()
        tags = keys & (1 << tag_bits) - 1
        keys >>= tag_bits
    else:
        keys = states.astype(object, copy=False) if width > WORD else states
        each = list(moved(keys, run[0]))
        keys = np.concatenate([reached for reached, _ in each])
        every = np.arange(len(states))
        tags = np.concatenate(
            [every[at] | place << source_bits for place, (_, at) in enumerate(each)]
        )
        order = keys.argsort(kind="stable")  # which gains from the long runs that are in order
        keys, tags = keys[order], tags[order]
    return Layer.of_sorted(keys, tags, source_bits, tag_bits, steps=len(run), opens=opens)


def moved(
    keys: Table, transition: Transition, low: int = 0, bit: int | None = None
) -> Iterator[tuple[Table, Any]]:
    """For each choice, where it leads and from which of the keys.

    The states lie above `low` bits. A choice's place is written at `bit`, if that is given.
    """
    room = MOST_EDGES // WIDE_COST if keys.dtype == object else MOST_EDGES
    for place, move in enumerate(transition.moves):
        tested, wanted, cleared, flipped = move or (0, 0, 0, 0)
        at: Any = slice(None if move else 0)
        if transition.lead is not None:
            at = _matching_lead(keys, tested << low, wanted << low, transition.lead + low)
        elif tested:
            at = (keys & tested << low == wanted << low).nonzero()[0]
        new = keys[at]
        for lookup in transition.lookups[place] if transition.lookups else ():
            new, alive = _looked_up(new, lookup, low)
            if alive is not None:
                at = alive if isinstance(at, slice) else at[alive]
        new = new & ~(cleared << low)
        if flipped := flipped << low | (0 if bit is None else place << bit):
            new ^= flipped
        if (room := room - len(new)) < 0:
            raise TooManyEdgesError
        yield new, at


def _matching_lead(keys: Table, tested: int, wanted: int, lead: int) -> Integers:
    """Where sorted keys pass a test of their highest bits and others. Most need not be read."""
    least = wanted >> lead << lead
    start, stop = keys.searchsorted(least), keys.searchsorted(least + (1 << lead) - 1, "right")
    passing: Integers = (keys[start:stop] & tested == wanted).nonzero()[0]
    passing += start
    return passing


def _looked_up(keys: Table, lookup: Lookup, low: int) -> tuple[Table, Integers | None]:
    """The keys after a lookup, and which of them are left if not all are."""
    low, index = low + lookup.shift, np.zeros(len(keys), dtype=np.int64)
    for shift, bits in lookup.reads:
        index <<= bits
        index |= (keys >> low + shift & (1 << bits) - 1).astype(np.int64, copy=False)
    flips, alive = lookup.flips[index], None
    if len(flips) and flips.min() < 0:
        alive = (flips >= 0).nonzero()[0]
        keys, flips = keys[alive], flips[alive]
    return keys ^ flips.astype(keys.dtype, copy=False) << low, alive


def _joined(states: Table, others: Table, join: Join) -> Layer:
    """The layer of all the pairs of states that agree, and whose tallies can be added."""
    ranked = (others & join.agreed).argsort(kind="stable")
    theirs, mine = others[ranked] & join.agreed, states & join.agreed
    starts = theirs.searchsorted(mine)
    counts = theirs.searchsorted(mine, "right") - starts
    if (pairs := int(counts.sum())) > MOST_EDGES:
        raise TooManyEdgesError
    sources = np.arange(len(states)).repeat(counts)
    partners = ranked[np.arange(pairs) + (starts + counts - counts.cumsum()).repeat(counts)]
    one, other = states[sources], others[partners]
    keys = one | other
    for shift, mask, sums in join.added:  # a sum that is dead makes the whole key negative
        keys = keys & ~(mask << shift) | sums[one >> shift & mask, other >> shift & mask] << shift
    if join.added:
        alive = keys >= 0
        keys, sources, partners = keys[alive], sources[alive], partners[alive]
    return Layer.merged(keys, sources, partners, joins=True)
