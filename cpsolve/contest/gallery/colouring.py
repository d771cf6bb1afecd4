"""Colour a graph's vertices with the fewest colours, so that no edge has one at both ends.

The input is n and m, then m edges; or a DIMACS graph. The output is the number of colours, then a
colour from 1 for each vertex. Any best colouring is right.
"""

from __future__ import annotations

from itertools import combinations
from random import Random

from networkx import Graph, find_cliques, nodes_with_selfloops
from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.kit import Figure, Numbers, graph_figure, read_graph, read_row, write_rows

GOAL = "min"
INTEGERS = True
SIZES = range(1, 17)
EXAMPLE = "5 5\n1 2\n2 3\n3 4\n4 5\n5 1"

Colours = dict[int, int]  # of each vertex


def parse(text: str) -> Graph[int]:
    """The graph. An edge may be listed twice."""
    graph = read_graph(text)
    if not 1 <= len(graph) <= 200:
        raise ValueError(f"line 1: a graph has from 1 to 200 vertices here, not {len(graph):,}")
    for vertex in nodes_with_selfloops(graph):
        raise ValueError(f"an edge joins vertex {vertex} to itself")
    return graph


def score(graph: Graph[int], colours: Colours) -> int:
    """The highest colour, if the ends of each edge differ."""
    for vertex, colour in colours.items():
        if not 1 <= colour <= len(graph):
            raise ValueError(f"vertex {vertex} has colour {colour}, not 1 to {len(graph)}")
    for one, other in graph.edges:
        if colours[one] == colours[other]:
            raise ValueError(f"{one} and {other} are joined, and both have colour {colours[one]}")
    return max(colours.values())


def model(graph: Graph[int]) -> tuple[CpModel, dict[int, IntVar]]:
    """An integer for each vertex. A whole clique at once proves far more than its edges do."""
    m = CpModel()
    colour = {vertex: m.new_int_var(1, len(graph), f"colour[{vertex}]") for vertex in graph}
    highest = m.new_int_var(1, len(graph), "highest")
    cliques = sorted(map(sorted, find_cliques(graph)))
    for clique in cliques:
        m.add_all_different(colour[vertex] for vertex in clique).with_name("clique")
    for vertex in graph:
        m.add(colour[vertex] <= highest).with_name(f"counted[{vertex}]")
    m.add(highest >= max(map(len, cliques))).with_name("largest clique")
    m.minimize(highest)
    return m, colour


def write_answer(graph: Graph[int], value: int, colours: Colours, case: int) -> str:
    """The number of colours, and then each vertex's."""
    return write_rows([[value], [colours[vertex] for vertex in graph]])


def read_answer(graph: Graph[int], numbers: Numbers) -> tuple[int, Colours]:
    """The same from a program. It is for `score` to say if a colour is out of range."""
    value = numbers.take("the number of colours", 0, 10**9)
    colours = read_row(numbers, "a colour", len(graph), 0, 10**9)
    return value, dict(zip(graph, colours, strict=True))


def generate(rng: Random, size: int) -> str:
    """Hidden classes catch a greedy order, and an odd ring one that counts the largest clique."""
    vertices = rng.sample(range(1, size + 1), size)
    classes, chance = rng.choice([2, 3, 4, size]), rng.choice([0, 0.3, 0.5, 0.7, 0.9])
    pairs = [(a, b) for a, b in combinations(range(size), 2) if (a - b) % classes]
    edges = {pair for pair in pairs if rng.random() < chance}
    if size >= 3 and rng.random() < 0.3:
        last = rng.randrange(2, size, 2)
        edges |= {(0, last), *((place, place + 1) for place in range(last))}
    return write_rows([(size, len(edges)), *((vertices[a], vertices[b]) for a, b in sorted(edges))])


def show(graph: Graph[int], colours: Colours) -> str:
    """The vertices of each colour."""
    return write_rows(
        [f"colour {colour}:", *(vertex for vertex in graph if colours[vertex] == colour)]
        for colour in sorted(set(colours.values()))
    )


def illustrate(graph: Graph[int]) -> Figure:
    """The graph."""
    return graph_figure(graph.nodes, list(graph.edges))
