"""Colour the most nodes black, so that no edge joins two black ones. (UVa 193)

The input is a count of graphs. Each is n and k, and then k edges. The output for each is the number
of black nodes, and then those nodes.
"""

from itertools import combinations

from ortools.sat.python.cp_model import CpModel

from cpsolve.kit import read_edges, read_row, write_rows

GOAL = "max"
CASES = "count"
SIZES = range(1, 26)
TIME_LIMIT = 3


def read(numbers):
    n = numbers.take("the number of nodes", 1, 100)
    return n, read_edges(numbers, numbers.take("the number of edges", 0, 10**4), n)


def score(graph, black):
    for one, other in graph[1]:
        if one in black and other in black:
            raise ValueError(f"{one} and {other} are joined, and both are black")
    return len(black)


def model(graph):
    (n, edges), m = graph, CpModel()
    black = {node: m.new_bool_var(f"black[{node}]") for node in range(1, n + 1)}
    for one, other in edges:
        m.add_at_most_one(black[one], black[other])
    m.maximize(sum(black.values()))
    return m, black


def write_answer(graph, value, black, case):
    return write_rows([[value], sorted(black)])


def read_answer(graph, numbers):
    count = numbers.take("the number of black nodes", 0, graph[0])
    return count, read_row(numbers, "a node", count, 1, graph[0])


def generate(rng, size):
    chance = rng.choice([0.1, 0.3, 0.6])
    edges = [pair for pair in combinations(range(1, size + 1), 2) if rng.random() < chance]
    return write_rows([(size, len(edges)), *edges])
