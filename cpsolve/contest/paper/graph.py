"""Paper as a minimum cut.

No reward is negative, so this is a maximum-weight closure. Cells on the source side read across,
and the cut is the rewards that are given up.
"""

from functools import cache, partial

import networkx as nx
import numpy as np

from cpsolve.contest.grid.cells import Board, mark
from cpsolve.contest.paper.graph_legends import of_segments
from cpsolve.contest.paper.segments import Segment, segments, total_reward
from cpsolve.core.legend import Legend
from cpsolve.models.answer import Answer, Reformulation
from cpsolve.solvers import graphs
from cpsolve.solvers.graphs import SINK, SOURCE


def minimum_cut(board: Board) -> Reformulation:
    """The paper as a NetworkX network, with a vertex for each cell and each segment."""
    grid = list(np.ndindex(board.shape))
    network: nx.DiGraph[graphs.Vertex] = nx.DiGraph()
    for cell in grid:
        network.add_edge(SOURCE, cell, capacity=int(board[cell]))
        network.add_edge(cell, SINK, capacity=int(board[cell]))
    for segment, prefix in segments(board):
        needs = (segment.last, prefix or segment.first)
        if segment.across:
            network.add_edge(SOURCE, segment, capacity=segment.reward)
            network.add_edges_from((segment, needed) for needed in needs)
        else:
            network.add_edge(segment, SINK, capacity=segment.reward)
            network.add_edges_from((needed, segment) for needed in needs)

    flow_and_cut = cache(partial(graphs.flow_and_cut, network))  # the legend shows the same cut

    def solve(seconds: float | None) -> Answer:
        flow, source_side = flow_and_cut()
        # A cell's price is the flow through it, plus the unrouted rewards that start on it.
        prices = np.zeros(board.shape, dtype=object)
        for cell in grid:
            prices[cell] = sum(flow(tail, cell) for tail in network.predecessors(cell))
        for tail, head, arc in network.edges(data=True):
            if "capacity" in arc:
                owner = head if tail == SOURCE else tail
                start = owner.first if isinstance(owner, Segment) else owner
                prices[start] += arc["capacity"] - flow(tail, head)
        cut = sum(flow(SOURCE, head) for head in network[SOURCE])
        cutting = mark(board.shape, (cell for cell in grid if cell in source_side))
        return Answer(cutting, {"prices": prices.tolist()}, total_reward(board) - cut)

    def legend(answer: Answer | None) -> Legend:
        source_side = flow_and_cut()[1] if answer else ()
        return of_segments(
            board, list(network), graphs.arcs(network), graphs.TERMINALS, source_side
        )

    return Reformulation(graphs.size(network), solve, legend)
