"""The parts and the cliques of a graph that is given by its edges."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)

FEWEST = 3  # members of anything that is worth a finding


def neighbours(edges: Iterable[tuple[Node, Node]]) -> dict[Node, set[Node]]:
    """Each node's neighbours. The nodes are in the order that they were met."""
    near = defaultdict(set)
    for one, other in edges:
        near[one].add(other)
        near[other].add(one)
    return dict(near)


def components(edges: Iterable[tuple[Node, Node]]) -> Iterator[set[Node]]:
    """The nodes of each connected part."""
    near = neighbours(edges)
    for first in list(near):
        part, waiting = set(), [first] if first in near else []
        while waiting:
            part.add(node := waiting.pop())
            waiting += near.pop(node, ())
        if part:
            yield part


def cliques(seeds: Iterable[tuple[Node, Node]], near: Mapping[Node, set[Node]]) -> list[list[Node]]:
    """Maximal cliques of three or more, grown from each seed edge that none holds yet.

    They stop once they hold twice as many edges as the graph has, since they then mostly overlap.
    """
    rank = {node: place for place, node in enumerate(near)}
    covered, found = defaultdict[Node, set[Node]](set), []
    pairs_left = 2 * sum(map(len, near.values()))
    for one, other in seeds:
        if other not in covered[one] and pairs_left > 0:
            clique = grown([one, other], near, rank)
            for member in clique:
                covered[member].update(clique)
            if len(clique) >= FEWEST:
                found.append(clique)
                pairs_left -= len(clique) * (len(clique) - 1)
    return found


def maximal(sets: Sequence[list[Node]]) -> list[list[Node]]:
    """Those that lie within no other, in their order. Of equal ones, the first.

    >>> maximal([[1, 2], [3, 2, 1], [3, 4], [4, 3]])
    [[3, 2, 1], [3, 4]]
    """
    holding, kept = defaultdict[Node, set[int]](set), []
    for place in sorted(range(len(sets)), key=lambda at: -len(sets[at])):
        if not set.intersection(*(holding[node] for node in sets[place])):
            kept.append(place)
            for node in sets[place]:
                holding[node].add(place)
    return [sets[place] for place in sorted(kept)]


def grown(
    clique: list[Node], near: Mapping[Node, set[Node]], rank: Mapping[Node, int]
) -> list[Node]:
    """A maximal clique around this one, by whichever node leaves the most room to grow."""
    common = set.intersection(*(near[member] for member in clique))
    while common:
        degrees = {node: len(near[node] & common) for node in common}
        joining = [node for node in common if degrees[node] == len(common) - 1]
        for node in joining or [min(common, key=lambda node: (-degrees[node], rank[node]))]:
            clique = [*clique, node]
            common &= near[node]
    return sorted(clique, key=rank.__getitem__)
