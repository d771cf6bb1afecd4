"""Matchings and cuts by networkx, which is exact on Python's integers."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from cpsolve.core import legend
from cpsolve.core.types import Flags, Integers
from cpsolve.solvers.arrays import Bipartite

Vertex = Any
Flow = Callable[[Vertex, Vertex], int]

# No vertex holds text: its hash changes from run to run, and the solution found would too.
SOURCE, SINK = -1, -2
TERMINALS = {SOURCE: legend.SOURCE, SINK: legend.SINK}


def size(graph: nx.Graph[Vertex]) -> dict[str, int]:
    """How many vertices and edges the graph has."""
    return {"vertices": graph.number_of_nodes(), "edges": graph.number_of_edges()}


def arcs(network: nx.DiGraph[Vertex]) -> list[tuple[Vertex, Vertex, int | None]]:
    """Each arc's tail, head and capacity, which is None if it is unbounded."""
    return [(tail, head, arc.get("capacity")) for tail, head, arc in network.edges(data=True)]


def matching_and_cover(
    graph: nx.Graph[Vertex], left: list[Vertex]
) -> tuple[list[tuple[Vertex, Vertex]], set[Vertex]]:
    """A maximum matching as (left, right) pairs, and a vertex cover of its size (Kőnig)."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + len(graph))  # it recurses once per step of an augmenting path
    try:
        mate = nx.bipartite.hopcroft_karp_matching(graph, top_nodes=left)
    finally:
        sys.setrecursionlimit(limit)

    # One alternating search from the unmatched left vertices; `to_vertex_cover` is quadratic.
    unmatched = [vertex for vertex in left if vertex not in mate]
    reached_left = _reachable(unmatched, lambda vertex: (mate[other] for other in graph[vertex]))
    reached_right = {other for vertex in reached_left for other in graph[vertex]}
    pairs = [(vertex, mate[vertex]) for vertex in left if vertex in mate]
    return pairs, set(left) - reached_left | reached_right


def flow_and_cut(network: nx.DiGraph[Vertex]) -> tuple[Flow, set[Vertex]]:
    """A maximum flow, and the source side of a minimum cut. No capacity means unbounded."""
    residual = nx.flow.preflow_push(network, SOURCE, SINK)

    def flow(tail: Vertex, head: Vertex) -> int:
        # Arcs of capacity 0 are left out of the residual network.
        return int(residual[tail][head]["flow"]) if residual.has_edge(tail, head) else 0

    def unsaturated(tail: Vertex) -> Iterable[Vertex]:
        return (head for head, arc in residual[tail].items() if arc["flow"] < arc["capacity"])

    return flow, _reachable([SOURCE], unsaturated)


def heaviest_matching(graph: Bipartite, weights: list[int]) -> Flags:
    """The edges of a matching of the greatest weight, by Edmonds' blossoms.

    The graph need not be bipartite.
    """
    simple = _simple(graph, weights)
    return _edges_among(simple, nx.max_weight_matching(simple), len(weights))


class OnArrays(NamedTuple):
    """What `solvers.flow` does, by networkx.

    Which of several best answers it finds depends on what the vertices are called. A graph with a
    vertex for each of the `names` uses those, and any other its vertices' numbers.
    """

    names: Sequence[int] = ()

    def matching_and_cover(self, graph: Bipartite) -> tuple[Flags, Flags]:
        """The edges of a maximum matching, and the vertices of a cover of its size."""
        named = np.array(self._named(graph.vertices), dtype=np.int64)
        graph = graph._replace(left=named[graph.left], right=named[graph.right])
        simple = _simple(graph, [1] * len(graph.left))
        pairs, cover = matching_and_cover(simple, sorted(set(graph.left.tolist())))
        return _edges_among(simple, pairs, len(graph.left)), np.isin(named, list(cover))

    def max_flow(
        self, nodes: int, tails: Integers, heads: Integers, capacities: Integers
    ) -> tuple[Integers, Flags]:
        """The flow on each arc, and the source side of a minimum cut.

        The source is node `nodes` and the sink is node `nodes + 1`.
        """
        named = [*self._named(nodes), SOURCE, SINK]
        ends = [(named[u], named[v]) for u, v in zip(tails.tolist(), heads.tolist(), strict=True)]
        # The flow depends on the vertices' order too, and this one gives the released certificates.
        network: nx.DiGraph[int] = nx.DiGraph(arc for arc in ends if min(arc) >= 0)
        network.add_nodes_from([SOURCE, SINK])
        for index, (arc, capacity) in enumerate(zip(ends, capacities.tolist(), strict=True)):
            network.add_edge(*arc, capacity=capacity, index=index)  # parallel arcs are unbounded
        flow, source_side = flow_and_cut(network)
        flows = np.zeros(len(ends), dtype=np.int64)
        for tail, head, index in network.edges(data="index"):
            flows[index] = max(flow(tail, head), 0)
        return flows, np.isin(named[:nodes], list(source_side))

    def cheapest_flow(
        self,
        tails: Integers,
        heads: Integers,
        capacities: Integers,
        costs: Integers,
        supplies: Integers,
    ) -> Integers | None:
        """The flow on each arc that meets the supplies at the least cost, if any does."""
        network: nx.MultiDiGraph[int] = nx.MultiDiGraph()
        network.add_nodes_from(
            (node, {"demand": -supply}) for node, supply in enumerate(supplies.tolist())
        )
        arcs = list(enumerate(np.stack([tails, heads, capacities, costs], axis=1).tolist()))
        for index, (tail, head, capacity, cost) in arcs:
            network.add_edge(tail, head, index, capacity=capacity, weight=cost)
        try:
            flows = nx.network_simplex(network)[1]
        except nx.NetworkXUnfeasible:
            return None
        return np.array([flows[arc[0]][arc[1]][index] for index, arc in arcs], dtype=np.int64)

    def _named(self, vertices: int) -> Sequence[int]:
        return self.names if len(self.names) == vertices else range(vertices)


def _simple(graph: Bipartite, weights: list[int]) -> nx.Graph[int]:
    """The graph for networkx, each edge with its index. Of parallel edges, the heaviest stays."""
    simple: nx.Graph[int] = nx.Graph()
    ends = list(zip(graph.left.tolist(), graph.right.tolist(), strict=True))
    for index in sorted(range(len(ends)), key=weights.__getitem__):
        simple.add_edge(*ends[index], weight=weights[index], index=index)
    return simple


def _edges_among(simple: nx.Graph[int], pairs: Iterable[tuple[int, int]], count: int) -> Flags:
    """For each of the `count` edges that `_simple` was given, whether it joins one of the pairs."""
    return np.isin(range(count), [simple.edges[pair]["index"] for pair in pairs])


def _reachable(starts: list[Vertex], onward: Callable[[Vertex], Iterable[Vertex]]) -> set[Vertex]:
    reached, stack = set(starts), list(starts)
    while stack:
        for vertex in onward(stack.pop()):
            if vertex not in reached:
                reached.add(vertex)
                stack.append(vertex)
    return reached
