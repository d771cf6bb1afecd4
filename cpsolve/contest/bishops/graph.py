"""Bishops as a matching.

Diagonals are one side, anti-diagonals the other, and each allowed square is an edge. A placement
is a matching, and a vertex cover of the same size certifies it.
"""

import networkx as nx
import numpy as np

from cpsolve.contest.bishops import legends
from cpsolve.contest.grid.cells import Board, cells, mark
from cpsolve.core.legend import Legend
from cpsolve.models.answer import Answer, Reformulation
from cpsolve.solvers import graphs

DIAGONAL, ANTIDIAGONAL = 0, 1


def diagonal_matching(board: Board) -> Reformulation:
    """The board as a NetworkX graph, whose maximum matching is the best placement."""
    graph: nx.Graph[tuple[int, int]] = nx.Graph()
    for row, column in cells(board):
        graph.add_edge((DIAGONAL, row - column), (ANTIDIAGONAL, row + column), square=(row, column))
    diagonals = [line for line in graph if line[0] == DIAGONAL]

    def solve(seconds: float | None) -> Answer:
        pairs, cover = graphs.matching_and_cover(graph, diagonals)
        certificate = {
            "diagonals": sorted(index for side, index in cover if side == DIAGONAL),
            "antidiagonals": sorted(index for side, index in cover if side == ANTIDIAGONAL),
        }
        return Answer(
            mark(board.shape, (graph.edges[pair]["square"] for pair in pairs)), certificate
        )

    def legend(answer: Answer | None) -> Legend:
        squares = sorted(graph.edges[ends]["square"] for ends in graph.edges)
        row, column = np.array(squares, dtype=int).reshape(-1, 2).T
        return legends.of_graph(row, column, answer)

    return Reformulation(graphs.size(graph), solve, legend)
