"""Matchings and cuts by networkx, which is exact on Python's integers."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from typing import Any

import networkx as nx

from cpsolve.core import legend

Vertex = Any
Flow = Callable[[Vertex, Vertex], int]

# No vertex holds text: its hash changes from run to run, and the solution found would too.
SOURCE, SINK = -1, -2
TERMINALS = {SOURCE: legend.SOURCE, SINK: legend.SINK}


def size(graph: nx.Graph[Vertex]) -> dict[str, int]:
    return {"vertices": graph.number_of_nodes(), "edges": graph.number_of_edges()}


def arcs(network: nx.DiGraph[Vertex]) -> list[tuple[Vertex, Vertex, int | None]]:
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


def _reachable(starts: list[Vertex], onward: Callable[[Vertex], Iterable[Vertex]]) -> set[Vertex]:
    reached, stack = set(starts), list(starts)
    while stack:
        for vertex in onward(stack.pop()):
            if vertex not in reached:
                reached.add(vertex)
                stack.append(vertex)
    return reached
