"""Graphs and their models, for the tests and the benchmarks of trees and circuits."""

import random

import networkx as nx
from ortools.sat.python import cp_model

# Closed tours of a square grid, by its side (OEIS A003763).
TOURS = {
    4: 6,
    6: 1072,
    8: 4638576,
    10: 467260456608,
    12: 1076226888605605706,
    14: 56126499620491437281263608,
}


def partial_k_tree(size, k, seed, kept=0.7):
    rng, graph = random.Random(seed), nx.complete_graph(k + 1)
    cliques = [list(graph)]
    for vertex in range(k + 1, size):
        near = rng.sample(rng.choice(cliques), k)
        graph.add_node(vertex)
        graph.add_edges_from((vertex, it) for it in near if rng.random() < kept)
        cliques.append([*near, vertex])
    return graph


def model(kind, graph):
    """The independent or the dominating sets of a graph whose vertices count from 0."""
    m = cp_model.CpModel()
    x = [m.new_bool_var("") for _ in graph]
    if kind == "independent":
        for one, other in graph.edges:
            m.add_at_most_one(x[one], x[other])
        m.maximize(sum(x))
    else:
        for vertex in graph:
            m.add_bool_or(x[it] for it in (vertex, *graph[vertex]))
        m.minimize(sum(x))
    return m


def tour_model(side):
    """A plain circuit through a grid, which has each tour once in each direction."""
    m, grid = cp_model.CpModel(), nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side))
    m.add_circuit([(a, b, m.new_bool_var("")) for a in grid for b in grid[a]])
    return m
