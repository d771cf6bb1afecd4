"""A tree decomposition, found by eliminating the node of least degree again and again.

The nodes are the variables, and the constraints that are tallies. Tally i is node `variables + i`.
Any other constraint joins its variables to one another, so that one branch sees them all.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heapify, heappop, heappush
from math import log2

from cpsolve.derive.dp.memory import Memory

MOST_TABLE_BITS = 24
# A join pairs only equal values of a variable, but every total of a tally with every other. So a
# tally's bit makes as much work as this many of a variable's.
_TALLY_WEIGHT = 1.5


@dataclass(frozen=True)
class Tree:
    """An order of elimination. Each node's table is keyed by its neighbours that come later."""

    keys: dict[int, set[int]]  # of each node, in that order
    bits: list[int]  # that each node takes in a state
    width: int  # the bits of the widest table
    work: float  # the logarithm of the states in all tables

    @cached_property
    def rank(self) -> dict[int, int]:
        """Each node's place in the order."""
        return {node: place for place, node in enumerate(self.keys)}

    @cached_property
    def parents(self) -> dict[int, int]:
        """For each node but the roots, the one that takes in its table: the first of its keys."""
        rank = self.rank.__getitem__
        return {node: min(keys, key=rank) for node, keys in self.keys.items() if keys}

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """The children of each node that has any."""
        children = defaultdict(list)
        for node, parent in self.parents.items():
            children[parent].append(node)
        return dict(children)

    @property
    def roots(self) -> list[int]:
        """One node for each component."""
        return [node for node, keys in self.keys.items() if not keys]


def decomposed(memory: Memory, variables: Sequence[int], most_bits: int) -> Tree | None:
    """A tree over these variables, unless one of its tables would be wider than `most_bits`."""
    most_bits = min(most_bits, MOST_TABLE_BITS)
    if memory.circuits or (neighbours := _graph(memory, variables, most_bits)) is None:
        return None
    bits = [(len(own) - 1).bit_length() for own in memory.values]
    weights: list[float] = list(bits)
    bits += (tracked.tally.bits if tracked.tally else 0 for tracked in memory.tracked)
    weights += (_TALLY_WEIGHT * own for own in bits[len(weights) :])

    # Of equal degrees the highest node goes first, which leaves the first variable as the root.
    heap = [(len(own), -node) for node, own in neighbours.items()]
    heapify(heap)
    keys, width, states = dict[int, set[int]](), 0, 1.0
    while heap:
        degree, node = heappop(heap)
        node = -node
        if node in keys or degree != len(neighbours[node]):
            continue
        keys[node] = near = neighbours[node]
        width = max(width, sum(map(bits.__getitem__, near)))
        if width > most_bits or degree > most_bits:  # keys of no bits still cost time
            return None
        states += 2 ** sum(map(weights.__getitem__, near))
        for other in near:
            own = neighbours[other]
            own |= near
            own -= {node, other}
            heappush(heap, (len(own), -other))
    return Tree(keys, bits, width, log2(states))


def _graph(memory: Memory, variables: Sequence[int], most: int) -> dict[int, set[int]] | None:
    """Each node's neighbours, or None if it is plain that some table has more than `most` keys."""
    # A graph whose tables have so few keys has at most that many edges for each node.
    if memory.clashes.shape[1] > most * memory.first_atom[-1]:
        return None
    neighbours = defaultdict(set, {variable: set[int]() for variable in variables})
    for one, other in memory.variable_of[memory.clashes].T.tolist():
        neighbours[one].add(other)
        neighbours[other].add(one)
    for node, tracked in enumerate(memory.tracked, len(memory.values)):
        if tracked.tally:
            neighbours[node].update(tracked.variables)
            for variable in tracked.variables:
                neighbours[variable].add(node)
        elif len(tracked.variables) > most + 1:
            return None
        else:
            for variable in tracked.variables:
                neighbours[variable] |= set(tracked.variables) - {variable}
    return neighbours
