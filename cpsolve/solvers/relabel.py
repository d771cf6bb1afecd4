"""Bipartite matching by push and relabel in NumPy, where neighbours lie at fixed offsets.

Each right vertex has a label: at most its alternating distance to an unmatched right vertex. All
unmatched left vertices take their lowest neighbour at once, and those that they evict go on. A
breadth-first search now and then makes the labels exact, and drops those that can reach nothing.
"""

import numpy as np

from cpsolve.core.types import Flags, Integers

_FAR = 1 << 27  # the label of a vertex with no path; it fits int32 when shifted into a key
_RANKS = np.arange(8, dtype=np.int32)[:, None]  # of the offsets, in a key's lowest three bits
_MOST_LEVELS = 100_000  # each costs some microseconds however small, so long thin paths are slow
_ROUND_COST = 100  # of NumPy's calls, in pushes


def matching(left: Flags, right: Flags, offsets: Integers) -> tuple[Integers, Flags] | None:
    """Each vertex's mate or -1, and a largest independent set. None if its paths are too long.

    No vertex may lie within an offset of either end. Earlier offsets are matched first.
    """
    mate = _greedy(left, right, offsets)
    if left.sum() > right.sum():  # from the smaller side, fewer are doomed to stay unmatched
        left, right = right, left
    column, rights, levels = offsets[:, None], np.flatnonzero(right), 0
    active: Integers
    frontier: Integers
    active, owner = np.flatnonzero(left & (mate < 0)), np.zeros(len(left), dtype=np.int32)
    while True:
        # Make the labels exact, breadth first from the unmatched right vertices.
        label, unseen = np.full(len(left), _FAR, dtype=np.int32), left.copy()
        frontier, depth, seen = rights[mate[rights] < 0], 0, 0
        while len(frontier):
            label[frontier], depth, seen = depth, depth + 1, seen + len(frontier)
            if levels + depth > _MOST_LEVELS or depth > _MOST_LEVELS // 4:
                return None
            near = (frontier + column).ravel()
            near = near.compress(unseen.take(near))  # these two are quicker than indexing
            unseen[near] = False
            frontier = mate.take(near.compress(_one_each(owner, near)))
            frontier = frontier[frontier >= 0]
        active, levels = np.sort(active[~unseen[active]]), levels + depth
        if not len(active):
            return mate, unseen | (label < _FAR)
        # Once the furthest could have arrived the labels are stale, and more rounds only wander.
        rounds = int(label[active + column].min(axis=0).max()) * 11 // 10 + 10
        budget = rounds * (_ROUND_COST + min(len(active), 300)) + seen // 10
        column = column[::-1]  # ties go the other way, or paths would crowd along the same side
        while len(active) and budget > 0:
            budget -= len(active) + _ROUND_COST
            active = _push(active, column, label, mate, owner)


def _greedy(left: Flags, right: Flags, offsets: Integers) -> Integers:
    """Each vertex's mate or -1, after matching all that can be matched at each offset in turn."""
    mate = np.full(len(left), -1)
    for offset in offsets:
        free = np.flatnonzero(left & (mate < 0))
        free = free[right[free + offset] & (mate[free + offset] < 0)]
        mate[free], mate[free + offset] = free + offset, free
    return mate


def _push(
    active: Integers, column: Integers, label: Integers, mate: Integers, owner: Integers
) -> Integers:
    """One round, in which each active vertex bids for its lowest neighbour.

    Gives the left vertices that are still unmatched and may yet be matched.
    """
    keys = label.take(active + column) << 3 | _RANKS[: len(column)]
    lowest = keys.min(axis=0)
    keys[keys == lowest] = _FAR << 3
    taken, hopeful = active + column.take(lowest & 7), lowest < _FAR << 3
    won = _one_each(owner, taken) & hopeful
    winners, taken = active[won], taken[won]
    evicted = mate[taken]
    evicted = evicted[evicted >= 0]
    mate[evicted], mate[taken], mate[winners] = -1, winners, taken
    # The way on from a taken vertex is now through its new mate's next lowest neighbour.
    label[taken] = np.minimum((keys.min(axis=0)[won] >> 3) + 1, _FAR)
    return np.concatenate([active[hopeful & ~won], evicted])


def _one_each(owner: Integers, vertices: Integers) -> Flags:
    """True for just one of each vertex's entries. `owner` is scratch space, by vertex."""
    entries = np.arange(len(vertices), dtype=np.int32)
    owner[vertices] = entries
    won: Flags = owner.take(vertices) == entries
    return won
