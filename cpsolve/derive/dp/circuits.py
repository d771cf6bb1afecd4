"""A circuit as a graph, and what decides which DP it gets.

Held and Karp's DP takes a small, dense circuit whose arcs are in no other constraint. Any other is
scanned by its frontier, and without directions if every tour can as well be run backwards.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from cpsolve.models.data import BOOLEAN, Constraint, Domain, Sum, total
from cpsolve.models.linearise import COUNTED

MOST_VISITED = 21  # nodes, for Held and Karp's DP
_ALWAYS_DENSE = 8  # nodes; so few have hardly any masks
_SPARSE_EDGES = 2  # for each node, which is what a grid has


class Arc(NamedTuple):
    """An arc, or without directions an edge. A loop is taken to leave its node out."""

    tail: int
    head: int
    variable: int
    taken: int = 1  # the variable's value that takes it
    reverse: int | None = None  # of an edge: the variable of the arc from its head to its tail


class Circuit(NamedTuple):
    """One circuit constraint, with the arcs that may be taken."""

    source: int
    nodes: list[int]
    arcs: list[Arc]
    directed: bool = True
    backwards: int | None = None  # without directions, the variable that turns a tour round

    @property
    def variables(self) -> list[int]:
        """The variable of each arc, once."""
        return list(dict.fromkeys(arc.variable for arc in self.arcs))

    @property
    def required(self) -> set[int]:
        """The nodes that no tour may leave out."""
        return set(self.nodes) - {arc.tail for arc in self.arcs if arc.tail == arc.head}

    @property
    def edge_count(self) -> int:
        """How many pairs of nodes are joined."""
        return len({frozenset(arc[:2]) for arc in self.arcs if arc.tail != arc.head})

    @property
    def suits_held_karp(self) -> bool:
        """Whether its masks are few enough, and likely to be fewer than its frontier's states.

        The DP also needs a node to start from, which no tour leaves out.
        """
        nodes = len(self.nodes)
        dense = nodes <= _ALWAYS_DENSE or self.edge_count > _SPARSE_EDGES * nodes
        return nodes <= MOST_VISITED and dense and bool(self.required)

    def at_each_node(self) -> list[list[int]]:
        """The variables of the arcs that meet each node."""
        meeting = defaultdict[int, dict[int, None]](dict)
        for arc in self.arcs:
            meeting[arc.tail][arc.variable] = meeting[arc.head][arc.variable] = None
        return list(map(list, meeting.values()))

    def within(self, domains: Sequence[Domain]) -> "Circuit":
        """The circuit less the arcs that these domains rule out."""
        arcs = [
            arc
            for arc in self.arcs
            if domains[arc.variable][0][0] <= arc.taken <= domains[arc.variable][-1][1]
        ]
        return self._replace(arcs=arcs)

    def orient(self, values: list[int]) -> None:
        """Turn the edges that these values take into arcs that all run one way."""
        taken = [arc for arc in self.arcs if arc.reverse is not None and values[arc.variable]]
        at_node = defaultdict(list)
        for edge in taken:
            at_node[edge.tail].append(edge)
            at_node[edge.head].append(edge)
        edge = taken[0]
        node = edge.head if self.backwards is not None and values[self.backwards] else edge.tail
        for _ in taken:
            if node == edge.head:
                assert edge.reverse is not None
                values[edge.variable], values[edge.reverse] = 0, 1
            node = edge.head if node == edge.tail else edge.tail
            edge = next(other for other in at_node[node] if other is not edge)


Uses = Mapping[int, list[tuple[int, int]]]


def uses_of(constraints: Iterable[Constraint], sums: Iterable[Sum]) -> Uses:
    """For each variable, a mark for each use of it.

    Two variables have the same marks only if nothing here can tell more of them than their sum.
    """
    uses = defaultdict(list)
    sums, apart = list(sums), list[Sum]()
    for constraint in constraints:
        apart += constraint.when
        if constraint.kind == "linear" or constraint.kind in COUNTED:
            sums.append(total(constraint.arguments))
        else:
            apart += constraint.arguments
    for place, (terms, _) in enumerate(sums):
        for coefficient, variable in terms:
            uses[variable].append((place, coefficient))
    for terms, _ in apart:
        for _, variable in terms:
            uses[variable].append((-1, variable))  # a mark that no other variable has
    return uses


def as_edges(circuit: Circuit, uses: Uses, domains: Sequence[Domain]) -> Circuit | None:
    """The circuit with each arc and its reverse as one edge, if every arc has an equal reverse.

    The edge takes the first one's variable. None if a tour could go there and back by one edge.
    """
    times = Counter(arc.variable for arc in circuit.arcs)
    edges, waiting = list[Arc](), defaultdict[object, list[int]](list)
    for arc in circuit.arcs:
        marks = tuple(uses.get(arc.variable, ()))
        if arc.tail == arc.head:
            edges.append(arc)
        elif times[arc.variable] > 1 or not arc.taken or domains[arc.variable] != BOOLEAN:
            return None
        elif partners := waiting[arc.head, arc.tail, marks]:
            place = partners.pop()
            edges[place] = edges[place]._replace(reverse=arc.variable)
        else:
            waiting[arc.tail, arc.head, marks].append(len(edges))
            edges.append(arc)
    if any(waiting.values()) or len(circuit.required) < 3:
        return None
    return circuit._replace(arcs=edges, directed=False)
