"""Seating by Kőnig's theorem.

Every conflict joins an even and an odd column, so the conflict graph is bipartite. The seats
outside a minimum vertex cover are a seating, and a matching of the cover's size certifies it.
"""

import networkx as nx
import numpy as np

from cpsolve.contest.grid.cells import Board, cells, mark
from cpsolve.contest.seating import legends
from cpsolve.contest.seating.rules import conflicts
from cpsolve.core.legend import Legend
from cpsolve.core.types import Cell
from cpsolve.models.answer import Answer, Reformulation
from cpsolve.solvers import graphs


def konig(board: Board) -> Reformulation:
    """The room as a NetworkX graph of conflicts, solved by a maximum matching."""
    graph: nx.Graph[Cell] = nx.Graph()
    graph.add_nodes_from(cells(board))
    graph.add_edges_from(conflicts(board))
    even = [seat for seat in graph if seat[1] % 2 == 0]

    def solve(seconds: float | None) -> Answer:
        pairs, cover = graphs.matching_and_cover(graph, even)
        seated = board & ~mark(board.shape, cover)
        return Answer(seated, {"pairs": [[list(one), list(other)] for one, other in pairs]})

    def legend(answer: Answer | None) -> Legend:
        seats, edges = np.array(list(graph), dtype=int), np.array(list(graph.edges), dtype=int)
        return legends.of_graph(seats.reshape(-1, 2), edges.reshape(-1, 2, 2), answer)

    return Reformulation(graphs.size(graph), solve, legend)
