"""Find the heaviest set of vertices of which no two are joined.

The input is a DIMACS graph: `p edge VERTICES EDGES`, `e a b` for each edge, and `n vertex weight`
for any vertex that does not weigh 1. Or it is n and m, then m edges.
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

GOAL = "max"
SIZES = range(1, 41)


def parse(text: str) -> Graph[int]:
    """The graph, with a weight on each vertex."""
    return read_graph(text)


def score(graph: Graph[int], taken: set[int]) -> int:
    """The weight of the vertices taken, if no edge joins two of them."""
    for one, other in graph.edges:
        if one in taken and other in taken:
            raise ValueError(f"the vertices {one} and {other} are joined")
    return sum(graph.nodes[vertex]["weight"] for vertex in taken)


def model(graph: Graph[int]) -> tuple[CpModel, dict[int, IntVar]]:
    """A boolean for each vertex, with at most one true at the ends of each edge."""
    m = CpModel()
    take = {vertex: m.new_bool_var(f"take[{vertex}]") for vertex in graph}
    for one, other in graph.edges:
        m.add(take[one] + take[other] <= 1).with_name("edge")
    m.maximize(sum(graph.nodes[vertex]["weight"] * taken for vertex, taken in take.items()))
    return m, take


def read_answer(graph: Graph[int], numbers: Numbers) -> tuple[int | None, set[int] | None]:
    """A number, which the vertices may follow, as in a PACE solution file."""
    return read_vertex_set(numbers, len(graph), min(graph, default=1))


def generate(rng: Random, size: int) -> str:
    """A random graph. Small weights catch a greedy choice, and large ones a sum in 32 bits."""
    graph, most = random_graph(rng, size), rng.choice([1, 1, 9, 10**9])
    for vertex in graph:
        graph.nodes[vertex]["weight"] = rng.randint(1, most)
    return write_graph(graph, "edge")


def simpler(text: str) -> Iterator[str]:
    """The graph less a vertex or an edge, or with one weight lowered."""
    return (write_graph(graph, "edge") for graph in simpler_graphs(parse(text)))


def show(graph: Graph[int], taken: set[int]) -> str:
    """The vertices that are taken."""
    return "take " + " ".join(map(str, sorted(taken)))


def illustrate(graph: Graph[int]) -> Figure:
    """The graph, with any weight other than 1 in brackets."""
    weights = {vertex: graph.nodes[vertex]["weight"] for vertex in graph}
    labels = {v: str(v) if weight == 1 else f"{v} ({weight})" for v, weight in weights.items()}
    return graph_figure(labels, list(graph.edges))
