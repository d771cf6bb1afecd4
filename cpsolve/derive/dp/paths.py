"""Solutions as paths through layers that are kept: each one by its number, and how many use a move.

In a tree a "path" forks at each join, but it still has one edge in every layer.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.core.types import Integers
from cpsolve.derive.dp.algebras import counts
from cpsolve.derive.dp.scan import Layer, Stack
from cpsolve.derive.dp.transitions import Table

MOST_KEPT = 40_000_000  # edges
_EDGES_PER_INTEGER = 3  # take the memory of one of Python's integers, before its digits
_BITS_PER_EDGE = 100  # of a count, which take about the memory that an edge does
_BATCH = 1 << 20  # moves, of the paths that are followed at once

Pick = Callable[[int], Sequence[int]]  # the numbers of some paths, from how many there are


class Edges(NamedTuple):
    """A layer in as little memory as will do. Edges are sorted by the state that they lead to."""

    sources: Integers
    moves: Integers  # at a join, the states of the table that waited
    firsts: Integers  # the first edge into each state, and then the number of edges
    opens: bool
    joins: bool

    @classmethod
    def of(cls, layer: Layer) -> "Edges":
        """The edges of a layer of one step."""
        arrays = layer.sources, layer.moves, np.append(layer.firsts, len(layer.tags))
        sources, moves, firsts = (array.astype(np.int32) for array in arrays)
        return cls(sources, moves, firsts, layer.opens, layer.joins)

    @property
    def targets(self) -> Integers:
        """For each edge, the index of the state that it leads to."""
        return np.arange(len(self.firsts) - 1).repeat(np.diff(self.firsts))

    def into(self, state: int) -> Iterator[tuple[int, int]]:
        """The source and the move of each edge into this state."""
        own = slice(self.firsts[state], self.firsts[state + 1])
        return zip(self.sources[own].tolist(), self.moves[own].tolist(), strict=True)


def require_room(kept: int) -> None:
    """Raise `ReachError` if this many edges, or what takes their memory, are too many to keep."""
    if kept > MOST_KEPT:
        raise ReachError(f"its layers take more memory to keep than {MOST_KEPT:,} edges do")


class Paths:
    """Every path through some layers, numbered from 0 to below their `total`."""

    def __init__(self, layers: Iterable[Layer], ceiling: int | None = None) -> None:
        """With a `ceiling`, only so many paths get a number, and the counts stay small."""
        stack, kept = Stack[Table](np.ones(1, dtype=np.int64)), 0
        # Each layer with the ways to the states that it leaves, and to those that it joins.
        self.layers: list[tuple[Edges, Table, Table | None]] = []
        for layer, ways in counts(layers, ceiling=ceiling):
            self.layers.append((Edges.of(layer), *stack.inputs(layer)))
            stack.top = ways
            kept += len(layer.tags)
            if ways.dtype == object and len(ways):
                kept += len(ways) * (_EDGES_PER_INTEGER + ways.max().bit_length() // _BITS_PER_EDGE)
            require_room(kept)
        self.total = int(stack.top.sum())

    def picked(self, pick: Pick) -> Iterator[Iterator[tuple[list[int], list[int]]]]:
        """Those paths, `numbered`. The first few come at once, and the rest in larger batches."""
        numbers = pick(self.total) if self.total else ()
        start, size, largest = 0, 16, 1 + _BATCH // (len(self.layers) + 1)
        while start < len(numbers):
            size = min(8 * size, largest)
            yield self.numbered(numbers[start : start + size])
            start += size

    def numbered(self, numbers: Sequence[int]) -> Iterator[tuple[list[int], list[int]]]:
        """For each of these paths, the source and the move of its edge in each layer.

        The paths into a state are numbered edge by edge, so a number leads back along one.
        """
        states: Table = np.zeros(len(numbers), dtype=np.int64)
        ranks = np.array(numbers, dtype=object)
        sources, moves = np.zeros((2, len(numbers), len(self.layers)), dtype=np.int32)
        waiting = []
        for place, (edges, ways, others) in reversed(list(enumerate(self.layers))):
            taken, undecided = edges.firsts[states], np.arange(len(numbers))
            while len(undecided):
                shares = ways[edges.sources[taken[undecided]]].astype(object)
                if others is not None:
                    shares *= others[edges.moves[taken[undecided]]]
                beyond = ranks[undecided] >= shares
                undecided = undecided[beyond]
                ranks[undecided] -= shares[beyond]
                taken[undecided] += 1
            states = sources[:, place] = edges.sources[taken]
            moves[:, place] = edges.moves[taken]
            if others is not None:
                theirs = others[moves[:, place]].astype(object)
                waiting.append((moves[:, place], ranks % theirs))
                ranks //= theirs
            if edges.opens:
                states, ranks = waiting.pop()
        return zip(sources.tolist(), moves.tolist(), strict=True)

    def uses(self) -> list[dict[int, int]]:
        """For each layer, how many paths make each move: the ways to it times the ways on."""
        onward, waiting, found = np.ones(1, dtype=object), [], []
        for edges, ways, others in reversed(self.layers):
            after, before = onward[edges.targets], ways[edges.sources]
            if others is None:
                by_move = _summed(edges.moves, after * before, int(edges.moves.max()) + 1)
                found.append(dict(enumerate(by_move.tolist())))
            else:
                found.append({})
                waiting.append(_summed(edges.moves, after * before, len(others)))
                after = after * others[edges.moves]
            onward = waiting.pop() if edges.opens else _summed(edges.sources, after, len(ways))
        return found[::-1]


def _summed(places: Integers, amounts: Table, size: int) -> Table:
    sums = np.zeros(size, dtype=object)
    np.add.at(sums, places, amounts)
    return sums
