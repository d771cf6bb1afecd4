"""Find the fewest vertices such that every other vertex has a neighbour among them.

The input is a graph as in PACE 2025: `p ds VERTICES EDGES`, then `a b` for each edge.
DIMACS will do as well, and so will n and m, then m edges.
"""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from networkx import Graph
from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.kit import (
    Figure,
    Numbers,
    graph_figure,
    random_graph,
    read_graph,
    read_vertex_set,
    simpler_graphs,
    write_graph,
)

GOAL = "min"
SIZES = range(1, 41)


def parse(text: str) -> Graph[int]:
    """The graph."""
    return read_graph(text)


def score(graph: Graph[int], guards: set[int]) -> int:
    """The number of guards, if every vertex has one on it or beside it."""
    for vertex in graph:
        if guards.isdisjoint([vertex, *graph[vertex]]):
            raise ValueError(f"neither vertex {vertex} nor any neighbour of it is taken")
    return len(guards)


def model(graph: Graph[int]) -> tuple[CpModel, dict[int, IntVar]]:
    """A boolean for each vertex, with at least one true among each vertex and its neighbours."""
    m = CpModel()
    guard = {vertex: m.new_bool_var(f"guard[{vertex}]") for vertex in graph}
    for vertex in graph:
        m.add_bool_or(guard[near] for near in (vertex, *graph[vertex])).with_name(f"seen[{vertex}]")
    m.minimize(sum(guard.values()))
    return m, guard


def read_answer(graph: Graph[int], numbers: Numbers) -> tuple[int | None, set[int] | None]:
    """A number, which the vertices may follow, as in a PACE solution file."""
    return read_vertex_set(numbers, len(graph), min(graph, default=1))


def generate(rng: Random, size: int) -> str:
    """A random graph. Sparse ones have lone vertices, and middling ones catch a greedy choice."""
    return write_graph(random_graph(rng, size), "ds")


def simpler(text: str) -> Iterator[str]:
    """The graph less a vertex or an edge."""
    return (write_graph(graph, "ds") for graph in simpler_graphs(parse(text)))


def show(graph: Graph[int], guards: set[int]) -> str:
    """The vertices that have a guard."""
    return "guards on " + " ".join(map(str, sorted(guards)))


def illustrate(graph: Graph[int]) -> Figure:
    """The graph."""
    return graph_figure(graph.nodes, list(graph.edges))
